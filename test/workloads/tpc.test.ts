import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { loadModel } from "../../src/compiler/load/index.js";
import type { Engine } from "../../src/engines/engine.js";
import { openEngine } from "../../src/engines/index.js";
import { loadTables } from "../../src/engines/tables.js";
import type { Catalog } from "../../src/runtime/algebra/table.js";
import { bindQuery } from "../../src/sql/index.js";
import { describeShared, shared } from "../support/shared.js";
import { crossProductsAsked, leftovers, queriesIn, wrongRows } from "./check.js";

for (const [workload, count] of [
  ["tpch", 22],
  ["tpcds", 99],
] as const) {
  describeShared(`${workload} at scale 0.01`, () => {
    const queries = queriesIn(shared("workloads", workload, "queries"));
    let engine: Engine;
    let catalog: Catalog;
    beforeAll(async () => {
      const tables = {
        data: shared("workloads", workload, "data"),
        schema: shared("workloads", workload, "schema.sql"),
      };
      const cache = mkdtempSync(join(tmpdir(), "costc-"));
      catalog = await loadTables({ ...tables, cache }).finally(() => rmSync(cache, { recursive: true }));
      engine = await openEngine({ ...tables, inMemory: true });
    });
    afterAll(() => engine.close());

    test("has all its queries", () => expect(queries).toHaveLength(count));

    test.each(queries)(
      "$name gives DuckDB's rows, with no Apply and no cross product of its own",
      async ({ name, text }) => {
        const bound = await bindQuery(text, catalog);
        const expected = await engine.query(text);
        for (const model of ["hive", "cout"]) {
          const planner = await loadModel(model);
          const { query } = planner.plan(bound);
          expect(leftovers(planner, query), model).toEqual({
            applies: 0,
            crossProducts: crossProductsAsked(workload, name),
          });
          expect(await wrongRows(engine, bound, query, expected), model).toBeUndefined();
        }
      },
    );
  });
}
