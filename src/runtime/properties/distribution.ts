import type { Column, Columns, Distribution } from "../algebra/column.js";
import { isSameList } from "../lists/short.js";
import { areEqual, columnIn, type Property } from "./property.js";

const ANYWHERE: Distribution = { kind: "Anywhere" };
export const GATHERED: Distribution = { kind: "Gathered" };
const NO_COLUMNS: Columns = [];

/** How the rows are spread over partitions. */
export const distribution: Property<Distribution> = {
  name: "distribution",
  byDefault: ANYWHERE,
  defaultAsksNothing: true,

  equals(a, b) {
    return a.kind === b.kind && isSameList(columnsOf(a), columnsOf(b));
  },

  satisfies(provided, wanted, rows) {
    if (wanted.kind === "Anywhere") return true;
    if (provided.kind === "Gathered") return wanted.kind !== "Hashed";
    // Hashed on nothing is how an unbucketed table describes itself.
    if (provided.kind === "Anywhere" || provided.columns.length === 0 || wanted.kind === "Gathered")
      return false;
    if (wanted.kind === "Clustered")
      return provided.columns.every((column) =>
        wanted.columns.some((other) => areEqual(other, column, rows)),
      );
    return (
      provided.kind === "Hashed" &&
      provided.columns.length === wanted.columns.length &&
      provided.columns.every((column, i) => areEqual(wanted.columns[i] as Column, column, rows))
    );
  },

  simplify(wanted) {
    if (wanted.kind === "Anywhere") return undefined;
    return columnsOf(wanted).length > 0 ? wanted : GATHERED;
  },

  toInput(wanted, output, input) {
    if (!("columns" in wanted)) return wanted;
    const columns = wanted.columns.map((column) => columnIn(input, column, output));
    return columns.every((column) => column !== undefined) ? { kind: wanted.kind, columns } : undefined;
  },

  toOutput(provided, output) {
    return columnsOf(provided).every((column) => output.produces(column)) ? provided : ANYWHERE;
  },

  // A model that cannot move rows runs on one machine, where they are all together.
  isMetWithoutEnforcer(wanted) {
    return wanted.kind !== "Hashed";
  },

  leadingColumns: columnsOf,

  describe(value) {
    const names = columnsOf(value).map(({ name }) => name);
    return `as ${value.kind}${names.length > 0 ? `(${names.join(", ")})` : ""}`;
  },
};

function columnsOf(value: Distribution): Columns {
  return value.kind === "Hashed" || value.kind === "Clustered" ? value.columns : NO_COLUMNS;
}
