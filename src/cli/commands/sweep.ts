import type { Command } from "commander";
import { UsageError } from "../errors.js";
import { checkTables, feedback, loadWorkload, reportFailures } from "../inputs.js";
import {
  choice,
  modelOption,
  wholeNumber,
  queriesArgument,
  repeated,
  withTableOptions,
  type TableOptions,
} from "../options.js";
import { print } from "../terminal.js";

interface Options extends TableOptions {
  readonly model: string;
  readonly vary: readonly string[];
  readonly steps: number;
  readonly format: "text" | "json";
  readonly html?: string;
}

const EXAMPLES = `
Examples:
  costc sweep queries/ --catalog catalog.json --vary NEt=15ns/B..15000ns/B
  costc sweep q3.sql --data data/ --vary NEt=15ns/B..15000ns/B --vary mapJoinLimit=1KB..1GB --html plans.html`;

export function register(program: Command): void {
  const command = program
    .command("sweep")
    .description("Vary one or two params, and find where each query's plan flips.")
    .addArgument(queriesArgument())
    .addOption(modelOption())
    .requiredOption("--vary <range>", "param=low..high or param=a,b,c; give it once or twice", repeated);
  withTableOptions(command)
    .option("--steps <n>", "points along each range, before flips are narrowed down", wholeNumber(2, 200), 17)
    .addOption(choice("--format <name>", "what to print", ["text", "json"]).default("text"))
    .option("--html <file>", "write a self-contained plan diagram")
    .addHelpText("after", EXAMPLES)
    .action(run);
}

async function run(paths: string[], options: Options): Promise<void> {
  const { vary, steps, html } = options;
  checkTables(options, false);
  if (vary.length > 2) throw new UsageError("--vary can be given once or twice");
  const { checkOutput, writeOutput } = await import("../../io/output.js");
  const { HTML_MARK } = await import("../../lab/html/page.js");
  if (html !== undefined) checkOutput(html, HTML_MARK);

  const { loadVariant } = await import("../../lab/variant.js");
  const { sweep } = await import("../../lab/sweep/index.js");
  const { failed } = await import("../../lab/workload.js");
  const model = await loadVariant(options.model, feedback);
  const report = await sweep({ ...(await loadWorkload(paths, options)), model, vary, steps });

  await reportFailures(report.queries.filter(failed));
  if (options.format === "json") {
    const { printJson, sweepJson } = await import("../json.js");
    printJson(sweepJson(report));
  } else {
    print((await import("../text/sweep.js")).sweepText(report));
  }
  if (html !== undefined)
    await writeOutput(html, HTML_MARK, (await import("../../lab/html/sweep.js")).sweepHtml(report));
}
