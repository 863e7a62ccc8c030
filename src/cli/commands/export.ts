import { existsSync } from "node:fs";
import type { Command } from "commander";
import { type DialectName, DIALECTS } from "../../backends/index.js";
import { exportVariant } from "../../lab/export.js";
import { loadVariant } from "../../lab/variant.js";
import { engineDialect } from "../inputs.js";
import { choice } from "../options.js";
import { PROJECT_FILE, withProject } from "../project.js";
import { print, warn } from "../terminal.js";

const EXAMPLES = `
Examples:
  costc export tuned.cost:Tuned --target postgres >> postgresql.conf
  costc export hive:BigMemory --target spark`;

export function register(program: Command): void {
  withProject(program.command("export"))
    .description("Print a variant as lines of an engine's configuration.")
    .argument("[variant]", "a model's name or .cost file, with :Weighting,param=value")
    .addOption(
      choice("--target <name>", "the system (default: the one whose settings the model names)", DIALECTS),
    )
    .addHelpText("after", EXAMPLES)
    .action(run);
}

async function run(variant: string, { target }: { readonly target?: DialectName }): Promise<void> {
  const project = existsSync(PROJECT_FILE)
    ? (await import("../project-file.js")).readProject(PROJECT_FILE)
    : {};
  const atHand = project.queries && engineDialect(project);
  const exported = await exportVariant({
    model: await loadVariant(variant, { onWarning: warn }),
    target,
    atHand,
  });
  print(exported.text);
  for (const [setting, value] of Object.entries(exported.reset))
    warn(`${setting} is to have its default, ${value}: remove any line that sets it otherwise`);
  for (const item of exported.lost) warn(`${item} has no setting in ${exported.target}, so it is left out`);
}
