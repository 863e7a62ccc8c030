import { beforeAll, expect, test } from "vitest";
import { toCatalog } from "../../src/catalog/index.js";
import { loadModel } from "../../src/compiler/load/index.js";
import { survey } from "../../src/engines/gather.js";
import { calibrate } from "../../src/lab/index.js";
import { preorder } from "../../src/lab/nodes.js";
import { bindQuery, writeSql } from "../../src/sql/index.js";
import { describeServer } from "./support.js";

test("a join of many equalities has few goals, and merges by the one that has an index", async () => {
  const columns = Array.from({ length: 60 }, (_, i) => ({ name: `c${i}`, type: "integer", correlation: 1 }));
  const indexes = [{ name: "by_c50", columns: ["c50"], unique: true }];
  const tables = ["a", "b"].map((name) => ({ name, rows: 1e6, columns, indexes }));
  const query = await bindQuery("SELECT * FROM a NATURAL JOIN b", toCatalog({ version: 2, tables }));
  const { root, work } = (await loadModel("postgres")).plan(query, {
    settings: { enable_hashjoin: "off", enable_nestloop: "off" },
  });
  const scans = preorder(root).filter(({ inputs }) => inputs.length === 0);
  expect([root, ...scans].map(({ operator }) => operator)).toEqual(["MergeJoin", "IndexScan", "IndexScan"]);
  expect(work.goals).toBeLessThan(1000);
});

// What PGlite cannot show: workers, and a server without hints.

describeServer("the postgres model on a server", (server) => {
  beforeAll(async () => {
    await server.engine.execute(`
      CREATE TABLE small AS SELECT i AS id, i % 10 AS kind, md5(i::text) AS name FROM generate_series(1, 20000) i;
      CREATE TABLE big AS SELECT i AS id, i * 7 % 20000 AS small, i % 1000 AS n FROM generate_series(1, 30000) i;
      CREATE TABLE ranked AS SELECT nullif(i, 7) AS n, i FROM generate_series(1, 5000) i;
      CREATE INDEX ON ranked (n DESC NULLS LAST);
      ALTER TABLE small ADD PRIMARY KEY (id)`);
    await server.engine.execute("VACUUM ANALYZE");
  });

  const PARALLEL = { parallel_setup_cost: "10", min_parallel_table_scan_size: "200kB" };
  const TIGHT = { work_mem: "64kB", enable_mergejoin: "off", enable_nestloop: "off" };
  const JOINED = "FROM big JOIN small ON small.id = small";

  async function planned(sql: string, settings: Record<string, string>) {
    const catalog = toCatalog(await survey(server.engine));
    const ours = Object.entries(settings).map(([name, value]) => [name, value.replace("kB", "KiB")]);
    const query = await bindQuery(sql, catalog, { dialect: "postgres" });
    return (await loadModel("postgres")).plan(query, { settings: Object.fromEntries(ours) });
  }

  test.each([
    ["Gather", `SELECT name ${JOINED} WHERE n < 5`, PARALLEL],
    ["Gather", "SELECT count(*) FROM big WHERE n < 500", PARALLEL],
    ["GatherMerge", "SELECT * FROM big ORDER BY n LIMIT 5", PARALLEL],
    ["HashJoin", `SELECT name ${JOINED}`, TIGHT],
    ["Sort", "SELECT * FROM small ORDER BY name", TIGHT],
    ["GroupAggregate", "SELECT small, count(DISTINCT n) FROM big GROUP BY small", {}],
    ["IndexScan", "SELECT * FROM ranked ORDER BY n DESC NULLS LAST LIMIT 5", {}],
    ["IndexScan", "SELECT * FROM ranked ORDER BY n NULLS FIRST LIMIT 5", {}],
    ["Sort", "SELECT * FROM ranked ORDER BY n DESC LIMIT 5", {}],
    ["WindowAgg", "SELECT rank() OVER (PARTITION BY kind ORDER BY id) FROM small", {}],
  ])("has the server's %s, at its cost: %s", async (operator, sql, settings) => {
    const [plan, theirs] = [await planned(sql, settings), await server.engine.explain!(sql, { settings })];
    expect(preorder(plan.root).map((node) => node.operator)).toContain(operator);
    expect(preorder(theirs).map(({ name }) => name.replace(" ", ""))).toContain(operator);
    expect(plan.cost.total! / Number(theirs.details["Total Cost"])).toBeCloseTo(1, 1);
  });

  test("without hints, the methods that a plan lacks are turned off", async () => {
    const plan = await planned(`SELECT name ${JOINED}`, { enable_hashjoin: "off", enable_nestloop: "off" });
    const sql = writeSql(plan.query, { target: "postgres" });
    expect(await server.engine.explain!(sql, { mode: "pinned" })).toMatchObject({ name: "Merge Join" });
    expect(await server.engine.explain!(sql)).toMatchObject({ name: "Hash Join" });
  });

  test("calibrate fits a scale to the operators' times", async () => {
    const catalog = toCatalog(await survey(server.engine));
    const queries = [1, 10, 100, 1000].map((n) => ({
      name: `q${n}`,
      sql: `SELECT name ${JOINED} WHERE n < ${n}`,
    }));
    const run = { engine: server.engine, runs: 1 };
    const { calibration, failures } = await calibrate({ model: "postgres", queries, catalog, run });
    expect(failures).toEqual([]);
    expect(calibration!.scaleNs).toBeGreaterThan(0);
    expect(calibration!.observations).toBeGreaterThan(3);
  });
});
