import type { Command } from "commander";
import { sweep } from "../../lab/sweep/index.js";
import { loadVariant } from "../../lab/variant.js";
import { failed } from "../../lab/workload.js";
import { reportFailures, UsageError } from "../errors.js";
import { checkTables, feedback, loadWorkload } from "../inputs.js";
import { printJson } from "../json/print.js";
import { sweepJson } from "../json/sweep.js";
import {
  formatOption,
  modelOption,
  queriesArgument,
  repeated,
  type TableOptions,
  wholeNumber,
  withPlanningOptions,
} from "../options.js";
import { htmlWriter } from "../outputs.js";
import { print } from "../terminal.js";
import { sweepText } from "../text/sweep.js";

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
  withPlanningOptions(command)
    .option("--steps <n>", "points along each range, before flips are narrowed down", wholeNumber(2, 200), 17)
    .addOption(formatOption())
    .option("--html <file>", "write a self-contained plan diagram")
    .addHelpText("after", EXAMPLES)
    .action(run);
}

async function run(paths: string[], options: Options): Promise<void> {
  const { vary, steps, html } = options;
  checkTables(options, false);
  if (vary.length > 2) throw new UsageError("--vary can be given once or twice");
  const writeHtml = htmlWriter(html);

  const model = await loadVariant(options.model, feedback);
  const report = await sweep({ ...(await loadWorkload(paths, options)), model, vary, steps });

  reportFailures(report.queries.filter(failed));
  if (options.format === "json") {
    printJson(sweepJson(report));
  } else {
    print(sweepText(report));
  }
  await writeHtml?.((await import("../../lab/html/sweep.js")).sweepHtml(report));
}
