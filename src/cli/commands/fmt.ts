import { statSync } from "node:fs";
import { resolve } from "node:path";
import type { Command } from "commander";
import writeFile from "write-file-atomic";
import { format } from "../../compiler/format/index.js";
import { costFilesIn, readSource } from "../../compiler/resolve/sources.js";
import { CostcError } from "../../runtime/errors.js";
import { reportError } from "../errors.js";
import { print } from "../terminal.js";

const EXAMPLE = `
Comments are kept. A file with syntax errors is reported and left untouched.

Example:
  costc fmt rules/mine.cost
  costc fmt rules/ --check`;

export function register(program: Command): void {
  program
    .command("fmt")
    .description("Rewrite .cost files in the standard layout.")
    .argument("<FILE...>", ".cost files, or folders of them")
    .option("--check", "change nothing, and fail if a file is not formatted")
    .addHelpText("after", EXAMPLE)
    .action(formatFiles);
}

async function formatFiles(paths: readonly string[], { check }: { readonly check?: boolean }): Promise<void> {
  const files = new Set(paths.flatMap(filesAt));
  let [changed, failed] = [0, 0];
  for (const file of files) {
    try {
      const text = readSource(resolve(file));
      const formatted = format(text, resolve(file));
      if (formatted === text) continue;
      if (!check) await writeFile(file, formatted);
      print(check ? `${file} is not formatted` : `formatted ${file}`);
      changed++;
    } catch (error) {
      reportError(error);
      failed++;
    }
  }
  if (changed + failed === 0)
    print(files.size === 1 ? "1 file is already formatted" : `${files.size} files are already formatted`);
  if (check && changed > 0) process.exitCode = 1;
}

function filesAt(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const files = [...costFilesIn(path)];
  if (files.length === 0) throw new CostcError(`there are no .cost files in ${path}`);
  return files;
}
