import { canonicalType } from "../runtime/algebra/spellings.js";
import { type Literal, NULL_PARTITION, type PartitionEntry, type TableEntry } from "./file.js";
import { named, sameName } from "./names.js";
import { total } from "./resolve.js";
import { statisticsKind } from "./types.js";

// Merges what is newly known of some partitions into what a catalog already says. No function here changes its arguments.

export const SIZES = ["rows", "bytes", "files"] as const;

/** Values of partition columns, as a user types them. A column without one stands for all its values. */
export type PartitionChoice = Readonly<Record<string, string | undefined>>;

export function pairsOf(choice: PartitionChoice | undefined): [key: string, text: string][] {
  return Object.entries(choice ?? {}).filter((pair): pair is [string, string] => pair[1] !== undefined);
}

export function isChosen(
  { partitionedBy = [] }: TableEntry,
  choice: PartitionChoice,
  { values }: PartitionEntry,
): boolean {
  return pairsOf(choice).every(([key, text]) => {
    const value = values[partitionedBy.findIndex((name) => sameName(name, key))];
    if (value === null) return NULL_PARTITION.test(text);
    return typeof value === "number" ? value === Number(text) : String(value) === text;
  });
}

export function partitionKey(values: readonly (Literal | null)[]): string {
  return JSON.stringify(values.map((value) => (value === null ? null : String(value))));
}

/** Puts `fresh` in place of the partitions that are `stale`. Columns keep their statistics while the rows are as many. */
export function withPartitions(
  before: readonly PartitionEntry[],
  fresh: readonly PartitionEntry[],
  stale: (partition: PartitionEntry) => boolean,
): PartitionEntry[] {
  const waiting = new Map(fresh.map((partition) => [partitionKey(partition.values), partition]));
  const partitions = before.flatMap((old) => {
    const key = partitionKey(old.values);
    const update = waiting.get(key);
    waiting.delete(key);
    if (!update) return stale(old) ? [] : [old];
    const kept = (old.rows ?? update.rows) === update.rows ? (old.columns ?? []) : [];
    const byName = new Map(
      [...kept, ...(update.columns ?? [])].map((each) => [each.name.toLowerCase(), each]),
    );
    const { values, rows, bytes, files } = update;
    return [
      { ...old, values, rows, bytes, files, columns: byName.size > 0 ? [...byName.values()] : undefined },
    ];
  });
  return [...partitions, ...waiting.values()];
}

/** The same for a table, whose totals move by the difference. */
export function refreshPartitions(
  old: TableEntry,
  fresh: readonly PartitionEntry[],
  stale: (partition: PartitionEntry) => boolean,
): TableEntry {
  const before = old.partitions ?? [];
  const partitions = withPartitions(before, fresh, stale);
  const table: TableEntry = { ...old, partitions };
  // Totals that already count partitions which were not listed cannot be moved.
  if (before.length === 0 || before.length < (old.partitionCount ?? 0)) return table;
  for (const size of SIZES) {
    const sum = (list: readonly PartitionEntry[]): number =>
      total([0, ...list.map((one) => one[size])]) ?? NaN;
    const moved = (old[size] ?? NaN) + sum(partitions) - sum(before);
    if (moved >= 0) table[size] = moved;
  }
  if (old.partitionCount) table.partitionCount = partitions.length;
  return table;
}

/** The partitions of `source`, less the statistics of columns that `table` lacks or has with another kind of value. */
export function partitionsFor(table: TableEntry, source: TableEntry): Pick<TableEntry, "partitions"> {
  if (!source.partitions) return {};
  const kindOf = ({ type }: { type: string }): unknown => statisticsKind(canonicalType(type));
  const lasting = source.columns.filter((column) => {
    const now = named(table.columns, column.name);
    return now && kindOf(now) === kindOf(column);
  });
  if (lasting.length === source.columns.length) return { partitions: source.partitions };
  const partitions = source.partitions.map((partition) => ({
    ...partition,
    columns: partition.columns?.filter(({ name }) => named(lasting, name)),
  }));
  return { partitions };
}
