import { type Command, InvalidArgumentError } from "commander";
import { engineVariant, isEngineVariant } from "../../lab/ab/engine-variant.js";
import { ab } from "../../lab/ab/index.js";
import type { AbReport } from "../../lab/ab/report.js";
import { regressions } from "../../lab/ab/summary.js";
import { paramEffect, remarks } from "../../lab/ab/wording.js";
import { loadVariant } from "../../lab/variant.js";
import { times } from "../../lab/view/quantity.js";
import { CostcError } from "../../runtime/errors.js";
import { reportError, reportFailures, UsageError } from "../errors.js";
import { checkTables, feedback, loadWorkload, withEngine } from "../inputs.js";
import { abJson } from "../json/ab.js";
import { printJson } from "../json/print.js";
import {
  type EngineOptions,
  formatOption,
  inPlaceOption,
  queriesArgument,
  runsOption,
  type TableOptions,
  timeoutOption,
  wholeNumber,
  withPlanningOptions,
} from "../options.js";
import { htmlWriter } from "../outputs.js";
import { print, warn } from "../terminal.js";
import { abText } from "../text/ab.js";

interface Options extends TableOptions, EngineOptions {
  readonly format: "text" | "json";
  readonly run?: boolean;
  readonly html?: string;
  readonly diffs: number;
  readonly failOnRegression?: number;
}

const EXAMPLES = `
Examples:
  costc ab hive hive:SlowNetwork queries/ --catalog catalog.json
  costc ab engine ./mine.cost queries/ --data data/ --run --html report.html
  costc ab engine engine:random_page_cost=1.1 queries/ --engine postgres://host/shop --run
  costc ab ./main.cost ./branch.cost queries/ --data data/ --run --fail-on-regression 1.5`;

export function register(program: Command): void {
  const command = program
    .command("ab")
    .description("Compare two variants, by estimate or by running their plans.")
    .argument("<a>", "the baseline: MODEL[:Weighting,param=value], or with --run engine[:SETTING=VALUE]")
    .argument("<b>", "the challenger")
    .addArgument(queriesArgument());
  withPlanningOptions(command)
    .option("--run", "execute both plans, check their rows and time them")
    .addOption(runsOption(5))
    .addOption(timeoutOption())
    .addOption(inPlaceOption())
    .addOption(formatOption())
    .option("--diffs <n>", "how many changed plans to draw, or `all`", diffs, 5)
    .option("--html <file>", "write a self-contained report")
    .option("--fail-on-regression <ratio>", "fail if B is this many times as bad as A on any query", ratio)
    .addHelpText("after", EXAMPLES)
    .action(run);
}

const diffs = (text: string): number => (text === "all" ? Infinity : wholeNumber(0)(text));

function ratio(text: string): number {
  const value = Number(text.replace(/[x×]$/i, ""));
  if (value >= 1 && Number.isFinite(value)) return value;
  throw new InvalidArgumentError("It must be a ratio of 1 or more, such as 1.5.");
}

async function run(textA: string, textB: string, paths: string[], options: Options): Promise<void> {
  const { html, runs } = options;
  const engines = [textA, textB].filter(isEngineVariant).map(engineVariant);
  if (!options.run && engines.length > 0) {
    throw new UsageError("the variant `engine` has no plan to show unless it is run", { help: "add --run" });
  }
  checkTables(options, options.run ?? false);
  const writeHtml = htmlWriter(html);

  const a = isEngineVariant(textA) ? textA : await loadVariant(textA, feedback);
  const b = isEngineVariant(textB)
    ? textB
    : await loadVariant(textB, feedback, typeof a === "string" ? undefined : a);
  const request = { ...(await loadWorkload(paths, options)), a, b };
  const report = options.run
    ? await withEngine(options, (settings, signal) =>
        ab({ ...request, signal, run: { ...settings, runs, actualRows: html !== undefined } }),
      )
    : await ab(request);

  reportProblems(report);
  if (options.format === "json") {
    for (const change of report.params)
      if (paramEffect(change)) warn(`${change.name} ${paramEffect(change)}`);
    printJson(abJson(report));
  } else {
    print(abText(report, options.diffs));
  }
  await writeHtml?.((await import("../../lab/html/ab.js")).abHtml(report));
  if (options.failOnRegression !== undefined) guard(report, options.failOnRegression);
}

function reportProblems({ queries }: AbReport): void {
  reportFailures(
    queries.flatMap((entry) =>
      "error" in entry
        ? [entry]
        : remarks(entry).flatMap(({ text, fails }) =>
            fails ? [{ query: entry.query, error: new CostcError(text) }] : [],
          ),
    ),
  );
}

function guard(report: AbReport, limit: number): void {
  const found = regressions(report, limit).map(({ query, ratio: by }) => `${query} ${times(by)}`);
  const measure = report.method ? "takes more than" : "costs, by A's objective, more than";
  if (found.length > 0)
    reportError(new CostcError(`B ${measure} ${limit} times as much as A: ${found.join(", ")}`));
  const unpriced = report.queries.flatMap((entry) =>
    "regret" in entry && (entry.regret.underA === "inadmissible" || entry.regret.underA === "unknown")
      ? [entry.query]
      : [],
  );
  if (!report.method && unpriced.length > 0)
    warn(`A cannot price B's plan, so only --run can guard ${unpriced.join(", ")}`);
}
