import { CostcError } from "../../runtime/errors.js";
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
  const attempt = (changes: Settings): readonly number[] | undefined => {
    try {
      return predict({ ...current, ...changes });
    } catch (error) {
      if (error instanceof CostcError) return undefined;
      throw error;
    }
  };
  const agree = (found: readonly number[] | undefined, expected: readonly number[]): boolean =>
    found?.every((y, i) => Math.abs(y - (expected[i] ?? 0)) <= 1e-7 * (Math.abs(y) + (base[i] ?? 0))) ??
    false;

  const linear: LinearParam[] = [];
  let together: Settings = {};
  let expected = base;
  const timeFirst = (param: ParamInfo): number =>
    param.type.kind === "number" && param.type.dimension.time === 1 ? 0 : 1;
  for (const param of candidates.toSorted((x, y) => timeFirst(x) - timeFirst(y))) {
    const value = current[param.name] ?? 0;
    // Far and near, up and down, as its range allows: a `max` or a threshold shows as a bend.
    const probes = (value === 0 ? [1, 0.5, 1000] : [value * 2, value / 2, value * 100, value / 100])
      .map((x) => ({ x, found: attempt({ [param.name]: x }) }))
      .filter(({ found }) => found);
    const [first, second] = probes;
    if (!first?.found || !second) continue;
    const slopes = first.found.map((y, i) => (y - (base[i] ?? 0)) / (first.x - value));
    const moved = (from: readonly number[], x: number): number[] =>
      from.map((y, i) => y + (slopes[i] ?? 0) * (x - value));

    const joint = { ...together, [param.name]: first.x };
    if (!probes.every(({ x, found }) => agree(found, moved(base, x)))) continue;
    if (!agree(attempt(joint), moved(expected, first.x))) continue;
    linear.push({ param, slopes });
    together = joint;
    expected = moved(expected, first.x);
  }
  return linear;
}
