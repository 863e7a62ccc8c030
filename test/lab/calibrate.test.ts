import { writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { RowCounter } from "../../src/lab/actual-rows.js";
import { fit, fitScale } from "../../src/lab/calibrate/fit.js";
import { findLinear } from "../../src/lab/calibrate/probe.js";
import { weightingFile } from "../../src/lab/calibrate/weighting.js";
import { calibrate } from "../../src/lab/index.js";
import { loadVariant } from "../../src/lab/variant.js";
import { bindQuery, writeSql } from "../../src/sql/index.js";
import { seeded } from "../../src/verify/random.js";
import { catalog, noise, scratch, scriptedEngine } from "./support.js";

const file = scratch();

describe("fitting", () => {
  function equations(seed, planted, features, count = 300) {
    const random = seeded(seed);
    return Array.from({ length: count }, () => {
      const slopes = features(() => 10 ** (4 + 2 * random()));
      const time = 5000 + slopes.reduce((total, slope, j) => total + slope * planted[j], 0);
      return { slopes, constant: 5000, measured: time * noise(random, 0.15) };
    });
  }

  test.each([1, 2, 3])("recovers planted weights to a tenth from noisy times (seed %i)", (seed) => {
    const planted = [2, 45, 0.003, 700];
    const found = fit(
      equations(seed, planted, (size) => [size(), size() / 10, size() * 500, size() / 300]),
      [1, 1, 1, 1],
    );
    for (const [j, weight] of planted.entries())
      expect(Math.abs(found[j].value / weight - 1)).toBeLessThan(0.1);
  });

  test("names the params that it cannot tell apart, and still fits the rest", () => {
    const features = (size) => ((bytes) => [bytes, 0, 3 * bytes, size()])(size());
    const found = fit(equations(1, [1, 1, 1, 5], features), [9, 9, 9, 9]);
    expect(found.slice(0, 3)).toEqual([
      { kind: "confounded", others: [2] },
      { kind: "unused" },
      { kind: "confounded", others: [0] },
    ]);
    expect(found[3].value).toBeCloseTo(5, 0);
  });

  test("leaves alone a param whose effect drowns in the noise", () => {
    expect(
      fit(
        equations(1, [1, 1], (size) => [size(), size() / 1e6]),
        [1, 1],
      )[1],
    ).toEqual({ kind: "noisy" });
  });

  test("never gives a negative weight", () => {
    expect(
      fit(
        equations(1, [10, -0.05], (size) => [size(), size()]),
        [1, 1],
      )[1].value,
    ).toBe(0);
  });
});

test("probing keeps the params in which costs are jointly linear", () => {
  const param = (name, time) => ({ name, type: { kind: "number", dimension: { time, bytes: 0 } } });
  const params = [
    param("factor", 0),
    param("row", 1),
    param("floor", 1),
    param("power", 0),
    param("extra", 0),
  ];
  const predict = (s) => [s.factor * s.row * 10 + 4 * s.extra, Math.max(s.floor, 50) + 2 ** s.power + s.row];
  const linear = findLinear(params, { factor: 0.5, row: 2, floor: 10, power: 1, extra: 0 }, predict);
  expect(linear.map(({ param, slopes }) => [param.name, slopes])).toEqual([
    ["row", [5, 1]],
    ["extra", [4, 0]],
  ]);
});

describe("calibrate", () => {
  const MODEL = `
    import "std/rewrites"
    import "std/estimates/best-effort"
    import "std/physical/hash"
    param scanByte = 1ns/B
    param buildRow = 1ns
    param probeRow = 1ns
    param hashRow = 1ns
    param groupRow = 1ns
    param pairRow = 2 * buildRow
    component cpu: Time
    minimize cpu
    override cost TableScan { cpu = scanByte * self.bytes }
    cost HashJoin { cpu = buildRow * right.rows + probeRow * left.rows }
    cost NestedLoopJoin { cpu = pairRow * left.rows * right.rows }
    override cost HashAggregate { cpu = (hashRow + groupRow) * input.rows }`;
  const planted = { scanByte: 2, buildRow: 60, probeRow: 25, hashRow: 1, groupRow: 1 };
  const KINDS = { Scan: "scan", Filter: "filter", Join: "join", Aggregate: "aggregate" };
  const dimensions = [
    ["stores", "store_id", "city"],
    ["products", "product_id", "brand"],
    ["customers", "customer_id", "tier"],
  ];
  const queries = Array.from({ length: 60 }, (_, i) => {
    const [table, key, label] = dimensions[i % 3];
    return {
      name: `q${i}`,
      sql: `SELECT count(*) FROM sales s JOIN ${table} d USING (${key}) WHERE quantity < ${i} AND ${label} <> '${i}'`,
    };
  });

  /** An engine whose row counts have nothing to do with the estimates, and whose times follow `planted`. */
  async function plantedEngine({ planner }, profiles, settings = planted, time = (cost) => cost.cpu) {
    const random = seeded(5);
    const counts = new Map();
    const query = async (sql) => {
      if (!counts.has(sql)) counts.set(sql, Math.round(10 ** (5 + 2 * random())));
      return { columns: [], rows: [[counts.get(sql)]] };
    };
    const priced = new Map();
    for (const { sql } of queries) {
      const bound = await bindQuery(sql, catalog);
      const plan = planner.plan(bound);
      const actualRows = await new RowCounter(scriptedEngine({ query }), {}).count(planner, plan);
      priced.set(writeSql(plan.query), planner.price(bound, plan, "operators", { settings, actualRows }));
    }
    const node = ({ logical, expression, cost, inputs }) => ({
      kind: KINDS[logical] ?? "other",
      table: expression.table?.name,
      ms: (cost.cpu / 1e6) * noise(random, 0.15),
      inputs: inputs.map(node),
    });
    return scriptedEngine({
      query,
      time: async (sql) => (20 + time(priced.get(sql).cost) / 1e6) * noise(random, 0.03),
      profile: profiles ? async (sql) => ({ root: node(priced.get(sql).root) }) : undefined,
    });
  }

  test.each([true, false])(
    "recovers planted weights on actual rows (operator times: %s)",
    async (profiles) => {
      const model = await loadVariant(file("model.cost", MODEL));
      const engine = await plantedEngine(model, profiles);
      const { calibration, failures } = await calibrate({ model, queries, catalog, run: { engine } });
      expect(failures).toEqual([]);
      const found = Object.fromEntries(calibration.params.map((p) => [p.param.name, p.after ?? p.reason]));
      for (const name of ["scanByte", "buildRow", "probeRow"]) {
        expect(Math.abs(found[name] / planted[name] - 1), `${name}: ${found[name]}`).toBeLessThan(0.1);
      }
      expect(found.hashRow).toBe("the data cannot tell it from groupRow");
      expect(found.pairRow).toBe("no measured operator depends on it");
      expect(calibration.heldOut).toHaveLength(15);
      expect(calibration.error.after.median).toBeLessThan(Math.min(1.15, calibration.error.before.median));

      const out = file(`fitted-${profiles}.cost`);
      writeFileSync(out, weightingFile(calibration, out));
      const { planner, variant } = await loadVariant(`${out}:Calibrated`);
      expect(planner.params(variant)).toMatchObject({ buildRow: found.buildRow, hashRow: 1, pairRow: 2 });
    },
  );

  test("fits a scale, and the weights of the objective, where costs are not times", async () => {
    const model = await loadVariant("spark");
    const time = ({ work, size }) => 3 * (0.9 * work + 0.1 * size);
    const engine = await plantedEngine(model, false, {}, time);
    const { calibration } = await calibrate({ model, queries, catalog, run: { engine } });
    expect(calibration.scaleNs).toBeGreaterThan(0);
    expect(calibration.error.after.median).toBeLessThan(1.1);
  });
});

test("a scale and a weight are told apart, where a part of the cost has no param", () => {
  const random = seeded(2);
  const equations = Array.from({ length: 60 }, () => {
    const [constant, slope] = [1000 * random(), 1000 * random()];
    return { constant, slopes: [slope, 1], measured: 50 * (constant + 4 * slope) };
  });
  expect(fitScale(equations, [1, 0]).after).toBeCloseTo(50, 1);
});
