const { existsSync } = require("node:fs");
const { join } = require("node:path");
const { workspace } = require("vscode");
const { LanguageClient, TransportKind } = require("vscode-languageclient/node");

let client;

/** The project's own costc, so that the editor and the build agree; or else the one on the PATH. */
function findServer() {
  const command = workspace.getConfiguration("costc").get("path");
  const installed = (workspace.workspaceFolders ?? [])
    .map(({ uri }) => join(uri.fsPath, "node_modules", "costc", "dist", "cli.js"))
    .find((path) => existsSync(path));
  const launch = { args: ["lsp"], transport: TransportKind.stdio };
  if (installed && !command) return { ...launch, module: installed };
  // On Windows, npm's commands are batch files, which only a shell can start.
  return { ...launch, command: command || "costc", options: { shell: process.platform === "win32" } };
}

exports.activate = (context) => {
  const fileEvents = workspace.createFileSystemWatcher("**/*.cost");
  context.subscriptions.push(fileEvents);
  client = new LanguageClient("costc", "costc", findServer(), {
    documentSelector: [
      { language: "cost", scheme: "file" },
      { language: "cost", scheme: "untitled" },
    ],
    synchronize: { fileEvents },
  });
  return client.start();
};

exports.deactivate = () => client?.stop();
