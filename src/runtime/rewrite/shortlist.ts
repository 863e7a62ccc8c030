import { type JoinKind, KINDS } from "../algebra/operators.js";
import type { Rel } from "../algebra/rel.js";
import type { Scalar } from "../algebra/scalar.js";
import type { Model } from "../model/model.js";
import type { RewriteRule, ScalarRule } from "../model/rules.js";

/**
 * The few rules that may match each sort of subject. The lists lie end to end in one array, each closed by
 * `undefined`: a query reads most of them just once, and would wait for memory at each pointer on the way.
 */
class Shortlists<R extends RewriteRule<Model> | ScalarRule<Model>> {
  readonly rules: (R | undefined)[] = [undefined];
  /** Their `apply`s, none of which reads `this`. */
  readonly applies: (R["apply"] | undefined)[] = [undefined];

  constructor(readonly all: readonly R[]) {}

  /** Adds a list, and returns its start, which is never 0. */
  protected add(mayMatch: (rule: R) => boolean): number {
    const start = this.rules.length;
    for (const rule of [...this.all.filter(mayMatch), undefined]) {
      this.rules.push(rule);
      this.applies.push(rule?.apply);
    }
    return start;
  }
}

export class ScalarShortlists extends Shortlists<ScalarRule<Model>> {
  private readonly starts = new Map<Scalar["kind"], number>();

  startFor(kind: Scalar["kind"]): number {
    return this.starts.get(kind) ?? this.addFor(kind);
  }

  private addFor(kind: Scalar["kind"]): number {
    const start = this.add(({ roots }) => roots?.includes(kind) ?? true);
    this.starts.set(kind, start);
    return start;
  }
}

/** As a root, each kind of join but the commonest counts as one more kind of operator. */
const JOINS: Readonly<Record<Exclude<JoinKind, "Inner">, number>> = {
  Left: 0,
  Full: 1,
  Single: 2,
  Semi: 3,
  Anti: 4,
  Mark: 5,
};
/** An input has a kind, or is not there. */
const INPUT_KINDS = KINDS.length + 1;

/** They go by a relation's outline: its kind, its kind of join, and its inputs' kinds. */
export class RelationShortlists extends Shortlists<RewriteRule<Model>> {
  private readonly starts = new Int32Array((KINDS.length + Object.keys(JOINS).length) * INPUT_KINDS ** 2);

  startFor(rel: Rel): number {
    const joinKind = rel.is("Join") ? rel.node.joinKind : "Inner";
    let outline = joinKind === "Inner" ? rel.kindIndex : KINDS.length + JOINS[joinKind];
    // A declared operator may have any number of inputs.
    const count = rel.kind === "Extension" ? 0 : rel.inputs.length;
    for (let at = 1; at >= 0; at--)
      outline = outline * INPUT_KINDS + (at < count ? (rel.inputs[at] as Rel).kindIndex + 1 : 0);
    return (this.starts[outline] ||= this.addFor(rel));
  }

  private addFor(rel: Rel): number {
    return this.add(
      ({ roots, joinKinds, over }) =>
        (!roots || roots.includes(rel.kind)) &&
        (!joinKinds || !rel.is("Join") || joinKinds.includes(rel.node.joinKind)) &&
        (!over || rel.kind === "Extension" || rel.inputs.some(({ kind }) => over.includes(kind))),
    );
  }
}
