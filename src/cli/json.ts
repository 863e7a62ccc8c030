import type { Calibration } from "../lab/calibrate/index.js";
import type { PlannedQuery } from "../lab/plan.js";
import type { SweepReport } from "../lab/sweep/index.js";
import { flipOf } from "../lab/sweep/wording.js";
import { errorBegins, errorOf, planTree, type TreeNode } from "../lab/view/tree.js";
import { failed, type FailedQuery } from "../lab/workload.js";
import { print } from "./terminal.js";

// The shapes of `--format json`. An undefined field is left out, and an infinite number becomes null.

/** Deeper than this, the indentation of a plan would run to hundreds of megabytes. */
const DEEPEST_INDENTED = 200;

export function printJson(value: unknown): void {
  const json = JSON.stringify(value, undefined, isDeeper(value, DEEPEST_INDENTED) ? 0 : 2);
  // JSON.stringify leaves the upper control characters as they are.
  print(json.replace(/[\x7f-\x9f]/g, (control) => `\\u00${control.charCodeAt(0).toString(16)}`));
}

function isDeeper(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth === 0 || Object.values(value).some((part) => isDeeper(part, depth - 1));
}

export function failureJson({ query, error }: FailedQuery): object {
  const { place, message } = error;
  return { query, error: place ? `${place.file}:${place.line}:${place.column}: ${message}` : message };
}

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

function nodeJson(node: TreeNode, workings?: PlannedQuery["workings"]): object {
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

export function sweepJson({ model, axes, queries }: SweepReport): object {
  return {
    model: model.label,
    axes: axes.map(({ param, scale, values, rest }) => ({ param: param.name, scale, values, rest })),
    queries: queries.map((entry) => {
      if (failed(entry)) return failureJson(entry);
      const { query, lines, grid, plans } = entry;
      const crossovers = lines.flatMap((line, i) =>
        line.crossovers.map((flip) => ({ param: axes[i]?.param.name, ...flip, change: flipOf(entry, flip) })),
      );
      return { query, crossovers, grid, plans: plans.map((plan) => nodeJson(planTree(plan))) };
    }),
  };
}

export function calibrationJson({ model, params, ...rest }: Calibration): object {
  return {
    model: model.label,
    params: params.map(({ param, ...fit }) => ({ name: param.name, ...fit })),
    ...rest,
  };
}
