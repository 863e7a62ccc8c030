import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { EngineError } from "../../src/engines/engine.js";
import { exportVariant, tune } from "../../src/lab/index.js";
import { Grid } from "../../src/lab/tune/grid.js";
import { tunedFile } from "../../src/lab/tune/wording.js";
import { toCatalog } from "../../src/catalog/index.js";
import { seeded } from "../../src/verify/random.js";
import { noise, scratch, scriptedEngine } from "./support.js";

const file = scratch();
const SIZES = [1e3, 1e4, 1e5, 1e6, 1e7, 1e8];
const table = (name: string, rows: number) => ({
  name,
  rows,
  columns: [{ name: "k", type: "integer", nullable: false, distinct: rows }],
});
const catalog = toCatalog({
  tables: [table("big", 1e10), ...SIZES.map((bytes) => table(`t${bytes}`, bytes / 4))],
});
const queries = SIZES.map((bytes) => ({
  name: `q${bytes}`,
  sql: `SELECT count(*) FROM big JOIN t${bytes} USING (k)`,
}));

/** A shuffle takes 10 ms. A broadcast takes `broadcastMs` of the table's size: by default it pays up to 100 KB. */
function job(
  more: object = {},
  broadcastMs = (bytes: number) => (bytes <= 1e5 ? 2 : 40),
  script: object = {},
) {
  const random = seeded(1);
  const time = async (sql: string) =>
    noise(random, 0.01) * (sql.includes("BROADCAST") ? broadcastMs(Number(/t(\d+)/.exec(sql)[1])) : 10);
  const engine = scriptedEngine({ target: "spark", time, ...script });
  return tune({
    queries,
    catalog,
    model: "hive:mapJoinLimit=1B",
    vary: ["mapJoinLimit=1B..1GB"],
    run: { engine },
    ...more,
  });
}

test("from a bad value, it recommends the middle of the best region, which exports as a setting", async () => {
  const report = await job();
  expect(report).toMatchObject({ outcome: "improved", heldOut: { verdict: "b" }, training: { plans: 8 } });
  expect(report.heldOut.queries.map(({ query }) => query)).toEqual(["q10000", "q10000000"]);
  expect(report.heldOut.timeRatio).toBeCloseTo(12 / 20, 1);
  expect(Math.log10(report.params[0].after)).toBeCloseTo(5.5, 1);

  const model = `${file("tuned.cost", tunedFile(report, file("tuned.cost")))}:Tuned`;
  expect((await exportVariant({ model, target: "spark" })).settings).toEqual({
    "spark.sql.autoBroadcastJoinThreshold": String(report.params[0].after),
  });
  const again = await job({ model });
  expect(again).toMatchObject({ outcome: "good already", heldOut: { timeRatio: 1, verdict: "none" } });
  const same = `${file("same.cost", tunedFile(again, file("same.cost")))}:Tuned`;
  expect((await exportVariant({ model: same, target: "hive" })).text).toContain(
    `.size=${report.params[0].after};`,
  );
});

test("counts outweigh the number of queries", async () => {
  const heavy = queries.map((query) => ({ ...query, count: query.name === "q1000000" ? 100 : 1 }));
  const report = await job({ queries: heavy }, (bytes) => (bytes === 1e6 ? 9 : bytes < 1e6 ? 20 : 40));
  expect(report.params[0].best).toBeGreaterThan(1e6);
  expect(report.params[0].best).toBeLessThan(1e8);
});

test("a param that makes no difference stays as it is", async () => {
  const { params } = await job({ vary: ["CPUc=0.1ns..10ns", "mapJoinLimit=1B..1GB"] });
  expect(params.map(({ before, after }) => before === after)).toEqual([true, false]);
});

test.each([
  ["loses on them", (bytes: number) => (bytes === 1e4 || bytes > 1e5 ? 40 : 2), undefined],
  [
    "fails on one",
    (bytes: number) => {
      if (bytes === 1e4) throw new EngineError("failed", "out of memory");
      return 2;
    },
    "out of memory",
  ],
])(
  "it recommends nothing that wins in training and, of the held-out queries, %s",
  async (_, broadcastMs, fault) => {
    const { outcome, params, heldOut } = await job({}, broadcastMs);
    expect([outcome, params[0].after, heldOut.queries[0].fault]).toEqual(["unconfirmed", 1, fault]);
    expect(params[0].best).toBeGreaterThan(1e5);
  },
);

test("it stops at its budget, and resumes while the data stays the same", async () => {
  const saving = { folder: file("saved"), setup: "a server" };
  let calls = 0;
  const time = (_, { signal }) =>
    ++calls <= 5
      ? Promise.resolve(10)
      : new Promise((_, reject) =>
          signal.addEventListener("abort", () => reject(new EngineError("cancelled", "cancelled"))),
        );
  const cut = await job({ saving, budgetMs: 3000 }, undefined, { time });
  expect(cut).toMatchObject({ outcome: "unfinished", stopped: "the budget ran out", runs: { made: 5 } });
  expect(await job({ saving })).toMatchObject({ outcome: "improved", runs: { reused: 5 } });
  expect(await job({ saving })).toMatchObject({ outcome: "improved", runs: { made: 0 } });
  const grown = { query: async () => ({ columns: [{ name: "n", type: "integer" }], rows: [[8]] }) };
  expect(await job({ saving }, undefined, grown)).toMatchObject({ runs: { reused: 0 } });
});

test("neither a query with a parameter nor a table that cannot be counted stops the rest", async () => {
  const more = [...queries, { name: "p", sql: "SELECT count(*) FROM big JOIN t1000 USING (k) WHERE k = :k" }];
  const { query: answer } = scriptedEngine();
  const query = (sql: string) =>
    sql.endsWith("AS counted") ? Promise.reject(new EngineError("timeout", "timed out")) : answer(sql);
  const saving = { folder: file("uncounted"), setup: "a server" };
  expect(await job({ queries: more, saving }, undefined, { query })).toMatchObject({
    outcome: "improved",
    failures: [{ query: "p", error: { message: expect.stringContaining("`:k` has no value") } }],
  });
  expect(readdirSync(file("uncounted/runs"))).toContain(".gitignore");
});

test("it concludes nothing from queries that it could not plan, or had no time to", async () => {
  expect(await job({ queries: [{ name: "q", sql: "SELECT" }] })).toMatchObject({
    stopped: "every query failed",
  });
  expect(await job({ budgetMs: 1 })).toMatchObject({ outcome: "unfinished" });
  expect(await job({ vary: ["CPUc=1ns..2ns"] })).toMatchObject({ outcome: "too few", runs: { made: 0 } });
});

test("the middle of a bent region lies inside it", () => {
  const axis = { scale: "linear", values: [...Array(9).keys()] };
  const grid = new Grid([axis, axis]);
  const isInside = (point: number) => grid.stepsOf(point).some((step) => step < 3);
  expect(Math.max(...grid.stepsOf(grid.middleOf(0, isInside)))).toBeLessThan(3);
});
