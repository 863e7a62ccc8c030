import { basename } from "node:path";
import type { TableEntry } from "../../../catalog/file.js";
import { type Placed, tableLike } from "../../../catalog/lookup.js";
import type { Schema } from "../../../catalog/schema/index.js";
import { CostcError } from "../../../runtime/errors.js";
import { isRefusal } from "../../../engines/engine.js";
import type { FileTable } from "../../../engines/files.js";
import { isPart } from "../../../engines/formats.js";
import { withTextTypes } from "./columns.js";
import { csvSelection } from "./csv/index.js";
import { fileList, identifier } from "./quote.js";
import {
  checkAlike,
  FILE_COLUMN,
  type ReadOptions,
  selected,
  type Selection,
  withPartitions,
} from "./selection.js";
import type { Session } from "./session.js";

/** A table that queries can name. */
export interface TableSource extends Placed {
  /** Its whole name, quoted. */
  readonly relation: string;
  /** The CREATE VIEW of a database's view. */
  readonly view?: string | undefined;
  /** Set for Parquet and CSV. */
  readonly origin?: FileTable;
  /** A query for its rows, each with its file in `FILE_COLUMN`. */
  readonly rowsWithFile?: string;
  /** The keys and NOT NULLs that the database enforces. */
  readonly declared?: TableEntry;
}

export interface Mounting extends ReadOptions {
  readonly schema: Schema;
  /** Whether a table's rows are copied into DuckDB, rather than read from its files by each query. */
  readonly copy: (table: FileTable) => boolean;
}

export async function mountFiles(
  session: Session,
  tables: readonly FileTable[],
  mounting: Mounting,
): Promise<TableSource[]> {
  const { schema, signal, makeRoom } = mounting;
  const sources: TableSource[] = [];
  for (const table of tables) {
    await blaming(table.path, async () => {
      const select = table.format === "csv" ? csvSelection : parquetSelection;
      const declared = tableLike(schema, table);
      const { columns, from } = await select(session, table, declared, mounting);
      const rows = await withTextTypes(session, `SELECT ${columns.join(", ")} FROM ${from}`, declared, {
        signal,
      });
      const home = `memory.${identifier(table.schema ?? "main")}`;
      const relation = `${home}.${identifier(table.name)}`;
      if (table.schema) await session.execute(`CREATE SCHEMA IF NOT EXISTS ${home}`, { signal });
      await session.execute(`CREATE ${mounting.copy(table) ? "TABLE" : "VIEW"} ${relation} AS ${rows}`, {
        signal,
      });
      const rowsWithFile = `SELECT ${columns.join(", ")}, ${FILE_COLUMN} FROM ${from}`;
      sources.push({ name: table.name, schema: table.schema, relation, origin: table, rowsWithFile });
    });
  }
  // From here on, columns are read one at a time.
  await makeRoom?.(session, 1);
  return sources;
}

/** Names the file in what DuckDB says of it, and cuts the advice on options that costc does not have. */
export async function blaming<T>(path: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!isRefusal(error)) throw error;
    if (error.message.includes("state machine reached an invalid state"))
      throw new CostcError(`cannot read ${path}: its lines end in more than one way`, {
        help: "end them all in LF, or all in CRLF",
      });
    const [cause = ""] = error.message.split(/\n+(?:Possible |LINE \d|\s+file = |The search space)/);
    throw new CostcError(
      `cannot read ${path}: ${cause
        .replace(/^[\w ]+ Error: /, "")
        .trim()
        .replace(/\n+/g, "\n  ")}`,
    );
  }
}

async function parquetSelection(
  session: Session,
  table: FileTable,
  declared: TableEntry | undefined,
  options: ReadOptions,
): Promise<Selection> {
  const { signal } = options;
  const [files, byName] = [fileList(table.files), table.files.length > 1];
  if (byName && !table.files.every(({ path }) => isPart(basename(path)))) {
    const sql = `SELECT file_name AS path, list(name) FILTER (type IS NOT NULL) AS names FROM parquet_schema(${files}) GROUP BY ALL ORDER BY ALL`;
    checkAlike(table, await session.records(sql, { signal }));
  }
  const read = (more: string): string => `read_parquet(${files}, union_by_name = ${byName}, ${more})`;
  const from = await withPartitions(session, table, read, options);
  const columns = (await session.columns(`FROM ${from}`, { signal }))
    .filter(({ name }) => name !== FILE_COLUMN)
    .map(({ name, type }) => selected(name, type, declared));
  return { columns, from };
}
