import { expect, test } from "vitest";
import { planners } from "../../generated/index.js";
import { readCatalog } from "../../src/catalog/index.js";
import { bindQuery, writeSql } from "../../src/sql/index.js";
import { describeShared, shared } from "../support/shared.js";
import { leftovers, queriesIn } from "./check.js";

describeShared("TPC-DS in Hive's dialect, on Hive's statistics", () => {
  const queries = queriesIn(shared("workloads", "hive-tpcds", "queries"));

  test.each([...planners])("all 97 queries plan under %s", async (_, load) => {
    const { planner } = await load();
    const catalog = await readCatalog(shared("workloads", "hive-tpcds", "catalog.json"));
    expect(queries).toHaveLength(97);
    for (const { name, text } of queries) {
      const { query, cost } = planner.plan(await bindQuery(text, catalog, { dialect: "hive", file: name }));
      expect(Object.values(cost).every(Number.isFinite), name).toBe(true);
      expect(leftovers(planner, query).applies, name).toBe(0);
      expect(writeSql(query), name).toMatch(/^(SELECT|WITH) /);
    }
  });
});
