import type { Plan } from "../../runtime/physical.js";
import { change } from "../view/change.js";
import { literal, plural } from "../view/quantity.js";
import { succeeded } from "../workload.js";
import type { Axis } from "./axis.js";
import type { Crossover, SweepReport, SweptQuery } from "./index.js";

/** A, B, … Z, AA, AB, … */
export function planName(index: number): string {
  return (index >= 26 ? planName(Math.floor(index / 26) - 1) : "") + String.fromCharCode(65 + (index % 26));
}

export function rangeOf({ param, values, scale }: Axis): string {
  const shown = values.map((value) => literal(value, param));
  return `${param.name} ${scale === "listed" ? `over ${shown.join(", ")}` : `from ${shown[0]} to ${shown.at(-1)}`}`;
}

export function sweepHeadline({ queries }: SweepReport): string {
  const flipping = succeeded(queries).filter(({ plans }) => plans.length > 1).length;
  return `The plan flips in ${flipping} of ${plural(queries.length, "query", "queries")}`;
}

export function flipOf({ plans }: SweptQuery, { from, to }: Crossover): string {
  return change(plans[from] as Plan, plans[to] as Plan);
}
