import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadTables } from "../../../src/engines/tables.js";
import { isRepeatable } from "../../../src/runtime/library/index.js";
import { copyRel } from "../../../src/runtime/library/copy.js";
import { type LogicalPlan, mapInputs } from "../../../src/runtime/algebra/operators.js";
import { QueryPlanning } from "../../../src/runtime/algebra/planning.js";
import type { Rel } from "../../../src/runtime/algebra/rel.js";
import { scalarColumns } from "../../../src/runtime/algebra/scalars/index.js";
import { bindQuery } from "../../../src/sql/index.js";

const catalog = await loadTables({ schema: join(import.meta.dirname, "../../rules/rewrites/tables.sql") });

/** A query as it is bound, with no rewrite, and its output columns. */
async function bound(sql: string) {
  const { root, output } = await bindQuery(sql, catalog);
  const planning = new QueryPlanning(100_000);
  const lift = (node: LogicalPlan): Rel => {
    const rel = planning.rel(mapInputs(node, lift));
    if (rel.node.kind === "With") planning.ctes.set(rel.node.name, rel.node.definition);
    return rel;
  };
  return { rel: lift(root), columns: output.map(({ column }) => column) };
}

describe("the output is a key", () => {
  test.each([
    ["SELECT id FROM emp", true],
    ["SELECT pay FROM emp", false],
    ["SELECT pay FROM emp WHERE id = 3", true],
    ["SELECT id FROM emp JOIN dept ON works = code", true],
    ["SELECT id FROM dept JOIN emp ON works = code", true],
    ["SELECT code FROM emp JOIN dept ON works = code", false],
    ["SELECT id, code FROM emp, dept", true],
    ["SELECT id FROM emp LEFT JOIN dept ON works = code", true],
    ["SELECT code FROM emp LEFT JOIN dept ON id = code", false],
    ["SELECT id, code FROM emp FULL JOIN dept ON id = code", false],
    ["SELECT x FROM a GROUP BY x", true],
    ["SELECT x FROM a GROUP BY x, y", false],
    ["SELECT code FROM a JOIN dept ON x = code GROUP BY code, city", true],
    ["SELECT x FROM a GROUP BY ROLLUP (x)", false],
    ["SELECT id FROM emp JOIN (SELECT DISTINCT body FROM note) ON pay = body", false],
    ["SELECT x, row_number() OVER (PARTITION BY x) FROM a", true],
    ["SELECT id FROM emp UNION ALL SELECT code FROM dept", false],
    ["WITH t AS (SELECT DISTINCT x FROM a) SELECT one.x FROM t one JOIN t two ON one.x = two.x", true],
  ])("%s: %s", async (sql, expected) => {
    const { rel, columns } = await bound(sql);
    expect(rel.unique(columns)).toBe(expected);
  });

  test("of joins nested to the right, which a search of both sides would never finish", async () => {
    let from = "emp e60";
    for (let i = 59; i >= 0; i--)
      from = `emp e${i} JOIN (${from}${i === 59 ? " JOIN dept ON e60.works = code" : ""}) ON e${i}.pay = e${i + 1}.id`;
    const { rel, columns } = await bound(`SELECT e0.id, e30.id FROM ${from}`);
    expect([rel.unique(columns.slice(0, 1)), rel.unique(columns.slice(1))]).toEqual([true, false]);
  });
});

test.each([
  ["SELECT id, works, pay, pay + 1, pay / 0 FROM emp", [true, false, true, true, false]],
  ["SELECT x, y, u FROM a JOIN b ON x = u WHERE y > 1 OR y IS NULL", [true, false, true]],
  ["SELECT id, code FROM emp LEFT JOIN dept ON works = code", [true, false]],
  ["SELECT count(works), max(pay) FROM emp", [true, false]],
  ["SELECT home, max(pay), max(works) FROM emp GROUP BY home", [true, true, false]],
  ["SELECT home, pay FROM emp GROUP BY home, ROLLUP (pay)", [true, false]],
  ["SELECT id, pay FROM emp UNION ALL SELECT code, budget FROM dept", [true, false]],
])("not null: %s", async (sql, expected) => {
  const { rel, columns } = await bound(sql);
  expect(columns.map((column) => rel.notNull.includes(column))).toEqual(expected);
});

test.each([
  ["SELECT 1 FROM (SELECT * FROM a WHERE y > 1) JOIN b ON x = u", ["y", "x u"]],
  ["SELECT 1 FROM (SELECT * FROM a WHERE y > 1) LEFT JOIN (SELECT * FROM b WHERE v > 1) ON x = u", ["y"]],
  ["SELECT x FROM a WHERE x > 1 AND y > 1 AND random() < x GROUP BY x", ["x"]],
])("holds: %s", async (sql, expected) => {
  const { rel } = await bound(sql.replace("SELECT 1", "SELECT x"));
  expect(
    rel.holds.map((conjunct) =>
      scalarColumns(conjunct)
        .map(({ name }) => name)
        .join(" "),
    ),
  ).toEqual(expected);
});

test("a subquery's outer columns are free in it, and in its copy", async () => {
  const { rel, columns } = await bound("SELECT x FROM a WHERE EXISTS (SELECT u FROM b WHERE u = x)");
  const subquery = rel.inputs[1]!;
  const copy = copyRel(subquery, "again").rel;
  expect([rel.free, subquery.free, copy.free]).toEqual([[], columns, columns]);
  expect(copy.columns.filter((column) => subquery.produces(column))).toEqual([]);
});

test.each([
  ["SELECT x FROM a ORDER BY x LIMIT 1", false],
  ["SELECT id FROM emp ORDER BY id LIMIT 1", true],
  ["SELECT any_value(x) FROM a", false],
  ["SELECT rank() OVER (ORDER BY x) FROM a", true],
  ["SELECT random() FROM a", false],
])("repeatable: %s: %s", async (sql, expected) => {
  expect(isRepeatable((await bound(sql)).rel)).toBe(expected);
});
