import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { compare } from "../../bench/postgres/compare.js";
import { loadModel } from "../../src/compiler/load/index.js";
import { loadTables } from "../../src/engines/tables.js";
import { preorder } from "../../src/lab/nodes.js";
import type { Engine } from "../../src/engines/engine.js";
import { openEngine } from "../../src/engines/index.js";
import { abText } from "../../src/cli/text/ab.js";
import { ab, plan, type PlannedQuery } from "../../src/lab/index.js";
import type { Catalog } from "../../src/runtime/algebra/table.js";
import { bindQuery, writeSql } from "../../src/sql/index.js";
import { ENDLESS } from "./support.js";

// PGlite is slow to start, so all its tests share this file's database.

const SCHEMA = `
  CREATE TABLE Customers (Id INTEGER PRIMARY KEY, name VARCHAR NOT NULL, nation INTEGER);
  CREATE TABLE orders (id INTEGER PRIMARY KEY, customer INTEGER NOT NULL REFERENCES Customers, day DATE, price DECIMAL(9,2));
  CREATE TABLE notes (id INTEGER, customer INTEGER REFERENCES Customers);
  CREATE INDEX by_day ON orders (day DESC) INCLUDE (price);
  CREATE INDEX by_customer ON \`orders\` (\`customer\`);`;

const TABLES = {
  Customers: "SELECT i AS Id, 'name ' || i AS name, i % 25 AS nation FROM range(2000) t(i)",
  orders: `SELECT i AS id, i * 7 % 2000 AS customer, DATE '2020-01-01' + CAST(i * 31 % 1500 AS INT) AS day,
    i % 997 / 4 AS price FROM range(20000) t(i)`,
  notes: `FROM (VALUES (1, -1, '', ['a "b"', NULL, 'c\\,'], '\\x00\\xFF'::BLOB, {x: 1}), (2, 1, NULL, [], NULL, NULL))
    t(id, customer, "The Text", tags, bytes, pair)`,
};

const folder = mkdtempSync(join(tmpdir(), "costc-test-"));
const warnings: string[] = [];
let engine: Engine;
let catalog: Catalog;

beforeAll(async () => {
  const duckdb = await openEngine();
  for (const [name, sql] of Object.entries(TABLES))
    await duckdb.execute(`COPY (${sql}) TO '${folder}/${name}.parquet'`);
  await duckdb.close();
  writeFileSync(join(folder, "schema.sql"), SCHEMA);
  const options = {
    engine: "pglite",
    data: folder,
    schema: join(folder, "schema.sql"),
    cache: join(folder, ".cache"),
  };
  catalog = await loadTables(options);
  engine = await openEngine({ ...options, onWarning: (text) => warnings.push(text) });
});

afterAll(async () => {
  await engine.close();
  rmSync(folder, { recursive: true });
});

const table = (name: string) => catalog.tables.find((one) => one.name === name)!;

test("data keeps its values, under the schema's types", async () => {
  const { rows } = await engine.query('SELECT "The Text", to_json(tags), bytes, pair FROM notes ORDER BY id');
  expect(rows).toEqual([
    ["", '["a \\"b\\"",null,"c\\\\,"]', "\\x00ff", '{"x": 1}'],
    [null, "[]", null, null],
  ]);
  expect(await engine.query("SELECT Id, price, day, true AS yes FROM orders WHERE id = 1")).toEqual({
    columns: [
      { name: "id", type: "integer" },
      { name: "price", type: "decimal(9,2)" },
      { name: "day", type: "date" },
      { name: "yes", type: "boolean" },
    ],
    rows: [[1, "0.25", "2020-02-01", true]],
  });
});

test("it is indexed, vacuumed and analyzed", () => {
  expect(table("orders")).toMatchObject({ rows: 20000, keys: [["id"]], fields: { visible: 1 } });
  expect(table("orders").indexes).toMatchObject([
    { name: "orders_pkey" },
    { name: "by_day", fields: { descending: ["day"], include: ["price"] } },
    { columns: ["customer"] },
  ]);
  expect(catalog.settings).toMatchObject({ random_page_cost: 4, work_mem: "4096KiB", enable_hashjoin: true });
});

test("a foreign key that the data contradicts serves estimates only, as the cache remembers", () => {
  expect(table("notes")).toMatchObject({
    foreignKeys: [],
    unenforced: { foreignKeys: [{ table: "customers" }] },
  });
  expect(warnings).toEqual([expect.stringContaining("(customer) a foreign key of `notes`")]);
});

test("the cached copy of the rows is kept out of Git", () => {
  expect(readFileSync(join(folder, ".cache/pglite/.gitignore"), "utf8")).toBe("*\n");
});

test("a query cannot write, and a refusal leaves the engine usable", async () => {
  await expect(engine.query("DELETE FROM notes")).rejects.toThrow(/read-only/);
  expect((await engine.query("SELECT count(*) FROM notes")).rows).toEqual([[2]]);
});

const JOIN = {
  name: "join",
  sql: "SELECT name, price FROM customers c JOIN orders o ON o.customer = c.id WHERE c.id < 120 ORDER BY 1, 2",
};

test("a setting changes the engine's own plan, which the report draws", async () => {
  const report = await ab({
    a: "engine",
    b: "engine:random_page_cost=0.1",
    queries: [JOIN],
    catalog,
    run: { engine, runs: 1 },
  });
  expect(report.queries).toMatchObject([{ changed: true, run: { sameRows: true, sameSql: false } }]);
  expect(abText(report, 1)).toMatch(/- .*Hash Join[^]*\+ .*Nested Loop/);
  const same = await ab({
    a: "engine",
    b: "engine:work_mem=5MB",
    queries: [JOIN],
    catalog,
    run: { engine, runs: 1 },
  });
  expect(same.summary.changed).toBe(0);
});

test.each([
  ["random_page_cots=1", "PostgreSQL has no setting `random_page_cots`"],
  ["my.own=1", "PostgreSQL has no setting `my.own`"],
  ["random_page_cost=1,1", "cannot set `random_page_cost` to 1,1: invalid value"],
  ["shared_buffers=1GB", "cannot be changed without restarting"],
  ["jit", "is written `SETTING=VALUE`"],
])("engine:%s is refused", async (settings, message) => {
  const request = { a: "engine", b: `engine:${settings}`, queries: [JOIN], catalog, run: { engine } };
  await expect(ab(request)).rejects.toThrow(message);
});

test("a model without hints keeps its join tree, and is told what was not run", async () => {
  const [{ run }] = (await plan({ queries: [JOIN], catalog, run: { engine } })) as PlannedQuery[];
  expect(run).toMatchObject({ departures: [], notRun: expect.arrayContaining(["MapJoin"]) });
});

describe("the model", () => {
  const JOINED = "FROM customers c JOIN orders o ON o.customer = c.id";
  const EXISTS = "EXISTS (SELECT 1 FROM orders o WHERE o.customer = c.id AND price > 248)";
  const planned = async (sql: string, model = "postgres") =>
    ((await plan({ queries: [{ name: "q", sql }], catalog, model, run: { engine } })) as PlannedQuery[])[0]!;

  test.each([
    `SELECT name, price ${JOINED}`,
    `SELECT name, price ${JOINED} WHERE c.id = 7`,
    `SELECT name, price ${JOINED} WHERE c.id < 120 AND price > 100`,
    `SELECT name, price ${JOINED} ORDER BY c.id LIMIT 500`,
    `SELECT name, sum(price) ${JOINED} WHERE day BETWEEN '2021-01-01' AND '2021-01-09' GROUP BY name ORDER BY 2`,
    `SELECT name, price FROM customers c LEFT JOIN orders o ON o.customer = c.id WHERE nation = 3`,
    `SELECT name FROM customers c WHERE NOT ${EXISTS}`,
    `SELECT name FROM customers c WHERE nation = 1 AND ${EXISTS}`,
    "SELECT sum(price) FROM orders WHERE day > '2024-01-01'",
    "SELECT * FROM orders WHERE customer IN (1, 2, 3) OR day = '2020-05-05'",
    "SELECT * FROM orders ORDER BY day DESC, id LIMIT 50",
  ])("picks PGlite's plan at its cost: %s", async (sql) => {
    for (const randomPageCost of [4, 1.1]) {
      const found = await compare(engine, await loadModel("postgres"), catalog, sql, randomPageCost);
      expect(found).toMatchObject({ ours: found.theirs, departures: [], costRatio: expect.closeTo(1, 1) });
    }
  });

  test("under a LIMIT, it walks an index and does not sort", async () => {
    const { plan: best, run } = await planned(`SELECT name, price ${JOINED} ORDER BY day DESC LIMIT 10`);
    const nodes = preorder(best.root);
    expect(nodes.map(({ operator }) => operator)).toEqual([
      "Limit",
      "NestedLoop",
      "IndexScan",
      "Memoize",
      "IndexScan",
    ]);
    expect(nodes[2]!.bindings).toMatchObject({ index: { name: "by_day" } });
    expect(run).toMatchObject({ departures: [], notRun: [] });
  });

  test.each([
    ["enable_hashjoin=off,enable_nestloop=off", "MergeJoin(c o)"],
    ["enable_hashjoin=off,enable_mergejoin=off,enable_indexscan=off", "BitmapScan(o "],
    ["enable_hashjoin=off,enable_mergejoin=off,enable_indexscan=off,enable_bitmapscan=off", "Materialize("],
  ])("PGlite follows a plan that it would not choose: %s", async (settings, hint) => {
    const { sql, run } = await planned(
      `SELECT name, price ${JOINED} WHERE nation = 1 AND price < 90`,
      `postgres:${settings}`,
    );
    expect(sql()).toContain(hint);
    expect(run!.departures).toEqual([]);
  });

  test("each departure is reported", async () => {
    const sql = `SELECT name, price ${JOINED} WHERE c.id = 7 OR c.id = 8`;
    const [wanted, other] = [await planned(sql), await planned(sql, "postgres:random_page_cost=1000")];
    expect(await engine.departures!(other.sql(), wanted.plan)).toEqual(
      expect.arrayContaining([
        "PostgreSQL reads o by Seq Scan; the plan asks for Bitmap Heap Scan using orders_customer_idx",
        "PostgreSQL joins (c) with (o) by Hash Join, with (c) on the inner side; the plan asks for Nested Loop, with (o)",
      ]),
    );
  });
});

test("a time-out ends the query, and loses nothing", async () => {
  await engine.execute("CREATE TABLE kept AS SELECT 7 AS n");
  await expect(engine.time(ENDLESS, { timeoutMs: 100 })).rejects.toMatchObject({ failure: "timeout" });
  expect((await engine.query("SELECT n FROM kept", { timeoutMs: 500 })).rows).toEqual([[7]]);
});

test("Ctrl-C leaves no copy of the rows in the temporary folder", () => {
  const TMPDIR = mkdtempSync(join(folder, ".tmp-"));
  const program = `
    const { openEmbedded } = await import("./src/backends/postgres/driver/embedded.ts");
    openEmbedded({});
    process.kill(process.pid, "SIGINT");`;
  const args = ["--import", "tsx", "--input-type=module", "-e", program];
  expect(spawnSync(process.execPath, args, { env: { ...process.env, TMPDIR } }).signal).toBe("SIGINT");
  expect(readdirSync(TMPDIR).filter((name) => name.startsWith("costc"))).toEqual([]);
});

describe("a subquery in a branch runs only for the rows that reach it", () => {
  const ORDERS = "(SELECT id FROM orders WHERE customer < c.nation)";
  const planned = async (select: string) => {
    const sql = `SELECT id, ${select} AS x FROM customers c WHERE id < 30 ORDER BY id`;
    const { query } = (await loadModel("postgres")).plan(
      await bindQuery(sql, catalog, { dialect: "postgres" }),
    );
    return [sql, writeSql(query, { target: "postgres" })];
  };

  test.each([
    `CASE WHEN nation = 0 THEN ${ORDERS} END`,
    `CASE WHEN nation > 0 THEN 1 WHEN ${ORDERS} > 5 THEN 2 ELSE ${ORDERS} END`,
    `CASE nation WHEN 99 THEN (SELECT id FROM orders) ELSE 0 END`,
    `CASE WHEN nation <> 0 THEN CASE WHEN 10 / nation > 10 THEN ${ORDERS} END END`,
    `CASE WHEN (SELECT count(*) FROM orders WHERE id < c.nation) = 1 THEN (SELECT price FROM orders WHERE id < c.nation) END`,
    `CASE WHEN row_number() OVER (ORDER BY id) = 1 THEN ${ORDERS} END`,
    `CASE WHEN nation = 0 THEN sum((SELECT price FROM orders WHERE id = c.id)) OVER () END`,
    `CASE WHEN nation <> 1 THEN 10 / (nation - 1) IN (SELECT id FROM orders) END`,
    `CASE WHEN id > 99 THEN name::int NOT IN (SELECT id FROM orders) END`,
    `sum(${ORDERS}) FILTER (WHERE nation = 0) OVER ()`,
    `(SELECT array_agg(id ORDER BY (SELECT id FROM orders)) FILTER (WHERE id < 0) FROM customers)`,
    `(WITH w AS (SELECT 10 / (id + 1) AS z FROM orders) SELECT max(coalesce(z, (SELECT min(z) FROM w))) FROM w)`,
    `coalesce(nation, (SELECT id FROM orders))`,
    `coalesce(nullif(nation, 3), (SELECT customer FROM orders WHERE id = c.id), ${ORDERS})`,
  ])("%s", async (select) => {
    const [written, plan] = await planned(select);
    expect((await engine.query(plan)).rows).toEqual((await engine.query(written)).rows);
  });

  test("and still fails for those", async () => {
    const [, plan] = await planned(`CASE WHEN nation = 1 THEN ${ORDERS} END`);
    await expect(engine.query(plan)).rejects.toThrow(/more than one row/i);
  });

  test.each([
    ["CASE WHEN nation <> 1 THEN (SELECT sum(id / (c.nation - 1)) FROM orders) END", "that can fail"],
    ["CASE WHEN id > 99 THEN EXISTS (SELECT 1 FROM customers WHERE name::int = c.id) END", "that can fail"],
    [
      "coalesce(id, (WITH w AS MATERIALIZED (SELECT 1 / (id - 1) AS z FROM orders) SELECT max(z) FROM w))",
      "that can fail",
    ],
    [`CASE WHEN random() > 2 THEN ${ORDERS} END`, "with a volatile condition"],
  ])("%s is refused", async (select, message) => {
    await expect(planned(select)).rejects.toThrow(message);
  });
});
