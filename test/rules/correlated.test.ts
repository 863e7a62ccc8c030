import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { loadModel } from "../../src/compiler/load/index.js";
import { openEngine } from "../../src/engines/index.js";
import { withSamples } from "../../src/engines/samples.js";
import { loadTables } from "../../src/engines/tables.js";
import { qError } from "../../src/lab/actual-rows.js";
import { bindQuery } from "../../src/sql/index.js";
import { folderWith } from "../support/folder.js";

// A forum. Users with low ids write most, and have the most karma; their posts are the most linked.
const TABLES = {
  users:
    "SELECT i AS id, 100000 // i AS karma, i % 50 AS town, i % 50 // 10 AS land FROM range(1, 20001) r(i)",
  posts: `SELECT i AS id, if(i % 10 = 0, NULL, ceil(20000 * (i / 40000) ** 4)::INTEGER) AS author, hash(i) % 100 AS score,
    score + hash(-i) % 10 AS views, 'tag' || hash(i + 1) % 1000 AS tag, DATE '2020-01-01' + score::INTEGER AS day
    FROM range(1, 40001) r(i)`,
  badges: "SELECT ceil(20000 * (i / 15000) ** 3)::INTEGER AS owner FROM range(1, 15001) r(i)",
  links: "SELECT ceil(40000 * (i / 5000) ** 3)::INTEGER AS post FROM range(1, 5001) r(i)",
};

const SEEN = [
  "posts WHERE score < 20 AND views < 20",
  "posts WHERE score + 8 < views",
  "posts WHERE score < 30 AND day < DATE '2020-01-31' AND tag LIKE 'tag1%'",
  "posts WHERE (author IS NULL OR score < 10) AND NOT views > 10",
  "users WHERE town IN (1, 2, 30) AND land = 0",
  "(SELECT DISTINCT town, land FROM users)",
  "(SELECT DISTINCT town FROM users WHERE land = 1)",
  "posts JOIN badges ON author = owner WHERE score < 50",
  "posts JOIN users u ON author = u.id WHERE karma > 1000",
  "posts, badges, users u WHERE author = u.id AND owner = u.id AND karma < 1000",
  "links, posts p, badges WHERE post = p.id AND author = owner",
  "posts WHERE author IN (SELECT id FROM users WHERE karma > 1000)",
  "posts WHERE NOT EXISTS (FROM users u WHERE u.id = author AND karma > 100)",
  "(FROM users WHERE karma > 1000) u LEFT JOIN posts ON author = u.id",
  "(SELECT author, count(*) FROM posts GROUP BY author) JOIN badges ON author = owner",
  "(SELECT DISTINCT author FROM posts JOIN users u ON author = u.id WHERE karma < 20)",
  "(WITH p AS MATERIALIZED (SELECT author AS a FROM posts) SELECT 1 FROM p JOIN badges ON a = owner)",
  "(SELECT author FROM posts GROUP BY author HAVING count(*) > 20)",
];

const AGGREGATES = [
  "count(*) > 45",
  "count(*) BETWEEN 38 AND 42",
  "sum(score) > 2400",
  "sum(2 * score) < 3500",
  "avg(score) > 55",
  "avg(score) > 45 AND avg(score) < 48",
  "max(score) < 95",
  "min(score) > 3",
  "sum(score) > (SELECT sum(score) * 0.0012 FROM posts)",
];

const root = mkdtempSync(join(tmpdir(), "costc-test-"));
let engine, plain, catalog, planner;

beforeAll(async () => {
  engine = await openEngine();
  for (const [name, sql] of Object.entries(TABLES))
    await engine.execute(`CREATE TABLE ${name} AS ${sql}; COPY ${name} TO '${join(root, name)}.parquet'`);
  planner = await loadModel("duckdb");
  plain = await loadTables({ data: root, cache: join(root, ".cache") });
  catalog = await withSamples(plain, await Promise.all(SEEN.map((from) => bindQuery(`FROM ${from}`, plain))));
});

afterAll(async () => {
  await engine.close();
  rmSync(root, { recursive: true });
});

const estimate = async (from: string, tables = catalog, options = {}, model = planner) =>
  model.plan(await bindQuery(`FROM ${from}`, tables), { explore: false, ...options }).root.rows;
const count = async (from: string) => Number((await engine.query(`SELECT count(*) FROM ${from}`)).rows[0][0]);

test.each(SEEN)("samples see %s", async (from) => {
  expect(qError(await estimate(from), await count(from))).toBeLessThan(1.35);
});

test.each(AGGREGATES)("statistics alone see HAVING %s", async (having) => {
  const from = `(SELECT tag FROM posts GROUP BY tag HAVING ${having})`;
  expect(qError(await estimate(from, plain), await count(from))).toBeLessThan(2);
});

describe("the best-effort estimates hold", () => {
  const bestEffort = async (from: string) => estimate(from, plain, {}, await loadModel("cout"));

  test("without a sample, and with samples turned off", async () => {
    for (const from of SEEN) {
      expect([from, await estimate(from, plain)]).toEqual([from, await bestEffort(from)]);
      expect(await estimate(from, catalog, { settings: { useSamples: false } })).toBe(await bestEffort(from));
    }
  });

  test.each([
    ["no sampled row passes", "posts WHERE score < 20 AND views > 80"],
    ["none passes below a join", "posts JOIN badges ON author = owner WHERE score < 20 AND views > 80"],
    ["only the engine can evaluate the filter", "posts WHERE hash(score) < hash(views)"],
  ])("where %s", async (_, from) => {
    expect(await estimate(from)).toBe(await bestEffort(from));
  });
});

test("any model can import the estimator", async () => {
  const at = folderWith({ "mine.cost": 'import "std/models/hive"\nimport "std/estimates/correlated"\n' });
  const mine = await loadModel(at("mine.cost"));
  const from = "links, posts p, badges WHERE post = p.id AND author = owner";
  expect(await estimate(from, catalog, {}, mine)).toBe(await estimate(from));
  expect([mine, await loadModel("hive")].map(({ model }) => model.readsSamples)).toEqual([true, false]);
});
