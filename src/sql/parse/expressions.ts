import type { Span } from "../source.js";
import type { Parser } from "./parser.js";
import { intervalUnit, parsePrimary, parseType } from "./primary.js";
import type { Expression } from "./syntax.js";

const [OR, AND, NOT, IS, COMPARISON, PREDICATE, OTHER, SUM, PRODUCT, POWER, UNARY] = [
  1, 2, 3, 4, 5, 6, 7, 11, 12, 13, 14,
];

function levels(...groups: readonly [number, string][]): ReadonlyMap<string, number> {
  return new Map(groups.flatMap(([level, keys]) => keys.split(" ").map((key) => [key, level])));
}

const SHARED: [number, string][] = [
  [OR, "or"],
  [AND, "and"],
  [IS, "is isnull notnull"],
  [COMPARISON, "= == <> != < <= > >="],
  [PREDICATE, "between in like ilike similar"],
  [SUM, "+ -"],
  [PRODUCT, "* / %"],
];
const STANDARD = levels(
  ...SHARED,
  [OTHER, "|| & | << >> -> ->> ~ !~ ~* !~*"],
  [PRODUCT, "//"],
  [POWER, "^ **"],
);
const HIVE = levels(
  ...SHARED,
  [COMPARISON, "<=>"],
  [PREDICATE, "rlike regexp"],
  [OTHER, "|"],
  [OTHER + 1, "^"],
  [OTHER + 2, "&"],
  [OTHER + 3, "<< >>"],
  [SUM, "||"],
  [PRODUCT, "div"],
);

const SYNONYMS = new Map([
  ["==", "="],
  ["!=", "<>"],
  ["**", "^"],
  ["div", "//"],
  ["regexp", "~"],
  ["rlike", "~"],
]);
const OPPOSITES = new Map([
  ["=", "<>"],
  ["<>", "="],
  ["<", ">="],
  ["<=", ">"],
  [">", "<="],
  [">=", "<"],
]);

function operator(p: Parser, first: Span, name: string, operands: readonly Expression[]): Expression {
  return { kind: "operator", name, operands, at: p.since(first) };
}

function negated(expression: Expression, negate: boolean): Expression {
  return negate ? { kind: "operator", name: "not", operands: [expression], at: expression.at } : expression;
}

export function parseExpression(p: Parser, above: number): Expression {
  const first = p.peek();
  const table = p.hive ? HIVE : STANDARD;
  let left = parseUnary(p);
  for (;;) {
    if (p.sees("<=>") && !p.hive)
      throw p.source.unsupported(
        p.peek(),
        `\`<=>\` in the ${p.dialect} dialect`,
        "write IS NOT DISTINCT FROM, or use `--dialect hive` or `--dialect spark`",
      );
    const negate = p.sees("not") && table.get(p.peek(1).key) === PREDICATE;
    const level = table.get(p.peek(negate ? 1 : 0).key);
    if (level === undefined || level <= above) return left;
    if (negate) p.next();
    p.deepen();
    left = negated(parseInfix(p, first, left, level), negate);
  }
}

function parseInfix(p: Parser, first: Span, left: Expression, level: number): Expression {
  const token = p.next();
  const name = SYNONYMS.get(token.key) ?? token.key;
  const build = (what: string, ...rest: Expression[]): Expression =>
    operator(p, first, what, [left, ...rest]);
  switch (name) {
    case "and":
    case "or": {
      const operands = [left];
      do operands.push(p.expression(level));
      while (p.take(name));
      return operator(p, first, name, operands);
    }
    case "isnull":
    case "notnull":
      return negated(build("is null"), name === "notnull");
    case "is": {
      const negate = p.take("not");
      if (p.take("distinct", "from")) return negated(build("<=>", p.expression(level)), !negate);
      if (p.take("null") || p.take("unknown")) return negated(build("is null"), negate);
      if (p.sees("true") || p.sees("false")) return negated(build(`is ${p.next().key}`), negate);
      throw p.expected("NULL, TRUE, FALSE or DISTINCT FROM");
    }
    case "between": {
      p.refuse("SYMMETRIC");
      const low = p.expression(level);
      p.expect("and");
      return build(name, low, p.expression(level));
    }
    case "in": {
      if (p.seesSubquery())
        return { kind: "any", op: "=", operand: left, query: p.subquery(), at: p.since(first) };
      const items = p.sees("[") ? listItems(p, parsePrimary(p)) : p.parenthesized(() => p.expressions());
      return operator(p, first, name, [left, ...items]);
    }
    case "like":
    case "ilike": {
      if (/^(any|all|some)$/.test(p.peek().key) && p.peek(1).key === "(")
        throw p.source.unsupported(p.peek(), `LIKE ${p.peek().key.toUpperCase()}`);
      const pattern = p.expression(level);
      return p.take("escape") ? build(name, pattern, p.expression(level)) : build(name, pattern);
    }
    case "similar":
      p.expect("to");
      if (p.dialect !== "duckdb")
        throw p.source.unsupported(p.since(token), `SIMILAR TO in the ${p.dialect} dialect`);
      return build(name, p.expression(level));
  }
  if (OPPOSITES.has(name) && /^(any|some|all)$/.test(p.peek().key) && p.peek(1).key === "(")
    return parseQuantified(p, first, left, name);
  const right = p.expression(level);
  // Hive's `date + 14 days`.
  const unit = p.hive && level === SUM && right.kind === "literal" ? intervalUnit(p) : undefined;
  return build(name, unit ? { kind: "interval", amount: right, unit, at: p.since(right.at) } : right);
}

function listItems(p: Parser, list: Expression): readonly Expression[] {
  if (list.kind === "call" && list.name === "list_value" && list.arguments.length > 0) return list.arguments;
  throw p.source.unsupported(list.at, "a comparison with the elements of a computed or empty array");
}

function parseQuantified(p: Parser, first: Span, operand: Expression, comparison: string): Expression {
  const all = p.next().key === "all";
  const op = all ? (OPPOSITES.get(comparison) ?? comparison) : comparison;
  if (p.seesSubquery())
    return negated({ kind: "any", op, operand, query: p.subquery(), at: p.since(first) }, all);
  const items = listItems(
    p,
    p.parenthesized(() => p.expression()),
  );
  if (op === "=") return negated(operator(p, first, "in", [operand, ...items]), all);
  return negated(
    operator(
      p,
      first,
      "or",
      items.map((item) => operator(p, first, op, [operand, item])),
    ),
    all,
  );
}

function parseUnary(p: Parser): Expression {
  const first = p.peek();
  if (p.take("not") || (p.hive && p.take("!"))) return operator(p, first, "not", [p.expression(NOT)]);
  if (p.take("-") || p.take("+")) return operator(p, first, first.key, [p.expression(UNARY)]);
  if (p.take("~")) return operator(p, first, "~", [p.expression(p.hive ? UNARY : OTHER)]);
  for (let operand = parsePrimary(p); ; p.deepen()) {
    p.refuse("COLLATE");
    const token = p.peek();
    if (p.take("::")) {
      operand = { kind: "cast", operand, type: parseType(p), lenient: false, at: p.since(first) };
    } else if (p.take("at", "time", "zone")) {
      operand = { kind: "call", name: "timezone", arguments: [parsePrimary(p), operand], at: p.since(first) };
    } else if (p.take("[")) {
      if (p.hive) throw p.source.unsupported(token, `a subscript in the ${p.dialect} dialect`);
      const bounds = [p.expression(), ...(p.take(":") ? [p.expression()] : [])];
      p.expect("]");
      const name = bounds.length === 1 ? "array_extract" : "array_slice";
      operand = { kind: "call", name, arguments: [operand, ...bounds], at: p.since(first) };
    } else return operand;
  }
}
