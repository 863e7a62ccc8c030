import { ColumnSet } from "../algebra/column-set.js";
import type { Columns } from "../algebra/column.js";
import { KINDS, mapScalars } from "../algebra/operators.js";
import { kindBits, type Rel } from "../algebra/rel.js";
import { same } from "../algebra/sameness.js";
import type { Scalar } from "../algebra/scalar.js";
import { mapOperands, sameScalar } from "../algebra/scalars/index.js";
import { IdentitySet } from "../lists/identity-set.js";
import type { LinkedModel } from "../model/link.js";
import type { Model } from "../model/model.js";
import type { Phase, RewriteRule, ScalarRule } from "../model/rules.js";
import { behindBarriers } from "./barriers.js";
import { checkProduces, checkReads, type History } from "./history.js";
import { wantedOfInput } from "./needed.js";
import { pruneFields } from "./prune-fields.js";
import { RelationShortlists, ScalarShortlists } from "./shortlist.js";
import { bringsUnsupported, type Unsupported } from "./unsupported.js";

export interface PhaseRules {
  readonly phase: Phase;
  /** Its bit in `Rel.settled`. */
  readonly bit: number;
  readonly relational: RelationShortlists;
  readonly scalar: ScalarShortlists;
  /** No scalar rule matches a bare column or literal. */
  readonly skipsLeaves: boolean;
  /** It can change only a tree that has one of these kinds of operator, as in `Rel.kinds`. */
  readonly kinds: number;
  readonly unsupported: Unsupported;
}

export function phasesOf(linked: LinkedModel): readonly PhaseRules[] {
  return (["Unnest", "Simplify", "Prune"] as const).map((phase, i) => {
    const relational = new RelationShortlists(linked.rewrites.filter((rule) => rule.phase === phase));
    const scalar = new ScalarShortlists(linked.scalarRewrites.filter((rule) => rule.phase === phase));
    const mayChange = (kind: string): boolean =>
      phase === "Prune" ||
      scalar.all.length > 0 ||
      relational.all.some(({ roots }) => roots?.includes(kind) ?? true);
    return {
      phase,
      bit: 1 << i,
      relational,
      scalar,
      skipsLeaves: scalar.all.every(({ roots }) =>
        roots?.every((kind) => kind !== "Ref" && kind !== "Literal"),
      ),
      kinds: kindBits(KINDS.filter(mayChange)),
      unsupported: linked.definition.unsupported ?? [],
    };
  });
}

const ALL_KINDS = kindBits(KINDS);

/** Looking for a repeat costs time, so it starts only after this many steps in one place. */
const PATIENCE = 12;
const MOST_STEPS = 500;
/** How much deeper than its size a tree may grow. Only rules that keep wrapping their own result get there. */
const HEADROOM = 600;

/**
 * Above this many joins, rules get a look at a join before its inputs too. Conditions then sink through the
 * whole stack at once. Bottom-up, each join's would sink alone and rebuild all below it, in cubic time.
 */
const TALL = 32;

function isTall(rel: Rel, joins: number): boolean {
  if (joins < 0) return true;
  if (!rel.is("Join") || rel.leafCount <= joins) return false;
  return isTall(rel.node.left, joins - 1) || isTall(rel.node.right, joins - 1);
}

/** Watches the successive forms of one tree for a loop. */
class Watch<T extends Rel | Scalar> {
  private readonly seen: { readonly form: T; readonly firing: number }[] = [];

  constructor(private readonly history: History) {}

  see(form: T): void {
    this.history.checkSize(form);
    const earlier = this.seen.find((step) => same(step.form, form));
    if (earlier) throw this.history.loop(earlier.firing);
    if (this.seen.push({ form, firing: this.history.fired.length }) > MOST_STEPS)
      throw this.history.endless();
  }
}

/** Runs the phases in order, again and again, until none changes the tree. */
export function rewrite(
  model: Model,
  phases: readonly PhaseRules[],
  history: History,
  root: Rel,
  needed: Columns,
): Rel {
  const wanted = ColumnSet.of(needed);
  const run = (start: Rel, careful: boolean): Rel => {
    const passes = phases.map((rules) => new Pass(model, rules, history, careful));
    let watch: Watch<Rel> | undefined;
    for (let round = 0, tree = start, smallest = Infinity; ; round++) {
      const before = tree;
      for (const pass of passes) if (pass.mayApply(model.planning.kinds)) tree = pass.visit(tree, wanted);
      if (tree === before) return tree;
      if (round < PATIENCE) continue;
      // A tree that is smaller than ever is making progress, however many rounds that takes.
      const size = sizeOf(tree);
      if (size < smallest) smallest = size;
      else (watch ??= new Watch(history)).see(tree);
    }
  };
  return behindBarriers(root, (start) => {
    const result = run(start, false);
    // Finding who left a column dangling takes a check at every firing, so that waits until there is one.
    return result.free.length > 0 && start.free.length === 0 ? run(start, true) : result;
  });
}

function sizeOf(rel: Rel): number {
  return rel.inputs.reduce((size, input) => size + sizeOf(input), 1);
}

/** One phase: bottom-up, rules by name, to a fixpoint. */
class Pass {
  private settledScalars: IdentitySet<Scalar> | undefined = undefined;
  private readonly scalarVisitor = this.visitScalar.bind(this);
  private at!: Rel;
  private depth = 0;
  private readonly deepest: number;

  constructor(
    private readonly model: Model,
    private readonly rules: PhaseRules,
    private readonly history: History,
    private readonly careful: boolean,
  ) {
    this.deepest = Math.min(model.planning.relCount, 1_500) + HEADROOM;
  }

  /** Most trees have no subquery, and so nothing to unnest. */
  mayApply(kinds: number): boolean {
    return (kinds & this.rules.kinds) !== 0 || this.history.observer !== undefined;
  }

  visit(start: Rel, needed: ColumnSet): Rel {
    start.place(needed);
    if (start.settled & this.rules.bit) return start;
    if (this.rules.kinds !== ALL_KINDS && !this.mayApply(start.kinds)) return start;
    let watch: Watch<Rel> | undefined;
    const early = start.planning.relCount > 2 * TALL && isTall(start, TALL) ? this.fire(start) : undefined;
    for (let rel = early ?? this.visitBelow(start), step = 0, oldest = start.id; ; step++) {
      // Giving way to an ever older node, as when joins are dropped one by one, cannot go on forever.
      if (rel.id < oldest) oldest = rel.id;
      else if (step >= PATIENCE) (watch ??= new Watch(this.history)).see(rel);
      const next = rel.settled & this.rules.bit ? undefined : this.fire(rel);
      if (!next) {
        rel.settled |= this.rules.bit;
        return rel;
      }
      rel = next;
    }
  }

  private visitBelow(rel: Rel): Rel {
    this.descend();
    const visited = this.visitScalars(this.visitInputs(rel));
    this.depth--;
    return visited;
  }

  private descend(): void {
    if (++this.depth > this.deepest) throw this.history.endless();
  }

  private visitInputs(rel: Rel): Rel {
    const before = rel.inputs;
    let after: Rel[] | undefined;
    for (let i = 0; i < before.length; i++) {
      const input = this.visit(before[i] as Rel, wantedOfInput(rel, i));
      if (i === 0 && rel.is("With")) rel.planning.ctes.set(rel.node.name, input);
      if (input !== before[i]) (after ??= before.slice())[i] = input;
    }
    return after ? rel.over(after) : rel;
  }

  private visitScalars(rel: Rel): Rel {
    const node = rel.node;
    if (this.rules.scalar.all.length === 0 || rel.kind === "Scan") return rel;
    this.at = rel;
    const changed = mapScalars(node, this.scalarVisitor);
    if (changed === node) return rel;
    const rebuilt = rel.planning.rel(changed);
    rebuilt.place(rel.neededSet);
    return rebuilt;
  }

  private visitScalar(start: Scalar): Scalar {
    const { kind } = start;
    if (this.rules.skipsLeaves && (kind === "Ref" || kind === "Literal")) return start;
    const settled = (this.settledScalars ??= new IdentitySet());
    let watch: Watch<Scalar> | undefined;
    for (let scalar = start, step = 0; ; step++) {
      if (settled.has(scalar)) return scalar;
      this.descend();
      scalar = mapOperands(scalar, this.scalarVisitor);
      this.depth--;
      if (step >= PATIENCE) (watch ??= new Watch(this.history)).see(scalar);
      const next = this.fireScalar(scalar);
      if (!next) {
        settled.add(scalar);
        return scalar;
      }
      scalar = next;
    }
  }

  private fireScalar(scalar: Scalar): Scalar | undefined {
    const lists = this.rules.scalar;
    for (let at = lists.startFor(scalar.kind), apply; (apply = lists.applies[at]); at++) {
      const result = apply(this.model, scalar);
      if (!result || sameScalar(result, scalar)) continue;
      this.history.record(lists.rules[at] as ScalarRule<Model>, this.rules.phase, this.at, result, scalar);
      return result;
    }
    return undefined;
  }

  /** The first result that differs from `rel`, even once the rules have settled what is below its root. */
  private fire(rel: Rel): Rel | undefined {
    this.history.observer?.sees?.(rel, this.rules.phase);
    const { node, planning } = rel;
    const lists = this.rules.relational;
    planning.matched = rel;
    for (let at = lists.startFor(rel), apply; (apply = lists.applies[at]); at++) {
      const since = planning.relCount;
      const result = apply(this.model, rel, node);
      const accepted = result && this.accept(lists.rules[at] as RewriteRule<Model>, rel, result, since);
      if (accepted) return accepted;
    }
    const pruned =
      rel.is("Extension") && this.rules.phase === "Prune" ? pruneFields(rel, rel.node) : undefined;
    pruned?.place(rel.neededSet);
    return pruned && this.visitBelow(pruned);
  }

  /** A rule's result, settled below its root, unless it is no change. The rule built the relations from `since` on. */
  private accept(rule: RewriteRule<Model>, rel: Rel, result: Rel, since: number): Rel | undefined {
    const { unsupported, phase, bit } = this.rules;
    if (same(result, rel) || bringsUnsupported(unsupported, rel, result, since)) return undefined;
    checkProduces(rule, rel, result);
    if (this.careful) checkReads(rule, rel, result);
    this.history.record(rule, phase, rel, result);
    result.place(rel.neededSet);
    const visited = result.settled & bit ? result : this.visitBelow(result);
    rel.planning.matched = rel;
    return visited === result || !same(visited, rel) ? visited : undefined;
  }
}
