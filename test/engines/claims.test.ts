import { mkdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { readCatalog } from "../../src/catalog/index.js";
import { analyze } from "../../src/engines/analyze.js";
import { loadTables } from "../../src/engines/tables.js";
import { folderWith } from "../support/folder.js";
import { planning, withDatabase } from "./support.js";

const SCHEMA = "CREATE TABLE p (id int PRIMARY KEY); CREATE TABLE c (n int, p int REFERENCES p)";
const JOIN = "SELECT count(*) FROM c JOIN p ON p.id = c.p";
const files = (last: string) => ({
  "data/p.csv": "id\n1\n2\n",
  "data/c.csv": `n,p\n1,1\n2,\n3,${last}\n`,
  "s.sql": SCHEMA,
});
const column = (name, more = {}) => ({ name, type: "int", ...more });
const CATALOG = JSON.stringify({
  tables: [
    { name: "p", rows: 2, primaryKey: ["id"], columns: [column("id")] },
    {
      name: "c",
      rows: 3,
      indexes: [{ columns: ["p"], unique: true }],
      foreignKeys: [{ columns: ["n"], table: "p" }],
      columns: [column("n"), column("p", { nullable: false })],
    },
  ],
});

describe("a foreign key", () => {
  it("that holds removes the join, until its data changes", async () => {
    const at = folderWith(files("2"));
    expect(await (await planning(at, { data: "data", schema: "s.sql" })).sql(JOIN)).not.toContain("JOIN");

    const checked = [];
    await loadTables({
      data: at("data"),
      schema: at("s.sql"),
      cache: at("cache"),
      onProgress: (p) => checked.push(p),
    });
    expect(checked).toEqual([]);

    writeFileSync(at("data/p.csv"), "id\n1\n");
    const { rows, warnings } = await planning(at, { data: "data", schema: "s.sql" });
    expect(await rows(JOIN)).toEqual([[1]]);
    expect(warnings).toEqual([
      expect.stringContaining("(p) a foreign key of `c`, but (2) has no row in `p`"),
    ]);
  });

  it("with an orphan is saved for estimates only, and trusted again once it holds", async () => {
    const at = folderWith(files("9"));
    const run = async (tables) => {
      await analyze({ data: at("data"), schema: at("s.sql"), out: at("c.json"), cache: at("cache"), tables });
      const { foreignKeys, unenforced } = (await readCatalog(at("c.json"))).tables.find(
        ({ name }) => name === "c",
      );
      return [foreignKeys.length, unenforced?.foreignKeys.length];
    };
    await run(["c"]);
    expect(await run(["p"])).toEqual([0, 1]);
    writeFileSync(at("data/p.csv"), "id\n1\n9\n");
    expect(await run(undefined)).toEqual([1, undefined]);
  });

  it("is checked when its two tables are analyzed at once", async () => {
    const at = folderWith(files("9"));
    const options = { data: at("data"), schema: at("s.sql"), out: at("c.json"), cache: at("cache") };
    await Promise.all(["c", "p"].map((table) => analyze({ ...options, tables: [table] })));
    expect((await readCatalog(at("c.json"))).tables.map(({ foreignKeys }) => foreignKeys)).toEqual([[], []]);
  });

  it("is checked in a database too", async () => {
    const at = await withDatabase(
      "CREATE TABLE p AS SELECT 1 AS id; CREATE VIEW c AS SELECT 1 AS n, 5 AS p",
      { "s.sql": SCHEMA },
    );
    expect(await (await planning(at, { data: "shop.duckdb", schema: "s.sql" })).rows(JOIN)).toEqual([[0]]);
  });
});

describe("what a catalog declares", () => {
  it("is checked against the data", async () => {
    const at = folderWith({ ...files("1"), "data/p.csv": "id\n1\n1\n", "c.json": CATALOG });
    const { rows, warnings } = await planning(at, { data: "data", catalog: "c.json" });
    expect(await rows("SELECT DISTINCT id FROM p")).toEqual([[1]]);
    expect(await rows("SELECT n FROM c WHERE p IS NULL")).toEqual([[2]]);
    expect(await rows("SELECT DISTINCT p FROM c WHERE p > 0")).toEqual([[1]]);
    expect(warnings).toHaveLength(4);
  });

  it("is not relied on where its file cannot be read, or no query names it", async () => {
    const at = folderWith({
      "data/p.csv": "id\n1\n",
      "data/c.parquet": "PAR1 and no more",
      "c.json": CATALOG,
    });
    const { catalog } = await planning(at, { data: "data", catalog: "c.json" });
    expect(catalog.tables.map(({ keys }) => keys)).toEqual([[["id"]], []]);
    const { tables } = await loadTables({
      data: at("data"),
      catalog: at("c.json"),
      cache: at("cache"),
      mentioned: [],
    });
    expect(tables.map(({ keys }) => keys)).toEqual([[], []]);
  });
});

it("estimates by constraints that are not enforced, and rewrites by none", async () => {
  const catalog = JSON.stringify({
    tables: [
      { name: "p", rows: 1000, columns: [column("a"), column("b")] },
      { name: "c", rows: 50000, columns: [column("a"), column("b")] },
    ],
  });
  const planned = async (suffix) => {
    const schema = `CREATE TABLE p (a int, b int, PRIMARY KEY (a, b) ${suffix});
      CREATE TABLE c (a int, b int, FOREIGN KEY (a, b) REFERENCES p ${suffix})`;
    const { plan, sql } = await planning(folderWith({ "c.json": catalog, "s.sql": schema }), {
      catalog: "c.json",
      schema: "s.sql",
    });
    const query = "SELECT c.a FROM c JOIN p USING (a, b)";
    return [(await sql(query)).includes("JOIN"), Math.round((await plan(query)).root.rows / 10000)];
  };
  expect(await planned("DISABLE NOVALIDATE RELY")).toEqual([false, 5]);
  expect(await planned("DISABLE NOVALIDATE")).toEqual([true, 5]);
});

describe("edits of one catalog", () => {
  const data = { "data/a.csv": "x\n1\n", "data/b.csv": "x\n1\n" };
  const run = (at, table) =>
    analyze({ data: at("data"), out: at("c.json"), cache: at("cache"), tables: [table] });

  it("take turns", async () => {
    const at = folderWith(data);
    await Promise.all([run(at, "a"), run(at, "b")]);
    const both = readFileSync(at("c.json"), "utf8");
    expect((await readCatalog(at("c.json"))).tables).toHaveLength(2);

    writeFileSync(at("c.json"), "");
    mkdirSync(at("c.json.lock"));
    const waiting = run(at, "a");
    await setTimeout(200);
    expect(readFileSync(at("c.json"), "utf8")).toBe("");
    // The holder saves its table, and is killed.
    writeFileSync(at("c.json"), both.replace('"name": "a"', '"name": "other"'));
    utimesSync(at("c.json.lock"), 0, 0);
    await waiting;
    expect((await readCatalog(at("c.json"))).tables.map(({ name }) => name).sort()).toEqual([
      "a",
      "b",
      "other",
    ]);
  });
});
