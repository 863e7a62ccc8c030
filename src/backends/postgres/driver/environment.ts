import type { Contents, TableEntry } from "../../../catalog/file.js";
import { mergeOverloads } from "../../../catalog/functions.js";
import { tableLike } from "../../../catalog/lookup.js";
import { sameName } from "../../../catalog/names.js";
import { existingType } from "../../../catalog/types.js";
import { type RunOptions, type Settings, unlessRefused } from "../../../engines/engine.js";
import { canonicalType } from "../../../runtime/algebra/spellings.js";
import type { UserFunction } from "../../../runtime/algebra/table.js";
import { refusedSetting, unknownSetting } from "../../../engines/settings.js";
import type { Session } from "./session.js";
import { listRelations, OWN_SCHEMA } from "./tables.js";

/** What a catalog holds of a database besides its tables. */
export async function environmentOf(
  session: Session,
  tables: readonly TableEntry[],
  { signal }: RunOptions,
): Promise<Omit<Contents, "tables">> {
  const functions = await functionsOf(session, { signal });
  return {
    defaultSchema: await defaultSchemaOf(session, tables, { signal }),
    functions: functions.length > 0 ? functions : undefined,
    settings: await plannerSettings(session, { signal }),
  };
}

/** A catalog has one default schema, and a search path may have several: it is that of the names that are shared. */
async function defaultSchemaOf(
  session: Session,
  tables: readonly TableEntry[],
  options: RunOptions,
): Promise<string | undefined> {
  const visible = (await listRelations(session, options)).filter(({ isVisible }) => isVisible);
  const shared = visible.find(({ name, schema }) =>
    tables.some((table) => sameName(table.name, name) && table.schema !== schema),
  );
  const schemas = new Set(visible.filter((table) => tableLike(tables, table)).map(({ schema }) => schema));
  return shared?.schema ?? (schemas.size === 1 ? [...schemas][0] : undefined);
}

/** An overload of a builtin, such as an extension's, gets no record: that would hide the builtin's own. */
async function functionsOf(session: Session, options: RunOptions): Promise<UserFunction[]> {
  const found = await session.records<UserFunction>(
    `SELECT lower(name) AS name, provolatile = 'v' AS volatile, proisstrict AND provariadic = 0 AS strict,
       CASE WHEN proretset THEN 'generator' WHEN prokind = 'a' THEN 'aggregate' WHEN prokind = 'w' THEN 'window'
            ELSE 'scalar' END AS kind,
       CASE WHEN typtype = 'b' AND prorettype <> 'bpchar'::regtype THEN format_type(prorettype, NULL) END AS type
     FROM pg_proc p JOIN pg_namespace n ON n.oid = pronamespace JOIN pg_type t ON t.oid = prorettype,
       unnest(ARRAY[nspname || '.' || proname, CASE WHEN pg_function_is_visible(p.oid) THEN proname::text END]) AS name
     WHERE ${OWN_SCHEMA} AND prokind <> 'p' AND typname NOT IN ('trigger', 'event_trigger', 'internal')
       AND name NOT IN (SELECT proname FROM pg_proc WHERE pronamespace = 'pg_catalog'::regnamespace)
     ORDER BY 1`,
    options,
  );
  return mergeOverloads(
    found.map((one) => ({ ...one, type: one.type ? existingType(canonicalType(one.type)) : undefined })),
  );
}

interface RawSetting {
  readonly name: string;
  readonly setting: string;
  readonly unit: string | null;
  readonly vartype: string;
}

/** Those that a planner reads, as a param takes them: `1.1`, `true`, `"4096KiB"`. */
async function plannerSettings(session: Session, options: RunOptions): Promise<Contents["settings"]> {
  const found = await session.records<RawSetting>(
    `SELECT name, setting, unit, vartype FROM pg_settings
     WHERE name ~ '_cost$|^enable_|^min_parallel_|^max_parallel_workers_per_gather$|^(work_mem|hash_mem_multiplier|effective_cache_size|parallel_leader_participation)$'
       AND name !~ '^jit|\\.' ORDER BY name`,
    options,
  );
  const valueOf = ({ setting, unit, vartype }: RawSetting): string | number | boolean => {
    if (vartype === "bool") return setting === "on";
    return unit?.endsWith("kB") ? `${Number(setting) * (Number.parseInt(unit) || 1)}KiB` : Number(setting);
  };
  return found.map((raw) => ({ name: raw.name, value: valueOf(raw) }));
}

/** Refuses a setting that PostgreSQL lacks, which it would take in silence if its name has a dot, or cannot set. */
export async function checkSettings(
  session: Session,
  settings: Settings,
  { signal }: RunOptions,
): Promise<void> {
  const known = (await session.records<RawSetting>("SELECT name FROM pg_settings", { signal })).map(
    ({ name }) => name,
  );
  for (const [name, value] of Object.entries(settings)) {
    if (!known.some((other) => sameName(other, name))) throw unknownSetting("PostgreSQL", name, known);
    await unlessRefused(session.read("SELECT", { signal, settings: { [name]: value } }), (cause) => {
      throw refusedSetting(name, value, cause);
    });
  }
}
