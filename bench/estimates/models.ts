import { loadModel } from "../../src/compiler/load/index.js";
import type { Planner } from "../../src/runtime/planner.js";

/** Each estimator, under the plainest model that has it. */
const ESTIMATORS = { "best-effort": "cout", hive: "hive", "hive-rows": "hive-rows", calcite: "calcite" };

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
