import type { Rel } from "../algebra/rel.js";
import type { Model } from "../model/model.js";
import type { RewriteRule } from "../model/rules.js";

type Rules = readonly RewriteRule<Model>[];

/** The rules for one outline of a relation, and for the longer outlines that start with it. */
class Branch {
  rules: Rules | undefined = undefined;
  private readonly branches = new Map<string, Branch>();

  to(kind: string): Branch {
    let branch = this.branches.get(kind);
    if (!branch) this.branches.set(kind, (branch = new Branch()));
    return branch;
  }
}

/** Finds the few rewrites that may match a relation by its outline: its kind, its kind of join, and its inputs' kinds. */
export class Shortlists {
  private readonly root = new Branch();

  constructor(readonly all: Rules) {}

  for(rel: Rel): Rules {
    let branch = this.root.to(rel.kind);
    if (rel.is("Join")) branch = branch.to(rel.node.joinKind);
    // A declared operator may have any number of inputs.
    if (rel.kind !== "Extension") for (const input of rel.inputs) branch = branch.to(input.kind);
    return (branch.rules ??= this.mayMatch(rel));
  }

  private mayMatch(rel: Rel): Rules {
    return this.all.filter(
      ({ roots, joinKinds, over }) =>
        (!roots || roots.includes(rel.kind)) &&
        (!joinKinds || !rel.is("Join") || joinKinds.includes(rel.node.joinKind)) &&
        (!over || rel.kind === "Extension" || rel.inputs.some(({ kind }) => over.includes(kind))),
    );
  }
}
