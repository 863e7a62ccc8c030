import type { Command } from "commander";
import { UsageError } from "../errors.js";
import { checkTables, loadWorkload } from "../inputs.js";
import { repeated, type TableOptions, wholeNumber, withTableOptions } from "../options.js";
import { painter, print, progress, warn } from "../terminal.js";

interface Options extends TableOptions {
  readonly queries?: readonly string[];
  readonly seed: number;
  readonly rule?: readonly string[];
  readonly effort: number;
  readonly allowUnverified?: true;
}

const EXAMPLES = `
Exits with 1 if a rule failed, or is unverified because no input made it fire.

Examples:
  costc verify hive
  costc verify ./mine.cost --rule PushFilterIntoJoin --seed 7 --effort 10
  costc verify ./mine.cost --queries queries/ --schema schema.sql`;

const STYLES = { passed: "green", failed: "red", unverified: "yellow" } as const;

export function register(program: Command): void {
  const command = program
    .command("verify")
    .description("Test each rule of a model, by running queries before and after it.")
    .argument("[model]", "a shipped model's name, or a .cost file", "hive")
    .option("--seed <n>", "the same seed gives the same inputs", wholeNumber(0), 1)
    .option("--rule <name>", "only this rule or fact; may be repeated", repeated)
    .option("--effort <n>", "try this many times as many inputs", wholeNumber(1, 1000), 1)
    .option("--allow-unverified", "exit with 0 even if a rule never fired")
    .option(
      "--queries <path>",
      "a .sql file or a folder of them, as further inputs; may be repeated",
      repeated,
    );
  withTableOptions(command).addHelpText("after", EXAMPLES).action(run);
}

async function run(model: string, options: Options, command: Command): Promise<void> {
  const { seed, rule, effort, allowUnverified, queries, catalog, data, schema, engine, dialect } = options;
  const define = Object.entries(options.define ?? {}).map((pair) => pair.join("="));
  if (queries) checkTables(options, false);
  else if (
    ["catalog", "data", "schema", "engine"].some((name) => command.getOptionValueSource(name) === "cli")
  )
    throw new UsageError("tables serve only the queries of --queries", { help: "add --queries PATH" });
  const { verify } = await import("../../verify/index.js");
  const { formatProblem, formatRivals, formatSummary, formatVerdicts } = await import("../text/verify.js");
  const verdicts = await verify(model, {
    seed,
    effort,
    rules: rule,
    workload: queries && (await loadWorkload(queries, options)),
    onWarning: warn,
    onProgress: (name, done, total) => progress(`verifying ${name} (${done + 1} of ${total})`),
  });
  const paint = painter();
  print(formatVerdicts(verdicts, (status, text) => paint(STYLES[status], text)));
  const problems = verdicts.filter(({ status }) => status !== "passed");
  // A server's address may hold a password, so it is not printed.
  const given = Object.entries({
    seed,
    effort: effort > 1 ? effort : undefined,
    queries,
    catalog,
    data,
    schema,
    dialect,
    define,
    engine: engine && "URL",
  });
  const flags = given.flatMap(([flag, values = []]) =>
    [values].flat().map((value) => `--${flag} ${quoted(String(value))}`),
  );
  for (const verdict of problems)
    print(
      `\n${formatProblem(verdict, `costc verify ${quoted(model)} --rule ${verdict.name} ${flags.join(" ")}`)}`,
    );
  for (const warning of formatRivals(verdicts)) print(`\n${warning}`);
  print(`\n${formatSummary(verdicts, seed)}`);
  const failed = problems.some(({ status }) => status === "failed");
  if (failed || (problems.length > 0 && !allowUnverified)) process.exitCode = 1;
  if (!failed && process.exitCode === 1)
    print(
      "An unverified rule fails the check. Try --queries or a higher --effort, or accept it with --allow-unverified.",
    );
}

function quoted(word: string): string {
  return /^[\w./-]+$/.test(word) ? word : JSON.stringify(word);
}
