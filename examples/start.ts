// The whole job on a small scale: add an operator to a model, generate its planner, and measure what it gains.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const OUT = ".costc/start";
const MODEL = "examples/index-join.cost";
const TABLES = `--engine pglite --data ${OUT}/data --schema examples/schema.sql`;

function node(...args: string[]): void {
  const { status } = spawnSync(process.execPath, args, { stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
}

/** Runs a command as a user would type it. */
function costc(line: string): void {
  console.log(`$ costc ${line}`);
  node("dist/cli.js", ...line.split(" "));
}

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

console.log(`1. ${MODEL} adds one operator to a shipped model.\n`);
console.log(readFileSync(MODEL, "utf8").replace(/^(?=.)/gm, "    "));

console.log("2. costc checks it, units included, and generates its planner in TypeScript.\n");
costc(`build ${MODEL} --out ${OUT}/planner`);

console.log(
  "\n3. Both models plan five queries over 100,000 sales, and an embedded PostgreSQL runs the plans.\n",
);
node(...process.execArgv, "examples/data.ts", `${OUT}/data`, "100000");
costc(`ab duckdb ${MODEL} examples/lookups ${TABLES} --run --diffs 1 --html ${OUT}/report.html`);

console.log(
  `\nOpen ${OUT}/report.html for the report. To see the plans change, edit ${MODEL} and start again.`,
);
