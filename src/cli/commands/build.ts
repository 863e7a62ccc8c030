import { dirname } from "node:path";
import { type Command, Option } from "commander";
import { formatDiagnostics } from "../../compiler/diagnostics.js";
import { locateModel } from "../../compiler/resolve/sources.js";
import { CostcError } from "../../runtime/errors.js";
import { reportError } from "../errors.js";
import { withProject } from "../project.js";
import { print, tell, warn } from "../terminal.js";

const EXAMPLE = `
It writes planner.ts, and a module for each of the model's own files. Files that are current are left alone,
and a file that costc did not generate, or that was edited since, stops the build.

Example:
  costc build mine.cost --out generated --watch`;

/** Editors save in several steps; this many quiet milliseconds end one save. */
const SETTLE_MS = 40;

interface Options {
  readonly out: string;
  readonly watch?: boolean;
  readonly check?: boolean;
  readonly force?: boolean;
}

export function register(program: Command): void {
  withProject(program.command("build"))
    .description("Generate a model's planner as TypeScript.")
    .argument("[MODEL]", "a .cost file, or a shipped model's name")
    .requiredOption("--out <DIR>", "the folder for the generated files")
    .addOption(
      new Option("--watch", "build again whenever the model or one of its imports changes").conflicts(
        "check",
      ),
    )
    .option("--check", "write nothing, and fail if DIR is stale")
    .option("--force", "replace generated files even if they were edited")
    .addHelpText("after", EXAMPLE)
    .action((model: string, options: Options) =>
      options.watch ? watch(model, options) : build(model, options),
    );
}

async function build(
  model: string,
  { out, check, force }: Options,
  onSources?: (paths: readonly string[]) => void,
): Promise<void> {
  const { compile } = await import("../../compiler/build/index.js");
  const { written, removed, backups, warnings } = await compile(model, {
    out,
    check,
    force,
    ...(onSources && { onSources }),
  });
  if (warnings.length > 0) tell(`${formatDiagnostics(warnings)}\n`);
  const stale = [...written, ...removed];
  if (stale.length === 0) return print(`${out} is up to date`);
  if (check) {
    throw new CostcError(`${out} is stale: ${stale.join(", ")}`, {
      help: `run \`costc build ${model} --out ${out}\``,
    });
  }
  if (written.length > 0) print(`${out}: wrote ${written.join(", ")}`);
  if (removed.length > 0) print(`${out}: removed ${removed.join(", ")}`);
  if (backups.length > 0)
    print(
      `${out}: kept ${backups.join(", ")}, since an earlier costc wrote them and they may hold your edits`,
    );
}

async function watch(model: string, options: Options): Promise<void> {
  const chokidar = await import("chokidar");
  // Whole folders are watched, so that an import that does not exist yet is noticed when it appears.
  const watcher = chokidar.watch(dirname(locateModel(model).path), {
    depth: 0,
    ignoreInitial: true,
    ignored: (path, stats) => stats?.isFile() === true && !path.endsWith(".cost"),
  });
  let running = Promise.resolve();
  const rebuild = (): void => {
    running = running.then(() =>
      build(model, options, (paths) => watcher.add(paths.map(dirname))).catch(reportError),
    );
  };
  let timer: NodeJS.Timeout | undefined;
  watcher.on("all", (_, path) => {
    if (!path.endsWith(".cost")) return;
    clearTimeout(timer);
    timer = setTimeout(rebuild, SETTLE_MS);
  });
  watcher.on("error", (error) => warn(`cannot watch: ${String(error)}`));
  watcher.once("ready", rebuild);
  tell(`watching ${model} and its imports; Ctrl-C stops`);
}
