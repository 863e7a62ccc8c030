import { existsSync, readdirSync, type Stats, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Warn } from "../catalog/text.js";
import { fileError } from "../io/files.js";
import { CostcError } from "../runtime/errors.js";
import {
  firstBytes,
  type Format,
  formatOf,
  isNoData,
  isPart,
  logged,
  loggedAbove,
  looksLikeData,
  partitionKey,
  stemOf,
  withoutExtension,
} from "./formats.js";

/** What a `--data` path holds. Finding out needs no engine, so a cached catalog is checked quickly. */
export type Data =
  | { readonly kind: "database"; readonly path: string; readonly files: readonly DataFile[] }
  | { readonly kind: "files"; readonly path: string; readonly tables: readonly FileTable[] };

export interface FileTable {
  readonly name: string;
  /** From a warehouse's folder `schema.db`. */
  readonly schema?: string | undefined;
  /** Its file or folder, for messages. */
  readonly path: string;
  readonly format: Format;
  readonly files: readonly DataFile[];
  /** The keys of its `key=value` folders. */
  readonly partitionedBy: readonly string[];
}

export interface DataFile {
  /** Absolute. */
  readonly path: string;
  readonly bytes: number;
  /** Changes whenever the file does. */
  readonly stamp: string;
}

interface Entry {
  readonly name: string;
  readonly path: string;
  readonly stats: Stats;
}

/** A file in a table's folder, and the folders between the two. */
type Part = Entry & { readonly folders: readonly string[] };

/** Why a file or a folder is not read as a table. No table is ever read in part. */
class Refusal extends CostcError {
  constructor(
    readonly path: string,
    readonly reason: string,
    help?: string,
  ) {
    super(`cannot read ${path}: ${reason}`, { help });
  }
}

const SCHEMA = /^(.+)\.db$/i;
/** Folders that only spread a table's files: dates, numbered batches, and the branches of Hive's UNION. */
const SPREAD = /^(\d|HIVE_UNION_SUBDIR_)/;
const MAX_DEPTH = 16;

/** `warn` is told of each table that is left out. It is an error if no other remains. */
export function findData(path: string, warn?: Warn): Data {
  try {
    const root: Entry = { name: basename(resolve(path)), path, stats: statSync(path) };
    if (root.stats.isFile() && firstBytes(path).endsWith("DUCK")) return database(path);
    const found = root.stats.isDirectory() ? tablesAt(root) : [loneFile(root)];
    const tables = found.filter((each): each is FileTable => !(each instanceof Refusal));
    const refusals = found.filter((each) => each instanceof Refusal);
    const fatal = tables.length === 0 ? (refusals.shift() ?? noTables(root)) : undefined;
    for (const { path: left, reason, help } of refusals)
      warn?.(`${left} is left out: ${reason}${help ? `; ${help}` : ""}`);
    if (fatal) throw fatal;
    checkNames(tables);
    return { kind: "files", path, tables };
  } catch (cause) {
    throw fileError("read", (cause as { path?: string }).path ?? path, cause);
  }
}

function database(path: string): Data {
  const files = [path, `${path}.wal`]
    .filter(existsSync)
    .map((file) => dataFile({ path: file, stats: statSync(file) }));
  return { kind: "database", path, files };
}

function noTables(folder: Entry): CostcError {
  const file = entriesOf(folder).find(
    ({ name, stats }) => stats.isFile() && /\.(duckdb|ddb|db)$/i.test(name),
  );
  return new CostcError(`there is no Parquet or CSV file in ${folder.path}`, {
    help: file && `for a DuckDB database, name its file: ${file.path}`,
  });
}

function checkNames(tables: readonly FileTable[]): void {
  const paths = new Map<string, string>();
  for (const { schema, name, path } of tables) {
    const whole = schema ? `${schema}.${name}` : name;
    const first = paths.get(whole.toLowerCase());
    if (first) throw new CostcError(`both ${first} and ${path} would be the table \`${whole}\``);
    paths.set(whole.toLowerCase(), path);
  }
}

function loneFile(file: Entry): FileTable {
  const format = /\.txt$/i.test(file.name) ? "csv" : file.stats.isFile() && formatOf(file.path);
  if (!format) throw new CostcError(`${file.path} is not a Parquet, CSV or DuckDB file`);
  return fileTable(file, format);
}

function fileTable(file: Entry, format: Format): FileTable {
  const name = withoutExtension(file.name).replace(/\.txt$/i, "");
  return { name, path: file.path, format, files: [dataFile(file)], partitionedBy: [] };
}

/** The folder that the user named is one table if it holds only parts or partitions, and otherwise holds tables. */
function tablesAt(root: Entry): (FileTable | Refusal)[] {
  const log = logged(root.path) ?? loggedAbove(resolve(root.path));
  if (log) return [unlisted(root, log)];
  const data = entriesOf(root).filter(({ name, stats }) => stats.isDirectory() || looksLikeData(name));
  const isPiece = ({ name, stats }: Entry): boolean =>
    stats.isDirectory() ? partitionKey(name) !== undefined : isPart(name);
  return data.length > 0 && data.every(isPiece) ? folderTable(root) : tablesIn(root);
}

function tablesIn(folder: Entry, schema?: string): (FileTable | Refusal)[] {
  return entriesOf(folder).flatMap((entry) => {
    const inner = entry.stats.isDirectory() && !schema ? SCHEMA.exec(entry.name)?.[1] : undefined;
    if (inner) return tablesIn(entry, inner);
    const found = entry.stats.isDirectory() ? folderTable(entry) : looseFile(entry);
    return found.map((each) => (schema && !(each instanceof Refusal) ? { ...each, schema } : each));
  });
}

function looseFile(file: Entry): (FileTable | Refusal)[] {
  const format = formatOf(file.path);
  if (format) return [fileTable(file, format)];
  return looksLikeData(file.name) ? [new Refusal(file.path, `it ${UNREADABLE}`)] : [];
}

const UNREADABLE = "is neither Parquet nor CSV (plain, .gz or .zst)";

const unlisted = ({ path }: Entry, log: string): Refusal =>
  new Refusal(
    path,
    `it is ${log}, where files that no longer count may lie beside those that do`,
    "export its rows to Parquet, or read it through --engine",
  );

/** All the files below a folder are one table. */
function folderTable(folder: Entry): (FileTable | Refusal)[] {
  const refuse = (reason: string, help?: string): Refusal[] => [new Refusal(folder.path, reason, help)];
  const all: Part[] = [];
  const pending: Part[] = [{ ...folder, folders: [] }];
  for (const { folders, ...below } of pending) {
    if (folders.length > MAX_DEPTH) return refuse(`${below.path} is more than ${MAX_DEPTH} folders deep`);
    const log = logged(below.path);
    if (log) return [unlisted(folder, log)];
    for (const entry of entriesOf(below)) {
      if (entry.stats.isDirectory()) pending.push({ ...entry, folders: [...folders, entry.name] });
      else all.push({ ...entry, folders });
    }
  }
  // A file of no bytes has no rows. If all are so, a schema can still give an empty CSV table its columns.
  const filled = all.filter(({ stats }) => stats.size > 0);
  const parts = filled.length > 0 ? filled : all.filter(({ path }) => formatOf(path) === "csv").slice(0, 1);
  const [first] = parts;
  if (!first) return all.length > 0 ? refuse("all its files are empty") : [];

  const formats = parts.map(({ path }) => formatOf(path));
  const [format] = formats;
  const foreign = parts[formats.indexOf(undefined)];
  if (foreign || !format)
    return refuse(`${foreign?.path} ${UNREADABLE}`, "convert that file, or move it away");
  const keysOf = ({ folders }: Part): string[] => folders.flatMap((name) => partitionKey(name) ?? []);
  const namesOf = ({ folders }: Part): string[] =>
    folders.filter((name) => !partitionKey(name) && !SPREAD.test(name));
  const unlike = (of: (part: Part) => string[]): Part | undefined =>
    parts.find((part) => of(part).join("/") !== of(first).join("/"));
  const both = (other: Part): string => `${first.path} and ${other.path}`;

  const [stranger, mixed, misplaced] = [
    unlike(namesOf),
    parts[formats.findIndex((other) => other !== format)],
    unlike(keysOf),
  ];
  if (stranger) {
    return refuse(
      `${both(stranger)} may belong to different tables`,
      `name it ${folder.name}.db if it holds tables, or name its folders key=value if they are partitions`,
    );
  }
  if (mixed) return refuse(`${both(mixed)} differ in their format`);
  if (misplaced) return refuse(`${both(misplaced)} differ in their partition folders`);
  const stems = new Map<string, string>();
  for (const { path } of parts) {
    const twin = stems.get(stemOf(path));
    if (twin)
      return refuse(`${twin} and ${path} may hold the same rows`, "remove one, or rename it if both count");
    stems.set(stemOf(path), path);
  }
  const name = withoutExtension(folder.name);
  return [{ name, path: folder.path, format, files: parts.map(dataFile), partitionedBy: keysOf(first) }];
}

function entriesOf(folder: Entry): Entry[] {
  return readdirSync(folder.path)
    .filter((name) => !isNoData(name))
    .sort()
    .map((name) => ({ name, path: join(folder.path, name), stats: statSync(join(folder.path, name)) }))
    .filter(({ stats }) => stats.isFile() || stats.isDirectory());
}

function dataFile({ path, stats }: Omit<Entry, "name">): DataFile {
  return { path: resolve(path), bytes: stats.size, stamp: `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` };
}
