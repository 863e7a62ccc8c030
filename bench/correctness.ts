// Runs every query of a TPC workload as written and as each model plans it, and compares the rows.
//
//   COSTC_SHARED=… npx tsx bench/correctness.ts tpch|tpcds DATA [MODEL,…] [QUERY,…]
import { loadModel } from "../src/compiler/load/index.js";
import { openEngine } from "../src/engines/index.js";
import { loadTables } from "../src/engines/tables.js";
import { bindQuery } from "../src/sql/index.js";
import { crossProductsAsked, leftovers, queriesIn, wrongRows } from "../test/workloads/check.js";

const [workload, data, models = "hive,cout", only] = process.argv.slice(2);
if (!workload || !data || !process.env.COSTC_SHARED) {
  console.error("usage: COSTC_SHARED=FOLDER tsx bench/correctness.ts tpch|tpcds DATA [MODEL,…] [QUERY,…]");
  process.exit(2);
}

const folder = `${process.env.COSTC_SHARED}/workloads/${workload}`;
const tables = { data, schema: `${folder}/schema.sql` };
const catalog = await loadTables(tables);
const engine = await openEngine({ ...tables, inMemory: true });
const queries = queriesIn(`${folder}/queries`).filter(({ name }) => only?.split(",").includes(name) ?? true);
const right = new Map(models.split(",").map((model) => [model, 0]));
let empty = 0;

for (const { name, text } of queries) {
  const bound = await bindQuery(text, catalog, { file: name });
  const expected = await engine.query(text);
  if (expected.rows.length === 0) empty++;
  for (const [model, count] of right) {
    const planner = await loadModel(model);
    const started = performance.now();
    const fault = await (async (): Promise<string | undefined> => {
      const { query } = planner.plan(bound);
      const { applies, crossProducts } = leftovers(planner, query);
      if (applies > 0) return "a correlated subquery is left";
      if (crossProducts > crossProductsAsked(workload, name)) return "it has a cross product";
      return wrongRows(engine, bound, query, expected, 300_000);
    })().catch(String);
    const elapsed = Math.round(performance.now() - started);
    console.log(`${name} ${model}: ${fault ?? `the same ${expected.rows.length} rows`} (${elapsed} ms)`);
    if (fault) process.exitCode = 1;
    else right.set(model, count + 1);
  }
}
await engine.close();

for (const [model, count] of right)
  console.log(`${workload} under ${model}: ${count} of ${queries.length} right`);
console.log(`${empty} of the answers have no rows`);
