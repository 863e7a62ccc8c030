import { expect, test } from "vitest";
import { plan, sweep } from "../../src/lab/index.js";
import { shapeOf } from "../../src/lab/nodes.js";
import { change } from "../../src/lab/view/change.js";
import { catalog, QUERIES } from "./support.js";

const queries = [{ name: "q", sql: "SELECT sum(amount), max(city) FROM sales JOIN stores USING (store_id)" }];

test("a limit flips the plan exactly at the small side's size", async () => {
  const [{ plans, lines }] = (await sweep({ queries, catalog, vary: ["mapJoinLimit=0B..1GB"] })).queries;
  expect(lines[0].crossovers).toMatchObject([{ from: 0, to: 1 }]);
  expect(lines[0].crossovers[0].value / (4000 * (4 + 8))).toBeCloseTo(1, 4);
  expect(change(plans[0], plans[1])).toBe("CommonJoin → MapJoin at sales ⋈ stores");
});

test("each crossover has the one plan just below it, and the other just above", async () => {
  const model = "hive:BigMemory";
  const report = await sweep({
    model,
    queries: [QUERIES],
    catalog,
    vary: ["NEt=0.1ns/B..15000ns/B"],
    steps: 2,
  });
  const flips = report.queries.flatMap((entry) =>
    entry.lines[0].crossovers.map((flip) => ({ ...entry, ...flip })),
  );
  expect(flips.length).toBeGreaterThan(0);
  for (const { query, plans, value, from, to } of flips) {
    const shapeAt = async (at) => {
      const [found] = await plan({
        model: `${model},NEt=${at}ns/B`,
        queries: [`${QUERIES}/${query}.sql`],
        catalog,
      });
      return shapeOf(found.plan.root);
    };
    expect(await shapeAt(value * 0.9999)).toBe(shapeOf(plans[from].root));
    expect(await shapeAt(value * 1.0001)).toBe(shapeOf(plans[to].root));
  }
});

test("two params give a grid, and values may be listed", async () => {
  const report = await sweep({
    queries,
    catalog,
    vary: ["mapJoinLimit=1KB..10MB", "smoothing=Backoff,Log"],
    steps: 5,
  });
  expect(report.queries[0].grid).toEqual([
    [0, 0, 1, 1, 1],
    [0, 0, 1, 1, 1],
  ]);
});

test.each([
  ["NEt", "expected a param and its range", 1],
  ["NEt=1ns/B..5MB", "NEt", 12],
  ["Net=1ns/B..5ns/B", "Net", 1],
  ["NEt=1ns/B..1ns/B", "the values must differ", 5],
  ["smoothing=Backoff..Log", "is not a number", 11],
])("refuses --vary %s", async (text, message, column) => {
  await expect(sweep({ queries, catalog, vary: [text] })).rejects.toMatchObject({
    message: expect.stringContaining(message),
    place: { column },
  });
});
