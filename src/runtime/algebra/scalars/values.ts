import { makeValue, type Value } from "../value.js";
import { add, negate, parseDecimal } from "./decimal.js";
import { decimalType, isExactNumber, type SqlType } from "../types.js";

const TRUE = makeValue("boolean", "true");
const FALSE = makeValue("boolean", "false");

export function boolValue(truth: boolean): Value {
  return truth ? TRUE : FALSE;
}

export function numberValue(number: number): Value {
  return makeValue(Number.isSafeInteger(number) ? "integer" : "double", String(number));
}

export function stringValue(text: string): Value {
  return makeValue("string", text);
}

export function asBool(value: Value): boolean | undefined {
  return value.kind === "boolean" ? value.number === 1 : undefined;
}

export function valueType(value: Value): SqlType {
  const { kind, text, type } = value;
  if (type !== undefined) return type;
  if (kind === "decimal") return decimalType(text.replace(/\D/g, "").length, text.split(".")[1]?.length ?? 0);
  if (kind !== "integer") return kind === "string" ? "varchar" : kind;
  if (text.length < 10) return "integer";
  const whole = BigInt(text);
  return whole === BigInt.asIntN(32, whole)
    ? "integer"
    : whole === BigInt.asIntN(64, whole)
      ? "bigint"
      : "hugeint";
}

/** The value as the result of an expression of this type, which it keeps wherever it is put. */
export function computed(value: Value, type: SqlType): Value {
  const adapts = isExactNumber(value.kind) || value.kind === "string";
  return adapts || type !== valueType(value) ? asComputed(value, type) : value;
}

function asComputed({ kind, text, number, byLocale }: Value, type: SqlType): Value {
  const value: Value = { kind, text, number, type, computed: true };
  return byLocale ? { ...value, byLocale } : value;
}

/** The same constant, as written: 1 and 1.0 differ. */
export function sameValue(a: Value, b: Value): boolean {
  return a.kind === b.kind && a.text === b.text && a.type === b.type && a.computed === b.computed;
}

function lineOf({ kind }: Value): string {
  return isExactNumber(kind) ? "double" : kind === "date" ? "timestamp" : kind;
}

/** Negative, zero or positive as SQL orders the two, exactly; `undefined` if they do not compare. */
export function compareValues(a: Value, b: Value): number | undefined {
  if (a.kind !== b.kind && lineOf(a) !== lineOf(b)) return undefined;
  if (a.kind === "string") return compareText(a.text, b.text);
  if (a.number === undefined || b.number === undefined) return undefined;
  // Rounding to a double keeps order, so only a tie needs the digits.
  if (a.number !== b.number) return a.number < b.number ? -1 : 1;
  if (a.text === b.text || a.kind === "double" || b.kind === "double") return 0;
  if (!isExactNumber(a.kind)) return Math.sign(fractionOf(a) - fractionOf(b));
  const [x, y] = [parseDecimal(a.text), parseDecimal(b.text)];
  return x && y && Math.sign(Number(add(x, negate(y)).units));
}

/** The part of a second, of which `number` keeps only milliseconds. */
function fractionOf({ text }: Value): number {
  return Number(/\.\d+/.exec(text)?.[0] ?? 0);
}

/** By code point, which is the order of UTF-8 bytes; JavaScript's `<` puts surrogates too early. */
function compareText(a: string, b: string): number {
  if (a === b) return 0;
  let i = 0;
  while (a.charCodeAt(i) === b.charCodeAt(i)) i++;
  return (a.codePointAt(i) ?? -1) < (b.codePointAt(i) ?? -1) ? -1 : 1;
}

const DAYS = {
  year: 365.25,
  quarter: 91.3125,
  month: 30.4375,
  week: 7,
  day: 1,
  hour: 1 / 24,
  minute: 1 / 1440,
};
const SECONDS = { second: 1, millisecond: 1e-3, microsecond: 1e-6 };

export function intervalDays({ kind, text }: Value): number | undefined {
  if (kind !== "interval") return undefined;
  const [count, unit] = text.split(" ");
  return Number(count) * (DAYS[unit as keyof typeof DAYS] ?? SECONDS[unit as keyof typeof SECONDS] / 86_400);
}
