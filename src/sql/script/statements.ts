// What a statement does, as far as the queries after it depend on that.
import type { Parser } from "../parse/parser.js";
import type { Span } from "../source.js";
import type { Parts } from "./tables.js";

/** Where a statement's query stands. */
export interface Place {
  /** The WITH or FROM before an INSERT, if there is one, and the rest. */
  readonly parts: readonly Span[];
  /** What the plan's SQL replaces. */
  readonly whole: Span;
  /** The INSERT within `whole`. */
  readonly head?: Span;
  /** The names of its outputs are read, or stored. */
  readonly namesMatter?: boolean;
}

export interface Created {
  readonly name: Parts;
  readonly temporary: boolean;
  /** IF NOT EXISTS. */
  readonly optional: boolean;
  readonly columns: Parts;
}

export type Effect =
  | { readonly kind: "query"; readonly query: Place | undefined; readonly writes: readonly Parts[] }
  | (Created & {
      readonly kind: "table" | "view" | "materialized view";
      readonly query: Place | undefined;
      readonly like: Parts | undefined;
      readonly partitions: Parts;
    })
  /** `reshape` is an ALTER that may change the columns. */
  | { readonly kind: "drop" | "reshape" | "cache" | "function"; readonly name: Parts }
  | { readonly kind: "rename"; readonly name: Parts; readonly to: Parts }
  | { readonly kind: "nothing" };

const NOTHING: Effect = { kind: "nothing" };
const WRITES = /^(insert|update|delete|merge|truncate|copy|load)$/;
const KEEPS_COLUMNS =
  /^((add|drop)\s+(if\s+(not\s+)?exists\s+)?(constraint|primary|foreign|unique|check|partition)|set(?!\s+schema)|unset|partition|concatenate|touch|compact|recover|owner|enable|disable|cluster(ed)?|attach|detach|exchange|archive)\b(?![^]*,\s*(add|drop|alter|rename)\s)/i;
const MODIFIER =
  /^(or|replace|global|local|temp|temporary|external|managed|transactional|unlogged|lazy|recursive)$/;

export function readEffect(p: Parser): Effect {
  if (p.take("create") || p.sees("replace", "table")) return readCreate(p);
  if (p.take("cache")) {
    const effect = readCreate(p);
    if (effect.kind !== "table") return NOTHING;
    return effect.query ? { ...effect, temporary: true } : { kind: "cache", name: effect.name };
  }
  if (p.sees("drop") || p.sees("alter")) return readChange(p, p.next().key);
  return readQuery(p);
}

/** Moves to the next token outside parentheses that `isWanted`, or to the end. */
function seek(p: Parser, isWanted: () => boolean): boolean {
  while (p.peek().kind !== "end" && !isWanted()) {
    const last = p.sees("(") ? p.closing() : p.peek();
    while (p.next() !== last);
  }
  return p.peek().kind !== "end";
}

function nameOf(p: Parser, what: string): string[] {
  return p.dottedName(what).map(({ text }) => text);
}

function seesQuery(p: Parser, ahead = 0): boolean {
  return /^(select|with|from|values)$/.test(p.peek(ahead).key) || p.seesSubquery(ahead);
}

/** From here to the clause that follows a query, if it is not just VALUES. */
function restOfQuery(p: Parser): Span | undefined {
  const first = p.peek();
  const ends = [
    ["on", "conflict"],
    ["returning"],
    ["with", "data"],
    ["with", "no", "data"],
    ["with", "check"],
    ["with", "local"],
    ["with", "cascaded"],
    ["insert"],
  ];
  seek(p, () => ends.some((words) => p.sees(...words)));
  return first.key === "values" || first === p.peek() ? undefined : p.since(first);
}

function readQuery(p: Parser): Effect {
  const first = p.peek();
  const writes: Parts[] = [];
  const inserts: { head: Span; rest: Span | undefined }[] = [];
  const source =
    first.key === "from" && p.seesSubquery(1)
      ? p.next() && { start: p.peek().end, end: p.closing().start }
      : undefined;
  const seesWrite = (): boolean =>
    WRITES.test(p.peek().key) &&
    (p.peek() === first ||
      (p.peek(1).kind !== "symbol" && p.peek(-1).key === ")") ||
      p.sees("insert", "into") ||
      p.sees("insert", "overwrite"));
  while (seek(p, seesWrite)) {
    const verb = p.next();
    if (verb.key === "load" && !seek(p, () => p.sees("into"))) break;
    while (/^(into|overwrite|table|from|only|or|replace|ignore|local)$/.test(p.peek().key)) p.next();
    if (verb.key === "copy" && p.sees("(")) return NOTHING;
    writes.push(nameOf(p, "a table"));
    if (verb.key !== "insert") break;
    if (seek(p, () => seesQuery(p)))
      inserts.push({ head: { start: verb.start, end: p.peek().start }, rest: restOfQuery(p) });
  }
  const [{ head, rest } = { head: undefined, rest: undefined }, second] = inserts;
  const alone = (whole: Span): Place => ({ parts: [whole], whole });
  if (writes.length === 0)
    return { kind: "query", query: alone({ start: 0, end: p.source.text.length }), writes };
  // Hive's several INSERTs share one scan of their FROM, which must stay where it is.
  if (second) return { kind: "query", query: source && { ...alone(source), namesMatter: true }, writes };
  if (!head || !rest) return { kind: "query", query: undefined, writes };
  if (first.key === "with" && /\b(select|from)\b/i.test(p.source.text.slice(rest.end)))
    throw p.source.unsupported(
      { start: rest.end, end: rest.end },
      "a subquery after the query of WITH … INSERT",
    );
  const namesMatter = /\b(directory|by\s+name)\b/i.test(p.raw(head));
  const parts = [{ start: 0, end: head.start }, rest];
  return { kind: "query", query: { parts, whole: { start: 0, end: rest.end }, head, namesMatter }, writes };
}

function readCreate(p: Parser): Effect {
  const modifiers = new Set<string>();
  while (MODIFIER.test(p.peek().key)) modifiers.add(p.next().key);
  const temporary = modifiers.has("temp") || modifiers.has("temporary");
  const kind = p.take("materialized", "view") ? "materialized view" : p.next().key;
  const optional = p.take("if", "not", "exists");
  if (kind === "function" || kind === "macro") return { kind: "function", name: nameOf(p, "a function") };
  if (kind !== "table" && kind !== "view" && kind !== "materialized view") return NOTHING;
  const name = nameOf(p, `a ${kind}`);
  if (modifiers.has("global") && kind === "view") name.unshift("global_temp");
  // With more than LIKE in its parentheses, a table has columns that costc does not see.
  const isCopy =
    p.take("like") ||
    (p.sees("(", "like") &&
      !p.raw({ start: p.peek().start, end: p.closing().end }).includes(",") &&
      p.take("(", "like"));
  const like = isCopy ? nameOf(p, "a table") : undefined;
  const columns = p.sees("(") && !p.seesSubquery() ? leadingNames(p) : [];
  let partitions: string[] = [];
  while (
    seek(p, () => p.sees("partitioned", "by", "(") || (p.sees("as") && seesQuery(p, 1))) &&
    p.take("partitioned", "by")
  )
    partitions = leadingNames(p);
  const whole = p.take("as") ? restOfQuery(p) : undefined;
  return {
    kind,
    name,
    temporary,
    optional,
    columns,
    like,
    partitions,
    query: whole && { parts: [whole], whole, namesMatter: columns.length === 0 },
  };
}

/** The first word of each item in parentheses. A comma in a type, as in `STRUCT<a: INT, b: INT>`, adds a false one. */
function leadingNames(p: Parser): string[] {
  const names: string[] = [];
  const last = p.closing();
  while (p.next() !== last) {
    if (p.peek().kind === "word" || p.peek().kind === "quoted") names.push(p.label().text);
    seek(p, () => p.sees(",") || p.peek() === last);
  }
  return names;
}

function readChange(p: Parser, verb: string): Effect {
  p.take("materialized");
  if (!p.take("table") && !p.take("view")) return NOTHING;
  p.take("if", "exists");
  const name = nameOf(p, "a table");
  if (verb === "drop") return { kind: "drop", name };
  if (p.take("rename", "to")) return { kind: "rename", name, to: nameOf(p, "a table") };
  const keepsColumns = KEEPS_COLUMNS.test(p.source.text.slice(p.peek().start));
  return keepsColumns ? { kind: "query", query: undefined, writes: [name] } : { kind: "reshape", name };
}
