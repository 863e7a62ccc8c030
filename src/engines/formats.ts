import { closeSync, existsSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { readText } from "../io/files.js";

// What the files and folders that other tools write are, by their names and first bytes.

export type Format = "parquet" | "csv";

const PARQUET = /(\.(snappy|zstd|gz|lz4))?\.(parquet|parq|pq)$/i;
const CSV = /\.(csv|tsv|psv|tbl|dat)(\.(gz|zst))?$/i;
/** How Hive, Spark and DuckDB name the parts of one table. */
const PART = /^(part[-.]([mr]-)?\d|data_\d+\.|\d{6}_\d)/;
const TEXT_PART = /^[^.]*(\.c\d{3})?(\.txt)?(\.(gz|zst))?$/;
/** ORC, SequenceFile, RCFile, Avro and JSON, which Hive names as it does text. */
const OTHER_CONTENT = /^(ORC|SEQ|RCF|Obj)(\p{Cc}|$)|^\{"/u;
const OTHER_DATA =
  /\.(orc|avro|json|jsonl|ndjson|xlsx?|ods|arrow|feather|csv|tsv|psv|tbl|dat|parquet)(\.\w+)?$/i;
const SETTINGS = /^(catalog|costc|package|tsconfig)\b.*\.json$/i;

/** Hidden files, markers such as `_SUCCESS`, lock files, checksums, notes and queries. */
const NO_DATA =
  /^(\.|_[^=]*$|~\$|node_modules$|thumbs\.db$|desktop\.ini$|(readme|licen[cs]e)(\.txt)?$)|^[^=]*\.(crc|md|sql|hql)$|_\$folder\$$/i;

export const isNoData = (name: string): boolean => NO_DATA.test(name);

export const isPart = (name: string): boolean => PART.test(name);

/** Whether a file that costc cannot read was probably meant as a table. */
export const looksLikeData = (name: string): boolean =>
  isPart(name) || (OTHER_DATA.test(name) && !SETTINGS.test(name));

export const withoutExtension = (name: string): string => name.replace(PARQUET, "").replace(CSV, "");

/** What the copies of one file share, however they are compressed: `t/p` for `t/p.csv` and `t/p.csv.gz`. */
export const stemOf = (path: string): string => withoutExtension(path).replace(/(\.txt)?(\.(gz|zst))?$/i, "");

export const partitionKey = (folder: string): string | undefined => /^([^=]+)=/.exec(folder)?.[1];

export function formatOf(path: string): Format | undefined {
  const name = basename(path);
  if (PARQUET.test(name)) return "parquet";
  if (CSV.test(name)) return "csv";
  const start = firstBytes(path);
  if (start.startsWith("PAR1")) return "parquet";
  return isPart(name) && TEXT_PART.test(name) && !OTHER_CONTENT.test(start) ? "csv" : undefined;
}

export function firstBytes(path: string): string {
  const bytes = Buffer.alloc(12);
  const descriptor = openSync(path, "r");
  try {
    return bytes.toString("latin1", 0, readSync(descriptor, bytes));
  } finally {
    closeSync(descriptor);
  }
}

const MARKS: readonly (readonly [kind: string, name: RegExp])[] = [
  ["a Delta table", /^_delta_log$/],
  ["a Hudi table", /^\.hoodie/],
  ["a Hive ACID table", /^(base_\d{7,}|(delete_)?delta_\d{7,}_\d{7,})(_v?\d+)*$/],
  ["a DuckLake table", /^ducklake-[\da-f-]{36}/],
  ["the output of a Spark stream", /^_spark_metadata$/],
];
/** A file group, a write token and an instant. */
const HUDI_FILE = /^(.+)_(?:0|[1-9]\d*)(?:-(?:0|[1-9]\d*)){1,2}_\d{4,}\.parquet$/;

/** If a log, and not the folder's listing, says which of its files count: what it is, and the file that shows it. */
export function logged(folder: string): string | undefined {
  const names = readdirSync(folder).sort();
  const found = (kind: string, ...path: string[]): string => `${kind} (${join(folder, ...path)})`;
  for (const [kind, mark] of MARKS) {
    const name = names.find((each) => mark.test(each));
    if (name) return found(kind, name);
  }
  const metadata = join(folder, "metadata");
  const snapshots = existsSync(metadata) && statSync(metadata).isDirectory() ? readdirSync(metadata) : [];
  const snapshot = snapshots.find((name) => name.includes(".metadata.json"));
  if (snapshot) return found("an Iceberg table", "metadata", snapshot);
  // Databricks lists the files that a write replaced, and deletes them only later.
  for (const name of names.filter((each) => /^_committed_\d+$/.test(each))) {
    const removed = /"removed":\[[^\]]*/.exec(readText(join(folder, name), "the commit"))?.[0] ?? "";
    if (names.some((file) => removed.includes(`"${file}"`)))
      return found("a table that Databricks overwrote", name);
  }
  // A copy of a Hudi table may have lost its hidden folder, and still hold two versions of a file group.
  const groups = new Set<string>();
  for (const name of names) {
    const group = HUDI_FILE.exec(name)?.[1];
    if (group && groups.has(group)) return found("a Hudi table", name);
    if (group) groups.add(group);
  }
  return undefined;
}

/** The same for a table of which the folder is a partition, or Iceberg's `data`. */
export function loggedAbove(folder: string): string | undefined {
  const name = basename(folder);
  if (partitionKey(name) !== undefined) return logged(dirname(folder)) ?? loggedAbove(dirname(folder));
  return name === "data" && existsSync(join(folder, "../metadata")) ? logged(dirname(folder)) : undefined;
}
