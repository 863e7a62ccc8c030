import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import type { DialectName } from "../backends/index.js";
import type { Engine } from "../engines/engine.js";
import { CostcError } from "../runtime/errors.js";
import type { Query } from "../runtime/algebra/operators.js";
import type { Catalog } from "../runtime/algebra/table.js";
import type { Planner } from "../runtime/planner.js";
import { isFolder, readText } from "../io/files.js";
import { asCostcError } from "./bugs.js";
import { holdsQueries, isLog, readLog } from "./log.js";
import { MissingStatistics } from "./missing.js";
import { sampledCatalog } from "./samples.js";
import { type Part, queriesOf } from "./scripts.js";
import type { Feedback, LoadedVariant } from "./variant.js";

export interface QueryText {
  readonly name: string;
  readonly sql: string;
  /** For the places of errors. */
  readonly file?: string;
  /** How often it runs, if it comes from a log. */
  readonly count?: number;
}

/** What every job of the lab works on. */
export interface Workload extends Feedback {
  /** A string is the path of a `.sql` or `.hql` file, of a `.jsonl` log, or of a folder of them. */
  readonly queries: readonly (string | QueryText | FailedQuery)[];
  readonly catalog: Catalog;
  /** By default that of the engine that runs them, and otherwise `duckdb`. */
  readonly dialect?: DialectName | undefined;
  /** The SQL that plans are written in: by default the engine's, or else the dialect. */
  readonly target?: DialectName | undefined;
  /** The values of the scripts' variables. */
  readonly define?: Readonly<Record<string, string>> | undefined;
  /** Plans keep the variables that they can, unless they are run or translated. */
  readonly keepsVariables?: boolean;
  /** The path of a file of row counts that `plan` saved, or is to save, when it runs queries. */
  readonly feedback?: string | undefined;
  readonly run?: { readonly engine: Engine } | undefined;
  /** Ends the job early, with the results so far. */
  readonly signal?: AbortSignal | undefined;
}

/** A workload under one variant. */
export interface Job extends Workload {
  /** A variant, as on the command line. `hive` by default. */
  readonly model?: string | LoadedVariant | undefined;
}

export interface FailedQuery {
  readonly query: string;
  readonly error: CostcError;
  readonly part?: Part | undefined;
}

export interface BoundQuery extends QueryText {
  readonly bound: Query;
  /** Set for a query of a script. */
  readonly part?: Part | undefined;
}

export const failed = <T extends object>(entry: T | FailedQuery): entry is FailedQuery => "error" in entry;

export const succeeded = <T extends object>(entries: readonly (T | FailedQuery)[]): T[] =>
  entries.filter((entry): entry is T => !failed(entry));

/** Binds each query and does `work` on it. It may call the operators of `planners`. A query that fails does not stop the rest. */
export async function eachQuery<T>(
  workload: Workload,
  planners: readonly Planner[],
  verb: string,
  work: (query: BoundQuery) => T | Promise<T>,
): Promise<(T | FailedQuery)[]> {
  const sources = workload.queries.flatMap(expand);
  const missing = new MissingStatistics();
  workload = { ...workload, catalog: await sampledCatalog(workload, succeeded(sources), planners) };
  const results: (T | FailedQuery)[] = [];
  for (const [index, source] of sources.entries()) {
    if (workload.signal?.aborted) break;
    const name = "name" in source ? source.name : source.query;
    workload.onProgress?.(`${verb} ${name} (${index + 1} of ${sources.length})`);
    const fail = (query: string, error: unknown, part?: Part): [] => {
      if (!workload.signal?.aborted)
        results.push({ query, error: asCostcError(error), ...(part && { part }) });
      return [];
    };
    const read = async (): Promise<(BoundQuery | FailedQuery)[]> =>
      failed(source) ? [source] : queriesOf(source, workload, planners);
    for (const query of await read().catch((error: unknown) => fail(name, error))) {
      if (failed(query)) results.push(query);
      else if (!workload.signal?.aborted) {
        try {
          missing.add(query.bound);
          results.push(await work(query));
        } catch (error) {
          fail(query.name, error, query.part);
        }
      }
    }
  }
  for (const warning of missing.warnings()) workload.onWarning?.(warning);
  return results;
}

/** The queries that a path holds. */
export function expand(source: string | QueryText | FailedQuery): (QueryText | FailedQuery)[] {
  if (typeof source !== "string") return [source];
  const name = basename(source).replace(/\.(sql|hql)$/i, "");
  try {
    if (isLog(source)) return readLog(source);
    if (!isFolder(source)) return [{ name, sql: readText(source, "the query"), file: source }];
    const files = readdirSync(source).filter(
      (file) => !file.startsWith(".") && (/\.(sql|hql)$/i.test(file) || holdsQueries(join(source, file))),
    );
    if (files.length === 0) throw new CostcError(`${source} holds no .sql or .hql file, and no log`);
    files.sort(new Intl.Collator("en", { numeric: true }).compare);
    return files.flatMap((file) => expand(join(source, file)));
  } catch (error) {
    return [{ query: name, error: asCostcError(error) }];
  }
}
