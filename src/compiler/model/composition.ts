import type { Of } from "../../../grammar/syntax.js";
import type { Context, Details } from "../check/context.js";
import { headOf } from "../check/declaring.js";
import type { Diagnostic } from "../diagnostics.js";
import type { Declaration, Module, Span } from "../ir/declarations.js";
import { unbound } from "../ir/tree.js";
import { type Use, usesIn } from "../ir/uses.js";
import { type NamedDeclaration, originalOf } from "../resolve/names.js";

/** Kept from one check to the next, as the standard files' declarations are. */
const contents = new WeakMap<Declaration, readonly Use[]>();

/** The checked files of a model, seen as one: which overrides apply, and what is removed. */
export class Composition {
  readonly diagnostics: Diagnostic[] = [];
  /** In rising precedence. */
  readonly declarations: readonly Declaration[];
  readonly removed = new Set<Declaration>();
  private readonly versions = new Map<Declaration, Declaration[]>();

  constructor(readonly contexts: readonly Context[]) {
    this.declarations = contexts.flatMap(({ module }) => module.declarations);
    const disabled = new Set(contexts.flatMap((context) => [...context.disabled]));
    for (const declaration of this.declarations) {
      if (disabled.has(declaration.kind === "reorder" ? "reorder" : declaration))
        this.removed.add(declaration);
      if (!("name" in declaration)) continue;
      const original = originalOf(declaration);
      this.versions.set(original, [...(this.versions.get(original) ?? []), declaration]);
    }
    for (const physical of this.originals("physical")) {
      const root = unbound(this.latest(physical).pattern);
      if (root.kind === "operator" && this.removed.has(root.operator)) this.removed.add(physical);
    }
  }

  /** Those of a kind that are not removed, overrides included. */
  all<Kind extends Declaration["kind"]>(...kinds: Kind[]): Of<Declaration, Kind>[] {
    return this.declarations.filter(
      (each): each is Of<Declaration, Kind> =>
        (kinds as string[]).includes(each.kind) &&
        !this.removed.has("name" in each ? originalOf(each) : each),
    );
  }

  originals<Kind extends NamedDeclaration["kind"]>(...kinds: Kind[]): Of<Declaration, Kind>[] {
    return this.all(...kinds).filter((each) => this.versions.has(each));
  }

  /** The original, or the override of it that wins. */
  latest<Named extends NamedDeclaration>(original: Named): Named {
    return (this.versions.get(original)?.at(-1) ?? original) as Named;
  }

  /** The version that wins, and those that it reaches through `base`. */
  live<Named extends NamedDeclaration>(original: Named): Named[] {
    const versions = (this.versions.get(original) ?? [original]) as Named[];
    const first = versions.findLastIndex(
      (version, index) => index === 0 || !this.within(version).some(({ kind }) => kind === "base"),
    );
    return versions.slice(first);
  }

  /** What a declaration names. */
  within(declaration: Declaration): readonly Use[] {
    let found = contents.get(declaration);
    if (!found) contents.set(declaration, (found = usesIn(declaration)));
    return found;
  }

  /** Whether a mistake that is already reported may be why something of this name is missing. */
  isExcused(name: string): boolean {
    return this.contexts.some(
      ({ blind, excused, guessed }) => blind || excused.has(name) || guessed.has(name),
    );
  }

  report(
    severity: Diagnostic["severity"],
    module: Module,
    span: Span,
    message: string,
    details: Details = {},
  ): void {
    this.diagnostics.push({ severity, path: module.path, source: module.text, span, message, ...details });
  }

  error(declaration: Declaration, message: string, details?: Details): void {
    this.report("error", declaration.module, headOf(declaration), message, details);
  }
}
