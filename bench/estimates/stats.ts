import { join } from "node:path";
import type { Engine } from "../../src/engines/engine.js";
import { openEngine } from "../../src/engines/index.js";
import { loadTables } from "../../src/engines/tables.js";
import { qError } from "../../src/lab/actual-rows.js";
import type { Column } from "../../src/runtime/algebra/column.js";
import {
  type Aggregate,
  type LogicalPlan,
  mapInputs,
  type Query,
} from "../../src/runtime/algebra/operators.js";
import { counting } from "../../src/sql/build.js";
import { columnsIn, operatorsOf, producedBy } from "../../src/sql/columns.js";
import { writeSql } from "../../src/sql/index.js";
import { duckdbEstimate, Errors, loadEstimators, overQueries } from "./models.js";

/** Each query of a folder is a `count(*)` of inner joins, whose rows each estimator and DuckDB's optimizer estimate. */
export async function countErrors(folder: string, part: string): Promise<Errors> {
  const source = { data: join(folder, "data"), schema: join(folder, "schema.sql") };
  const [catalog, estimators] = [await loadTables(source), await loadEstimators()];
  const engine = await openEngine({ ...source, inMemory: true });
  const planners = [...estimators.values()];
  const errors = new Errors();
  try {
    await overQueries(join(folder, part), catalog, planners, async (query) => {
      const rows = countedIn(query.bound);
      const actual = await trueCount(engine, planners[0]?.rewrite(rows) ?? rows);
      const name = `${query.name} (${actual} rows)`;
      for (const [estimator, planner] of estimators)
        errors.add(estimator, name, qError(planner.plan(rows, { explore: false }).root.rows, actual));
      const theirs = await duckdbEstimate(engine, writeSql(rows));
      if (theirs !== undefined) errors.add("DuckDB", name, qError(theirs, actual));
    });
  } finally {
    await engine.close();
  }
  return errors;
}

function countedIn({ root }: Query): Query {
  const { input } = operatorsOf(root).find(({ kind }) => kind === "Aggregate") as Aggregate;
  return {
    root: input,
    output: [...producedBy(input)].slice(0, 1).map((column) => ({ name: "one", column })),
    order: [],
  };
}

/** Some joins have billions of rows. So each table is grouped by its join keys, and the counts are multiplied. */
async function trueCount(engine: Engine, { root }: Query): Promise<number> {
  const joined = columnsIn(operatorsOf(root).flatMap((node) => (node.kind === "Join" ? node.on : [])));
  const counts: Column[] = [];
  const grouped = (node: LogicalPlan): LogicalPlan => {
    if (operatorsOf(node).some(({ kind }) => kind === "Join")) return mapInputs(node, grouped);
    const column = { id: 1000 + counts.length, name: `n${counts.length}`, type: "bigint", source: undefined };
    const keys = [...producedBy(node)].filter((each) => joined.has(each));
    counts.push(column);
    return { kind: "Aggregate", input: node, keys, calls: [counting(column)] };
  };
  const rows = writeSql({
    root: grouped(root),
    output: counts.map((column) => ({ name: column.name, column })),
    order: [],
  });
  const { rows: sums } = await engine.query(
    `SELECT sum(${counts.map(({ name }) => name).join(" * ")}) FROM (${rows})`,
  );
  return Number(sums[0]?.[0] ?? 0);
}
