import { Argument, InvalidArgumentError, Option, type Command } from "commander";
import { type DialectName, DIALECTS } from "../backends/index.js";
import { withProject } from "./project.js";

/** Where tables come from, and where queries run. */
export interface TableOptions {
  readonly catalog?: string;
  readonly data?: string;
  readonly schema?: string;
  readonly engine?: string;
  readonly analyze?: boolean;
  readonly feedback?: string;
  readonly dialect?: DialectName;
  readonly define?: Readonly<Record<string, string>>;
}

/** Adds the options of every command that reads queries. */
export function withTableOptions(command: Command): Command {
  return withProject(command)
    .option("--catalog <file>", "tables and their statistics, as JSON")
    .option("--data <path>", "a folder of Parquet or CSV files, or a DuckDB file")
    .option("--schema <file>", "CREATE TABLE statements that add types and keys")
    .option(
      "--engine <url>",
      "run on postgres://host/database, on Spark at hive2://host:port/database, or on `pglite`, an embedded PostgreSQL with --data",
    )
    .option("--analyze", "with --engine: compute the statistics that it lacks, and store them there")
    .addOption(
      choice("--dialect <name>", "the SQL of the queries (default: the engine's, or else duckdb)", DIALECTS),
    )
    .option("--define <name=value>", "the value of a script's ${name}; may be given again", definition);
}

/** Adds those of every command that chooses plans for them. */
export function withPlanningOptions(command: Command): Command {
  return withTableOptions(command).option(
    "--feedback <file>",
    "true row counts in place of estimates; `plan --run` adds to the file",
  );
}

function definition(text: string, earlier: Readonly<Record<string, string>> = {}): Record<string, string> {
  const [, name, value = ""] = /^\s*(?:hive(?:var|conf):)?([^\s=${}]+)\s*=(.*)$/s.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError("It must be NAME=VALUE.");
  return { ...earlier, [name]: value };
}

/** An option with a fixed set of values, in any letter case. */
export function choice(flags: string, description: string, values: readonly string[]): Option {
  const option = new Option(flags, description).choices(values);
  const check = option.parseArg;
  return option.argParser((text, previous: unknown) => check?.(text.toLowerCase(), previous));
}

/** Parses an option that may be given again, and may list names with commas between. */
export function names(text: string, earlier: readonly string[] = []): string[] {
  return [...new Set([...earlier, ...text.split(",").map((name) => name.trim())])];
}

/** Parses an option's whole number. */
export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  const range = most === Number.MAX_SAFE_INTEGER ? `${least} or more` : `from ${least} to ${most}`;
  return (text) => {
    const value = /^\d+$/.test(text) ? Number(text) : NaN;
    if (value >= least && value <= most) return value;
    throw new InvalidArgumentError(`It must be a whole number, ${range}.`);
  };
}

/** How queries are run. */
export interface EngineOptions {
  /** In milliseconds. */
  readonly timeout?: number;
  readonly inPlace?: boolean;
  readonly runs?: number;
}

export const queriesArgument = (): Argument =>
  new Argument("[query...]", "a .sql or .hql file, a folder of them, a .jsonl log, or - for standard input");

/** Parses an option that may be given again. */
export const repeated = (text: string, earlier: readonly string[] = []): string[] => [...earlier, text];

export const formatOption = (...others: string[]): Option =>
  choice("--format <name>", "what to print", ["text", "json", ...others]).default("text");

export const modelOption = (): Option =>
  new Option("--model <variant>", "a model's name or .cost file, with :Weighting,param=value").default(
    "hive",
  );

export const timeoutOption = (): Option =>
  new Option("--timeout <time>", "the limit on each execution: 30s, 500ms, 5min (default: 60s)").argParser(
    duration,
  );

export const runsOption = (byDefault: number): Option =>
  new Option("--runs <n>", "timed runs of each plan, after a warm-up")
    .argParser(wholeNumber(3, 1000))
    .default(byDefault);

export const inPlaceOption = (): Option =>
  new Option("--in-place", "time queries on the files of --data, without loading them into memory");

const MS_PER_UNIT: Readonly<Record<string, number>> = { ms: 1, s: 1e3, m: 6e4, min: 6e4, h: 3.6e6 };
/** Timers overflow at 25 days. */
const LONGEST_MS = 500 * 3.6e6;

export function duration(text: string): number {
  const [, number, unit = "s"] = /^(\d*\.?\d+)\s*(ms|s|m|min|h)?$/.exec(text.trim().toLowerCase()) ?? [];
  const ms = Math.ceil(Number(number) * (MS_PER_UNIT[unit] ?? NaN));
  if (ms > 0 && ms <= LONGEST_MS) return ms;
  throw new InvalidArgumentError("It must be a time such as 30s, 500ms or 5min, above 0 and up to 500h.");
}
