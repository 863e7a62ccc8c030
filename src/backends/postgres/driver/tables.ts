import { type Claim, claimsOf, distrust, some } from "../../../catalog/constraints.js";
import type { ColumnEntry, ForeignKeyEntry, IndexEntry, TableEntry } from "../../../catalog/file.js";
import { reference, selectTables, shortName, wholeName } from "../../../catalog/lookup.js";
import { sameName } from "../../../catalog/names.js";
import { existingType } from "../../../catalog/types.js";
import type { AnalyzeRequest, RunOptions } from "../../../engines/engine.js";
import { canonicalType } from "../../../runtime/algebra/spellings.js";
import { typeNamed } from "../../../runtime/algebra/types.js";
import { doubleQuoted, singleQuoted } from "../../../sql/write/standard.js";
import type { Session } from "./session.js";

/** A table or a view, as `pg_class` has it. */
export interface Relation {
  readonly oid: string;
  readonly name: string;
  readonly schema: string;
  readonly database: string;
  readonly kind: "r" | "p" | "m" | "v" | "f";
  readonly isPartition: boolean;
  readonly hasChildren: boolean;
  /** Its name alone finds it. */
  readonly isVisible: boolean;
}

export const OWN_SCHEMA = "nspname !~ '^pg_' AND nspname <> 'information_schema'";

export function listRelations(session: Session, options: RunOptions): Promise<Relation[]> {
  return session.records(
    `SELECT c.oid, relname AS name, nspname AS schema, current_database() AS database, relkind AS kind,
       relispartition AS "isPartition", relhassubclass AS "hasChildren", pg_table_is_visible(c.oid) AS "isVisible"
     FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
     WHERE relkind IN ('r', 'p', 'm', 'v', 'f') AND ${OWN_SCHEMA}
     ORDER BY nspname, relname`,
    options,
  );
}

export const sqlName = ({ schema, name }: Pick<TableEntry, "schema" | "name">): string =>
  [schema ?? "public", name].map(doubleQuoted).join(".");

/** Those that a request asks for. A catalog matches names in any case, so it takes no two that differ only in that. */
export function chosen(
  all: readonly Relation[],
  { tables, mentioned, onWarning }: AnalyzeRequest,
): Relation[] {
  const isMeant = (relation: Relation, parts: readonly string[]): boolean =>
    sameName(relation.name, parts.at(-1) ?? "") &&
    (parts.length > 1 ? sameName(relation.schema, parts.at(-2) ?? "") : relation.isVisible);
  const asked = mentioned
    ? all.filter((relation) => mentioned.some((parts) => isMeant(relation, parts)))
    : selectTables(all, tables, "the database has no table").filter(
        ({ isPartition }) => tables ?? !isPartition,
      );
  const counts = new Map<string, number>();
  for (const key of all.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return asked.filter((relation) => {
    const isAlone = counts.get(keyOf(relation)) === 1;
    if (!isAlone)
      onWarning?.(`\`${shortName(relation)}\` is left out: another table has its name in another case`);
    return isAlone;
  });
}

const keyOf = (relation: Relation): string => wholeName(relation).toLowerCase();

interface RawColumn {
  readonly name: string;
  readonly type: string;
  readonly labels: string[] | null;
  readonly collation: string | null;
  readonly notNull: boolean;
}

interface RawIndex {
  readonly name: string;
  readonly columns: string[];
  readonly keys: number;
  readonly method: string;
  readonly unique: boolean;
  readonly primary: boolean;
  readonly pages: number;
  /** For each key: 1 if it descends, and 2 more if its NULLs come first. */
  readonly options: number[];
}

interface RawForeignKey extends Required<ForeignKeyEntry> {
  readonly schema: string;
  readonly holds: boolean;
}

const names = (table: string, numbers: string): string =>
  `ARRAY(SELECT attname FROM unnest(${numbers}) WITH ORDINALITY AS k (number, place)
     JOIN pg_attribute ON attrelid = ${table} AND attnum = number ORDER BY place)`;

/** A table's columns, constraints and indexes, without statistics. */
export async function declarationsOf(
  session: Session,
  relation: Relation,
  options: RunOptions,
): Promise<TableEntry> {
  const { oid, name, schema, database, kind } = relation;
  // A domain counts as its base type. A NOT NULL may be NOT VALID.
  const columns = await session.records<RawColumn>(
    `SELECT attname AS name,
       CASE typtype WHEN 'd' THEN format_type(typbasetype, typtypmod) ELSE format_type(atttypid, atttypmod) END AS type,
       (SELECT array_agg(enumlabel ORDER BY enumsortorder) FROM pg_enum WHERE enumtypid = atttypid) AS labels,
       (SELECT collname FROM pg_collation WHERE oid = attcollation AND collname <> 'default') AS collation,
       attnotnull AND NOT EXISTS (
         SELECT FROM pg_constraint WHERE conrelid = attrelid AND contype = 'n' AND conkey[1] = attnum AND NOT convalidated
       ) AS "notNull"
     FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
     WHERE attrelid = ${oid} AND attnum > 0 AND NOT attisdropped ORDER BY attnum`,
    options,
  );
  // An index of some rows, of expressions, or under another collation or operator class serves other queries.
  const indexes = await session.records<RawIndex>(
    `SELECT relname AS name, ${names("indrelid", "indkey")} AS columns, indnkeyatts AS keys, amname AS method,
       indisunique AND indimmediate AS unique, indisprimary AS primary, indoption::int2[] AS options,
       (SELECT coalesce(sum(pg_relation_size(relid)), pg_relation_size(c.oid)) FROM pg_partition_tree(c.oid))
         / current_setting('block_size')::int AS pages
     FROM pg_index JOIN pg_class c ON c.oid = indexrelid JOIN pg_am am ON am.oid = relam
     WHERE indrelid = ${oid} AND indisvalid AND indpred IS NULL AND indexprs IS NULL AND NOT EXISTS (
       SELECT FROM unnest(indkey::int2[], indcollation::oid[], indclass::oid[]) AS k (number, sorting, class)
         JOIN pg_attribute ON attrelid = indrelid AND attnum = number JOIN pg_opclass o ON o.oid = class
       WHERE sorting <> attcollation OR NOT opcdefault)
     ORDER BY c.oid`,
    options,
  );
  // A foreign key is enforced by triggers, which can be off. Row security can hide the row that it points to.
  const foreignKeys = await session.records<RawForeignKey>(
    `SELECT ${names("conrelid", "conkey")} AS columns, relname AS table, nspname AS schema,
       ${names("confrelid", "confkey")} AS references,
       convalidated AND NOT condeferrable AND NOT relrowsecurity AND NOT (relhassubclass AND relkind = 'r')
         AND NOT coalesce((to_jsonb(k) ->> 'conperiod')::boolean, false)
         AND NOT EXISTS (SELECT FROM pg_trigger WHERE tgconstraint = k.oid AND tgenabled NOT IN ('O', 'A')) AS holds
     FROM pg_constraint k JOIN pg_class c ON c.oid = confrelid JOIN pg_namespace n ON n.oid = relnamespace
     WHERE conrelid = ${oid} AND contype = 'f' AND NOT relispartition ORDER BY conname`,
    options,
  );

  const primary = indexes.find((index) => index.primary);
  const primaryKey = primary?.columns.slice(0, primary.keys);
  const keysOf = (holds: boolean): ForeignKeyEntry[] | undefined =>
    some(
      foreignKeys
        .filter((key) => key.holds === holds)
        .map((key) => ({
          columns: key.columns,
          table: reference(relation, { name: key.table, schema: key.schema }),
          references: key.references,
        })),
    );
  const doubted = { foreignKeys: keysOf(false), primaryKey: primary?.unique ? undefined : primaryKey };
  const table: TableEntry = {
    name,
    schema,
    database,
    ...(kind === "v" && { volatile: true }),
    primaryKey: primary?.unique ? primaryKey : undefined,
    foreignKeys: keysOf(true),
    unenforced: (doubted.foreignKeys ?? doubted.primaryKey) && doubted,
    indexes: some(indexes.map(indexOf)),
    columns: columns.map(columnOf),
  };
  // Constraints cover neither the rows of inheriting tables nor those of a foreign table.
  const unbound: Claim[] = kind === "f" || (kind === "r" && relation.hasChildren) ? claimsOf(table) : [];
  return unbound.reduce(distrust, table);
}

function indexOf({ name, columns, keys, method, unique, pages, options }: RawIndex): IndexEntry {
  return {
    name,
    columns: columns.slice(0, keys),
    ...(unique && { unique }),
    ...(method !== "btree" && { method }),
    include: some(columns.slice(keys)),
    descending: some(columns.filter((_, at) => (options[at] ?? 0) & 1)),
    nullsLeast: some(columns.filter((_, at) => options[at] === 1 || options[at] === 2)),
    pages,
  };
}

function columnOf({ name, type, labels, collation, notNull }: RawColumn): ColumnEntry {
  // Without a length, padded text is like no type that costc knows.
  const plain = type === "bpchar" ? doubleQuoted(type) : existingType(canonicalType(type));
  const isCollated = collation !== null && typeNamed(plain).kind === "string";
  return {
    name,
    type: labels
      ? `enum(${labels.map(singleQuoted).join(", ")})`
      : isCollated
        ? `${plain} collate ${doubleQuoted(collation)}`
        : plain,
    ...(notNull && { nullable: false }),
  };
}
