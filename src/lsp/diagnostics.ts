import { basename } from "node:path";
import * as lsp from "vscode-languageserver";
import type { Diagnostic } from "../compiler/diagnostics.js";
import type { Source } from "../compiler/resolve/imports.js";
import { CostcError } from "../runtime/errors.js";
import type { Workspace } from "./workspace.js";

const MAX_PUBLISHED = 500;

/** A file's own diagnostics, and on each `import` the first error that comes in through it. */
export function diagnosticsOf(workspace: Workspace, path: string): lsp.Diagnostic[] {
  try {
    const { diagnostics, entry } = workspace.analyze(path);
    const foreign = diagnostics.filter((each) => each.path !== path && each.severity === "error");
    const imported = entry.source.imports.flatMap(({ source, span = { start: 0, end: 0 } }): Diagnostic[] => {
      const reached = pathsFrom(source);
      const first = foreign.find((each) => reached.has(each.path));
      if (!first) return [];
      const message = `in ${basename(first.path)}: ${first.message}`;
      return [{ severity: "error", path, source: entry.source.text, span, message, notes: [first] }];
    });
    const own = diagnostics.filter((each) => each.path === path);
    return [...imported, ...own].slice(0, MAX_PUBLISHED).map((each) => convert(workspace, each));
  } catch (error) {
    if (!(error instanceof CostcError)) throw error;
    const span = { start: 0, end: 0 };
    return [convert(workspace, { severity: "error", path, source: "", span, message: error.message })];
  }
}

function pathsFrom(root: Source): Set<string> {
  const sources = new Set([root]);
  for (const { imports } of sources) for (const { source } of imports) sources.add(source);
  return new Set([...sources].map(({ path }) => path));
}

function convert(workspace: Workspace, diagnostic: Diagnostic): lsp.Diagnostic {
  const { severity, message, label, help, notes = [] } = diagnostic;
  return {
    range: workspace.locationOf(diagnostic).range,
    severity: severity === "error" ? lsp.DiagnosticSeverity.Error : lsp.DiagnosticSeverity.Warning,
    source: "costc",
    message: `${message}${label ? ` (${label})` : ""}${help ? `\nhelp: ${help}` : ""}`,
    relatedInformation: notes.map((note) => ({
      location: workspace.locationOf(note),
      message: note.message,
    })),
  };
}
