import { CostcError } from "../../runtime/errors.js";
import type { ColumnEntry, PartitionEntry, TableEntry } from "../file.js";
import { parseColumn } from "./column.js";
import { cleanCell, type Line } from "./line.js";
import { parseTable } from "./table.js";

// The rows of DESCRIBE EXTENDED as a connection delivers them.

type Rows = readonly (readonly (string | null)[])[];

export function sparkTable(name: string, rows: Rows): TableEntry {
  return parseTable(name, linesOf(rows)).table;
}

export function sparkPartition(rows: Rows): Omit<PartitionEntry, "values"> {
  const { partition } = parseTable("", linesOf(rows));
  return { rows: partition?.rows, bytes: partition?.bytes };
}

export function sparkColumn(rows: Rows): ColumnEntry {
  return parseColumn(linesOf(rows));
}

function linesOf(rows: Rows): Line[] {
  return rows
    .map((row) => row.map(cleanCell))
    .filter((cells) => cells.some(Boolean))
    .map((cells) => ({
      cells,
      error: (message) => new CostcError(`in Spark's DESCRIBE row "${cells.join(" ").trim()}": ${message}`),
    }));
}
