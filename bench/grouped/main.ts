// Times generated grouped sums over many-to-many joins, as DuckDB plans them and as the `duckdb` model does.
//   npx tsx bench/grouped/main.ts STATS_FOLDER [--from 1000] [--queries 60] [--timeout 3000] [--model duckdb] [--show]
import { join } from "node:path";
import { parseArgs } from "node:util";
import { loadModel } from "../../src/compiler/load/index.js";
import { EngineError, type Mode } from "../../src/engines/engine.js";
import { openEngine } from "../../src/engines/index.js";
import { withSamples } from "../../src/engines/samples.js";
import { loadTables } from "../../src/engines/tables.js";
import { compareAnswers } from "../../src/lab/answers/index.js";
import { bindQuery, writeSql } from "../../src/sql/index.js";
import { groupedQuery } from "./queries.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    from: { type: "string", default: "1000" },
    queries: { type: "string", default: "60" },
    timeout: { type: "string", default: "3000" },
    model: { type: "string", default: "duckdb" },
    show: { type: "boolean", default: false },
  },
});
const [folder = "."] = positionals;
const timeoutMs = Number(values.timeout);
const files = { data: join(folder, "data"), schema: join(folder, "schema.sql") };
const seeds = Array.from({ length: Number(values.queries) }, (_, at) => Number(values.from) + at);
const tables = await loadTables(files);
const catalog = await withSamples(
  tables,
  await Promise.all(seeds.map((seed) => bindQuery(groupedQuery(seed), tables))),
);
const engine = await openEngine({ ...files, inMemory: true });
const planner = await loadModel(values.model);

/** The least of three runs, or of fewer if they are long. A run that is stopped counts as the time-out. */
async function time(sql: string, mode: Mode): Promise<number> {
  let least = timeoutMs;
  try {
    for (let run = 0; run < 3 && (run === 0 || least < timeoutMs / 6); run++)
      least = Math.min(least, await engine.time(sql, { mode, timeoutMs }));
  } catch (error) {
    if (!(error instanceof EngineError && error.failure === "timeout")) throw error;
  }
  return least;
}

const results = [];
for (const seed of seeds) {
  const sql = groupedQuery(seed);
  const query = await bindQuery(sql, catalog);
  const start = performance.now();
  const plan = planner.plan(query);
  const planning = performance.now() - start;
  const written = writeSql(plan.query);
  const [theirs, ours] = [await time(sql, "optimized"), await time(written, "pinned")];
  const answers = [
    { sql, options: {} },
    { sql: written, options: { mode: "pinned" } },
  ] as const;
  const rows =
    Math.max(theirs, ours) < timeoutMs / 3 ? await compareAnswers(engine, query, answers) : undefined;
  results.push({ theirs, ours, sameRows: rows?.sameRows });
  const times = [theirs, ours, planning].map((ms) => ms.toFixed(1));
  console.log(
    `${seed}: DuckDB ${times[0]} ms, costc ${times[1]}, planning ${times[2]} ${rows?.difference ?? ""}`,
  );
  if (values.show) console.log(`${sql}\n\n${written}\n`);
}
await engine.close();

const logRatio = results.reduce((sum, { theirs, ours }) => sum + Math.log(ours / theirs), 0) / results.length;
const slower = results.filter(({ theirs, ours }) => ours > 2 * theirs && ours > theirs + 20);
const wrong = results.filter(({ sameRows }) => sameRows === false);
console.log(`geometric mean of costc's time over DuckDB's: ${Math.exp(logRatio).toFixed(3)}`);
console.log(`both twice as slow and 20 ms slower: ${slower.length} of ${results.length}`);
console.log(
  `timed out: DuckDB ${results.filter(({ theirs }) => theirs === timeoutMs).length}, costc ${results.filter(({ ours }) => ours === timeoutMs).length}`,
);
console.log(
  `different rows: ${wrong.length} of ${results.filter(({ sameRows }) => sameRows !== undefined).length}`,
);
process.exitCode = wrong.length > 0 ? 1 : 0;
