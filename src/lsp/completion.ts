import { type CompletionItem, CompletionItemKind as Kind, MarkupKind } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { parse } from "../../grammar/parser.js";
import type { Declaration } from "../../grammar/syntax.js";
import { DECLARATION_WORDS, OPERATOR_WORDS } from "../../grammar/tokens.js";
import { UNITS } from "../runtime/units.js";
import type { Symbol } from "../compiler/check/symbols.js";
import { standardModules } from "../compiler/resolve/sources.js";
import { describe } from "./describe.js";
import { pathOf, rangeOf, type Workspace } from "./workspace.js";

// Completion puts an unknown name at the cursor, and asks the checker what could have stood there.

/** Both are tried, since in a pattern one is a field and the other a constructor. */
const PROBES = ["cursor__", "Cursor__"] as const;
/** What an unfinished clause, arm or declaration may lack after the name. */
const ENDINGS = ["", " = 0", " => 0,", " {}", " from input", ' ""', ".x: Bool?", ".order = []"];

const CLAUSES: Partial<Record<Declaration["kind"], readonly string[]>> = {
  rewrite: ["match", "let", "when", "for", "to"],
  explore: ["match", "let", "when", "for", "to"],
  physical: ["match", "let", "when", "for", "repeat", "require", "provide", "keep", "build", "hint"],
  enforcer: ["let", "when", "for", "require", "provide", "keep", "hint"],
  cost: ["let", "inputs", "atLeast"],
  derive: ["let"],
  fn: ["let", "return"],
};

const KINDS: Readonly<Record<Symbol["kind"], Kind>> = {
  local: Kind.Variable,
  field: Kind.Field,
  param: Kind.Constant,
  function: Kind.Function,
  builtin: Kind.Method,
  word: Kind.Method,
  metadata: Kind.Property,
  component: Kind.Property,
  property: Kind.Property,
  operator: Kind.Constructor,
  variant: Kind.Constructor,
  enumMember: Kind.EnumMember,
  enum: Kind.Enum,
  alias: Kind.Interface,
  type: Kind.Interface,
  rewrite: Kind.Event,
  explore: Kind.Event,
  physical: Kind.Class,
  enforcer: Kind.Class,
  weighting: Kind.Module,
};

export function complete(workspace: Workspace, document: TextDocument, offset: number): CompletionItem[] {
  const text = document.getText();
  const lineStart = offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
  const line = text.slice(Math.max(lineStart, offset - 1000), offset);
  const replacing = (labels: readonly string[], typed: number, kind: Kind): CompletionItem[] =>
    labels.map((label) => ({
      label,
      kind,
      textEdit: { range: rangeOf(document, { start: offset - typed, end: offset }), newText: label },
    }));

  const specifier = /^\s*import\s*"([^"]*)$/.exec(line)?.[1];
  if (specifier !== undefined) return replacing(standardModules(), specifier.length, Kind.Module);
  const hole = /"[^"]*\{(\w*)$/.exec(line)?.[1];
  const holder =
    hole === undefined ? undefined : parse(text).declarations.findLast(({ span }) => span.start < offset);
  if (hole !== undefined && holder?.kind === "logical")
    return replacing(
      holder.parameters.map(({ name }) => name.text),
      hole.length,
      Kind.Field,
    );
  const code = line.replace(/"(?:[^"\\]|\\.)*"/g, "");
  if (/\/\/|"/.test(code)) return [];
  const typed = /\w*$/.exec(line)?.[0] ?? "";
  if (/^\d/.test(typed))
    return /\d$/.test(typed)
      ? []
      : replacing([...UNITS.keys()], typed.replace(/^[\d_]+/, "").length, Kind.Unit);

  const start = offset - typed.length;
  const [before, after] = [text.slice(0, start), text.slice(offset).replace(/^\w+/, "")];
  const { ending, owner, startsClause } = finish(
    before,
    after,
    closersFor(code + (/^.*/.exec(after)?.[0] ?? "")),
  );
  const words = (labels: readonly string[]): CompletionItem[] =>
    labels.map((label) => ({ label, kind: Kind.Keyword }));
  if (!owner) {
    const continues = /^\s+\w*$/.test(line) && parse(before).declarations.at(-1)?.kind === "logical";
    if (continues) return words(OPERATOR_WORDS);
    return /^\s*(override\s+|extern\s+)?\w*$/.test(line) ? words(DECLARATION_WORDS) : [];
  }
  const keywords = words(startsClause ? (CLAUSES[owner.kind] ?? []) : []);
  for (const probe of PROBES) {
    const { holes } = workspace.analyzeText(pathOf(document.uri), before + probe + ending + after).entry
      .context;
    const probed = holes.find(({ span }) => span.start === start);
    if (probed) return [...itemsOf(probed.candidates), ...keywords];
    if (startsClause) break;
  }
  return keywords;
}

/** The ending that makes most sense of the text around a probe, and where the probe then stands. */
function finish(
  before: string,
  after: string,
  closers: string,
): { ending: string; owner: Declaration | undefined; startsClause: boolean } {
  const at = before.length;
  let best: { ending: string; owner: Declaration | undefined; flaws: number } | undefined;
  for (const ending of new Set([...ENDINGS, ...ENDINGS.map((each) => closers + each)])) {
    const tree = parse(before + PROBES[0] + ending + after);
    const owner = tree.declarations.find(
      ({ kind, span }) => kind !== "broken" && span.start <= at && at < span.end,
    );
    const flaws = tree.problems.length + (owner ? 0 : 0.5);
    if (!best || flaws < best.flaws) best = { ending, owner, flaws };
    if (flaws === 0) break;
  }
  const owner = best?.owner;
  const clauses = owner && "body" in owner && owner.body.kind === "block" ? owner.body.clauses : [];
  return { ending: best?.ending ?? "", owner, startsClause: clauses.some(({ span }) => span.start === at) };
}

/** What would close the parentheses and square brackets that a line leaves open. */
function closersFor(line: string): string {
  const closers: string[] = [];
  for (const character of line) {
    if (character === "(" || character === "[") closers.push(character === "(" ? ")" : "]");
    else if (character === ")" || character === "]") closers.pop();
  }
  return closers.reverse().join("");
}

/** In the checker's order, which puts the nearest first. */
function itemsOf(candidates: readonly Symbol[]): CompletionItem[] {
  const items = new Map<string, CompletionItem>();
  for (const symbol of candidates) {
    if (items.has(symbol.name)) continue;
    const { signature, doc } = describe(symbol);
    items.set(symbol.name, {
      label: symbol.name,
      kind: KINDS[symbol.kind],
      detail: signature,
      sortText: String(items.size).padStart(6, "0"),
      ...(doc !== undefined && { documentation: { kind: MarkupKind.Markdown, value: doc } }),
    });
  }
  return [...items.values()];
}
