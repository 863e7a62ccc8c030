import { join } from "node:path";
import { expect, test } from "vitest";
import { checkModel } from "../../src/compiler/check/index.js";
import { loadModel } from "../../src/compiler/load/index.js";
import { verify, verifyPlanner } from "../../src/verify/index.js";
import { formatProblem, formatRivals } from "../../src/cli/text/verify.js";
import { costc } from "../cli/support.js";
import { folderWith } from "../support/folder.js";

const model = join(import.meta.dirname, "own.cost");
const verdictsOf = async (rules: string[], options = {}) =>
  Object.fromEntries(
    (await verify(model, { rules, effort: 0.1, ...options })).map((each) => [each.name, each]),
  );

test("an operator's own SQL is checked against its meaning", async () => {
  const { First, FirstWithTies, Misspelt, AsOfJoin } = await verdictsOf([
    "First",
    "FirstWithTies",
    "Misspelt",
    "AsOfJoin",
  ]);
  expect([First, AsOfJoin].map(({ status }) => status)).toEqual(["passed", "passed"]);
  expect(formatProblem(FirstWithTies, "")).toMatch(
    /own.cost:8:9 failed: operator FirstWithTies: its SQL does not give[^]+what it means[^]+LIMIT[^]+its own SQL[^]+QUALIFY/,
  );
  expect(formatProblem(Misspelt, "")).toMatch(/unverified: operator Misspelt .* none of them: Parser Error/);
});

test("a crash stays with its rule", async () => {
  const honest = await loadModel("cout");
  const fire = (rule, query) =>
    honest.fire(rule, query).map((after) => (rule === "NegateOr" ? { ...after, output: undefined } : after));
  const planner = Object.create(honest, { fire: { value: fire } });
  const rules = ["NegateAnd", "NegateOr", "SimplifyOr"];
  const verdicts = await verifyPlanner(checkModel("std/models/cout").model!, planner, { rules, effort: 0.1 });
  expect(verdicts.map(({ status }) => status)).toEqual(["passed", "unverified", "passed"]);
  expect(formatProblem(verdicts[1], "")).toMatch(/NegateOr: its test stopped on an internal error/);
});

test("real queries test the rules that random ones cannot trigger", async () => {
  const path = folderWith({
    "schema.ddl": `CREATE TABLE shop.customer (id INT PRIMARY KEY, name CHAR(3), boss INT REFERENCES shop.customer (id));
      CREATE TABLE orders (id BIGINT PRIMARY KEY, customer INT NOT NULL REFERENCES shop.customer (id),
        status VARCHAR(6) NOT NULL, total DECIMAL(9,2), notes STRUCT(a INT))`,
    "open.sql": `SELECT name, sum(total) FROM orders JOIN shop.customer c ON c.id = customer
      WHERE total > 99.95 AND status = 'open' GROUP BY name ORDER BY 2 LIMIT 10`,
    "broken.sql": "SELECT nothing FROM orders",
  });
  const folder = path();
  const rules = ["EveryOrderIsOpen", "CheckStatusFirst", "PushFilterIntoInnerJoin"].flatMap((name) => [
    "--rule",
    name,
  ]);
  const { stdout, stderr, status } = await costc(
    "verify",
    model,
    ...rules,
    "--queries",
    folder,
    "--schema",
    path("schema.ddl"),
  );
  expect(stderr).toMatch(/broken is left out/);
  expect(stdout).toMatch(
    /failed: rewrite EveryOrderIsOpen: it changes the rows\n\n +in a part of open\n\n +table orders/,
  );
  expect(stdout).toMatch(/to repeat: .* --queries \S+ --schema \S+\n/);
  expect(stdout).toMatch(/2 passed, 1 failed, 0 unverified/);
  expect(status).toBe(1);
  expect((await costc("verify", model, "--queries", folder)).stderr).toMatch(/no tables are given/);
});

test("two rewrites that settle on different plans are a warning", async () => {
  const verdicts = await verify(model, { rules: ["SingleInAsRange", "DropTripleNot"], effort: 0.1 });
  const stdout = formatRivals(verdicts).join("\n");
  expect(stdout).toMatch(
    /warning: SingleInAsRange and ConvertSingleIn \(std\/rewrites\/scalar.cost:\d+:\d+\) apply to one input[^]+ IN \([^]+with ConvertSingleIn first, as its name decides[^]+ = [^]+with SingleInAsRange first[^]+BETWEEN/,
  );
  expect(stdout).not.toMatch(/warning: DropTripleNot/);
  expect(verdicts.map(({ status }) => status)).toEqual(["passed", "passed"]);
});
