import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkModel } from "../../src/compiler/check/index.js";
import { emitModel } from "../../src/compiler/build/typescript.js";
import { packageRoot } from "../../src/compiler/package-root.js";
import { folderWith } from "../support/folder.js";
import { typeErrors } from "../support/typescript.js";
import { operatorsOf, planOn, table } from "./planning.js";

const page = readFileSync(join(packageRoot, "docs/guides/recipes.md"), "utf8");
const recipes = Object.fromEntries(
  [...page.matchAll(/^## (.*)[^]*?^```cost\n([^]*?)^```/gm)].map(([, title, code]) => [title, code]),
);
const pathOf = (title) => folderWith({ "mine.cost": recipes[title] })("mine.cost");

const sorted = { sortedBy: [{ column: "id" }], primaryKey: ["id"] };
const TABLES = [
  table(
    "sales",
    1e8,
    { id: { distinct: 1e8 }, item: { distinct: 1e4 }, shop: { distinct: 100 }, day: { distinct: 1000 } },
    { ...sorted, indexes: [{ columns: ["day"] }, { columns: ["item"] }] },
  ),
  table("payments", 1e8, { id: { distinct: 1e8 }, amount: {} }, sorted),
  table("items", 1e4, { id: { distinct: 1e4 }, name: { distinct: 1e4 } }, sorted),
  table("shops", 100, { id: { distinct: 100 }, city: {} }, sorted),
];
const ITEMS = "FROM sales JOIN items ON item = items.id";

const CASES = [
  ["An algorithm", "SELECT day, amount FROM sales JOIN payments USING (id)", "MergeJoin TableScan TableScan"],
  ["A fused operator", `SELECT items.id, count(*) ${ITEMS} GROUP BY 1`, "GroupJoin TableScan TableScan"],
  [
    "A property of your own",
    `SELECT day, name ${ITEMS}`,
    "Download GpuJoin Upload TableScan Upload TableScan",
  ],
  [
    "A row goal",
    `SELECT day, name ${ITEMS} ORDER BY day DESC LIMIT 10`,
    "StreamLimit OrderedHashJoin IndexScan TableScan",
  ],
  [
    "An input with values from outside",
    `SELECT day ${ITEMS} WHERE name = 7 AND shop < 50`,
    "LookupJoin FilterExec TableScan FilterExec IndexLookup",
  ],
  ["A parallel part", `SELECT day, name ${ITEMS}`, "Gather ParallelHashJoin TableScan TableScan"],
  [
    "Any number of inputs",
    `SELECT name, city ${ITEMS} JOIN shops ON shop = shops.id`,
    "StarJoin TableScan TableScan TableScan",
  ],
  [
    "An operator with its own SQL",
    "SELECT day FROM Sample(TABLE(sales), 9) WHERE shop = 1",
    "FilterExec Reservoir TableScan",
  ],
  ["A vector search", "SELECT id FROM sales ORDER BY item <-> [1, 2] LIMIT 5", "VectorIndexScan"],
  ["A table function", "SELECT * FROM range(1, 1000) ORDER BY 1", "SeriesScan"],
];

test.each(CASES)("the recipe %j gives the plan that it is for", async (title, sql, operators) => {
  expect(operatorsOf(await planOn(pathOf(title), TABLES, sql)).join(" ")).toBe(operators);
});

test("the code that is generated for the recipes passes the strict type checker", () => {
  const files = CASES.flatMap(([title], i) => {
    const outDir = join(packageRoot, "docs", `recipe${i}`);
    return emitModel(checkModel(pathOf(title)).model, { outDir }).map(({ path, text }) => [
      join(outDir, path),
      text,
    ]);
  });
  expect(typeErrors(new Map(files))).toBe("");
});
