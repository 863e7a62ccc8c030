import { afterAll, describe, expect, test } from "vitest";
import { type LogicalPlan, mapInputs } from "../../src/runtime/plan/operators.js";
import { kindOfType } from "../../src/runtime/plan/value.js";
import { bindQuery } from "../../src/sql/index.js";
import { corpus, difference, openTables } from "./support.js";

const { engine, catalog } = await openTables();
afterAll(() => engine.close());

function buildingLeft(plan: LogicalPlan): LogicalPlan {
  const node = mapInputs(plan, buildingLeft);
  return node.kind === "Join" ? { ...node, pin: { build: "left", hints: [] } } : node;
}

describe.each(corpus)("$file", ({ queries }) => {
  test.each(queries)("%s", async (text) => {
    const query = await bindQuery(text, catalog);
    expect(await difference(engine, text, query, query, ["written"])).toBeUndefined();
    const flipped = { ...query, root: buildingLeft(query.root) };
    expect(await difference(engine, text, query, flipped, ["pinned"])).toBeUndefined();

    // Rules rely on types, so each is right or unknown.
    const { columns } = await engine.query(text);
    const kinds = query.output.map(({ column }) => kindOfType(column.type));
    expect(kinds).toEqual(columns.map(({ type }, index) => kinds[index] && kindOfType(type)));
  });
});
