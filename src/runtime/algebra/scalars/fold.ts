import type { CompareOp, Scalar } from "../scalar.js";
import { isExactNumber, kindOfType, type SqlType } from "../types.js";
import type { Value } from "../value.js";
import { applyFunction, convert } from "./arithmetic.js";
import { mapOperands } from "./operands.js";
import { scalarColumns } from "./summary.js";
import { like } from "./text.js";
import { traitsOf, typeOf } from "./typing.js";
import { asBool, boolValue, compareValues, computed } from "./values.js";

const NULL: Scalar = { kind: "Null", type: "boolean" };

function literal(value: Value | undefined): Scalar | undefined {
  return value && { kind: "Literal", value };
}

function truth(known: boolean | undefined): Scalar | undefined {
  return known === undefined ? undefined : literal(boolValue(known));
}

function isNull(scalar: Scalar): boolean {
  const { kind } = scalar;
  return kind === "Null" || (kind === "Cast" && isNull(scalar.a));
}

/** Whether an operator holds of two values in this order. */
export function satisfies(op: CompareOp, order: number): boolean {
  switch (op) {
    case "Eq":
    case "Same":
      return order === 0;
    case "Ne":
      return order !== 0;
    case "Lt":
      return order < 0;
    case "Le":
      return order <= 0;
    case "Gt":
      return order > 0;
    case "Ge":
      return order >= 0;
  }
}

function compare(op: CompareOp, a: Scalar, b: Scalar): boolean | undefined {
  if (a.kind !== "Literal" || b.kind !== "Literal") return undefined;
  const order = compareValues(a.value, b.value);
  const unordered = (a.value.byLocale ?? b.value.byLocale) && op !== "Eq" && op !== "Same" && op !== "Ne";
  return order === undefined || (unordered && order !== 0) ? undefined : satisfies(op, order);
}

/** A result as a constant of its expression's type. Text is ordered as the text that it came from. */
function typed(result: Value | undefined, type: SqlType, from: readonly Value[]): Scalar | undefined {
  const value = result && convert(result, type);
  if (!value) return undefined;
  const byLocale = value.kind === "string" && from.some((operand) => operand.byLocale);
  return literal(computed(byLocale ? { ...value, byLocale } : value, type));
}

/** The constant that a scalar of constant operands comes to, in its type. A cast to a number stays. */
export function fold(scalar: Scalar): Scalar | undefined {
  switch (scalar.kind) {
    case "Not":
      if (scalar.a.kind !== "Literal") return isNull(scalar.a) ? NULL : undefined;
      return scalar.a.value.kind === "boolean" ? truth(!asBool(scalar.a.value)) : undefined;
    case "IsNull":
      return scalar.a.kind === "Literal" ? truth(false) : isNull(scalar.a) ? truth(true) : undefined;
    case "Compare": {
      const { op, a, b } = scalar;
      if (!isNull(a) && !isNull(b)) return truth(compare(op, a, b));
      return op === "Same" ? fold({ kind: "IsNull", a: isNull(a) ? b : a }) : NULL;
    }
    case "Between": {
      if (scalar.a.kind !== "Literal") return isNull(scalar.a) ? NULL : undefined;
      const [above, below] = [compare("Ge", scalar.a, scalar.low), compare("Le", scalar.a, scalar.high)];
      return above === undefined || below === undefined ? undefined : truth(above && below);
    }
    case "In": {
      const { a, items } = scalar;
      if (a.kind !== "Literal") return isNull(a) && items.length > 0 ? NULL : undefined;
      const found = items.filter((item) => !isNull(item)).map((item) => compare("Eq", a, item));
      if (found.includes(undefined)) return undefined;
      return found.includes(true) ? truth(true) : found.length < items.length ? NULL : truth(false);
    }
    case "Like":
      if (isNull(scalar.a) || isNull(scalar.b)) return NULL;
      return scalar.a.kind === "Literal" && scalar.b.kind === "Literal"
        ? truth(like(scalar.a.value, scalar.b.value))
        : undefined;
    case "Cast":
      if (scalar.a.kind !== "Literal" || isExactNumber(kindOfType(scalar.type))) return undefined;
      return typed(scalar.a.value, scalar.type, []);
    case "Function": {
      const values: Value[] = [];
      for (const argument of scalar.arguments) {
        if (argument.kind !== "Literal") return undefined;
        values.push(argument.value);
      }
      const { folds, type } = traitsOf(scalar);
      return folds ? typed(applyFunction(scalar.name, values), type, values) : undefined;
    }
    default:
      return undefined;
  }
}

/** A scalar as near to a constant as it gets. */
function reduce(scalar: Scalar): Scalar {
  const inner = mapOperands(scalar, reduce);
  const is =
    (wanted: boolean) =>
    (term: Scalar): boolean =>
      term.kind === "Literal" && asBool(term.value) === wanted;
  switch (inner.kind) {
    case "Cast":
      return (inner.a.kind === "Literal" && typed(inner.a.value, inner.type, [])) || inner;
    case "And":
    case "Or": {
      const decisive = inner.kind === "Or";
      if (inner.terms.some(is(decisive))) return truth(decisive) ?? inner;
      return (inner.terms.every(is(!decisive)) && truth(!decisive)) || inner;
    }
    case "Case": {
      const taken = inner.conditions.findIndex((condition) => !is(false)(condition) && !isNull(condition));
      const result = inner.results.at(taken);
      // A number or a text as a condition is left to the engine, which may take it for false.
      const decided = inner.conditions.slice(taken, taken + 1).every(is(true));
      return (decided && result?.kind === "Literal" && typed(result.value, typeOf(inner), [])) || inner;
    }
    default:
      return fold(inner) ?? inner;
  }
}

/** A constant scalar's value; `undefined` for NULL, and where only the engine can say. */
export function evaluate(scalar: Scalar): Value | undefined {
  if (scalar.kind === "Literal") return scalar.value;
  if (scalar.kind === "Ref" || scalarColumns(scalar).length > 0) return undefined;
  const reduced = reduce(scalar);
  return reduced.kind === "Literal" ? reduced.value : undefined;
}
