import { emptyList, grown } from "../lists/short.js";
import type { Group } from "../memo/group.js";
import type { Model } from "../model/model.js";
import type { Clause } from "../model/operator.js";
import type { Match } from "../model/physicals.js";
import { type Demand, SOME_VALUE } from "./context.js";
import type { Goal } from "./goal.js";
import type { Goals } from "./goals.js";

/**
 * The goal that an operator's clauses make for one of its inputs; `undefined` if that plainly cannot be met. Clauses
 * that only keep need no match.
 */
export function inputGoal(
  { goals, model }: { readonly goals: Goals; readonly model: Model },
  goal: Goal,
  match: Match | undefined,
  input: Group,
  clauses: readonly Clause[],
): Goal | undefined {
  let demands = emptyList<Demand>();
  for (const { kind, property, value, existing = false, impliedDemand } of clauses) {
    if (value) {
      const required = value(model, match as Match, goal.context);
      if (impliedDemand && kind === "require" && required === impliedDemand.value) continue;
      demands = grown(demands, { property, value: required, existing: kind === "require existing" });
      continue;
    }
    const demand = goal.demandOn(property) ?? (existing ? impliedDemand : undefined);
    if (!demand) continue;
    let kept = demand.value;
    if (property.toInput && kept !== SOME_VALUE) {
      kept = property.toInput(kept, goal.group, input);
      if (kept === undefined) return undefined;
    }
    const isSame = kept === demand.value && (demand.existing || !existing);
    demands = grown(
      demands,
      isSame ? demand : { property, value: kept, existing: demand.existing || existing },
    );
  }
  return demands.length === 0 ? goals.cheapest(input) : goals.request(input, demands);
}
