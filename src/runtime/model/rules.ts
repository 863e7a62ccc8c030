import type { Node, Rel } from "../algebra/rel.js";
import type { Scalar } from "../algebra/scalar.js";
import type { Place } from "../errors.js";

export type Phase = "Unnest" | "Simplify" | "Prune";

export interface Rule {
  readonly name: string;
  readonly place: Place;
  /** The kinds of node or scalar that its pattern's root may match; without them, any. */
  readonly roots?: readonly string[];
  /** It matches only joins of these kinds. */
  readonly joinKinds?: readonly string[];
}

export interface RewriteRule<M> extends Rule {
  readonly phase: Phase;
  /** It matches only where some input has one of these kinds. */
  readonly over?: readonly string[];
  apply(m: M, self: Rel, node: Node): Rel | undefined;
}

export interface ScalarRule<M> extends Rule {
  readonly phase: Phase;
  apply(m: M, self: Scalar): Scalar | undefined;
}

export interface ExploreRule<M> extends Rule {
  apply(m: M, self: Rel, node: Node, memo: Exploration): void;
}

/** What an `explore` rule sees of the memo. */
export interface Exploration {
  /** The expressions of an input's group that the rule may match. */
  nodesOf(rel: Rel, kind: Node["kind"]): Iterable<Node>;
  add(alternative: Rel): void;
}

/** Rules by the kind of node that they match, in their given order. */
export class RuleIndex<R extends { readonly roots?: readonly string[] | undefined }> {
  private readonly byKind = new Map<string, readonly R[]>();

  constructor(readonly all: readonly R[]) {}

  for(kind: string): readonly R[] {
    let rules = this.byKind.get(kind);
    if (!rules)
      this.byKind.set(kind, (rules = this.all.filter((rule) => rule.roots?.includes(kind) ?? true)));
    return rules;
  }
}
