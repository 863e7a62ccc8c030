import type { Constraints, ForeignKeyEntry, TableEntry } from "./file.js";
import { named, sameName } from "./names.js";

/** One thing that is declared of a table's rows. */
export interface Claim {
  readonly kind: "notNull" | "key" | "foreignKey";
  readonly columns: readonly string[];
  readonly foreignKey?: ForeignKeyEntry;
}

export function sameColumns(a: readonly string[] | undefined, b: readonly string[]): boolean {
  return a?.length === b.length && a.every((name, at) => sameName(name, b[at] ?? ""));
}

export function referencedColumns(key: ForeignKeyEntry, parent: TableEntry): string[] | undefined {
  return key.references ?? parent.primaryKey ?? parent.unenforced?.primaryKey;
}

/** All that a rewrite may rely on. */
export function claimsOf(table: TableEntry): Claim[] {
  const { columns, primaryKey, uniqueKeys, indexes, foreignKeys } = table;
  const notNull = columns.filter(
    ({ name, nullable }) => nullable === false || primaryKey?.some((key) => sameName(key, name)),
  );
  const listed = [
    primaryKey ?? [],
    ...(uniqueKeys ?? []),
    ...(indexes ?? []).filter(({ unique }) => unique).map((index) => index.columns),
  ];
  const keys = union(listed, [], sameColumns) ?? [];
  return [
    ...notNull.map(({ name }): Claim => ({ kind: "notNull", columns: [name] })),
    ...keys.filter(({ length }) => length > 0).map((key): Claim => ({ kind: "key", columns: key })),
    ...(foreignKeys ?? []).map((key): Claim => ({
      kind: "foreignKey",
      columns: key.columns,
      foreignKey: key,
    })),
  ];
}

export function sameClaim(a: Claim, b: Claim): boolean {
  return a.kind === b.kind && sameColumns(a.columns, b.columns);
}

/** The table with a claim moved to those that serve estimates only. */
export function distrust(table: TableEntry, { kind, columns, foreignKey }: Claim): TableEntry {
  const { primaryKey, uniqueKeys, indexes, foreignKeys } = table;
  const unenforced = (more: Constraints): Constraints | undefined => unite(table.unenforced, more);
  if (foreignKey) {
    return {
      ...table,
      foreignKeys: some(foreignKeys?.filter((key) => !sameForeignKey(key, foreignKey))),
      unenforced: unenforced({ foreignKeys: [foreignKey] }),
    };
  }
  const isMeant = (key: readonly string[] | undefined): boolean => sameColumns(key, columns);
  if (kind === "key") {
    return {
      ...table,
      primaryKey: isMeant(primaryKey) ? undefined : primaryKey,
      uniqueKeys: some(uniqueKeys?.filter((key) => !isMeant(key))),
      indexes: indexes?.map((index) => (isMeant(index.columns) ? { ...index, unique: undefined } : index)),
      unenforced: unenforced(isMeant(primaryKey) ? { primaryKey } : { uniqueKeys: [[...columns]] }),
    };
  }
  const rest = primaryKey?.some((name) => isMeant([name]))
    ? distrust(table, { kind: "key", columns: primaryKey })
    : table;
  return {
    ...rest,
    columns: rest.columns.map((column) =>
      isMeant([column.name]) ? { ...column, nullable: undefined } : column,
    ),
    unenforced: unite(rest.unenforced, { notNull: [...columns] }),
  };
}

/** The constraints of both, each once. Of two primary keys the later stands. */
export function unite(a: Constraints | undefined, b: Constraints | undefined): Constraints | undefined {
  return compact({
    primaryKey: b?.primaryKey ?? a?.primaryKey,
    uniqueKeys: union(a?.uniqueKeys, b?.uniqueKeys, sameColumns),
    foreignKeys: union(a?.foreignKeys, b?.foreignKeys, sameForeignKey),
    notNull: union(a?.notNull, b?.notNull, sameName),
  });
}

/** Those that name only columns which the table has. */
export function within(
  constraints: Constraints | undefined,
  { columns }: TableEntry,
): Constraints | undefined {
  const has = (names: readonly string[]): boolean => names.every((name) => named(columns, name));
  const { primaryKey, uniqueKeys, foreignKeys, notNull } = constraints ?? {};
  return compact({
    primaryKey: primaryKey && has(primaryKey) ? primaryKey : undefined,
    uniqueKeys: uniqueKeys?.filter(has),
    foreignKeys: foreignKeys?.filter((key) => has(key.columns)),
    notNull: notNull?.filter((name) => has([name])),
  });
}

/** The unenforced constraints that the table does not also declare as true. */
export function stillUnenforced(table: TableEntry): Constraints | undefined {
  const { primaryKey, uniqueKeys, foreignKeys, notNull } = table.unenforced ?? {};
  return compact({
    primaryKey: primaryKey && !sameColumns(table.primaryKey, primaryKey) ? primaryKey : undefined,
    uniqueKeys: uniqueKeys?.filter((key) => !table.uniqueKeys?.some((other) => sameColumns(key, other))),
    foreignKeys: foreignKeys?.filter(
      (key) => !table.foreignKeys?.some((other) => sameForeignKey(key, other)),
    ),
    notNull: notNull?.filter((name) => named(table.columns, name)?.nullable !== false),
  });
}

/** The table with each foreign key changed or dropped, the unenforced ones too. */
export function mapForeignKeys(
  table: TableEntry,
  change: (key: ForeignKeyEntry) => ForeignKeyEntry | undefined,
): TableEntry {
  const mapped = <T extends Constraints>(holder: T): T =>
    holder.foreignKeys
      ? { ...holder, foreignKeys: holder.foreignKeys.flatMap((key) => change(key) ?? []) }
      : holder;
  return mapped(table.unenforced ? { ...table, unenforced: mapped(table.unenforced) } : table);
}

function union<T>(
  a: readonly T[] | undefined,
  b: readonly T[] | undefined,
  same: (one: T, other: T) => boolean,
): T[] | undefined {
  const all = [...(a ?? []), ...(b ?? [])];
  return some(all.filter((item, at) => all.findIndex((other) => same(other, item)) === at));
}

function sameForeignKey(a: ForeignKeyEntry, b: ForeignKeyEntry): boolean {
  const sameTarget = !a.references || !b.references || sameColumns(a.references, b.references);
  return sameColumns(a.columns, b.columns) && sameName(a.table, b.table) && sameTarget;
}

/** A catalog leaves an empty list out. */
export function some<T>(list: T[] | undefined): T[] | undefined {
  return list?.length ? list : undefined;
}

function compact(constraints: Constraints): Constraints | undefined {
  const fields = Object.entries<unknown[] | undefined>({ ...constraints }).filter(([, list]) => list?.length);
  return fields.length > 0 ? Object.fromEntries(fields) : undefined;
}
