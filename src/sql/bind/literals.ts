import { operandsOf, typeOf } from "../../runtime/algebra/scalars/index.js";
import { typeMeant } from "../../catalog/types.js";
import type { Scalar } from "../../runtime/algebra/scalar.js";
import { convert } from "../../runtime/algebra/scalars/arithmetic.js";
import { isNumber, kindOfType, type SqlType, typeNamed, UNKNOWN } from "../../runtime/algebra/types.js";
import { makeValue, type Value } from "../../runtime/algebra/value.js";
import { cast, literal } from "../build.js";
import type { Dialect } from "../dialect.js";
import type { Of } from "../parse/syntax.js";
import type { Binder } from "./context.js";
import { builtin, invocation } from "./functions.js";

/** The units of an interval that is a constant of the plan. Its count is exact in a double. */
const INTERVAL_PART =
  /([-+]?\d{1,15}) *(year|quarter|month|week|day|hour|minute|second|millisecond|microsecond)s?(?: +|$)/giy;

export function constant(dialect: Dialect, value: Value): Scalar {
  return { kind: "Literal", value: dialect.literal(value) };
}

export function bindLiteral({ dialect }: Binder, { type, text, suffix }: Of<"literal">): Scalar {
  // No constant of a plan is a float: its digits would stand for another number.
  if (suffix === "float") return cast(literal("string", text), suffix);
  const value = makeValue(type, text);
  return constant(dialect, suffix && type === "integer" ? { ...value, type: suffix } : value);
}

/** A literal's type is found anew, unless a `suffix` gave it: -2147483648 is an integer. */
export function negate(dialect: Dialect, a: Scalar, suffix?: SqlType): Scalar {
  if (
    a.kind !== "Literal" ||
    a.value.number === 0 ||
    !(isNumber(a.value.kind) || a.value.kind === "interval")
  )
    return builtin(dialect, "-", [a]);
  const { kind, text } = a.value;
  const value = makeValue(kind, text.startsWith("-") ? text.slice(1) : `-${text}`);
  return constant(dialect, suffix && kind === "integer" ? { ...value, type: suffix } : value);
}

/** The string as a constant of the type, where every system reads it alike. */
function parsed(value: Value, type: SqlType): Value | undefined {
  const { text } = value;
  if (type === "boolean")
    return /^(true|false)$/i.test(text) ? makeValue(type, text.toLowerCase()) : undefined;
  if (type === "time")
    return /^([01]\d|2[0-3]):[0-5]\d:[0-5]\d$/.test(text) ? makeValue(type, text) : undefined;
  if (type === "double") return /^-?\d+(\.\d+)?$/.test(text) ? makeValue(type, text) : undefined;
  return convert(value, type);
}

/** `1 year 2 months` as a sum of constants. */
function parsedInterval(dialect: Dialect, text: string): Scalar | undefined {
  const matches = [...text.trim().matchAll(INTERVAL_PART)];
  if (matches.length === 0 || matches.map(([whole]) => whole).join("") !== text.trim()) return undefined;
  return matches
    .map(([, count, unit = ""]) =>
      constant(dialect, makeValue("interval", `${Number(count)} ${unit.toLowerCase()}`)),
    )
    .reduce((a, b) => builtin(dialect, "+", [a, b]));
}

export function bindInterval({ dialect }: Binder, { unit, form }: Of<"interval">, amount: Scalar): Scalar {
  const text = amount.kind === "Literal" ? amount.value.text : undefined;
  const simple = text !== undefined && (!unit || /^ *[-+]?\d+ *$/.test(text));
  const known = simple ? parsedInterval(dialect, unit ? `${text} ${unit}` : text) : undefined;
  const returns = dialect.typeNamed(unit ? `interval ${unit}` : "interval");
  if (known?.kind === "Literal" && returns.startsWith("interval "))
    return constant(dialect, { ...known.value, type: returns });
  if (known) return known;
  return invocation(`interval ${unit ?? "text"}`, { kind: "scalar", strict: true, returns }, [amount], form);
}

function mayBeCollated(scalar: Scalar): boolean {
  const type = typeOf(scalar);
  if (type.includes("collate")) return true;
  return type === UNKNOWN && (scalar.kind === "Ref" || operandsOf(scalar).some(mayBeCollated));
}

export function bindCast(binder: Binder, syntax: Of<"cast">, operand: Scalar): Scalar {
  const { dialect, source } = binder;
  const { type: spelling, lenient, at } = syntax;
  const type = dialect.typeNamed(spelling);
  const meant = typeMeant(type);
  if (meant) throw source.error(at, `unknown type \`${spelling}\``, `did you mean \`${meant}\`?`);
  const kind = kindOfType(type);
  // A string that is cast to a number or to text keeps the cast, since only that gives it its size.
  if (operand.kind === "Literal" && operand.value.kind === "string" && !isNumber(kind) && kind !== "string") {
    const { text } = operand.value;
    const value = parsed(operand.value, type);
    if (value) return constant(dialect, value);
    const interval =
      /^interval$/i.test(spelling) && type === "interval" ? parsedInterval(dialect, text) : undefined;
    if (interval) return interval;
    if (
      type === "date" &&
      /^[1-9]\d{3}-\d\d?-\d\d?$/.test(text) &&
      !lenient &&
      !dialect.features.has("lenientCasts")
    )
      throw source.error(at, `there is no date ${text}`);
  }
  // DuckDB and PostgreSQL keep a collation through a cast.
  const returns = kind === "string" && mayBeCollated(operand) ? UNKNOWN : type;
  if (!lenient) return { kind: "Cast", a: operand, type: returns, spelling };
  const record = { kind: "scalar", strict: true, safe: true, returns } as const;
  return invocation("try_cast", record, [operand], ["TRY_CAST(", 0, ` AS ${spelling})`]);
}

/** A string that meets a value of another type, as the constant that the system makes of it, if that is certain. */
export function coerced(dialect: Dialect, scalar: Scalar, other: SqlType): Scalar {
  if (scalar.kind !== "Literal" || scalar.value.kind !== "string" || kindOfType(other) === "string")
    return scalar;
  const type = dialect.textAs(typeNamed(other));
  const fits = type !== undefined && (type === "double" || parsed(scalar.value, other));
  const value = fits && parsed(scalar.value, type);
  return value ? constant(dialect, value) : scalar;
}
