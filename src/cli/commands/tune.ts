import { readFileSync } from "node:fs";
import { Option, type Command } from "commander";
import type { TuneReport } from "../../lab/tune/index.js";
import { CostcError } from "../../runtime/errors.js";
import {
  checkTables,
  checkWeightingPath,
  feedback,
  loadWorkload,
  reportFailures,
  withEngine,
} from "../inputs.js";
import {
  choice,
  duration,
  inPlaceOption,
  modelOption,
  queriesArgument,
  repeated,
  runsOption,
  timeoutOption,
  withTableOptions,
  type EngineOptions,
  type TableOptions,
} from "../options.js";
import { print } from "../terminal.js";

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
  withTableOptions(command)
    .addOption(runsOption(7))
    .addOption(timeoutOption())
    .addOption(inPlaceOption())
    .option("--fresh", "measure again what an earlier job has saved")
    .addOption(choice("--format <name>", "what to print", ["text", "json"]).default("text"))
    .option("--html <file>", "write a self-contained report")
    .addHelpText("after", EXAMPLES)
    .action(run);
}

async function run(paths: string[], options: Options): Promise<void> {
  const { vary, out, html, runs, data, engine, schema, inPlace, fresh } = options;
  checkTables(options, true);
  const { checkOutput, writeOutput } = await import("../../io/output.js");
  const { HTML_MARK } = await import("../../lab/html/page.js");
  const { TUNED, TUNED_MARK, tunedFile } = await import("../../lab/tune/wording.js");
  const { gridsOf } = await import("../../lab/tune/plans.js");
  const { tune } = await import("../../lab/tune/index.js");
  const { loadVariant, switched } = await import("../../lab/variant.js");

  const model = await loadVariant(options.model, feedback);
  await checkWeightingPath(out, model.model, TUNED_MARK);
  if (html !== undefined) checkOutput(html, HTML_MARK);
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

  await reportFailures(report.failures);
  if (options.format === "json") (await import("../json.js")).printJson(tuneJson(report));
  else print((await import("../text/tune.js")).tuneText(report));
  if (html !== undefined)
    await writeOutput(html, HTML_MARK, (await import("../../lab/html/tune.js")).tuneHtml(report));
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

function tuneJson({ model, params, failures, ...rest }: TuneReport): object {
  return {
    model: model.label,
    ...rest,
    params: params.map(({ axis, ms, ...values }) => ({
      name: axis.param.name,
      ...values,
      values: axis.values,
      ms,
    })),
    failures: failures.map(({ query, error }) => ({ query, error: error.message })),
  };
}
