// The whole job on a small scale: make data, analyze it, compile a model, and measure it against `hive`.
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { DuckDBInstance } from "@duckdb/node-api";

const OUT = ".costc/start";
const MODEL = "examples/array-join.cost";

async function generateData(): Promise<void> {
  mkdirSync(`${OUT}/data`, { recursive: true });
  const database = await DuckDBInstance.create(":memory:", { autoinstall_known_extensions: "false" });
  const connection = await database.connect();
  await connection.run(readFileSync("examples/generate.sql", "utf8"));
  for (const [table] of (await connection.runAndReadAll("SHOW TABLES")).getRows()) {
    await connection.run(`COPY ${table} TO '${OUT}/data/${table}.parquet'`);
  }
  connection.closeSync();
  database.closeSync();
}

/** Runs a command as a user would type it. */
function costc(line: string): void {
  console.log(`\n$ costc ${line}`);
  const args = [...process.execArgv, "src/cli/main.ts", ...line.split(" ")];
  const { status } = spawnSync(process.execPath, args, { stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
}

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
console.log(`Writing a star schema of a million skewed sales to ${OUT}/data`);
await generateData();

const tables = `--catalog ${OUT}/catalog.json`;
costc(`analyze ${OUT}/data --schema examples/schema.sql --out ${OUT}/catalog.json`);
costc(`plan examples/queries/platinum-brands.sql --model ${MODEL} ${tables}`);
costc(
  `ab hive ${MODEL} examples/queries ${tables} --data ${OUT}/data --run --diffs 1 --html ${OUT}/report.html`,
);
console.log(`\nOpen ${OUT}/report.html for the report.`);
