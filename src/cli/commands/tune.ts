import { readFileSync } from "node:fs";
import { type Command, Option } from "commander";
import { writeOutput } from "../../io/output.js";
import { tune } from "../../lab/tune/index.js";
import { gridsOf } from "../../lab/tune/plans.js";
import { TUNED, TUNED_MARK, tunedFile } from "../../lab/tune/wording.js";
import { loadVariant, switched } from "../../lab/variant.js";
import { CostcError } from "../../runtime/errors.js";
import { reportFailures } from "../errors.js";
import { checkTables, feedback, loadWorkload, withEngine } from "../inputs.js";
import { printJson } from "../json/print.js";
import { tuneJson } from "../json/weightings.js";
import {
  duration,
  type EngineOptions,
  formatOption,
  inPlaceOption,
  modelOption,
  queriesArgument,
  repeated,
  runsOption,
  type TableOptions,
  timeoutOption,
  withPlanningOptions,
} from "../options.js";
import { checkWeightingPath, htmlWriter } from "../outputs.js";
import { print } from "../terminal.js";
import { tuneText } from "../text/tune.js";

interface Options extends TableOptions, EngineOptions {
  readonly model: string;
  readonly vary: readonly string[];
  readonly out: string;
  /** In milliseconds. */
  readonly budget?: number;
  readonly fresh?: boolean;
  readonly format: "text" | "json";
  readonly html?: string;
}

const EXAMPLES = `
Examples:
  costc tune queries/ --data data/ --model duckdb --vary buildRow=1ns..1us --vary probeRow=1ns..1us --out tuned.cost
  costc tune log.jsonl --engine postgres://host/shop --model postgres --vary random_page_cost=1..8 --out tuned.cost
  costc export tuned.cost:Tuned --target postgres`;

export function register(program: Command): void {
  const command = program
    .command("tune")
    .description("Find the values of params under which queries run fastest, and confirm them on others.")
    .addArgument(queriesArgument())
    .addOption(modelOption())
    .requiredOption("--vary <range>", "param=low..high or param=a,b,c; give it for each param", repeated)
    .requiredOption("--out <file>", "the .cost file to write the weighting Tuned to")
    .addOption(
      new Option(
        "--budget <time>",
        "for the whole job, once the data is loaded: 90s, 2h (default: 10min)",
      ).argParser(duration),
    );
  withPlanningOptions(command)
    .addOption(runsOption(7))
    .addOption(timeoutOption())
    .addOption(inPlaceOption())
    .option("--fresh", "measure again what an earlier job has saved")
    .addOption(formatOption())
    .option("--html <file>", "write a self-contained report")
    .addHelpText("after", EXAMPLES)
    .action(run);
}

async function run(paths: string[], options: Options): Promise<void> {
  const { vary, out, html, runs, data, engine, schema, inPlace, fresh } = options;
  checkTables(options, true);

  const model = await loadVariant(options.model, feedback);
  checkWeightingPath(out, model.model, TUNED_MARK);
  const writeHtml = htmlWriter(html);
  // A wrong range is refused before the data is loaded.
  gridsOf(vary, model);
  const workload = await loadWorkload(paths, options);
  const setup = JSON.stringify([
    data,
    engine?.replace(/:[^/]*@|password=[^&]*/g, ""),
    inPlace,
    schema && readFileSync(schema, "utf8"),
  ]);
  const saving = { folder: ".costc", data, setup, fresh };
  const report = await withEngine(options, (settings, signal) =>
    tune({ ...workload, model, vary, signal, saving, budgetMs: options.budget, run: { ...settings, runs } }),
  );

  reportFailures(report.failures);
  if (options.format === "json") printJson(tuneJson(report));
  else print(tuneText(report));
  await writeHtml?.((await import("../../lab/html/tune.js")).tuneHtml(report));
  if (report.stopped !== undefined) {
    const help = report.stopped.includes("budget") ? "run it again, or raise --budget" : undefined;
    throw new CostcError(`${report.stopped}, so ${out} is not written`, { help });
  }
  await writeOutput(out, TUNED_MARK, tunedFile(report, out));
  const { label } = switched({ ...model, label: `${out}:${TUNED}` }, model.variant);
  if (options.format === "text")
    print(
      `\nWrote the variant ${label}${report.outcome === "improved" ? "" : `, which is the same as ${model.label}`}`,
    );
}
