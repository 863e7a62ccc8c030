import { bindCollate, bindConstant, bindParameter, bindPhrase } from "./phrases.js";
import type { Conjuncts, Scalar } from "../../runtime/algebra/scalar.js";
import { isVolatile, operandsOf } from "../../runtime/algebra/scalars/index.js";
import { conjunctsOf, filter, NULL } from "../build.js";
import { columnsIn } from "../columns.js";
import { hasSubquery, splitAnd } from "../parse/children.js";
import type { Expression, Of } from "../parse/syntax.js";
import { LIMITS } from "../source.js";
import { inBranch } from "./branches.js";
import { bindCall } from "./calls.js";
import type { Scope, Truth } from "./context.js";
import { builtin } from "./functions.js";
import { bindCast, bindInterval } from "./literals.js";
import { bindName } from "./names.js";
import { bindCondition, bindOperator, choice, comparison } from "./operators.js";
import { bindArraySubquery, bindScalarSubquery, bindSemiJoin, bindTest } from "./subqueries.js";

const sizes = new WeakMap<Scalar, number>();

/** Some forms repeat an operand, and nesting them multiplies the size without taking more text. */
function sizeOf(scalar: Scalar): number {
  const operands = operandsOf(scalar);
  if (operands.length === 0) return 1;
  const size = sizes.get(scalar) ?? operands.reduce((sum, operand) => sum + sizeOf(operand), 1);
  sizes.set(scalar, size);
  return size;
}

export function bindExpression(scope: Scope, expression: Expression, truth: Truth): Scalar {
  const scalar = translate(scope, expression, truth);
  if (sizeOf(scalar) > LIMITS.expressionSize)
    throw scope.binder.source.pastLimit(
      expression.at,
      "this expression has too many terms",
      "expressionSize",
    );
  return scalar;
}

function translate(scope: Scope, expression: Expression, truth: Truth): Scalar {
  const { binder } = scope;
  switch (expression.kind) {
    case "name":
      return bindName(scope, expression.parts, expression.at);
    case "operand":
      return scope.operands?.[expression.index] ?? NULL;
    case "null":
      return NULL;
    case "literal":
      return bindConstant(scope, expression);
    case "parameter":
      return bindParameter(expression);
    case "phrase":
      return bindPhrase(scope, expression);
    case "collate":
      return bindCollate(scope, expression);
    case "array":
      return bindArraySubquery(scope, expression);
    case "operator":
      return bindOperator(scope, expression, truth);
    case "call":
      return bindCall(scope, expression);
    case "case":
      return bindCase(scope, expression);
    case "cast":
      return bindCast(binder, expression, binder.expression(scope, expression.operand));
    case "interval":
      return bindInterval(binder, expression, binder.expression(scope, expression.amount));
    case "row":
      return bindRow(scope, expression);
    case "subquery":
      return bindScalarSubquery(scope, expression);
    case "exists":
    case "any":
      return bindTest(scope, expression, truth);
  }
}

function bindRow(scope: Scope, { items, at }: Of<"row">): Scalar {
  const { binder } = scope;
  const { dialect } = binder;
  if (!dialect.functions.has("row")) {
    const call = { kind: "call", name: "struct", arguments: items, at } as const;
    return bindCall(scope, dialect.respell?.(call) ?? call);
  }
  return builtin(
    dialect,
    "row",
    items.map((item) => binder.expression(scope, item)),
  );
}

function bindCase(scope: Scope, { subject, tests, results }: Of<"case">): Scalar {
  const { binder } = scope;
  const value = subject && binder.expression(scope, subject);
  if (value && tests.length > 1 && isVolatile(value)) return bindDrawnCase(scope, value, tests, results);
  const conditions: Scalar[] = [];
  for (const test of tests) {
    const inner = inBranch(scope, test, conditions);
    conditions.push(
      value
        ? comparison(binder.dialect, "Eq", value, binder.expression(inner, test))
        : bindCondition(inner, test, "true"),
    );
  }
  const values = results.map((result, at) => {
    const inner = hasSubquery(result)
      ? inBranch(scope, result, conditions.slice(0, at), conditions[at])
      : scope;
    return binder.expression(inner, result);
  });
  return choice(binder.dialect, conditions, values);
}

/** A volatile subject is written once, so that it is drawn as often as in the query. */
function bindDrawnCase(
  scope: Scope,
  subject: Scalar,
  tests: readonly Expression[],
  results: readonly Expression[],
): Scalar {
  const parts = [...tests, ...results].map((part) =>
    scope.binder.expression(inBranch(scope, part, [subject]), part),
  );
  const operands = [subject, ...parts];
  const arms = tests.flatMap((_, at) => [" WHEN ", 1 + at, " THEN ", 1 + tests.length + at]);
  return builtin(scope.binder.dialect, "case", operands, [
    "CASE ",
    0,
    ...arms,
    " ELSE ",
    operands.length - 1,
    " END",
  ]);
}

export function bindConjuncts(scope: Scope, expressions: readonly Expression[]): Conjuncts {
  return expressions.flatMap((expression) =>
    conjunctsOf(scope.stage.restate(bindCondition(scope, expression, "true"))),
  );
}

/** Adds WHERE, HAVING or QUALIFY to the scope's stage: the plain conjuncts, and then each with a subquery. */
export function bindFilter(scope: Scope, condition: Expression | undefined): void {
  const conjuncts = condition ? splitAnd(condition) : [];
  const keep = (expressions: readonly Expression[]): void => {
    const where = bindConjuncts(scope, expressions);
    scope.stage.add({ reads: columnsIn(where), over: (input) => filter(input, where) });
  };
  keep(conjuncts.filter((conjunct) => !hasSubquery(conjunct)));
  for (const conjunct of conjuncts.filter(hasSubquery)) if (!bindSemiJoin(scope, conjunct)) keep([conjunct]);
}
