import { join } from "node:path";
import type { Domain, Drawn } from "../backends/duckdb/driver/sample.js";
import type { SampleEntry } from "../catalog/file.js";
import { derivedFrom } from "../catalog/index.js";
import { ownName, type Placed, shortName, tableLike, wholeName } from "../catalog/lookup.js";
import { counterparts } from "../catalog/reconcile.js";
import type { Schema } from "../catalog/schema/index.js";
import type { Query } from "../runtime/algebra/operators.js";
import type { Catalog, Table } from "../runtime/algebra/table.js";
import { operatorsOf } from "../sql/columns.js";
import { CacheSlot, stampOf } from "./cache.js";
import { declaredFor, openPart, whyUnreadable } from "./local.js";
import type { LocalData } from "./engine.js";
import type { Data, FileTable } from "./files.js";
import { joinedColumns } from "./join-keys.js";

/** The local data behind a catalog's tables. */
export interface Origin {
  readonly data: Data;
  readonly schema: Schema;
  readonly cache: string | undefined;
}

export type SampleOptions = Pick<LocalData, "signal" | "onProgress" | "onWarning">;

/** A table as its data names it. */
interface Stored {
  readonly place: Placed;
  readonly file: FileTable | undefined;
  readonly stamp: string;
}

const origins = new WeakMap<Catalog, Origin>();

export function rememberData(catalog: Catalog, origin: Origin): void {
  origins.set(catalog, origin);
}

export function canSample(catalog: Catalog): boolean {
  return origins.has(catalog);
}

/**
 * A catalog from `loadTables`, with a sample of each table of its `data` that the queries read. Bind them again to it.
 * A table that has a sample keeps it.
 */
export async function withSamples(
  catalog: Catalog,
  queries: readonly Query[],
  options: SampleOptions = {},
): Promise<Catalog> {
  const origin = origins.get(catalog);
  if (!origin) return catalog;
  const scans = queries.flatMap(({ root }) => operatorsOf(root).filter((node) => node.kind === "Scan"));
  const read = new Set(scans.map(({ table }) => table.namesake ?? table.name));
  const wanted = catalog.tables.filter(({ name, sample }) => read.has(name) && !sample);
  const samples = await drawSamples(origin, catalog, wanted, queries, options);
  const tables = catalog.tables.map((table) =>
    samples.has(table) ? { ...table, sample: samples.get(table) } : table,
  );
  return derivedFrom(catalog, { ...catalog, tables });
}

/**
 * A sample of each wanted table, cached until its files change or those of a table that it joins.
 * A table whose row count is not the one in the catalog gets none.
 */
export async function drawSamples(
  origin: Origin,
  catalog: Catalog,
  wanted: readonly Table[],
  queries: readonly Query[],
  options: SampleOptions,
): Promise<Map<Table, SampleEntry>> {
  const stored = storedTables(origin, catalog);
  const storedAs = (table: Table): Stored => stored.get(table) as Stored;
  const domains = joinedColumns([...stored.keys()], queries).map((members) => ({
    members,
    domain: members.map(({ table, column }) => ({ table: storedAs(table).place, column })),
  }));

  const found = new Map<Table, Drawn>();
  const jobs: Job[] = [];
  for (const table of wanted.filter((each) => stored.has(each) && each.rows !== 0)) {
    const joined = domains.filter(({ members }) => members.some((member) => member.table === table));
    const keys = joined.flatMap(({ members, domain }) =>
      members.filter((member) => member.table === table).map(({ column }) => [column, domain] as const),
    );
    keys.sort(([a], [b]) => (a < b ? -1 : 1));
    const reads = [
      ...new Set([table, ...joined.flatMap(({ members }) => members.map((member) => member.table))]),
    ].map(storedAs);
    const { place, stamp } = storedAs(table);
    const slot = new CacheSlot<Drawn>(
      join(origin.cache ?? ".costc", "samples"),
      join(origin.data.path, encodeURIComponent(JSON.stringify(wholeName(place)))),
      reads
        .map((read) => read.stamp)
        .sort()
        .join(),
      { name: JSON.stringify(keys), stamp },
    );
    const known = await slot.read();
    if (known) found.set(table, known);
    else jobs.push({ table, place, keys: new Map(keys), reads, slot });
  }
  if (jobs.length > 0) await draw(origin, jobs, found, options);
  return new Map(
    [...found].flatMap(([table, { rows, sample }]) => (rows === table.rows ? [[table, sample]] : [])),
  );
}

interface Job {
  readonly table: Table;
  readonly place: Placed;
  readonly keys: ReadonlyMap<string, Domain>;
  readonly reads: readonly Stored[];
  readonly slot: CacheSlot<Drawn>;
}

/** A sample only serves estimates, so a table that cannot be read goes without. */
async function draw(
  origin: Origin,
  jobs: readonly Job[],
  found: Map<Table, Drawn>,
  options: SampleOptions,
): Promise<void> {
  const { data, schema } = origin;
  const { signal, onProgress, onWarning } = options;
  const warnOf =
    (what: string) =>
    (error: unknown): undefined => {
      const cause = whyUnreadable(error);
      onWarning?.(`${what} is not sampled: ${cause}`);
    };
  const files = jobs.flatMap(({ reads }) => reads.flatMap(({ file }) => file ?? []));
  const engine = await openPart(data, files, schema, signal).catch(warnOf(data.path));
  if (!engine) return;
  try {
    const sampler = await engine.sampler({ signal });
    for (const [done, { table, place, keys, slot }] of jobs.entries()) {
      onProgress?.({ table: shortName(table), done, total: jobs.length, sampling: true });
      const drawn = await sampler.draw(place, keys).catch(warnOf(`\`${shortName(table)}\``));
      if (!drawn) continue;
      found.set(table, drawn);
      await slot.write(drawn);
    }
  } finally {
    await engine.close();
  }
}

/** The catalog's tables that the data has, but for those whose rows differ from one reading to the next. */
function storedTables({ data, schema }: Origin, catalog: Catalog): Map<Table, Stored> {
  const tables = catalog.tables.filter(({ volatile }) => !volatile);
  if (data.kind === "database") {
    const stamp = stampOf(data.files);
    const inFile = tables.filter(({ database }) => database);
    return new Map(
      inFile.map((table) => [
        table,
        { place: { name: ownName(table), schema: table.schema }, file: undefined, stamp },
      ]),
    );
  }
  const declared = declaredFor(data, schema);
  return new Map(
    [...counterparts(data.tables, tables, catalog)].map(([file, table]) => [
      table,
      {
        place: { name: file.name, schema: file.schema },
        file,
        stamp: stampOf(file.files, tableLike(declared, file)),
      },
    ]),
  );
}
