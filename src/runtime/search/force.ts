import type { Node, Rel } from "../algebra/rel.js";
import type { Group } from "../memo/group.js";
import { comparePlans } from "./compare.js";
import { Candidate, type Goal } from "./goal.js";
import type { Search } from "./search.js";

/** Whether a candidate is this operator, or implements an expression that this `explore` rule built. */
export function isUseOf(name: string, { operator, match }: Candidate): boolean {
  const isBuilt = (rel: Rel, node: Node | undefined): boolean =>
    (rel as Group).stored.some(
      (each) => each.node === node && each.builtBy.some((rule) => rule.name === name),
    );
  return (
    operator.name === name ||
    isBuilt(match.self, match.node) ||
    (operator.rule.details?.(match).absorbed ?? []).some(([rel, node]) => isBuilt(rel, node))
  );
}

/** The solved goals of a plan, in the order of its nodes: each before its inputs. */
export function goalsOf(root: Goal): Goal[] {
  const goals: Goal[] = [];
  const pending = [root];
  for (let goal = pending.pop(); goal; goal = pending.pop()) {
    goals.push(goal);
    pending.push(...(goal.winner as Candidate).inputs.toReversed());
  }
  return goals;
}

/**
 * The cheapest plans that use some operators or `explore` rules. It works on a finished search, which so pays nothing
 * for it: a candidate that does not use a name itself hands the duty to each of its inputs in turn. A set of names is
 * a mask of their positions.
 */
export class Forcing {
  private readonly known = new Map<Goal, Map<number, Goal | undefined>>();
  private readonly usesOfPlans = new Map<Candidate, number>();

  constructor(
    private readonly search: Search,
    private readonly names: readonly string[],
  ) {}

  /** A goal like this solved one, whose winner uses every name. */
  force(goal: Goal): Goal | undefined {
    return this.owing(goal, 2 ** this.names.length - 1);
  }

  private owing(goal: Goal, owed: number): Goal | undefined {
    if (owed === 0 || (this.usesOfPlan(goal.winner as Candidate) & owed) === owed) return goal;
    const known = this.known.get(goal) ?? new Map<number, Goal | undefined>();
    if (known.has(owed)) return known.get(owed);
    // Until it is found, a cycle of equivalent groups leads to no plan.
    this.known.set(goal, known.set(owed, undefined));
    const winner = this.cheapest(goal, owed);
    if (!winner) return undefined;
    const forced = goal.like(undefined, goal.above);
    forced.unstacked = goal.unstacked;
    forced.state = "solved";
    forced.winner = winner;
    known.set(owed, forced);
    return forced;
  }

  private cheapest(goal: Goal, owed: number): Candidate | undefined {
    const { model } = this.search;
    const isRanked = model.costs.termCount > 0;
    let best: Candidate | undefined;
    for (const free of this.search.examine(goal).candidates.sort((a, b) => comparePlans(model, a, b))) {
      if (best && isRanked && free.first > best.first) break;
      const plans = this.inputsOwing(free.inputs, owed & ~this.usesOf(free)).map(
        (inputs) =>
          new Candidate(model, free.goal, free.operator, free.match, free.own, inputs, free.position),
      );
      // Of an equivalent group, the log has the winner alone.
      const other = free.goal.group !== goal.group && free.goal.winner && this.owing(free.goal, owed)?.winner;
      for (const plan of other ? [...plans, other] : plans) {
        if (
          !best ||
          (isRanked ? comparePlans(model, plan, best) < 0 : model.costs.isCheaper(plan.total, best.total))
        )
          best = plan;
      }
    }
    return best;
  }

  /** Every way to share the names among the inputs. */
  private inputsOwing(inputs: readonly Goal[], owed: number): (readonly Goal[])[] {
    if (owed === 0) return [inputs];
    const [first, ...rest] = inputs;
    const ways: (readonly Goal[])[] = [];
    for (let share = owed; first && share >= (rest.length > 0 ? 0 : owed); share--) {
      const forced = (share & owed) === share && this.owing(first, share);
      if (forced) for (const others of this.inputsOwing(rest, owed - share)) ways.push([forced, ...others]);
    }
    return ways;
  }

  private usesOf(candidate: Candidate): number {
    return this.names.reduce((mask, name, at) => mask | (Number(isUseOf(name, candidate)) << at), 0);
  }

  private usesOfPlan(root: Candidate): number {
    let mask = this.usesOfPlans.get(root);
    if (mask === undefined) {
      mask = this.usesOf(root);
      for (const { winner } of root.inputs) mask |= this.usesOfPlan(winner as Candidate);
      this.usesOfPlans.set(root, mask);
    }
    return mask;
  }
}
