import type { Command } from "commander";
import { checkModel } from "../../compiler/check/index.js";
import { CompileError, formatDiagnostics } from "../../compiler/diagnostics.js";
import { plural } from "../../lab/view/quantity.js";
import { withProject } from "../project.js";
import { print, tell } from "../terminal.js";

const EXAMPLE = `
A file with no "minimize" or "prefer" in sight is checked as a library: it need not implement every operator.

Example:
  costc check rules/mine.cost`;

export function register(program: Command): void {
  withProject(program.command("check"))
    .description("Report a model's errors and warnings, without generating anything.")
    .argument("[MODEL]", "a .cost file, or a shipped model's name", "hive")
    .addHelpText("after", EXAMPLE)
    .action(check);
}

function check(entry: string): void {
  const { model, diagnostics, isLibrary } = checkModel(entry, { library: "detect" });
  if (!model) throw new CompileError(diagnostics);
  const count = diagnostics.length;
  if (count > 0) tell(`${formatDiagnostics(diagnostics)}\n`);
  const warnings = count === 0 ? "" : `, ${plural(count, "warning")}`;
  const library = isLibrary
    ? " (as a library: it has no `minimize` or `prefer`, so it cannot plan by itself)"
    : "";
  print(`${entry}: no errors${warnings}${library}`);
}
