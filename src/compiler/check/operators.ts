import type * as syntax from "../../../grammar/syntax.js";
import type { BinaryOperator, Expression } from "../ir/expressions.js";
import type { Type } from "../ir/types.js";
import { type Context, failed } from "./context.js";
import { adapt, coerce, expectType, isBareZero, suggestConversion, unify } from "./expect.js";
import type { Scope } from "./scope.js";
import {
  aType,
  BOOL,
  commonType,
  COST,
  ERROR,
  fits,
  hasError,
  isOpaque,
  mentions,
  multiply,
  NUMBER,
  optionalOf,
  presentOf,
  showType,
} from "./types.js";

export function inferUnary(
  scope: Scope,
  node: syntax.Of<syntax.Expression, "unary">,
  hint?: Type,
): Expression {
  const { operator, span } = node;
  if (operator === "not") {
    return {
      kind: "unary",
      operator,
      operand: expectType(scope, node.operand, BOOL, "the operand of `not`"),
      type: BOOL,
      span,
    };
  }
  const operand = expectNumber(scope.context, scope.infer(node.operand, hint), "the operand of `-`");
  return { kind: "unary", operator, operand, type: operand.type, span };
}

/** A number of any dimension. */
export function expectNumber(context: Context, value: Expression, what: string): Expression {
  const present = presentOf(value.type);
  if (value.type.kind === "never")
    return context.error(value.span, `${what} comes from a list that is always empty`);
  return coerce(context, value, present.kind === "number" ? present : NUMBER, what);
}

export function inferBinary(
  scope: Scope,
  node: syntax.Of<syntax.Expression, "binary">,
  hint?: Type,
): Expression {
  const { context } = scope;
  const operator = node.operator.text as BinaryOperator;
  const what = `an operand of \`${operator}\``;
  const result = (left: Expression, right: Expression, type: Type): Expression => ({
    kind: "binary",
    operator,
    left,
    right,
    type,
    span: node.span,
  });
  switch (operator) {
    case "and":
    case "or":
      return result(
        expectType(scope, node.left, BOOL, what),
        expectType(scope, node.right, BOOL, what),
        BOOL,
      );
    case "^":
      return result(
        expectType(scope, node.left, NUMBER, what),
        expectType(scope, node.right, NUMBER, what),
        NUMBER,
      );
    case "*":
    case "/": {
      const [a, b] = [scope.infer(node.left), scope.infer(node.right)];
      const times = "what multiplies a cost";
      if (operator === "*" && isOpaque(b.type, "Cost"))
        return result(coerce(context, a, NUMBER, times), b, COST);
      if (operator === "*" && isOpaque(a.type, "Cost"))
        return result(a, coerce(context, b, NUMBER, times), COST);
      const [left, right] = [expectNumber(context, a, what), expectNumber(context, b, what)];
      if (left.type.kind !== "number" || right.type.kind !== "number") return result(left, right, ERROR);
      return result(left, right, multiply(left.type, right.type, operator === "/" ? -1 : 1));
    }
    case "??": {
      const left = scope.infer(node.left, hint && optionalOf(hint));
      if (left.type.kind !== "optional" && !hasError(left.type)) {
        context.warn(
          node.operator.span,
          `this default is never used: \`${context.textOf(left)}\` is ${aType(left.type)}, never \`none\``,
        );
      }
      const present = { ...left, type: presentOf(left.type) };
      const fallback = scope.infer(node.right, present.type.kind === "never" ? hint : present.type);
      const { type, values } = unify(context, [present, fallback], present.type, "the two sides of `??`");
      return result(left, values[1] ?? fallback, type);
    }
    default: {
      const computes = ["+", "-", "&"].includes(operator);
      const wanted = computes && hint ? presentOf(hint) : undefined;
      const first = scope.infer(node.left, wanted);
      const isOpen = mentions(first.type, ({ kind }) => kind === "never") || isBareZero(first);
      const second = scope.infer(node.right, isOpen ? wanted : first.type);
      const [left, right] = [adapt(first, second.type), adapt(second, first.type)];
      const type = commonType(left.type, right.type);
      if (hasError(left.type) || hasError(right.type)) return result(left, right, computes ? ERROR : BOOL);
      if (!type || !applies(operator, type)) return refuse(context, node, left, right, wanted);
      const never = [left, right].find((side) => side.type.kind !== "optional");
      if (never && (left.kind === "none" || right.kind === "none")) {
        context.warn(node.span, `\`${context.textOf(never)}\` is ${aType(never.type)}, never \`none\``);
      }
      return result(left, right, computes ? type : BOOL);
    }
  }
}

export function isOrdered(type: Type): boolean {
  return type.kind === "number" || type.kind === "string" || isOpaque(type, "Value");
}

function applies(operator: BinaryOperator, type: Type): boolean {
  switch (operator) {
    case "+":
      return ["number", "list", "string"].includes(type.kind) || isOpaque(type, "Cost");
    case "-":
      return type.kind === "number" || type.kind === "list";
    case "&":
    case "within":
      return type.kind === "list";
    case "==":
    case "!=":
      return !mentions(type, (part) => isOpaque(part, "Cost"));
    default:
      return isOrdered(type);
  }
}

function refuse(
  context: Context,
  node: syntax.Of<syntax.Expression, "binary">,
  left: Expression,
  right: Expression,
  wanted: Type | undefined,
): Expression {
  const operator = node.operator.text;
  const [a, b] = [showType(left.type), showType(right.type)];
  const message =
    operator === "+"
      ? `cannot add ${a} to ${b}`
      : operator === "-"
        ? `cannot subtract ${b} from ${a}`
        : operator === "&" || operator === "within"
          ? `\`${operator}\` needs two lists of one type, not ${a} and ${b}`
          : `cannot compare ${a} with ${b}`;
  // Blame the side that may be absent, or is not what is wanted, or lacks a unit, or is not a list.
  const tests: ((side: Expression) => boolean)[] = [
    ({ type }) => type.kind === "optional" && !["==", "!="].includes(operator),
    ({ type }) => wanted !== undefined && !fits(type, wanted),
    ({ type }) => type.kind !== "number" && type.kind !== "list",
    ({ type }) => fits(type, NUMBER),
  ];
  const decisive = tests.find((test) => test(left) !== test(right));
  const [odd, other] = decisive?.(left) ? [left, right] : [right, left];
  const help =
    operator === "within" && right.type.kind === "list" && fits(left.type, right.type.element)
      ? `did you mean \`${context.textOf(right)}.has(${context.textOf(left)})\`?`
      : operator === "&" && fits(left.type, BOOL)
        ? "did you mean `and`?"
        : suggestConversion(context, odd, presentOf(other.type), other);
  context.error(odd.span, message, { label: `this is ${aType(odd.type)}`, help });
  return failed(node.span);
}
