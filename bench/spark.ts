// Runs the hive model's plans on Spark, holds their rows against DuckDB's answer to the query as written,
// and their joins against Spark's EXPLAIN.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { Command } from "commander";
import { loadModel } from "../src/compiler/load/index.js";
import { loadTables } from "../src/engines/tables.js";
import { compareAnswers } from "../test/support/answers.js";
import { openEngine } from "../src/engines/index.js";
import { openSpark } from "../src/backends/spark/driver/index.js";
import { bindQuery, writeSql } from "../src/sql/index.js";
import { backticked as quote, escapedString as string } from "../src/backends/hive/lexis.js";

const program = new Command("test/spark/local.sh run npx tsx bench/spark.ts")
  .argument("<workload>", "tpch or tpcds; its tables are registered in the database costc_<workload>")
  .argument("[queries...]", "all by default")
  .option("--data <folder>", "Parquet files that Spark can read at the same path (default: scale 0.01)")
  .option("--map-join-limit <size>", "0B makes every join with keys a shuffle")
  .option("--register", "only register the tables")
  .parse();
const [workload = "", ...only] = program.args;
const options = program.opts<{ data?: string; mapJoinLimit?: string; register?: true }>();
const required = (name: string): string => process.env[name] ?? program.error(`${name} is not set`);
const folder = join(required("COSTC_SHARED"), "workloads", workload);
const data = resolve(options.data ?? join(folder, "data"));

const spark = await openSpark(required("COSTC_SPARK_URL"));
const database = quote(`costc_${workload}`);
await spark.execute(`CREATE DATABASE IF NOT EXISTS ${database}`);
await spark.execute(`USE ${database}`);
for (const file of readdirSync(data).filter((name) => name.endsWith(".parquet"))) {
  const table = quote(basename(file, ".parquet"));
  await spark.execute(`DROP TABLE IF EXISTS ${table}`);
  await spark.execute(`CREATE TABLE ${table} USING parquet LOCATION ${string(join(data, file))}`);
}
if (!options.register) await check();
await spark.close();

async function check(): Promise<void> {
  const source = { data, schema: join(folder, "schema.sql") };
  const [catalog, duckdb, planner] = [
    await loadTables(source),
    await openEngine(source),
    await loadModel("hive"),
  ];
  const settings: Record<string, string> = options.mapJoinLimit ? { mapJoinLimit: options.mapJoinLimit } : {};
  const names =
    only.length > 0 ? only : readdirSync(join(folder, "queries")).map((file) => basename(file, ".sql"));
  const total = { right: 0, empty: 0, joins: 0, hinted: 0, followed: 0, hintsFollowed: 0 };

  for (const name of names) {
    try {
      const text = readFileSync(join(folder, "queries", `${name}.sql`), "utf8");
      const query = await bindQuery(text, catalog);
      const plan = planner.plan(query, { settings });
      const sql = writeSql(plan.query, { target: "spark" });
      const joins = await spark.checkJoins(sql, plan);
      const followed = joins.filter(({ departure }) => !departure);
      total.joins += joins.length;
      total.followed += followed.length;
      total.hinted += joins.filter(({ hinted }) => hinted).length;
      total.hintsFollowed += followed.filter(({ hinted }) => hinted).length;

      const answer = await spark.query(sql, { mode: "pinned", timeoutMs: 300_000 });
      const difference = await compareAnswers(query, await duckdb.query(text), answer, (tied) =>
        duckdb.query(writeSql(tied)),
      );
      if (!difference) total.right++;
      if (!difference && answer.rows.length === 0) total.empty++;
      console.log(`${name}: ${difference ? `WRONG: ${difference}` : `${answer.rows.length} rows, right`}`);
      for (const { departure } of joins) if (departure) console.log(`  ${departure}`);
    } catch (error) {
      console.log(`${name}: FAILED: ${(error as Error).message}`);
    }
  }
  await duckdb.close();
  console.log(
    `\n${spark.description}: right rows for ${total.right} of ${names.length} queries (${total.empty} of them empty).`,
  );
  console.log(
    `EXPLAIN agrees on ${total.followed} of ${total.joins} joins, and on ${total.hintsFollowed} of the ${total.hinted} with a hint.`,
  );
  if (total.right < names.length) process.exitCode = 1;
}
