import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { formatDiagnostics } from "../../../src/compiler/diagnostics.js";
import { emitModel } from "../../../src/compiler/build/typescript.js";
import { modelOf } from "../../runtime/support.js";
import { typeErrors } from "../../support/typescript.js";
import { checkTexts, here } from "../check/support.js";
import { randomSource, SCALE, SEED } from "../fuzz/mutate.js";
import { Generator } from "./generate.js";
import { ENUMS, plain, show } from "./types.js";

const FUNCTIONS = 150;
const CALLS = 3;

const programs = Array.from({ length: SCALE }, (_, run) => {
  const generator = new Generator(randomSource(SEED * 1000 + run));
  const functions = Array.from({ length: FUNCTIONS }, (_fn, i) => generator.addFunction(1 + (i % 4)));
  const cases = functions.map((fn) => ({
    fn,
    calls: Array.from({ length: CALLS }, () => generator.callOf(fn, [], 1)),
  }));
  const text = ['import "std/models/cout"', ENUMS, ...functions.map((fn) => fn.text)].join("\n");
  return { cases, text };
});

test.each(programs)("random well-typed functions pass strict tsc (%#)", ({ text }) => {
  const { model, diagnostics } = checkTexts({ main: text });
  expect(formatDiagnostics(diagnostics.filter(({ severity }) => severity === "error"))).toBe("");
  const files = emitModel(model!, { outDir: here("out") });
  expect(typeErrors(new Map(files.map((file) => [join(here("out"), file.path), file.text])))).toBe("");
});

test.each(programs)("random well-typed functions compute their values (%#)", async ({ cases, text }) => {
  // A param is computed without a query, and hands each result to an extern function.
  const params = cases.map(({ fn, calls }) => [
    `extern fn ${fn.name}_gave(results: [${show(fn.returns)}]): Bool from "./probe.ts"`,
    `param ${fn.name}_ran = ${fn.name}_gave([${calls.map((call) => call.text).join(", ")}])`,
  ]);
  const probe = cases.map(
    ({ fn }) => `export const ${fn.name}_gave = (r) => !!results.set("${fn.name}", r);`,
  );
  const results = new Map();
  vi.stubGlobal("results", results);
  onTestFinished(() => void vi.unstubAllGlobals());
  (await modelOf([text, ...params.flat()].join("\n"), { "probe.ts": probe.join("\n") })).params();
  for (const { fn, calls } of cases) {
    for (const [i, call] of calls.entries()) {
      expect(plain(fn.returns, results.get(fn.name)[i]), `${fn.text}\n${call.text}`).toEqual(
        plain(fn.returns, call.run({})),
      );
    }
  }
});

test("the least and the greatest, equality, and an enum's name in a pattern", async () => {
  const truths = [
    '["b", "c", "a"].max == "c" and ["b", "10", "9"].min == "10"',
    "[[1, ln(-1), 2].max, [1, ln(-1), 0].min].all(n => n != n)",
    '{ id: 1, type: "a", source: 2 } == { id: 1, type: "a", source: 2 }',
    "{ kind: [1] } == { kind: [1] } and { kind: [1] } != { kind: [2] }",
    "Side.Near is Side.Near and not (Side.Far is Side.Near | Left)",
    "Limit.Low is Limit.Low",
    '["a"].flatMap(x => (if x == "a" then x else none) ?? none) + [] == ["a"]',
  ];
  const params = truths.map((truth, i) => `param p${i} = ${truth}`);
  const planner = await modelOf(
    ['import "std/models/cout"', ENUMS, "enum Limit { Low }", ...params].join("\n"),
  );
  expect(truths.filter((_, i) => planner.params()[`p${i}`] !== true)).toEqual([]);
});
