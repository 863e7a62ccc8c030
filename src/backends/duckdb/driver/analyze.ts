import {
  type ColumnEntry,
  type Contents,
  NULL_PARTITION,
  type PartitionEntry,
  type TableEntry,
} from "../../../catalog/file.js";
import { literalOf } from "../../../catalog/literal.js";
import { selectTables, shortName, tableLike } from "../../../catalog/lookup.js";
import { declare } from "../../../catalog/merge.js";
import { pairsOf } from "../../../catalog/partitions.js";
import { named, nameOf, select } from "../../../catalog/names.js";
import { statisticsKind } from "../../../catalog/types.js";
import { kindOfType } from "../../../runtime/algebra/types.js";
import { type AnalyzeRequest, type RunOptions, unlessRefused } from "../../../engines/engine.js";
import type { DataFile } from "../../../engines/files.js";
import { describeColumns } from "./columns.js";
import { Definitions } from "./definitions.js";
import { identifier, string } from "./quote.js";
import { FILE_COLUMN } from "./selection.js";
import type { Session } from "./session.js";
import { columnStatistics, PARTITION_COLUMN, partitionStatistics } from "./statistics.js";
import { blaming, type TableSource } from "./tables.js";

type Described = TableSource & { readonly columns: ColumnEntry[] };

const SNAPSHOT = "temp.main.__costc_snapshot";

export async function analyzeTables(
  session: Session,
  sources: readonly TableSource[],
  request: AnalyzeRequest,
): Promise<TableEntry[]> {
  const { signal, partition, onWarning } = request;
  const described: Described[] = [];
  for (const source of selectTables(sources, request.tables, "the data has no table")) {
    const describing = describeColumns(session, source.relation, { signal });
    const columns = await (source.view && !request.tables
      ? unlessRefused(describing, (cause) => onWarning?.(`${labelOf(source)} is left out: ${cause}`))
      : blaming(labelOf(source), () => describing));
    if (columns) described.push({ ...source, columns });
  }
  const tables = concerned(described, request);
  const definitions = tables.some(({ view }) => view)
    ? await Definitions.read(session, sources, { signal })
    : undefined;

  const entries: TableEntry[] = [];
  for (const table of tables) {
    const { name, schema, database, view, columns } = table;
    const report = (column?: string): void =>
      request.onProgress?.({ table: shortName(table), column, done: entries.length, total: tables.length });
    report();
    const volatile = view !== undefined && (await definitions?.isVolatile(view));
    const figures = async (): Promise<Partial<TableEntry>> => {
      if (request.computes === "nothing") return {};
      if (partition) return partitionsOf(session, table, request, report);
      if (!volatile) return measure(session, table, request, report);
      // Statistics take several readings, which must agree.
      await session.execute(`CREATE OR REPLACE TEMP TABLE ${SNAPSHOT} AS FROM ${table.relation}`, { signal });
      return measure(session, { ...table, relation: SNAPSHOT }, request, report);
    };
    const measured = await (view
      ? unlessRefused(figures(), (cause) => onWarning?.(`${labelOf(table)} has no statistics: ${cause}`))
      : blaming(labelOf(table), figures));
    entries.push(
      declare(
        { name, schema, database, ...(volatile && { volatile }), columns, ...measured },
        table.declared,
      ),
    );
  }
  return entries;
}

/** A database's macros. Where `tables` has only a namesake of a table in `main`, a bare name must not find it. */
export async function environmentOf(
  session: Session,
  sources: readonly TableSource[],
  tables: readonly TableEntry[],
  { signal }: RunOptions,
): Promise<Omit<Contents, "tables">> {
  const isHidden = ({ name }: TableEntry): boolean =>
    tableLike(sources, { name, schema: "main" }) !== undefined &&
    !tableLike(tables, { name, schema: "main" });
  return {
    defaultSchema: tables.some(isHidden) ? "main" : undefined,
    functions: await (await Definitions.read(session, sources, { signal })).macros(),
  };
}

function labelOf(table: TableSource): string {
  return table.origin?.path ?? `${table.view ? "view" : "table"} \`${shortName(table)}\``;
}

/** The tables that have the columns or the partition keys asked for. */
function concerned(
  tables: readonly Described[],
  { columns, partition }: AnalyzeRequest,
): readonly Described[] {
  const [only, other] = tables;
  const lacks = only && !other ? `table \`${only.name}\` has no` : "no table has a";
  const keys = Object.keys(partition ?? {});
  select(
    tables.flatMap((table) => table.columns),
    columns,
    `${lacks} column`,
  );
  select(tables.flatMap(partitionColumns), keys, `${lacks} partition column`);
  return tables.filter(
    (table) =>
      (columns?.some((name) => named(table.columns, name)) ?? true) &&
      keys.every((key) => named(partitionColumns(table), key)),
  );
}

function askedOf({ columns }: Described, request: AnalyzeRequest): ColumnEntry[] {
  return columns.filter((column) => request.columns?.some((name) => named([column], name)) ?? true);
}

function partitionColumns({ origin, columns }: Described): ColumnEntry[] {
  return (origin?.partitionedBy ?? []).flatMap((key) => named(columns, key) ?? []);
}

async function measure(
  session: Session,
  table: Described,
  request: AnalyzeRequest,
  report: (column: string) => void,
): Promise<Omit<TableEntry, "name">> {
  const { signal } = request;
  const asked = askedOf(table, request);
  const counts = ["count(*)", ...asked.map(({ name }) => `count(${identifier(name)})`)];
  const counted = await session.query(`SELECT ${counts.join(", ")} FROM ${table.relation}`, {
    signal,
  });
  const [rows = 0, ...values] = (counted.rows[0] ?? []).map(Number);

  const measured: ColumnEntry[] = [];
  for (const [at, column] of asked.entries()) {
    report(column.name);
    const statistics = columnStatistics(
      session,
      table.relation,
      rows,
      { ...column, values: values[at] ?? 0 },
      { signal },
    );
    // A column of a type that DuckDB cannot group or print keeps its count of NULLs.
    const isOpaque = statisticsKind(column.type) === undefined;
    const entry = await (isOpaque ? unlessRefused(statistics) : statistics);
    measured.push(entry ?? { ...column, nulls: rows - (values[at] ?? 0) });
  }
  const columns = table.columns.map((column) => named(measured, column.name) ?? column);
  if (table.origin) {
    const partitions =
      table.origin.partitionedBy.length > 0 ? await partitionsOf(session, table, request, report) : {};
    return { rows, ...sizeOf(table.origin.files), ...partitions, columns };
  }
  // A database does not say how much of its file a table takes.
  const bytes = measured.reduce((sum, { width = 0, nulls = 0 }) => sum + width * (rows - nulls), 0);
  return { rows, bytes: request.columns ? undefined : Math.round(bytes), columns };
}

function sizeOf(files: readonly DataFile[]): { bytes: number; files: number } {
  return { bytes: files.reduce((sum, file) => sum + file.bytes, 0), files: files.length };
}

async function partitionsOf(
  session: Session,
  table: Described,
  request: AnalyzeRequest,
  report: (column: string) => void,
): Promise<Pick<TableEntry, "partitionedBy" | "partitionCount" | "partitions">> {
  const { partition, signal } = request;
  const keys = partitionColumns(table);
  const tests = pairsOf(partition).map(([key, value]) => {
    const { name = key, type = "varchar" } = named(keys, key) ?? {};
    return `${identifier(name)} ${NULL_PARTITION.test(value) ? "IS NULL" : `= TRY_CAST(${string(value)} AS ${type})`}`;
  });
  const list = keys.map(({ name }) => identifier(name)).join(", ");
  const chosen = (from: string): string =>
    `(SELECT *, (${list}, true)::VARCHAR AS ${PARTITION_COLUMN} FROM ${from} WHERE ${["true", ...tests].join(" AND ")})`;
  const { rows } = await session.query(
    `SELECT ${PARTITION_COLUMN}, ${FILE_COLUMN}, count(*), ${list} FROM ${chosen(`(${table.rowsWithFile})`)}
     GROUP BY ALL ORDER BY ${list}`,
    { signal },
  );

  const files = new Map(table.origin?.files.map((file) => [file.path, file]));
  const found = new Map<string, PartitionEntry & { rows: number; bytes: number; files: number }>();
  for (const [part, path, count, ...cells] of rows) {
    const values = cells.map((cell, at) =>
      cell === null ? null : literalOf(kindOfType(keys[at]?.type ?? ""), String(cell)),
    );
    const sum = found.get(String(part)) ?? { values, rows: 0, bytes: 0, files: 0 };
    sum.rows += Number(count);
    sum.bytes += files.get(String(path))?.bytes ?? 0;
    sum.files += 1;
    found.set(String(part), sum);
  }
  const sizes = new Map([...found].map(([part, sum]) => [part, sum.rows]));
  for (const column of partition ? askedOf(table, request).filter((each) => !keys.includes(each)) : []) {
    report(column.name);
    const measuring = partitionStatistics(session, chosen(table.relation), sizes, column, { signal });
    const entries = await (statisticsKind(column.type) ? measuring : unlessRefused(measuring));
    for (const [part, entry] of entries ?? [])
      ((found.get(part) as PartitionEntry).columns ??= []).push(entry);
  }
  const folders = new Set([...files.keys()].map((path) => path.replace(/(.*=[^/\\]*)[/\\].*/, "$1")));
  const partitionCount = partition && folders.size > found.size ? folders.size : undefined;
  return { partitionedBy: keys.map(nameOf), partitionCount, partitions: [...found.values()] };
}
