import type { PlannedQuery } from "../../lab/plan.js";
import { errorBegins, errorOf, planTree, type TreeNode } from "../../lab/view/tree.js";

export function planJson(
  { query, planningMs, plan, sql, run, workings, whyNot }: PlannedQuery,
  { trace, why }: { readonly trace?: boolean; readonly why?: boolean },
): object {
  return {
    query,
    planningMs,
    exact: plan.exact,
    cutShortBy: plan.exact ? undefined : plan.cutShortBy,
    heuristic: plan.heuristic,
    cost: plan.cost,
    sql: sql(),
    plan: nodeJson(planTree(plan, run?.actualRows), why ? workings : undefined),
    run: run && { ms: run.ms ?? null, departures: run.departures, notRun: run.notRun },
    whyNot,
    trace: trace ? plan.trace : undefined,
  };
}

export function nodeJson(node: TreeNode, workings?: PlannedQuery["workings"]): object {
  const { physical, actualRows } = node;
  return {
    operator: node.operator,
    logical: physical?.logical,
    detail: node.detail,
    bindings: node.bindings,
    properties: Object.keys(node.properties ?? {}).length > 0 ? node.properties : undefined,
    relations: node.relations,
    build: node.build || undefined,
    rows: node.rows,
    bytes: physical?.bytes,
    cost: physical?.cost,
    terms: physical?.terms.length
      ? Object.fromEntries(physical.terms.map((t) => [t.name, t.value]))
      : undefined,
    ...(actualRows !== undefined && { actualRows, qError: errorOf(node), errorBegins: errorBegins(node) }),
    why: workings && physical?.why && { ...physical.why, workings: workings?.get(physical) },
    inputs: node.inputs.map((input) => nodeJson(input, workings)),
  };
}
