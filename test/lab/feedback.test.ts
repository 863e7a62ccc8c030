import { readFileSync, writeFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { openEngine } from "../../src/engines/index.js";
import { loadTables } from "../../src/engines/tables.js";
import { preorder } from "../../src/lab/nodes.js";
import { plan } from "../../src/lab/plan.js";
import { costc } from "../cli/support.js";
import { withDatabase } from "../engines/support.js";

// No estimator can tell that the filter keeps every row.
const FROM = "FROM a JOIN b ON x = u WHERE hash(y) = hash(y + 0)";

async function setUp() {
  const at = await withDatabase(`
    CREATE TABLE a AS SELECT i % 10 AS x, i AS y FROM range(20000) r(i);
    CREATE TABLE b AS SELECT i % 10 AS u, i % 3 AS v FROM range(300) r(i)`);
  const catalog = await loadTables({ data: at("shop.duckdb"), cache: at("cache") });
  const planned = async (sql: string, more = {}) => {
    const request = {
      queries: [{ name: "q", sql }],
      catalog,
      model: "duckdb",
      feedback: at("f.json"),
      ...more,
    };
    return (await plan(request))[0];
  };
  const engine = await openEngine({ data: at("shop.duckdb") });
  onTestFinished(() => engine.close());
  return { at, planned, run: { engine } };
}

test("the counts of a run serve later plans, in which explore rules still fire", async () => {
  const { at, planned, run } = await setUp();
  const first = await planned(`SELECT y ${FROM}`, { run });
  expect(first.plan.root.rows).toBeLessThan(100_000);
  expect(
    (await planned(`SELECT v, y + 1 ${FROM.replace("a JOIN b ON x = u", "b JOIN a ON u = x")}`)).plan.root
      .rows,
  ).toBe(600_000);
  expect((await planned(`SELECT y ${FROM.replace("+ 0", "+ 1")}`)).plan.root.rows).toBe(first.plan.root.rows);

  const grouped = `SELECT v, count(*) ${FROM} GROUP BY v`;
  const aggregates = ({ root }) => preorder(root).filter(({ logical }) => logical === "Aggregate").length;
  expect(aggregates((await planned(grouped, { feedback: undefined })).plan)).toBe(1);
  expect(aggregates((await planned(grouped, { run })).plan)).toBe(2);
  const again = await planned(grouped, { run });
  for (const [node, rows] of again.run.actualRows)
    expect([node.operator, node.rows]).toEqual([node.operator, rows]);

  writeFileSync(at("aliases.json"), '{ "a": 20000, "a b": 600000 }');
  const { plan: given } = await planned(grouped, { feedback: undefined, cardinalities: at("aliases.json") });
  expect(aggregates(given)).toBe(2);
  expect(preorder(given.root).find(({ logical }) => logical === "Join").rows).toBeLessThan(600_000);
});

test("filters on two aggregates of one name are told apart", async () => {
  const { planned, run } = await setUp();
  const sql = (column: string) =>
    `SELECT x FROM a GROUP BY x HAVING hash(max(${column})) = hash(9::BIGINT) OR max(${column}) > 20`;
  await planned(sql("y"), { run });
  await planned(sql("x"), { run });
  expect([(await planned(sql("y"))).plan.root.rows, (await planned(sql("x"))).plan.root.rows]).toEqual([
    10, 1,
  ]);
});

test.each([
  ['{ "a": 5 }', "is not a file of feedback"],
  ["SELECT 1", "is not a file of feedback"],
  ['{ "version": 2, "counts": {} }', "upgrade costc"],
  ['{ "version": 1,\n"counts": { "ab": { "rows": -1 } } }', "f.json:2:19"],
])("%s is refused, and left as it is", async (text, message) => {
  const at = await withDatabase("CREATE TABLE a (x INTEGER)", { "f.json": text, "q.sql": "FROM a" });
  const tables = ["--data", at("shop.duckdb"), "--feedback", at("f.json")];
  const { stderr, status } = await costc("plan", at("q.sql"), ...tables, "--run");
  expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
  expect(readFileSync(at("f.json"), "utf8")).toBe(text);
});
