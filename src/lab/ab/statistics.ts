import { mean, median, quantile, sampleWithReplacement, sum } from "simple-statistics";
import { seeded } from "../../verify/random.js";

/** One query's times on both sides, in milliseconds. */
export interface Timings {
  readonly a: readonly number[];
  readonly b: readonly number[];
}

export interface WeightedTimings extends Timings {
  /** How often the query runs. */
  readonly count: number;
  /** Both sides are the same runs of the same SQL. */
  readonly isTie: boolean;
}

export interface Estimate {
  /** Of B's time over A's. */
  readonly ratio: number;
  /** At 95% confidence. */
  readonly interval: readonly [low: number, high: number];
}

const RESAMPLES = 2000;
const Z = 1.96;

/**
 * The geometric mean of the ratios of median times. It resamples queries, and the runs within each. `ties` more queries ran the same SQL on both sides: their
 * ratio is exactly 1, so they weigh on the mean and add no noise.
 */
export function estimateRatio(timings: readonly Timings[], ties = 0, resamples = RESAMPLES): Estimate {
  if (timings.length === 0) return { ratio: 1, interval: [1, 1] };
  const random = seeded(1);
  const again = <T>(values: readonly T[]): T[] => sampleWithReplacement([...values], values.length, random);
  const logRatio = (sample: readonly Timings[]): number =>
    sum(sample.map(({ a, b }) => Math.log(median([...b]) / median([...a])))) / (timings.length + ties);

  const point = logRatio(timings);
  const draws = Array.from({ length: resamples }, () =>
    logRatio(again(timings).map(({ a, b }) => ({ a: again(a), b: again(b) }))),
  );
  return spread(point, draws, sum(timings.map(freedomOf)));
}

/** The ratio of the totals of median times, each weighed by its count. The queries are all there are, so only runs are resampled. */
export function estimateTotal(timings: readonly WeightedTimings[], resamples = RESAMPLES): Estimate {
  const differing = timings.filter(({ isTie, count }) => !isTie && count > 0);
  if (differing.length === 0) return { ratio: 1, interval: [1, 1] };
  const random = seeded(1);
  const tied = sum(timings.map(({ isTie, count, a }) => (isTie ? count * median([...a]) : 0)));
  const logRatio = (sample: (times: number[]) => number[]): number => {
    const total = (side: "a" | "b"): number =>
      tied + sum(differing.map((each) => each.count * median(sample([...each[side]]))));
    return Math.log(total("b") / total("a"));
  };
  const draws = Array.from({ length: resamples }, () =>
    logRatio((times) => sampleWithReplacement(times, times.length, random)),
  );
  // One query may outweigh all the others.
  return spread(
    logRatio((times) => times),
    draws,
    Math.max(...differing.map(freedomOf)),
  );
}

const freedomOf = ({ a, b }: Timings): number => Math.max(a.length, b.length) - 1;

/** From logarithms. The bootstrap's percentiles are too narrow for few runs, as the normal's are beside Student's t. */
function spread(point: number, draws: number[], freedom: number): Estimate {
  const widen = studentT(Math.max(1, freedom)) / Z;
  const centre = mean(draws);
  const bound = (p: number): number => Math.exp(point + (quantile(draws, p) - centre) * widen);
  return { ratio: Math.exp(point), interval: [bound(0.025), bound(0.975)] };
}

/** The 97.5th percentile of Student's t, by its expansion about the normal's. */
function studentT(freedom: number): number {
  return Z + (Z ** 3 + Z) / (4 * freedom) + (5 * Z ** 5 + 16 * Z ** 3 + 3 * Z) / (96 * freedom ** 2);
}

export function winnerOf({ interval: [low, high] }: Estimate): "a" | "b" | "none" {
  return high < 1 ? "b" : low > 1 ? "a" : "none";
}

/** Whether B is slower beyond the scatter of one query's runs: its faster quartile is behind A's slower one. */
export function clearlySlower({ a, b }: Timings): boolean {
  return quantile([...b], 0.25) > quantile([...a], 0.75);
}
