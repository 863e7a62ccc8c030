// Names that an engine resolves otherwise than the catalog suggests, and casts that do more than they seem to.
import { afterAll, expect, test } from "vitest";
import { toCatalog } from "../../src/catalog/index.js";
import { loadModel } from "../../src/compiler/load/index.js";
import { survey } from "../../src/engines/gather.js";
import { openEngine } from "../../src/engines/index.js";
import { bindQuery, writeSql } from "../../src/sql/index.js";

const engine = await openEngine();
afterAll(() => engine.close());
await engine.execute(`
  CREATE TABLE t AS FROM (VALUES (1, 1e0), (2, 0.5e0)) v(a, f);
  CREATE TABLE u AS FROM (VALUES (2), (7)) v(b);
  CREATE TABLE s AS SELECT {x: 1, y: 2} AS st;
  CREATE MACRO total() AS (SELECT sum(b) FROM u);
  CREATE MACRO rows_of(name) AS (SELECT count(*) FROM query_table(name))`);
const catalog = toCatalog(await survey(engine));
const planner = await loadModel("duckdb");

const written = async (text: string, dialect = "duckdb", target = dialect, tables = catalog) =>
  writeSql(planner.plan(await bindQuery(text, tables, { dialect })).query, { target });

test.each([
  ["SELECT alias(a) FROM t", "`alias`, which reads a name of the query, is not supported"],
  ["SELECT arrays_zip(x) FROM (SELECT array(a) AS x FROM t)", "`arrays_zip`, which reads a name", "spark"],
  ["SELECT t.rowid FROM t", "the system column `rowid` is not supported"],
  ["SELECT a AS rowid FROM t WHERE rowid = 1", "it may be the system column `rowid`"],
  ["SELECT 1 AS rowid FROM t GROUP BY rowid", "it may be the system column `rowid`"],
  ["SELECT (SELECT xmin FROM u) FROM (SELECT 5 AS xmin) q", "it may be the system column `xmin`", "postgres"],
  ["SELECT u FROM u", "a whole row of `u` is not supported"],
  ["SELECT (SELECT u FROM u LIMIT 1) FROM (SELECT 5 AS u)", "it may be a whole row of `u`"],
  ["SELECT a AS t, t::varchar FROM t", "it may be a whole row of `t`"],
  ["SELECT st.* FROM s", "`*` over the column `st` is not supported"],
  ["SELECT (SELECT st.x FROM s) FROM (SELECT 9 AS x) st", "it may be a field of the column `st`"],
  ["WITH u AS (SELECT 100 AS b) SELECT total() FROM u", "may be a macro that reads the CTE `u`"],
  ["WITH c AS (SELECT 1) SELECT rows_of('c') FROM c", "may be a macro that reads the CTE `c`"],
])("%s is refused", async (text, message, dialect?: string) => {
  await expect(written(text, dialect)).rejects.toThrow(message);
});

test.each([
  "SELECT total(), b FROM (WITH u AS MATERIALIZED (SELECT 100 AS b) SELECT b FROM u)",
  "WITH c AS MATERIALIZED (SELECT total() AS n) SELECT n + total() FROM c",
  "SELECT rowid FROM (SELECT a AS rowid FROM t) ORDER BY rowid",
  "SELECT count(*) AS t FROM t HAVING t > 1",
])("%s keeps its rows, with a record of the macro or without", async (text) => {
  for (const tables of [catalog, { ...catalog, functions: undefined }])
    expect((await engine.query(await written(text, "duckdb", "duckdb", tables))).rows).toEqual(
      (await engine.query(text)).rows,
    );
});

test.each([
  ["SELECT interval '1' year", "INTERVAL '1 year' YEAR"],
  ["SELECT x::interval day FROM (SELECT interval '1 day 3 hours' AS x) q", "AS interval day)"],
  ["SELECT x::interval(0) FROM (SELECT interval '1600 milliseconds' AS x) q", "AS interval(0))"],
  ["SELECT date '2020-01-31' + interval '1' year", "TIMESTAMP '2021-01-31 00:00:00'"],
])("PostgreSQL's %s keeps its type", async (text, part) => {
  expect(await written(text, "postgres")).toContain(part);
});

test.each([
  ["postgres", "duckdb", "SELECT '14 months'::interval year"],
  ["postgres", "duckdb", "SELECT '1.6 s'::interval(0)"],
  ["postgres", "duckdb", "SELECT f::text FROM t"],
  ["postgres", "spark", "SELECT 1::float8::text"],
  ["duckdb", "postgres", "SELECT f || 'x' FROM t"],
  ["spark", "duckdb", "SELECT CAST(1e10 AS STRING)"],
  ["hive", "duckdb", "SELECT CASE WHEN a = 1 THEN f ELSE 'x' END FROM t"],
])("from %s to %s, the cast in %s is refused", async (dialect, target, text) => {
  await expect(written(text, dialect, target)).rejects.toThrow("cannot be written in");
});

test("a CASE of Hive's that gives text keeps its text", async () => {
  const sql = await written("SELECT CASE WHEN a = 1 THEN a ELSE 'x' END FROM t ORDER BY a", "hive", "duckdb");
  expect((await engine.query(sql)).rows).toEqual([["1"], ["x"]]);
});
