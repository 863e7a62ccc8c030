import { type BuiltinRecord, type Member, method, property, record } from "./member.js";

// prettier-ignore
const storage: readonly Member[] = [
  property("Column", "isPartition", "Bool", "rt.isPartitionColumn($0)", "Whether its table is partitioned by it."),
  property("Table", "buckets", "Number?", "$0.buckets", "How many hash buckets it is stored in."),
  property("Scan", "bucketedBy", "Columns", "rt.bucketedBy($0)", "The columns whose hash picks a row's bucket. Empty unless the scan reads them all."),
  property("Index", "keyCount", "Number", "rt.keyCount($0)", "How many columns it is ordered by, those that the scan does not read too."),
  property("Scan", "sortedBy", "Ordering", "rt.sortedBy($0)", "The stored order within each bucket or file, as far as the scan reads its columns."),
  property("Scan", "indexes", "[Index]", "rt.indexesOf($0)", "The table's indexes, those of its keys too, each as far as the scan reads its columns."),
];

// prettier-ignore
const estimates: readonly Member[] = [
  property("Column", "width", "Bytes", "rt.columnWidth($0)", "Its average size: the catalog's, or else its type's."),
  property("Column", "stats", "ColumnStats?", "rt.columnStats($0)", "The catalog's statistics. A computed column has none."),
  property("[Column]", "compoundKeys", "[TableKey]", "rt.compoundKeys($0)", "The declared keys of several columns that these scanned columns cover, enforced or not."),
  method("[Column]", "foreignKeysTo", { others: "[Column]" }, "[ScanForeignKey]", "rt.foreignKeysTo($0, $1)", "The declared foreign keys, enforced or not, from some of these scanned columns to some of the others, in the catalog's order."),
  method("Scan", "likelyUnique", { columns: "[Column]" }, "Bool", "rt.likelyUnique($0, $1)", "Like `unique`, but a key that is not enforced counts too."),
  method("Rel", "joinSplits", { count: "Number" }, "[Rel]", "rt.splits($0, $1)", "Up to `count` of the ways to compute it by one last join, without mirror images. Those whose two sides have the fewest rows come first. Before the search, a join has only its own."),
  method("Rel", "likelyReferences", { other: "Rel", conjuncts: "[Scalar]" }, "Bool", "rt.likelyReferences($0, $1, $2)", "Like `references`, but a foreign key that is not enforced counts too."),
  method("Histogram", "above", { value: "Value" }, "Number", "rt.shareAbove($0, $1)", "The share of the non-null values that are greater than `value`."),
  method("Histogram", "below", { value: "Value" }, "Number", "rt.shareBelow($0, $1)", "The share of the non-null values that are less than `value`."),
  method("Histogram", "boundsBefore", { value: "Value", inclusive: "Bool" }, "Number", "rt.boundsBefore($0, $1, $2)", "How many of its bounds are less than `value`, or if `inclusive`, no greater."),
  method("[CommonValue]", "sharesAmong", { others: "[CommonValue]" }, "[Number]", "rt.sharesAmong($0, $1)", "For each of these values, its share among `others`, or 0."),
  method("[CommonValue]", "shareThat", { op: "CompareOp", value: "Value" }, "Number", "rt.shareThat($0, $1, $2)", "The share of all rows that hold one of these values which compares so with `value`."),
  method("Histogram", "between", { low: "Value", high: "Value" }, "Number", "rt.shareBetween($0, $1, $2)", "The share of the non-null values from `low` to `high`, both included."),
  property("Table", "rows", "Number", "rt.tableRows($0)", "Its row count. Without one: its partitions' average times their number, else its bytes over its width, else 1,000."),
  property("Table", "bytes", "Bytes", "rt.tableBytes($0)", "Its stored size. Without one: its rows times the width of all its columns."),
  property("Scan", "partitions", "[ScanPartition]", "rt.partitionsOf($0)", "The table's partitions. Empty if the catalog does not list them all."),
  property("Scan", "somePartitions", "[ScanPartition]", "rt.somePartitionsOf($0)", "Those that the catalog lists with their rows, if it lists only some, and the scan reads every partition column."),
  property("Table", "hasPartitionStats", "Bool", "rt.hasPartitionStats($0)", "Some partition has statistics of its columns."),
  method("Scan", "only", { partitions: "[ScanPartition]" }, "Copy?", "rt.onlyPartitions($0, $1)", "A scan of just these partitions, whose new columns have their combined statistics; `none` if one of them has none. It serves estimates, and must not enter a plan."),
];

// prettier-ignore
const samples: readonly Member[] = [
  property("Column", "sample", "TableSample?", "rt.sampleOf($0)", "The [sample](estimates.md#samples) of the table that it is read from, in the columns of its scan."),
  property("Column", "bins", "KeyBins?", "rt.binsOf($0)", "The bins of its values, if it is a join key of a sampled table."),
  property("TableSample", "size", "Number", "$0.size", "How many sampled rows it has."),
  property("TableSample", "rows", "Number", "$0.rows", "How many of the table's rows they stand for."),
  property("TableSample", "variance", "Number", "$0.variance", "The variance of `rows` from one sample to another; 0 if each row was sure to be drawn."),
  method("TableSample", "where", { conjuncts: "[Scalar]" }, "TableSample", "$0.where($1)", "Its rows that pass those of the conjuncts that costc can evaluate."),
  property("TableSample", "applied", "[Scalar]", "$0.applied", "The conjuncts that its rows have passed."),
  method("TableSample", "weighted", { column: "Column", factors: "[Number]" }, "TableSample?", "$0.weighted($1, $2)", "Its rows, each standing for more by the factor of its bin, or for none if it is null. `none` if the scan has no such key."),
  method("TableSample", "byBin", { column: "Column" }, "[SampleBin]", "$0.byBin($1)", "Its `size` and `rows` in each of the column's `bins`."),
  method("TableSample", "variety", { columns: "[Column]" }, "Variety?", "$0.variety($1)", "The combinations of these columns among its rows; `none` if one of them is not sampled."),
];

// prettier-ignore
const arithmetic: readonly Member[] = [
  method("[Number]", "scaled", { factor: "Number" }, "[Number]", "rt.scaledBy($0, $1)", "Each of its numbers times the factor."),
  method("[Number]", "times", { factors: "[Number]" }, "[Number]", "rt.timesEach($0, $1)", "Each times the factor at its place; 0 where there is none."),
  method("[Number]", "over", { divisors: "[Number]" }, "[Number]", "rt.overEach($0, $1)", "Each over the divisor at its place; 0 where there is none, or it is 0."),
];

/** The builtins that read a table's storage and the catalog's statistics. */
export const members: readonly Member[] = [
  ...storage,
  ...arithmetic,
  ...estimates.map((member): Member => ({ ...member, estimate: true })),
  ...samples.map((member): Member => ({ ...member, estimate: true, sampled: true })),
];

// prettier-ignore
export const records: readonly BuiltinRecord[] = [
  record("ColumnStats", { ndv: "Number?", nulls: "Number?", min: "Value?", max: "Value?", common: "[CommonValue]", histogram: "Histogram?", uncommon: "Histogram?" }, "What the catalog knows of a column. `ndv` leaves NULL out, and `nulls` counts rows. `uncommon` is PostgreSQL's histogram, which leaves the `common` values out."),
  record("CommonValue", { value: "Value", share: "Number" }, "A frequent value, and the share of all the table's rows that hold it."),
  record("Histogram", { bounds: "[Value]" }, "Equi-depth: `bounds` ascends, with an equal share of the non-null values between neighbours."),
  record("Index", { name: "String", columns: "Columns", unique: "Bool" }, "An index of a scanned table."),
  record("TableKey", { table: "Table", columns: "Columns" }, "A declared key of a table, in the columns of one scan."),
  record("ScanForeignKey", { table: "Table", columns: "Columns", references: "Columns" }, "A foreign key between two scans. `table` is the one that is referenced."),
  record("KeyBins", { domain: "String", values: "[Number]", rows: "[Number]", distinct: "[Number]" }, "Columns of one `domain` put a value in the same bin. For each bin: the domain's `values`, and this column's `rows` and `distinct` values."),
  record("SampleBin", { size: "Number", rows: "Number" }, "The sampled rows in a bin, and how many rows they stand for."),
  record("Variety", { distinct: "Number", once: "Number" }, "How many `distinct` combinations a sample has, and how many of them only `once`."),
  record("ScanPartition", { values: "[Definition]", share: "Number" }, "A partition: the constant in each partition column that the scan reads, and its share of the table's rows."),
];
