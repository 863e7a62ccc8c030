import type { DialectName } from "../backends/index.js";
import type { Claim } from "../catalog/constraints.js";
import type { Contents, TableEntry } from "../catalog/file.js";
import type { Placed } from "../catalog/lookup.js";
import type { PartitionChoice } from "../catalog/partitions.js";
import { CostcError } from "../runtime/errors.js";
import type { Plan } from "../runtime/physical.js";
import type { SqlType } from "../runtime/algebra/types.js";

/** A database that runs SQL and gathers statistics. It runs one statement at a time. */
export interface Engine {
  /** The SQL that it reads. */
  readonly target: DialectName;
  /** Its name and version, for reports. Never holds a credential. */
  readonly description: string;
  readonly comparison: ComparisonSql;
  /** For an operator of the shipped models that it has under another name, the names in its own plans. */
  readonly counterparts?: Readonly<Record<string, RegExp>>;
  /** Runs statements for their effect. */
  execute(sql: string, options?: RunOptions): Promise<void>;
  query(sql: string, options?: RunOptions): Promise<Result>;
  /** What a query would return, without running it. */
  columns(sql: string, options?: RunOptions): Promise<Result["columns"]>;
  /** The milliseconds that a query takes to its last row, with no row converted to JavaScript. */
  time(sql: string, options?: RunOptions): Promise<number>;
  /** Runs a query and measures each operator. */
  profile?(sql: string, options?: ProfileOptions): Promise<Profile>;
  /** The plan that it would run a query by, without running it. */
  explain?(sql: string, options?: RunOptions): Promise<ProfileNode>;
  /** Refuses settings that it does not have, or would not take. */
  checkSettings?(settings: Settings, options?: RunOptions): Promise<void>;
  /** One sentence for each place where the engine, pinned, would not follow the plan that `sql` was written from. */
  departures?(sql: string, plan: Plan, options?: RunOptions): Promise<readonly string[]>;
  /** Gathers statistics: one entry for each table asked for. It names every column, with statistics or without. */
  analyze(request?: AnalyzeRequest): Promise<readonly TableEntry[]>;
  /** What else a catalog of these tables must say: users' functions, its settings, and where a bare name is looked for. */
  environment?(tables: readonly TableEntry[], options?: RunOptions): Promise<Omit<Contents, "tables">>;
  close(): Promise<void>;
}

/**
 * - `optimized`: the engine's own optimizer plans the query.
 * - `pinned`: it keeps the written join tree, build sides and hints, and optimizes the rest.
 * - `written`: no optimizer runs, as far as the engine allows.
 */
export type Mode = "optimized" | "pinned" | "written";

/** An engine's own settings, by name, with their values as it spells them. */
export type Settings = Readonly<Record<string, string>>;

export interface RunOptions {
  /** `optimized` by default. */
  readonly mode?: Mode | undefined;
  /** They hold for this statement alone. */
  readonly settings?: Settings | undefined;
  /** Stops the statement in the engine. */
  readonly signal?: AbortSignal | undefined;
  readonly timeoutMs?: number | undefined;
}

export interface ProfileOptions extends RunOptions {
  /** Turns off run-time filters and pruning by statistics, so that each join yields its true row count. */
  readonly trueRows?: boolean | undefined;
}

/**
 * A `number` is a floating-point value, or an integer within ±2^53. Larger integers, decimals, dates and
 * all else are exact text, spelled as in `Value`; the column's type says which.
 */
export type Cell = null | boolean | number | string;
export type Row = readonly Cell[];

export interface Result {
  readonly columns: readonly { readonly name: string; readonly type: SqlType }[];
  readonly rows: readonly Row[];
}

/** What standard SQL lacks for comparing two results inside an engine. */
export interface ComparisonSql {
  /** A type to which any value can be cast, and the type of 64-bit floating-point numbers. */
  readonly textType: string;
  readonly doubleType: string;
  /** A 64-bit hash of texts, NULLs included, in a type whose sum does not overflow. */
  hash(texts: readonly string[]): string;
  /** The place of a row in the subquery that is being read, from 1. */
  readonly position: string;
}

export interface Profile {
  readonly totalMs: number;
  readonly optimizerMs: number | undefined;
  readonly root: ProfileNode;
}

export type ProfileKind =
  "scan" | "filter" | "project" | "join" | "aggregate" | "window" | "sort" | "limit" | "union" | "other";

export interface ProfileNode {
  readonly kind: ProfileKind;
  /** The engine's own name for the operator. */
  readonly name: string;
  /** What a scan reads. */
  readonly table: string | undefined;
  readonly index?: string | undefined;
  /** Rows put out. */
  readonly rows: number | undefined;
  readonly estimatedRows: number | undefined;
  /** Its own time, summed over threads. */
  readonly ms: number | undefined;
  /** What else the engine says of it: conditions, join type, filters. */
  readonly details: Readonly<Record<string, string>>;
  /** A hash join's probe side, then its build side. */
  readonly inputs: readonly ProfileNode[];
}

export interface AnalyzeRequest {
  /** All by default. Names match in any letter case, and may have a schema. */
  readonly tables?: readonly string[] | undefined;
  /** For a server, in place of `tables`: the names in some queries, as their parts. Not all need exist. */
  readonly mentioned?: readonly (readonly string[])[] | undefined;
  readonly columns?: readonly string[] | undefined;
  /** Only the matching partitions are analyzed: their sizes, and the statistics of columns within each. */
  readonly partition?: PartitionChoice | undefined;
  /** Which statistics are to be computed, and on a server to be stored. It reads the rest as they are. `all` by default. */
  readonly computes?: "all" | "missing" | "nothing" | undefined;
  /** Told of a table or a column that is passed over. */
  readonly onWarning?: ((message: string) => void) | undefined;
  readonly signal?: AbortSignal | undefined;
  readonly onProgress?: ((progress: Progress) => void) | undefined;
}

/** What an embedded engine is opened over. */
export interface LocalData {
  /** A Parquet or CSV file, a folder of them, or a DuckDB file. */
  readonly data?: string | undefined;
  /** A file of CREATE TABLE statements. */
  readonly schema?: string | undefined;
  /** The folder for what is cached of the data; `.costc` by default. */
  readonly cache?: string | undefined;
  readonly signal?: AbortSignal | undefined;
  readonly onProgress?: ((progress: Progress) => void) | undefined;
  readonly onWarning?: ((message: string) => void) | undefined;
}

/** Sent as work on a table or a column begins. */
export interface Progress {
  readonly table: string;
  /** The column being read, where columns are read one by one. */
  readonly column?: string;
  /** Its keys are being checked, and no statistics gathered. */
  readonly checking?: boolean;
  /** Its sample is being drawn. */
  readonly sampling?: boolean;
  /** How many tables are finished. */
  readonly done: number;
  readonly total: number;
}

/** A claim to check, with its tables named as the data names them. */
export interface Question extends Omit<Claim, "foreignKey"> {
  readonly table: Placed;
  readonly parent?: Placed | undefined;
  readonly references?: readonly string[] | undefined;
}

export interface Finding {
  /** What contradicts the claim, if anything does. */
  readonly fault?: string | undefined;
  /** It may be cached for as long as the data's files do not change. */
  readonly lasting: boolean;
  /** The claim could not be checked, and `fault` says why. */
  readonly unchecked?: boolean;
}

/** `failed`: the engine refused the statement. `lost`: the connection is gone, and no later one will run. */
export type Failure = "failed" | "timeout" | "cancelled" | "lost";

/** Why a statement gave no result. */
export class EngineError extends CostcError {
  readonly failure: Failure;

  constructor(failure: Failure, message: string, help?: string) {
    super(message, { help });
    this.failure = failure;
  }
}

/** Whether the engine refused a statement, and can go on to the next. */
export function isRefusal(error: unknown): error is EngineError {
  return error instanceof EngineError && error.failure === "failed";
}

/** `undefined` if the engine refuses the statement. `onRefusal` gets the first line of its reason, less the engine's name. */
export function unlessRefused<T>(
  work: Promise<T>,
  onRefusal?: (cause: string) => void,
): Promise<T | undefined> {
  return work.catch((error: unknown) => {
    if (!isRefusal(error)) throw error;
    onRefusal?.(error.message.replace(/^(PostgreSQL|Spark): |\n.*/gs, ""));
    return undefined;
  });
}

/** Whether no more can be run: the job was cancelled, or the connection is gone. */
export function isFinal(error: unknown): error is EngineError {
  return error instanceof EngineError && (error.failure === "lost" || error.failure === "cancelled");
}
