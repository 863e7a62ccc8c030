import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readCatalog, toCatalog } from "../../src/catalog/index.js";
import { loadModel } from "../../src/compiler/load/index.js";
import { analyze } from "../../src/engines/analyze.js";
import { withSamples } from "../../src/engines/samples.js";
import { loadTables } from "../../src/engines/tables.js";
import { plan } from "../../src/lab/plan.js";
import { bindQuery } from "../../src/sql/index.js";
import { folderWith } from "../support/folder.js";
import { withDatabase } from "./support.js";

const JOIN = "SELECT 1 FROM shops JOIN sales ON id = shop WHERE town = 'Oslo'";
const FILES = {
  "data/shops.csv": "id,town\n1,Oslo\n2,Lima\n3,Lima\n",
  "data/sales.csv": `shop,price\n${"1,5\n".repeat(20)}2,6\n3,7\n,8\n`,
};

const rowsOf = async (catalog, model = "duckdb") =>
  (await plan({ queries: [{ name: "q", sql: JOIN }], catalog, model }))[0].plan.root.rows;

test("samples are drawn for a model that reads them, kept private, and drawn anew when a joined table changes", async () => {
  const at = folderWith(FILES);
  const load = () => loadTables({ data: at("data"), cache: at("cache") });
  await rowsOf(await load(), "hive");
  expect(existsSync(at("cache/samples"))).toBe(false);

  expect(await rowsOf(await load())).toBeCloseTo(20);
  const files = () =>
    readdirSync(at("cache/samples"))
      .filter((name) => name !== ".gitignore")
      .map((name) => statSync(at(`cache/samples/${name}`)));
  const times = files().map(({ mtimeMs }) => mtimeMs);
  expect(files().map(({ mode }) => mode & 0o077)).toEqual([0, 0]);
  expect(readFileSync(at("cache/samples/.gitignore"), "utf8")).toBe("*\n");
  await rowsOf(await load());
  expect(files().map(({ mtimeMs }) => mtimeMs)).toEqual(times);

  writeFileSync(at("data/sales.csv"), `shop,price\n${"2,5\n".repeat(30)}1,6\n1,7\n`);
  expect(await rowsOf(await load())).toBeCloseTo(2);
  expect(files()).toHaveLength(2);
});

test("a sample enters a catalog only when asked, and leaves when its table is analyzed without", async () => {
  const at = folderWith(FILES);
  const options = { data: at("data"), cache: at("cache"), out: at("catalog.json") };
  await rowsOf(await loadTables(options));
  await analyze(options);
  const before = readFileSync(options.out, "utf8");
  expect(before).not.toContain("sample");

  await analyze({ ...options, sample: async (catalog) => [await bindQuery(JOIN, catalog)] });
  expect(await rowsOf(await readCatalog(options.out))).toBeCloseTo(20);
  await analyze({ ...options, columns: ["price"] });
  expect(await rowsOf(await readCatalog(options.out))).toBeCloseTo(20);
  await analyze(options);
  expect(JSON.parse(readFileSync(options.out, "utf8"))).toEqual(JSON.parse(before));
});

test("the cache keeps few samples of a table, none of its earlier rows, and nothing that Git would add", async () => {
  const names = [..."abcdefghij"];
  const csv = (value) => `${names}\n${names.map(() => value)}\n`;
  const at = folderWith({ "data/t.csv": csv("earlier") });
  const drawFor = async (name) => {
    const catalog = await loadTables({ data: at("data"), cache: at("cache") });
    await withSamples(catalog, [await bindQuery(`SELECT 1 FROM t, t u WHERE t.a = u.${name}`, catalog)]);
  };
  const cached = (folder) =>
    readdirSync(at(`cache/${folder}`)).flatMap((name) =>
      name === ".gitignore" ? [] : at(`cache/${folder}/${name}`),
    );
  for (const name of names) await drawFor(name);
  expect(cached("samples")).toHaveLength(8);

  writeFileSync(at("data/t.csv"), csv("later"));
  await drawFor("b");
  for (const folder of ["samples", "statistics"]) {
    expect(cached(folder).map((file) => readFileSync(file, "utf8").includes("earlier"))).toEqual([false]);
    expect(cached(folder).map((file) => statSync(file).mode & 0o077)).toEqual([0]);
    expect(readFileSync(at(`cache/${folder}/.gitignore`), "utf8")).toBe("*\n");
  }
});

test("--columns confines a sample to its columns, and without --sample takes them out of one", async () => {
  const at = folderWith(FILES);
  const options = { data: at("data"), cache: at("cache"), out: at("c.json"), tables: ["shops"] };
  const sampled = async (more) => {
    await analyze({ ...options, ...more });
    return (await readCatalog(options.out)).tables[0].sample.columns.map(({ name }) => name);
  };
  expect(await sampled({ sample: async () => [], columns: ["ID"] })).toEqual(["id"]);
  expect(await sampled({ sample: async () => [] })).toEqual(["id", "town"]);
  expect(await sampled({ columns: ["id"] })).toEqual(["town"]);
});

test("a catalog that counts other rows than the data has gets no sample", async () => {
  const at = folderWith(FILES);
  const options = { data: at("data"), cache: at("cache") };
  await analyze({ ...options, out: at("c.json") });
  writeFileSync(at("c.json"), readFileSync(at("c.json"), "utf8").replace('"rows": 23', '"rows": 2300'));
  const catalog = await loadTables({ ...options, catalog: at("c.json") });
  const { tables } = await withSamples(catalog, [await bindQuery(JOIN, catalog)]);
  expect(tables.filter(({ sample }) => sample).map(({ name }) => name)).toEqual(["shops"]);
});

test("a sample is capped whatever its table, and odd values and types do no harm", async () => {
  const at = await withDatabase(`
    CREATE SCHEMA "o'd"; CREATE TABLE nothing (n INTEGER);
    CREATE TABLE "o'd"."a b" AS SELECT i % 7 AS "k""", repeat('x', 300) AS long, [i] AS list, NULL::INTEGER AS blank,
      ['nan', '-0.0', '0.0', 'inf', '1.5'][i % 5 + 1]::DOUBLE AS real, i % 2 = 0 AS even,
      ['infinity', '0044-03-15 (BC)', '2020-01-01'][i % 3 + 1]::DATE AS day FROM range(20000) r(i);
    CREATE VIEW grouped AS SELECT "k""" AS k, count(*) AS n FROM "o'd"."a b" GROUP BY ALL`);
  const sql = `SELECT 1 FROM "o'd"."a b", grouped, nothing z WHERE "k""" = k AND k = z.n AND real > 1 AND even AND day > DATE '2000-01-01'`;
  const warnings: string[] = [];
  await analyze({
    data: at("shop.duckdb"),
    cache: at("cache"),
    out: at("c.json"),
    sample: async (catalog) => [await bindQuery(sql, catalog)],
    onWarning: (text) => warnings.push(text),
  });
  const catalog = await readCatalog(at("c.json"));
  const { weights, columns, keys } = catalog.tables.find(({ rows }) => rows === 20_000).sample;
  expect(warnings).toEqual([]);
  expect(weights).toHaveLength(8192);
  expect(weights.reduce((a, b) => a + b) / 20_000).toBeCloseTo(1, 3);
  expect(columns.map(({ name }) => name)).toEqual(['k"', "blank", "real", "even", "day"]);
  expect(columns.find(({ name }) => name === "real").codes).not.toContain(0);
  expect(keys.map(({ rows }) => rows.length)).toEqual([7]);
  expect((await loadModel("duckdb")).plan(await bindQuery(sql, catalog)).root.rows).toBeGreaterThanOrEqual(1);
});

test.each([
  [{ codes: [1] }, "sample.columns[0].codes: `codes` has 1 item(s), and `weights` has 2"],
  [{ codes: [1, 3] }, "sample.columns[0].codes[1]: `values` has only 2 item(s)"],
  [{ values: ["9", "5"] }, "values[1]: a sampled column's values must ascend"],
  [{ values: ["5", "x"] }, '"x" is not a integer value'],
  [{ name: "m" }, "table `t` has no column `m`"],
])("a sample with %j is refused at its place", (change, message) => {
  const columns = [{ name: "n", values: ["5", "10"], codes: [2, 0], ...change }];
  const table = {
    name: "t",
    columns: [{ name: "n", type: "integer" }],
    sample: { weights: [1, 1], columns, keys: [] },
  };
  expect(() => toCatalog({ tables: [table] })).toThrow(message);
});
