import { join } from "node:path";
import { type Claim, claimsOf, distrust, referencedColumns, sameClaim } from "../catalog/constraints.js";
import type { TableEntry } from "../catalog/file.js";
import { type Placed, referenced, sameTable, shortName, tableLike } from "../catalog/lookup.js";
import { named } from "../catalog/names.js";
import { counterparts } from "../catalog/reconcile.js";
import type { Schema } from "../catalog/schema/index.js";
import type { Warn } from "../catalog/text.js";
import { typeNamed } from "../runtime/algebra/types.js";
import { CostcError } from "../runtime/errors.js";
import { CacheSlot, stampOf } from "./cache.js";
import { declaredFor, openPart, whyUnreadable } from "./local.js";
import type { Finding, Question } from "./engine.js";
import type { Data, FileTable } from "./files.js";
import type { GatherOptions } from "./gather.js";

// Rewrites rely on keys, foreign keys and NOT NULLs, so one that the data contradicts would give wrong rows.

export interface Doubt extends Finding {
  readonly table: Placed;
  readonly claim: Claim;
}

export interface CheckOptions extends GatherOptions {
  readonly schema: Schema;
  readonly defaultSchema?: string | undefined;
  /** Tables with the exact statistics of the data as it is now, which settle many claims. */
  readonly measured: readonly TableEntry[];
  /** Whether the claims of a table matter, or its foreign keys to `parent`. */
  readonly matters: (table: TableEntry, parent: TableEntry | undefined) => boolean;
}

interface Check {
  readonly table: TableEntry;
  readonly claim: Claim;
  readonly question: Question;
  /** The tables that it reads, if the data is files. */
  readonly reads: readonly FileTable[];
  readonly stamp: string;
}

type Saved = Record<string, { readonly stamp: string; readonly finding: Finding }>;

/** The claims of `tables` that local data does not bear out. Each is checked once, until its files change. */
export async function findDoubts(
  data: Data,
  tables: readonly TableEntry[],
  options: CheckOptions,
): Promise<Doubt[]> {
  const checks = checksOf(data, tables, options);
  if (checks.length === 0) return [];
  const slot = new CacheSlot<Saved>(join(options.cache ?? ".costc", "claims"), data.path, "");
  const saved = (await slot.read()) ?? {};
  const keyOf = ({ question }: Check): string => JSON.stringify(question);
  const findings = new Map<Check, Finding>();
  for (const check of checks) {
    const known = saved[keyOf(check)];
    if (known?.stamp === check.stamp) findings.set(check, known.finding);
  }

  const open = checks.filter((check) => !findings.has(check));
  try {
    await ask(data, open, options, (check, finding) => {
      findings.set(check, finding);
      if (finding.lasting) saved[keyOf(check)] = { stamp: check.stamp, finding };
    });
  } finally {
    if (open.length > 0) await slot.write(saved);
  }
  return checks.flatMap((check) => {
    const finding = findings.get(check);
    return finding?.fault ? [{ ...finding, table: check.table, claim: check.claim }] : [];
  });
}

function checksOf(data: Data, tables: readonly TableEntry[], options: CheckOptions): Check[] {
  const pairs = data.kind === "files" ? [...counterparts(data.tables, tables, options)] : [];
  const files = new Map(pairs.map(([file, table]) => [table, file]));
  const declared = declaredFor(data, options.schema);
  const stamps = new Map(pairs.map(([file]) => [file, stampOf(file.files, tableLike(declared, file))]));
  const placeOf = (table: TableEntry): Placed => {
    const { name, schema } = files.get(table) ?? table;
    return { name, schema };
  };

  return tables.flatMap((table) =>
    claimsOf(table).flatMap((claim): Check[] => {
      const { kind, columns, foreignKey } = claim;
      const parent = foreignKey && referenced(tables, table, foreignKey.table);
      const involved = parent ? [table, parent] : [table];
      const reads = involved.flatMap((one) => files.get(one) ?? []);
      const isLocal = data.kind === "database" || reads.length === involved.length;
      if (!isLocal || (foreignKey && !parent) || involved.some((one) => one.volatile)) return [];
      if (
        !options.matters(table, parent) ||
        isSettled(claim, tableLike(options.measured, placeOf(table)), data)
      )
        return [];
      const target = parent && { parent: placeOf(parent), references: referencedColumns(foreignKey, parent) };
      const stamp =
        data.kind === "database" ? stampOf(data.files) : reads.map((file) => stamps.get(file)).join();
      return [{ table, claim, question: { kind, table: placeOf(table), columns, ...target }, reads, stamp }];
    }),
  );
}

/** Whether the statistics prove a claim. A database's never do, as a view's may be stale; its own NOT NULLs do. */
function isSettled({ kind, columns }: Claim, measured: TableEntry | undefined, data: Data): boolean {
  if (!measured || kind === "foreignKey") return false;
  return columns.some((name) => {
    const { type = "", nullable, nulls, distinct = NaN } = named(measured.columns, name) ?? {};
    if (data.kind === "database") return kind === "notNull" && nullable === false;
    return kind === "notNull" ? nulls === 0 : distinct === measured.rows && !typeNamed(type).collation;
  });
}

async function ask(
  data: Data,
  checks: readonly Check[],
  options: CheckOptions,
  tell: (check: Check, finding: Finding) => void,
): Promise<void> {
  if (checks.length === 0) return;
  const { schema, signal, onProgress } = options;
  const unchecked = (error: unknown): Finding => ({
    fault: whyUnreadable(error),
    lasting: false,
    unchecked: true,
  });
  const files = checks.flatMap(({ reads }) => reads);
  const engine = await openPart(data, files, schema, signal).catch(unchecked);
  if (!("check" in engine)) {
    // A file that cannot be read leaves only its own claims unchecked.
    const groups = new Map<string, Check[]>();
    for (const check of checks) groups.set(check.stamp, [...(groups.get(check.stamp) ?? []), check]);
    if (groups.size === 1) for (const check of checks) tell(check, engine);
    else for (const group of groups.values()) await ask(data, group, options, tell);
    return;
  }
  try {
    const tables = [...new Set(checks.map(({ table }) => table))];
    for (const check of checks) {
      onProgress?.({
        table: shortName(check.table),
        done: tables.indexOf(check.table),
        total: tables.length,
        checking: true,
      });
      tell(check, await engine.check(check.question, { signal }).catch(unchecked));
    }
  } finally {
    await engine.close();
  }
}

/**
 * The tables with each doubted claim kept for estimates only. A key or a NOT NULL of `declared` that the data
 * contradicts is an error, since the schema then describes other data.
 */
export function withoutDoubts(
  tables: readonly TableEntry[],
  doubts: readonly Doubt[],
  declared: Schema,
  warn: Warn | undefined,
): TableEntry[] {
  for (const { table, claim, fault, unchecked } of doubts) {
    const declaration = tableLike(declared, table);
    const isDeclared = declaration && claimsOf(declaration).some((other) => sameClaim(other, claim));
    if (isDeclared && !unchecked && claim.kind !== "foreignKey") {
      throw new CostcError(`the schema declares ${wording(table, claim)}, but ${fault}`, {
        help: "mend the data or the schema, or mark the constraint NOT ENFORCED",
      });
    }
    const source = isDeclared ? "schema" : "catalog";
    const truth = unchecked ? `that cannot be checked (${fault})` : fault;
    warn?.(`the ${source} declares ${wording(table, claim)}, but ${truth}; it serves estimates only`);
  }
  return tables.map((table) =>
    doubts
      .filter((doubt) => sameTable(doubt.table, table))
      .reduce((rest, { claim }) => distrust(rest, claim), table),
  );
}

function wording(table: Placed, { kind, columns }: Claim): string {
  if (kind === "notNull") return `\`${shortName(table)}.${columns[0]}\` not null`;
  return `(${columns.join(", ")}) a ${kind === "key" ? "key" : "foreign key"} of \`${shortName(table)}\``;
}
