import { readText } from "../../io/files.js";
import type { UserFunction } from "../../runtime/algebra/table.js";
import { CostcError } from "../../runtime/errors.js";
import { claimsOf, distrust } from "../constraints.js";
import type { Contents, TableEntry, ViewEntry } from "../file.js";
import { mergeOverloads } from "../functions.js";
import { helpFor, lookUp, placeOf, wholeName } from "../lookup.js";
import { type Cursor, type DottedName, tokenize } from "./cursor.js";
import { readExtension, readFunction, readOperator } from "./function.js";
import { type Surroundings, TableDraft } from "./table.js";
import { Types } from "./types.js";
import { isMadeByQuery, readDefinition } from "./view.js";

/** Tables as CREATE TABLE declares them: no statistics, and names spelled as their columns are. */
export type Schema = readonly TableEntry[];

export interface Declarations extends Contents {
  /** The tables that take their columns from a query. */
  readonly made: readonly ViewEntry[];
}

export function readSchema(path: string | undefined): Schema {
  return readDeclarations(path).tables;
}

export function readDeclarations(path: string | undefined): Declarations {
  return path === undefined
    ? { tables: [], made: [] }
    : parseDeclarations(readText(path, "the schema"), path);
}

export function parseSchema(text: string, path: string): Schema {
  return parseDeclarations(text, path).tables;
}

const MODIFIERS =
  "OR REPLACE,OR ALTER,EXTERNAL,MANAGED,TRANSACTIONAL,GLOBAL,LOCAL,TEMPORARY,TEMP,UNLOGGED,TRANSIENT".split(
    ",",
  );
const STARTERS = [
  ...["TABLE", "EXTERNAL", "INDEX", "UNIQUE", "VIEW", "MATERIALIZED", "OR REPLACE"].map(
    (words) => `CREATE ${words}`,
  ),
  "ALTER TABLE",
];
const VIEW_OPTIONS = ["ALGORITHM", "SQL SECURITY", "MATERIALIZED", "RECURSIVE", "SECURE", "FORCE", "VIEW"];

/**
 * Reads the statements that declare tables, views, keys, indexes, types and functions, and steps over the rest. Schemas come
 * as dumps of any database, with clauses that no single dialect's parser takes, so only what matters here is parsed.
 */
export function parseDeclarations(text: string, path: string): Declarations {
  const reader = new SchemaReader();
  for (const statement of tokenize({ path, text }).split(";", ...STARTERS)) reader.read(statement);
  const contents = reader.finish();
  if (![contents.tables, contents.functions, contents.views, contents.made].some((list) => list?.length))
    throw new CostcError(`the schema ${path} has no CREATE TABLE statement`);
  return contents;
}

class SchemaReader implements Surroundings {
  readonly types = new Types();
  /** By whole name, in lower case. */
  private readonly drafts = new Map<string, TableDraft>();
  /** Views, and tables that are made by a query. */
  private readonly queries = new Map<string, { entry: ViewEntry; isStored: boolean }>();
  private readonly functions: UserFunction[] = [];
  private readonly deferred: (() => void)[] = [];
  /** The tables whose keys hold for their own rows, but not for those that they read from the tables that inherit from them. */
  private readonly inherited = new Set<TableDraft>();
  /** The schema that USE or SET search_path has chosen. */
  private current: readonly string[] = [];

  read(statement: Cursor): void {
    if (statement.take("CREATE")) this.create(statement);
    else if (statement.take("ALTER TABLE")) {
      const table = this.existing(statement);
      if (table) for (const action of statement.split(",")) this.alter(table, action);
    } else if (statement.take("ALTER VIEW", "ALTER MATERIALIZED VIEW")) {
      if (statement.holds("RENAME", "SET SCHEMA"))
        throw statement.error("renaming a view is not supported", undefined, "declare the view as it is now");
      this.createByQuery(statement, false);
    } else if (statement.take("ALTER TYPE")) {
      const [before, after = ""] = this.types.alter(statement) ?? [];
      for (const column of this.entries().flatMap(({ columns }) => columns))
        if (before && column.type.startsWith(before)) column.type = after + column.type.slice(before.length);
    } else if (statement.take("DROP TABLE", "DROP VIEW", "DROP MATERIALIZED VIEW")) {
      statement.take("IF EXISTS");
      for (const name of statement.split(",")) {
        const key = keyOf(this.placed(name.dottedName("the table's name")));
        if (!this.queries.delete(key)) this.drafts.delete(key);
      }
    } else if (statement.take("USE")) {
      if (statement.peek(1)) statement.take("SCHEMA", "DATABASE");
      if (!statement.sees("CATALOG")) this.current = statement.dottedName("a schema's name").parts;
    } else if (statement.take("SET SEARCH_PATH", "SET SCHEMA")) {
      statement.take("=", "TO");
      const names = statement
        .split(",")
        .flatMap((item) => item.peek()?.text.replaceAll("'", "").split(",") ?? []);
      const first = names
        .map((name) => name.trim())
        .find((name) => !/^(\$user|pg_catalog|default|)$/i.test(name));
      this.current = first ? [first] : [];
    } else if (statement.peek(1)?.keyword === "TABLE" && statement.peek(3)?.kind === "group") {
      throw statement.error("expected CREATE");
    }
  }

  finish(): Declarations {
    for (const work of this.deferred) work();
    const tables = [...this.drafts.values()].map((draft) =>
      this.inherited.has(draft) ? claimsOf(draft.entry).reduce(distrust, draft.entry) : draft.entry,
    );
    const queries = (stored: boolean): ViewEntry[] =>
      [...this.queries.values()].filter(({ isStored }) => isStored === stored).map(({ entry }) => entry);
    return { tables, functions: mergeOverloads(this.functions), views: queries(false), made: queries(true) };
  }

  defer(work: () => void): void {
    this.deferred.push(work);
  }

  entries(): TableEntry[] {
    return [...this.drafts.values()].map(({ entry }) => entry);
  }

  /** Bound to the schema that is current now, since a foreign key is resolved at the end. */
  finder(name: DottedName): () => TableDraft | undefined {
    const placed = this.placed(name);
    return () => {
      const exact = this.drafts.get(keyOf(placed));
      if (exact) return exact;
      const { tables, certain } = lookUp(this.entries(), name.parts);
      const [table, other] = tables;
      return table && !other && certain ? this.drafts.get(wholeName(table).toLowerCase()) : undefined;
    };
  }

  private placed({ parts }: DottedName): readonly string[] {
    return parts.length > 1 ? parts : [...this.current, ...parts];
  }

  private create(statement: Cursor): void {
    const isGlobal = statement.holds("GLOBAL TEMPORARY VIEW", "GLOBAL TEMP VIEW");
    while (statement.take(...MODIFIERS));
    // MySQL's dumps name a routine's owner first.
    if (statement.take("DEFINER"))
      while (!statement.done && !statement.sees("FUNCTION", "PROCEDURE", "TRIGGER", "VIEW", "EVENT"))
        statement.next();
    if (statement.sees(...VIEW_OPTIONS) && statement.holds("VIEW")) {
      const isStored = statement.sees("MATERIALIZED");
      while (!statement.take("VIEW")) statement.next();
      return this.createByQuery(statement, isStored, isGlobal ? ["global_temp"] : undefined);
    }
    const unique = statement.take("UNIQUE");
    if (statement.take("TABLE")) this.createTable(statement);
    else if (statement.take("INDEX")) {
      statement.take("CONCURRENTLY");
      statement.take("IF NOT EXISTS");
      const name = statement.sees("ON") ? undefined : statement.name("the index's name").text;
      while (!statement.done && !statement.take("ON TABLE", "ON")) statement.next();
      this.existing(statement)?.().index(statement, unique, name);
    } else if (statement.take("TYPE")) this.types.create(statement, false);
    else if (statement.take("DOMAIN")) this.types.create(statement, true);
    else if (statement.take("AGGREGATE FUNCTION", "AGGREGATE"))
      this.functions.push(readFunction(statement, "aggregate"));
    else if (statement.take("FUNCTION")) this.functions.push(readFunction(statement, "function"));
    else if (statement.take("MACRO")) this.functions.push(readFunction(statement, "macro"));
    else if (statement.take("OPERATOR")) this.functions.push(...readOperator(statement, this.functions));
    else if (statement.take("EXTENSION")) this.functions.push(...readExtension(statement));
  }

  private createByQuery(statement: Cursor, isStored: boolean, schema?: readonly string[]): void {
    const optional = statement.take("IF NOT EXISTS");
    statement.take("IF EXISTS");
    const name = statement.dottedName("the view's name");
    const placed = schema ? [...schema, ...name.parts] : this.placed(name);
    const query = readDefinition(statement);
    if (query && !(optional && this.queries.has(keyOf(placed)))) this.addQuery(placed, query, isStored);
  }

  private addQuery(
    placed: readonly string[],
    query: Pick<ViewEntry, "columns" | "definition">,
    isStored: boolean,
  ): void {
    const defaultSchema = this.current.join(".");
    const entry = { ...placeOf(placed), ...(defaultSchema && { defaultSchema }), ...query };
    this.queries.set(keyOf(placed), { entry, isStored });
  }

  private createTable(statement: Cursor): void {
    const optional = statement.take("IF NOT EXISTS");
    const name = statement.dottedName("the table's name");
    const placed = this.placed(name);
    const typed = name.parts.join(".");
    // PostgreSQL's partitions are parts of a table that is declared already.
    if (statement.sees("PARTITION OF") || (optional && this.drafts.has(keyOf(placed)))) return;
    if (this.drafts.has(keyOf(placed)))
      throw statement.error(`table \`${typed}\` is created twice`, name.token);
    const query = isMadeByQuery(statement) ? readDefinition(statement) : undefined;
    if (query) return this.addQuery(placed, query, true);

    const draft = new TableDraft(placeOf(placed), this);
    if (statement.take("LIKE")) {
      const from = statement.peek();
      const model = this.existing(statement)?.();
      if (!model)
        return this.addQuery(placed, { definition: `SELECT * FROM ${statement.textSince(from)}` }, true);
      draft.copy(model, statement, true);
    } else {
      const items = statement.items("the table's columns");
      const parents = statement.take("INHERITS") ? statement.items("the parent tables") : [];
      for (const parent of parents.map((one) => this.table(one))) {
        this.inherited.add(parent);
        draft.inherit(parent.entry);
      }
      draft.define(items, statement);
    }
    if (draft.entry.columns.length === 0)
      throw statement.error(`table \`${typed}\` has no columns`, name.token);
    this.drafts.set(keyOf(placed), draft);
  }

  table(statement: Cursor): TableDraft {
    const name = statement.peek();
    const draft = this.existing(statement)?.();
    if (draft) return draft;
    throw statement.error("the columns of a view or a query cannot be copied here", name, "list them");
  }

  /** `undefined` for a view. It looks a table up only when needed: dumps also say ALTER TABLE of sequences. */
  private existing(statement: Cursor): (() => TableDraft) | undefined {
    statement.take("IF EXISTS");
    statement.take("ONLY");
    const name = statement.dottedName("the table's name");
    const views = [...this.queries.values()].map(({ entry }) => entry);
    const isView =
      this.queries.has(keyOf(this.placed(name))) ||
      (!this.finder(name)() && lookUp(views, name.parts).tables.length > 0);
    if (isView) return undefined;
    return () => {
      const draft = this.finder(name)();
      if (draft) return draft;
      const help = helpFor(this.entries(), name.parts);
      throw statement.error(`no table \`${name.parts.join(".")}\` is created above`, name.token, help);
    };
  }

  private alter(table: () => TableDraft, action: Cursor): void {
    const unchecked = action.take("WITH NOCHECK");
    action.take("WITH CHECK");
    if (
      action.sees("ADD PARTITION", "ADD IF NOT EXISTS PARTITION", "ADD DEFAULT", "DROP CONSTRAINT IF EXISTS")
    )
      return;
    if (action.take("ADD")) {
      action.take("COLUMNS", "COLUMN");
      action.take("IF NOT EXISTS");
      table().elements(action.sees("(") ? action.items("columns") : [action], unchecked);
    } else if (action.sees(...UNSUPPORTED)) {
      const words = UNSUPPORTED.find((phrase) => action.sees(phrase));
      throw action.error(
        `ALTER TABLE … ${words} is not supported`,
        action.peek(),
        "declare the table as it is now",
      );
    } else if (action.take("ALTER COLUMN", "ALTER")) table().alterColumn(action);
  }
}

/** The actions of ALTER TABLE that undo a declaration. Stepping over one would leave a false constraint. */
const UNSUPPORTED = (
  "DROP,RENAME,CHANGE,MODIFY,REPLACE,SET SCHEMA,INHERIT,CONVERT TO," +
  "ALTER CONSTRAINT,DISABLE CONSTRAINT,DISABLE PRIMARY,DISABLE UNIQUE,NOCHECK CONSTRAINT"
).split(",");

function keyOf(parts: readonly string[]): string {
  return parts.join(".").toLowerCase();
}
