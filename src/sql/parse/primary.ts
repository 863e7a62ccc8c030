import { words } from "../dialect.js";
import { parseCall } from "./calls.js";
import type { Parser } from "./parser.js";
import type { Expression } from "./syntax.js";

const UNIT = /^(year|quarter|month|week|day|hour|minute|second|millisecond|microsecond)s?$/;
const TYPED_LITERALS = words(
  "date time timestamp timestamptz datetime decimal numeric integer bigint double boolean varchar uuid",
);
const TYPE_WORDS = words("precision varying unsigned");
const CLOCKS = new Map([
  ["current_date", "current_date"],
  ["current_timestamp", "now"],
  ["current_time", "get_current_time"],
  ["localtimestamp", "current_localtimestamp"],
  ["localtime", "current_localtime"],
]);
const KEYWORD_FUNCTIONS = words("left right");
const HIVE_SUFFIXES = new Map([
  ["l", "integer"],
  ["s", "integer"],
  ["y", "integer"],
  ["bd", "decimal"],
  ["d", "double"],
  ["f", "double"],
] as const);

/** Takes the unit of an interval, if one comes next. */
export function intervalUnit(p: Parser): string | undefined {
  const unit = UNIT.exec(p.peek().key)?.[1];
  if (unit) p.next();
  return unit;
}

/** A type as it was spelled. Only words, numbers and punctuation can be in it, since it is written back as it is. */
export function parseType(p: Parser): string {
  if (p.peek().kind !== "word") throw p.expected("a type");
  let type = p.next().key;
  while (TYPE_WORDS.has(p.peek().key)) type += ` ${p.next().key}`;
  if (p.sees("<") && /^(array|map|struct)$/.test(type))
    throw p.source.unsupported(p.peek(-1), `a cast to ${type.toUpperCase()}<…>`);
  if (p.sees("(")) {
    const size = (): string => {
      if (p.peek().kind !== "number") throw p.expected("the size of the type");
      return p.next().text;
    };
    type += `(${p.parenthesized(() => p.list(size)).join(",")})`;
  }
  if (p.take("with", "time", "zone")) type += " with time zone";
  else p.take("without", "time", "zone");
  while (p.take("[", "]")) type += "[]";
  return type;
}

export function parsePrimary(p: Parser): Expression {
  const first = p.peek();
  if (first.kind === "number") return parseNumber(p);
  if (first.kind === "string") return { kind: "literal", type: "string", text: first.text, at: p.next() };
  if (p.take("null")) return { kind: "null", at: first };
  if (p.take("true") || p.take("false"))
    return { kind: "literal", type: "boolean", text: first.key, at: first };
  if (p.seesSubquery()) return { kind: "subquery", query: p.subquery(), at: p.since(first) };
  if (p.take("exists")) return { kind: "exists", query: p.subquery(), at: p.since(first) };
  if (p.take("(")) {
    const items = p.expressions();
    p.expect(")");
    return items.length === 1 && items[0] ? items[0] : { kind: "row", items, at: p.since(first) };
  }
  if (p.take("[") || p.take("array", "[")) {
    const items = p.sees("]") ? [] : p.expressions();
    p.expect("]");
    return { kind: "call", name: "list_value", arguments: items, at: p.since(first) };
  }
  if (p.take("case")) return parseCase(p);
  if (p.take("cast", "(") || p.take("try_cast", "(")) {
    const operand = p.expression();
    p.expect("as");
    const type = parseType(p);
    p.expect(")");
    return { kind: "cast", operand, type, lenient: first.key === "try_cast", at: p.since(first) };
  }
  const after = p.peek(1);
  if (
    p.sees("interval") &&
    (after.kind === "string" ||
      after.kind === "number" ||
      after.key === "(" ||
      (UNIT.test(p.peek(after.key === "-" ? 3 : 2).key) && (after.key === "-" || p.seesName(1))))
  )
    return parseInterval(p);
  if (
    TYPED_LITERALS.has(first.key) &&
    (after.kind === "string" || (/^with(out)?$/.test(after.key) && p.peek(2).key === "time"))
  ) {
    const type = parseType(p);
    return { kind: "cast", type, operand: parsePrimary(p), lenient: false, at: p.since(first) };
  }
  const clock = CLOCKS.get(first.key);
  if (clock) {
    p.next();
    p.take("(", ")");
    return { kind: "call", name: clock, arguments: [], at: p.since(first) };
  }
  if (after.key === "(" && (p.seesName() || KEYWORD_FUNCTIONS.has(first.key))) return parseCall(p);
  if (/^[?$:]/.test(first.key)) throw p.source.unsupported(first, "a parameter", "put a value in its place");
  if (p.sees("{")) throw p.source.unsupported(first, "a struct literal");
  const parts = p.dottedName("an expression");
  if (p.sees("(")) throw p.source.unsupported(p.since(first), "a function with a qualified name");
  if (p.peek().kind === "string" && p.peek().start === first.end)
    throw p.source.unsupported(first, `a string with the prefix ${first.text}`);
  return { kind: "name", parts, at: p.since(first) };
}

function parseNumber(p: Parser): Expression {
  const at = p.next();
  const [, whole = "", fraction, exponent, suffix = ""] =
    /^0*([\d_]*)(\.\d*)?(e[-+]?\d+)?(.*)$/.exec(at.text.toLowerCase()) ?? [];
  const suffixed = p.hive ? HIVE_SUFFIXES.get(suffix as "l") : undefined;
  const natural = exponent ? "double" : fraction ? "decimal" : "integer";
  if (suffix && (!suffixed || (suffixed === "integer" && natural !== "integer")))
    throw p.source.error(at, `\`${at.text}\` is not a number`);
  const text =
    (whole.replaceAll("_", "") || "0") + (fraction === "." ? ".0" : (fraction ?? "")) + (exponent ?? "");
  return { kind: "literal", type: exponent ? "double" : (suffixed ?? natural), text, at };
}

function parseCase(p: Parser): Expression {
  const first = p.peek(-1);
  const subject = p.sees("when") ? undefined : p.expression();
  const tests: Expression[] = [];
  const results: Expression[] = [];
  do {
    p.expect("when");
    tests.push(p.expression());
    p.expect("then");
    results.push(p.expression());
  } while (p.sees("when"));
  results.push(p.take("else") ? p.expression() : { kind: "null", at: p.peek() });
  p.expect("end");
  return { kind: "case", subject, tests, results, at: p.since(first) };
}

function parseInterval(p: Parser): Expression {
  const first = p.next();
  const parts: Expression[] = [];
  // Spark's `INTERVAL 1 YEAR 2 MONTHS` is a sum.
  do {
    const start = p.peek();
    const negative = p.take("-");
    const size = parsePrimary(p);
    const amount: Expression = negative
      ? { kind: "operator", name: "-", operands: [size], at: p.since(start) }
      : size;
    const unit = intervalUnit(p);
    if (p.sees("to")) throw p.source.unsupported(p.peek(), "an interval with two units (… TO …)");
    // The precision in `DAY (3)` changes nothing.
    if (unit && p.sees("(") && p.peek(1).kind === "number") p.parenthesized(() => p.next());
    parts.push({ kind: "interval", amount, unit, at: p.since(first) });
    p.deepen();
  } while (p.hive && /^(number|string)$/.test(p.peek().kind) && UNIT.test(p.peek(1).key));
  return parts.reduce((a, b) => ({ kind: "operator", name: "+", operands: [a, b], at: p.since(first) }));
}
