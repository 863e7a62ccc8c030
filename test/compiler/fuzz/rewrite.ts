import { lexer } from "../../../grammar/tokens.js";
import { fits, showType } from "../../../src/compiler/check/types.js";
import type { Module } from "../../../src/compiler/ir/declarations.js";
import type { Expression } from "../../../src/compiler/ir/expressions.js";
import { descendantsOf, expressionsOf } from "../../../src/compiler/ir/tree.js";
import type { Random } from "./mutate.js";

// prettier-ignore
const AWKWARD_NAMES = [
  "class", "constructor", "__proto__", "toString", "m", "rt", "node", "params", "planning", "at", "undefined", "eval",
  "arguments", "await", "new", "name", "kind", "length", "subject", "present", "model", "Math", "Object", "Params",
  "Context", "Rel", "Planner", "Array", "Map", "Infinity", "Symbol", "Record", "String",
];

/** Forms with the type of `x`. `y` is another expression of that type, and `c` a Bool. */
const ANY_TYPE = [
  "y",
  "(if c then x else y)",
  "(if true then x else x)",
  "([x, y].first ?? x)",
  "((if c then none else x) ?? y)",
  "(none ?? x)",
  "([].first ?? x)",
  "(x ?? y)",
  "((x ?? none) ?? y)",
  "(([x].first ?? none) ?? y)",
  "(if [x] + [none] == [] then y else x)",
  "{ a: x, b: [] }.a",
  "({ a: y, b: none } with { a: x }).a",
  "(case x { it => it })",
  "(case [x] { [] => y, [it] if c => it, _ => x })",
  "(case [x].last { none => y, it => it })",
  "{ let it = x let _it = none return it }",
  "(if x == y then x else y)",
  "(if x == none then y else x)",
  "([x].map((it, i) => it).find(it => [y].has(it)) ?? x)",
  "(([x] + [] - [y] & [x]).distinct.first ?? x)",
  "([{ a: x }].first?.a ?? y)",
  "([x, none].flatMap(it => it).last ?? x)",
  "(case 1 { 1 | 2 => x, 1 => y, _ => x })",
  "(case Inner { Left => y, Inner => x, Inner => y, _ => x })",
  "(case Null { Not(_) => y, _ => x })",
  '(if "a" == "b" or 1 == 2 or Inner == Left or true != false then y else x)',
  "(case none { none => x, _ => y })",
];

const BY_TYPE: Record<string, readonly string[]> = {
  Number: [
    "-x",
    "- -x",
    "(-x) ^ 2",
    "x ^ -y",
    "[x, y].sum",
    "([x].max ?? 0)",
    "[[], [x]].flatMap(it => it).product",
    "min(x, 0, y)",
    "(x * 1s / 1ms)",
    "[].size",
  ],
  Bool: [
    "not not x",
    "(x is true)",
    "(x is true | true | false)",
    "(x is _)",
    "(x == y != c)",
    "(x and x or not x)",
    "(case x { true => y, false => c })",
    "[].any(it => x)",
    "([] within [] and x)",
    "false",
  ],
  Scalar: [
    "Not(x)",
    "(case x { Not(_) | Null | Not(Null) => x, Not(a) => a, _ => y })",
    "And([])",
    "(case x { Ref(_) | Null => x, Null => y, Not(Not(_) | Null) => y, _ => x })",
    "(if x is Null and x is Not then x else y)",
  ],
  Rel: [
    "Filter(input: x, where: [])",
    "(case x { j @ Join(kind: Inner | Left) => j with { mark: none }, Join(kind: Inner) => y, _ => x })",
    "(if x is Scan or x is Filter(input: Scan) then x else y)",
  ],
};

/** A change that keeps a file well typed more often than not, so that it reaches the emitter. */
export function rewrite(module: Module, { below, pick }: Random): string {
  const { text } = module;
  if (below(5) === 0) {
    const names = lexer
      .tokenize(text)
      .tokens.map(({ image }) => image)
      .filter((image) => /^[A-Za-z]\w*$/.test(image));
    const name = pick(names);
    const alike = AWKWARD_NAMES.filter((other) => /^[A-Z]/.test(other) === /^[A-Z]/.test(name));
    return text.replace(new RegExp(`\\b${name}\\b`, "g"), pick(alike));
  }
  const parts = descendantsOf(expressionsOf(pick(module.declarations))).filter(
    ({ kind }) => kind !== "lambda",
  );
  if (parts.length === 0) return text;
  const target = pick(parts);
  const textOf = (part: Expression | undefined) =>
    part ? `(${text.slice(part.span.start, part.span.end)})` : "true";
  const values: Record<string, string> = {
    x: textOf(target),
    y: textOf(pick(parts.filter(({ type }) => fits(type, target.type)))),
    c: textOf(pick(parts.filter(({ type }) => type.kind === "bool"))),
  };
  const special = BY_TYPE[showType(target.type)];
  const form = pick(special && below(2) === 0 ? special : ANY_TYPE).replace(
    /\b[xyc]\b/g,
    (name) => values[name]!,
  );
  return `${text.slice(0, target.span.start)}(${form})${text.slice(target.span.end)}`;
}
