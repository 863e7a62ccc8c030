import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { findData } from "../../src/engines/files.js";
import { openEngine } from "../../src/engines/index.js";
import { loadTables } from "../../src/engines/tables.js";
import { folderWith } from "../support/folder.js";
import { describeShared, shared } from "../support/shared.js";

const CSV = "id,v\n1,a\n2,b\n";
const FOUR = [
  [1, "a"],
  [2, "b"],
  [3, "c"],
  [4, "d"],
];

async function parquet(select) {
  const [path, engine] = [folderWith()("t.parquet"), await openEngine()];
  await engine.execute(`COPY (${select}) TO '${path}'`);
  await engine.close();
  return readFileSync(path);
}

async function rowsOf(data, sql = "FROM t ORDER BY ALL", schema?) {
  const engine = await openEngine({ data, schema });
  return (await engine.query(sql).finally(() => engine.close())).rows;
}

describe("a table's folder", () => {
  test.each([
    ["a compressed part", { "t/000000_0": "1,a\n2,b\n", "t/000001_0.gz": gzipSync("3,c\n4,d\n") }],
    ["one header", { "t/part-0.csv": CSV, "t/part-1.csv": "3,c\n4,d\n" }],
    ["two separators", { "t/a.csv": CSV, "t/b.csv": "v;id\nc;3\nd;4\n" }],
    ["folders by date", { "t/2024/01/a.csv": CSV, "t/2025/a.csv": "id,v\n3,c\n4,d\n" }],
    [
      "files that are no data",
      {
        "t/part-r-00000": "1\ta\n2\tb\n3\tc\n4\td\n",
        "t/part-r-00001": "",
        "t/README.md": "x",
        "t/_SUCCESS": "",
        "t/.x.crc": "x",
        "t/_temporary/0/part-0.csv": CSV,
      },
    ],
  ])("is read whole with %s", async (_, files) => expect(await rowsOf(folderWith(files)())).toEqual(FOUR));

  test("may have Parquet parts of any name, with columns that come and go", async () => {
    const at = folderWith({
      "t/part-0-x.c000": await parquet("SELECT 1 AS id, 'a' AS v"),
      "t/part-1.parquet": "",
      "t/late.parquet.gzip": await parquet("SELECT 2 AS id, 9 AS w"),
    });
    expect(await rowsOf(at(), "SELECT id, v, w FROM t ORDER BY id")).toEqual([
      [1, "a", null],
      [2, null, 9],
    ]);
  });

  test.each([
    ["a Delta table", { "t/_delta_log/0.json": "{}" }],
    ["a Hudi table", { "t/.hoodie/hoodie.properties": "" }],
    ["a Hudi table", { "t/f-0_0-1-2_20240101.parquet": "x", "t/f-0_0-3-4_20250101.parquet": "x" }],
    ["a Hive ACID table", { "t/d=1/delta_0000001_0000001_0000/bucket_00000": "x" }],
    ["an Iceberg table", { "t/metadata/00001-a.metadata.json": "{}" }],
    ["Databricks overwrote", { "t/_committed_2": '{"added":["part-1.csv"],"removed":["part-0.csv"]}' }],
    ["a Spark stream", { "t/_spark_metadata/0": "v1" }],
    ["part-1.csv.bz2 is neither Parquet nor CSV", { "t/part-1.csv.bz2": "BZh" }],
    ["000001_0 is neither Parquet nor CSV", { "t/000001_0": "ORC\n\x03" }],
    ["more.xlsx is neither Parquet nor CSV", { "t/more.xlsx": "PK" }],
    ["may belong to different tables", { "t/items/part-0.csv": CSV }],
    ["differ in their format", { "t/part-1.parquet": "PAR1" }],
    ["may hold the same rows", { "t/part-0.csv.gz": CSV }],
    ["may hold the same rows", { "t/000000_0": CSV, "t/000000_0.zst": CSV }],
    ["differ in their partition folders", { "t/d=1/part-0.csv": CSV }],
  ])("is refused, or left out beside other tables: %s", (reason, files) => {
    const table = { "t/part-0.csv": CSV, ...files };
    expect(() => findData(folderWith(table)())).toThrow(reason);
    const warnings = [];
    const { tables } = findData(folderWith({ ...table, "u.csv": CSV })(), (warning) =>
      warnings.push(warning),
    );
    expect(tables.map(({ name }) => name)).toEqual(["u"]);
    expect(warnings).toEqual([expect.stringContaining(reason)]);
  });

  test("is refused also when the path names it, or one of its partitions", () => {
    const at = folderWith({
      "t/_delta_log/0.json": "{}",
      "t/d=1/part-0.csv": CSV,
      "u/part-0.csv": CSV,
      "u/part-1.orc": "ORC",
    });
    expect(() => findData(at("t"))).toThrow("a Delta table");
    expect(() => findData(at("t/d=1"))).toThrow("a Delta table");
    expect(() => findData(at("u"))).toThrow("part-1.orc is neither");
  });

  test("is refused if its files are different tables", async () => {
    const csv = folderWith({ "t/a.csv": "id,name,city\n1,x,y\n", "t/b.csv": "id,total,day\n1,2,3\n" });
    const [a, b] = [await parquet("SELECT 1 AS x"), await parquet("SELECT 1 AS y")];
    for (const at of [csv, folderWith({ "t/a.parquet": a, "t/b.parquet": b })])
      await expect(rowsOf(at())).rejects.toThrow("have different columns");
  });

  test("needs a schema if nothing shows whether its files have headers", async () => {
    const at = folderWith({
      "t/part-0.csv": "ann,oslo\n",
      "t/part-1.csv": "cy,oslo\n",
      "s.sql": "CREATE TABLE t (a text, b text)",
    });
    await expect(rowsOf(at())).rejects.toMatchObject({ help: expect.stringContaining("--schema") });
    expect(await rowsOf(at(), "SELECT a FROM t ORDER BY a", at("s.sql"))).toEqual([["ann"], ["cy"]]);
  });

  test("takes no column from the folders above it", async () => {
    const at = folderWith({
      "id=9/d=8/t/d=1/p=a%20b/a.csv": CSV,
      "id=9/d=8/t/d=2/p=__HIVE_DEFAULT_PARTITION__/a.csv": "id,v\n3,c\n",
    });
    expect(await rowsOf(at("id=9/d=8"), "FROM t ORDER BY id")).toEqual([
      [1, "a", 1, "a b"],
      [2, "b", 1, "a b"],
      [3, "c", 2, null],
    ]);
  });
});

test("a loose file that looks like data is named if it is not read", () => {
  const warnings = [];
  findData(
    folderWith({ "t.csv": CSV, "o.orc": "ORC", "catalog.json": "{}", "queries/q.sql": "" })(),
    (warning) => warnings.push(warning),
  );
  expect(warnings).toEqual([expect.stringContaining("o.orc is left out")]);
});

test("a warehouse's folders are schemas", async () => {
  const at = folderWith({
    "shop.db/t/0.csv": CSV,
    "shop.db/u/0.csv": CSV,
    "old.db/t/0.csv": "id\n7\n",
    "t/0.csv": CSV,
  });
  expect(findData(at()).tables.map(({ schema, name }) => [schema, name])).toEqual([
    ["old", "t"],
    ["shop", "t"],
    ["shop", "u"],
    [undefined, "t"],
  ]);
  expect(await rowsOf(at(), "SELECT max(o.id), max(s.id), max(u.id) FROM old.t o, shop.t s, u")).toEqual([
    [7, 2, 2],
  ]);
});

describeShared("folders as real tools write them", () => {
  const load = async (name) =>
    (await loadTables({ data: shared(`cases/folders/${name}`), cache: folderWith()() })).tables;

  test.each([
    ["warehouse", [10, 100]],
    ["id=9", [100]],
    ["unread-formats", [100]],
    ["one-part-gzipped", [4]],
    ["one-part-empty", [100]],
    ["header-in-first-part", [4]],
    ["two-separators", [4]],
    ["codes", [3, 2, 2]],
    ["blank-line", [2]],
  ])("%s has %j rows", async (name, rows) =>
    expect((await load(name)).map((table) => table.rows)).toEqual(rows),
  );

  test.each([
    ["delta", "_delta_log"],
    ["hudi", "a Hudi table"],
    ["hive-acid", "base_0000005"],
    ["iceberg", "v2.metadata.json"],
    ["one-part-bzipped", "part-1.csv.bz2"],
    ["no-headers", "may have no header"],
  ])("%s is refused", (name, cause) => expect(load(name)).rejects.toThrow(cause));
});
