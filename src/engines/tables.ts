import { type DialectName, serverAt } from "../backends/index.js";
import { claimsOf, distrust } from "../catalog/constraints.js";
import type { Contents, TableEntry } from "../catalog/file.js";
import { withFunctions } from "../catalog/functions.js";
import { derivedFrom, readListed, toCatalog } from "../catalog/index.js";
import { ownName, tableLike, wholeName } from "../catalog/lookup.js";
import { declare, withListed, withMeaning, withoutBrokenReferences } from "../catalog/merge.js";
import { sameName } from "../catalog/names.js";
import { counterparts, reconcile } from "../catalog/reconcile.js";
import { readDeclarations, type Schema } from "../catalog/schema/index.js";
import type { Catalog } from "../runtime/algebra/table.js";
import { CostcError } from "../runtime/errors.js";
import { findDoubts, withoutDoubts } from "./claims.js";
import { type Data, findData } from "./files.js";
import { gather, surveyAndClose } from "./gather.js";
import { type DataOptions, loadsData, openEngine } from "./index.js";
import { rememberData } from "./samples.js";
import { tablesMadeBy, throughViews, viewsOf } from "./views.js";

export interface TablesOptions extends DataOptions {
  /** A catalog file. */
  readonly catalog?: string | undefined;
  /** The tables that the queries name, each as its parts. Only these are read from a server, or checked in data. */
  readonly mentioned?: readonly (readonly string[])[] | undefined;
  /** The SQL of the schema's views. */
  readonly dialect?: DialectName | undefined;
  /** Lets a server compute and store the statistics that it lacks. */
  readonly analyze?: boolean | undefined;
}

/** The tables to plan with. A catalog file is taken as it is; local data supplies the tables that the file
 * lacks or gives no row count; a schema adds keys, and alone gives tables without statistics.
 */
export async function loadTables(options: TablesOptions): Promise<Catalog> {
  const { catalog: path, engine, onWarning } = options;
  if ((path ?? options.data ?? engine ?? options.schema) === undefined) {
    throw new CostcError("no tables are given", { help: "name them with --catalog FILE or --data PATH" });
  }
  const file = path === undefined ? undefined : readListed(path, onWarning);
  if (file && (options.data ?? options.schema ?? engine) === undefined) return file.catalog;
  const listed = file?.contents ?? { tables: [] };
  const declarations = readDeclarations(options.schema);
  // An engine that is loaded with the data and the schema knows what holds of them.
  const isLoaded = loadsData(engine);
  const schema = isLoaded ? { ...declarations, tables: [] } : declarations;
  const data = options.data === undefined || isLoaded ? undefined : findData(options.data, onWarning);

  const views = viewsOf(listed, schema, []);
  const mentioned =
    options.mentioned && views
      ? await throughViews(options.mentioned, views, options.dialect)
      : options.mentioned;
  const rows = new Map(listed.tables.map((table, at) => [table, file?.catalog.tables[at]?.rows]));
  const found = await measure(
    { ...options, mentioned },
    data,
    schema.tables,
    listed,
    (table) => rows.get(table) !== undefined,
  );
  const defaultSchema = found.defaultSchema ?? listed.defaultSchema;
  const pairing = { defaultSchema, complete: data?.kind === "database" };

  const [stored, written] = reconcile(
    found.tables,
    listed.tables,
    data?.kind === "database" ? { complete: true } : pairing,
  );
  const complete = written.filter((_, at) => file?.catalog.tables[at]?.rows !== undefined);
  const known = [
    ...written.flatMap((table) => {
      const actual = tableLike(stored, table);
      return !actual ? [table] : complete.includes(table) ? [withMeaning(table, actual)] : [];
    }),
    ...stored
      .filter((table) => !tableLike(complete, table))
      .map((table) => withListed(table, tableLike(written, table))),
  ];

  const [placed, declared] = reconcile(known, schema.tables, pairing);
  let tables = withoutBrokenReferences([
    ...placed.map((table) => declare(table, tableLike(declared, table), onWarning)),
    ...((data ?? engine) === undefined ? declared.filter((table) => !tableLike(placed, table)) : []),
  ]);
  if (data) {
    const matters = (table: TableEntry): boolean =>
      mentioned?.some((parts) =>
        `.${parts.join(".")}`.toLowerCase().endsWith(`.${ownName(table)}`.toLowerCase()),
      ) ?? true;
    const checking = { ...options, schema: schema.tables, defaultSchema, measured: found.tables, matters };
    tables = withoutDoubts(tables, await findDoubts(data, tables, checking), declared, onWarning).map(
      (table) => (matters(table) ? table : claimsOf(table).reduce(distrust, table)),
    );
  }
  // What the database shows of its functions is current, and the catalog's list may be its user's word.
  const functions = withFunctions(withFunctions(schema.functions, listed.functions), found.functions);
  const settings = listed.settings ?? found.settings;
  const contents = { defaultSchema, functions, settings, views: viewsOf(listed, schema, tables), tables };
  if ((data ?? engine) === undefined) tables.push(...(await tablesMadeBy(schema.made, contents, options)));
  const catalog = derivedFrom(file?.catalog, toCatalog(contents));
  if (data) rememberData(catalog, { data, schema: schema.tables, cache: options.cache });
  return catalog;
}

async function measure(
  options: TablesOptions,
  data: Data | undefined,
  schema: Schema,
  listed: Contents,
  isComplete: (table: TableEntry) => boolean,
): Promise<Contents> {
  const { signal, onProgress, onWarning, engine, mentioned } = options;
  if (data?.kind === "database") return gather(data, schema, options);
  if (data) {
    const pairs = [...counterparts(data.tables, listed.tables, listed)];
    const covered = new Set(pairs.filter(([, entry]) => isComplete(entry)).map(([table]) => table));
    return gather(data, schema, {
      ...options,
      tables: data.tables.filter((table) => !covered.has(table)).map(wholeName),
    });
  }
  if (engine === undefined) return { tables: [] };
  if (options.catalog === undefined || loadsData(engine)) {
    const computes = options.analyze ? "missing" : "nothing";
    return surveyAndClose(await openEngine(options), {
      signal,
      onProgress,
      onWarning,
      mentioned,
      computes,
    });
  }
  // The server will look for a bare name in the URL's database, whatever the catalog was made from.
  const database = serverAt(engine).defaultSchema?.(engine);
  const isListed = listed.tables.some((table) => database && sameName(table.schema ?? "", database));
  return { tables: [], defaultSchema: isListed ? database : undefined };
}
