import { concat, grown } from "../lists/short.js";
import { Trie } from "../lists/trie.js";
import type { PhysicalOperator } from "../model/operator.js";
import type { Candidate, Goal } from "./goal.js";
import type { Matcher } from "./matcher.js";

/** Enforcers that stand on each other, the lowest last. Equal stacks are one list. */
type Stack = readonly PhysicalOperator[];

/** An enforcer stands once in a stack, and never directly under another for the same property. */
export function mayStandUnder(enforcer: PhysicalOperator, above: Stack): boolean {
  return above.length === 0 || (above.at(-1)?.enforces !== enforcer.enforces && !above.includes(enforcer));
}

function fitsUnder(plan: Candidate, above: Stack): boolean {
  for (let top = plan; top.operator.enforces; top = top.inputs[0]?.winner as Candidate)
    if (!mayStandUnder(top.operator, above)) return false;
  return true;
}

/**
 * The goals for plans on which enforcers stand, in a model whose enforcers may ask for what others give. A stack
 * matters only to a goal that could use an enforcer itself, and most cannot.
 */
export class Stacks {
  private readonly taller = new Trie<Stack>();

  constructor(
    /** All the model's enforcers: a goal under these can use none itself. */
    private readonly all: Stack,
    private readonly matcher: Matcher,
  ) {}

  /** The goal like this one, for a plan under these enforcers. */
  under(goal: Goal, above: Stack): Goal {
    for (const { operator } of this.matcher.enforcing(goal))
      if (mayStandUnder(operator, above)) return exactlyUnder(goal.unstacked, above);
    return this.bare(goal);
  }

  /** The goal for an enforcer's input. A plan that is known already serves, if the stack allows its enforcers. */
  inputOf(enforcer: PhysicalOperator, goal: Goal, input: Goal): Goal {
    if (this.matcher.enforcing(input).length === 0) return input;
    const above = (this.taller.at(goal.above).at(enforcer).value ??= concat(goal.above, [enforcer]));
    return input.winner && fitsUnder(input.winner, above) ? input : this.under(input, above);
  }

  /** The goal like this one whose plan starts with no enforcer. */
  bare(goal: Goal): Goal {
    return this.matcher.enforcing(goal).length === 0
      ? goal.unstacked
      : exactlyUnder(goal.unstacked, this.all);
  }

  isBare(goal: Goal): boolean {
    return goal.above.length === this.all.length || this.matcher.enforcing(goal).length === 0;
  }
}

function exactlyUnder(unstacked: Goal, above: Stack): Goal {
  const known = findUnder(unstacked, above);
  if (known) return known;
  const { weaker } = unstacked;
  const goal = unstacked.like(undefined, above);
  goal.unstacked = unstacked;
  goal.weaker = weaker && (findUnder(weaker, above) ?? weaker);
  unstacked.stacked = grown(unstacked.stacked, goal);
  return goal;
}

function findUnder({ stacked }: Goal, above: Stack): Goal | undefined {
  for (const goal of stacked) if (goal.above === above) return goal;
  return undefined;
}
