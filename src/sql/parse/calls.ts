import { nullsComeFirst } from "../dialect.js";
import type { Parser } from "./parser.js";
import type { Call, Expression, FrameBound, FrameSpec, SortItem, WindowSpec } from "./syntax.js";

/** Tighter than IN, so that `position(a IN b)` stops at the keyword. */
const ABOVE_IN = 6;

type Head = Pick<Call, "name" | "arguments" | "distinct">;

export function parseCall(p: Parser): Expression {
  const first = p.peek();
  const name = p.label().key;
  if (name === "columns" || (name === "array" && p.seesSubquery()))
    throw p.source.unsupported(first, `${name.toUpperCase()}(…)`);
  const head = p.parenthesized(() => parseKeywordArguments(p, name) ?? parseArguments(p, name));
  let withinGroup: SortItem | undefined;
  if (p.take("within", "group"))
    withinGroup = p.parenthesized(() => {
      p.expect("order", "by");
      return parseSortItem(p);
    });
  let filter: Expression | undefined;
  if (p.take("filter", "(")) {
    p.take("where");
    filter = p.expression();
    p.expect(")");
  }
  p.refuse("IGNORE NULLS");
  p.take("respect", "nulls");
  let over: WindowSpec | undefined;
  if (p.take("over"))
    over = p.sees("(")
      ? parseWindow(p)
      : { base: p.name("a window"), partition: [], order: [], frame: undefined };
  return { kind: "call", ...head, withinGroup, filter, over, at: p.since(first) };
}

function parseArguments(p: Parser, name: string): Head {
  if (p.sees(")") || (name === "count" && p.take("*"))) return { name, arguments: [] };
  const distinct = p.take("distinct");
  if (!distinct) p.take("all");
  const operands = p.list(() => {
    if (/^(:=|=>)$/.test(p.peek(1).key)) throw p.source.unsupported(p.peek(), "a named argument");
    if (p.sees("lambda") && p.seesName(1)) throw p.source.unsupported(p.peek(), "a lambda");
    return p.expression();
  });
  if (p.sees("order", "by")) throw p.source.unsupported(p.peek(), "ORDER BY inside a call");
  p.refuse("IGNORE NULLS");
  p.take("respect", "nulls");
  return { name, arguments: operands, distinct };
}

/** The standard's functions that put keywords between their arguments. */
function parseKeywordArguments(p: Parser, name: string): Head | undefined {
  switch (name) {
    case "extract": {
      const { key, at } = p.label();
      p.expect("from");
      return {
        name: "date_part",
        arguments: [{ kind: "literal", type: "string", text: key, at }, p.expression()],
      };
    }
    case "position": {
      const part = p.expression(ABOVE_IN);
      if (!p.take(",")) p.expect("in");
      return { name: "instr", arguments: [p.expression(), part] };
    }
    case "substr":
    case "substring": {
      const operands = p.expressions();
      if (p.take("from")) operands.push(p.expression());
      else if (p.sees("for")) operands.push({ kind: "literal", type: "integer", text: "1", at: p.peek() });
      if (p.take("for")) operands.push(p.expression());
      return { name, arguments: operands };
    }
    case "trim": {
      const side = p.take("leading") ? "ltrim" : p.take("trailing") ? "rtrim" : name;
      p.take("both");
      const before = p.sees("from") ? [] : p.expressions();
      return { name: side, arguments: p.take("from") ? [p.expression(), ...before] : before };
    }
    default:
      return undefined;
  }
}

export function parseSortItem(p: Parser, expression = p.expression()): SortItem {
  const descending = p.take("desc");
  if (!descending) p.take("asc");
  const nullsFirst =
    p.take("nulls", "first") || (!p.take("nulls", "last") && nullsComeFirst(p.dialect, descending));
  return { expression, descending, nullsFirst };
}

export function parseWindow(p: Parser): WindowSpec {
  return p.parenthesized(() => {
    const named = p.seesName() && !/^(partition|distribute|sort|rows|range|groups)$/.test(p.peek().key);
    const base = named ? p.name() : undefined;
    const partition =
      p.take("partition", "by") || (p.hive && p.take("distribute", "by")) ? p.expressions() : [];
    const order =
      p.take("order", "by") || (p.hive && p.take("sort", "by")) ? p.list(() => parseSortItem(p)) : [];
    p.refuse("GROUPS");
    const frame = p.sees("rows") || p.sees("range") ? parseFrame(p) : undefined;
    if (!p.take("exclude", "no", "others")) p.refuse("EXCLUDE");
    return { base, partition, order, frame };
  });
}

function parseFrame(p: Parser): FrameSpec {
  const first = p.next();
  const between = p.take("between");
  const start = parseBound(p);
  if (between) p.expect("and");
  const end: FrameBound = between ? parseBound(p) : { direction: 0 };
  const at = p.since(first);
  if (
    start.direction > end.direction ||
    (start.direction === 1 && !start.offset) ||
    (end.direction === -1 && !end.offset)
  )
    throw p.source.error(at, "this frame ends before it starts");
  return { at, byRows: first.key === "rows", start, end };
}

function parseBound(p: Parser): FrameBound {
  if (p.take("current", "row")) return { direction: 0 };
  const offset = p.take("unbounded") ? undefined : p.expression(ABOVE_IN);
  const direction = p.take("preceding") ? -1 : p.take("following") ? 1 : undefined;
  if (!direction) throw p.expected("PRECEDING or FOLLOWING");
  return offset ? { direction, offset } : { direction };
}
