import { InvalidArgumentError, Option, type Command } from "commander";

/** Where tables come from, and where queries run. */
export interface TableOptions {
  readonly catalog?: string;
  readonly data?: string;
  readonly schema?: string;
  readonly engine?: string;
  readonly dialect?: "duckdb" | "postgres" | "hive" | "spark";
}

/** Adds the options of every command that reads queries. */
export function withTableOptions(command: Command): Command {
  return command
    .option("--catalog <file>", "tables and their statistics, as JSON")
    .option("--data <path>", "a folder of Parquet or CSV files, or a DuckDB file")
    .option("--schema <file>", "CREATE TABLE statements that add types and keys")
    .option("--engine <url>", "run on Spark: hive2://host:port/database")
    .addOption(choice("--dialect <name>", "the SQL of the queries", ["duckdb", "postgres", "hive", "spark"]));
}

/** An option with a fixed set of values, in any letter case. */
export function choice(flags: string, description: string, values: readonly string[]): Option {
  const option = new Option(flags, description).choices(values);
  const check = option.parseArg;
  return option.argParser((text, previous: unknown) => check?.(text.toLowerCase(), previous));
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
