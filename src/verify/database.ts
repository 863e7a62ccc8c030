import type { Row } from "../engines/engine.js";
import type { ForeignKey, Table, TableColumn } from "../runtime/algebra/table.js";
import { isOpaque, kindOfType } from "../runtime/algebra/types.js";
import type { Random } from "./random.js";
import type { Present, Values } from "./values.js";

export interface Database {
  /** By the table's name, with cells in the order of its columns. */
  readonly rows: ReadonlyMap<string, readonly Row[]>;
  readonly copies?: Copies | undefined;
}

/** A large table: its only row stands `count` times, and each time the columns `rising` are one greater. */
export interface Copies {
  readonly table: string;
  readonly count: number;
  readonly rising: readonly string[];
}

export type ValuesOf = (column: TableColumn) => Values;

const copied = new WeakMap<Database, readonly Row[]>();

export function rowsOf(database: Database, { name, columns }: Table): readonly Row[] {
  const { rows, copies } = database;
  const [row] = rows.get(name) ?? [];
  if (copies?.table !== name || !row) return rows.get(name) ?? [];
  if (!copied.has(database)) {
    const rises = columns.map((column) => copies.rising.includes(column.name));
    const copy = (n: number): Row =>
      row.map((cell, i) => (rises[i] && typeof cell === "number" ? cell + n : cell));
    copied.set(
      database,
      Array.from({ length: copies.count }, (_, n) => copy(n)),
    );
  }
  return copied.get(database) as readonly Row[];
}

const SIZES = [0, 1, 2, 3, 3, 4, 4, 5];

/**
 * Tiny tables that honour their declarations, with NULLs, duplicates, and at times no rows. A referenced table must
 * come first. Each column draws from a few values, so that rows meet; from still fewer if `sizeOf`
 * says how many rows the tables have.
 */
export function randomDatabase(
  random: Random,
  tables: readonly Table[],
  valuesOf: ValuesOf,
  sizeOf?: (table: Table) => number,
): Database {
  const spread = random.pick(sizeOf ? [1, 2] : [1, 2, 2, 3, 3, 4, Infinity]);
  const nulls = random.pick(sizeOf ? [0, 0, 0.25] : [0, 0.15, 0.25, 0.4]);
  const [oddness, naming] = [sizeOf ? 0 : random.pick([0, 0, 0.5, 1]), random.pick([0, 0, 0.5, 1])];
  // Columns of one type share these, or else no join would match on an odd value.
  const [oddAt, namedAt] = [random.bits(), random.bits()];
  const palette = (table: Table, column: TableColumn): readonly Present[] => {
    const { plain, odd, named } = valuesOf(column);
    const two = (values: readonly Present[], chance: number, at: number): Present[] =>
      values.length > 0 && random.chance(chance)
        ? [at, at + 1].map((i) => values[i % values.length] as Present)
        : [];
    const more = [...two(odd, oddness, oddAt), ...two(named, naming, namedAt)];
    // Only DuckDB can compute with integers past 2^53, and it runs few databases, so such a column holds nothing else.
    if (kindOfType(column.type) === "integer" && typeof more[0] === "string") return more;
    const size = more.length > 0 || isOpaque(column.type) ? 2 + Number(spread > 2) : spread;
    return [...plain.slice(0, table.keys[0]?.includes(column.name) ? size + 1 : size), ...more];
  };
  const all = new Map<string, readonly Row[]>();
  for (const table of tables) {
    const rows: Row[] = [];
    all.set(table.name, rows);
    const palettes = table.columns.map((column) => palette(table, column));
    const fresh = (): Row => {
      const row = table.columns.map(({ nullable }, i) =>
        nullable && random.chance(nulls) ? null : (random.pick(palettes[i] ?? []) ?? null),
      );
      return withParents(random, table, row, tables, all);
    };
    const size = sizeOf?.(table) ?? random.pick(SIZES);
    for (let tries = 0; tries < size * 4 && rows.length < size; tries++) {
      const row = rows.length > 0 && random.chance(0.2) ? random.pick(rows) : fresh();
      const filled = table.columns.every(({ nullable }, i) => nullable || row[i] !== null);
      if (filled && !rows.some((other) => clashes(table, row, other)) && hasParents(table, row, tables, all))
        rows.push(row);
    }
  }
  return { rows: all };
}

/** A database in which `large` has `count` rows; `undefined` if its keys allow none. */
export function largeDatabase(
  random: Random,
  tables: readonly Table[],
  valuesOf: ValuesOf,
  large: Table,
  count: number,
): Database | undefined {
  const keys = uniqueSets(large);
  const free = large.columns
    .filter(({ name }) => !large.foreignKeys.some((key) => key.columns.includes(name)))
    .filter(({ type }) => kindOfType(type) === "integer" && type !== "tinyint" && type !== "smallint")
    .map(({ name }) => name);
  const rising = random.chance(0.5) ? free : free.filter((name) => keys.flat().includes(name));
  if (!keys.every((key) => key.some((name) => rising.includes(name)))) return undefined;
  const { rows } = randomDatabase(random, tables, valuesOf, ({ name }) =>
    name === large.name ? 1 : 1 + random.below(2),
  );
  return { rows, copies: { table: large.name, count, rising } };
}

/** Each database with a table or a row less, in which every foreign key still holds. */
export function* smallerDatabases(
  { rows: all, copies }: Database,
  tables: readonly Table[],
): Generator<Database> {
  if (copies) {
    yield { rows: all };
    for (const count of copies.count > 3 ? [copies.count >> 1, copies.count - 1] : [])
      yield { rows: all, copies: { ...copies, count } };
  }
  for (const { name } of tables.toReversed()) {
    const rows = all.get(name) ?? [];
    const fewer = rows.map((_, i) => rows.toSpliced(i, 1));
    for (const rest of rows.length > 1 ? [[], ...fewer] : fewer) {
      const smaller = new Map(all).set(name, rest);
      const valid = (table: Table): boolean =>
        (smaller.get(table.name) ?? []).every((row) => hasParents(table, row, tables, smaller));
      if (tables.every(valid)) yield { rows: smaller, copies };
    }
  }
}

export function cellsOf(table: Table, row: Row, names: readonly string[]): Row {
  return names.map((name) => row[table.columns.findIndex((column) => column.name === name)] ?? null);
}

function equal(a: Row, b: Row): boolean {
  return a.every((cell, i) => cell !== null && cell === b[i]);
}

function uniqueSets({ keys, indexes }: Table): (readonly string[])[] {
  return [...keys, ...indexes.filter(({ unique }) => unique).map(({ columns }) => columns)];
}

function clashes(table: Table, a: Row, b: Row): boolean {
  return uniqueSets(table).some((names) => equal(cellsOf(table, a, names), cellsOf(table, b, names)));
}

/** The values that a foreign key may have; `undefined` if its table is not among these, and so any. */
function referenced(key: ForeignKey, tables: readonly Table[], all: Database["rows"]): Row[] | undefined {
  const parent = tables.find(({ name }) => name === key.table);
  return parent && (all.get(key.table) ?? []).map((row) => cellsOf(parent, row, key.references));
}

function hasParents(table: Table, row: Row, tables: readonly Table[], all: Database["rows"]): boolean {
  return table.foreignKeys.every((key) => {
    const cells = cellsOf(table, row, key.columns);
    return (
      cells.includes(null) || (referenced(key, tables, all)?.some((other) => equal(cells, other)) ?? true)
    );
  });
}

/** The row, with each foreign key that is not NULL taken from a row that it may refer to. */
function withParents(
  random: Random,
  table: Table,
  row: Row,
  tables: readonly Table[],
  all: Database["rows"],
): Row {
  return table.foreignKeys.reduce((own, key) => {
    const parent = cellsOf(table, own, key.columns).includes(null)
      ? []
      : random.pick(referenced(key, tables, all) ?? []);
    return table.columns.map(({ name }, i) => parent?.[key.columns.indexOf(name)] ?? own[i] ?? null);
  }, row);
}
