import type { BinaryOperator, Expression } from "../ir/expressions.js";
import { descendantsOf } from "../ir/tree.js";
import type { Frame } from "./scope.js";

// The opposite of a condition, as a person would write it.

const OPPOSITES: Partial<Record<BinaryOperator, BinaryOperator>> = {
  "==": "!=",
  "!=": "==",
  "<": ">=",
  "<=": ">",
  ">": "<=",
  ">=": "<",
};

/** It has a `not` only where no operator says the same. */
export function negate(e: Expression, frame: Frame): Expression {
  const denied: Expression = { kind: "unary", operator: "not", operand: e, type: e.type, span: e.span };
  if (frame.sites) return denied;
  if (e.kind === "unary") return e.operand;
  if (e.kind === "listMethod" && (e.method === "isEmpty" || e.method === "nonEmpty"))
    return { ...e, method: e.method === "isEmpty" ? "nonEmpty" : "isEmpty" };
  if (e.kind === "binary" && (e.operator === "and" || e.operator === "or")) {
    const operator = e.operator === "and" ? "or" : "and";
    return { ...e, operator, left: negate(e.left, frame), right: negate(e.right, frame) };
  }
  const opposite = e.kind === "binary" ? OPPOSITES[e.operator] : undefined;
  if (
    e.kind === "binary" &&
    opposite &&
    (!isOrdering(e) || (isOrdered(e.left, frame) && isOrdered(e.right, frame)))
  )
    return { ...e, operator: opposite };
  return denied;
}

/** Whether it says `not (a < b)`, which `a >= b` cannot replace where a NaN may occur. */
export function deniesOrdering(e: Expression): boolean {
  return descendantsOf([e]).some((part) => part.kind === "unary" && isOrdering(part.operand));
}

function isOrdering(e: Expression): boolean {
  return e.kind === "binary" && ["<", "<=", ">", ">="].includes(e.operator);
}

/** It is less than, equal to or greater than any other value of which this is true. */
function isOrdered(e: Expression, frame: Frame): boolean {
  if (e.type.kind === "string" || isFinite(e, frame)) return true;
  const isSimple = e.kind === "binary" && ["+", "-", "*"].includes(e.operator);
  return isSimple && isFinite(e.left, frame) && isFinite(e.right, frame);
}

/** The runtime refuses params and estimates that are not. */
function isFinite(e: Expression, frame: Frame): boolean {
  if (e.type.kind !== "number") return false;
  const value = e.kind === "local" ? frame.lets.get(e.local) : undefined;
  if (value) return isFinite(value, frame);
  if (e.kind === "number") return Number.isFinite(e.value);
  return e.kind === "param" || e.kind === "metadata" || (e.kind === "listMethod" && e.method === "size");
}

/** The opposite of the conditions of a pattern, which are equalities, calls, and alternatives of those. */
export function negation(conditions: readonly string[]): string {
  return conditions.map(negateTest).join(" || ") || "false";
}

function negateTest(test: string): string {
  for (const [operator, opposite] of [
    [" === ", " !== "],
    [" !== ", " === "],
  ] as const) {
    const sides = splitAt(operator, test);
    if (sides.length === 2) return sides.join(opposite);
  }
  if (!test.startsWith("(") || /\.is\("\w+"\)$/.test(test)) return `!${test}`;
  const alternatives = splitAt(" || ", test.slice(1, -1));
  return `(${alternatives.map((each) => `(${negation(splitAt(" && ", each))})`).join(" && ")})`;
}

/** Splits code at an operator that stands outside all parentheses and strings. */
function splitAt(operator: string, code: string): string[] {
  const parts = [""];
  let depth = 0;
  for (const token of code.match(/"(?:[^"\\]|\\.)*"| (?:\|\||&&|[=!]==) |./gs) ?? []) {
    depth += token === "(" ? 1 : token === ")" ? -1 : 0;
    if (depth === 0 && token === operator) parts.push("");
    else parts[parts.length - 1] += token;
  }
  return parts;
}
