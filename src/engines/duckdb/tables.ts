import type { TableEntry } from "../../catalog/file.js";
import { named } from "../../catalog/names.js";
import type { Schema } from "../../catalog/schema/index.js";
import { CostcError } from "../../runtime/errors.js";
import { EngineError } from "../engine.js";
import type { FileTable } from "../files.js";
import { csvSelection } from "./csv/index.js";
import { fileList, identifier } from "./quote.js";
import {
  FILE_COLUMN,
  fileOptions,
  isOwnColumn,
  type ReadOptions,
  selected,
  type Selection,
} from "./selection.js";
import type { Session } from "./session.js";

/** A table that queries can name. */
export interface TableSource {
  readonly name: string;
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
      const { columns, from } = await select(session, table, named(schema, table.name), mounting);
      const relation = `${mounting.copy(table) ? "TABLE" : "VIEW"} ${identifier(table.name)}`;
      await session.execute(`CREATE ${relation} AS SELECT ${columns.join(", ")} FROM ${from}`, { signal });
      const rowsWithFile = `SELECT ${columns.join(", ")}, ${FILE_COLUMN} FROM ${from}`;
      sources.push({ name: table.name, origin: table, rowsWithFile });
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
    if (!(error instanceof EngineError) || error.failure !== "failed") throw error;
    if (error.message.includes("not possible to automatically detect")) {
      throw new CostcError(`cannot read ${path}: no one way of writing CSV fits all its lines`, {
        help: "look for mixed line ends (CRLF and LF), a quote that is not closed, or rows of different lengths",
      });
    }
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
  { signal }: ReadOptions,
): Promise<Selection> {
  const byName = table.files.length > 1;
  const from = `read_parquet(${fileList(table.files)}, union_by_name = ${byName}, ${fileOptions(table)})`;
  const columns = (await session.columns(`FROM ${from}`, { signal }))
    .filter(({ name }) => isOwnColumn(table, name))
    .map(({ name, type }) => selected(name, type, declared));
  return { columns, from };
}

interface RawConstraint {
  readonly schema_name: string;
  readonly table_name: string;
  readonly constraint_type: string;
  readonly constraint_column_names: string[];
  readonly referenced_table: string;
  readonly referenced_column_names: string[];
}

/** A database's tables and views. Those outside `main` get a view there, unless the name is taken. */
export async function storedTables(session: Session): Promise<TableSource[]> {
  const here = "WHERE database_name = current_database()";
  const relations = await session.records<{ table_schema: string; table_name: string }>(
    `FROM information_schema.tables WHERE table_catalog = current_database()
     ORDER BY table_schema <> 'main', table_schema, table_name`,
  );
  const constraints = await session.records<RawConstraint>(
    `FROM duckdb_constraints() ${here} ORDER BY constraint_index`,
  );
  const indexes = await session.records<RawConstraint & { is_unique: boolean; columns: string[] | null }>(
    `SELECT *, TRY_CAST(expressions AS VARCHAR[]) AS columns FROM duckdb_indexes() ${here} ORDER BY index_name`,
  );

  const sources: TableSource[] = [];
  for (const { table_schema: schema, table_name: name } of relations) {
    if (named(sources, name)) continue;
    const qualified = `${identifier(schema)}.${identifier(name)}`;
    if (schema !== "main")
      await session.execute(`CREATE OR REPLACE TEMP VIEW ${identifier(name)} AS FROM ${qualified}`);
    const own = (row: RawConstraint): boolean => row.schema_name === schema && row.table_name === name;
    const of = (type: string): RawConstraint[] =>
      constraints.filter((row) => own(row) && row.constraint_type === type);
    const columnsOf = (row: RawConstraint): string[] => row.constraint_column_names;
    const declared: TableEntry = {
      name,
      columns: of("NOT NULL")
        .flatMap(columnsOf)
        .map((column) => ({ name: column, type: "unknown", nullable: false })),
      primaryKey: of("PRIMARY KEY").map(columnsOf)[0],
      uniqueKeys: of("UNIQUE").map(columnsOf),
      foreignKeys: of("FOREIGN KEY").map((row) => ({
        columns: columnsOf(row),
        table: row.referenced_table,
        references: row.referenced_column_names,
      })),
      indexes: indexes.filter(own).flatMap(({ columns, is_unique: unique }) =>
        columns
          ? [
              {
                columns: columns.map((column) => column.replace(/^"(.*)"$/, "$1")),
                ...(unique && { unique }),
              },
            ]
          : [],
      ),
    };
    sources.push({ name, declared });
  }
  return sources;
}
