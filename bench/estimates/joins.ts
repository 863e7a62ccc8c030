import { join } from "node:path";
import { loadModel } from "../../src/compiler/load/index.js";
import { openEngine } from "../../src/engines/index.js";
import { loadTables } from "../../src/engines/tables.js";
import { qError, RowCounter } from "../../src/lab/actual-rows.js";
import type { LogicalPlan, Query, With } from "../../src/runtime/algebra/operators.js";
import type { PhysicalNode } from "../../src/runtime/physical.js";
import type { Planner } from "../../src/runtime/planner.js";
import { writeSql } from "../../src/sql/index.js";
import { duckdbEstimate, Errors, loadEstimators, overQueries } from "./models.js";

/**
 * Takes every distinct join in the `duckdb` model's plans as a query of its own, and has each estimator and
 * DuckDB's optimizer estimate it. DuckDB reads its own tables, so that it has its distinct counts.
 */
export async function joinErrors(folder: string, data: string): Promise<Errors> {
  const schema = join(folder, "schema.sql");
  const catalog = await loadTables({ data, schema });
  const engine = await openEngine({ data, schema, inMemory: true });
  const [chooser, estimators] = [await loadModel("duckdb"), await loadEstimators()];
  const counter = new RowCounter(engine, { timeoutMs: 60_000 });
  const errors = new Errors();
  try {
    await overQueries(join(folder, "queries"), catalog, [chooser], async (query) => {
      const plan = chooser.plan(query.bound, { explore: false });
      const counts = await counter.count(chooser, plan, (node) => node.logical === "Join");
      for (const [node, alone] of joinsAsQueries(chooser, plan.root, [])) {
        const actual = counts.get(node);
        const theirs = await duckdbEstimate(engine, writeSql(alone));
        if (actual === undefined || theirs === undefined) continue;
        const name = `${query.name} ${node.relations.join(" ")} (${actual} rows, ${Math.round(node.rows)} expected)`;
        for (const [estimator, planner] of estimators) {
          errors.add(estimator, name, qError(planner.plan(alone, { explore: false }).root.rows, actual));
        }
        errors.add("DuckDB", name, qError(theirs, actual));
      }
    });
  } finally {
    await engine.close();
  }
  return errors;
}

function joinsAsQueries(
  planner: Planner,
  node: PhysicalNode,
  scope: readonly With[],
): [PhysicalNode, Query][] {
  const { expression } = node;
  const below = node.inputs.flatMap((input) => {
    const inBody = expression.kind === "With" && input.expression === expression.body;
    return joinsAsQueries(planner, input, inBody ? [expression, ...scope] : scope);
  });
  if (node.logical !== "Join") return below;
  const root = scope.reduce<LogicalPlan>((body, cte) => ({ ...cte, body }), expression);
  const output = planner.facts(root).columns.map((column, i) => ({ name: `c${i}`, column }));
  return [...below, [node, { root, output, order: [] }]];
}
