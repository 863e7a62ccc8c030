import type * as syntax from "../../../grammar/syntax.js";
import type { Note } from "../diagnostics.js";
import type { Declaration, Module, Span } from "../ir/declarations.js";
import type { Let } from "../ir/expressions.js";
import { keywordOf, NAMESPACE_OF, type NamedDeclaration } from "../resolve/names.js";
import { listed } from "../../runtime/suggest.js";
import type { Context } from "./context.js";
import type { Scope } from "./scope.js";

// What the checks of the different declarations share.

export type Syntax<Kind extends string> = syntax.Of<syntax.Form, Kind> &
  Pick<syntax.Declaration, "span" | "isOverride" | "damaged">;

/** A declaration is known by its name and types before any body is checked, so that order never matters. */
export interface Pending {
  readonly declaration: Declaration;
  /** The others that the same text declares. */
  readonly parts?: readonly Declaration[];
  readonly define?: () => void;
}

export interface Header {
  readonly module: Module;
  readonly span: Span;
  readonly doc: string | undefined;
}

export function named(header: Header, name: syntax.Name): Header & { name: string; nameSpan: Span } {
  return { ...header, name: name.text, nameSpan: name.span };
}

/** Where to point at a declaration: its name, or else its first line. */
export function headOf(declaration: Declaration): Span {
  if ("nameSpan" in declaration) return declaration.nameSpan;
  const { start, end } = declaration.span;
  const head = /^[^{\r\n]*/.exec(declaration.module.text.slice(start, end))?.[0] ?? "";
  return { start, end: start + head.trimEnd().length };
}

export function keywordSpan({ kind, span }: syntax.Clause): Span {
  return { start: span.start, end: span.start + kind.length };
}

export function noteAt(declaration: Declaration, message: string, span = headOf(declaration)): Note {
  return { path: declaration.module.path, source: declaration.module.text, span, message };
}

/** What an `override` replaces. */
export function findOverridden<Kind extends NamedDeclaration["kind"]>(
  context: Context,
  { name, isOverride }: { readonly name: syntax.Name; readonly isOverride: boolean },
  kind: Kind,
  what: string = kind === "function" ? "fn" : kind,
): syntax.Of<NamedDeclaration, Kind> | undefined {
  if (!isOverride) return undefined;
  const namespace = NAMESPACE_OF[kind];
  const found: NamedDeclaration | undefined = context.importedNames.find(namespace, name.text);
  if (found?.kind === kind) return found as syntax.Of<NamedDeclaration, Kind>;
  if (found) {
    context.error(name.span, `\`${name.text}\` is declared with \`${keywordOf(found)}\`, not \`${what}\``, {
      notes: [noteAt(found, "it is declared")],
    });
  } else {
    const candidates = (): NamedDeclaration[] =>
      context.importedNames.all(namespace).filter((each) => keywordOf(each) === what);
    const help = context.names.find(namespace, name.text)
      ? "it is declared in this file, so change it there"
      : undefined;
    context.unknown(name, `this file imports no ${what} \`${name.text}\` to override`, candidates, help);
  }
  return undefined;
}

/** The clauses that belong in this kind of block. The others are reported. */
export function clausesOf<Kind extends syntax.Clause["kind"]>(
  context: Context,
  block: syntax.Block,
  where: string,
  kinds: readonly Kind[],
): syntax.Of<syntax.Clause, Kind>[] {
  const spell = (kind: string): string => (kind === "assign" ? "name = value" : kind);
  return block.clauses.filter((clause): clause is syntax.Of<syntax.Clause, Kind> => {
    if ((kinds as readonly string[]).includes(clause.kind)) return true;
    if (clause.kind === "assign") {
      const isCost = where === "a physical" && context.names.find("component", clause.name.text);
      const help = isCost
        ? "costs go in a `cost` block of the same name"
        : `did you mean \`let ${clause.name.text} = …\`?`;
      context.error(clause.name.span, `${where} assigns nothing`, { help });
    } else {
      const help = `it takes ${listed(kinds.map(spell))}`;
      context.error(keywordSpan(clause), `${where} has no \`${clause.kind}\` clause`, {
        help,
      });
    }
    // Whatever it would have bound or provided is not reported as missing too.
    context.damaged = true;
    return false;
  });
}

export function checkLet(scope: Scope, { name, value: written }: syntax.Of<syntax.Clause, "let">): Let {
  const value = scope.infer(written);
  return { kind: "let", local: scope.declare(name, value.type), value };
}

/** The `let`s of a block, each in sight of the next. */
export function checkLets(scope: Scope, clauses: readonly syntax.Clause[]): Let[] {
  const isNew = onlyOnce(scope.context, (name) => `\`${name}\` is bound twice in this block`);
  return clauses.flatMap((clause) => {
    if (clause.kind !== "let") return [];
    if (clause.name.text !== "_") isNew(clause.name);
    return [checkLet(scope, clause)];
  });
}

/** A test that is false, with an error, for a name that it has seen before. */
export function onlyOnce(
  context: Context,
  message: (name: string) => string,
): (name: syntax.Name) => boolean {
  const seen = new Map<string, Span>();
  return ({ text, span }) => {
    const first = seen.get(text);
    if (!first) seen.set(text, span);
    else {
      const note = {
        path: context.module.path,
        source: context.module.text,
        span: first,
        message: "the first is",
      };
      context.error(span, message(text), { notes: [note] });
    }
    return !first;
  };
}

/** The clause of a kind that a block has exactly one of. */
export function theClause<Kind extends "match" | "to" | "return">(
  context: Context,
  owner: syntax.Name,
  clauses: readonly syntax.Clause[],
  kind: Kind,
): syntax.Of<syntax.Clause, Kind> | undefined {
  const [found, second] = clauses.filter(
    (clause): clause is syntax.Of<syntax.Clause, Kind> => clause.kind === kind,
  );
  const place = kind === "match" ? "first" : "last";
  if (second) context.error(keywordSpan(second), `\`${owner.text}\` has a second \`${kind}\``);
  else if (found && found !== clauses.at(kind === "match" ? 0 : -1))
    context.error(keywordSpan(found), `\`${kind}\` must come ${place}`);
  else if (!found && !context.damaged) {
    context.error(owner.span, `\`${owner.text}\` needs \`${kind}\` as its ${place} clause`);
    context.damaged = kind === "match";
  }
  return found;
}
