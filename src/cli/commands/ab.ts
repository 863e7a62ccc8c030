import { InvalidArgumentError, type Command } from "commander";
import { engineVariant, isEngineVariant } from "../../lab/ab/engine-variant.js";
import type { AbReport } from "../../lab/ab/report.js";
import { CostcError } from "../../runtime/errors.js";
import { reportError, UsageError } from "../errors.js";
import { checkTables, feedback, loadWorkload, reportFailures, withEngine } from "../inputs.js";
import {
  choice,
  inPlaceOption,
  runsOption,
  timeoutOption,
  wholeNumber,
  queriesArgument,
  withTableOptions,
  type EngineOptions,
  type TableOptions,
} from "../options.js";
import { print, warn } from "../terminal.js";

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
  withTableOptions(command)
    .option("--run", "execute both plans, check their rows and time them")
    .addOption(runsOption(5))
    .addOption(timeoutOption())
    .addOption(inPlaceOption())
    .addOption(choice("--format <name>", "what to print", ["text", "json"]).default("text"))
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
  const { checkOutput, writeOutput } = await import("../../io/output.js");
  const { HTML_MARK } = await import("../../lab/html/page.js");
  if (html !== undefined) checkOutput(html, HTML_MARK);

  const { loadVariant } = await import("../../lab/variant.js");
  const { ab } = await import("../../lab/ab/index.js");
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

  await reportProblems(report);
  if (options.format === "json") {
    const { abJson } = await import("../ab-json.js");
    const { printJson } = await import("../json.js");
    const { paramEffect } = await import("../../lab/ab/wording.js");
    for (const change of report.params)
      if (paramEffect(change)) warn(`${change.name} ${paramEffect(change)}`);
    printJson(abJson(report));
  } else {
    print((await import("../text/ab.js")).abText(report, options.diffs));
  }
  if (html !== undefined)
    await writeOutput(html, HTML_MARK, (await import("../../lab/html/ab.js")).abHtml(report));
  if (options.failOnRegression !== undefined) await guard(report, options.failOnRegression);
}

async function reportProblems({ queries }: AbReport): Promise<void> {
  const { remarks } = await import("../../lab/ab/wording.js");
  await reportFailures(
    queries.flatMap((entry) =>
      "error" in entry
        ? [entry]
        : remarks(entry).flatMap(({ text, fails }) =>
            fails ? [{ query: entry.query, error: new CostcError(text) }] : [],
          ),
    ),
  );
}

async function guard(report: AbReport, limit: number): Promise<void> {
  const { regressions } = await import("../../lab/ab/summary.js");
  const { times } = await import("../../lab/view/quantity.js");
  const found = regressions(report, limit).map(({ query, ratio: by }) => `${query} ${times(by)}`);
  const measure = report.method ? "takes more than" : "costs, by A's objective, more than";
  if (found.length > 0)
    await reportError(new CostcError(`B ${measure} ${limit} times as much as A: ${found.join(", ")}`));
  const unpriced = report.queries.flatMap((entry) =>
    "regret" in entry && (entry.regret.underA === "inadmissible" || entry.regret.underA === "unknown")
      ? [entry.query]
      : [],
  );
  if (!report.method && unpriced.length > 0)
    warn(`A cannot price B's plan, so only --run can guard ${unpriced.join(", ")}`);
}
