import type { Cell, Engine, Result, RunOptions } from "../../engines/engine.js";
import { isNumber, kindOfType, type SqlType } from "../../runtime/algebra/types.js";

// Compares results as bags inside the engine, in standard SQL. At most two rows come back.

/** A query whose rows are compared. */
export interface Bag {
  readonly sql: string;
  readonly types: readonly SqlType[];
}

/** A column that is compared. */
export interface Part {
  /** Its place in both results. */
  readonly at: number;
  /** How far a right number may be from the true one, beyond the last digits of a floating-point type. */
  readonly slack?: number | undefined;
}

/** A row that one bag has more often than the other. */
export interface Surplus {
  readonly inFirst: boolean;
  readonly row: readonly Cell[];
  /** The other bag's most similar surplus row, and the places in it that differ. */
  readonly partner?: { readonly row: readonly Cell[]; readonly differing: readonly number[] } | undefined;
}

/** What stands for a result. Equal digests prove equal results; unequal ones prove nothing. */
export interface Digest {
  readonly rows: number;
  readonly hashes: readonly Cell[];
}

const DOUBLE_TOLERANCE = 1e-9;
const FLOAT_TOLERANCE = 1e-5;

export const columnNames = (count: number): string[] => Array.from({ length: count }, (_, at) => `c${at}`);

/** A query as a table with the columns `c0`, `c1` and so on. */
export const table = (sql: string, width: number): string =>
  `(\n${sql}\n) AS result(${columnNames(width).join(", ")})`;

export const isNumeric = (type: SqlType): boolean => isNumber(kindOfType(type));

export async function describe(engine: Engine, sql: string, options: RunOptions): Promise<Bag> {
  return { sql, types: (await engine.columns(sql, options)).map(({ type }) => type) };
}

/** The bag with one more column: each row's place in the result. */
export function numbered({ comparison }: Engine, { sql, types }: Bag): Bag {
  return {
    sql: `SELECT *, ${comparison.position} FROM ${table(sql, types.length)}`,
    types: [...types, "bigint"],
  };
}

/** One pass that needs no memory, with a sum of hashes for each list of columns. */
export async function digest(
  engine: Engine,
  { sql, types }: Bag,
  lists: readonly (readonly Part[])[],
  options: RunOptions,
): Promise<Digest> {
  const { hash, textType } = engine.comparison;
  const sums = lists.map((parts) => `sum(${hash(parts.map(({ at }) => `CAST(c${at} AS ${textType})`))})`);
  const result = await engine.query(
    `SELECT count(*), ${sums.join(", ")} FROM ${table(sql, types.length)}`,
    options,
  );
  const [rows, ...hashes] = result.rows[0] ?? [];
  return { rows: Number(rows), hashes };
}

/**
 * Two bags on some of their columns. Both run in one statement, so that `now()` is the same in both. Numbers of
 * different types compare by value.
 */
export class Bags {
  private readonly names: readonly string[];
  /** By column: the SQL that says whether two numbers are near. Missing where they must be equal. */
  private readonly near: readonly (((x: string, y: string) => string) | undefined)[];
  /** A query for each row whose `surplus`, its count in the first bag less that in the second, is not 0. */
  private readonly net: string;

  constructor(
    private readonly engine: Engine,
    bags: readonly [Bag, Bag],
    parts: readonly Part[],
    private readonly options: RunOptions,
  ) {
    const { textType, doubleType } = engine.comparison;
    const typesOf = ({ at }: Part): SqlType[] => bags.map(({ types }) => types[at] ?? "unknown");
    this.names = columnNames(parts.length);
    this.near = parts.map((part) => nearness(typesOf(part), part.slack));
    const items = parts.map((part, i) => {
      const [first = "", second] = typesOf(part);
      const comparable = typesOf(part).every(isNumeric) || (first === second && kindOfType(first));
      const type = this.near[i] ? doubleType : comparable ? undefined : textType;
      return `${type ? `CAST(c${part.at} AS ${type})` : `c${part.at}`} AS c${i}`;
    });
    const signed = bags.map(
      ({ sql, types }, i) =>
        `SELECT ${[...items, `${i === 0 ? 1 : -1} AS surplus`].join(", ")} FROM ${table(sql, types.length)}`,
    );
    this.net = this.withoutNear(netted(signed.join("\nUNION ALL\n"), this.names, this.names));
  }

  async differ(): Promise<boolean> {
    return (await this.run(`SELECT 1 FROM (${this.net}) AS net LIMIT 1`)).length > 0;
  }

  /** A row that the first bag has more often than the second. */
  async excess(): Promise<readonly Cell[] | undefined> {
    const [row] = await this.run(`SELECT * FROM (${this.net}) AS net WHERE surplus > 0 LIMIT 1`);
    return row?.slice(0, -1);
  }

  async difference(): Promise<Surplus | undefined> {
    const { names } = this;
    const over = `OVER (ORDER BY ${["surplus DESC", ...names].join(", ")})`;
    const flags = names.map((name) => `same_${name}`);
    const tests = names.map((name, i) => {
      const first = `first_value(${name}) ${over}`;
      const near = this.near[i]?.(name, first) ?? "FALSE";
      return `CASE WHEN ${name} IS NOT DISTINCT FROM ${first} OR ${near} THEN 1 ELSE 0 END AS ${flags[i]}`;
    });
    const role = `CASE WHEN row_number() ${over} = 1 THEN 0 WHEN surplus < 0 AND first_value(surplus) ${over} > 0 THEN 1 END`;
    const likest = flags.length > 0 ? [`${flags.join(" + ")} DESC`, `${flags[0]} DESC`] : [];
    const [first, second] = await this.run(
      `SELECT * FROM (SELECT ${["*", ...tests].join(", ")}, ${role} AS turn FROM (${this.net}) AS net) AS paired
       WHERE turn IS NOT NULL ORDER BY ${["turn", ...likest].join(", ")} LIMIT 2`,
    );
    const width = names.length;
    return (
      first && {
        inFirst: Number(first[width]) > 0,
        row: first.slice(0, width),
        partner: second && {
          row: second.slice(0, width),
          differing: [...names.keys()].filter((i) => Number(second[width + 1 + i]) === 0),
        },
      }
    );
  }

  /**
   * Cancels the rows that are equal but for near numbers. Each such column is sorted, and cut into runs wherever
   * two neighbours are not near. Rounding would be simpler, but it parts near numbers at each of its steps.
   */
  private withoutNear(net: string): string {
    const exact = this.names.filter((_, i) => !this.near[i]);
    const partition = exact.length > 0 ? `PARTITION BY ${exact.join(", ")} ` : "";
    const loose = this.names.flatMap((name, i) => {
      const over = `OVER (${partition}ORDER BY ${name})`;
      const near = this.near[i]?.(name, `lag(${name}) ${over}`);
      return near ? [{ name, over, near }] : [];
    });
    if (loose.length === 0) return net;
    const gaps = loose.map(({ name, near }) => `CASE WHEN ${near} THEN 0 ELSE 1 END AS gap_${name}`);
    const runs = loose.map(({ name, over }) => `sum(gap_${name}) ${over} AS run_${name}`);
    return netted(
      `SELECT *, ${runs.join(", ")} FROM (SELECT *, ${gaps.join(", ")} FROM (${net}) AS net) AS gaps`,
      this.names.map((name, i) => (this.near[i] ? `min(${name}) AS ${name}` : name)),
      [...exact, ...loose.map(({ name }) => `run_${name}`)],
    );
  }

  private async run(sql: string): Promise<Result["rows"]> {
    return (await this.engine.query(sql, this.options)).rows;
  }
}

function netted(rows: string, items: readonly string[], keys: readonly string[]): string {
  const groups = keys.length > 0 ? ` GROUP BY ${keys.join(", ")}` : "";
  const sums = `SELECT ${[...items, "sum(surplus) AS surplus"].join(", ")} FROM (${rows}) AS signed${groups}`;
  return `SELECT * FROM (${sums}) AS summed WHERE surplus <> 0`;
}

function nearness(types: readonly SqlType[], slack = 0): ((x: string, y: string) => string) | undefined {
  const relative = types.includes("float") ? FLOAT_TOLERANCE : DOUBLE_TOLERANCE;
  const floating = types.some((type) => kindOfType(type) === "double");
  if (!types.every(isNumeric) || !(floating || slack > 0)) return undefined;
  // Both numbers may be off. The 1e300 keeps an infinity from being near anything.
  const room = (x: string, y: string): string =>
    `${relative.toExponential()} * least(abs(${x}), abs(${y}), 1e300) + ${(2 * slack).toExponential()}`;
  return (x, y) => `abs(${x} - ${y}) <= ${room(x, y)}`;
}
