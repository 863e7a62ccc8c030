// The rules of typing that several systems follow.
import type { Scalar } from "../runtime/algebra/scalar.js";
import type { Safety, TypeRule } from "../runtime/algebra/scalars/functions.js";
import { canonicalType } from "../runtime/algebra/spellings.js";
import {
  decimalType,
  isMoment,
  isNumber,
  MOST_DIGITS,
  type SqlType,
  type Type,
  typeNamed,
  UNKNOWN,
} from "../runtime/algebra/types.js";

/** An exact number's digits before and after its point; NaN where its type does not say. */
export function digitsOf({ precision = NaN, scale = NaN }: Type): { whole: number; scale: number } {
  return { whole: precision - scale, scale };
}

/** `unknown` past the most digits, where each system gives up something else. */
function exactType(whole: number, scale: number): SqlType {
  return whole + scale <= MOST_DIGITS ? decimalType(whole + scale, scale) : UNKNOWN;
}

export function widerInteger(a: Type, b: Type): SqlType {
  return a.unsigned !== b.unsigned ? UNKNOWN : (a.bits ?? 0) >= (b.bits ?? 0) ? a.name : b.name;
}

export function widerExact(a: Type, b: Type): SqlType {
  if (a.kind === "integer" && b.kind === "integer") return widerInteger(a, b);
  const [x, y] = [digitsOf(a), digitsOf(b)];
  return exactType(Math.max(x.whole, y.whole), Math.max(x.scale, y.scale));
}

/** A literal as the query wrote it, which some systems fit to its neighbours. */
export function isWritten(operand: Scalar | undefined, kind: "string" | "integer"): boolean {
  return operand?.kind === "Literal" && operand.value.kind === kind && !operand.value.computed;
}

export function numberOf(operand: Scalar | undefined): number | undefined {
  return operand?.kind === "Literal" && operand.value.kind === "integer" ? operand.value.number : undefined;
}

/** The type of a choice, given that of two numbers. `adapts` tells the operands that take the type of the rest. */
export function choosing(
  numbers: (a: Type, b: Type) => SqlType,
  adapts: (operand: Scalar | undefined, others: readonly Type[]) => boolean = () => false,
): TypeRule {
  const common = (a: Type, b: Type): SqlType => {
    if (a.kind === "string" && b.kind === "string") return "varchar";
    if (a === b) return a.name;
    if (isNumber(a.kind) && isNumber(b.kind)) return numbers(a, b);
    if (isMoment(a.kind) && isMoment(b.kind))
      return a.kind === "date" ? b.name : b.kind === "date" ? a.name : UNKNOWN;
    return UNKNOWN;
  };
  return (types, operands) => {
    const given = types.flatMap((type, at) =>
      operands[at]?.kind === "Null" ? [] : [{ type, operand: operands[at] }],
    );
    const firm = [
      ...new Set(given.filter(({ operand }) => operand?.kind !== "Literal").map(({ type }) => type)),
    ];
    const [first, ...rest] = new Set(
      given.filter(({ operand }) => !adapts(operand, firm)).map(({ type }) => type),
    );
    return first ? [first, ...rest].reduce((a, b) => typeNamed(common(a, b)), first).name : UNKNOWN;
  };
}

/** The type of an operand. */
export function operand(index: number): TypeRule {
  return (types) => types[index]?.name ?? UNKNOWN;
}

/** A rule for operands that are all numbers. */
export function ofNumbers(rule: SqlType | ((first: Type, operands: readonly Scalar[]) => SqlType)): TypeRule {
  return ([first, ...rest], operands) => {
    if (!first || ![first, ...rest].every(({ kind }) => isNumber(kind))) return UNKNOWN;
    return typeof rule === "string" ? rule : rule(first, operands);
  };
}

/** An element of a list, or a value of a map. */
export const elementOf: TypeRule = ([type]) => {
  const part = type?.base === "list" || type?.base === "map" ? type.parts?.at(-1) : undefined;
  return part ? canonicalType(part.type) : UNKNOWN;
};

export const fieldOf: TypeRule = ([type], [, name]) => {
  const wanted =
    name?.kind === "Literal" && type?.base === "struct" ? name.value.text.toLowerCase() : undefined;
  const field = type?.parts?.find((part) => part.name.toLowerCase() === wanted);
  return field ? canonicalType(field.type) : UNKNOWN;
};

/** Arithmetic is safe in floating point, and where the result has room for every digit. */
export function hasRoom(operator: "+" | "*"): Safety {
  return (types, result) => {
    if (!types.every(({ kind }) => isNumber(kind))) return false;
    if (result.kind !== "decimal") return result.kind === "double";
    const [x = NaN, y] = types.map((type) => digitsOf(type).whole);
    return digitsOf(result).whole >= (y === undefined ? x : operator === "*" ? x + y : Math.max(x, y) + 1);
  };
}

/** Only a divisor of 0 fails, or of -1 below the least integer. */
export const byPositive: Safety = (types, _, [, divisor]) =>
  types.every(({ kind }) => isNumber(kind)) &&
  divisor?.kind === "Literal" &&
  (divisor.value.number ?? 0) >= 1;

/** A sum cannot overflow if its type is wider than its operand's by more digits than a table has rows. */
export const sumHasRoom: Safety = ([type], result) =>
  type !== undefined &&
  isNumber(type.kind) &&
  (result.kind === "double" ||
    result.precision === undefined ||
    result.precision - (type.precision ?? NaN) >= 9);

/** A list of what `element` gives. */
export function listOf(element: TypeRule, spell = (type: SqlType): SqlType => `${type}[]`): TypeRule {
  return (types, operands) => {
    const type = element(types, operands);
    return type === UNKNOWN ? type : spell(type);
  };
}
