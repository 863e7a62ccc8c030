import { rm } from "node:fs/promises";
import { join } from "node:path";
import { sameColumns } from "../../../catalog/constraints.js";
import type { ColumnEntry, TableEntry } from "../../../catalog/file.js";
import { isDefaultSchema, referenced, shortName, tableLike } from "../../../catalog/lookup.js";
import { declare } from "../../../catalog/merge.js";
import { named } from "../../../catalog/names.js";
import { reconcile } from "../../../catalog/reconcile.js";
import { tokenize } from "../../../catalog/schema/cursor.js";
import { readSchema } from "../../../catalog/schema/index.js";
import type { Warn } from "../../../catalog/text.js";
import { type Engine, type LocalData, unlessRefused } from "../../../engines/engine.js";
import { readText } from "../../../io/files.js";
import { canonicalType } from "../../../runtime/algebra/spellings.js";
import { typeNamed } from "../../../runtime/algebra/types.js";
import { CostcError } from "../../../runtime/errors.js";
import { doubleQuoted, singleQuoted } from "../../../sql/write/standard.js";
import { target } from "../target.js";
import type { Session } from "./session.js";
import { declarationsOf, listRelations, sqlName } from "./tables.js";

/** Within the database's folder, where PGlite can read it. */
const TRANSFER = "costc.csv";

/** Fills an empty PostgreSQL, whose folder is `dataDir`, with local data, which DuckDB reads. */
export async function loadData(
  session: Session,
  dataDir: string,
  local: LocalData,
  warn: Warn,
): Promise<void> {
  const { data, schema, signal, onProgress } = local;
  const { openDuckDb } = await import("../../duckdb/driver/index.js");
  const source = await openDuckDb({ data, schema, signal });
  try {
    const declarations = readSchema(schema);
    const stored = await source.analyze({ computes: "nothing", signal, onWarning: warn });
    const [placed, declared] = reconcile(data === undefined ? declarations : stored, declarations, {
      complete: true,
    });
    const tables = placed.map((table) => declare(table, tableLike(declared, table), warn));
    const loader = new Loader(session, local, warn);
    for (const [done, table] of tables.entries()) {
      onProgress?.({ table: shortName(table), done, total: tables.length });
      const columns = table.columns.map((column) => loader.column(table, column, tableLike(declared, table)));
      await loader.create(table, columns);
      const from = stored[done];
      if (from) await loader.copy(table, columns, source, from, join(dataDir, TRANSFER));
    }
    await loader.index(tables);
    for (const table of tables) await loader.link(table, tables);
    await session.execute("VACUUM (FREEZE, ANALYZE)", { signal });
  } finally {
    await source.close();
  }
}

/** A name as a query finds it without quotes, if it can. */
const folded = (name: string): string => (/^[a-z_][\w$]*$/i.test(name) ? name.toLowerCase() : name);

const listed = (names: readonly string[]): string => `(${names.map(folded).map(doubleQuoted).join(", ")})`;

const placeOf = ({ name, schema = "public" }: TableEntry): { name: string; schema: string } => ({
  name: folded(name),
  schema: isDefaultSchema(schema) ? "public" : folded(schema),
});

const nameOf = (table: TableEntry): string => sqlName(placeOf(table));

/** A column's declaration in PostgreSQL, and DuckDB's expression for its text there. */
interface Transfer {
  readonly declaration: string;
  readonly value: string;
}

class Loader {
  constructor(
    private readonly session: Session,
    private readonly local: LocalData,
    private readonly warn: Warn,
  ) {}

  column(table: TableEntry, column: ColumnEntry, declared: TableEntry | undefined): Transfer {
    const stored = typeNamed(canonicalType(column.type));
    const wanted = typeNamed(canonicalType(named(declared?.columns ?? [], column.name)?.type ?? column.type));
    const name = doubleQuoted(column.name);
    const transfer = (type: string, value = name): Transfer => ({
      declaration: `${doubleQuoted(folded(column.name))} ${type}${column.nullable === false ? " NOT NULL" : ""}`,
      value,
    });
    const element = stored.base === "list" && target.type(typeNamed(stored.parts?.[0]?.type ?? ""));
    if (element && element !== "BYTEA") {
      const quoted = `'"' || regexp_replace(CAST(x AS VARCHAR), '["\\\\]', '\\\\\\0', 'g') || '"'`;
      const items = `list_transform(${name}, lambda x: coalesce(${quoted}, 'NULL'))`;
      return transfer(`${element}[]`, `'{' || array_to_string(${items}, ',') || '}'`);
    }
    if (stored.base === "blob") return transfer("BYTEA", `'\\x' || hex(${name})`);
    if (stored.parts) return transfer("JSONB", `to_json(${name})`);
    if (/^(jsonb?|time with time zone)$/.test(wanted.name)) return transfer(wanted.name);
    const type = target.type(wanted);
    // A file may hold whole numbers as fractions.
    if (type) return transfer(type, wanted.kind === "integer" ? `CAST(${name} AS HUGEINT)` : name);
    const nearest = stored.kind === "timestamp" ? "TIMESTAMP" : (target.type(stored) ?? "TEXT");
    this.warn(`\`${shortName(table)}.${column.name}\` is loaded as ${nearest}, in place of ${wanted.name}`);
    return transfer(nearest);
  }

  async create(table: TableEntry, columns: readonly Transfer[]): Promise<void> {
    await this.must(
      table,
      `CREATE SCHEMA IF NOT EXISTS ${doubleQuoted(placeOf(table).schema)};
       CREATE TABLE ${nameOf(table)} (${columns.map(({ declaration }) => declaration).join(", ")})`,
    );
  }

  async copy(
    table: TableEntry,
    columns: readonly Transfer[],
    source: Engine,
    from: TableEntry,
    file: string,
  ): Promise<void> {
    const relation = [...(from.schema?.split(".") ?? []), from.name].map(doubleQuoted).join(".");
    const rows = `SELECT ${columns.map(({ value }) => value).join(", ")} FROM ${relation}`;
    await source.execute(`COPY (${rows}) TO ${singleQuoted(file)} (FORMAT csv, HEADER false)`, this.local);
    await this.must(table, `COPY ${nameOf(table)} FROM '${TRANSFER}' (FORMAT csv)`);
    await rm(file);
  }

  /** The schema's own CREATE INDEX says more than a catalog holds, so it comes first, where PostgreSQL can read it. */
  async index(tables: readonly TableEntry[]): Promise<void> {
    const { session, local } = this;
    for (const table of tables) {
      const keys = [
        ...(table.primaryKey ? [`PRIMARY KEY ${listed(table.primaryKey)}`] : []),
        ...(table.uniqueKeys ?? []).map((key) => `UNIQUE ${listed(key)}`),
      ];
      for (const key of keys) await this.must(table, `ALTER TABLE ${nameOf(table)} ADD ${key}`);
    }
    for (const sql of indexStatements(local.schema)) await unlessRefused(session.execute(sql, local));

    const relations = await listRelations(session, local);
    for (const table of tables) {
      const relation = tableLike(relations, placeOf(table));
      const { indexes = [] } = relation ? await declarationsOf(session, relation, local) : {};
      for (const { columns, unique } of table.indexes ?? []) {
        if (indexes.some((index) => sameColumns(index.columns, columns) && (index.unique || !unique)))
          continue;
        await this.must(
          table,
          `CREATE ${unique ? "UNIQUE " : ""}INDEX ON ${nameOf(table)} ${listed(columns)}`,
        );
      }
    }
  }

  /** A foreign key that does not hold still serves the planner's estimates. */
  async link(table: TableEntry, tables: readonly TableEntry[]): Promise<void> {
    for (const key of [...(table.foreignKeys ?? []), ...(table.unenforced?.foreignKeys ?? [])]) {
      const parent = referenced(tables, table, key.table);
      if (!parent) continue;
      const sql = `ALTER TABLE ${nameOf(table)} ADD FOREIGN KEY ${listed(key.columns)}
        REFERENCES ${nameOf(parent)} ${key.references ? listed(key.references) : ""}`;
      const claim = `the schema declares (${key.columns.join(", ")}) a foreign key of \`${shortName(table)}\``;
      const doubt = (cause: string): void =>
        this.warn(`${claim}, but PostgreSQL says: ${cause}; it serves estimates only`);
      const add = (more: string, onRefusal?: Warn): Promise<boolean | undefined> =>
        unlessRefused(
          this.session.execute(`${sql} ${more}`, this.local).then(() => true),
          onRefusal,
        );
      if (!table.foreignKeys?.includes(key) || !(await add("", doubt))) await add("NOT VALID");
    }
  }

  private async must(table: TableEntry, sql: string): Promise<void> {
    await unlessRefused(this.session.execute(sql, this.local), (cause) => {
      throw new CostcError(`cannot load \`${shortName(table)}\` into PGlite: ${cause}`, {
        help: "mend the data or the schema",
      });
    });
  }
}

function indexStatements(path: string | undefined): string[] {
  if (path === undefined) return [];
  const text = readText(path, "the schema");
  return tokenize({ path, text })
    .split(";", "CREATE", "ALTER TABLE")
    .filter((statement) => statement.sees("CREATE INDEX", "CREATE UNIQUE INDEX"))
    .map((statement) => {
      const start = statement.peek()?.start;
      while (statement.peek(1)) statement.next();
      return text.slice(start, statement.peek()?.end);
    });
}
