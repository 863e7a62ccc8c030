import { readFile, stat } from "node:fs/promises";
import { CostcError, type Place } from "../runtime/errors.js";

export type Warn = (message: string) => void;

const MAX_BYTES = 256e6;

const REASONS: Readonly<Record<string, string>> = {
  ENOENT: "there is no such file or folder",
  ENOTDIR: "there is no such file or folder",
  EISDIR: "it is a folder",
  EACCES: "permission denied",
};

/** A failed file operation, for users. */
export function fileError(action: string, path: string, cause: unknown): CostcError {
  const { code = "", message } = cause as NodeJS.ErrnoException;
  return new CostcError(`cannot ${action} ${path}: ${REASONS[code] ?? message}`);
}

/** `what` names the file's role in messages. */
export async function readText(path: string, what: string): Promise<string> {
  let text: string;
  try {
    if ((await stat(path)).size > MAX_BYTES) throw new Error(`it is over ${MAX_BYTES / 1e6} MB`);
    text = new TextDecoder().decode(await readFile(path));
  } catch (cause) {
    throw fileError(`read ${what}`, path, cause);
  }
  if (text.includes("\0")) throw new CostcError(`cannot read ${what} ${path}: it is not UTF-8 text`);
  return text;
}

export function placeAt(file: string, text: string, offset: number, length: number): Place {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return { file, line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1, length };
}
