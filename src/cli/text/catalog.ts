import type { TableEntry } from "../../catalog/file.js";
import { shortName } from "../../catalog/lookup.js";
import { printable } from "../../io/printable.js";
import { table } from "./layout.js";

/** What was written to a catalog: a line for each table. */
export function summarize(tables: readonly TableEntry[], path: string): string {
  const count = (number: number | undefined): string => number?.toLocaleString("en-US") ?? "?";
  const partitioned = tables.some((entry) => entry.partitionedBy?.length);
  const header = ["table", "rows", "bytes", "columns", ...(partitioned ? ["partitions"] : [])];
  const rows = tables.map((entry) => [
    printable(shortName(entry)),
    count(entry.rows),
    count(entry.bytes),
    count(entry.columns.length),
    entry.partitionedBy?.length ? count(entry.partitionCount ?? entry.partitions?.length) : "",
  ]);
  return [...table(header, rows, "lrrrr"), `${path} is up to date`].join("\n");
}
