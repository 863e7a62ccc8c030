import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { readCatalog } from "../../src/catalog/index.js";
import { analyze } from "../../src/engines/analyze.js";
import { openEngine } from "../../src/engines/index.js";
import { loadTables } from "../../src/engines/tables.js";
import { folderWith } from "../support/folder.js";

async function duckdb(sql) {
  const engine = await openEngine();
  await engine.execute(sql);
  await engine.close();
}

const run = (at, options = {}) =>
  analyze({ data: at("data"), out: at("c.json"), cache: at("cache"), ...options });
const saved = (at) => JSON.parse(readFileSync(at("c.json"), "utf8")).tables;

async function columnsOf(query) {
  const at = folderWith({ "data/.keep": "" });
  await duckdb(`COPY (${query}) TO '${at("data/t.parquet")}'`);
  await run(at);
  return saved(at)[0].columns;
}

describe("a column's statistics", () => {
  it("are exact, with bounds at equal ranks", async () => {
    const values = Array.from({ length: 5000 }, (_, i) => Math.floor(5000 / (i + 1)));
    const [column] = await columnsOf("SELECT 5000 // nullif(range, 0) AS v FROM range(5001)");
    expect(column).toMatchObject({ distinct: new Set(values).size, nulls: 1, min: 1, max: 5000, width: 8 });
    expect(column.common[0]).toEqual({ value: 1, share: 0.4999 });
    expect(column.histogram).toEqual(
      Array.from({ length: 257 }, (_, i) => values[4999 - Math.floor((i * 4999) / 256)]),
    );
  });

  it("cover odd values and names", async () => {
    const columns = await columnsOf(`FROM (VALUES
      (NULL::INT, 'nan'::DOUBLE, 9007199254740993, 'é', true, DATE 'infinity', [1], 1234567890123456.78, '-inf'::FLOAT),
      (NULL, 'inf', -1, '', true, DATE '0044-03-15 (BC)', [1], 0.10, 'nan'),
      (NULL, 2.5, NULL, repeat('x', 999), false, DATE '2024-12-31', NULL, NULL, NULL))
      v("all ""null""", "select", "__proto__", "ünï, code", b, v, n, upto, f)`);
    expect(columns).toMatchObject([
      { name: 'all "null"', distinct: 0, nulls: 3 },
      { distinct: 3, min: 2.5, max: 2.5, histogram: [2.5, 2.5, 2.5] },
      { name: "__proto__", min: -1, max: "9007199254740993" },
      { min: "", width: 333.667, maxWidth: 999, histogram: ["", "x".repeat(64), "é"] },
      { trues: 2, falses: 1 },
      { distinct: 3, max: "2024-12-31" },
      { type: "integer[]", distinct: 1, nulls: 1 },
      { min: 0.1, max: "1234567890123456.78" },
      { distinct: 2, common: [{ value: "-Infinity" }, { value: "NaN" }] },
    ]);
    expect(await columnsOf("SELECT 1 AS a WHERE false")).toEqual([
      { name: "a", type: "integer", distinct: 0, nulls: 0 },
    ]);
  });
});

it("takes keys from a database", async () => {
  const at = folderWith();
  await duckdb(`ATTACH '${at("d.duckdb")}'; USE d;
    CREATE TABLE p (id INT PRIMARY KEY, mood ENUM('b', 'a') NOT NULL UNIQUE); INSERT INTO p VALUES (1, 'a'), (2, 'b');
    CREATE TABLE f (p INT REFERENCES p, "a b" INT); CREATE INDEX i ON f ("a b", p); CREATE INDEX j ON f ((p + 1))`);
  const [f, p] = (await loadTables({ data: at("d.duckdb"), cache: at("cache") })).tables;
  expect(p).toMatchObject({
    rows: 2,
    keys: [["id"], ["mood"]],
    columns: [{}, { stats: { min: { text: "a" } } }],
  });
  expect(f.foreignKeys).toEqual([{ columns: ["p"], table: "p", references: ["id"] }]);
  expect(f.indexes).toEqual([{ name: "i", columns: ["a b", "p"], unique: false }]);
});

it.each([
  ["a int NOT NULL, b int", "`t.a` not null, but it is NULL in 1 row"],
  ["a int, b int PRIMARY KEY", "(b) a key of `t`, but (2) is there more than once"],
])("refuses a schema that the data contradicts: %s", async (columns, message) => {
  const at = folderWith({
    "data/t.csv": "a,b\n3,9\n4,9\n5,7\n6,7\n1,2\n,2\n",
    "s.sql": `CREATE TABLE t (${columns})`,
  });
  await expect(run(at, { schema: at("s.sql") })).rejects.toThrow(message);
});

describe("partitions", () => {
  const files = {
    "data/t/y=2024/c=a%20b/1.csv": "v\n1\n2\n",
    "data/t/y=2024/c=a%20b/2.csv": "v\n3\n",
    "data/t/y=2025/c=__HIVE_DEFAULT_PARTITION__/1.csv": "v\n4\n",
    "data/t/_SUCCESS": "",
  };
  const first = { values: [2024, "a b"], rows: 3, bytes: 10, files: 2 };

  it("are counted, updated and dropped one by one", async () => {
    const at = folderWith(files);
    await run(at);
    const partitions = [first, { values: [2025, null], rows: 1, bytes: 4, files: 1 }];
    expect(saved(at)[0]).toMatchObject({ rows: 4, files: 3, partitionedBy: ["y", "c"], partitions });

    for (const file of Object.keys(files).slice(1, 3)) writeFileSync(at(file), "v\n7\n8\n9\n");
    await run(at, { partition: { Y: "2025" } });
    expect(saved(at)[0]).toMatchObject({
      rows: 6,
      partitions: [first, { rows: 3 }],
      columns: [{ max: 4 }, {}, {}],
    });

    rmSync(at("data/t/y=2025"), { recursive: true });
    await run(at, { partition: { y: "2025" } });
    expect(saved(at)[0]).toMatchObject({ rows: 3, partitions: [first] });
    await expect(run(at, { partition: { y: "1999" } })).rejects.toThrow("there is no partition y=1999");
  });

  it("are not relied on until all are known", async () => {
    const at = folderWith(files);
    await run(at, { partition: { y: "2024" } });
    expect((await readCatalog(at("c.json"))).tables[0].partitions).toEqual([]);
    await run(at, { partition: { y: "2025", c: "NULL" } });
    expect((await readCatalog(at("c.json"))).tables[0]).toMatchObject({ rows: 4, partitions: [{}, {}] });
  });
});

describe("an update", () => {
  const files = { "data/t.csv": "a,b\n1,1\n2,2\n", "data/u.csv": "c\n1\n" };

  it("keeps everything that was not asked for", async () => {
    const at = folderWith(files);
    await run(at);
    const edited = readFileSync(at("c.json"), "utf8")
      .replace('"rows": 1,', '"rows": 500, // next year')
      .replace('"rows": 2,', '"rows": 2, "primaryKey": ["a"],')
      .replace('"distinct": 2', '"distinct": 77');
    writeFileSync(at("c.json"), edited);
    writeFileSync(at("data/t.csv"), "a,b\n1,1\n3,9\n");

    await run(at, { columns: ["B"] });
    const changed = readFileSync(at("c.json"), "utf8")
      .split("\n")
      .filter((line) => !edited.includes(line));
    expect(changed).toEqual([expect.stringMatching(/"name": "b".*"max": 9/)]);

    await run(at, { tables: ["T"] });
    const [t, u] = (await readCatalog(at("c.json"))).tables;
    expect([t.columns[0].stats.ndv, t.keys, u.rows]).toEqual([2, [["a"]], 500]);
  });

  it("leaves the catalog whole when it fails or is interrupted", async () => {
    const at = folderWith(files);
    await run(at);
    const before = readFileSync(at("c.json"), "utf8");
    writeFileSync(at("data/t.csv"), "a,b\n5,5\n");
    const interrupt = new AbortController();
    await expect(run(at, { signal: interrupt.signal, onProgress: () => interrupt.abort() })).rejects.toThrow(
      "cancelled",
    );
    writeFileSync(at("data/v.parquet"), "PAR1 and no more");
    await expect(run(at)).rejects.toThrow(/cannot read .*v\.parquet/);
    await expect(run(at, { tables: ["tt"] })).rejects.toMatchObject({ help: "did you mean `t`?" });
    expect(readFileSync(at("c.json"), "utf8")).toBe(before);
  });

  it("analyzes only the tables that are missing or stale", async () => {
    const at = folderWith({
      ...files,
      "c.json": '{ "tables": [{ "name": "u", "rows": 9, "columns": [{ "name": "c", "type": "int" }] }] }',
    });
    const load = async (options = {}) => {
      const analyzed = new Set();
      const onProgress = ({ table }) => analyzed.add(table);
      const { tables } = await loadTables({ data: at("data"), cache: at("cache"), onProgress, ...options });
      return [[...analyzed], tables.map(({ rows }) => rows)];
    };
    expect(await load({ catalog: at("c.json") })).toEqual([["t"], [9, 2]]);
    expect(await load()).toEqual([["u"], [2, 1]]);
    expect(await load()).toEqual([[], [2, 1]]);
    writeFileSync(at("data/u.csv"), "c\n1\n2\n3\n");
    expect(await load()).toEqual([["u"], [2, 3]]);
    for (const file of readdirSync(at("cache/statistics")))
      writeFileSync(at(`cache/statistics/${file}`), "torn");
    expect(await load()).toEqual([
      ["t", "u"],
      [2, 3],
    ]);
  });
});
