import type { Command } from "commander";
import { writeOutput } from "../../io/output.js";
import { calibrate, LEAST_QUERIES } from "../../lab/calibrate/index.js";
import { WEIGHTING_MARK, weightingFile, weightingName } from "../../lab/calibrate/weighting.js";
import { loadVariant } from "../../lab/variant.js";
import { CostcError } from "../../runtime/errors.js";
import { reportFailures } from "../errors.js";
import { checkTables, feedback, loadWorkload, withEngine } from "../inputs.js";
import { printJson } from "../json/print.js";
import { calibrationJson } from "../json/weightings.js";
import {
  type EngineOptions,
  formatOption,
  inPlaceOption,
  modelOption,
  queriesArgument,
  runsOption,
  type TableOptions,
  timeoutOption,
  withPlanningOptions,
} from "../options.js";
import { checkWeightingPath } from "../outputs.js";
import { print, warn } from "../terminal.js";
import { calibrationText } from "../text/calibrate.js";

interface Options extends TableOptions, EngineOptions {
  readonly model: string;
  readonly out: string;
  readonly format: "text" | "json";
}

const EXAMPLE = `
Example:
  costc calibrate queries/ --data data/ --model duckdb --out fitted.cost
  costc ab duckdb ./fitted.cost:Calibrated other-queries/ --data data/ --run`;

export function register(program: Command): void {
  const command = program
    .command("calibrate")
    .description("Fit a model's linear params to measured operator times.")
    .addArgument(queriesArgument())
    .addOption(modelOption())
    .requiredOption("--out <file>", "the .cost file to write the weighting to");
  withPlanningOptions(command)
    .addOption(runsOption(3))
    .addOption(timeoutOption())
    .addOption(inPlaceOption())
    .addOption(formatOption())
    .addHelpText("after", EXAMPLE)
    .action(run);
}

async function run(paths: string[], options: Options): Promise<void> {
  const { out, runs } = options;
  checkTables(options, true);

  const model = await loadVariant(options.model, feedback);
  checkWeightingPath(out, model.model, WEIGHTING_MARK);
  const workload = await loadWorkload(paths, options);
  const { calibration, failures, interrupted } = await withEngine(options, async (settings, signal) => ({
    ...(await calibrate({ ...workload, model, signal, run: { ...settings, runs } })),
    interrupted: signal.aborted,
  }));
  reportFailures(failures);
  if (!calibration)
    throw new CostcError(`calibration needs ${LEAST_QUERIES} queries that run, so as to hold one out`);

  if (options.format === "json") printJson(calibrationJson(calibration));
  else print(calibrationText(calibration));

  if (interrupted) throw new CostcError(`the run was interrupted, so ${out} is not written`);
  if (!calibration.scaleNs && !calibration.params.some((param) => "after" in param)) {
    throw new CostcError(`no param could be fitted, so ${out} is not written`, {
      help: "add queries, or data",
    });
  }
  await writeOutput(out, WEIGHTING_MARK, weightingFile(calibration, out));
  const { before, after } = calibration.error;
  if (after.median > before.median)
    warn("the fit does worse on the held-out queries than the model did before");
  if (options.format === "text") print(`\nWrote the variant ${out}:${weightingName(calibration)}`);
}
