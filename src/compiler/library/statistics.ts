import type { BuiltinRecord, Member } from "./member.js";

/** The builtins that read the catalog's statistics and a table's storage. */
export const members: readonly Member[] = [
  {
    on: "Column",
    name: "width",
    returns: "Bytes",
    code: "rt.columnWidth($0)",
    estimate: true,
    doc: "Its average size: the catalog's, or else its type's.",
  },
  {
    on: "Column",
    name: "isPartition",
    returns: "Bool",
    code: "rt.isPartitionColumn($0)",
    doc: "Whether its table is partitioned by it.",
  },
  {
    on: "Column",
    name: "stats",
    returns: "ColumnStats?",
    code: "rt.columnStats($0)",
    estimate: true,
    doc: "The catalog's statistics. A computed column has none.",
  },
  {
    on: "[Column]",
    name: "compoundKeys",
    returns: "[TableKey]",
    code: "rt.compoundKeys($0)",
    doc: "The declared keys of several columns that these scanned columns cover.",
  },
  {
    on: "Histogram",
    name: "above",
    parameters: [["value", "Value"]],
    returns: "Number",
    code: "rt.shareAbove($0, $1)",
    estimate: true,
    doc: "The share of the non-null values that are greater than `value`.",
  },
  {
    on: "Histogram",
    name: "below",
    parameters: [["value", "Value"]],
    returns: "Number",
    code: "rt.shareBelow($0, $1)",
    estimate: true,
    doc: "The share of the non-null values that are less than `value`.",
  },
  {
    on: "Histogram",
    name: "between",
    parameters: [
      ["low", "Value"],
      ["high", "Value"],
    ],
    returns: "Number",
    code: "rt.shareBetween($0, $1, $2)",
    estimate: true,
    doc: "The share of the non-null values from `low` to `high`, both included.",
  },
  {
    on: "Table",
    name: "rows",
    returns: "Number",
    code: "rt.tableRows($0)",
    estimate: true,
    doc: "Its row count. Without one: the sum over its partitions, else its bytes over its width, else 1,000.",
  },
  {
    on: "Table",
    name: "bytes",
    returns: "Bytes",
    code: "rt.tableBytes($0)",
    estimate: true,
    doc: "Its stored size. Without one: its rows times the width of all its columns.",
  },
  {
    on: "Table",
    name: "buckets",
    returns: "Number?",
    code: "$0.buckets",
    doc: "How many hash buckets it is stored in.",
  },
  {
    on: "Scan",
    name: "bucketedBy",
    returns: "Columns",
    code: "rt.bucketedBy($0)",
    doc: "The columns whose hash picks a row's bucket. Empty unless the scan reads them all.",
  },
  {
    on: "Scan",
    name: "sortedBy",
    returns: "Ordering",
    code: "rt.sortedBy($0)",
    doc: "The stored order within each bucket or file, as far as the scan reads its columns.",
  },
  {
    on: "Scan",
    name: "indexes",
    returns: "[Index]",
    code: "rt.indexesOf($0)",
    doc: "The table's indexes, each as far as the scan reads its columns.",
  },
  {
    on: "Scan",
    name: "partitions",
    returns: "[ScanPartition]",
    code: "rt.partitionsOf($0)",
    estimate: true,
    doc: "The table's partitions. Empty if the catalog does not list them.",
  },
];

export const records: readonly BuiltinRecord[] = [
  {
    name: "ColumnStats",
    fields: [
      ["ndv", "Number?"],
      ["nulls", "Number?"],
      ["min", "Value?"],
      ["max", "Value?"],
      ["common", "[CommonValue]"],
      ["histogram", "Histogram?"],
    ],
    doc: "What the catalog knows of a column. `ndv` leaves NULL out, and `nulls` counts rows.",
  },
  {
    name: "CommonValue",
    fields: [
      ["value", "Value"],
      ["share", "Number"],
    ],
    doc: "A frequent value, and the share of all the table's rows that hold it.",
  },
  {
    name: "Histogram",
    fields: [["bounds", "[Value]"]],
    doc: "Equi-depth: `bounds` ascends, with an equal share of the non-null values between neighbours.",
  },
  {
    name: "Index",
    fields: [
      ["columns", "Columns"],
      ["unique", "Bool"],
    ],
    doc: "An index of a scanned table.",
  },
  {
    name: "TableKey",
    fields: [
      ["table", "Table"],
      ["columns", "Columns"],
    ],
    doc: "A declared key of a table, in the columns of one scan.",
  },
  {
    name: "ScanPartition",
    fields: [
      ["values", "[Definition]"],
      ["share", "Number"],
    ],
    doc: "A partition: the constant in each partition column that the scan reads, and its share of the table's rows.",
  },
];
