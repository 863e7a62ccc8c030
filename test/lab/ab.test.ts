import { describe, expect, test } from "vitest";
import { readCatalog, toCatalog } from "../../src/catalog/index.js";
import { EngineError } from "../../src/engines/engine.js";
import { openEngine } from "../../src/engines/index.js";
import { loadTables } from "../../src/engines/tables.js";
import { queryInterval, regressions } from "../../src/lab/ab/summary.js";
import { findings, headline } from "../../src/lab/ab/wording.js";
import { ab } from "../../src/lab/index.js";
import { describeShared, shared } from "../support/shared.js";
import { catalog, QUERIES, scratch, scriptedEngine } from "./support.js";

const file = scratch();

describe("by estimate", () => {
  test("a variant against itself changes nothing", async () => {
    const report = await ab({ a: "hive", b: "hive", queries: [QUERIES], catalog });
    expect(report.summary).toEqual({ queries: 8, changed: 0, failed: 0 });
    expect(report.queries.map((entry) => entry.regret)).toEqual(Array(8).fill({ underA: 1, underB: 1 }));
  });

  test("a plan that breaks the other side's limit is inadmissible there", async () => {
    const report = await ab({ a: "hive", b: "hive:BigMemory", queries: [QUERIES], catalog });
    const changed = report.queries.filter((entry) => entry.changed);
    expect(changed.length).toBeGreaterThan(0);
    for (const { regret } of changed) {
      expect(regret.underA).toBe("inadmissible");
      expect(regret.underB).toBeGreaterThan(1);
    }
    expect(report.params).toMatchObject([{ name: "mapJoinLimit", a: "10MB", b: "2GB" }]);
  });

  test("between models, neither side finds the other's join tree cheaper than its own", async () => {
    const report = await ab({ a: "hive", b: "cout", queries: [QUERIES], catalog });
    const regrets = report.queries.flatMap(({ regret }) => [regret.underA, regret.underB]);
    for (const regret of regrets) expect(regret).toBeGreaterThanOrEqual(1 - 1e-9);
    expect(regressions(report).length).toBeGreaterThan(0);
  });
});

describe("on a scripted engine", () => {
  const queries = ["days", "stores", "products", "customers"].map((name) => ({
    name,
    sql: `SELECT count(*) FROM ${name}`,
  }));
  /** A is the engine's optimizer, and B runs pinned. */
  const run = (script, more = {}) =>
    ab({
      a: "engine",
      b: "hive",
      queries,
      catalog,
      run: { engine: scriptedEngine(script), timeoutMs: 1000 },
      ...more,
    });
  const isB = (options) => options?.mode === "pinned";
  const fasterB = async (_, options) => (isB(options) ? 5 : 10);
  const failing = (failure, when) => async (sql, options) => {
    if (when(sql, options)) throw new EngineError(failure, `it ${failure}`);
    return fasterB(sql, options);
  };

  test("the faster side wins, and the sides take turns in random order", async () => {
    const order = [];
    const report = await run({ time: (sql, options) => (order.push(isB(options)), fasterB(sql, options)) });
    expect(report.summary).toMatchObject({ verdict: "b", timeRatio: 0.5, totalTimeRatio: 0.5, timed: 4 });
    const firsts = order.filter((_, i) => i % 2 === 0);
    expect(order.filter((_, i) => i % 2 === 1)).toEqual(firsts.map((b) => !b));
    expect(new Set(firsts).size).toBe(2);
  });

  test("the same SQL is indistinguishable, however the clock drifts", async () => {
    let clock = 100;
    const report = await run({ time: async () => clock-- }, { a: "hive", b: "hive:CPUc=2ns" });
    expect(report.summary).toMatchObject({
      verdict: "none",
      timeRatio: 1,
      interval: [1, 1],
      indistinguishable: 4,
    });
    expect(headline(report)).toContain("indistinguishable on this engine");
  });

  test("a side that alone fails a query cannot win", async () => {
    const report = await run({
      time: failing("failed", (sql, options) => isB(options) && sql.includes("stores")),
    });
    expect(report.summary).toMatchObject({
      queries: 4,
      failed: 1,
      timeRatio: 0.5,
      verdict: "none",
      failedOnlyOn: { a: 0, b: 1 },
    });
    expect(findings(report)).toContain("1 query failed or timed out: 1 on B alone.");
  });

  test("a time-out counts against its side, at the limit", async () => {
    const report = await run({
      time: failing("timeout", (sql, options) => isB(options) && sql.includes("stores")),
    });
    expect(report.summary.timeRatio).toBeCloseTo((0.5 ** 3 * 100) ** (1 / 4));
    expect(regressions(report, 2)).toEqual([{ query: "stores", ratio: 100 }]);
    expect(report.queries[1].run.b.ms).toBeUndefined();
  });

  test("each query has an interval of its own", async () => {
    let turn = 0;
    const time = async (sql, options) => (sql.includes("days") ? 10 + (turn++ % 5) : fasterB(sql, options));
    const [noisy, steady] = (await run({ time })).queries.map(queryInterval);
    expect(noisy[0]).toBeLessThan(1);
    expect(noisy[1]).toBeGreaterThan(1);
    expect(steady).toEqual([expect.closeTo(0.5), expect.closeTo(0.5)]);
  });

  test("rows that the engine could not compare do not pass for equal", async () => {
    const report = await run({ columns: failing("timeout", () => true) });
    expect(report.queries[0].run).toMatchObject({ sameRows: undefined, a: { ms: 10 } });
    expect(report.summary.failed).toBe(4);
  });

  test("a lost server keeps what was measured, and lists the rest", async () => {
    const report = await run({ time: failing("lost", (sql) => sql.includes("products")) });
    expect(report.queries.map((entry) => "error" in entry)).toEqual([false, false, true, true]);
    expect(report.summary).toMatchObject({ timed: 2, failed: 2, stopped: "it lost" });
  });

  test("an interruption keeps what was measured", async () => {
    const interrupt = new AbortController();
    const time = failing("cancelled", (sql) => sql.includes("products") && !interrupt.abort());
    const report = await run({ time }, { signal: interrupt.signal });
    expect(report.summary).toMatchObject({ queries: 2, timed: 2, failed: 0, stopped: "interrupted" });
  });

  test("it says where the engine left the plan", async () => {
    const report = await run({
      departures: async (sql) => (sql.includes("days") ? ["it built the other side"] : []),
    });
    expect(report.queries[0].run.b.departures).toEqual(["it built the other side"]);
    expect(findings(report)).toContain("The engine left the plan in 1 query.");
  });
});

test("on DuckDB, a model that seeks big joins loses", async () => {
  const data = file("shop.duckdb");
  const { DuckDBInstance } = await import("@duckdb/node-api");
  const database = await DuckDBInstance.create(data);
  const connection = await database.connect();
  await connection.run(`
    CREATE TABLE wide AS SELECT i AS id, i % 2 AS k FROM range(600) t(i);
    CREATE TABLE other AS SELECT i AS id, i % 2 AS k FROM range(600) t(i);
    CREATE TABLE few AS SELECT i * 149 AS id FROM range(4) t(i)`);
  connection.closeSync();
  database.closeSync();
  const bad = file(
    "bad.cost",
    `import "std/models/hive"\ncomponent spite: Number\noverride minimize spite\n` +
      "override cost MapJoin { spite = 1 / self.rows }\noverride cost CommonJoin { spite = 2 }",
  );
  const queries = [1, 2, 3].map((n) => ({
    name: `q${n}`,
    sql: `SELECT max(w.id * ${n} + o.id) FROM wide w, other o, few f WHERE w.k = o.k AND o.id = f.id + 0`,
  }));
  const engine = await openEngine({ data });
  // Rows handled stand in for the clock, which a busy machine would upset.
  const handled = (node) => node.inputs.reduce((rows, input) => rows + handled(input), node.rows ?? 0);
  engine.time = async (sql, options) => handled((await engine.profile(sql, options)).root) / 1e5;
  const tables = await loadTables({ data, cache: file("cache") });
  const report = await ab({ a: "hive", b: bad, queries, catalog: tables, run: { engine, runs: 3 } }).finally(
    () => engine.close(),
  );
  expect(report.queries.map(({ run }) => [run.sameRows, run.a.joinRows, run.b.joinRows])).toEqual(
    Array(3).fill([true, 1204, 181_200]),
  );
  expect(report.summary.verdict).toBe("a");
});

describeShared("the Join Order Benchmark", () => {
  test("hive against hive:BigMemory", async () => {
    const job = await readCatalog(shared("workloads/job/catalog.json"));
    const { summary } = await ab({
      a: "hive",
      b: "hive:BigMemory",
      queries: [shared("workloads/job/queries")],
      catalog: job,
    });
    expect(summary).toMatchObject({ queries: 113, failed: 0 });
  });
});

describe("the engine's settings, on DuckDB", () => {
  const sql = "SELECT count(*) FROM range_a a JOIN range_b b USING (i)";
  async function run(a, b) {
    const engine = await openEngine();
    await engine.execute(
      "CREATE TABLE range_a AS FROM range(10) t(i); CREATE TABLE range_b AS FROM range(9999) t(i)",
    );
    const tables = toCatalog({ tables: await engine.analyze() });
    return ab({ a, b, queries: [{ name: "q", sql }], catalog: tables, run: { engine, runs: 1 } }).finally(
      () => engine.close(),
    );
  }

  test("they hold for their side alone, and may be lists", async () => {
    const report = await run(
      "engine",
      "engine:disabled_optimizers=join_order,build_side_probe_side,threads=1",
    );
    expect(report.b.settings).toEqual({
      disabled_optimizers: "join_order,build_side_probe_side",
      threads: "1",
    });
    expect(report.queries).toMatchObject([{ changed: true, run: { sameRows: true } }]);
    await expect(run("engine", "engine:treads=1")).rejects.toMatchObject({ help: "did you mean `threads`?" });
  });

  test("operators that it lacks are named", async () => {
    const report = await run("cout", "hive");
    expect(report.queries[0].run.a.notRun).toEqual([]);
    expect(findings(report).join()).toMatch(
      /On B, the engine ran operators of its own in place of .*MapJoin \(1 query\)/,
    );
  });
});
