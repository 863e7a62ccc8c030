import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { expect, test } from "vitest";
import { loadModel } from "../../src/compiler/load/index.js";
import { make, PlanBuilder } from "../../src/runtime/index.js";
import { bindQuery } from "../../src/sql/index.js";
import { modelOf, nodesOf, tables } from "./support.js";

const fixture = (name) => loadModel(fileURLToPath(new URL(`fixtures/${name}.cost`, import.meta.url)));

// A query joins a tree of tables. Edge e links table e to an earlier one, on column e of both. Column 0 of table 0
// is what it may order by. So an order is known by the number of its column.
const queries = fc.record({
  parents: fc
    .array(fc.nat(), { minLength: 1, maxLength: 3 })
    .map((draws) => draws.map((n, i) => n % (i + 1))),
  rows: fc.array(fc.constantFrom(1, 5, 30, 200, 1000, 20000), { minLength: 16, maxLength: 16 }),
  indexed: fc.array(fc.subarray([0, 1, 2, 3]), { minLength: 4, maxLength: 4 }),
  ordered: fc.boolean(),
  limit: fc.constantFrom(undefined, 1, 10),
});
const weights = (...names) =>
  fc.record(Object.fromEntries(names.map((name) => [name, fc.constantFrom(0, 1, 2, 5, 40)])));
const membersOf = (set) => [0, 1, 2, 3].filter((i) => set & (1 << i));

function pose({ parents, rows, indexed, ordered, limit }) {
  const size = parents.length + 1;
  const ends = [1, ...parents.map((parent, i) => (1 << parent) | (2 << i))];
  const indexes = (i) => ({ indexes: indexed[i].map((c) => ({ columns: [`c${c}`] })) });
  const builder = new PlanBuilder(tables(Array(size).fill(100), 4, indexes));
  const from = Array.from({ length: size }, (_, i) => builder.scan(`t${i}`));
  let root = from[0].scan;
  parents.forEach((parent, i) => {
    const on = [make.Compare("Eq", ...[parent, i + 1].map((t) => make.Ref(from[t].column(`c${i + 1}`))))];
    root = { kind: "Join", left: root, right: from[i + 1].scan, joinKind: "Inner", on, mark: undefined };
  });
  const order = ordered ? [{ column: from[0].column("c0"), descending: false, nullsFirst: false }] : [];
  if (limit) root = { kind: "Limit", input: root, order, count: limit, offset: 0 };
  const cardinalities = Object.fromEntries(
    rows.map((n, set) => [
      membersOf(set)
        .map((i) => `t${i}`)
        .join(" "),
      n,
    ]),
  );
  const isConnected = (set) =>
    ends.slice(1).filter((edge) => (edge & set) === edge).length === membersOf(set).length - 1;
  /** Each way to join a set: its sides, and the edge between them. */
  const splitsOf = (set) => {
    const splits = [];
    for (let left = (set - 1) & set; left > 0; left = (left - 1) & set) {
      const right = set ^ left;
      if (isConnected(left) && isConnected(right))
        splits.push([left, right, ends.findIndex((edge) => edge & left && edge & right)]);
    }
    return splits;
  };
  return { query: { root, output: [], order }, cardinalities, ends, splitsOf, all: (1 << size) - 1 };
}

function check(planner, { query, cardinalities }, settings, best, seen) {
  for (const prune of [true, false]) {
    const plan = planner.plan(query, { settings, cardinalities, prune });
    expect(plan.cost.work).toBeCloseTo(best, 6);
    expect(planner.price(query, plan, "operators", { settings, cardinalities }).cost.work).toBeCloseTo(
      best,
      6,
    );
    for (const { operator } of nodesOf(plan.root)) seen.add(operator);
  }
}

test("with a declared property, the search finds the cheapest of all plans", async () => {
  const planner = await fixture("devices");
  const seen = new Set();
  const costs = weights(
    "probeRow",
    "buildRow",
    "outputRow",
    "mergeRow",
    "sortRow",
    "busRow",
    "gpuRow",
    "gpuSortRow",
  );
  fc.assert(
    fc.property(queries, costs, (drawn, w) => {
      const posed = pose({ ...drawn, limit: undefined });
      const { rows } = drawn;
      /** Every plan of a set as [cost, device, order], of which only the cheapest of each kind can matter. */
      const plansOf = (set) => {
        let plans = membersOf(set).length === 1 ? [[0, "Host"]] : [];
        for (const [left, right, edge] of posed.splitsOf(set)) {
          const output = w.outputRow * rows[set];
          const rightPlans = plansOf(right);
          for (const [a, leftDevice, leftOrder] of plansOf(left)) {
            for (const [b, rightDevice, rightOrder] of rightPlans) {
              if (rightDevice === "Gpu")
                plans.push([a + b + w.gpuRow * (rows[left] + rows[right]), leftDevice]);
              if (leftDevice === "Gpu" || rightDevice === "Gpu") continue;
              plans.push([
                a + b + output + w.probeRow * rows[left] + w.buildRow * rows[right],
                "Host",
                leftOrder,
              ]);
              if (leftOrder === edge && rightOrder === edge)
                plans.push([a + b + output + w.mergeRow * (rows[left] + rows[right]), "Host", edge]);
            }
          }
        }
        const orders = posed.ends.flatMap((tables, column) => (tables & set ? [column] : []));
        for (let stacked = 0; stacked < 4; stacked++) {
          const enforced = plans.flatMap(([cost, device, order]) => [
            device === "Host"
              ? [cost + w.busRow * rows[set], "Gpu"]
              : [cost + 2 * w.busRow * rows[set], "Host", order],
            ...orders.map((by) => [
              cost + (device === "Host" ? w.sortRow : w.gpuSortRow) * rows[set],
              device,
              by,
            ]),
          ]);
          const all = [...plans, ...enforced].sort((a, b) => b[0] - a[0]);
          plans = [...new Map(all.map((plan) => [`${plan[1]} ${plan[2]}`, plan])).values()];
        }
        return plans;
      };
      const finished = plansOf(posed.all).filter(
        ([, device, order]) => device === "Host" && (!drawn.ordered || order === 0),
      );
      check(planner, posed, { ...w, merges: true }, Math.min(...finished.map(([cost]) => cost)), seen);
    }),
    { seed: 4, numRuns: 200 },
  );
  expect([...seen]).toEqual(
    expect.arrayContaining(["Upload", "Download", "GpuSort", "GpuJoin", "MergeJoin"]),
  );
});

test("with row goals, lookups and workers, the search finds the cheapest of all plans", async () => {
  const planner = await fixture("row-store");
  const seen = new Set();
  const costs = weights(
    "scanRow",
    "fetchRow",
    "descend",
    "probeRow",
    "buildRow",
    "mergeRow",
    "sortRow",
    "storeRow",
    "startWorker",
  );
  fc.assert(
    fc.property(queries, costs, (drawn, w) => {
      const posed = pose(drawn);
      const { rows, indexed, limit } = drawn;
      const known = new Map();
      /** Tries every operator, with nothing pruned. `order` and `lookup` are columns. */
      const best = (set, wanted) => {
        const key = JSON.stringify([set, wanted]);
        if (!known.has(key)) known.set(key, Math.min(...costsOf(set, wanted)));
        return known.get(key);
      };
      const costsOf = (set, { order, share = 1, lookup, workers = 1 }) => {
        const costs = [];
        const isScan = membersOf(set).length === 1;
        for (const column of isScan && workers === 1 ? indexed[membersOf(set)[0]] : []) {
          if ((order ?? column) === column && (lookup ?? column) === column)
            costs.push(w.descend + w.fetchRow * rows[set] * share * (lookup ? 0.01 : 1));
        }
        if (lookup) return costs;
        if (isScan && order === undefined) costs.push((w.scanRow * rows[set] * share) / workers);
        if (order !== undefined) costs.push((w.sortRow * rows[set]) / workers + best(set, { workers }));
        if (workers === 1)
          for (const n of [2, 4]) costs.push(w.startWorker * n + best(set, { order, share, workers: n }));
        for (const [left, right, edge] of posed.splitsOf(set)) {
          if (workers === 1 && (order ?? edge) === edge) {
            const sides =
              best(left, { order: edge, share }) +
              best(right, { order: edge, share: 2 ** Math.ceil(Math.log2(share)) });
            costs.push(sides + w.mergeRow * (rows[left] + rows[right]) * share);
          }
          if (order !== undefined && !(posed.ends[order] & left)) continue;
          const loops = (rows[left] * share) / workers;
          const [whole, found] = [best(right, {}), best(right, { lookup: edge })];
          const inner = [
            whole + w.buildRow * rows[right] + w.probeRow * loops,
            loops * whole + (w.probeRow * loops * rows[right]) / 8,
            whole + w.storeRow * rows[right] + (w.probeRow * loops * rows[right]) / 8,
            loops * found + w.probeRow * loops,
            Math.min(loops, 10) * (found + w.storeRow) + w.probeRow * loops,
          ];
          costs.push(best(left, { order, share, workers }) + Math.min(...inner));
        }
        return costs;
      };
      const { all } = posed;
      const order = drawn.ordered ? 0 : undefined;
      const streamed = best(all, { order, share: Math.min(1, (limit ?? Infinity) / rows[all]) });
      check(planner, posed, w, Math.min(streamed, limit ? rows[all] + best(all, {}) : Infinity), seen);
    }),
    { seed: 5, numRuns: 300 },
  );
  const operators = [
    "IndexScan",
    "NestedLoop",
    "MergeJoin",
    "HashJoin",
    "Store",
    "Memoize",
    "Gather",
    "StreamLimit",
    "SortExec",
  ];
  expect([...seen]).toEqual(expect.arrayContaining(operators));
});

test("sparing the sets of tables that cost too much never changes the winner's cost", async () => {
  const planner = await fixture("row-store");
  const parents = fc.array(fc.nat(), { minLength: 4, maxLength: 5 });
  const sizes = fc.array(fc.constantFrom(1, 30, 1000, 1e5), { minLength: 6, maxLength: 6 });
  const costs = weights("scanRow", "fetchRow", "descend", "probeRow", "mergeRow", "sortRow", "startWorker");
  const endings = fc.constantFrom("", "ORDER BY t0.c0", "LIMIT 3", "ORDER BY t1.c1 LIMIT 3");
  await fc.assert(
    fc.asyncProperty(
      parents,
      sizes,
      fc.nat(63),
      costs,
      endings,
      async (draws, rows, indexed, settings, rest) => {
        const joins = draws.map(
          (n, i) => `JOIN t${i + 1} ON t${i + 1}.c${i + 1} = t${n % (i + 1)}.c${i + 1}`,
        );
        const indexes = (i) => ({ indexes: indexed & (1 << i) ? [{ columns: [`c${i}`] }] : [] });
        const query = await bindQuery(
          `SELECT t0.c0 FROM t0 ${joins.join(" ")} ${rest}`,
          tables(rows, 6, indexes),
        );
        const [pruned, whole] = [true, false].map(
          (prune) => planner.plan(query, { settings, prune }).cost.work,
        );
        expect((1 + pruned) / (1 + whole)).toBeCloseTo(1, 10);
      },
    ),
    { seed: 7, numRuns: 60 },
  );
});

const STAR = (n) =>
  `SELECT t0.c0 FROM t0 ${Array.from({ length: n - 1 }, (_, i) => `JOIN t${i + 1} ON t0.c${i + 1} = t${i + 1}.c0`).join(" ")}`;

test("with chains of joins, the search finds the cheapest of all plans", async () => {
  const planner = await fixture("chains");
  const seen = new Set();
  fc.assert(
    fc.property(queries, weights("probeRow", "buildRow", "outputRow", "chainRow", "reruns"), (drawn, w) => {
      const posed = pose({ ...drawn, limit: undefined, ordered: false });
      const { rows } = drawn;
      /** Each chain of a set, as its lowest input and the others. */
      const chainsOf = (set) =>
        posed
          .splitsOf(set)
          .filter(([, right]) => rows[right] <= 1000)
          .flatMap(([left, right]) => [[left, right], ...chainsOf(left).map((chain) => [...chain, right])]);
      const sum = (sets, of) => sets.reduce((total, set) => total + of(set), 0);
      const best = (set) =>
        membersOf(set).length === 1
          ? 0
          : Math.min(
              ...posed
                .splitsOf(set)
                .map(
                  ([a, b]) =>
                    best(a) + best(b) + w.probeRow * rows[a] + w.buildRow * rows[b] + w.outputRow * rows[set],
                ),
              ...chainsOf(set)
                .filter(([, ...smalls]) => sum(smalls, (small) => rows[small]) <= 1100)
                .map(
                  ([big, ...smalls]) =>
                    best(big) +
                    w.reruns * sum(smalls, best) +
                    w.chainRow * (rows[big] + sum(smalls, (small) => rows[small])),
                ),
            );
      check(planner, posed, w, best(posed.all), seen);
    }),
    { seed: 6, numRuns: 200 },
  );
  expect(seen).toContain("ChainJoin");
});

test("a node tells the declared properties in which it differs from the default", async () => {
  const catalog = tables([1e6, 1e5], 4, () => ({ indexes: [{ columns: ["c0"] }] }));
  const query = await bindQuery(`${STAR(2)} ORDER BY t0.c0 LIMIT 10`, catalog);
  const nodes = nodesOf((await fixture("row-store")).plan(query, { why: true }).root);
  expect(nodes.map(({ operator, properties }) => [operator, ...Object.keys(properties)].join(" "))).toEqual([
    "StreamLimit",
    "NestedLoop share",
    "IndexScan share",
    "IndexScan lookup",
  ]);
  expect(nodes[2].why.formulas.at(-1).parts).toContainEqual(
    expect.objectContaining({ name: "wanted.share", value: nodes[2].properties.share }),
  );
});

test("a Bool that is only ever asked for gives the plans that it would as any other property", async () => {
  const text = (satisfies) => `import "std/models/cout"
    property warm: Bool = false satisfies (have, want) => ${satisfies}
    property part: Number = 1
    enforcer WarmSort for order { provide warm = true }
    cost WarmSort { work = input.rows / 4 }
    physical Cached {
      match Scan
      provide warm = self.indexes.nonEmpty
      provide part = wanted.part
    }
    cost Cached { work = wanted.part * self.rows / 9 }
    override physical FilterExec {
      match Filter(input, where)
      keep warm from input
    }
    physical Probe {
      match Join(left, right, on)
      for keys in [[], on.equiKeys(left, right)]
      require right.warm = true
      require right.order = ascending(keys.map(k => k.right))
      keep warm from left
    }
    cost Probe { work = left.rows / 2 }`;
  const [asked, plain] = [
    await modelOf(text("have or not want")),
    await modelOf(text("if want then have else true")),
  ];
  const seen = new Set();
  fc.assert(
    fc.property(queries, (drawn) => {
      const posed = pose(drawn);
      const { query, cardinalities } = posed;
      check(asked, posed, {}, plain.plan(query, { cardinalities, prune: false }).cost.work, seen);
    }),
    { seed: 8, numRuns: 30 },
  );
  expect([...seen]).toEqual(expect.arrayContaining(["WarmSort", "Cached", "Probe"]));
});

test("the last of 30 properties works as the first does, and one more is refused", async () => {
  const text = (count) => `import "std/models/cout"
    ${Array.from({ length: count }, (_, i) => `property p${i}: Number = 0`).join("\n")}
    enforcer Mark for p29 { when wanted == 1 }
    cost Mark { }
    physical Marked {
      match Join(left, right)
      require left.p29 = 1
    }
    cost Marked { }`;
  const plan = (await modelOf(text(30))).plan(await bindQuery(STAR(2), tables([1000, 1000])));
  expect(nodesOf(plan.root).map(({ operator }) => operator)).toEqual(
    expect.arrayContaining(["Marked", "Mark"]),
  );
  await expect(modelOf(text(31))).rejects.toThrow(/a model may have at most 30 properties/);
});

test("a property with ever new values meets the budget, and is named", async () => {
  const planner = await modelOf(`import "std/models/cout"
    property path: Number = 0 satisfies (have, want) => have <= want
    physical Wander {
      match Join(left, right)
      provide path = wanted.path
      require left.path = wanted.path * 1.1 + ln(1 + right.rows)
    }
    cost Wander { }`);
  const sizes = Array.from({ length: 13 }, (_, i) => 1000 + 37 * i * i);
  const plan = planner.plan(await bindQuery(STAR(13), tables(sizes, 13)));
  expect(plan.cutShortBy).toEqual(["the values of the property path"]);
  expect(plan.exact).toBe(false);
});

test("an operator may read the order that is wanted of it, and an enforcer may require a part of it", async () => {
  const planner = await modelOf(`import "std/models/duckdb"
    physical Backwards {
      match Scan
      when wanted.order.columns == self.sortedBy.columns
      provide order = wanted.order
    }
    cost Backwards { cpu = 2 * scanByte * self.bytes }
    enforcer FinishSort for order {
      when wanted.size > 1
      require input.order = wanted.take(1)
    }
    cost FinishSort { cpu = compareRow * input.rows }`);
  const catalog = tables([1e6], 4, () => ({ sortedBy: [{ column: "c0" }] }));
  const plan = planner.plan(await bindQuery("SELECT c0, c1 FROM t0 ORDER BY c0 DESC, c1", catalog));
  expect(nodesOf(plan.root).map(({ operator }) => operator)).toEqual(["FinishSort", "Backwards"]);
});

test("a join may pay for a part of an input", async () => {
  const planner = await modelOf(`import "std/models/duckdb"
    override cost HashJoin { inputs = min(1, right.rows / left.rows) * left.cost + right.cost }`);
  const query = await bindQuery(STAR(5), tables([1e7, 20, 3e5, 4e3, 500]));
  const [pruned, whole] = [true, false].map((prune) => planner.plan(query, { prune }));
  expect(pruned.cost).toEqual(whole.cost);
  expect(pruned.cost.cpu).toBeLessThan(nodesOf(pruned.root).reduce((sum, { cost }) => sum + cost.cpu, 0) / 2);
});

test("too many chains meet the budget, and are named", async () => {
  const query = await bindQuery(STAR(13), tables([1e9, ...Array(12).fill(100)], 13));
  const { root, cutShortBy } = (await loadModel("hive-multiway")).plan(query);
  expect(cutShortBy).toEqual(["the chains of MultiMapJoin"]);
  expect(root.inputNames).toEqual(["big", ...Array(root.inputs.length - 1).fill("smalls")]);
});
