// How strong `verify` is: breaks each shipped rule in small ways. Each mutant must fail, or else right-mutants.ts
// must say why it is still a right rule.
//   npx tsx bench/mutants.ts [--seed 1] [--effort 1] [--rule NAME]... [--skip right|wrong]
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { checkModel } from "../src/compiler/check/index.js";
import type { RuleDeclaration, Span } from "../src/compiler/ir/declarations.js";
import type { Expression, Pattern } from "../src/compiler/ir/expressions.js";
import { verify } from "../src/verify/index.js";
import { formatProblem } from "../src/cli/text/verify.js";
import { RIGHT_MUTANTS } from "./right-mutants.js";

const MODEL = "std/models/duckdb";
const { values } = parseArgs({
  options: {
    seed: { type: "string", default: "1" },
    effort: { type: "string", default: "1" },
    rule: { type: "string", multiple: true },
    skip: { type: "string" },
  },
});

type Edit = readonly [span: Span, text: string];

function conjuncts(condition: Expression): Expression[] {
  const isAnd = condition.kind === "binary" && condition.operator === "and";
  return isAnd ? [...conjuncts(condition.left), ...conjuncts(condition.right)] : [condition];
}

/** Each join kind that a pattern leaves out, in place of those that it names. */
function otherKinds(pattern: Pattern | undefined, text: string): Edit[] {
  if (pattern?.kind === "bind") return otherKinds(pattern.pattern, text);
  if (pattern?.kind === "operator") return pattern.fields.flatMap((field) => otherKinds(field.pattern, text));
  if (!pattern || pattern.kind === "any" || pattern.type.kind !== "enum") return [];
  const named = text.slice(pattern.span.start, pattern.span.end);
  const others = pattern.type.declaration.members.filter((member) => !named.includes(member));
  return others.map((member) => [pattern.span, member]);
}

/** The tests for volatile and failing scalars that pick among a rule's conjuncts or definitions. */
function hazardTests({ span, module: { text } }: RuleDeclaration, guards: readonly Span[]): Span[] {
  const found = text.slice(span.start, span.end).matchAll(/not [\w.]+\.(isVolatile|canFail)/g);
  return [...found]
    .map(({ index, 0: test }) => ({
      ...span,
      start: span.start + index,
      end: span.start + index + test.length,
    }))
    .filter((test) => !guards.some(({ start, end }) => start === test.start && end === test.end));
}

function mutantsOf(rule: RuleDeclaration) {
  const { name, span, clauses, pattern } = rule;
  const { text } = rule.module;
  const guards = clauses
    .flatMap((clause) => (clause.kind === "when" ? conjuncts(clause.condition) : []))
    .map((guard) => guard.span);
  const removed = [...guards, ...hazardTests(rule, guards)].map((at): Edit => [at, "true"]);
  const kinds = otherKinds(pattern, text);
  return [...removed, ...kinds].map(([{ start, end }, replacement], i) => {
    const old = text.slice(start, end).replaceAll(/\s+/g, " ");
    const again = kinds.slice(0, Math.max(0, i - removed.length)).some(([, kind]) => kind === replacement);
    const change = replacement === "true" ? old : again ? `second ${replacement}` : replacement;
    const title = replacement === "true" ? `without ${old}` : `${replacement} in place of ${old}`;
    const source = text.slice(span.start, start) + replacement + text.slice(end, span.end);
    const isRight = RIGHT_MUTANTS.some((group) => group.mutants[name]?.includes(change));
    return { name: `${name}Mutant${i}`, title, isRight, source: source.replace(name, `${name}Mutant${i}`) };
  });
}

const mutants = (checkModel(MODEL).model?.modules ?? [])
  .flatMap((module) => module.declarations)
  .filter((declaration) => declaration.kind === "rewrite" || declaration.kind === "explore")
  .flatMap(mutantsOf);
const chosen = mutants
  .filter(
    ({ name }) => values.rule?.some((rule) => name === rule || name.startsWith(`${rule}Mutant`)) ?? true,
  )
  .filter(({ isRight }) => values.skip !== (isRight ? "right" : "wrong"));
const folder = mkdtempSync(join(tmpdir(), "costc-mutants-"));
try {
  const file = join(folder, "mutants.cost");
  // All of them, so that each gets the same effort whichever are run.
  writeFileSync(file, [`import "${MODEL}"`, ...mutants.map(({ source }) => source)].join("\n\n"));
  process.chdir(folder);
  const rules = chosen.map(({ name }) => name);
  const verdicts = await verify(file, {
    seed: Number(values.seed),
    effort: Number(values.effort),
    rules,
    brief: true,
  });
  const counts = { caught: 0, right: 0, missed: 0, "caught, though listed as right": 0 };
  for (const { name, title, isRight } of chosen) {
    const verdict = verdicts.find((each) => each.name === name);
    const caught = verdict?.status === "failed";
    const result = caught
      ? isRight
        ? "caught, though listed as right"
        : "caught"
      : isRight
        ? "right"
        : "missed";
    counts[result]++;
    console.log(`${result} (${verdict?.fired} firings) ${name}: ${title}`);
    if (verdict && (verdict.crash || (caught && isRight))) console.log(formatProblem(verdict, ""));
  }
  console.log(`${chosen.length} mutants:`, counts);
  if (counts.caught + counts.right < chosen.length) process.exitCode = 1;
} finally {
  rmSync(folder, { recursive: true });
}
