import { lstatSync, mkdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Command } from "commander";
import writeFileAtomic from "write-file-atomic";
import { fileError } from "../../io/files.js";
import { starterFiles } from "../starter.js";
import { print, warn } from "../terminal.js";

const EXAMPLE = `
It writes a model with one new operator, its tests, queries, sample data, costc.json, and a program that embeds the planner.
A file that exists is kept as it is.

Example:
  costc init demo`;

export function register(program: Command): void {
  program
    .command("init")
    .description("Create a starter project.")
    .argument("[DIR]", "the project's folder", ".")
    .addHelpText("after", EXAMPLE)
    .action(init);
}

async function init(folder: string): Promise<void> {
  const kept: string[] = [];
  for (const [name, text] of starterFiles(resolve(folder))) {
    const path = join(folder, name);
    try {
      mkdirSync(dirname(path), { recursive: true });
      if (lstatSync(path, { throwIfNoEntry: false })) {
        kept.push(name);
        continue;
      }
      writeFileAtomic.sync(path, text);
    } catch (error) {
      throw fileError("write", path, error);
    }
    print(`created ${path}`);
  }
  if (kept.length > 0) warn(`kept what was there already: ${kept.join(", ")}`);
  const steps = [
    ...(resolve(folder) === process.cwd() ? [] : [`cd ${folder}`]),
    kept.includes("package.json") ? "npm install --save-dev tsx typescript" : "npm install",
    "npx costc plan",
    "npx costc test",
    "npx costc verify",
    "npx costc ab model.cost model.cost:Saturated --run",
    "npx costc build --out generated && npx tsx main.ts",
  ];
  print(`\nNext:\n${steps.map((step) => `  ${step}`).join("\n")}`);
}
