import type { Command } from "commander";

const EXAMPLE = `
An editor starts this command and talks to it; docs/guides/editors.md has the settings for VS Code and Neovim.

Example:
  costc lsp --stdio`;

export function register(program: Command): void {
  program
    .command("lsp")
    .description("Run the language server for .cost files.")
    .option("--stdio", "talk over standard input and output, which is the default")
    .option("--clientProcessId <PID>", "exit when this process does")
    .addHelpText("after", EXAMPLE)
    .action(async () => (await import("../../lsp/server.js")).serve(process.stdin, process.stdout));
}
