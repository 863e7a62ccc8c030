import { describe, expect, test } from "vitest";
import { clearlySlower, estimateRatio, winnerOf } from "../../src/lab/ab/statistics.js";
import { seeded } from "../../src/verify/random.js";
import { noise } from "./support.js";

/** Timings that scatter by 10%, with one run in ten disturbed by up to 70%. */
function timings(random, queries, runs, slowdown = 1) {
  const run = (ms) => ms * noise(random, 0.1) * (random() < 0.1 ? 1 + 0.7 * random() : 1);
  return Array.from({ length: queries }, () => {
    const ms = 10 ** (3 * random());
    const sample = (factor) => Array.from({ length: runs }, () => run(ms * factor));
    return { a: sample(1), b: sample(slowdown) };
  });
}

describe("the verdict", () => {
  test.each([
    [1, 3],
    [1, 5],
    [3, 5],
    [12, 5],
  ])("rarely names a winner between equals: %i queries, %i runs", (queries, runs) => {
    const random = seeded(queries * 100 + runs);
    const trials = Array.from({ length: 300 }, () =>
      winnerOf(estimateRatio(timings(random, queries, runs), 0, 200)),
    );
    expect(trials.filter((winner) => winner !== "none").length / trials.length).toBeLessThanOrEqual(0.05);
  });

  test("finds a slowdown of 15% in 22 queries", () => {
    const estimate = estimateRatio(timings(seeded(1), 22, 5, 1.15));
    expect(winnerOf(estimate)).toBe("a");
    expect(estimate.interval[0]).toBeLessThan(1.15);
    expect(estimate.interval[1]).toBeGreaterThan(1.15);
  });

  test("counts identical SQL as a ratio of exactly 1, which dilutes the mean and hides no winner", () => {
    const estimate = estimateRatio([{ a: [8, 8, 8], b: [1, 1, 1] }], 2);
    expect(estimate.ratio).toBeCloseTo(0.5);
    expect(winnerOf(estimate)).toBe("b");
    expect(estimateRatio([], 5)).toEqual({ ratio: 1, interval: [1, 1] });
  });
});

test("one query regresses only beyond the scatter of its runs", () => {
  expect(clearlySlower({ a: [10, 11, 12, 11, 90], b: [30, 31, 29, 33, 30] })).toBe(true);
  expect(clearlySlower({ a: [10, 30, 12, 31, 11], b: [12, 31, 29, 11, 30] })).toBe(false);
});
