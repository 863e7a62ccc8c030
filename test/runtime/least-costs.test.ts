import fc from "fast-check";
import { expect, test } from "vitest";
import { loadModel } from "../../src/compiler/load/index.js";
import { bindQuery } from "../../src/sql/index.js";
import { modelOf, tables } from "./support.js";

test("the postgres model's bounds never cost it the cheapest plan", async () => {
  const planner = await loadModel("postgres");
  const links = fc.array(
    fc.record({
      kind: fc.constantFrom("JOIN", "JOIN", "JOIN", "LEFT JOIN", "SEMI JOIN", "ANTI JOIN"),
      column: fc.nat(2),
      twice: fc.boolean(),
    }),
    { minLength: 1, maxLength: 3 },
  );
  const sizes = fc.array(fc.constantFrom(1, 40, 3000, 2e5, 3e7), { minLength: 4, maxLength: 4 });
  const indexed = fc.array(fc.subarray([0, 1, 2]), { minLength: 4, maxLength: 4 });
  const endings = fc.constantFrom(
    "",
    "WHERE t0.c3 = 7",
    "ORDER BY t0.c0",
    "ORDER BY t0.c1 LIMIT 5",
    "LIMIT 1",
  );
  await fc.assert(
    fc.asyncProperty(links, sizes, indexed, endings, async (joins, rows, indexes, rest) => {
      const from = joins.map(({ kind, column, twice }, i) => {
        const other = i > 0 && !/SEMI|ANTI/.test(joins[i - 1].kind) ? i : 0;
        const on = (c) => `t${i + 1}.c${c} = t${other}.c${c}`;
        return `${kind} t${i + 1} ON ${on(column)}${twice ? ` AND ${on(column + 1)}` : ""}`;
      });
      const storage = (i) => ({ indexes: indexes[i].map((c) => ({ columns: [`c${c}`], unique: c === 0 })) });
      const query = await bindQuery(
        `SELECT t0.c4 FROM t0 ${from.join(" ")} ${rest}`,
        tables(rows, 5, storage),
      );
      const [pruned, whole] = [true, false].map((prune) =>
        planner.plan(query, { settings: { fuzz: 0 }, prune }),
      );
      expect(pruned.objective[0] / whole.objective[0]).toBeCloseTo(1, 10);
    }),
    { seed: 6, numRuns: 100 },
  );
});

const LOOP = (least) => `import "std/models/cout"
  fn runs(outer: Rel): Number = outer.rows / 2
  physical Loop { match Join(left: outer, right: inner) }
  cost Loop {
    work = runs(outer)
    inputs = outer.cost + runs(outer) * inner.cost
    ${least}
  }`;
const TRUE = "atLeast(inputs) = outer.cost + inner.cost\natLeast(work) = outer.rows / 2";
const FALSE = "atLeast(work) = outer.rows";
const star = () =>
  bindQuery(
    `SELECT t0.c0 FROM t0 ${[1, 2, 3, 4].map((i) => `JOIN t${i} ON t0.c${i} = t${i}.c0`).join(" ")}`,
    tables([1e6, 20, 3e5, 4e3, 500]),
  );

test("`atLeast` spares candidates, and changes no plan", async () => {
  const [plain, bounded] = [
    (await modelOf(LOOP(""))).plan(await star()),
    (await modelOf(LOOP(TRUE))).plan(await star()),
  ];
  expect(bounded.cost).toEqual(plain.cost);
  expect(bounded.work.candidates).toBeLessThan(plain.work.candidates);
});

test("a plan that costs less than its `atLeast` is an error", async () => {
  const [planner, query] = [await modelOf(LOOP(FALSE)), await star()];
  expect(() => planner.plan(query)).toThrow(/a plan with Loop costs .*, but its `atLeast` says/);
});

test("so is one that costs far less, under a tolerance", async () => {
  const planner = await modelOf(`import "std/models/postgres"
    override cost HashJoin { atLeast(total) = outer.rows * 1000 }`);
  const query = await star();
  expect(() => planner.plan(query)).toThrow(/a plan with HashJoin costs/);
});

test.each([
  "override fn runs(outer: Rel): Number = base(outer) / 100",
  "override cost Loop { work = base / 100 }",
])("`atLeast` goes with an override: %s", async (override) => {
  const planner = await modelOf(`import "loop"\n${override}`, { "loop.cost": LOOP(TRUE) });
  const query = await star();
  expect(planner.plan(query).cost).toEqual(planner.plan(query, { prune: false }).cost);
});

test.each([
  ["cost Loop { let n = 2\natLeast(work) = n }", /unknown name `n`/],
  ["cost Loop { atLeast(work, built) = 1 }", /takes one component/],
  ["cost Loop { }\nphysical Pass { match Filter(input) }\ncost Pass { atLeast(work) = 1 }", /only a join/],
])("`atLeast` is refused in %s", async (text, message) => {
  const model = `import "std/models/cout"\nphysical Loop { match Join(left, right) }\n${text}`;
  await expect(modelOf(model)).rejects.toThrow(message);
});

test("a join that may skip a side of joins is not bounded by that side", async () => {
  const planner = await modelOf(`import "std/models/cout"
    metadata isTable: Bool = true
    derive Join { isTable = false }
    physical Peek { match Join(left: outer, right: inner) }
    cost Peek {
      work = outer.rows
      inputs = outer.cost + (if inner.isTable then 1 else 0.001) * inner.cost
      atLeast(inputs) = outer.cost + (if inner.isTable then 1 else 0.001) * inner.cost
    }`);
  const sizes = fc.array(fc.constantFrom(3, 40, 3000, 2e5, 3e7), { minLength: 6, maxLength: 6 });
  const chain = [1, 2, 3, 4, 5].map((i) => `JOIN t${i} ON t${i - 1}.c1 = t${i}.c2`).join(" ");
  await fc.assert(
    fc.asyncProperty(sizes, async (rows) => {
      const query = await bindQuery(`SELECT t0.c0 FROM t0 ${chain}`, tables(rows));
      expect(planner.plan(query).cost).toEqual(planner.plan(query, { prune: false }).cost);
    }),
    { seed: 7, numRuns: 25 },
  );
});
