import fc from "fast-check";
import { expect, test } from "vitest";
import { planner } from "../../generated/std/models/hive/planner.js";
import { ColumnSet } from "../../src/runtime/algebra/column-set.js";

// Both ends of several words, and a word far from the others.
const COLUMNS = [0, 1, 30, 31, 32, 33, 63, 64, 95, 200, 100_000].map((id) => ({
  id,
  name: `c${id}`,
  type: "integer",
  source: undefined,
}));

test("a set of columns answers as a list of them does", () => {
  const lists = fc.shuffledSubarray(COLUMNS);
  const property = fc.property(lists, lists, (a, b) => {
    const [x, y] = [ColumnSet.of(a), b.reduce((set, column) => set.with(column), ColumnSet.EMPTY)];
    const expectSet = (set, isMember) => {
      expect(set.select(COLUMNS)).toEqual(COLUMNS.filter(isMember));
      expect(set.equals(ColumnSet.of(COLUMNS.filter(isMember)))).toBe(true);
      expect(set.isEmpty).toBe(!COLUMNS.some(isMember));
    };
    expectSet(x.union(y), (column) => a.includes(column) || b.includes(column));
    expectSet(x.intersection(y), (column) => a.includes(column) && b.includes(column));
    expectSet(x.difference(y), (column) => a.includes(column) && !b.includes(column));
    expect(x.contains(y)).toBe(b.every((column) => a.includes(column)));
    expect(x.equals(y)).toBe(x.contains(y) && y.contains(x));
    expect(a.every(({ id }) => id < x.idLimit)).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([
  [0, "the columns `a` and `b` have the same id, 0"],
  ...[-1, 0.5, 2 ** 24, 2 ** 32, undefined].map((id) => [
    id,
    `the column \`b\` has the id ${id}, which is not`,
  ]),
])("a plan is refused if a set could not tell its column with the id %s from another", (id, message) => {
  const [a, b] = [
    { ...COLUMNS[0], name: "a" },
    { ...COLUMNS[0], name: "b", id },
  ];
  const [left, right] = [a, b].map((column) => ({ kind: "Values", names: [column], tuples: [] }));
  const root = { kind: "Join", joinKind: "Inner", left, right, on: [] };
  expect(() => planner.plan({ root, output: [{ name: "b", column: b }], order: [] })).toThrow(message);
});
