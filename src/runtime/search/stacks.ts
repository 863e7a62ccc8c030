import { concat, emptyList, grown } from "../lists/short.js";
import type { LinkedEnforcer, LinkedModel } from "../model/link.js";
import type { Model } from "../model/model.js";
import type { PhysicalOperator } from "../model/operator.js";
import type { Matches } from "../model/physicals.js";
import { admits } from "./admission.js";
import type { Candidate, Goal } from "./goal.js";
import type { Goals } from "./goals.js";

/** An enforcer stands once in a stack, and never directly under another for the same property. */
export function mayStandUnder(enforcer: PhysicalOperator, above: readonly PhysicalOperator[]): boolean {
  return above.length === 0 || (above.at(-1)?.enforces !== enforcer.enforces && !above.includes(enforcer));
}

function fitsUnder(plan: Candidate, above: readonly PhysicalOperator[]): boolean {
  for (let top = plan; top.operator.enforces; top = top.inputs[0]?.winner as Candidate)
    if (!mayStandUnder(top.operator, above)) return false;
  return true;
}

/**
 * The goals for plans on which enforcers stand, in a model whose enforcers may ask for what others give. A stack
 * matters only to a goal that could use an enforcer itself, and most cannot.
 */
export class Stacks implements Matches {
  private hasMatched = false;

  constructor(
    private readonly linked: LinkedModel,
    private readonly model: Model,
    private readonly goals: Goals,
  ) {}

  /** The goal like this one, for a plan under these enforcers. */
  under(goal: Goal, above: readonly PhysicalOperator[]): Goal {
    const { unstacked } = goal;
    const own = this.enforcersOf(goal);
    if (own.length === 0) return unstacked;
    for (const enforcer of own) if (mayStandUnder(enforcer, above)) return this.goals.under(unstacked, above);
    return this.goals.under(unstacked, this.linked.enforcers);
  }

  /** The goal for an enforcer's input. A plan that is known already serves, if the stack allows its enforcers. */
  inputOf(enforcer: PhysicalOperator, goal: Goal, input: Goal): Goal {
    if (this.enforcersOf(input).length === 0) return input;
    const above = concat(goal.above, [enforcer]);
    return input.winner && fitsUnder(input.winner, above) ? input : this.under(input, above);
  }

  /** The goal like this one whose plan starts with no enforcer. */
  bare(goal: Goal): Goal {
    return this.under(goal, this.linked.enforcers);
  }

  isBare(goal: Goal): boolean {
    return goal.above.length === this.linked.enforcers.length || this.enforcersOf(goal).length === 0;
  }

  /** Those that match, whatever stands above. */
  enforcersOf({ unstacked }: Goal): readonly LinkedEnforcer[] {
    if (unstacked.enforcers) return unstacked.enforcers;
    const { group, wanted, context } = unstacked;
    let matching = emptyList<LinkedEnforcer>();
    for (const enforcer of this.linked.enforcers) {
      const demand = unstacked.demandOn(enforcer.rule.enforces) ?? enforcer.impliedDemand;
      if (!demand || demand.existing || !admits(enforcer, wanted, group, this.model)) continue;
      this.hasMatched = false;
      enforcer.rule.match(this.model, group, demand.value, this, context);
      if (this.hasMatched) matching = grown(matching, enforcer);
    }
    return (unstacked.enforcers = matching);
  }

  add(): void {
    this.hasMatched = true;
  }

  refuse(): void {}
}
