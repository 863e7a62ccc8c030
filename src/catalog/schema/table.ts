import { typeNamed } from "../../runtime/algebra/types.js";
import { referencedColumns, unite } from "../constraints.js";
import { type ColumnEntry, type Constraints, keyIndex, type TableEntry } from "../file.js";
import { helpFor, placeOf, reference, shortName, tableLike } from "../lookup.js";
import { named, nameOf, suggest } from "../names.js";
import { defaultCollation, isMySql, isTrusted, marksOf, SPARK_FORMATS } from "./clauses.js";
import type { Cursor, DottedName, Token } from "./cursor.js";
import { collated, readCollation, startsColumn, type Types } from "./types.js";

/** The rest of the schema, as one table sees it. */
export interface Surroundings {
  readonly types: Types;
  /** Takes the work that must wait until every table is known. */
  defer(work: () => void): void;
  finder(name: DottedName): () => TableDraft | undefined;
  /** The table that is named next, which must exist. */
  table(cursor: Cursor): TableDraft;
  entries(): TableEntry[];
}

/** What may begin another constraint of one column. */
const CONSTRAINTS = ["CONSTRAINT", "NOT NULL", "PRIMARY KEY", "UNIQUE", "REFERENCES", "CHECK", "DEFAULT"];

/** One table of a schema, as its statements add to it. */
export class TableDraft {
  readonly entry: TableEntry;
  /** That of a text column which names none. */
  private collation: string | undefined;
  /** Whether its engine enforces these, unless they say otherwise. */
  private readonly enforces = { keys: true, foreignKeys: true };
  private isMySql = false;
  private inheritedColumns: readonly ColumnEntry[] = [];

  constructor(
    place: Pick<TableEntry, "name" | "schema">,
    private readonly schema: Surroundings,
  ) {
    this.entry = { ...place, columns: [] };
  }

  inherit({ columns }: TableEntry): void {
    const added = columns.filter(({ name }) => !named(this.entry.columns, name));
    this.entry.columns.push(...added.map((column) => ({ ...column })));
    this.inheritedColumns = [...this.entry.columns];
  }

  /**
   * What follows LIKE, for the whole table or among its columns. Systems differ in what they copy, so a constraint is
   * relied on only where the form of the statement shows that it is copied.
   */
  copy(model: TableDraft, rest: Cursor, isWhole: boolean): void {
    const {
      columns,
      primaryKey,
      uniqueKeys,
      indexes,
      unenforced,
      partitionedBy,
      buckets,
      bucketedBy,
      sortedBy,
    } = structuredClone(model.entry);
    const { entry } = this;
    this.isMySql = model.isMySql;
    this.collation ??= model.collation;
    for (const { nullable, ...column } of columns) {
      if (named(entry.columns, column.name))
        throw rest.error(`there is already a column named \`${column.name}\``);
      entry.columns.push(column);
      if (nullable === false || primaryKey?.includes(column.name))
        this.notNull(column, model.isMySql || !isWhole);
    }
    const hasKeys =
      model.isMySql || (rest.holds("INCLUDING ALL", "INCLUDING INDEXES") && !rest.holds("EXCLUDING INDEXES"));
    if (hasKeys) {
      const renamed = indexes?.map((index) => ({
        ...index,
        name: index.name?.replace(`${model.entry.name}_`, `${entry.name}_`),
      }));
      Object.assign(entry, unite(entry, { primaryKey, uniqueKeys }), renamed && { indexes: renamed });
    }
    if (!isWhole) return;
    const layout = Object.entries({ partitionedBy, buckets, bucketedBy, sortedBy }).filter(
      ([, value]) => value,
    );
    Object.assign(entry, Object.fromEntries(layout));
    const likely = unite(
      { ...unenforced, foreignKeys: undefined },
      hasKeys ? undefined : { primaryKey, uniqueKeys },
    );
    if (likely) entry.unenforced = unite(entry.unenforced, likely);
  }

  /** The items of CREATE TABLE's brackets, and the clauses after them. */
  define(items: readonly Cursor[], rest: Cursor): void {
    // Hive and Spark enforce no key, and MySQL's MyISAM no foreign one.
    this.enforces.keys = !rest.holds(
      "STORED AS",
      "STORED BY",
      "ROW FORMAT",
      "PARTITIONED BY",
      "CLUSTERED BY",
      "TBLPROPERTIES",
      ...SPARK_FORMATS,
    );
    this.enforces.foreignKeys = this.enforces.keys && !rest.holds("ENGINE = MYISAM");
    const [options] = rest.split(";");
    this.isMySql = options !== undefined && isMySql(options);
    this.collation = options && defaultCollation(options);
    this.elements(items);
    if (options) this.layout(options);
  }

  /** Adds columns and constraints. A constraint may come before the columns that it names. */
  elements(items: readonly Cursor[], unchecked = false): void {
    const constraints = items.filter(isConstraint);
    for (const item of items.filter((each) => !constraints.includes(each))) {
      if (item.take("LIKE")) this.copy(this.schema.table(item), item, false);
      else this.defineColumn(item);
    }
    for (const item of constraints) this.constraint(item, undefined, unchecked);
  }

  /** What follows ALTER COLUMN. */
  alterColumn(action: Cursor): void {
    const column = this.column(action);
    if (action.take("SET NOT NULL")) column.nullable = false;
    else if (action.take("DROP NOT NULL")) delete column.nullable;
    else if (action.take("SET DATA TYPE", "TYPE")) {
      column.type = this.readType(action);
      if (action.take("COLLATE")) column.type = collated(column.type, readCollation(action));
    }
  }

  /** Hive's and Spark's clauses after the columns; all others are stepped over. */
  private layout(rest: Cursor): void {
    while (!rest.done) {
      if (rest.take("PARTITIONED BY")) {
        // A transform such as `days(ts)` is no column.
        const items = rest.items("the partition columns").filter((item) => item.peek(1)?.kind !== "group");
        this.entry.partitionedBy = items.map(
          (item) => (item.peek(1) ? this.defineColumn(item) : this.column(item)).name,
        );
      } else if (rest.take("CLUSTERED BY")) {
        this.entry.bucketedBy = this.columns(rest);
        if (rest.take("SORTED BY")) {
          this.entry.sortedBy = rest.items("the sort columns").map((item) => ({
            column: this.column(item).name,
            ...(item.take("DESC") && { descending: true }),
          }));
        }
        this.entry.buckets = rest.take("INTO") ? Number(rest.peek()?.text) : NaN;
        if (!(this.entry.buckets >= 1)) throw rest.error("expected INTO n BUCKETS");
      } else {
        rest.next();
      }
    }
  }

  /** An index on expressions or on some of the rows says nothing that a planner can use. */
  index(rest: Cursor, unique: boolean, name: string | undefined): void {
    const methodNext = (): string | undefined =>
      rest.take("USING") ? rest.next()?.text.toLowerCase() : undefined;
    let method: string | undefined;
    while (!rest.done && rest.peek()?.kind !== "group") {
      if (rest.sees("USING")) method = methodNext();
      else rest.next();
    }
    const items = rest.items("the index's columns");
    const plain = items.every(
      (item) =>
        item.peek()?.kind !== "group" && (item.peek(1)?.kind ?? "word") === "word" && !item.holds("COLLATE"),
    );
    if (!plain || rest.holds("WHERE")) return;
    method ??= methodNext();
    (this.entry.indexes ??= []).push({
      ...(name && { name }),
      columns: items.map((item) => this.column(item).name),
      ...(unique && { unique }),
      ...(method && method !== "btree" && { method }),
    });
  }

  private column(cursor: Cursor): ColumnEntry {
    return columnOf(this.entry, cursor.name("a column's name"), cursor);
  }

  private columns(cursor: Cursor): string[] {
    const items = cursor.items("a list of columns");
    if (items.length === 0) throw cursor.error("this list of columns is empty", cursor.peek(-1));
    return items.map((item) => this.column(item).name);
  }

  private readType(item: Cursor): string {
    const type = this.schema.types.read(item);
    return this.collation && !typeNamed(type).collation ? collated(type, this.collation) : type;
  }

  private defineColumn(item: Cursor): ColumnEntry {
    const name = item.name("a column's name");
    const known = named(this.entry.columns, name.text);
    if (known && !this.inheritedColumns.includes(known))
      throw item.error(`there is already a column named \`${name.text}\``, name);
    const column: ColumnEntry = Object.assign(known ?? {}, { name: name.text, type: this.readType(item) });
    if (!known) this.entry.columns.push(column);
    while (!item.done) {
      if (item.take("NOT NULL")) this.notNull(column, isTrusted(item, CONSTRAINTS, true));
      else if (item.sees("PRIMARY KEY", "UNIQUE", "REFERENCES")) this.constraint(item, column, false);
      else if (item.take("FOREIGN KEY", "NULL")) continue;
      else if (item.take("COLLATE")) column.type = collated(column.type, readCollation(item));
      else if (item.take("DEFAULT", "CONSTRAINT", "ENCODE", "CHARACTER SET", "CHARSET")) item.next();
      else if (startsColumn(item)) throw item.error("expected `,` before this column");
      else item.next();
    }
    return column;
  }

  private notNull(column: ColumnEntry, trusted: boolean): void {
    if (trusted) column.nullable = false;
    else ((this.entry.unenforced ??= {}).notNull ??= []).push(column.name);
  }

  private constraint(item: Cursor, own: ColumnEntry | undefined, unchecked: boolean): void {
    const typed = item.take("CONSTRAINT") ? item.name("the constraint's name") : undefined;
    let name = (own && item.peek(-2)?.keyword === "CONSTRAINT" ? item.peek(-1) : typed)?.text;
    const start = item.peek();
    const columns = (): string[] => {
      if (own && item.peek()?.kind !== "group") return [own.name];
      if (own) throw item.error("expected `,` before this constraint", start);
      while (item.peek()?.kind === "word" || item.peek()?.kind === "quoted") {
        // MySQL names a key's index after the word KEY.
        if (item.take("KEY", "INDEX") && !item.sees("(", "USING")) name = item.peek()?.text;
        if (!item.sees("(")) item.next();
      }
      return this.columns(item);
    };
    // An engine that enforces a key does so by an index. One that is only vouched for has none.
    const key = (isPrimary: boolean): string[] => {
      const isIndexed =
        this.enforces.keys &&
        !/ (RELY|NORELY|DISABLED?|NOT ENFORCED) /.test(marksOf(item, own ? CONSTRAINTS : []));
      const isTrustedKey = holder(this.enforces.keys) === this.entry;
      const index = keyIndex(this.entry.name, columns(), isPrimary);
      if (isIndexed)
        (this.entry.indexes ??= []).push({
          ...index,
          name: name ?? index.name,
          unique: isTrustedKey || undefined,
        });
      return index.columns;
    };
    const holder = (enforced: boolean): Constraints =>
      isTrusted(item, own ? CONSTRAINTS : [], enforced && !unchecked)
        ? this.entry
        : (this.entry.unenforced ??= {});
    if (item.take("PRIMARY KEY")) {
      if (this.entry.primaryKey ?? this.entry.unenforced?.primaryKey)
        throw item.error(`table \`${shortName(this.entry)}\` already has a primary key`, start);
      holder(this.enforces.keys).primaryKey = key(true);
    } else if (item.take("UNIQUE")) {
      (holder(this.enforces.keys).uniqueKeys ??= []).push(key(false));
    } else if (item.take("FOREIGN KEY") || own) {
      const from = columns();
      if (!item.take("REFERENCES")) throw item.error("expected REFERENCES");
      this.foreignKey(holder(this.enforces.foreignKeys), from, item);
    } else if (item.take("KEY", "INDEX")) {
      this.index(item, false, item.sees("(", "USING") ? undefined : item.peek()?.text);
    } else if (item.sees("PRIMARY", "FOREIGN")) {
      throw item.error("expected KEY after this");
    } else {
      return;
    }
    if (!own && item.holds("PRIMARY KEY", "FOREIGN KEY", "CONSTRAINT")) {
      throw item.error("expected `,` before the next constraint");
    }
  }

  private foreignKey(holder: Constraints, columns: string[], item: Cursor): void {
    const table = item.dottedName("a table's name");
    const typed = table.parts.join(".");
    const names = item.sees("(")
      ? item.items("a list of columns").map((one) => one.name("a column's name"))
      : [];
    const find = this.schema.finder(table);
    this.schema.defer(() => {
      const target = find()?.entry;
      const listed = names.map((name) => (target ? columnOf(target, name, item).name : name.text));
      const references =
        names.length > 0 ? listed : target && referencedColumns({ columns, table: typed }, target);
      if (!references) {
        const lacks = target ? `\`${typed}\` has no primary key` : `there is no table \`${typed}\``;
        const help = target ? undefined : helpFor(this.schema.entries(), table.parts);
        throw item.error(`${lacks} to refer to`, table.token, help);
      }
      if (references.length !== columns.length) {
        throw item.error(
          `this foreign key has ${columns.length} column(s), and references ${references.length}`,
          table.token,
        );
      }
      // A bare name would be taken for a namesake in this table's own schema.
      const isHidden =
        target &&
        !target.schema &&
        this.entry.schema &&
        tableLike(this.schema.entries(), { ...this.entry, name: target.name });
      const parent = reference(
        this.entry,
        isHidden ? { ...target, schema: "main" } : (target ?? placeOf(table.parts)),
      );
      (holder.foreignKeys ??= []).push({ columns, table: parent, references });
    });
  }
}

/** `key int` is a column, and `KEY by_name (name)` an index. */
function isConstraint(item: Cursor): boolean {
  if (item.sees("CONSTRAINT", "PRIMARY", "FOREIGN", "UNIQUE", "CHECK (", "EXCLUDE USING")) return true;
  if (item.sees("FULLTEXT KEY", "SPATIAL KEY")) return true;
  return item.sees("KEY", "INDEX") && !startsColumn(item) && item.holds("(");
}

function columnOf(table: TableEntry, name: Token, cursor: Cursor): ColumnEntry {
  const column = named(table.columns, name.text);
  if (column) return column;
  const help = suggest(name.text, table.columns.map(nameOf));
  throw cursor.error(`table \`${shortName(table)}\` has no column \`${name.text}\``, name, help);
}
