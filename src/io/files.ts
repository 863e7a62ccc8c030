import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { CostcError } from "../runtime/errors.js";

const MAX_BYTES = 256e6;

const REASONS: Readonly<Record<string, string>> = {
  ENOENT: "there is no such file or folder",
  ENOTDIR: "there is no such file or folder",
  EISDIR: "it is a folder",
};

/** A failed file operation, for users. */
export function fileError(action: string, path: string, cause: unknown): CostcError {
  if (cause instanceof CostcError) return cause;
  const { code = "", errno = 0, message } = cause as NodeJS.ErrnoException;
  const reason = REASONS[code] ?? getSystemErrorMap().get(errno)?.[1] ?? message;
  return new CostcError(`cannot ${action} ${path}: ${reason}`);
}

/** Does a file operation, and words its failure for users. */
export function explaining<T>(action: string, path: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    throw fileError(action, path, cause);
  }
}

export function isFolder(path: string): boolean {
  return explaining("read", path, () => statSync(path).isDirectory());
}

/** `what` names the file's role in messages. */
export function readText(path: string, what: string): string {
  return decode(readBytes(path, what), `${what} ${path}`);
}

/** For a file whose lines stand alone. One that is not UTF-8 is `undefined`, unless the file is all of another kind. */
export function readLines(path: string, what: string): (string | undefined)[] {
  const bytes = readBytes(path, what);
  const lineBreak = /\r\n?|\n/;
  if (isUtf8(bytes) || bytes.includes(0)) return decode(bytes, `${what} ${path}`).split(lineBreak);
  const lines = bytes.toString("latin1").split(lineBreak);
  return lines
    .map((line) => Buffer.from(line, "latin1"))
    .map((line) => (isUtf8(line) ? decode(line, path) : undefined));
}

function readBytes(path: string, what: string): Buffer {
  return explaining(`read ${what}`, path, () => {
    if (statSync(path).size > MAX_BYTES) throw new Error(`it is over ${MAX_BYTES / 1e6} MB`);
    return readFileSync(path);
  });
}

export async function readStandardInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > MAX_BYTES)
      throw new CostcError(`cannot read standard input: it is over ${MAX_BYTES / 1e6} MB`);
    chunks.push(chunk);
  }
  return decode(Buffer.concat(chunks), "standard input");
}

/** The text of UTF-8 bytes, less a byte order mark. Other bytes are refused, since a guess could change a constant. */
export function decode(bytes: Buffer, name: string): string {
  const refuse = (offset: number): CostcError => {
    const line = bytes.toString("latin1", 0, offset).split("\n").length;
    const byte = bytes.toString("hex", offset, offset + 1).toUpperCase();
    return new CostcError(`cannot read ${name}: it is not UTF-8 text (line ${line} has the byte 0x${byte})`, {
      help: "save it as UTF-8",
    });
  };
  // UTF-16 without a byte order mark is valid UTF-8, full of zeros.
  if (bytes.includes(0)) throw refuse(bytes.indexOf(0));
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    const mended = Buffer.from(bytes.toString());
    throw refuse(bytes.findIndex((byte, at) => byte !== mended[at]));
  }
}
