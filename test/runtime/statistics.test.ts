import { describe, expect, test } from "vitest";
import type { ValueKind } from "../../src/runtime/algebra/types.js";
import { makeValue } from "../../src/runtime/algebra/value.js";
import { shareAbove, shareBelow, shareBetween, shareThat } from "../../src/runtime/statistics/index.js";

const histogram = (kind: ValueKind, ...bounds: unknown[]) => ({
  bounds: bounds.map((b) => makeValue(kind, String(b))),
});
const double = (n: number) => makeValue("double", String(n));
const integer = (n: number) => makeValue("integer", String(n));

test("common values add their shares where they compare as asked", () => {
  const common = [3, 5, 8].map((n) => ({ value: integer(n), share: n / 32 }));
  expect((["Lt", "Le", "Gt", "Ge"] as const).map((op) => 32 * shareThat(common, op, double(5)))).toEqual([
    3, 8, 8, 13,
  ]);
  expect(shareThat(common, "Ge", makeValue("string", "5"))).toBe(0);
});

describe("a histogram", () => {
  test("interpolates within a bucket, and is exact outside its bounds", () => {
    const h = histogram("double", 0, 10, 20, 100, 1000);
    expect([-1, 0, 5, 60, 1000, 2000].map((n) => shareBelow(h, double(n)))).toEqual([
      0, 0, 0.125, 0.625, 1, 1,
    ]);
    expect(shareBetween(h, double(5), double(60))).toBe(0.5);
    expect(shareBetween(h, double(60), double(5))).toBe(0);
  });

  test("gives a repeated bound the buckets between its copies", () => {
    const h = histogram("double", 0, 5, 5, 5, 9);
    expect([
      shareBelow(h, double(5)),
      shareBetween(h, double(5), double(5)),
      shareAbove(h, double(5)),
    ]).toEqual([0.25, 0.5, 0.25]);
  });

  test("gives each whole number its own share", () => {
    const h = histogram("integer", 0, 10, 20);
    expect(shareBetween(h, integer(4), integer(4))).toBeCloseTo(0.05);
    expect(shareBelow(h, double(4.2))).toBe(shareBelow(h, integer(5)));
  });

  test("places strings after their common prefix, and reads a quoted date as a date", () => {
    expect(shareBelow(histogram("string", "id-100", "id-900"), makeValue("string", "id-300"))).toBeCloseTo(
      0.25,
    );
    const dates = histogram("date", "2020-01-01", "2020-01-11");
    expect(shareBelow(dates, makeValue("string", "2020-01-06"))).toBeCloseTo(0.45);
  });

  test("stays between 0 and 1 with infinite bounds, one bound or none", () => {
    expect(shareBelow(histogram("double", "-Infinity", 0, "Infinity"), double(-5))).toBe(0.25);
    expect(shareBetween(histogram("integer", 7), integer(7), integer(7))).toBe(1);
    expect(shareBelow(histogram("integer"), integer(7))).toBe(0);
  });
});
