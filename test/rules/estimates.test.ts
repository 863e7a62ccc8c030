import { fileURLToPath } from "node:url";
import { quantile } from "simple-statistics";
import { describe, expect, test } from "vitest";
import { skewErrors } from "../../bench/estimates/skew.js";
import { planOn, table } from "./planning.js";

const TABLES = [
  table("t", 10_000, {
    even: { distinct: 100, min: 0, max: 100, nulls: 0 },
    skewed: { distinct: 1000, min: 0, max: 1000, nulls: 0, type: "double", histogram: [0, 1, 2, 10, 1000] },
    status: {
      type: "varchar",
      distinct: 12,
      common: [
        { value: "done", share: 0.7 },
        { value: "open", share: 0.2 },
      ],
    },
    maybe: { nullable: true, distinct: 50, nulls: 4000, min: 1, max: 50 },
    plain: { distinct: 20 },
    due_id: { distinct: 1000, min: 5001, max: 6000 },
    day_id: { distinct: 1000, min: 5001, max: 6000 },
  }),
  table("u", 500, {
    even: { distinct: 25, min: 0, max: 100 },
    plain: { distinct: 10 },
    status: {
      type: "varchar",
      distinct: 12,
      common: [
        { value: "done", share: 0.5 },
        { value: "open", share: 0.4 },
      ],
    },
  }),
  table("day", 20_000, {
    id: { distinct: 20_000, min: 1, max: 20_000 },
    year: { distinct: 100 },
    weekday: { distinct: 5 },
  }),
  table(
    "stock",
    8000,
    { part: { distinct: 2000 }, shop: { distinct: 100 }, n: {} },
    { primaryKey: ["part", "shop"] },
  ),
  table("sale", 60_000, { part: { distinct: 2000 }, shop: { distinct: 100 } }),
];

const estimates = (model: string, cases: [string, number][]) =>
  test.each(cases)("%s", async (from, rows) => {
    const sql = from.startsWith("SELECT") ? from : `SELECT * FROM ${from}`;
    expect((await planOn(model, TABLES, sql, { explore: false })).root.rows / rows).toBeCloseTo(1, 2);
  });

describe("stock Hive's estimates", () =>
  estimates("hive-rows", [
    ["t WHERE skewed < 2", 10_000 / 3],
    ["t WHERE status = 'done'", 10_000 / 12],
    ["t WHERE even IN (1, 2, 3)", 300],
    ["t WHERE even <> 3", 9900],
    ["t WHERE maybe IS NOT NULL", 6000],
    ["t WHERE even = 1 OR plain = 2", 595],
    ["t JOIN u ON t.even = u.even AND t.plain = u.plain", 5e6 / (100 * Math.sqrt(20))],
    ["t JOIN day ON day_id = id WHERE weekday = 1", 2000],
    ["t LEFT JOIN day ON day_id = id AND weekday = 1", 10_000],
    ["t FULL JOIN u ON t.even = u.even", 5e6],
  ]));

describe("hive's ranges", () =>
  estimates("hive", [
    ["t WHERE skewed < 2", 5000],
    ["t WHERE skewed BETWEEN 1 AND 6", 3750],
    ["t WHERE even > 80", 2000],
    ["t WHERE plain > 80", 10_000 / 3],
    ["SELECT DISTINCT even FROM t WHERE even > 80", 20],
  ]));

describe("the best-effort estimator, imported over hive's", () =>
  estimates(fileURLToPath(new URL("./models/hive-best-effort.cost", import.meta.url)), [
    ["t WHERE status = 'done'", 7000],
    ["t WHERE status = 'lost'", 100],
    ["t WHERE status NOT IN ('done', 'lost')", 2900],
    ["t WHERE status IN ('done', NULL)", 7000],
    ["t WHERE status LIKE 'd%'", 7000 + 1000 * 0.05],
    ["t WHERE even = 500", 1],
    ["t WHERE skewed > 1 AND skewed < 6", 3750],
    ["t WHERE maybe IS NULL", 4000],
    ["t WHERE maybe > 25 OR maybe IS NULL", 7000],
    ["t WHERE NOT maybe > 25", 3000],
    ["(SELECT * FROM t WHERE maybe > 25 LIMIT 9999) s WHERE maybe > 40", 1200],
    ["SELECT DISTINCT maybe FROM t WHERE maybe <= 10", 10],
    ["t JOIN u ON t.status = u.status", 5e6 * (0.35 + 0.08 + 0.01 / 10)],
    ["t JOIN day ON day_id = id WHERE weekday = 1", 2000],
    ["t JOIN day ON day_id = id WHERE year = 7", 2000],
    ["t JOIN day ON day_id = id WHERE year = 7 AND weekday = 1 OR year = 8 AND weekday = 2", 800],
    ["day a, day b, t WHERE a.weekday = b.weekday AND a.id = day_id AND b.id = due_id", 2000],
    ["sale JOIN stock USING (part, shop)", 60_000],
    [
      "t, u, u v WHERE t.plain = u.plain AND u.plain = v.plain AND v.plain = t.plain",
      (10_000 * 500 * 500) / 200,
    ],
    ["t WHERE EXISTS (FROM u WHERE u.plain = t.plain)", 5000],
    ["t WHERE NOT EXISTS (FROM u WHERE u.even = t.even)", 7500],
    ["t FULL JOIN u ON t.plain = u.plain", 250_000 + 5000],
    ["(SELECT rank() OVER (PARTITION BY even ORDER BY skewed) AS r FROM t) s WHERE r <= 3", 300],
    ["t JOIN day ON day_id BETWEEN id AND id", 10_000],
    ["t JOIN day ON day_id >= id AND id >= day_id", 10_000],
    ["t JOIN day ON day_id BETWEEN id - 1 AND id + 3", 50_000],
    ["t JOIN day ON day_id >= id AND day_id <= id + 6", 70_000],
    ["t a WHERE skewed = (SELECT min(skewed) FROM t b WHERE a.day_id = b.day_id)", 1000],
    ["(SELECT *, max(skewed) OVER (PARTITION BY day_id) AS top FROM t) s WHERE skewed = top", 1000],
  ]));

test("on skewed columns, 95% of the best-effort estimates are within 1.3 times the truth", async () => {
  const errors = [...((await skewErrors(50_000, "best-effort")).get("best-effort")?.values() ?? [])];
  expect(errors.length).toBeGreaterThan(500);
  expect(quantile(errors, 0.95)).toBeLessThanOrEqual(1.3);
});

test.each([3, 100])("a join on %i columns finds as many rows as a table has combinations", async (count) => {
  const names = Array.from({ length: count }, (_, i) => `c${i}`);
  const columns = Object.fromEntries(names.map((name) => [name, { distinct: 100_000 }]));
  const wide = [table("a", 1e6, columns), table("b", 2e6, columns)];
  const { root } = await planOn("duckdb", wide, `SELECT * FROM a JOIN b USING (${names.join()})`);
  expect(root.rows).toBeCloseTo(1e6);
});
