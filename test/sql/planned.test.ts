import { afterAll, describe, expect, test } from "vitest";
import { loadModel } from "../../src/compiler/load/index.js";
import { bindQuery, writeSql } from "../../src/sql/index.js";
import { kinds } from "./kinds.js";
import { large } from "./sizes.js";
import { corpus, difference, filesIn, openTables, read } from "./support.js";

const { engine, catalog } = await openTables();
afterAll(() => engine.close());
const [hive, duckdb] = await Promise.all([loadModel("hive"), loadModel("duckdb")]);

test.each(filesIn("cases"))("%s gives its rows", async (file) => {
  const [tables, text, rows] = read(`cases/${file}`).split(/^-- (?:query|rows)\n/m);
  const own = await openTables(tables);
  const query = await bindQuery(text, own.catalog);
  for (const planner of [hive, duckdb]) {
    const result = await own.engine.query(writeSql(planner.plan(query).query), { mode: "written" });
    expect(result.rows.map((row) => `-- ${row.map((cell) => cell ?? "NULL").join(", ")}\n`).join("")).toBe(
      rows,
    );
  }
  await own.engine.close();
});

const suites = [...corpus.map(({ file, queries }) => [file, queries] as const), ...Object.entries(kinds)];

describe.each(suites)("%s", (_, queries) => {
  test.each(queries)("%s", async (text) => {
    const query = await bindQuery(text, catalog);
    expect(await difference(engine, text, query, hive.plan(query).query, ["written"])).toBeUndefined();
    expect(await difference(engine, text, query, duckdb.plan(query).query, ["pinned"])).toBeUndefined();
  });
});

// The references are worked out here: DuckDB's own optimizer takes minutes over some of these.
test.each(Object.entries(large))("plans %s", async (_, text) => {
  const query = await bindQuery(text, catalog);
  const { rows } = await engine.query(writeSql(hive.plan(query).query), { mode: "written" });
  expect(rows.length).toBeGreaterThan(0);
});
