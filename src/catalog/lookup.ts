import { CostcError } from "../runtime/errors.js";
import { sameName, suggest } from "./names.js";

// Which table a name means. The binder, foreign keys, `--table` and the engines all ask here.

/** A table of a catalog, a schema file or an engine. */
export interface Placed {
  readonly name: string;
  readonly schema?: string | undefined;
  readonly database?: string | undefined;
  /** Ends in its own name, where `name` is qualified. */
  readonly parts?: readonly string[] | undefined;
}

/** Where DuckDB, PostgreSQL, and Hive and Spark look for a name that has no schema. */
const USUAL_DEFAULTS = /^(main|public|default)$/i;

/** The schema of a script's temporary tables and views. Only a bare name finds them, and it finds them first. */
export const TEMPORARY = "(temporary)";

export function isDefaultSchema(schema: string, defaultSchema?: string): boolean {
  return defaultSchema ? sameName(schema, defaultSchema) : USUAL_DEFAULTS.test(schema);
}

export function ownName({ name, parts }: Placed): string {
  return parts?.at(-1) ?? name;
}

export function wholeName(table: Placed): string {
  return table.schema ? `${table.schema}.${ownName(table)}` : ownName(table);
}

/** For messages: without a schema that goes without saying. */
export function shortName(table: Placed): string {
  return isDefaultSchema(table.schema ?? "") ? ownName(table) : wholeName(table);
}

export function sameTable(a: Placed, b: Placed): boolean {
  return sameName(wholeName(a), wholeName(b));
}

export function tableLike<T extends Placed>(tables: readonly T[], table: Placed): T | undefined {
  // Lengths rule out most tables, and cost less than their whole names.
  const { length } = wholeName(table);
  return tables.find(
    (other) =>
      (other.schema ? other.schema.length + 1 : 0) + ownName(other).length === length &&
      sameTable(other, table),
  );
}

export function placeOf(parts: readonly string[]): { name: string; schema?: string } {
  const [name = "", schema] = [parts.at(-1), parts.slice(0, -1).join(".")];
  return schema ? { name, schema } : { name };
}

/** The parts of `archive.orders` or `"odd.schema".orders`, as an option or a catalog gives it. */
export function partsOf(text: string): string[] {
  return (text.match(/"(?:[^"]|"")*"|`[^`]*`|[^.]+/g) ?? []).map((part) =>
    /^(["`]).*\1$/s.test(part) ? part.slice(1, -1).replaceAll('""', '"') : part,
  );
}

export interface Found<T> {
  /** More than one if the name is ambiguous. */
  readonly tables: readonly T[];
  /** False if the name says more of where its table lies than is known of the one that was found. */
  readonly certain: boolean;
}

export function lookUp<T extends Placed>(
  tables: readonly T[],
  parts: readonly string[],
  defaultSchema?: string,
): Found<T> {
  const { name, schema: qualifier } = placeOf(parts.map((part) => part.toLowerCase()));
  const namesakes = tables.filter((table) => ownName(table).toLowerCase() === name);
  const first = (...tests: ((schema: string, database: string) => boolean)[]): T[] => {
    for (const test of tests) {
      const found = namesakes.filter(({ schema, database }) =>
        test(schema?.toLowerCase() ?? "", database?.toLowerCase() ?? ""),
      );
      if (found.length > 0) return found;
    }
    return [];
  };
  const isDefault = (schema: string): boolean => isDefaultSchema(schema, defaultSchema);
  if (!qualifier) {
    const found = first(
      (schema) => schema === TEMPORARY,
      (schema) => defaultSchema !== undefined && isDefault(schema),
      (schema) => !schema,
      isDefault,
      () => !defaultSchema,
    );
    return { tables: found, certain: true };
  }

  const beside = defaultSchema?.toLowerCase().replace(/[^.]*$/, qualifier);
  const exact = first(
    (schema) => schema === beside,
    (schema, database) => qualifier === schema || qualifier === `${database}.${schema}`,
    (schema, database) => (!schema ? isDefault(qualifier) : schema === "main" && qualifier === database),
    (schema) => !defaultSchema && schema.endsWith(`.${qualifier}`),
  );
  if (exact.length > 0) return { tables: exact, certain: true };
  // A table's own name may have dots in it.
  const dotted = tables.filter((table) => sameName(wholeName(table), `${qualifier}.${name}`));
  if (dotted.length > 0) return { tables: dotted, certain: true };

  const isKnown = tables.some(({ schema }) => schema && sameName(schema, qualifier));
  const loose = first(
    (schema, database) => schema !== "" && !database && qualifier.endsWith(`.${schema}`),
    (schema) => !schema && !isKnown && namesakes.filter((table) => table.schema !== TEMPORARY).length === 1,
  );
  return { tables: loose, certain: false };
}

/** The help for a name that found no table, or several. */
export function helpFor(tables: readonly Placed[], parts: readonly string[]): string | undefined {
  const own = parts.at(-1) ?? "";
  const namesakes = tables.filter((table) => sameName(ownName(table), own));
  if (namesakes.length === 0) return suggest(own, [...new Set(tables.map(ownName))]);
  return `did you mean ${namesakes.map((table) => `\`${wholeName(table)}\``).join(" or ")}?`;
}

/** The tables that `names` ask for, or all. `lacks` begins the message for one that is not there. */
export function selectTables<T extends Placed>(
  tables: readonly T[],
  names: readonly string[] | undefined,
  lacks: string,
): readonly T[] {
  const chosen = names?.map((name) => {
    const parts = tables.some((table) => sameName(ownName(table), name)) ? [name] : partsOf(name);
    const [table, other] = lookUp(tables, parts).tables;
    if (table && !other) return table;
    const message = other ? `several schemas have a table \`${name}\`` : `${lacks} \`${name}\``;
    throw new CostcError(message, { help: helpFor(tables, parts) });
  });
  return tables.filter((table) => chosen?.includes(table) ?? true);
}

/** What a foreign key of `child` means by `name`. Without a schema, it is a table of the child's own. */
export function referenced<T extends Placed>(
  tables: readonly T[],
  child: Placed,
  name: string,
  loosely = false,
): T | undefined {
  const beside = tableLike(tables, { name, schema: child.schema }) ?? tableLike(tables, { name });
  if (beside) return beside;
  const parts = partsOf(name);
  if (child.schema && parts.length === 1) return undefined;
  const found = lookUp(tables, parts);
  return (found.certain || loosely) && found.tables.length === 1 ? found.tables[0] : undefined;
}

/** How a foreign key of `child` names `parent`. */
export function reference(child: Placed, parent: Placed): string {
  return sameName(child.schema ?? "", parent.schema ?? "") ? parent.name : wholeName(parent);
}

/** What a type or a function is known by: its name in lower case, without a schema that goes without saying. */
export function plainName(parts: readonly string[]): string {
  const { name, schema = "" } = placeOf(parts);
  return (isDefaultSchema(schema) ? name : parts.join(".")).toLowerCase();
}
