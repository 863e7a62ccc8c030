import type { JoinKind } from "../algebra/operators.js";
import type { Rel } from "../algebra/rel.js";
import type { Scalar } from "../algebra/scalar.js";
import type { Model } from "../model/model.js";
import type { RewriteRule, ScalarRule } from "../model/rules.js";

/** Each rule has a class of its own, in which finding `apply` would take a look-up each time. */
type Shortlist<R extends { readonly apply: unknown }> = readonly {
  readonly rule: R;
  readonly apply: R["apply"];
}[];

function shortlist<R extends { readonly apply: unknown }>(rules: readonly R[]): Shortlist<R> {
  return rules.map((rule) => ({ rule, apply: rule.apply }));
}

/** The rules for one outline of a relation, and by `kindIndex` for the longer outlines that start with it. */
class Branch {
  rules: Shortlist<RewriteRule<Model>> | undefined = undefined;
  private readonly branches: (Branch | undefined)[] = [];

  to({ kindIndex }: Rel): Branch {
    return (this.branches[kindIndex] ??= new Branch());
  }
}

/** Finds the few rewrites that may match a relation by its outline: its kind, its kind of join, and its inputs' kinds. */
export class Shortlists {
  private readonly root = new Branch();
  private readonly joins: Partial<Record<JoinKind, Branch>> = {};

  constructor(readonly all: readonly RewriteRule<Model>[]) {}

  for(rel: Rel): Shortlist<RewriteRule<Model>> {
    const isOther = rel.is("Join") && rel.node.joinKind !== "Inner";
    let branch = isOther ? (this.joins[rel.node.joinKind] ??= new Branch()) : this.root.to(rel);
    // A declared operator may have any number of inputs.
    if (rel.kind !== "Extension") for (const input of rel.inputs) branch = branch.to(input);
    return (branch.rules ??= this.mayMatch(rel));
  }

  private mayMatch(rel: Rel): Shortlist<RewriteRule<Model>> {
    return shortlist(
      this.all.filter(
        ({ roots, joinKinds, over }) =>
          (!roots || roots.includes(rel.kind)) &&
          (!joinKinds || !rel.is("Join") || joinKinds.includes(rel.node.joinKind)) &&
          (!over || rel.kind === "Extension" || rel.inputs.some(({ kind }) => over.includes(kind))),
      ),
    );
  }
}

/** The same for a scalar, by its kind. */
export class ScalarShortlists {
  /** No rule matches a bare column or literal. */
  readonly skipsLeaves: boolean;
  private readonly byKind = new Map<string, Shortlist<ScalarRule<Model>>>();

  constructor(readonly all: readonly ScalarRule<Model>[]) {
    this.skipsLeaves = this.mayMatch("Ref").length + this.mayMatch("Literal").length === 0;
  }

  for({ kind }: Scalar): Shortlist<ScalarRule<Model>> {
    let rules = this.byKind.get(kind);
    if (!rules) this.byKind.set(kind, (rules = this.mayMatch(kind)));
    return rules;
  }

  private mayMatch(kind: string): Shortlist<ScalarRule<Model>> {
    return shortlist(this.all.filter(({ roots }) => roots?.includes(kind) ?? true));
  }
}
