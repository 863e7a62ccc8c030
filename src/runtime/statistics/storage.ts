import type { Column, Columns, Ordering } from "../algebra/column.js";
import type { Scan } from "../algebra/operators.js";
import type { Rel } from "../algebra/rel.js";
import type { EntryFields, ForeignKey, Table } from "../algebra/table.js";
import { filterMap } from "../lists/methods.js";
import { concat, emptyList, sort } from "../lists/short.js";

export interface Index {
  readonly name: string;
  readonly columns: Columns;
  readonly unique: boolean;
  readonly fields?: EntryFields;
}

export interface TableKey {
  readonly table: Table;
  readonly columns: Columns;
}

export function compoundKeys(columns: Columns): readonly TableKey[] {
  return columns.flatMap(({ source }) => {
    if (!source) return [];
    const { table, alias } = source;
    const siblings = columns.filter((other) => other.source?.table === table && other.source.alias === alias);
    return table.keys
      .concat(table.unenforced?.keys ?? [])
      .filter((names) => names.length > 1 && names[0] === source.column.name)
      .flatMap((names) => {
        const key = prefixAmong(siblings, names);
        return key.length === names.length ? [{ table, columns: key }] : [];
      });
  });
}

export interface ScanForeignKey {
  readonly table: Table;
  readonly columns: Columns;
  readonly references: Columns;
}

export function foreignKeysTo(columns: Columns, others: Columns): readonly ScanForeignKey[] {
  const found: (readonly [number, ScanForeignKey])[] = [];
  for (const column of columns) {
    if (!column.source) continue;
    const { foreignKeys, unenforced } = column.source.table;
    const keys = unenforced ? concat(foreignKeys, unenforced.foreignKeys) : foreignKeys;
    for (let at = 0; at < keys.length; at++) {
      const key = keys[at] as ForeignKey;
      if (key.columns[0] !== column.source.column.name) continue;
      for (const other of others) {
        if (other.source?.table.name !== key.table || other.source.column.name !== key.references[0])
          continue;
        const from = prefixAmong(scannedWith(column, columns), key.columns);
        const references = prefixAmong(scannedWith(other, others), key.references);
        if (from.length === key.columns.length && references.length === from.length)
          found.push([at, { table: other.source.table, columns: from, references }]);
      }
    }
  }
  return sort(found, (a, b) => a[0] - b[0]).map((each) => each[1]);
}

function scannedWith({ source }: Column, among: Columns): Columns {
  return among.filter(
    (other) => other.source?.table === source?.table && other.source?.alias === source?.alias,
  );
}

export function keyCount({ name, columns }: Index): number {
  const declared = columns[0]?.source?.table.indexes.find((index) => index.name === name);
  return (declared?.columns ?? columns).length;
}

export function likelyUnique(rel: Rel, columns: Columns): boolean {
  const { table, reads } = rel.node as Scan;
  const given = (name: string): boolean =>
    columns.some((column) => column.source?.column.name === name && reads.includes(column));
  return rel.unique(columns) || (table.unenforced?.keys.some((key) => key.every(given)) ?? false);
}

export function isPartitionColumn({ source }: Column): boolean {
  return source !== undefined && source.table.partitionedBy.includes(source.column.name);
}

function columnNamed(columns: Columns, name: string): Column | undefined {
  return columns.find((column) => column.source?.column.name === name);
}

/** The columns of these names, up to the first that is missing. */
function prefixAmong(among: Columns, names: readonly string[]): Columns {
  const columns: Column[] = [];
  for (const name of names) {
    const column = columnNamed(among, name);
    if (!column) break;
    columns.push(column);
  }
  return columns;
}

export function bucketedBy(rel: Rel): Columns {
  const scan = rel.node as Scan;
  if (scan.table.bucketedBy.length === 0) return emptyList();
  const columns = prefixAmong(scan.reads, scan.table.bucketedBy);
  return columns.length === scan.table.bucketedBy.length ? columns : [];
}

/** Nulls sort last, as in the language's `ascending`: the catalog does not say where they are. */
export function sortedBy(rel: Rel): Ordering {
  const scan = rel.node as Scan;
  const stored = scan.table.sortedBy;
  if (stored.length === 0) return emptyList();
  const names = stored.map(({ column }) => column);
  return prefixAmong(scan.reads, names).map((column, i) => ({
    column,
    descending: stored[i]?.descending ?? false,
    nullsFirst: false,
  }));
}

export function indexesOf(rel: Rel): readonly Index[] {
  const scan = rel.node as Scan;
  return filterMap(scan.table.indexes, (index) => {
    const columns = prefixAmong(scan.reads, index.columns);
    if (columns.length === 0) return undefined;
    const unique = index.unique && columns.length === index.columns.length;
    const { name = `${scan.table.parts?.at(-1) ?? scan.table.name}_${index.columns.join("_")}_idx`, fields } =
      index;
    return fields ? { name, columns, unique, fields } : { name, columns, unique };
  });
}
