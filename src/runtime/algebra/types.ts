/**
 * The name of a type, as plans, catalogs and rules show it: `integer`, `decimal(7,2)`, `varchar collate nocase`,
 * or `unknown`. It loses nothing that bears on meaning. `typeNamed` takes it apart, and no other code does.
 */
export type SqlType = string;

export type ValueKind =
  "boolean" | "integer" | "decimal" | "double" | "string" | "date" | "time" | "timestamp" | "interval";

/** A SQL type. There is one object for each name. */
export interface Type {
  readonly name: SqlType;
  /** Without its sizes, parts and collation: `decimal`, `char`, `enum`, `list`, `map`, `struct`. */
  readonly base: string;
  /** Missing for a type whose values are carried, but never folded or ordered. */
  readonly kind: ValueKind | undefined;
  /**
   * What follows when two values are equal. By `identity` nothing can tell them apart. By `value` no
   * comparison can, but a function may: 0 and -0, or 1 day and 24 hours. Under a collation, nothing follows.
   */
  readonly equality: "identity" | "value" | "unknown";
  /** The digits of an exact number, and those after its point; the digits of a second's fraction. */
  readonly precision?: number;
  readonly scale?: number;
  /** The size of an integer or a floating-point number. */
  readonly bits?: number;
  readonly unsigned?: boolean;
  /** The most characters of a text, or the elements of a sized array. */
  readonly length?: number;
  readonly collation?: string;
  /** An enum's labels, in order. */
  readonly labels?: readonly string[];
  /** A list's element, a map's key and value, or a struct's fields. */
  readonly parts?: readonly { readonly name: string; readonly type: SqlType }[];
}

export const UNKNOWN: SqlType = "unknown";

/** Of a decimal, in every system but PostgreSQL. */
export const MOST_DIGITS = 38;

const INTEGERS = new Map([
  ["tinyint", { bits: 8, precision: 3 }],
  ["smallint", { bits: 16, precision: 5 }],
  ["integer", { bits: 32, precision: 10 }],
  ["bigint", { bits: 64, precision: 19 }],
  ["hugeint", { bits: 128, precision: 38 }],
]);

type Details = Omit<Type, "name" | "base">;

function detailsOf(base: string, sizes: readonly string[]): Details {
  const [first, second = 0] = sizes.map(Number);
  const unsigned = base.startsWith("u");
  const integer = INTEGERS.get(unsigned ? base.slice(1) : base);
  if (integer) {
    const precision = base === "ubigint" ? 20 : integer.precision;
    return { kind: "integer", equality: "identity", bits: integer.bits, unsigned, precision, scale: 0 };
  }
  // Spark and Hive name an interval by its units.
  if (/^interval( |$)/.test(base)) return { kind: "interval", equality: "value" };
  switch (base) {
    case "boolean":
    case "date":
      return { kind: base, equality: "identity" };
    case "decimal":
      // With no precision it is PostgreSQL's numeric, in which 1.0 equals 1.00.
      return first === undefined
        ? { kind: base, equality: "value" }
        : { kind: base, equality: "identity", precision: first, scale: second };
    case "float":
    case "double":
      return { kind: "double", equality: "value", bits: base === "float" ? 32 : 64 };
    case "varchar":
    case "char":
      return { kind: "string", equality: "identity", length: first };
    case "time":
      return { kind: base, equality: "identity", precision: first };
    case "timestamp":
    case "timestamp_s":
    case "timestamp_ms":
    case "timestamp_ns":
    case "timestamp_ntz":
    case "timestamp with time zone":
      return { kind: "timestamp", equality: "identity", precision: first };
    case "enum":
      return { kind: undefined, equality: "identity", labels: sizes.map(unquoted) };
    default:
      return { kind: undefined, equality: base === "uuid" || base === "blob" ? "identity" : "unknown" };
  }
}

const QUOTED = /'(?:[^']|'')*'|"(?:[^"]|"")*"|`(?:[^`]|``)*`/;
const PIECES = new RegExp(`${QUOTED.source}|[^]`, "g");
const FIELD = new RegExp(`^(${QUOTED.source}|[^\\s:]+)[\\s:]*(.*)$`, "s");

function unquoted(text: string): string {
  const quote = text.charAt(0);
  return /['"`]/.test(quote) ? text.slice(1, -1).replaceAll(quote + quote, quote) : text;
}

/** Cuts at the commas that no bracket or quote encloses. */
function itemsOf(list: string): string[] {
  const items = [""];
  let depth = 0;
  for (const [piece] of list.matchAll(PIECES)) {
    if ("(<".includes(piece)) depth++;
    else if (")>".includes(piece)) depth--;
    if (piece === "," && depth === 0) items.push("");
    else items[items.length - 1] += piece;
  }
  return items.map((item) => item.trim()).filter(Boolean);
}

function parse(name: SqlType): Type {
  const nested = (base: string, parts: Type["parts"], length?: number): Type => ({
    name,
    base,
    kind: undefined,
    equality: "unknown",
    parts,
    length,
  });
  const [, element, size] = /^(.+)\[(\d*)\]$/s.exec(name) ?? [];
  if (element) return nested("list", [{ name: "element", type: element }], size ? Number(size) : undefined);
  const [, text, collation] = /^([\w ]+?(?:\(\d+\))?) collate (.+)$/s.exec(name) ?? [];
  if (text) return { ...typeNamed(text), name, kind: undefined, equality: "unknown", collation };

  const [, before = name, inner = "", after = ""] = /^([\w ]+?) ?[(<](.*)[)>]([a-z ]*)$/s.exec(name) ?? [];
  const [base, items] = [before + after, itemsOf(inner)];
  const [first = UNKNOWN, second = UNKNOWN] = items;
  if (base === "array") return nested("list", [{ name: "element", type: first }]);
  if (base === "map") {
    return nested(base, [
      { name: "key", type: first },
      { name: "value", type: second },
    ]);
  }
  if (base !== "struct") return { name, base, ...detailsOf(base, items) };
  const fields = items.map((item) => FIELD.exec(item) ?? []);
  return nested(
    base,
    fields.map(([, field = "", type]) => ({ name: unquoted(field), type: type || UNKNOWN })),
  );
}

/** With every field, so that reading one takes no look-up. */
function inOneShape(type: Type): Type {
  const { name, base, kind, equality, precision, scale, bits, unsigned, length, collation, labels, parts } =
    type;
  return { name, base, kind, equality, precision, scale, bits, unsigned, length, collation, labels, parts };
}

const types = new Map<SqlType, Type>();

export function typeNamed(name: SqlType): Type {
  let type = types.get(name);
  if (!type) types.set(name, (type = inOneShape(parse(name))));
  return type;
}

/** The kind of a type's values; `undefined` for one that costc only carries. */
export function kindOfType(name: SqlType): ValueKind | undefined {
  return typeNamed(name).kind;
}

/** Equal values of the type may differ, or costc cannot write a constant of it. */
export function isOpaque(name: SqlType): boolean {
  const { equality, labels } = typeNamed(name);
  return equality === "unknown" || labels !== undefined;
}

export function decimalType(precision: number, scale: number): SqlType {
  return `decimal(${precision},${scale})`;
}

export function isExactNumber(kind: ValueKind | undefined): boolean {
  return kind === "integer" || kind === "decimal";
}

export function isNumber(kind: ValueKind | undefined): boolean {
  return isExactNumber(kind) || kind === "double";
}

export function isMoment(kind: ValueKind | undefined): boolean {
  return kind === "date" || kind === "timestamp";
}

/** Whether a whole number is a value of an integer type. */
export function holdsInteger({ bits, unsigned }: Type, value: bigint): boolean {
  return (
    bits !== undefined && value === (unsigned ? BigInt.asUintN(bits, value) : BigInt.asIntN(bits, value))
  );
}

/** Comparing the two types converts neither in a way that could make different values equal. */
export function compareExactly(first: SqlType, second: SqlType): boolean {
  const a = typeNamed(first);
  if (first === second) return a.equality !== "unknown";
  const b = typeNamed(second);
  if (isExactNumber(a.kind)) return isExactNumber(b.kind);
  // A `char` is padded or trimmed to meet the other side.
  return a.kind === "string" && b.kind === "string" && a.base === "varchar" && b.base === "varchar";
}

/** Values of the two types compare, or stand in for each other, with no conversion that could fail. */
export function areAlike(first: SqlType, second: SqlType): boolean {
  if (first === second) return first !== UNKNOWN;
  const a = kindOfType(first);
  const b = kindOfType(second);
  return isNumber(a) ? isNumber(b) : isMoment(a) ? isMoment(b) : a !== undefined && a === b;
}

/** Every value of the one type has a value in the other. */
export function alwaysConverts(source: SqlType, target: SqlType): boolean {
  const [from, to] = [typeNamed(source), typeNamed(target)];
  if (source === target) return source !== UNKNOWN;
  if (to.kind === "string") return true;
  if (target === "double") return isNumber(from.kind);
  if (target === "date") return isMoment(from.kind);
  if (from.kind === "integer" && to.kind === "integer")
    return (from.bits ?? 0) < (to.bits ?? 0) && (from.unsigned || !to.unsigned);
  if (!isExactNumber(from.kind) || to.kind !== "decimal" || from.bits === 128) return false;
  const whole = ({ precision = NaN, scale = 0 }: Type): number => precision - scale;
  return whole(from) <= whole(to) && (from.scale ?? 0) <= (to.scale ?? 0);
}
