import { same } from "../algebra/sameness.js";
import type { LinkedModel } from "../model/link.js";
import type { Model } from "../model/model.js";
import { type Phase, RuleIndex, type ScalarRule } from "../model/rules.js";
import type { Columns } from "../algebra/column.js";
import type { Scalar } from "../algebra/scalar.js";
import type { Rel } from "../algebra/rel.js";
import { KINDS, mapInputs, mapScalars } from "../algebra/operators.js";
import { mapOperands, sameScalar } from "../algebra/scalars/index.js";
import { behindBarriers } from "./barriers.js";
import { checkProduces, checkReads, type History } from "./history.js";
import { inputNeeds } from "./needed.js";
import { pruneFields } from "./prune-fields.js";
import { type Listed, listed, Shortlists } from "./shortlist.js";
import { bringsUnsupported, type Unsupported } from "./unsupported.js";

export interface PhaseRules {
  readonly phase: Phase;
  /** Its bit in `Rel.settled`. */
  readonly bit: number;
  readonly relational: Shortlists;
  readonly scalar: RuleIndex<Listed<ScalarRule<Model>>>;
  /** No scalar rule matches a bare column or literal. */
  readonly skipsLeaves: boolean;
  /** It can change only a query that has one of these kinds of operator, as in `Planning.kinds`. */
  readonly kinds: number;
  readonly unsupported: Unsupported;
}

export function phasesOf(linked: LinkedModel): readonly PhaseRules[] {
  return (["Unnest", "Simplify", "Prune"] as const).map((phase, i) => {
    const relational = new Shortlists(linked.rewrites.filter((rule) => rule.phase === phase));
    const scalar = new RuleIndex(linked.scalarRewrites.filter((rule) => rule.phase === phase).map(listed));
    const mayChange = (kind: string): boolean =>
      phase === "Prune" ||
      scalar.all.length > 0 ||
      relational.all.some(({ roots }) => roots?.includes(kind) ?? true);
    return {
      phase,
      bit: 1 << i,
      relational,
      scalar,
      skipsLeaves: scalar.for("Ref").length + scalar.for("Literal").length === 0,
      kinds: KINDS.reduce((bits, kind, at) => bits | (Number(mayChange(kind)) << at), 0),
      unsupported: linked.definition.unsupported ?? [],
    };
  });
}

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
  const run = (start: Rel, careful: boolean): Rel => {
    const passes = phases.map((rules) => new Pass(model, rules, history, careful));
    const watch = new Watch<Rel>(history);
    for (let round = 0, tree = start, smallest = Infinity; ; round++) {
      const before = tree;
      for (const pass of passes) if (pass.mayApply()) tree = pass.visit(tree, needed);
      if (tree === before) return tree;
      if (round < PATIENCE) continue;
      // A tree that is smaller than ever is making progress, however many rounds that takes.
      const size = sizeOf(tree);
      if (size < smallest) smallest = size;
      else watch.see(tree);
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
  private settledScalars: Set<Scalar> | undefined = undefined;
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

  /** Most queries have no subquery, and so nothing to unnest. */
  mayApply(): boolean {
    return (this.rules.kinds & this.model.planning.kinds) !== 0 || this.history.observer !== undefined;
  }

  visit(start: Rel, needed: Columns): Rel {
    start.place(needed);
    if (start.settled & this.rules.bit) return start;
    let watch: Watch<Rel> | undefined;
    const early = start.joinDepth > TALL ? this.fire(start, needed) : undefined;
    for (let rel = early ?? this.visitBelow(start), step = 0, oldest = start.id; ; step++) {
      // Giving way to an ever older node, as when joins are dropped one by one, cannot go on forever.
      if (rel.id < oldest) oldest = rel.id;
      else if (step >= PATIENCE) (watch ??= new Watch(this.history)).see(rel);
      const next = rel.settled & this.rules.bit ? undefined : this.fire(rel, needed);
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
    const { kind, node, inputs: before } = rel;
    if (before.length === 0) return rel;
    const needs = (rel.inputNeeds ??= inputNeeds(rel, rel.needed));
    let after: Rel[] | undefined;
    for (let i = 0; i < before.length; i++) {
      const input = this.visit(before[i] as Rel, needs[i] as Columns);
      if (i === 0 && rel.is("With")) rel.planning.ctes.set(rel.node.name, input);
      if (input !== before[i]) (after ??= before.slice())[i] = input;
    }
    if (!after) return rel;
    const inputs = after;
    let next = 0;
    const rebuilt = rel.planning.rel(mapInputs(node, () => inputs[next++] as Rel));
    rebuilt.place(rel.needed);
    // Under `Apply` and `With`, what one input needs depends on the other.
    if (kind !== "Apply" && kind !== "With") rebuilt.inputNeeds = needs;
    return rebuilt;
  }

  private visitScalars(rel: Rel): Rel {
    const node = rel.node;
    if (this.rules.scalar.all.length === 0 || rel.kind === "Scan") return rel;
    this.at = rel;
    const changed = mapScalars(node, this.scalarVisitor);
    if (changed === node) return rel;
    const rebuilt = rel.planning.rel(changed);
    rebuilt.place(rel.needed);
    return rebuilt;
  }

  private visitScalar(start: Scalar): Scalar {
    const { kind } = start;
    if (this.rules.skipsLeaves && (kind === "Ref" || kind === "Literal")) return start;
    const settled = (this.settledScalars ??= new Set());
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
    for (const { rule, apply } of this.rules.scalar.for(scalar.kind)) {
      const result = apply.call(rule, this.model, scalar);
      if (!result || sameScalar(result, scalar)) continue;
      this.history.record(rule, this.rules.phase, this.at, result, scalar);
      return result;
    }
    return undefined;
  }

  /** The first result that differs from `rel`, even once the rules have settled what is below its root. */
  private fire(rel: Rel, needed: Columns): Rel | undefined {
    this.history.observer?.sees?.(rel, this.rules.phase);
    const node = rel.node;
    for (const { rule, apply } of this.rules.relational.for(rel)) {
      rel.planning.matched = rel;
      const since = rel.planning.relCount;
      const result = apply.call(rule, this.model, rel, node);
      if (!result || same(result, rel) || bringsUnsupported(this.rules.unsupported, rel, result, since))
        continue;
      checkProduces(rule, rel, result);
      if (this.careful) checkReads(rule, rel, result);
      this.history.record(rule, this.rules.phase, rel, result);
      result.place(needed);
      const visited = result.settled & this.rules.bit ? result : this.visitBelow(result);
      if (visited === result || !same(visited, rel)) return visited;
    }
    const pruned =
      rel.is("Extension") && this.rules.phase === "Prune" ? pruneFields(rel, rel.node) : undefined;
    pruned?.place(needed);
    return pruned && this.visitBelow(pruned);
  }
}
