import type { ColumnEntry, TableEntry } from "../../../catalog/file.js";
import { partsOf } from "../../../catalog/lookup.js";
import { named } from "../../../catalog/names.js";
import { existingType } from "../../../catalog/types.js";
import { type RunOptions, unlessRefused } from "../../../engines/engine.js";
import { canonicalType } from "../../../runtime/algebra/spellings.js";
import { typeNamed } from "../../../runtime/algebra/types.js";
import { identifier, string } from "./quote.js";
import type { Session } from "./session.js";

interface SerializedType {
  readonly id: string;
  readonly type_info?: {
    readonly alias?: string;
    readonly collation?: string;
    readonly child_type?: SerializedType;
    readonly child_types?: readonly { readonly second: SerializedType }[];
  };
}

const TEXT = /'(?:[^']|'')*'|"(?:[^"]|"")*"|\bVARCHAR\b/g;
const PROBE = "temp.main.__costc_probe";

/** A relation's columns, with whole types. DESCRIBE leaves collations out, and only a bound plan shows them. */
export async function describeColumns(
  session: Session,
  relation: string,
  options: RunOptions,
): Promise<ColumnEntry[]> {
  const rows = await session.records<{ column_name: string; column_type: string }>(
    `DESCRIBE ${relation}`,
    options,
  );
  const hasText = rows.some(({ column_type }) => column_type.includes("VARCHAR"));
  const bound = hasText
    ? ((await boundTypes(session, relation, options)) ?? (await copiedTypes(session, relation, options)))
    : [];
  return rows.map(({ column_name: name, column_type: type }, at) => ({
    name,
    type: existingType(canonicalType(withCollations(type, bound?.[at]))),
  }));
}

async function boundTypes(
  session: Session,
  relation: string,
  options: RunOptions,
): Promise<SerializedType[] | undefined> {
  const plan = `json_serialize_plan(${string(`FROM ${relation}`)}, optimize := false, skip_null := true, skip_empty := true)`;
  const result = await unlessRefused(session.query(`SELECT ${plan} -> '$.plans[0].expressions'`, options));
  const expressions = JSON.parse(String(result?.rows[0]?.[0] ?? null)) as
    { return_type: SerializedType }[] | null;
  return expressions?.map((expression) => expression.return_type);
}

/** A plan that reads files cannot be serialized, but an empty copy has the same types. */
async function copiedTypes(
  session: Session,
  relation: string,
  options: RunOptions,
): Promise<SerializedType[] | undefined> {
  const copy = `CREATE OR REPLACE TEMP TABLE ${PROBE} AS FROM ${relation} LIMIT 0`;
  return unlessRefused(session.execute(copy, options).then(() => boundTypes(session, PROBE, options)));
}

/** The collation of each text within a type, in the order of its name. */
function collationsIn({ id, type_info: info }: SerializedType): (string | undefined)[] {
  if (info?.alias) return [];
  if (id === "VARCHAR") return [info?.collation];
  const parts = info?.child_type ? [info.child_type] : (info?.child_types ?? []).map(({ second }) => second);
  return parts.flatMap(collationsIn);
}

/** Text whose collation cannot be told gets one that costc knows nothing of. */
function withCollations(name: string, type: SerializedType | undefined): string {
  const collations = type ? collationsIn(type) : ["unknown"];
  if (!collations.some(Boolean)) return name;
  const aligned = name.match(TEXT)?.filter((piece) => piece === "VARCHAR").length === collations.length;
  return name.replace(TEXT, (piece) => {
    const collation = piece === "VARCHAR" && (aligned ? collations.shift() : "unknown");
    return collation ? `VARCHAR COLLATE ${collation}` : piece;
  });
}

/** A query of files, whose text takes its declared enum, or its declared collation if DuckDB has that. */
export async function withTextTypes(
  session: Session,
  query: string,
  declared: TableEntry | undefined,
  options: RunOptions,
): Promise<string> {
  const special = (declared?.columns ?? []).filter(
    ({ type }) => typeNamed(type).labels ?? typeNamed(type).collation,
  );
  const stored = special.length > 0 ? await session.columns(query, options) : [];
  const replaced: string[] = [];
  for (const { name, type } of special) {
    const column = named(stored, name);
    if (column?.type !== "varchar") continue;
    const { labels, collation = "" } = typeNamed(type);
    const collate = `COLLATE ${partsOf(collation).map(identifier).join(".")}`;
    const clause = labels ? `::ENUM(${labels.map(string).join(", ")})` : ` ${collate}`;
    if (labels ?? (await unlessRefused(session.query(`SELECT '' ${collate} = ''`, options))))
      replaced.push(`${identifier(column.name)}${clause} AS ${identifier(column.name)}`);
  }
  return replaced.length > 0 ? `SELECT * REPLACE (${replaced.join(", ")}) FROM (${query})` : query;
}
