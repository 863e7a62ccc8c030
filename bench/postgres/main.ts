// How closely the `postgres` model follows PGlite's planner, on generated queries and on TPC-H.
//   npx tsx bench/postgres/main.ts WORKLOADS [--seed N] [--queries N] [--list]
import { join } from "node:path";
import { parseArgs } from "node:util";
import { median, quantile } from "simple-statistics";
import { toCatalog } from "../../src/catalog/index.js";
import { loadModel } from "../../src/compiler/load/index.js";
import { survey } from "../../src/engines/gather.js";
import { openEngine } from "../../src/engines/index.js";
import { seeded } from "../../src/verify/random.js";
import { queriesIn } from "../../test/workloads/check.js";
import { compare, type Comparison, withoutScans } from "./compare.js";
import { generateQuery, indexSets, SHAPES } from "./queries.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: "string", default: "1" },
    queries: { type: "string", default: "200" },
    list: { type: "boolean" },
  },
});
const [folder] = positionals;
if (!folder) throw new Error("name the folder of workloads, which holds tpch/ and stats/");

type Result = Comparison & { readonly group: string; readonly label: string };

const planner = await loadModel("postgres");
const random = seeded(Number(values.seed));
const results: Result[] = [];
let slot = 0;
for (const [workload, shape] of Object.entries(SHAPES)) {
  const [data, schema] = ["data", "schema.sql"].map((name) => join(folder, workload, name));
  const engine = await openEngine({ engine: "pglite", data, schema });
  for (const [indexes, statements] of Object.entries(indexSets(shape))) {
    for (const statement of statements) await engine.execute(statement);
    const catalog = toCatalog(await survey(engine));
    // Two workloads and three sets of indexes share the queries.
    const count = Math.floor((Number(values.queries) + slot++) / 6);
    const generated = Array.from({ length: count }, () => generateQuery(shape, catalog, random));
    const standard =
      workload === "tpch" && indexes === "keys" ? queriesIn(join(folder, workload, "queries")) : [];
    for (const cost of [4, 1.1]) {
      const run = async (group: string, label: string, sql: string) =>
        results.push({
          group: `${group}, ${cost}`,
          label,
          ...(await compare(engine, planner, catalog, sql, cost)),
        });
      for (const sql of generated) await run("generated", `[${indexes}] ${sql}`, sql);
      for (const { name, text } of standard) await run("TPC-H", name, text);
    }
  }
  await engine.close();
}

/** Why a plan differs. PostgreSQL takes costs within 1% for equal, and then keeps the plan that starts sooner. */
function kindOf({ ours, theirs, regret, hasSubplans, departures }: Result): string {
  if (ours === theirs) return "same";
  if (hasSubplans) return "PostgreSQL keeps a subplan";
  if (departures.length > 0) return "PostgreSQL cannot run the plan";
  if (Math.abs(regret - 1) <= 0.01) return "a tie within 1%";
  return regret < 1 ? "cheaper by PostgreSQL's own costs" : "other estimates or costs";
}

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
const error = (ratio: number): number => Math.abs(ratio - 1);
for (const group of new Set(results.map((result) => result.group).sort())) {
  const own = results.filter((result) => result.group === group);
  const counted = (test: (result: Result) => boolean): string =>
    `${own.filter(test).length} of ${own.length} (${percent(own.filter(test).length / own.length)})`;
  const errors = own.map(({ costRatio }) => error(costRatio));
  console.log(`\n${group}`);
  console.log(
    `  same joins, sides and algorithms: ${counted((r) => withoutScans(r.ours) === withoutScans(r.theirs))}`,
  );
  console.log(`  and the same scan methods: ${counted((r) => r.ours === r.theirs)}`);
  console.log(
    `  error of total cost: ${percent(median(errors))} at the median, ${percent(quantile(errors, 0.9))} at the 90th percentile`,
  );
  console.log(`  EXPLAIN confirms the pinned plan: ${counted((r) => r.departures.length === 0)}`);
  console.log(`  median planning time: ${median(own.map((r) => r.planningMs)).toFixed(1)} ms`);
  for (const kind of new Set(own.map(kindOf).sort())) {
    const members = own.filter((result) => kindOf(result) === kind);
    if (kind !== "same")
      console.log(
        `  ${kind}: ${members.length}${group.startsWith("TPC") ? ` (${members.map((r) => r.label).join(" ")})` : ""}`,
      );
  }
}
for (const result of values.list ? results : []) {
  const { group, label, ours, theirs, regret, pinnedRatio, departures } = result;
  if (ours === theirs && error(pinnedRatio) < 0.02) continue;
  console.log(
    `\n${group}: ${label}\n  ${kindOf(result)}; regret ${regret.toFixed(4)}, cost ${pinnedRatio.toFixed(4)} of EXPLAIN's`,
  );
  console.log(
    [ours, ...(ours === theirs ? [] : [theirs]), ...departures].map((line) => `  ${line}`).join("\n"),
  );
}
