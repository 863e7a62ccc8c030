import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { beforeAll, describe, expect, test } from "vitest";
import { checkModel } from "../../src/compiler/check/index.js";
import { loadModel } from "../../src/compiler/load/index.js";
import { type Verdict, verify, verifyPlanner } from "../../src/verify/index.js";
import { formatProblem } from "../../src/cli/text/verify.js";
import type { Join } from "../../src/runtime/algebra/operators.js";
import type { Facts, Planner } from "../../src/runtime/planner.js";
import { describeShared, shared } from "../support/shared.js";

const fixture = (name: string) => fileURLToPath(new URL(name, import.meta.url));
const namesIn = (path: string) => readFileSync(path, "utf8").match(/(?<=^(rewrite|explore) )\w+/gm)!;

describe("planted mistakes", () => {
  const rules = namesIn(fixture("mistakes.cost"));
  let verdicts: readonly Verdict[];
  beforeAll(async () => {
    verdicts = await verify(fixture("mistakes.cost"), { rules });
  });
  const verdictOf = (rule: string) => verdicts.find(({ name }) => name === rule)!;

  test.each(rules)("%s fails, on a few rows", (rule) => {
    const { status, counterexample } = verdictOf(rule);
    expect(status).toBe("failed");
    expect(counterexample!.tables.flatMap(({ rows }) => rows).length).toBeLessThanOrEqual(6);
  });

  test("a report has the place, the tables, both queries and both results", () => {
    const report = formatProblem(verdictOf("WrongFilterIntoPaddedSide"), "costc verify …");
    expect(report).toMatch(/^test\/verify\/mistakes.cost:6:\d+ failed: rewrite WrongFilterIntoPaddedSide/);
    expect(report).toMatch(
      /table \w+[^]+before\n +SELECT[^]+LEFT JOIN[^]+gives[^]+\(no rows\)[^]+after\n +SELECT[^]+gives/,
    );
  });

  test("a plan with no meaning, a lost failure and a needed setting are named", () => {
    expect(verdictOf("WrongApplyAsJoin").counterexample!.problem).toMatch(
      /reads the column .+ where no input/,
    );
    expect(verdictOf("WrongSingleAsLeft").counterexample!.problem).toMatch(/must fail/);
    expect(verdictOf("WrongLongListAsRange").counterexample!.settings).toHaveProperty("wrongListSize");
  });

  test("a rule alone meets the same inputs", async () => {
    const [alone] = await verify(fixture("mistakes.cost"), { rules: ["WrongOffsetTwice"] });
    expect(alone).toEqual(verdictOf("WrongOffsetTwice"));
  });
});

describe("mistakes that need rare inputs", () => {
  const rules = namesIn(fixture("rare-mistakes.cost"));
  let verdicts: readonly Verdict[];
  beforeAll(async () => {
    verdicts = await verify(fixture("rare-mistakes.cost"), { rules, brief: true });
  });

  test.each(rules)("%s fails", (rule) => {
    expect(verdicts.find(({ name }) => name === rule)!.status).toBe("failed");
  });

  test.each([
    ["WrongRepeatedConjunct", /how often a volatile[^]+gives, in \d+% of its runs/],
    ["WrongTermMoved", /it makes the query fail[^]+fails\n +Out of Range Error/],
    ["WrongDivisionByOne", /changes the type of v from double to integer/],
    ["WrongLargeLimitOfGroups", /… 25\d times, each with 1 more in [^]+… 25\d rows in all/],
  ])("the report on %s says what differs", async (rule, report) => {
    const [verdict] = await verify(fixture("rare-mistakes.cost"), { rules: [rule] });
    expect(formatProblem(verdict!, "")).toMatch(report);
  });
});

test("sound rules pass, and one that never fires is unverified", async () => {
  const rules = namesIn(fixture("sound.cost"));
  const verdicts = await verify(fixture("sound.cost"), { rules, effort: 0.1, brief: true });
  expect(Object.fromEntries(verdicts.map(({ name, status }) => [name, status]))).toEqual(
    Object.fromEntries(rules.map((name) => [name, name === "NeverFires" ? "unverified" : "passed"])),
  );
});

test("every shipped rule fires and passes", async () => {
  const seen = new Set<string>();
  for (const model of ["duckdb", "hive", "spark", "calcite", "cout"]) {
    const { rules } = (await loadModel(model)).model;
    const fresh = rules
      .filter(({ name, kind }) => kind !== "enforcer" && !seen.has(name))
      .map(({ name }) => name);
    const verdicts = await verify(model, { rules: seen.size > 0 ? fresh : undefined, effort: 0.1 });
    expect(
      verdicts.filter(({ status }) => status !== "passed").map((verdict) => formatProblem(verdict, "")),
    ).toEqual([]);
    expect(verdicts.map(({ name }) => name)).toEqual(expect.arrayContaining(fresh));
    for (const name of fresh) seen.add(name);
  }
});

test("an unknown rule is refused with a suggestion", async () => {
  await expect(verify("cout", { rules: ["notNul"] })).rejects.toMatchObject({
    help: "did you mean `notNull`?",
  });
});

describe("planted facts", () => {
  type Lie = (root: Join, planner: Planner) => Partial<Facts> | false;
  const lies: Record<string, Lie> = {
    // Two unmatched right rows are both NULL in the left key.
    unique: (root, planner) =>
      root.joinKind === "Full" && {
        unique: (columns) =>
          columns.length > 0 && planner.facts({ ...root, joinKind: "Left" }).unique(columns),
      },
    notNull: (root, planner) => root.joinKind === "Left" && { notNull: planner.facts(root.right).notNull },
    holds: (root) => root.joinKind === "Left" && { holds: root.on },
    wholeTable: (root, planner) =>
      root.kind === "Limit" && { wholeTable: planner.facts(root.input).wholeTable },
  };

  test.each(Object.entries(lies))("a wrong %s is caught", async (fact, lie) => {
    const honest = await loadModel("cout");
    const planner: Planner = Object.create(honest, {
      facts: {
        value: (root) => {
          const facts = honest.facts(root);
          const { columns, free, notNull, holds, wholeTable } = facts;
          return {
            columns,
            free,
            notNull,
            holds,
            wholeTable,
            unique: (c) => facts.unique(c),
            ...lie(root, honest),
          };
        },
      },
    });
    const [verdict] = await verifyPlanner(checkModel("std/models/cout").model!, planner, {
      rules: [fact],
      effort: 4,
      brief: true,
    });
    expect(verdict!.counterexample?.problem).toMatch(/^the planner claims that /);
  });
});

describeShared("shared cases", () => {
  test("a filter pushed into a padded side is caught", async () => {
    const [verdict] = await verify(shared("cases/models/unsound-pushdown.cost"), {
      rules: ["PushFilterIntoPaddedSide"],
    });
    expect(verdict!.status).toBe("failed");
  });

  test("rules that are wrong in rare cases are caught", async () => {
    const file = shared("cases/models/unsound-in-rare-cases.cost");
    const verdicts = await verify(file, { rules: namesIn(file), brief: true });
    expect(verdicts.map(({ status }) => status)).toEqual(["failed", "failed", "failed", "failed"]);
  });

  test("a user's physical operator passes", async () => {
    const [verdict] = await verify(shared("cases/models/group-join.cost"), { rules: ["GroupJoin"] });
    expect(verdict!.status).toBe("passed");
  });
});
