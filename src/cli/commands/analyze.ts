import { type Command, InvalidArgumentError } from "commander";
import { serverAt } from "../../backends/index.js";
import type { PartitionChoice } from "../../catalog/partitions.js";
import { analyze, type AnalyzeOptions } from "../../engines/analyze.js";
import { eachQuery, expand, failed, succeeded } from "../../lab/workload.js";
import { UsageError } from "../errors.js";
import { repeated } from "../options.js";
import { partitionChoice } from "../partition.js";
import { withProject } from "../project.js";
import { print, progress, warn } from "../terminal.js";
import { summarize } from "../text/catalog.js";

interface Options {
  readonly out: string;
  readonly schema?: string;
  readonly engine?: string;
  readonly table?: readonly string[];
  readonly columns?: readonly string[];
  readonly partition?: PartitionChoice;
  readonly sample?: boolean;
  readonly queries?: readonly string[];
}

const EXAMPLES = `
Examples:
  costc analyze data/ --schema schema.sql --out catalog.json
  costc analyze data/ --table sales --columns price,day --out catalog.json
  costc analyze data/ --table sales --partition day=2024-12-31 --out catalog.json
  costc analyze data/ --schema schema.sql --sample --queries queries/ --out catalog.json
  costc analyze --engine hive2://localhost:10000/shop --out catalog.json`;

export function register(program: Command): void {
  withProject(program.command("analyze"))
    .description("Gather statistics from data into a catalog. What is not analyzed stays as it is.")
    .argument("[data]", "a Parquet or CSV file, a folder of them, or a DuckDB file")
    .requiredOption("--out <file>", "the catalog to write or update")
    .option("--schema <file>", "CREATE TABLE statements that add types and keys")
    .option(
      "--engine <url>",
      "take the statistics of postgres://host/database, of Spark at hive2://host:port/database, or of `pglite` over the data",
    )
    .option("--table <names>", "only these tables: sales, or archive.sales", names)
    .option("--columns <names>", "only these columns", names)
    .option(
      "--partition <key[=value]>",
      "these partitions, each with the statistics of its own columns",
      partitionChoice,
    )
    .option("--sample", "also put a sample of each table's rows into the catalog")
    .option(
      "--queries <path>",
      "with --sample: queries whose joins it is to serve, besides foreign keys; may be given again",
      repeated,
    )
    .addHelpText("after", EXAMPLES)
    .action(run);
}

/** Paths are read at once, so that a wrong one is refused before the work. */
async function queriesIn(paths: readonly string[]): Promise<AnalyzeOptions["sample"]> {
  const queries = paths.flatMap(expand);
  for (const query of queries) if (failed(query)) throw query.error;
  return async (catalog) => {
    const results = await eachQuery({ queries, catalog }, [], "reading", ({ bound }) => bound);
    for (const result of results)
      if (failed(result)) warn(`the joins of ${result.query} are not known: ${result.error.message}`);
    return succeeded(results);
  };
}

async function run(argument: string | undefined, options: Options): Promise<void> {
  const [data, engine] = argument?.includes("://") ? [undefined, argument] : [argument, options.engine];
  if (data === undefined && engine === undefined)
    throw new UsageError("name the data to analyze, or an --engine");
  if (engine !== undefined && data === undefined && serverAt(engine).isEmbedded)
    throw new UsageError(`name the data that ${engine} is to load`);
  if (data !== undefined && engine !== undefined && !serverAt(engine).isEmbedded) {
    throw new UsageError("--engine analyzes the tables of its own database, and no local data", {
      help: "leave out the data's path; --table chooses among the engine's tables",
    });
  }
  if (options.queries && !options.sample) throw new UsageError("--queries needs --sample");
  if (options.sample && engine !== undefined)
    throw new UsageError("--sample reads local data, and takes no --engine");
  const sample = options.sample ? await queriesIn(options.queries ?? []) : undefined;
  const interrupt = new AbortController();
  process.once("SIGINT", () => interrupt.abort());
  try {
    const tables = await analyze({
      ...options,
      data,
      engine,
      sample,
      tables: options.table,
      signal: interrupt.signal,
      onWarning: warn,
      onProgress: ({ table, column, checking, sampling, done, total }) =>
        progress(
          `${checking ? "checking the keys of" : sampling ? "sampling" : "analyzing"} ${table}${column ? `.${column}` : ""} (table ${done + 1} of ${total})`,
        ),
    });
    print(summarize(tables, options.out));
  } catch (error) {
    if (!interrupt.signal.aborted) throw error;
    warn(`interrupted: ${options.out} is left as it was`);
    process.exitCode = 130;
  }
}

function names(text: string, earlier: readonly string[] = []): string[] {
  const listed = (text.match(/(?:"[^"]*"|[^,])+/g) ?? []).map((name) =>
    name.trim().replace(/^"([^"]*)"$/, "$1"),
  );
  if (listed.length === 0)
    throw new InvalidArgumentError("It must be one or more names, with commas between.");
  return [...earlier, ...listed];
}
