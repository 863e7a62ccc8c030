import { orNothing } from "../../runtime/errors.js";
import type { ParamInfo, ParamValue, Planner, Variant } from "../../runtime/planner.js";
import { withSettings } from "../variant.js";
import { literal } from "../view/quantity.js";

/** A value of one param, with all others as they are, at which a rule is used. */
export interface Turn {
  readonly param: string;
  /** As a variant spells them. */
  readonly from: string;
  readonly to: string;
}

export interface Turning {
  /** The smallest change first. */
  readonly turns: readonly Turn[];
  /** False if time ran out before every param was tried. */
  readonly triedAll: boolean;
}

const FACTORS = [3, 30, 1e3, 1e6, 1e9];
/** In base units, for a param that is 0. */
const FROM_ZERO = [1e-6, 1e-3, 1, 1e3, 1e6, 1e9, 1e12];
const PRECISION = 1.005;
const MOST_TURNS = 3;
const MOST_MS = 10_000;

/** Plans again with each param in turn moved ever further both ways, and narrows down where `isUsed` comes true. */
export function turningParams(
  planner: Planner,
  variant: Variant,
  isUsed: (variant: Variant) => boolean,
): Turning {
  const values = planner.params(variant);
  const deadline = performance.now() + MOST_MS;
  const found: (Turn & { readonly distance: number })[] = [];
  const params = planner.model.params.filter(({ readBy }) => readBy.length > 0);
  // A user's own params are the likeliest answers.
  params.sort((a, b) => Number(a.place.file.startsWith("std/")) - Number(b.place.file.startsWith("std/")));
  const untried = params.findIndex((param) => {
    if (performance.now() > deadline) return true;
    const from = values[param.name] as ParamValue;
    const outcome = (value: ParamValue): Outcome =>
      orNothing(() => isUsed(withSettings(variant, { [param.name]: value }))) ?? "invalid";
    for (const to of turningValues(param, from, outcome)) {
      const distance = typeof to === "number" ? Math.abs(Math.log(to / Number(from))) : Math.log(2);
      found.push({ param: param.name, from: literal(from, param), to: literal(to, param, 3), distance });
    }
    return false;
  });
  found.sort((a, b) => a.distance - b.distance || 0);
  return {
    turns: found.slice(0, MOST_TURNS).map(({ param, from, to }) => ({ param, from, to })),
    triedAll: untried < 0,
  };
}

/** `invalid`: the value is out of the param's range, or leaves the query without a plan. */
type Outcome = boolean | "invalid";

function turningValues(
  { type }: ParamInfo,
  from: ParamValue,
  outcome: (value: ParamValue) => Outcome,
): ParamValue[] {
  if (typeof from !== "number") {
    const others = (type.kind === "enum" ? type.members : [true, false]).filter((value) => value !== from);
    return others.filter((value) => outcome(value) === true).slice(0, 1);
  }
  const ladders = from === 0 ? [FROM_ZERO] : [FACTORS.map((f) => from * f), FACTORS.map((f) => from / f)];
  const found = ladders.flatMap((ladder) => {
    const at = ladder.findIndex((value) => outcome(value) !== false);
    if (at < 0) return [];
    let [near, far] = [ladder[at - 1] ?? from, ladder[at] as number];
    while (near !== 0 && Math.max(near / far, far / near) > PRECISION) {
      const middle = near * Math.sqrt(far / near);
      if (outcome(middle) === false) near = middle;
      else far = middle;
    }
    // What is printed must turn it too, so it is rounded away from the present value, or else to the end of a range.
    const unit = 10 ** (Math.floor(Math.log10(Math.abs(far))) - 2);
    const rounded = [far > from ? Math.ceil : Math.floor, Math.round].map(
      (round) => round(far / unit) * unit,
    );
    return [...rounded, Number(far.toPrecision(2))].find((value) => outcome(value) === true) ?? [];
  });
  return found.length === 0 && from !== 0 && outcome(0) === true ? [0] : found;
}
