import { dirname } from "node:path";
import { parse } from "../../../grammar/parser.js";
import type * as syntax from "../../../grammar/syntax.js";
import { CostcError } from "../../runtime/errors.js";
import { type Diagnostic, displayPath } from "../diagnostics.js";
import { locate, locateModel, type Location, type ReadFile, readSource, suggestModule } from "./sources.js";

export const PRELUDE = "std/operators";
const MAX_FILES = 1000;

/** An `import`. That of the prelude has no `span`. */
export interface Import {
  readonly specifier: string;
  readonly span: syntax.Span | undefined;
}

/** A file, with the files that it imports. */
export interface Source extends Location {
  readonly text: string;
  /** Parsed at its first use. */
  readonly tree: syntax.File;
  readonly imports: readonly (Import & { readonly source: Source })[];
  /** Of the imports that failed. */
  readonly diagnostics: readonly Diagnostic[];
}

const standardTrees = new Map<string, { readonly text: string; readonly tree: syntax.File }>();

/**
 * The entry file and all that it imports, each after its imports. Throws if the entry cannot be read.
 * `knownImports` may spare a file its parsing.
 */
export function loadSources(
  entry: string,
  readFile?: ReadFile,
  knownImports?: (location: Location, text: string) => readonly Import[] | undefined,
): Source[] {
  const loaded = new Map<string, Source>();
  const open: Location[] = [];

  const load = (specifier: string, location: Location): Source => {
    const known = loaded.get(location.path);
    if (known) return known;
    const cycle = open.findIndex(({ path }) => path === location.path);
    if (cycle >= 0) {
      const names = [...open.slice(cycle), location].map(({ id, standard }) =>
        standard ? id : displayPath(id),
      );
      throw new CostcError(`imports form a cycle: ${names.join(" → ")}`, {
        help: "move what both files need to a third",
      });
    }
    if (loaded.size + open.length >= MAX_FILES)
      throw new CostcError(`a model may have at most ${MAX_FILES} files`);
    const text = read(specifier, location, readFile);
    let parsed: syntax.File | undefined;
    const tree = (): syntax.File => (parsed ??= treeOf(location, text));
    const imports: Source["imports"][number][] = [];
    const diagnostics: Diagnostic[] = [];
    open.push(location);
    for (const { specifier: name, span } of knownImports?.(location, text) ?? importsIn(location, tree())) {
      try {
        imports.push({ specifier: name, source: load(name, locate(name, dirname(location.path))), span });
      } catch (error) {
        if (!(error instanceof CostcError) || !span) throw error;
        const { message, help } = error;
        diagnostics.push({ severity: "error", path: location.path, source: text, span, message, help });
      }
    }
    open.pop();
    const source = {
      ...location,
      text,
      imports,
      diagnostics,
      get tree() {
        return tree();
      },
    };
    loaded.set(location.path, source);
    return source;
  };

  load(entry, locateModel(entry));
  return [...loaded.values()];
}

function importsIn({ id }: Location, { declarations }: syntax.File): Import[] {
  const written = declarations.flatMap((each) =>
    each.kind === "import" ? { specifier: unquote(each.path.text), span: each.path.span } : [],
  );
  return id === PRELUDE ? written : [{ specifier: PRELUDE, span: undefined }, ...written];
}

/** The text between a string's quotes. A backslash keeps the character after it, except in `\n` and `\t`. */
export function unquote(literal: string): string {
  return literal
    .slice(1, -1)
    .replace(/\\(.)/g, (_, next: string) => (next === "n" ? "\n" : next === "t" ? "\t" : next));
}

function read(specifier: string, location: Location, readFile: ReadFile | undefined): string {
  try {
    return readSource(location.path, readFile);
  } catch (error) {
    if (!(error instanceof CostcError) || !error.message.endsWith("no such file")) throw error;
    const isName = location.standard || /^[\w-]+$/.test(specifier);
    const message = isName ? `there is no model or file named \`${specifier}\`` : error.message;
    throw new CostcError(message, { help: suggestModule(specifier, location) });
  }
}

function treeOf({ path, standard }: Location, text: string): syntax.File {
  const known = standardTrees.get(path);
  if (known?.text === text) return known.tree;
  const tree = parse(text);
  if (standard) standardTrees.set(path, { text, tree });
  return tree;
}
