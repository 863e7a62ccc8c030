import type { TypeRule } from "../../runtime/algebra/scalars/functions.js";
import { valueType } from "../../runtime/algebra/scalars/values.js";
import { canonicalType } from "../../runtime/algebra/spellings.js";
import { isMoment, isNumber, type SqlType, type Type, UNKNOWN } from "../../runtime/algebra/types.js";
import type { Value } from "../../runtime/algebra/value.js";
import { choosing, isWritten, ofNumbers, widerInteger } from "../typing.js";

/** `numeric` with no precision, which is the type of every computed decimal. */
export const NUMERIC = "decimal";

export function typeOfCast(spelling: string): SqlType {
  const plain = spelling.toLowerCase();
  // A cast to an interval with fields or a precision cuts the value. No type of costc's says the precision.
  if (/^interval.*\(/.test(plain)) return UNKNOWN;
  return plain === "float"
    ? "double"
    : /^(char|character)$/.test(plain)
      ? "char(1)"
      : canonicalType(spelling);
}

export function literal(value: Value): Value {
  if (value.kind === "string") return { ...value, byLocale: true };
  const isNumeric =
    value.kind === "decimal" ||
    (value.kind === "double" && /e/.test(value.text)) ||
    valueType(value) === "hugeint";
  return isNumeric ? { ...value, kind: "decimal", type: NUMERIC } : value;
}

function numbers(a: Type, b: Type): SqlType {
  if (a.kind === "integer" && b.kind === "integer") return widerInteger(a, b);
  if (a.kind !== "double" && b.kind !== "double") return NUMERIC;
  return a.name === "double" || b.name === "double" ? "double" : "float";
}

const chosen = choosing(numbers, (operand, others) => isWritten(operand, "string") && others.length > 0);

/** The padding of a `char` decides how a choice that holds one compares. */
export const commonType: TypeRule = (types, operands) => {
  if (!types.some(({ base }) => base === "char")) return chosen(types, operands);
  return new Set(types).size === 1 ? (types[0]?.name ?? UNKNOWN) : UNKNOWN;
};

export function arithmetic(operator: string): TypeRule {
  return ([a, b]) => {
    if (!a || !b)
      return a?.kind === "decimal"
        ? NUMERIC
        : a && (isNumber(a.kind) || a.kind === "interval")
          ? a.name
          : UNKNOWN;
    if (isNumber(a.kind) && isNumber(b.kind))
      return a !== b && numbers(a, b) === "float" ? "double" : numbers(a, b);
    if (operator !== "+" && operator !== "-")
      return [a, b].some(({ kind }) => kind === "interval") ? "interval" : UNKNOWN;
    if (operator === "-" && isMoment(a.kind) && isMoment(b.kind))
      return a.kind === "date" && a === b ? "integer" : "interval";
    const [start, step] = isMoment(b.kind) ? [b, a] : [a, b];
    if (start.kind === "date" && step.kind === "integer") return "date";
    if (step.kind !== "interval") return UNKNOWN;
    return start.kind === "date"
      ? "timestamp"
      : start.kind === "timestamp" || start.kind === "interval"
        ? start.base
        : UNKNOWN;
  };
}

/** For a function that has a `numeric` and a `double precision` overload. An integer prefers the latter. */
export const numericOrDouble: TypeRule = (types, operands) =>
  ofNumbers(
    types.some(({ kind }) => kind === "decimal") && !types.some(({ kind }) => kind === "double")
      ? NUMERIC
      : "double",
  )(types, operands);

export const statistic: TypeRule = ofNumbers(({ kind }) => (kind === "double" ? "double" : NUMERIC));

export const sum: TypeRule = ofNumbers(({ kind, name, bits = Infinity }) =>
  kind === "double" ? name : bits <= 32 ? "bigint" : NUMERIC,
);

/** A function drops the length or the precision of its operand's type. */
export const unsized: TypeRule = ([type]) =>
  type?.kind === "decimal" || type?.kind === "timestamp" || (type?.base === "varchar" && type.kind)
    ? type.base
    : (type?.name ?? UNKNOWN);
