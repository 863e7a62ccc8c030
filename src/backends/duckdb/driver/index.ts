import { availableParallelism } from "node:os";
import { version } from "@duckdb/node-api";
import type { Contents } from "../../../catalog/file.js";
import { readSchema, type Schema } from "../../../catalog/schema/index.js";
import type { Warn } from "../../../catalog/text.js";
import { declaredFor } from "../../../engines/local.js";
import type {
  ComparisonSql,
  Engine,
  Finding,
  LocalData,
  Question,
  RunOptions,
} from "../../../engines/engine.js";
import { type Data, findData } from "../../../engines/files.js";
import { aliasing, placedAs } from "./aliases.js";
import { analyzeTables, environmentOf } from "./analyze.js";
import { checkClaim } from "./claims.js";
import { MAX_CSV_COLUMNS } from "./csv/reader.js";
import { COUNTERPARTS, profile } from "./profile.js";
import { pattern } from "./quote.js";
import { Sampler } from "./sample.js";
import { Session } from "./session.js";
import { storedTables } from "./stored.js";
import { type Mounting, mountFiles, type TableSource } from "./tables.js";

/** Without `data`, the database is empty. */
export interface DuckDbOptions extends LocalData {
  /** A catalog, which may say in which schema each file's table lies. */
  readonly listed?: Contents | undefined;
  /** Copies Parquet and CSV files into DuckDB's own tables. */
  readonly inMemory?: boolean | undefined;
  /** One for each core by default. */
  readonly threads?: number | undefined;
}

export interface LocalEngine extends Engine {
  check(question: Question, options: RunOptions): Promise<Finding>;
  sampler(options: RunOptions): Promise<Sampler>;
}

export const comparison: ComparisonSql = {
  textType: "VARCHAR",
  doubleType: "DOUBLE",
  hash: (texts) => `hash(${texts.join(", ")})`,
  position: "row_number() OVER ()",
};

/** DuckDB in this process. It never writes to the data. */
export async function openDuckDb(options: DuckDbOptions = {}): Promise<Engine> {
  const { inMemory = false, threads, signal } = options;
  const data = options.data === undefined ? undefined : findData(options.data);
  const schema = readSchema(options.schema);
  const mounting = { schema: data ? declaredFor(data, schema) : [], copy: () => inMemory, signal };
  const config: Record<string, string> = threads === undefined ? {} : { threads: String(threads) };
  return open(data, mounting, config, [options.listed ?? { tables: [] }, { tables: schema }]);
}

/** DuckDB wants some 125 MB for each thread, and spills to disk past its limit. */
const ANALYSIS = { memory_limit: "1GB", threads: String(analysisThreads(1)) };

/** Each thread holds a batch of every column that is being parsed, and those cannot spill. */
export function analysisThreads(columns: number, cores: number = availableParallelism()): number {
  return Math.min(cores, 8, Math.floor(MAX_CSV_COLUMNS / columns));
}

/** In bounded memory. A CSV file is parsed once into a table, since each column is read on its own. */
export function openForAnalysis(
  data: Data,
  schema: Schema,
  warn: Warn,
  signal?: AbortSignal,
): Promise<LocalEngine> {
  const makeRoom = (session: Session, columns: number): Promise<void> =>
    session.execute(`SET threads = ${analysisThreads(columns)}`, { signal });
  return open(data, { schema, warn, signal, makeRoom, copy: (table) => table.format === "csv" }, ANALYSIS);
}

async function open(
  data: Data | undefined,
  mounting: Mounting,
  config: Record<string, string>,
  descriptions: readonly Contents[] = [],
): Promise<LocalEngine> {
  const session = await Session.open(data?.kind === "database" ? data.path : undefined, config);
  let mounted: readonly TableSource[] | undefined;
  try {
    if (data?.kind === "files") mounted = await mountFiles(session, data.tables, mounting);
    if (data?.kind === "database") mounted = await storedTables(session);
    if (mounted) session.mend = aliasing(descriptions.reduce(placedAs, mounted), data?.kind === "files");
  } catch (error) {
    await session.close();
    throw error;
  }
  const tableOf = (files: string): string | undefined => {
    const leads = (path: string): boolean => `${files}, `.startsWith(`${path}, `);
    return mounted?.find((table) =>
      table.origin?.files.some(({ path }) => leads(path) || leads(pattern(path))),
    )?.name;
  };

  const sources = async (): Promise<readonly TableSource[]> => mounted ?? storedTables(session);

  return {
    target: "duckdb",
    description: `DuckDB ${version().replace(/^v/, "")}`,
    comparison,
    counterparts: COUNTERPARTS,
    checkSettings: (settings, options) => session.checkSettings(settings, options),
    execute: (sql, options) => session.execute(sql, options),
    query: (sql, options) => session.query(sql, options),
    columns: (sql, options) => session.columns(sql, options),
    time: (sql, options = {}) =>
      session.use(sql, options, async (connection) => {
        const start = performance.now();
        const result = await connection.run(sql);
        const ms = performance.now() - start;
        // The garbage collector does not see how large a result is, and would let them pile up.
        result.closeSync();
        return ms;
      }),
    profile: (sql, options = {}) => profile(session, sql, options, tableOf),
    analyze: async (request = {}) => analyzeTables(session, await sources(), request),
    environment: async (tables, options = {}) =>
      data?.kind === "files" ? {} : environmentOf(session, await sources(), tables, options),
    check: async (question, options) => checkClaim(session, await sources(), question, options),
    sampler: async (options) => new Sampler(session, await sources(), options),
    close: () => session.close(),
  };
}
