import { basename } from "node:path";
import type { TableEntry } from "../../../../catalog/file.js";
import { nameOf, sameName } from "../../../../catalog/names.js";
import { unlessRefused } from "../../../../engines/engine.js";
import type { FileTable } from "../../../../engines/files.js";
import { decode } from "../../../../io/files.js";
import { CostcError } from "../../../../runtime/errors.js";
import { Names } from "../../../../sql/write/names.js";
import { fileList, string } from "../quote.js";
import { checkAlike, type ReadOptions, withPartitions } from "../selection.js";
import type { Session } from "../session.js";
import { type Layout, layoutOf } from "./layout.js";

/** What one thread can parse at once in 1 GB. */
export const MAX_CSV_COLUMNS = 2000;
/** With no separator and no quote, each line is one value. */
const AS_LINES =
  "delim = chr(30), quote = '', escape = '', header = false, strict_mode = false, hive_partitioning = false";

type File = Layout & { readonly path: string; readonly names: readonly string[] };

/** A table of every field of every file as text, and the first file's layout. Each file may have its own. */
export async function csvReader(
  session: Session,
  table: FileTable,
  declared: TableEntry | undefined,
  options: ReadOptions,
): Promise<{ reader: string; layout: Layout }> {
  const stored = declared?.columns.filter(
    ({ name }) => !table.partitionedBy.some((key) => sameName(key, name)),
  );
  const found: File[] = [];
  for (const { path } of table.files) {
    const { rows } = await session.query(`FROM ${call([{ path }], ["line"], AS_LINES)} LIMIT 60`, {
      signal: options.signal,
    });
    const layout = layoutOf(
      decode(Buffer.from(rows.map(([line]) => `${line ?? ""}\n`).join("")), path),
      stored,
    );
    // Hive, whose files are named so, writes no header.
    const header =
      layout.header === "likely" && /^\d{6}_\d+(?!.*\.csv)/.test(basename(path)) ? "no" : layout.header;
    found.push({ ...layout, header, path, names: uniqueNames(layout.first, header) });
  }
  const files = withNames(table, found, stored?.map(nameOf), options);
  const width = new Set(files.flatMap(({ names }) => names)).size;
  if (width > MAX_CSV_COLUMNS) {
    const help = "leave out the columns that no query reads, or save it as Parquet";
    throw new CostcError(`${table.path} has ${width} columns, and a CSV file may have ${MAX_CSV_COLUMNS}`, {
      help,
    });
  }
  await options.makeRoom?.(session, width);

  const groups = new Map<string, File[]>();
  for (const file of files) {
    const key = JSON.stringify([file.separator, file.quote, file.skip, file.header === "no", file.names]);
    if (!groups.get(key)?.push(file)) groups.set(key, [file]);
  }
  const readers: ((more: string) => string)[] = [];
  for (const group of groups.values()) readers.push(await checkedReader(session, group, options));
  const union = (more: string): string =>
    `(${readers.map((read) => `FROM ${read(more)}`).join(" UNION ALL BY NAME ")})`;
  return { reader: await withPartitions(session, table, union, options), layout: files[0] as File };
}

/** Blank and repeated fields are named as DuckDB names them. */
function uniqueNames(fields: readonly string[], header: Layout["header"]): string[] {
  const names = new Names();
  const digits = String(fields.length - 1).length;
  return fields.map((field, at) =>
    names.fresh((header !== "no" && field) || `column${String(at).padStart(digits, "0")}`),
  );
}

/** Columns are named by their file's header, or else by position: after the schema, or after another file's header. */
function withNames(
  table: FileTable,
  all: readonly File[],
  stored: readonly string[] | undefined,
  { warn }: ReadOptions,
): File[] {
  const files = all.filter(({ first }) => first.some(Boolean));
  const model =
    files.find(({ header }) => header === "yes") ?? files.find(({ header }) => header !== "no") ?? files[0];
  const [usual, help] = [stored ?? model?.names, "name its columns with --schema"];
  if (!usual) throw new CostcError(`${table.path} is empty`, { help });
  if (!model) return all.map((file) => ({ ...file, names: usual }));
  const notes = new Set<string>();
  const named = files.map((file) => {
    const { path, skip, names, header } = file;
    if (skip > 0) notes.add(`the header is taken to be line ${skip + 1}, and what is above it is left out`);
    const shared = names.filter((name) => usual.some((other) => sameName(name, other))).length;
    if (header === "likely" && shared < Math.min(names.length, usual.length))
      throw new CostcError(
        `${model.path} and ${path} begin with different words, so they may have no header`,
        { help },
      );
    if (header === "declared" || (header !== "no" && !stored)) return file;
    // Under a schema, a separator may end each line.
    const extra = names.length - usual.length;
    if (extra < 0 || extra > (stored ? 1 : 0))
      throw new CostcError(
        `${path} has ${names.length} fields, and ${stored ? "the schema" : model.path} has ${usual.length} columns`,
      );
    if (header !== "no")
      notes.add("its header does not match the schema, so its columns are read by position");
    else if (!stored)
      notes.add(
        `where it has no header, its columns are ${usual.slice(0, 2).join(", ")}…; --schema names them`,
      );
    return { ...file, names: extra ? [...usual, `column${usual.length}`] : usual };
  });
  checkAlike(table, named);
  for (const note of notes) warn?.(`${table.path}: ${note}`);
  return named;
}

/** Reads the files once, strictly. What fails that is still read if it escapes quotes as Spark does, or has lines of spaces. */
async function checkedReader(
  session: Session,
  files: readonly File[],
  { signal }: ReadOptions,
): Promise<(more: string) => string> {
  const { separator, quote, skip, header, names } = files[0] as File;
  const layout = `delim = ${string(separator)}, quote = ${string(quote)}, skip = ${skip}, header = ${header !== "no"}`;
  const reader =
    (way: string) =>
    (more: string): string =>
      call(files, names, `${layout}, ${way}, ${more}`);
  const scan = (way: string): Promise<unknown> =>
    session.query(`SELECT count(COLUMNS(*)) FROM ${reader(way)("hive_partitioning = false")}`, { signal });
  const usual = `escape = ${string(quote)}, nullstr = ['', '\\N']`;
  for (const way of [usual, "escape = '\\'"]) if (await unlessRefused(scan(way))) return reader(way);
  await scan(`${usual}, rejects_table = '__costc_errors', rejects_scan = '__costc_scans'`);
  const [odd] = await session.records<Record<string, string>>(
    `FROM __costc_errors JOIN __costc_scans USING (scan_id, file_id) WHERE regexp_matches(csv_line, '\\S') ORDER BY file_path, line LIMIT 1`,
  );
  if (!odd) return reader(`${usual}, ignore_errors = true`);
  throw new CostcError(`cannot read ${odd.file_path}, line ${odd.line}: ${odd.error_message}`, {
    help: `save it as UTF-8, with as many fields in every row as in the first, and quotes around each value that holds a separator or a quote`,
  });
}

const call = (files: readonly { path: string }[], names: readonly string[], options: string): string =>
  `read_csv(${fileList(files)}, auto_detect = false, columns = {${names.map((name) => `${string(name)}: 'VARCHAR'`).join(", ")}}, ${options})`;
