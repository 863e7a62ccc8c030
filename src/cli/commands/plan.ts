import type { Command } from "commander";
import { type DialectName, DIALECTS } from "../../backends/index.js";
import { plan, type PlannedQuery } from "../../lab/plan.js";
import { type LoadedVariant, loadVariant, switched } from "../../lab/variant.js";
import { planDot } from "../../lab/view/dot.js";
import { asCostcError } from "../../lab/bugs.js";
import { failed, type FailedQuery } from "../../lab/workload.js";
import { CostcError } from "../../runtime/errors.js";
import { reportFailures, UsageError } from "../errors.js";
import { checkTables, engineDialect, feedback, loadWorkload, withEngine } from "../inputs.js";
import { planJson } from "../json/plan.js";
import { failureJson, printJson } from "../json/print.js";
import {
  choice,
  type EngineOptions,
  formatOption,
  modelOption,
  names,
  queriesArgument,
  type TableOptions,
  timeoutOption,
  withPlanningOptions,
} from "../options.js";
import { htmlWriter } from "../outputs.js";
import { print } from "../terminal.js";
import { planText } from "../text/plan.js";
import { printSql } from "../text/sql.js";

interface Options extends TableOptions, EngineOptions {
  readonly model: string;
  readonly format: "text" | "json" | "sql" | "dot";
  readonly target?: DialectName;
  readonly why?: boolean;
  readonly whyNot?: readonly string[];
  readonly force?: readonly string[];
  readonly disable?: readonly string[];
  readonly html?: string;
  readonly trace?: boolean;
  readonly cardinalities?: string;
  readonly run?: boolean;
}

const EXAMPLES = `
Examples:
  costc plan queries/ --catalog catalog.json
  costc plan q3.sql --data data/ --model hive:SlowNetwork --why
  costc plan q3.sql --data data/ --model ./mine.cost --why-not BloomJoin
  costc plan q3.sql --data data/ --model ./mine.cost --run --html plan.html`;

export function register(program: Command): void {
  const command = program
    .command("plan")
    .description("Show the best plan of each query.")
    .addArgument(queriesArgument())
    .addOption(modelOption());
  withPlanningOptions(command)
    .addOption(formatOption("sql", "dot"))
    .addOption(
      choice(
        "--target <name>",
        "the SQL that is written (default: that of --engine or --data, or else the dialect)",
        DIALECTS,
      ),
    )
    .option("--why", "show each formula with its numbers, and the alternatives that lost")
    .option("--why-not <name>", "say why a rule did not fire, or an operator was not chosen", names)
    .option("--force <name>", "the best plan that uses this operator or explore rule", names)
    .option("--disable <name>", "the best plan without this operator or rule", names)
    .option("--html <file>", "write a self-contained page: the plan, its formulas and its rewrites")
    .option("--trace", "show the rules that fired")
    .option("--cardinalities <path>", "true row counts: a JSON file, or a folder of <query>.json")
    .option("--run", "run each plan, and show actual beside estimated rows")
    .addOption(timeoutOption())
    .addHelpText("after", EXAMPLES)
    .action(run);
}

async function run(paths: string[], options: Options): Promise<void> {
  const { format, why, whyNot, trace, html, cardinalities } = options;
  checkTables(options, options.run ?? false);
  const explaining = why ? "--why" : whyNot ? "--why-not" : trace && "--trace";
  if (explaining && (format === "sql" || format === "dot"))
    throw new UsageError(`${explaining} needs --format text or json`);
  const writeHtml = htmlWriter(html);

  const model = switched(await loadVariant(options.model, feedback), options);
  const target = options.target ?? engineDialect(options);
  const request = {
    ...(await loadWorkload(paths, options)),
    model,
    why: why || html !== undefined,
    steps: html !== undefined,
    whyNot,
    trace,
    cardinalities,
    target,
  };
  const entries = options.run
    ? await withEngine({ ...options, inPlace: true }, (settings, signal) =>
        plan({ ...request, run: settings, signal }),
      )
    : await plan(request);

  const checked = entries.map((entry): PlannedQuery | FailedQuery => {
    const unforced = failed(entry) || whyNot ? [] : entry.plan.unforced;
    if (unforced.length === 0) return entry;
    const error = new CostcError(`no plan uses ${unforced.join(" and ")}`, {
      help: `--why-not ${unforced[0]} says why`,
    });
    return { query: entry.query, error, part: entry.part };
  });
  const failures = format === "sql" ? printSql(checked) : printPlans(checked, model, options);
  for (const entry of entries)
    if (!failed(entry) && entry.run && entry.run.ms === undefined)
      failures.push({
        query: entry.query,
        error: new CostcError("it timed out", { help: "raise --timeout" }),
      });
  reportFailures(failures);
  await writeHtml?.((await import("../../lab/html/planned.js")).plannedHtml(entries, model));
}

/** Gives the failures. */
function printPlans(
  entries: readonly (PlannedQuery | FailedQuery)[],
  model: LoadedVariant,
  options: Options,
): FailedQuery[] {
  const json: object[] = [];
  const failures: FailedQuery[] = [];
  let printed = 0;
  for (const entry of entries) {
    try {
      if (failed(entry)) throw entry.error;
      if (options.format === "json") json.push(planJson(entry, options));
      else {
        const text =
          options.format === "dot" ? planDot(entry, model.planner.model) : planText(entry, model, options);
        print((printed++ > 0 ? "\n" : "") + text);
      }
    } catch (error) {
      const failure = { query: entry.query, error: asCostcError(error) };
      json.push(failureJson(failure));
      failures.push(failure);
    }
  }
  if (options.format === "json") printJson(json);
  return failures;
}
