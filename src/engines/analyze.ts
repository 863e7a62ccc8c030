import { editCatalog, existingCatalog } from "../catalog/edit.js";
import type { Contents, TableEntry } from "../catalog/file.js";
import { withFunctions } from "../catalog/functions.js";
import { toCatalog } from "../catalog/index.js";
import { shortName, tableLike } from "../catalog/lookup.js";
import {
  declare,
  refreshColumns,
  refreshTable,
  withDeclaredText,
  withoutBrokenReferences,
  withTables,
} from "../catalog/merge.js";
import { named, sameName } from "../catalog/names.js";
import { isChosen, type PartitionChoice, partitionsFor, refreshPartitions } from "../catalog/partitions.js";
import { reconcile } from "../catalog/reconcile.js";
import { readDeclarations } from "../catalog/schema/index.js";
import type { Query } from "../runtime/algebra/operators.js";
import type { Catalog } from "../runtime/algebra/table.js";
import { CostcError } from "../runtime/errors.js";
import { type Doubt, findDoubts, withoutDoubts } from "./claims.js";
import type { AnalyzeRequest } from "./engine.js";
import { findData } from "./files.js";
import { gather, type GatherOptions, surveyAndClose } from "./gather.js";
import { type DataOptions, loadsData, openEngine } from "./index.js";
import { drawSamples, type Origin } from "./samples.js";
import { viewsOf } from "./views.js";

export interface AnalyzeOptions extends DataOptions, GatherOptions {
  /** The catalog file to write or update. */
  readonly out: string;
  /** Puts samples of the rows into the catalog. It gives the queries whose joins they are to serve. */
  readonly sample?: ((catalog: Catalog) => Promise<readonly Query[]>) | undefined;
}

/** Gathers statistics into a catalog file, and returns the tables that were analyzed as they now stand. */
export async function analyze(options: AnalyzeOptions): Promise<readonly TableEntry[]> {
  const { out, engine, onWarning } = options;
  let existing = existingCatalog(out); // A file that cannot be updated is refused before the work, not after it.
  const declarations = readDeclarations(options.schema);
  const schema = loadsData(engine) ? { ...declarations, tables: [] } : declarations;
  const data = engine === undefined ? findData(options.data ?? ".", onWarning) : undefined;
  const found = data
    ? await gather(data, schema.tables, options)
    : await surveyAndClose(await openEngine(options), options);

  const doubtsOf = async ({ tables, defaultSchema, analyzed }: Merged): Promise<Doubt[]> => {
    const matters = (...involved: (TableEntry | undefined)[]): boolean =>
      involved.some((table) => table && tableLike(analyzed, table));
    const measured = options.partition ? [] : found.tables;
    return data
      ? findDoubts(data, tables, { ...options, schema: schema.tables, defaultSchema, measured, matters })
      : [];
  };

  // Checking takes long, so it is done before the file is locked, and again if another run has changed the file.
  for (;;) {
    const after = merged(existing, found, schema, { ...options, onWarning: undefined });
    const doubts = await doubtsOf(after);
    const samples =
      data && (await samplesOf({ data, schema: schema.tables, cache: options.cache }, after, options));
    const checked = JSON.stringify(existing);
    const saved = await editCatalog(out, (before) => {
      existing = before;
      if (JSON.stringify(before) !== checked) return undefined;
      const { declared, defaultSchema, functions, views, tables } = merged(before, found, schema, options);
      const settings = found.settings ?? before.settings;
      return {
        defaultSchema,
        functions,
        settings,
        views,
        tables: withoutDoubts(tables, doubts, declared, onWarning).map((table) => {
          const { sample } = tableLike(samples ?? [], table) ?? {};
          return sample ? { ...table, sample } : table;
        }),
      };
    });
    if (saved) return after.analyzed.flatMap((table) => tableLike(saved.tables, table) ?? []);
  }
}

/** A catalog, and the analyzed and the declared tables under the names that it gives them. */
interface Merged extends Contents {
  readonly analyzed: readonly TableEntry[];
  readonly declared: readonly TableEntry[];
}

/** The analyzed tables, each with its sample, if samples are asked for. */
async function samplesOf(origin: Origin, after: Merged, options: AnalyzeOptions): Promise<TableEntry[]> {
  if (!options.sample) return [];
  const { defaultSchema, functions, views, tables, analyzed } = after;
  const catalog = toCatalog({ defaultSchema, functions, views, tables: withoutBrokenReferences(tables) });
  const wanted = catalog.tables.filter((table) => tableLike(analyzed, table));
  const samples = await drawSamples(origin, catalog, wanted, await options.sample(catalog), options);
  return [...samples].flatMap(([table, sample]) => {
    const entry = tableLike(analyzed, table);
    // `--columns` keeps the values of the others out of the catalog.
    const asked = entry?.columns.filter(
      ({ name }) => options.columns?.some((each) => sameName(each, name)) ?? true,
    );
    const columns = sample.columns.filter(({ name }) => named(asked ?? [], name));
    return entry ? { ...entry, sample: { ...sample, columns } } : [];
  });
}

function merged(catalog: Contents, found: Contents, schema: Contents, options: AnalyzeOptions): Merged {
  const { engine, partition, columns, onWarning } = options;
  const defaultSchema = catalog.defaultSchema ?? found.defaultSchema;
  const [fresh, before] = reconcile(found.tables, catalog.tables, { defaultSchema });
  if (partition) requirePartition(partition, fresh, before);
  const updated = fresh.map((table) => {
    const old = tableLike(before, table);
    if (columns && !partition && old?.rows !== undefined && old.rows !== table.rows && engine === undefined) {
      const counts = `has ${table.rows} rows and the catalog says ${old.rows}`;
      onWarning?.(`\`${shortName(table)}\` ${counts}; --columns leaves that as it is`);
    }
    // A database knows its types, and files do not.
    return update(old, (engine ?? table.database) ? table : withDeclaredText(table, old), options);
  });

  const pairing = { defaultSchema, complete: engine === undefined && !options.tables };
  const all = withTables(before, updated);
  const [placed, declared] = reconcile(all, schema.tables, pairing);
  const analyzed = updated
    .flatMap((table) => placed[all.indexOf(table)] ?? [])
    .map((table) => declare(table, tableLike(declared, table), onWarning));
  const functions = withFunctions(withFunctions(catalog.functions, schema.functions), found.functions);
  const tables = withTables(placed, analyzed);
  return { defaultSchema, functions, views: viewsOf(catalog, schema, tables), tables, analyzed, declared };
}

function update(
  old: TableEntry | undefined,
  fresh: TableEntry,
  { columns, partition }: AnalyzeRequest,
): TableEntry {
  if (!partition) return columns ? refreshColumns(old, fresh, columns) : refreshTable(old, fresh);
  if (!old) return fresh;
  const { partitions = [] } = partitionsFor(old, fresh);
  if (old.partitions?.length)
    return refreshPartitions(old, partitions, (each) => isChosen(old, partition, each));
  const { partitionedBy, partitionCount } = fresh;
  return { ...old, partitionedBy, partitionCount, partitions };
}

/** Refuses a partition that is nowhere. One that only the catalog has was deleted, and naming it drops it. */
function requirePartition(
  wanted: PartitionChoice,
  found: readonly TableEntry[],
  before: readonly TableEntry[],
): void {
  const exists = found.some((fresh) => {
    const old = tableLike(before, fresh);
    return fresh.partitions?.length || old?.partitions?.some((each) => isChosen(old, wanted, each));
  });
  const pairs = Object.entries(wanted).map(([key, value]) => (value === undefined ? key : `${key}=${value}`));
  if (!exists) throw new CostcError(`there is no partition ${pairs.join("/")}`);
}
