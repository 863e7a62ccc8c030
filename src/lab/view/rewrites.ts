import { describe } from "../../runtime/algebra/describe.js";
import type { LogicalPlan, Query } from "../../runtime/algebra/operators.js";
import { Rel } from "../../runtime/algebra/rel.js";
import type { Scalar } from "../../runtime/algebra/scalar.js";
import type { Place } from "../../runtime/errors.js";
import type { ObservedOptions } from "../../runtime/optimizer/optimize.js";
import type { Firing } from "../../runtime/physical.js";
import type { Planner, PlanOptions } from "../../runtime/planner.js";
import type { Change } from "../../runtime/rewrite/history.js";
import { printable } from "../../io/printable.js";
import { unhidden } from "../why/values.js";
import { Describer } from "./describe.js";
import { logicalOutline, operatorLine, outline } from "./outline.js";

/** One firing of a rule, with the part of the plan that it changed. */
export interface RewriteStep {
  readonly rule: string;
  readonly phase: Firing["phase"];
  readonly place: Place;
  readonly at: string;
  readonly before: readonly string[];
  readonly after: readonly string[];
}

export interface Rewriting {
  /** The first of them, and how many more there were. */
  readonly steps: readonly RewriteStep[];
  readonly omitted: number;
  readonly written: readonly string[];
  readonly rewritten: readonly string[];
}

const MOST_STEPS = 500;

export function rewritingOf(planner: Planner, query: Query, options: PlanOptions): Rewriting {
  const changes: Change[] = [];
  const observed: ObservedOptions = {
    ...options,
    observer: { fired: (change) => void changes.push(change) },
  };
  const describer = new Describer(planner.plan(query, observed));
  return {
    steps: changes.slice(0, MOST_STEPS).map((change) => rewriteStep(change, describer)),
    omitted: Math.max(0, changes.length - MOST_STEPS),
    written: logicalOutline(query.root, describer),
    rewritten: logicalOutline(planner.rewrite(query, options).root, describer),
  };
}

/** An input that the rule left as it was is folded into one line. */
function rewriteStep({ rule, phase, at, before, after }: Change, describer: Describer): RewriteStep {
  const step = { rule: rule.name, phase, place: rule.place, at: printable(describe(at, unhidden(at.node))) };
  if (!(before instanceof Rel && after instanceof Rel)) {
    const text = (scalar: Rel | Scalar): string[] => [printable(describer.scalar(scalar as Scalar))];
    return { ...step, before: text(before), after: text(after) };
  }
  const draw = (root: Rel, other: Rel): string[] => {
    const shared = new Set([other]);
    for (const rel of shared) for (const input of rel.inputs) shared.add(input);
    const isFolded = (rel: Rel): boolean => shared.has(rel) && rel.inputs.length > 0 && rel !== before;
    return outline(
      root,
      (rel) =>
        isFolded(rel) ? [`… ${describe(rel)}`] : operatorLine(unhidden(rel.node) as LogicalPlan, describer),
      (rel) => (isFolded(rel) ? [] : rel.inputs),
    );
  };
  return { ...step, before: draw(before, after), after: draw(after, before) };
}
