import { expect, test } from "vitest";
import { planner as multiway } from "../../generated/std/models/hive-multiway/planner.js";
import { planner as hive } from "../../generated/std/models/hive/planner.js";
import { toCatalog } from "../../src/catalog/index.js";
import { change } from "../../src/lab/view/change.js";
import { Describer } from "../../src/lab/view/describe.js";
import { bindQuery } from "../../src/sql/index.js";

const table = (name, rows, ...keys) => ({
  name,
  rows,
  columns: keys.map((key) => ({ name: key, type: "integer", nullable: false, ndv: 100 })),
});
const catalog = toCatalog({
  tables: [table("fact", 1e8, "x", "y"), table("a", 10, "a_x"), table("b", 20, "b_y")],
});
const query = await bindQuery("SELECT x FROM fact JOIN a ON x = a_x JOIN b ON y = b_y", catalog);
const [binary, chained] = [hive.plan(query), multiway.plan(query)];

test("a chain shows its conditions in the order of its inputs", () => {
  expect(chained.root.inputs.map(({ relations }) => relations.join())).toEqual(["fact", "a", "b"]);
  expect(new Describer(chained).node(chained.root)).toBe("on x = a_x; on y = b_y");
});

test("fusing joins into a chain is no change of their order", () => {
  expect(change(binary, chained)).toBe("2 MapJoin → MultiMapJoin");
  expect(change(chained, binary)).toBe("MultiMapJoin → 2 MapJoin");
});
