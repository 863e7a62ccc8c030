import { expect, it } from "vitest";
import { readCatalog } from "../../src/catalog/index.js";
import { analyze } from "../../src/engines/analyze.js";
import { openEngine } from "../../src/engines/index.js";
import { loadTables } from "../../src/engines/tables.js";
import { bindQuery, writeSql } from "../../src/sql/index.js";
import { folderWith } from "../support/folder.js";
import { describeShared, shared } from "../support/shared.js";
import { planning, withDatabase } from "./support.js";

const TABLES = `CREATE SCHEMA raw;
  CREATE TABLE pages (id int PRIMARY KEY, section text); CREATE TABLE raw.pages (id int, section text);`;
const ROWS =
  "INSERT INTO pages VALUES (1, 'news'), (2, 'sport'), (3, 'news'); INSERT INTO raw.pages VALUES (7, 'news');";
const VIEWS = `
  CREATE VIEW news AS SELECT id FROM pages WHERE section = 'news'; -- it's a comment
  CREATE VIEW gone AS SELECT 1; DROP VIEW gone;
  CREATE VIEW twice (x, y) AS SELECT id, id FROM news;
  CREATE VIEW counted AS SELECT 0 AS n;
  CREATE OR REPLACE VIEW counted AS WITH c AS (FROM news) SELECT count(*) AS n FROM c a, c b;
  USE raw;
  CREATE VIEW news AS (SELECT id FROM pages WHERE section = 'news');`;

it("plans a schema's views as their definitions", async () => {
  const at = await withDatabase(TABLES + ROWS, { "s.sql": TABLES + VIEWS });
  const { rows } = await planning(at, { data: "shop.duckdb", schema: "s.sql" });
  const oracle = await openEngine();
  await oracle.execute(`${TABLES}${ROWS}${VIEWS} USE main`);
  for (const sql of [
    "SELECT main.news.id, r.id FROM main.news, raw.news r ORDER BY ALL",
    "WITH pages AS MATERIALIZED (SELECT 5 AS id) SELECT * FROM pages, news ORDER BY ALL",
    "SELECT x, y, count(*) FROM twice GROUP BY GROUPING SETS ((x), (y)) ORDER BY ALL",
    "SELECT a.n + b.n FROM counted a, counted b",
    "SELECT id FROM pages p WHERE NOT EXISTS (FROM twice v(k) WHERE k = p.id)",
  ])
    expect(await rows(sql), sql).toEqual((await oracle.query(sql)).rows);
  await oracle.close();
  await expect(rows("FROM gone")).rejects.toThrow("unknown table");
});

it("relies on the keys of the tables behind a view, and saves the view", async () => {
  const at = folderWith({
    "data/t.csv": "id\n1\n2\n",
    "s.sql":
      "CREATE TABLE t (id int PRIMARY KEY)\nCREATE VIEW v AS SELECT id FROM t WITH LOCAL CHECK OPTION\nCREATE VIEW w AS FROM v",
  });
  const paths = { data: at("data"), schema: at("s.sql"), cache: at("cache") };
  expect((await loadTables({ ...paths, mentioned: [["W"]] })).tables[0].keys).toEqual([["id"]]);
  await analyze({ ...paths, out: at("c.json") });
  await analyze({ ...paths, schema: undefined, out: at("c.json") });
  expect(writeSql(await bindQuery("FROM w", await readCatalog(at("c.json"))))).toContain('"t"');
});

it("leaves a view to the database that has it", async () => {
  const at = await withDatabase("CREATE VIEW v AS SELECT 1 AS a", {
    "s.sql": "CREATE VIEW public.v AS SELECT 2 AS a",
  });
  expect(await (await planning(at, { data: "shop.duckdb", schema: "s.sql" })).rows("FROM v")).toEqual([[1]]);
});

it("takes a stored query for a table, and fails only the queries that read a broken view", async () => {
  const { catalog, warnings, sql } = await planning(
    folderWith({
      "s.sql": `${TABLES}
        CREATE MATERIALIZED VIEW totals AS SELECT section, count(*) AS n FROM pages GROUP BY 1 WITH NO DATA;
        CREATE UNIQUE INDEX ON totals (section); ALTER TABLE totals ALTER COLUMN n SET DEFAULT 0;
        CREATE TABLE raw.big (s) STORED AS ORC AS SELECT section FROM totals;
        CREATE TABLE lost AS SELECT * FROM nowhere;
        CREATE VIEW broken AS SELECT sectoin FROM pages;
        CREATE VIEW v AS FROM pages; CREATE TABLE same LIKE v;
        CREATE VIEW a AS FROM b; CREATE VIEW b AS FROM a;
        CREATE VIEW raw.unsure AS FROM pages;`,
    }),
    { schema: "s.sql" },
  );
  const shown = ({ name, columns }) => `${name}(${columns.map((column) => `${column.name} ${column.type}`)})`;
  expect(catalog.tables.slice(2).map(shown)).toEqual([
    "totals(section varchar,n bigint)",
    "big(s varchar)",
    "same(id integer,section varchar)",
  ]);
  expect(warnings).toEqual([expect.stringMatching(/`lost` is left out.*`nowhere`/)]);
  expect(await sql("FROM totals")).toContain('"totals"');
  await expect(sql("FROM broken")).rejects.toMatchObject({ place: { file: "<view broken>", column: 8 } });
  await expect(sql("FROM a")).rejects.toThrow("defined by itself");
  await expect(sql("FROM raw.unsure")).rejects.toThrow("`pages` may be `raw.pages` or `pages`");
  await expect(sql("FROM elsewhere.v")).rejects.toThrow("unknown table");
});

describeShared("a job's schema", () => {
  it("is read whole", async () => {
    const catalog = await loadTables({ schema: shared("cases/jobs/schema.sql"), dialect: "spark" });
    expect(catalog.tables.map(({ columns }) => columns.length)).toEqual([7, 2, 2, 5]);
    const sql = "SELECT s.page FROM staging.pages s LEFT ANTI JOIN raw.news n ON n.page = s.page";
    const written = writeSql(await bindQuery(sql, catalog, { dialect: "spark" }), { target: "spark" });
    expect(written).toMatch(/`raw`.`pages`[^]*'news'/);
  });
});
