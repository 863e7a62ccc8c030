import type { Cell } from "../engines/engine.js";
import {
  holdsInteger,
  type SqlType,
  type Type,
  typeNamed,
  type ValueKind,
} from "../runtime/algebra/types.js";
import type { Random } from "./random.js";

export type Present = NonNullable<Cell>;

/** What rows and literals of one type hold. */
export interface Values {
  /** Early ones are used most, so that they meet. */
  readonly plain: readonly Present[];
  /** Those that wrong rules forget. */
  readonly odd: readonly Present[];
  /** At and around the constants that a rule or a query names. */
  readonly named: readonly Present[];
}

const FRACTIONS = [1, 1.5, 2, 0, 0.5, -1.5, 2.5];
const DAYS = ["2000-01-31", "2000-02-29", "2000-02-01", "1999-12-31"];

/** Plain and odd values, by the kind of a type or else its base. */
const USUAL: Readonly<Record<string, readonly [readonly Present[], readonly Present[]]>> = {
  boolean: [[true, false], []],
  integer: [[1, 2, 0, 3, -1], [10]],
  decimal: [FRACTIONS, []],
  double: [FRACTIONS, [NaN, Infinity, -Infinity]],
  string: [
    ["a", "ab", "B", "", "A", "ba", "1"],
    [" a", "a ", "aB", "éı", "a%", "01", "10", "2", " "],
  ],
  date: [DAYS, ["2001-01-31"]],
  timestamp: [
    ["2000-01-31 00:00:00", "2000-01-31 12:30:00", "2000-02-29 00:00:00", "1999-12-31 23:59:59.5"],
    ["2000-02-01 00:00:00", "2000-01-31 12:30:00.25"],
  ],
  time: [["00:00:00", "12:30:00", "23:59:59.5"], []],
  interval: [["1 day", "-1 day", "1 month", "-1 month", "1 year", "0 day"], []],
  blob: [["a", "b", ""], []],
  uuid: [[1, 2, 3].map((n) => `00000000-0000-0000-0000-00000000000${n}`), []],
};

/** The values of each type, given some constants. A type that it has none for is always NULL. */
export class Domain {
  private readonly byType = new Map<SqlType, Values>();

  constructor(private readonly constants: readonly (number | string)[] = []) {}

  of(name: SqlType): Values {
    let values = this.byType.get(name);
    if (!values) {
      const type = typeNamed(name);
      const [plain, odd] = usualOf(type);
      const named = this.constants.flatMap((constant) => around(constant, type.kind));
      const held = (list: readonly Present[]): Present[] =>
        [...new Set(list)].filter((value) => holds(type, value));
      values = { plain: held(plain), odd: held([...odd, ...extremesOf(type)]), named: held(named) };
      this.byType.set(name, values);
    }
    return values;
  }

  literal(random: Random, type: SqlType): Present {
    const { plain, odd, named } = this.of(type);
    const weights = {
      first: 10,
      plain: 7,
      odd: odd.length > 0 ? 1 : 0,
      named: Math.min(5, named.length * 2),
    };
    return random.pick({ first: plain.slice(0, 3), plain, odd, named }[random.weighted(weights)]);
  }
}

function usualOf({
  kind,
  base,
  collation,
  labels,
  parts,
}: Type): readonly [readonly Present[], readonly Present[]] {
  if (collation) return [["a", "A", "b", "B"], []];
  if (labels) return [labels, []];
  if (base === "list") return [parts?.[0]?.type === "integer" ? ["[1]", "[2]", "[3]"] : ["[]"], []];
  return USUAL[kind ?? base] ?? [[], []];
}

/** The ends of an exact number's range, and two integers that are one double. */
function extremesOf({ kind, bits = 0, unsigned, precision = 0, scale = 0 }: Type): Present[] {
  if (kind === "decimal") return precision > 0 && precision < 15 ? [10 ** (precision - scale) - 1] : [];
  if (kind !== "integer") return [];
  const most = (1n << BigInt(unsigned ? bits : bits - 1)) - 1n;
  return [most, most - 1n, -most - 1n, 2n ** 53n, 2n ** 53n + 1n].map((n) =>
    Number.isSafeInteger(Number(n)) ? Number(n) : String(n),
  );
}

const MS_PER_DAY = 86_400_000;

function around(constant: number | string, kind: ValueKind | undefined): Present[] {
  if (typeof constant === "number") {
    if (!Number.isSafeInteger(Math.round(constant))) return [];
    const wholes = [Math.floor(constant), Math.floor(constant) + 1, Math.ceil(constant) - 1];
    return kind === "integer" ? wholes : kind === "decimal" || kind === "double" ? [constant, ...wholes] : [];
  }
  // A pattern of LIKE also gives a text that it matches.
  if (kind === "string") return [constant, constant.replaceAll(/[%_]/g, "x")];
  const day = /^\d{4}-\d\d-\d\d/.test(constant) ? Date.parse(constant.slice(0, 10)) : NaN;
  if (Number.isNaN(day)) return [];
  const days = [0, 1, -1].map((n) => new Date(day + n * MS_PER_DAY).toISOString().slice(0, 10));
  if (kind !== "timestamp") return kind === "date" ? days : [];
  return [
    ...days.map((text) => `${text} 00:00:00`),
    constant.length > 10 ? constant : `${constant} 12:30:00`,
  ];
}

function holds(type: Type, value: Present): boolean {
  const { kind, length = Infinity, precision = Infinity, scale = 0 } = type;
  if (kind === "integer") return holdsInteger(type, BigInt(value));
  if (kind !== "decimal") return kind !== "string" || String(value).length <= length;
  const number = Number(value);
  return Math.abs(number) < 10 ** (precision - scale) && Number(number.toFixed(scale)) === number;
}
