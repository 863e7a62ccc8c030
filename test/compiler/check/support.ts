import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { checkModel, type CheckOptions } from "../../../src/compiler/check/index.js";

export const here = (...parts: string[]) => join(fileURLToPath(new URL(".", import.meta.url)), ...parts);

export const casesIn = (folder: string) => readdirSync(here(folder)).filter((file) => file.endsWith(".cost"));

/** Checks files that exist only in memory, beside files/base.cost. The first is the entry. */
export function checkTexts(files: Record<string, string>, options: CheckOptions = {}) {
  const texts = new Map(Object.entries(files).map(([name, text]) => [here("files", `${name}.cost`), text]));
  return checkModel([...texts.keys()][0]!, { ...options, readFile: (path) => texts.get(path) });
}

export const messagesOf = (text: string) =>
  checkTexts({ main: text }, { library: "detect" }).diagnostics.map(({ message }) => message);
