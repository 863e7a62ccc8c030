import { expect, test } from "vitest";
import { loadModel } from "../../src/compiler/load/index.js";
import { bindQuery } from "../../src/sql/index.js";
import { nodesOf, shapeOf, tables } from "./support.js";

const PARENTS = { chain: (i) => i - 1, star: () => 0, snowflake: (i) => Math.floor((i - 1) / 4) };

async function queryOf(shape, size, kind: (table: number) => string = () => "JOIN") {
  const sizes = Array.from({ length: size }, (_, i) => 10 + ((i * 7919) % 10_000));
  const joins = sizes
    .slice(1)
    .map(
      (_, at) =>
        `${kind(at + 1)} t${at + 1} ON t${at + 1}.c0 = t${PARENTS[shape](at + 1)}.c${shape === "star" ? at + 1 : 1 + (at % 4)}`,
    );
  const select = sizes.map((_, i) => `t${i}.c1`).join(", ");
  return bindQuery(`SELECT ${select} FROM t0 ${joins.join(" ")}`, tables(sizes, shape === "star" ? size : 5));
}

const isJoin = ({ logical }) => logical === "Join";

test.each([31, 32, 33, 64, 65])("a chain of %i is enumerated whole", async (size) => {
  const plan = (await loadModel("hive")).plan(await queryOf("chain", size));
  expect([plan.exact, plan.work.pairs]).toEqual([true, (size ** 3 - size) / 6]);
});

test.each(
  ["star", "snowflake"]
    .flatMap((shape) => [31, 32, 33, 64, 65, 200].map((size) => [shape, size]))
    .concat([["chain", 200]]),
)("a %s of %i gets an inexact plan with no cross product", async (shape, size) => {
  const plan = (await loadModel("hive")).plan(await queryOf(shape, size));
  const joins = nodesOf(plan.root).filter(isJoin);
  expect([plan.exact, joins.length]).toEqual([false, size - 1]);
  expect(joins.every(({ expression }) => expression.on.length === 1)).toBe(true);
  expect(plan.work.pairs).toBeLessThan(40_000);
});

test("past the budget, outer joins keep their sides", async () => {
  const plan = (await loadModel("hive")).plan(
    await queryOf("snowflake", 40, (i) => (i > 12 ? "LEFT JOIN" : "JOIN")),
  );
  const outer = nodesOf(plan.root).filter((node) => isJoin(node) && node.expression.joinKind === "Left");
  expect([plan.exact, outer.length]).toEqual([false, 27]);
});

test.each(["chain", "star", "snowflake"])(
  "on a %s, the fallback has the same estimates and nearly the same cost",
  async (shape) => {
    const [planner, query] = [await loadModel("cout"), await queryOf(shape, 12)];
    const [exact, quick] = [planner.plan(query), planner.plan(query, { budget: 0 })];
    expect(quick.root.rows).toBe(exact.root.rows);
    expect(quick.objective[0] / exact.objective[0]).toBeGreaterThanOrEqual(1);
    expect(quick.objective[0] / exact.objective[0]).toBeLessThan(1.5);
  },
);

test("CTEs that each read the one before twice take linear work", async () => {
  const steps = Array.from(
    { length: 40 },
    (_, i) => `s${i + 1} AS (SELECT l.c0, r.c1 FROM s${i} l JOIN s${i} r ON l.c1 = r.c0)`,
  );
  const query = await bindQuery(
    `WITH s0 AS (SELECT c0, c1 FROM t0), ${steps.join()} SELECT * FROM s40`,
    tables([100]),
  );
  expect(nodesOf((await loadModel("hive")).plan(query).root).filter(isJoin)).toHaveLength(40);
});

test("rules may take a round for each of hundreds of joins", async () => {
  const joins = Array.from({ length: 599 }, (_, i) => `LEFT JOIN t0 a${i + 1} ON a${i + 1}.c0 = a${i}.c0`);
  const query = await bindQuery(
    `SELECT count(*) FROM t0 a0 ${joins.join(" ")}`,
    tables([100], 1, () => ({ primaryKey: ["c0"] })),
  );
  expect((await loadModel("hive")).plan(query).root.relations).toEqual(["a0"]);
});

test("a chain of 1,000 tables, the limit, is planned and priced", async () => {
  const joins = Array.from({ length: 999 }, (_, i) => `JOIN t0 a${i + 1} ON a${i + 1}.c0 = a${i}.c1`);
  const query = await bindQuery(`SELECT a0.c0 FROM t0 a0 ${joins.join(" ")} ORDER BY 1`, tables([100], 2));
  const planner = await loadModel("hive");
  const plan = planner.plan(query);
  expect(plan.root.relations).toHaveLength(1000);
  expect(planner.price(query, plan, "operators").objective).toEqual(plan.objective);
});

test("goals that nest deeper than the call stack may give the same plan with and without pruning", async () => {
  const [planner, query] = [await loadModel("hive"), await queryOf("star", 70)];
  const ordered = {
    ...query,
    order: [{ column: query.output[0].column, descending: false, nullsFirst: false }],
  };
  const [pruned, whole] = [true, false].map((prune) => planner.plan(ordered, { prune }));
  expect([pruned.objective, shapeOf(pruned.root)]).toEqual([whole.objective, shapeOf(whole.root)]);
});

test("a large star is ordered by its estimates though its hub is its smallest table", async () => {
  const joins = Array.from({ length: 99 }, (_, i) => `JOIN t1 d${i} ON d${i}.c0 = t0.c${i}`);
  const sql = `SELECT count(*) FROM t0 ${joins.join(" ")} WHERE d98.c1 = 1 AND d98.c2 = 1`;
  const plan = (await loadModel("cout")).plan(await bindQuery(sql, tables([1000, 5000], 99)));
  expect(nodesOf(plan.root).findLast(isJoin).relations).toEqual(["d98", "t0"]);
});

test.each([
  ["left joins", (i) => `LEFT JOIN t0 a${i} ON a${i}.c0 = a.c1`, "Left"],
  ["cross products", (i) => `CROSS JOIN t0 a${i}`, "Inner"],
])("150 %s are all kept", async (_, join, kind) => {
  const sql = `SELECT count(*) FROM t0 a ${Array.from({ length: 150 }, (_, i) => join(i)).join(" ")}`;
  const plan = (await loadModel("hive")).plan(await bindQuery(sql, tables([100], 2)));
  const kinds = nodesOf(plan.root)
    .filter(isJoin)
    .map(({ expression }) => expression.joinKind);
  expect(kinds).toEqual(Array(150).fill(kind));
});
