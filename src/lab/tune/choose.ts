import type { ParamValue, Settings } from "../../runtime/planner.js";
import type { Axis } from "../sweep/axis.js";
import type { LoadedVariant } from "../variant.js";
import type { Grid } from "./grid.js";
import { Training } from "./train.js";

export interface TunedParam {
  readonly axis: Axis;
  readonly before: ParamValue;
  /** What did best on the training queries, and what is recommended. */
  readonly best: ParamValue;
  readonly after: ParamValue;
  /** The values around the best that do as well. */
  readonly region: readonly [low: ParamValue, high: ParamValue];
  /** The weighted time at each of the axis's values, with the other params at their best. */
  readonly ms: readonly number[];
}

/** Totals count as equal within the scatter of the runs, but within these factors at least and at most. */
export const [SURELY_EQUAL, SURELY_BETTER] = [1.02, 1.05];

export interface Choice {
  readonly settings: Settings;
  /** The least total of all, and that of the chosen values. */
  readonly leastMs: number;
  readonly bestMs: number;
  readonly params: readonly Omit<TunedParam, "after">[];
}

/** The middle of the region with the least weighted time. A param that makes no difference there stays as it is. */
export function choose(grid: Grid, training: Training, { planner, variant }: LoadedVariant): Choice {
  const totals = training.totals();
  const least = Math.min(...totals);
  const tolerance = Math.min(
    SURELY_BETTER,
    Math.max(SURELY_EQUAL, training.scatterAt(totals.indexOf(least))),
  );
  const isAsGood = (point: number | undefined): boolean => (totals[point ?? -1] ?? NaN) <= tolerance * least;
  let point = grid.middleOf(totals.indexOf(least), isAsGood);
  const own = planner.params(variant);
  const idle = grid.axes.map(({ param, values, rest }, i) => {
    const line = grid.line(point, i);
    if (rest !== own[param.name] || !line.every(isAsGood)) return false;
    point =
      line[
        values.findIndex((value) => (typeof value === "number" ? value >= Number(rest) : value === rest))
      ] ?? point;
    return true;
  });
  const params = grid.axes.map((axis, i) => {
    const line = grid.line(point, i);
    const step = line.indexOf(point);
    let [low, high] = [step, step];
    while (axis.scale !== "listed" && isAsGood(line[low - 1])) low--;
    while (axis.scale !== "listed" && isAsGood(line[high + 1])) high++;
    const [before, valueAt] = [
      own[axis.param.name] as ParamValue,
      (at: number) => axis.values[at] as ParamValue,
    ];
    const region = [valueAt(low), valueAt(high)] as const;
    return {
      axis,
      before,
      best: idle[i] ? before : valueAt(step),
      region,
      ms: line.map((each) => totals[each] as number),
    };
  });
  const settings = Object.fromEntries(params.map(({ axis, best }) => [axis.param.name, best]));
  return { settings, leastMs: least, bestMs: totals[point] as number, params };
}
