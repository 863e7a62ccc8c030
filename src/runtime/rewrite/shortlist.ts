import type { JoinKind } from "../algebra/operators.js";
import type { Rel } from "../algebra/rel.js";
import type { Model } from "../model/model.js";
import type { RewriteRule, ScalarRule } from "../model/rules.js";

/** A rule in a shape that all share. Each has a class of its own, in which finding `apply` takes a look-up. */
export interface Listed<R extends RewriteRule<Model> | ScalarRule<Model>> {
  readonly rule: R;
  readonly roots: R["roots"];
  readonly apply: R["apply"];
}

export function listed<R extends RewriteRule<Model> | ScalarRule<Model>>(rule: R): Listed<R> {
  return { rule, roots: rule.roots, apply: rule.apply };
}

type Shortlist = readonly Listed<RewriteRule<Model>>[];

/** The rules for one outline of a relation, and by `kindIndex` for the longer outlines that start with it. */
class Branch {
  rules: Shortlist | undefined = undefined;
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

  for(rel: Rel): Shortlist {
    const isOther = rel.is("Join") && rel.node.joinKind !== "Inner";
    let branch = isOther ? (this.joins[rel.node.joinKind] ??= new Branch()) : this.root.to(rel);
    // A declared operator may have any number of inputs.
    if (rel.kind !== "Extension") for (const input of rel.inputs) branch = branch.to(input);
    return (branch.rules ??= this.mayMatch(rel));
  }

  private mayMatch(rel: Rel): Shortlist {
    return this.all
      .filter(
        ({ roots, joinKinds, over }) =>
          (!roots || roots.includes(rel.kind)) &&
          (!joinKinds || !rel.is("Join") || joinKinds.includes(rel.node.joinKind)) &&
          (!over || rel.kind === "Extension" || rel.inputs.some(({ kind }) => over.includes(kind))),
      )
      .map(listed);
  }
}
