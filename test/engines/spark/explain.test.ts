import { expect, test } from "vitest";
import { checkJoins } from "../../../src/backends/spark/driver/departures.js";
import { treeOf } from "../../../src/backends/spark/driver/explain.js";

import { preorder } from "../../../src/lab/nodes.js";

const EXPLAINED = `== Physical Plan ==
*(6) Project [id#1]
+- *(6) SortMergeJoin [id#1], [id#3], LeftSemi
   :- *(3) Sort [id#1 ASC NULLS FIRST], false, 0
   :  +- *(2) BroadcastHashJoin [id#1], [id#2], Inner, BuildLeft, false
   :     :- BroadcastExchange HashedRelationBroadcastMode(List(input[0, int, false]),false), [plan_id=1]
   :     :  +- FileScan parquet spark_catalog.default.a[id#1] Batched: true
   :     +- *(2) Filter (name#4 = two
Lines)
   :        :  +- Subquery scalar-subquery#9, [id=#2]
   :        :     +- FileScan parquet spark_catalog.default.c[id#5] Batched: true
   :        +- Scan hive spark_catalog.default.b [id#2]
   +- *(5) Sort [id#3 ASC NULLS FIRST], false, 0
      +- BatchScan lake.db.c[id#3]`;

const scan = (name) => ({ kind: "Scan", table: { name } });
const join = (left, right, name?, side = "right") => ({
  kind: "Join",
  left,
  right,
  pin: { hints: name ? [{ target: "spark", name, side }] : [] },
});
const [a, b, c] = ["A", "b", "c"].map(scan);
const departures = (root) => checkJoins(root, EXPLAINED).flatMap(({ departure }) => departure ?? []);

test("the same tree, algorithms and build sides", () => {
  expect(departures(join(join(a, b, "BROADCAST", "left"), c, "MERGE"))).toEqual([]);
});

test("as a tree, a join's build side comes second", () => {
  const nodes = preorder(treeOf(EXPLAINED));
  expect(nodes.flatMap(({ table }) => table ?? [])).toEqual(["c", "b", "a", "c"]);
  expect(nodes[1]).toMatchObject({ kind: "join", details: { Expressions: "[id], [id], LeftSemi" } });
});

test("a CTE stands for its tables", () => {
  const body = join({ kind: "CteScan", name: "w" }, c);
  expect(checkJoins({ kind: "With", name: "w", definition: join(a, b), body }, EXPLAINED)).toEqual([
    { hinted: false },
    { hinted: false },
  ]);
});

test("another build side or algorithm", () => {
  expect(departures(join(join(a, b, "BROADCAST"), c, "SHUFFLE_HASH"))).toEqual([
    "Spark joins (a) with (b) by BroadcastHashJoin, building (a); the plan asks for BROADCAST of (b)",
    "Spark joins (a, b) with (c) by SortMergeJoin; the plan asks for SHUFFLE_HASH of (c)",
  ]);
});

test("another tree", () => {
  expect(departures(join(a, join(b, c)))[0]).toMatch("Spark does not join (b) with (c)");
});

test("a union's branch may be pruned, and no other table", () => {
  const pair = join(a, b);
  expect(departures(join(pair, { kind: "Union", left: c, right: a }))).toEqual([]);
  expect(departures(join(pair, join(c, c)))).toContainEqual(expect.stringContaining("(a, b) with (c ×2)"));
});
