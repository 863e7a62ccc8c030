import { loadModel } from "../../src/compiler/load/index.js";
import type { Engine } from "../../src/engines/engine.js";
import { type BoundQuery, eachQuery, failed } from "../../src/lab/workload.js";
import type { Catalog } from "../../src/runtime/index.js";
import type { Planner } from "../../src/runtime/planner.js";

/** Each estimator, under the plainest model that has it. */
const ESTIMATORS = {
  correlated: "duckdb",
  "best-effort": "cout",
  hive: "hive",
  "hive-rows": "hive-rows",
  calcite: "calcite",
};

export async function loadEstimators(): Promise<ReadonlyMap<string, Planner>> {
  const planners = new Map<string, Planner>();
  for (const [name, model] of Object.entries(ESTIMATORS)) planners.set(name, await loadModel(model));
  return planners;
}

/** Each contender's error on each case. */
export class Errors extends Map<string, Map<string, number>> {
  add(contender: string, name: string, error: number): void {
    this.set(contender, (this.get(contender) ?? new Map<string, number>()).set(name, error));
  }
}

interface ExplainNode {
  readonly name: string;
  readonly extra_info?: { readonly "Estimated Cardinality"?: string };
  readonly children?: readonly ExplainNode[];
}

/** That of the topmost operator that is no projection, in the body of any CTE. A cross product has none. */
export async function duckdbEstimate(engine: Engine, sql: string): Promise<number | undefined> {
  const { rows } = await engine.query(`EXPLAIN (FORMAT JSON) ${sql}`);
  let [node] = JSON.parse(String(rows[0]?.[1])) as (ExplainNode | undefined)[];
  while (node && /^(PROJECTION|CTE)$/.test(node.name.trim())) node = node.children?.at(-1);
  const estimate = node?.extra_info?.["Estimated Cardinality"];
  if (node?.name === "EMPTY_RESULT") return 0;
  return estimate === undefined ? undefined : Number(estimate);
}

/** Does `work` on each query of a folder, and stops at the first that fails. */
export async function overQueries(
  folder: string,
  catalog: Catalog,
  planners: readonly Planner[],
  work: (query: BoundQuery) => Promise<void>,
): Promise<void> {
  const results = await eachQuery({ queries: [folder], catalog }, planners, "estimating", (query) =>
    work(query).then(() => ({})),
  );
  for (const result of results) if (failed(result)) throw result.error;
}
