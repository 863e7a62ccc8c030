import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Command, CommanderError } from "commander";
import { packageRoot } from "../compiler/package-root.js";
import { fileError } from "../io/files.js";
import { reportError } from "./errors.js";
import { refuseStrayPassword } from "./passwords.js";
import { write } from "./terminal.js";

interface Entry {
  readonly summary: string;
  load(): Promise<{ register(program: Command): void }>;
}

const COMMANDS: Readonly<Record<string, Entry>> = {
  init: { summary: "create a starter project", load: () => import("./commands/init.js") },
  check: { summary: "report a model's errors and warnings", load: () => import("./commands/check.js") },
  build: { summary: "generate a model's planner", load: () => import("./commands/build.js") },
  plan: { summary: "show the best plan of each query", load: () => import("./commands/plan.js") },
  test: { summary: "check the plans that .plans files pin", load: () => import("./commands/test.js") },
  ab: {
    summary: "compare two variants, by estimate or by running them",
    load: () => import("./commands/ab.js"),
  },
  sweep: { summary: "find the param values at which plans flip", load: () => import("./commands/sweep.js") },
  calibrate: {
    summary: "fit a model's params to measured times",
    load: () => import("./commands/calibrate.js"),
  },
  tune: { summary: "find the param values that run fastest", load: () => import("./commands/tune.js") },
  export: {
    summary: "print a variant as an engine's configuration",
    load: () => import("./commands/export.js"),
  },
  verify: {
    summary: "test each rule by executing both of its sides",
    load: () => import("./commands/verify.js"),
  },
  analyze: { summary: "gather statistics from data", load: () => import("./commands/analyze.js") },
  import: {
    summary: "read statistics from Hive's or Spark's DESCRIBE",
    load: () => import("./commands/import.js"),
  },
  fmt: { summary: "format .cost files", load: () => import("./commands/fmt.js") },
  lsp: { summary: "run the language server", load: () => import("./commands/lsp.js") },
};

const EXAMPLE = `
Example:
  costc init demo
  costc ab hive hive:BigMemory queries/ --data data/ --run

"costc COMMAND --help" describes a command.`;

async function main(args: readonly string[]): Promise<void> {
  const { version } = JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8")) as {
    version: string;
  };
  const program = new Command("costc")
    .description("A compiler for query optimizers.")
    .version(version)
    .exitOverride()
    .configureOutput({ writeErr: (text) => write(process.stderr, text) })
    .showHelpAfterError("(add --help for usage)")
    .addHelpText("after", EXAMPLE);

  // Only the named command is loaded; the others need no more than their line in the help.
  const named = args[0] === "help" ? args[1] : args[0];
  for (const [name, entry] of Object.entries(COMMANDS)) {
    if (name === named) (await entry.load()).register(program);
    else program.command(name).description(entry.summary);
  }
  refuseStrayPassword(
    args,
    program.commands.find((command) => command.name() === named),
  );
  await program.parseAsync(args, { from: "user" });
}

function fail(error: unknown): void {
  if (error instanceof CommanderError) {
    if (error.exitCode !== 0) process.exitCode = 2;
  } else {
    reportError(error);
  }
}

// A command runs to its end even if its output is gone, since its files and its exit status still count.
for (const stream of [process.stdout, process.stderr]) {
  let reported = false;
  stream.on("error", (error: NodeJS.ErrnoException) => {
    // A reader such as `head` may close the pipe early, which is no failure.
    if (error.code === "EPIPE" || reported) return;
    reported = true;
    reportError(fileError("write", stream === process.stdout ? "the output" : "a message", error));
  });
}
process.on("uncaughtException", (error) => {
  fail(error);
  process.exit();
});

void main(process.argv.slice(2)).catch(fail);
