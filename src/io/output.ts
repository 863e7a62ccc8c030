import { existsSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { explaining } from "./files.js";
import { CostcError } from "../runtime/errors.js";

/** Refuses a path that holds anything but an earlier output, which begins with `mark`. Call it before long work. */
export function checkOutput(path: string, mark: string): void {
  if (!existsSync(path)) return;
  const help = "choose another name, or remove it";
  if (!statSync(path).isFile()) throw new CostcError(`cannot write ${path}: it is not a file`, { help });
  const text = explaining("read", path, () => readFileSync(path, "utf8"));
  if (text !== "" && !text.startsWith(mark)) {
    throw new CostcError(`${path} exists, and this command did not write it`, { help });
  }
}

/** Writes `text`, which begins with `mark`. */
export async function writeOutput(path: string, mark: string, text: string): Promise<void> {
  checkOutput(path, mark);
  await writeText(path, text);
}

/** Writes a file whole or not at all, and makes its folder. */
export async function writeText(path: string, text: string): Promise<void> {
  const { default: writeFileAtomic } = await import("write-file-atomic");
  explaining("write", path, () => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileAtomic.sync(path, text);
  });
}
