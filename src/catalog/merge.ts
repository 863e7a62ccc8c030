import { typeNamed } from "../runtime/algebra/types.js";
import {
  mapForeignKeys,
  referencedColumns,
  sameColumns,
  stillUnenforced,
  unite,
  within,
} from "./constraints.js";
import type { ColumnEntry, IndexEntry, TableEntry } from "./file.js";
import { columnStatistics } from "./format.js";
import { referenced, shortName, wholeName } from "./lookup.js";
import { named, sameName } from "./names.js";
import { partitionsFor, SIZES, withPartitions } from "./partitions.js";
import type { Warn } from "./text.js";
import { canonicalType } from "../runtime/algebra/spellings.js";
import { statisticsKind } from "./types.js";

// Merges what is newly known of a table into what a catalog already says. No function here changes its arguments.

const COLUMN_STATISTICS = Object.keys(columnStatistics) as (keyof typeof columnStatistics)[];

/** A column's statistics are replaced as a whole; what was declared of it stays. */
function refreshColumn(old: ColumnEntry | undefined, fresh: ColumnEntry): ColumnEntry {
  return old
    ? { ...without(old, COLUMN_STATISTICS), ...fresh, name: old.name, type: typeOf(old, fresh) }
    : fresh;
}

/** The table as `fresh` lists its columns, which keep their old statistics unless `measured` names them. */
export function withColumns(
  old: TableEntry,
  fresh: TableEntry,
  measured: (name: string) => boolean,
): TableEntry {
  const columns = fresh.columns.map((column) => {
    const before = named(old.columns, column.name);
    return !before || measured(column.name) ? refreshColumn(before, column) : retyped(before, column);
  });
  return withinColumns(recast(old, columns));
}

/** The table with these columns, whose old statistics stay in its partitions as far as they still fit. */
function recast(old: TableEntry, columns: ColumnEntry[]): TableEntry {
  const isAlike = old.columns.every(({ name, type }) => named(columns, name)?.type === type);
  return {
    ...(isAlike ? old : without(old, ["sample"])),
    columns,
    ...partitionsFor({ ...old, columns }, old),
  };
}

/** Statistics outlive a change of type only if they are still of its kind. */
function retyped(old: ColumnEntry, fresh: ColumnEntry): ColumnEntry {
  const sameKind = statisticsKind(canonicalType(old.type)) === statisticsKind(canonicalType(fresh.type));
  return sameKind ? { ...old, type: typeOf(old, fresh) } : refreshColumn(old, fresh);
}

/** A catalog's table with its own statistics, but with what its database says of the meaning of its rows. */
export function withMeaning(listed: TableEntry, stored: TableEntry): TableEntry {
  const columns = listed.columns.map((column) =>
    retyped(column, named(stored.columns, column.name) ?? column),
  );
  return { ...recast(listed, columns), ...only(stored, ["volatile"]) };
}

/** A measured table with all else that a catalog says of it, such as its keys and a model's own statistics. */
export function withListed(measured: TableEntry, listed: TableEntry | undefined): TableEntry {
  if (!listed) return measured;
  const columns = measured.columns.map((column) => ({
    ...without(named(listed.columns, column.name) ?? column, COLUMN_STATISTICS),
    ...column,
  }));
  const rest = without(withinColumns({ ...listed, columns }), [
    "partitions",
    "partitionCount",
    "indexes",
    "sample",
  ]);
  const { partitions: before = [] } = partitionsFor(measured, listed);
  const partitions = measured.partitions && withPartitions(before, measured.partitions, () => true);
  return declare({ ...rest, ...measured, partitions, columns }, listed);
}

/** After the whole table was analyzed. */
export function refreshTable(old: TableEntry | undefined, fresh: TableEntry): TableEntry {
  if (!old) return fresh;
  // Of a table that its engine cannot analyze, what was known stays.
  const measured = fresh.rows !== undefined;
  const figures = [...SIZES, "pages", "visible", "partitions", "partitionCount", "sample"] as const;
  const before = withColumns(old, fresh, () => measured);
  const kept = without(before, measured ? figures : []);
  const partitions =
    fresh.partitions && withPartitions(before.partitions ?? [], fresh.partitions, () => true);
  return {
    ...withDeclarations(kept, fresh),
    ...only({ ...fresh, partitions }, figures),
    volatile: fresh.volatile,
  };
}

/** After some columns were analyzed. The table's own figures stay, if it has them, and its sample of the others. */
export function refreshColumns(
  old: TableEntry | undefined,
  fresh: TableEntry,
  names: readonly string[],
): TableEntry {
  if (!old) return fresh;
  const columns = [...old.columns];
  const isAsked = (name: string): boolean => names.some((asked) => sameName(asked, name));
  for (const column of fresh.columns.filter(({ name }) => isAsked(name))) {
    const at = columns.findIndex(({ name }) => sameName(name, column.name));
    columns[at < 0 ? columns.length : at] = refreshColumn(columns[at], column);
  }
  const sample = old.sample && {
    ...old.sample,
    columns: old.sample.columns.filter(({ name }) => !isAsked(name)),
    keys: old.sample.keys.filter(({ column }) => !isAsked(column)),
  };
  return { ...only(fresh, SIZES), ...recast(sample ? { ...old, sample } : old, columns) };
}

/** Adds the NOT NULLs, keys and layout that a schema declares, as far as the table has their columns. */
export function declare(table: TableEntry, declared: TableEntry | undefined, warn?: Warn): TableEntry {
  if (!declared) return table;
  const missing = declared.columns.filter(({ name }) => !named(table.columns, name)).map(({ name }) => name);
  if (missing.length > 0)
    warn?.(`the schema gives \`${shortName(table)}\` columns that it lacks: ${missing.join(", ")}`);
  const columns = withDeclaredText(table, declared).columns.map((column) => {
    const keyed = declared.primaryKey?.some((name) => sameName(name, column.name));
    return keyed || named(declared.columns, column.name)?.nullable === false
      ? { ...column, nullable: false }
      : column;
  });
  return withDeclarations({ ...table, columns }, withinColumns({ ...declared, columns }));
}

/** A file holds plain text, and only its declaration tells how that text compares. */
export function withDeclaredText(table: TableEntry, declared: TableEntry | undefined): TableEntry {
  const columns = table.columns.map((column) => {
    const { type = column.type } = named(declared?.columns ?? [], column.name) ?? {};
    const [wanted, stored] = [typeNamed(canonicalType(type)), typeNamed(canonicalType(column.type))];
    const isPlain = stored.base === "varchar" && stored.kind === "string";
    const saysMore = statisticsKind(wanted.name) === "string" && (!wanted.kind || wanted.base === "char");
    return isPlain && saysMore ? { ...column, type } : column;
  });
  return { ...table, columns };
}

/** `table` with the keys and layout of `other` as well. */
function withDeclarations(table: TableEntry, other: TableEntry): TableEntry {
  const layout = only(other, ["buckets", "bucketedBy", "sortedBy", "partitionedBy"]);
  const merged: TableEntry = { ...table, ...layout, ...unite(table, other) };
  const indexes = other.indexes ? withIndexes(table.indexes ?? [], other.indexes) : table.indexes;
  if (indexes) merged.indexes = indexes;
  const unenforced = stillUnenforced({ ...merged, unenforced: unite(table.unenforced, other.unenforced) });
  if (unenforced ?? merged.unenforced) merged.unenforced = unenforced;
  const keys = ({ partitionedBy = [] }: TableEntry): string => JSON.stringify(partitionedBy).toLowerCase();
  return keys(merged) === keys(table) ? merged : without(merged, ["partitions", "partitionCount"]);
}

/** An index is known by its name, or else by its columns. One that both have keeps the fields of both. */
function withIndexes(old: readonly IndexEntry[], fresh: readonly IndexEntry[]): IndexEntry[] | undefined {
  const indexes = [...old];
  const hasName = (among: readonly IndexEntry[], { name }: IndexEntry): boolean =>
    among.some((index) => name && sameName(index.name ?? "", name));
  for (const index of fresh) {
    const at = indexes.findIndex((other) =>
      hasName(old, index)
        ? hasName([other], index)
        : old.includes(other) &&
          !hasName(fresh, other) &&
          sameColumns(other.columns, index.columns) &&
          !other.unique === !index.unique,
    );
    indexes[at < 0 ? indexes.length : at] = {
      ...(indexes[at] && without(indexes[at], ["unique"])),
      ...index,
    };
  }
  return indexes.length > 0 ? indexes : undefined;
}

/** Drops the keys and layout that name a column which the table does not have. */
function withinColumns(table: TableEntry): TableEntry {
  const has = (names: readonly string[] | undefined): boolean =>
    (names ?? []).every((name) => named(table.columns, name));
  const kept: TableEntry = {
    ...without(table, ["primaryKey", "uniqueKeys", "foreignKeys"]),
    ...within(table, table),
  };
  if (table.unenforced) kept.unenforced = within(table.unenforced, table);
  if (table.indexes) kept.indexes = table.indexes.filter((index) => has(index.columns));
  return without(kept, [
    ...(has(table.sortedBy?.map((key) => key.column)) ? [] : (["sortedBy"] as const)),
    ...(has(table.bucketedBy) ? [] : (["buckets", "bucketedBy"] as const)),
    ...(has(table.partitionedBy) ? [] : (["partitionedBy", "partitions", "partitionCount"] as const)),
  ]);
}

/** `tables`, with each of `changed` in the place of the table of its name, or at the end. */
export function withTables(tables: readonly TableEntry[], changed: readonly TableEntry[]): TableEntry[] {
  const byName = new Map([...tables, ...changed].map((table) => [wholeName(table).toLowerCase(), table]));
  return [...byName.values()];
}

/** Drops the foreign keys whose table is there, but no longer has the columns that they reference. */
export function withoutBrokenReferences(tables: readonly TableEntry[]): TableEntry[] {
  return tables.map((table) =>
    mapForeignKeys(table, (key) => {
      const target = referenced(tables, table, key.table);
      const holds = !target || referencedColumns(key, target)?.every((name) => named(target.columns, name));
      return holds ? key : undefined;
    }),
  );
}

/** Keeps a spelling that means the same type. */
function typeOf(old: ColumnEntry, fresh: ColumnEntry): string {
  return canonicalType(old.type) === canonicalType(fresh.type) ? old.type : fresh.type;
}

function without<T extends object, K extends keyof T>(object: T, fields: readonly K[]): Omit<T, K> {
  const copy = { ...object };
  for (const field of fields) delete copy[field];
  return copy;
}

export function only<T extends object, K extends keyof T>(
  object: T,
  fields: readonly K[],
): Partial<Pick<T, K>> {
  const picked: Partial<Pick<T, K>> = {};
  for (const field of fields) if (object[field] !== undefined) picked[field] = object[field];
  return picked;
}
