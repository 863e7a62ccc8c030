import {
  createConnection,
  type TextDocumentIdentifier,
  TextDocuments,
  TextDocumentSyncKind,
  TextEdit,
} from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { format } from "../compiler/format/index.js";
import { orNothing } from "../runtime/errors.js";
import { complete } from "./completion.js";
import { diagnosticsOf } from "./diagnostics.js";
import { definition, hover, references } from "./navigation.js";
import { outline } from "./outline.js";
import { type Analysis, localPathOf, pathOf, rangeOf, Workspace } from "./workspace.js";

/** Edits that arrive within this time are checked together. */
const DEBOUNCE_MS = 15;

/** Speaks the Language Server Protocol on these streams, until the editor says to exit. */
export function serve(input: NodeJS.ReadableStream, output: NodeJS.WritableStream): void {
  const connection = createConnection(input, output);
  const documents = new TextDocuments(TextDocument);
  const workspace = new Workspace(() => documents.all());
  let stale: string[] = [];
  let timer: NodeJS.Timeout | undefined;

  /** One document at a time, so that a new edit or a request need not wait for all of them. */
  const publishNext = (): void => {
    const document = documents.get(stale.shift() ?? "");
    if (stale.length > 0) timer = setTimeout(publishNext);
    if (!document) return;
    try {
      const { uri, version } = document;
      void connection.sendDiagnostics({ uri, version, diagnostics: diagnosticsOf(workspace, pathOf(uri)) });
    } catch (error) {
      connection.console.error(
        `could not check ${document.uri}: ${error instanceof Error ? error.stack : String(error)}`,
      );
    }
  };
  /** Any open file may import the one that changed. */
  const refresh = (first?: string): void => {
    workspace.invalidate();
    stale = [...new Set([...(first ? [first] : []), ...documents.keys()])];
    clearTimeout(timer);
    timer = setTimeout(publishNext, DEBOUNCE_MS);
  };
  /** A file that cannot be read or formatted has no answers; its diagnostics say why. */
  const about = <Result>(
    { uri }: TextDocumentIdentifier,
    answer: (document: TextDocument, analyze: () => Analysis) => Result,
  ): Result | undefined => {
    const document = documents.get(uri);
    return document && orNothing(() => answer(document, () => workspace.analyze(pathOf(uri))));
  };

  connection.onInitialize(({ workspaceFolders, rootUri }) => {
    const uris = workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : []);
    workspace.folders = uris.flatMap((uri) => localPathOf(uri) ?? []);
    return {
      serverInfo: { name: "costc" },
      capabilities: {
        textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental },
        hoverProvider: true,
        definitionProvider: true,
        referencesProvider: true,
        completionProvider: { triggerCharacters: [".", '"'] },
        documentSymbolProvider: true,
        documentFormattingProvider: true,
      },
    };
  });
  documents.onDidChangeContent(({ document }) => refresh(document.uri));
  documents.onDidClose(({ document: { uri } }) => {
    void connection.sendDiagnostics({ uri, diagnostics: [] });
    refresh();
  });
  connection.onDidChangeWatchedFiles(() => refresh());
  connection.onHover(({ textDocument, position }) =>
    about(textDocument, (document, analyze) => hover(analyze(), document, document.offsetAt(position))),
  );
  connection.onDefinition(({ textDocument, position }) =>
    about(textDocument, (document, analyze) => {
      const site = definition(analyze(), document.offsetAt(position));
      return site && workspace.locationOf(site);
    }),
  );
  connection.onReferences(({ textDocument, position, context }) =>
    about(textDocument, (document, analyze) =>
      references(workspace, analyze(), document.offsetAt(position), context.includeDeclaration).map((site) =>
        workspace.locationOf(site),
      ),
    ),
  );
  connection.onCompletion(({ textDocument, position }) =>
    about(textDocument, (document) => complete(workspace, document, document.offsetAt(position))),
  );
  connection.onDocumentSymbol(({ textDocument }) =>
    about(textDocument, (document, analyze) => outline(analyze().entry.source.tree, document)),
  );
  connection.onDocumentFormatting(({ textDocument }) =>
    about(textDocument, (document) => {
      const text = document.getText();
      const formatted = format(text, document.uri);
      return formatted === text
        ? []
        : [TextEdit.replace(rangeOf(document, { start: 0, end: text.length }), formatted)];
    }),
  );
  documents.listen(connection);
  connection.listen();
}
