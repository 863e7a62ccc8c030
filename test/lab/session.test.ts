import { expect, test } from "vitest";
import { toCatalog } from "../../src/catalog/index.js";
import { loadModel } from "../../src/compiler/load/index.js";
import { unplannedSql } from "../../src/lab/session.js";
import { bindQuery } from "../../src/sql/index.js";
import { folderWith } from "../support/folder.js";

test("a query goes to its engine as it was typed, unless the engine could not read that", async () => {
  const at = folderWith({
    "first.cost": `import "std/models/duckdb"
      logical First(input: Rel) sql duckdb "SELECT * FROM {input} LIMIT 1"
      physical FirstExec { match First }
      cost FirstExec { }`,
  });
  const model = await loadModel(at("first.cost"));
  const catalog = toCatalog({ tables: [{ name: "t", columns: [{ name: "a", type: "integer" }] }] });
  const sent = async (sql, target) =>
    unplannedSql({ name: "q", sql, bound: await bindQuery(sql, catalog, { model }) }, target);
  expect(await sent("from t;", "duckdb")).toBe("from t");
  expect(await sent("from t;", "postgres")).toMatch(/^SELECT "t"."a"/);
  expect(await sent("from First(TABLE(t))", "duckdb")).toContain("LIMIT 1");
});
