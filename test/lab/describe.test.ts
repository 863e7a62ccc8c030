import { expect, test } from "vitest";
import { toCatalog } from "../../src/catalog/index.js";
import { loadModel } from "../../src/compiler/load/index.js";
import { change } from "../../src/lab/view/change.js";
import { physicalOutline } from "../../src/lab/view/outline.js";
import { planTree } from "../../src/lab/view/tree.js";
import { bindQuery } from "../../src/sql/index.js";

const catalog = toCatalog({ tables: [{ name: "t", columns: [{ name: "a", type: "integer" }] }] });
const planner = await loadModel("duckdb");

test.each([
  ["duckdb", "a NULLS LAST", "by a"],
  ["duckdb", "a DESC NULLS FIRST", "by a desc nulls first"],
  ["postgres", "a DESC NULLS FIRST", "by a desc"],
  ["hive", "a NULLS LAST", "by a nulls last"],
] as const)("in %s, ORDER BY %s is shown as `%s`", async (dialect, key, text) => {
  const plan = planner.plan(await bindQuery(`SELECT a FROM t ORDER BY ${key}`, catalog, { dialect }));
  expect(physicalOutline(planTree(plan))[0]).toBe(`SortExec ${text}`);
});

test("when what is disabled leaves no plan, the error says so", async () => {
  const query = await bindQuery("SELECT a FROM t ORDER BY a", catalog);
  expect(() => planner.plan(query, { disable: ["SortExec"] })).toThrow(
    expect.objectContaining({ help: expect.stringMatching(/--disable.* has taken away `SortExec`/) }),
  );
});

test("a join that reads one of its tables itself is no change of the join order", async () => {
  const tables = ["big", "small"].map((name, at) => ({
    name,
    rows: at ? 10 : 1e7,
    columns: [{ name: "a", type: "integer", nullable: false }],
    indexes: [{ columns: ["a"] }],
  }));
  const query = await bindQuery("SELECT * FROM big JOIN small USING (a)", toCatalog({ tables }));
  const indexed = (await loadModel("examples/index-join.cost")).plan(query, { force: ["IndexJoin"] });
  expect(physicalOutline(planTree(indexed)).join()).toContain("IndexJoin");
  expect(change(planner.plan(query), indexed)).toMatch(/^HashJoin → IndexJoin at big ⋈ small/);
});
