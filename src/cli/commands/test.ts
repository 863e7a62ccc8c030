import type { Command } from "commander";
import { findPlansFiles, type PlansFile, readPlansFile } from "../../lab/test/file.js";
import { passed, testPlans } from "../../lab/test/index.js";
import { loadVariant } from "../../lab/variant.js";
import { CostcError } from "../../runtime/errors.js";
import { reportError } from "../errors.js";
import { checkTables, feedback, loadWorkload, withEngine } from "../inputs.js";
import {
  type EngineOptions,
  modelOption,
  type TableOptions,
  timeoutOption,
  withPlanningOptions,
} from "../options.js";
import { print } from "../terminal.js";
import { testText } from "../text/test.js";

interface Options extends TableOptions, EngineOptions {
  readonly model: string;
  readonly update?: boolean;
}

const EXAMPLES = `
A case is a title, what must hold, a query, and its plans, which --update fills in:
  # Small tables are broadcast
  fires: PushFilterIntoInnerJoin
  uses: MapJoin
  never: CommonJoin
  SELECT city FROM sales JOIN stores USING (store_id) WHERE format = 'outlet'
  ----

Examples:
  costc test --model mine.cost --catalog catalog.json
  costc test joins.plans --model mine.cost --data data/ --update`;

export function register(program: Command): void {
  const command = program
    .command("test")
    .description("Check the plans that .plans files pin, and with data their rows too.")
    .argument("[path...]", "a .plans file, or a folder to search for them", ["."])
    .addOption(modelOption());
  withPlanningOptions(command)
    .option("--update", "write the present plans into the files")
    .addOption(timeoutOption())
    .addHelpText("after", EXAMPLES)
    .action(run);
}

async function run(paths: string[], options: Options): Promise<void> {
  checkTables(options, false);

  const files: PlansFile[] = [];
  let unread = 0;
  for (const path of new Set(paths.flatMap(findPlansFiles))) {
    try {
      files.push(readPlansFile(path));
    } catch (error) {
      unread++;
      reportError(error);
    }
  }
  if (files.length === 0) {
    if (unread > 0) return;
    throw new CostcError(`there is no .plans file in ${paths.join(" or ")}`, {
      help: "`costc test --help` shows what one holds",
    });
  }
  const model = await loadVariant(options.model, feedback);
  const cases = files.flatMap((file) => file.cases);
  const request = { ...(await loadWorkload(cases, options)), files, model, update: options.update };
  const hasData = (options.data ?? options.engine) !== undefined;
  const results = hasData
    ? await withEngine({ ...options, inPlace: true }, (settings, signal) =>
        testPlans({ ...request, run: settings, signal }),
      )
    : await testPlans(request);
  print(testText(results, { hasData, unread }));
  if (!results.every(passed)) process.exitCode = 1;
}
