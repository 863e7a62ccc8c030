import { orNothing } from "../../runtime/errors.js";
import type { ParamInfo } from "../../runtime/planner.js";

export type Settings = Readonly<Record<string, number>>;

/** The model's time for each observation, under some settings. It throws if one is out of its range. */
export type Predict = (settings: Settings) => readonly number[];

export interface LinearParam {
  readonly param: ParamInfo;
  /** For each observation. */
  readonly slopes: readonly number[];
}

/**
 * Finds by trial the params in which all predictions are linear, jointly: of two that multiply each other, the
 * one with a unit of time is taken. `current` holds every candidate, so that none follows another.
 */
export function findLinear(
  candidates: readonly ParamInfo[],
  current: Settings,
  predict: Predict,
): LinearParam[] {
  const base = predict(current);
  const attempt = (changes: Settings): readonly number[] | undefined =>
    orNothing(() => predict({ ...current, ...changes }));
  const linear: LinearParam[] = [];
  let together: Settings = {};
  let expected = base;
  const timeFirst = (param: ParamInfo): number =>
    param.type.kind === "number" && param.type.dimension.time === 1 ? 0 : 1;
  for (const param of candidates.toSorted((x, y) => timeFirst(x) - timeFirst(y))) {
    const value = current[param.name] ?? 0;
    // Far and near, up and down, as its range allows: a `max` or a threshold shows as a bend.
    const trials = value === 0 ? [1, 1000, 0.5] : [value * 2, value / 100, value * 100, value / 2];
    // The slopes are taken with the params before it moved, and checked with them at rest, so a product shows too.
    const [first] = inRange(trials, 1, (x) => attempt({ ...together, [param.name]: x }));
    if (!first) continue;
    const slopes = first.found.map((y, i) => (y - (expected[i] ?? 0)) / (first.x - value));
    const others = trials.filter((x) => x !== first.x);
    const checks = inRange(others, 2, (x) => attempt({ [param.name]: x }));
    const onLine = ({ x, found }: Trial): boolean =>
      found.every((y, i) => {
        const [from, step] = [base[i] ?? 0, (x - value) / (first.x - value)];
        const rounding = 1e-9 * (Math.abs(y) + from + Math.abs(step) * (first.found[i] ?? 0));
        return Math.abs(y - from - (slopes[i] ?? 0) * (x - value)) <= rounding;
      });
    if (checks.length === 0 || !checks.every(onLine)) continue;
    linear.push({ param, slopes });
    together = { ...together, [param.name]: first.x };
    expected = first.found;
  }
  return linear;
}

interface Trial {
  readonly x: number;
  readonly found: readonly number[];
}

/** The first few values that are allowed. Each trial prices the whole workload, so none is made in vain. */
function inRange(
  values: readonly number[],
  most: number,
  attempt: (x: number) => readonly number[] | undefined,
): Trial[] {
  const trials: Trial[] = [];
  for (const x of values) {
    const found = trials.length < most && attempt(x);
    if (found) trials.push({ x, found });
  }
  return trials;
}
