import { resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Location, Range } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { type CheckedFile, checkModel, type CheckResult } from "../compiler/check/index.js";
import type { Site } from "../compiler/diagnostics.js";
import type { Span } from "../compiler/ir/declarations.js";
import { costFilesIn, locateModel, readSource } from "../compiler/resolve/sources.js";
import { orNothing } from "../runtime/errors.js";

/** A file checked as the entry of a model, or as a library. */
export interface Analysis extends CheckResult {
  readonly entry: CheckedFile;
}

const MAX_SEARCHED = 500;

/** The files as the editor has them: open documents, over what is on disk. */
export class Workspace {
  folders: readonly string[] = [];
  private readonly analyses = new Map<string, Analysis>();
  private readonly indexed = new Map<string, TextDocument>();

  constructor(private readonly openDocuments: () => readonly TextDocument[]) {}

  /** To be called when any file may have changed. */
  invalidate(): void {
    this.analyses.clear();
    this.indexed.clear();
  }

  /** Throws a `CostcError` if the file cannot be read, or is too large. */
  analyze(path: string): Analysis {
    let analysis = this.analyses.get(path);
    if (!analysis) this.analyses.set(path, (analysis = this.analyzeText(path, undefined)));
    return analysis;
  }

  /** As it would be with this text. */
  analyzeText(path: string, text: string | undefined): Analysis {
    const open = this.openTexts();
    if (text !== undefined) open.set(path, text);
    const result = checkModel(path, { library: "detect", readFile: (file) => open.get(file) });
    return { ...result, entry: result.files.reduce((_, file) => file) };
  }

  /** Of each file that is open or in a workspace folder, and has this word in it. */
  *analysesMentioning(word: string): Generator<Analysis> {
    const open = this.openTexts();
    const paths = new Set(open.keys());
    for (const folder of this.folders) {
      try {
        for (const file of costFilesIn(folder))
          if (paths.size < MAX_SEARCHED) paths.add(locateModel(file).path);
      } catch (error) {
        // A folder that has gone, or may not be listed, has nothing to find.
        if (!(error instanceof Error && "syscall" in error)) throw error;
      }
    }
    for (const path of paths) {
      const analysis = orNothing(
        () => (open.get(path) ?? readSource(path)).includes(word) && this.analyze(path),
      );
      if (analysis) yield analysis;
    }
  }

  private openTexts(): Map<string, string> {
    return new Map(this.openDocuments().map((document) => [pathOf(document.uri), document.getText()]));
  }

  locationOf({ path, source, span }: Site): Location {
    let document = this.indexed.get(path);
    if (document?.getText() !== source) {
      const uri =
        this.openDocuments().find((open) => pathOf(open.uri) === path)?.uri ?? pathToFileURL(path).href;
      this.indexed.set(path, (document = TextDocument.create(uri, "cost", 0, source)));
    }
    return { uri: document.uri, range: rangeOf(document, span) };
  }
}

/**
 * The path by which the compiler knows a document. One that has none here, as it was never saved or lies on another
 * host, gets an imaginary one, from which it can import the open documents beside it.
 */
export function pathOf(uri: string): string {
  return locateModel(localPathOf(uri) ?? resolve(...uri.split("/").map(encodeURIComponent))).path;
}

export function localPathOf(uri: string): string | undefined {
  try {
    return fileURLToPath(uri);
  } catch {
    return undefined;
  }
}

export function rangeOf(document: TextDocument, { start, end }: Span): Range {
  return { start: document.positionAt(start), end: document.positionAt(end) };
}
