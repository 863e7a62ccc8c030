import { sort } from "../lists/short.js";
import { type JoinSpace, mayMatchIn } from "../memo/join-group.js";
import type { Physical } from "../model/link.js";
import type { Model } from "../model/model.js";
import type { CostFormula } from "../model/physicals.js";
import type { Cost } from "../physical.js";
import type { Demand } from "../properties/property.js";
import { admits } from "./admission.js";
import type { Solver } from "./attempt.js";
import type { GoalContext } from "./context.js";
import type { Goal } from "./goal.js";
import type { SideCosts } from "./side-costs.js";

/** A join operator that may serve one context, with the costs of each side whose cheapest plan it cannot undercut. */
export interface Algorithm {
  readonly operator: Physical;
  readonly left: SideCosts | undefined;
  readonly right: SideCosts | undefined;
  /** It requires a constraint, such as an order, and so opens goals that are best given a tight limit. */
  readonly isDemanding: boolean;
  /** Its `atLeast`, and where that writes. */
  readonly leastInputs: CostFormula<Model>["leastInputs"];
  readonly leastOwn: CostFormula<Model>["leastOwn"];
  readonly ownCost: Cost;
}

/** How one region may be joined in one context. */
export interface Algorithms {
  /** The undemanding first. */
  readonly list: readonly Algorithm[];
  /** Each pays for all of a side that is itself a join, so that such a side bounds them with no formula. */
  readonly payForJoins: boolean;
}

export function algorithmsFor(
  { linked, model, goals }: Solver,
  space: JoinSpace,
  { context, group }: Goal,
  costsIn: (context: GoalContext) => SideCosts,
): Algorithms {
  /** `undefined` for a side that gives no bound. An `atLeast` takes each side with just what is kept from it. */
  const costsFor = (operator: Physical, side: number): SideCosts | undefined => {
    const isDeclared = operator.bounds?.leastInputs !== undefined;
    if (operator.discounts[side] && !isDeclared) return undefined;
    const demands: Demand[] = [];
    for (const { property, value, isContext } of operator.requests[side] ?? []) {
      if (!isContext) continue;
      const kept = value ? undefined : context.demands.find((demand) => demand.property === property);
      if ((value && !isDeclared) || (kept && property.toInput)) return undefined;
      if (kept) demands.push(kept);
    }
    return costsIn(goals.contexts.of(demands, group));
  };
  const list = linked.binaryJoins
    .filter((operator) => admits(operator, context) && mayMatchIn(space, operator.rule))
    .map((operator) => ({
      operator,
      left: costsFor(operator, 0),
      right: costsFor(operator, 1),
      isDemanding: operator.requests.some((clauses) =>
        clauses.some(({ value, isContext }) => value && !isContext),
      ),
      leastInputs: operator.bounds?.leastInputs,
      leastOwn: operator.bounds?.leastOwn,
      ownCost: model.costs.components.zero(),
    }));
  const pays = ({ operator, left, right, leastInputs }: Algorithm): unknown =>
    leastInputs ? linked.definition.paysForJoins?.includes(operator.name) : left && right;
  return {
    list: sort(list, (a, b) => Number(a.isDemanding) - Number(b.isDemanding)),
    payForJoins: context.demands.length === 0 && list.every(pays),
  };
}
