import { toCatalog } from "../../catalog/index.js";
import { lookUp, ownName, placeOf, sameTable, TEMPORARY, wholeName } from "../../catalog/lookup.js";
import { sameName } from "../../catalog/names.js";
import { parseSchema } from "../../catalog/schema/index.js";
import type { Query } from "../../runtime/algebra/operators.js";
import { type Catalog, type Table, unvouched, type View } from "../../runtime/algebra/table.js";
import { tableOf } from "../bind/carried.js";
import type { ScriptView } from "../bind/index.js";

export type Parts = readonly string[];

/** The catalog as a script changes it. */
export class Tables {
  /** What the script has made since its last BEGIN. */
  private uncommitted: Parts[] = [];

  constructor(
    public catalog: Catalog,
    /** A view as a table that is read by its name; `undefined` where views stay inlined. */
    private readonly tableFor?: (view: ScriptView) => Table | undefined,
    /** Whether names that differ in case name different tables. */
    private readonly caseMatters = false,
  ) {}

  find(name: Parts): Table | ScriptView | undefined {
    return lookUp([...this.views, ...this.catalog.tables], name, this.catalog.defaultSchema).tables[0];
  }

  private get views(): readonly ScriptView[] {
    return this.catalog.views ?? [];
  }

  /** The name of what CREATE makes. */
  whole(name: Parts, temporary: boolean): Parts {
    if (name.length > 1) return name;
    if (temporary) return [TEMPORARY, ...name];
    const { tables, defaultSchema } = this.catalog;
    const hasSchemas = tables.some(({ schema }) => schema && schema !== TEMPORARY);
    return [...((hasSchemas && defaultSchema?.split(".")) || []), ...name];
  }

  /** After USE. If a variable names the schema, a later run may read other tables of these names, so no key is trusted. */
  use(schema: string, isFixed: boolean): void {
    this.freeze(({ source }) => source !== undefined);
    this.distrust((table) => !isFixed || !table.schema);
    this.catalog = { ...this.catalog, defaultSchema: schema };
  }

  /** After a statement that may have done anything. */
  doubt(): void {
    this.freeze(() => true);
    this.distrust(() => true);
  }

  /** After a write, the table's keys may no longer hold, nor the foreign keys that refer to it. */
  written(name: Parts): void {
    const table = this.find(name);
    // A write to a view goes to its tables.
    if (table && !("rows" in table)) return this.distrust(() => true);
    this.distrust((each) => each === table || each.foreignKeys.some((key) => key.table === table?.name));
  }

  begin(): void {
    this.uncommitted = [];
  }

  /** It is not known how far back a ROLLBACK goes, so what it may undo is forgotten. */
  rollBack(): void {
    for (const name of this.uncommitted.splice(0)) this.replace(name, undefined);
  }

  /** Forgets a table. With `stays`, as after ALTER, it still exists, and so still hides others of its name. */
  drop(name: Parts, stays: boolean): void {
    this.beforeChanging(name);
    const item = this.find(name);
    if (item && stays) this.replace(wholeName(item).split("."), undefined);
    else this.remove(item);
  }

  /** Puts a table or a view in the place of any of that whole name. With none, the name becomes unknown. */
  put(name: Parts, item: Table | Omit<ScriptView, "name"> | undefined): void {
    this.beforeChanging(name);
    this.replace(name, item);
    this.uncommitted.push(name);
  }

  /** Where a view's text may no longer mean what the view does, it is read by name. */
  freeze(isStale: (view: ScriptView) => boolean): void {
    const { tableFor } = this;
    for (const view of tableFor ? this.views.filter(isStale) : [])
      this.replace(wholeName(view).split("."), tableFor?.(view));
  }

  /** Nothing is known of a script's own function, even if it has the name of one of the system's. */
  addFunction(name: string): void {
    const { functions = [] } = this.catalog;
    if (!functions.some((each) => each.name === name))
      this.catalog = { ...this.catalog, functions: [...functions, { name }] };
  }

  /** Systems differ in whether a view then reads the old table of that name, or the new. */
  private beforeChanging(name: Parts): void {
    this.freeze(({ definition }) => mentions(definition, name));
  }

  private replace(name: Parts, item: Table | Omit<ScriptView, "name"> | undefined): void {
    const place = placeOf(name);
    const old = [...this.catalog.tables, ...this.views].find((each) => sameTable(each, place));
    const isBare = place.schema === TEMPORARY || (old !== undefined && old === this.find([place.name]));
    this.remove(old);
    // The binder could not tell two names apart that differ in case.
    if (!item || (old && this.caseMatters && ownName(old) !== place.name)) {
      // A namesake must not stand in for it.
      while (isBare && this.find([place.name])) this.remove(this.find([place.name]));
      return;
    }
    const named = place.schema === TEMPORARY ? name.slice(1) : name;
    this.catalog =
      "definition" in item
        ? { ...this.catalog, views: [...this.views, { ...item, ...place }] }
        : {
            ...this.catalog,
            tables: [
              ...this.catalog.tables,
              { ...unvouched(item), name: name.join(".").toLowerCase(), parts: named, schema: place.schema },
            ],
          };
  }

  private remove(old: Table | View | undefined): void {
    if (!old) return;
    const tables = this.catalog.tables.filter((each) => each !== old);
    this.catalog = { ...this.catalog, tables, views: this.views.filter((each) => each !== old) };
    this.distrust(({ foreignKeys }) => foreignKeys.some((key) => key.table === old.name));
  }

  private distrust(isAffected: (table: Table) => boolean): void {
    this.catalog = {
      ...this.catalog,
      tables: this.catalog.tables.map((each) => (isAffected(each) ? unvouched(each) : each)),
    };
  }
}

/** Whether the text may name a table of this own name. */
export function mentions(text: string, name: Parts): boolean {
  const own = name.at(-1) ?? "";
  return /\W/.test(own)
    ? text.toLowerCase().includes(own.toLowerCase())
    : text.split(/\W+/).some((word) => sameName(word, own));
}

/** The table from the job's last run has the better statistics, if it has these columns. */
export function withEarlier(table: Table, earlier: Table | View | undefined): Table {
  const shape = ({ columns }: Table): string =>
    columns.map(({ name, type }) => `${name.toLowerCase()} ${type}`).join();
  return earlier && "rows" in earlier && earlier.rows !== undefined && shape(earlier) === shape(table)
    ? earlier
    : table;
}

export function declaredTable(statement: string): Table | undefined {
  return toCatalog({ tables: parseSchema(statement, "the script") }).tables[0];
}

/** The table of CREATE TABLE AS. Hive and Spark put its partition columns last, and DuckDB renames a repeated one. */
export function resultTable(
  { output }: Query,
  names: Parts,
  partitions: Parts,
  rows: number | undefined,
): Table | undefined {
  const named = output.map(({ name, column }, at) => ({ name: names[at] ?? name, column }));
  if (new Set(named.map(({ name }) => name.toLowerCase())).size < named.length) return undefined;
  const place = ({ name }: { name: string }): number => partitions.findIndex((key) => sameName(key, name));
  return tableOf(
    "result",
    named.toSorted((a, b) => place(a) - place(b)),
    rows,
  );
}
