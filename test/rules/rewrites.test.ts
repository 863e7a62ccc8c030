// The cases of rewrites/*.plans, as `costc test` runs them, with the rows of rewrites/tables.sql.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { loadModel } from "../../src/compiler/load/index.js";
import { openEngine } from "../../src/engines/index.js";
import { loadTables } from "../../src/engines/tables.js";
import { compareResults } from "../support/rows.js";
import { testText } from "../../src/cli/text/test.js";
import { findPlansFiles, readPlansFile } from "../../src/lab/test/file.js";
import { passed, testPlans } from "../../src/lab/test/index.js";
import { bindQuery, writeSql } from "../../src/sql/index.js";

const folder = join(import.meta.dirname, "rewrites");
const files = findPlansFiles(folder).map(readPlansFile);

const planner = await loadModel("cout");
const catalog = await loadTables({ schema: join(folder, "tables.sql") });
const engine = await openEngine();
await engine.execute(readFileSync(join(folder, "tables.sql"), "utf8"));
afterAll(() => engine.close());

test.each(files.map((file) => [basename(file.path), file] as const))("%s", async (_, file) => {
  const results = await testPlans({ files: [file], model: "cout", catalog, run: { engine } });
  expect(results.every(passed), testText(results, { hasData: true, unread: 0 })).toBe(true);
});

test.each([
  ["EagerAggregate", "SELECT v, count(*), count(y), avg(y), min(y) FROM a JOIN b ON x = u GROUP BY v"],
  ["EagerAggregate", "SELECT count(*), sum(y) FROM a JOIN b ON x = u WHERE v > 100"],
  ["ReduceAggregateBySemiJoin", "SELECT x, (SELECT count(*) FROM b WHERE u = x) FROM a WHERE y > 1"],
])("each alternative of %s gives the rows of %s", async (rule, sql) => {
  const alternatives = (await loadModel("duckdb")).fire(rule, planner.rewrite(await bindQuery(sql, catalog)));
  expect(alternatives).not.toEqual([]);
  for (const alternative of alternatives) {
    const rows = await engine.query(writeSql(alternative), { mode: "written" });
    expect(compareResults(await engine.query(sql), rows)).toBeUndefined();
  }
});

test("every rewrite fires in some case", () => {
  const shown = files
    .flatMap(({ cases }) => cases)
    .flatMap(({ words }) => words.fires.map(({ text }) => text));
  const rewrites = planner.model.rules.filter(({ kind }) => kind === "rewrite");
  expect(rewrites.map(({ name }) => name).filter((name) => !shown.includes(name))).toEqual([]);
});
