import type { Command } from "commander";
import { type DialectName, DIALECTS } from "../../backends/index.js";
import type { PlannedQuery } from "../../lab/plan.js";
import type { LoadedVariant } from "../../lab/variant.js";
import type { FailedQuery } from "../../lab/workload.js";
import { CostcError } from "../../runtime/errors.js";
import { UsageError } from "../errors.js";
import { checkTables, engineDialect, feedback, loadWorkload, reportFailures, withEngine } from "../inputs.js";
import {
  choice,
  modelOption,
  names,
  timeoutOption,
  queriesArgument,
  withTableOptions,
  type EngineOptions,
  type TableOptions,
} from "../options.js";
import { print } from "../terminal.js";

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
  withTableOptions(command)
    .addOption(choice("--format <name>", "what to print", ["text", "json", "sql", "dot"]).default("text"))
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
  const { checkOutput, writeOutput } = await import("../../io/output.js");
  const { HTML_MARK } = await import("../../lab/html/page.js");
  if (html !== undefined) checkOutput(html, HTML_MARK);
  const { loadVariant, switched } = await import("../../lab/variant.js");
  const { plan } = await import("../../lab/plan.js");
  const { failed } = await import("../../lab/workload.js");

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
  const failures =
    format === "sql"
      ? (await import("../text/sql.js")).printSql(checked)
      : await printPlans(checked, model, options);
  for (const entry of entries)
    if (!failed(entry) && entry.run && entry.run.ms === undefined)
      failures.push({
        query: entry.query,
        error: new CostcError("it timed out", { help: "raise --timeout" }),
      });
  await reportFailures(failures);
  if (html !== undefined)
    await writeOutput(
      html,
      HTML_MARK,
      (await import("../../lab/html/planned.js")).plannedHtml(entries, model),
    );
}

/** Gives the failures. */
async function printPlans(
  entries: readonly (PlannedQuery | FailedQuery)[],
  model: LoadedVariant,
  options: Options,
): Promise<FailedQuery[]> {
  const { asCostcError, failed } = await import("../../lab/workload.js");
  const { failureJson, planJson, printJson } = await import("../json.js");
  const json: object[] = [];
  const failures: FailedQuery[] = [];
  let printed = 0;
  for (const entry of entries) {
    try {
      if (failed(entry)) throw entry.error;
      if (options.format === "json") json.push(planJson(entry, options));
      else {
        const text =
          options.format === "dot"
            ? (await import("../../lab/view/dot.js")).planDot(entry, model.planner.model)
            : (await import("../text/plan.js")).planText(entry, model, options);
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
