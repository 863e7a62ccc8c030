import { emptyList, grown } from "../lists/short.js";
import type { Group } from "../memo/group.js";
import type { Model } from "../model/model.js";
import type { Clause } from "../model/operator.js";
import type { Match } from "../model/physicals.js";
import type { Demand } from "../properties/property.js";
import type { Goal } from "./goal.js";
import type { Goals } from "./goals.js";

// What an operator's clauses ask of its inputs. A goal is `undefined` if it plainly cannot be met.

export function inputGoal(
  { goals, model }: { readonly goals: Goals; readonly model: Model },
  goal: Goal,
  match: Match,
  input: Group,
  clauses: readonly Clause[],
): Goal | undefined {
  let demands = emptyList<Demand>();
  for (const clause of clauses) {
    const { kind, property, value, existing, impliedDemand } = clause;
    if (value) {
      const required = value(model, match, goal.context);
      if (impliedDemand && kind === "require" && required === impliedDemand.value) continue;
      demands = grown(demands, { property, value: required, existing: kind === "require existing" });
      continue;
    }
    const demand = goal.demandOn(property) ?? (existing ? impliedDemand : undefined);
    if (!demand) continue;
    const kept = passedOn(demand, clause, goal.group, input);
    if (!kept) return undefined;
    demands = grown(demands, kept);
  }
  return demands.length === 0 ? goals.cheapest(input) : goals.request(input, demands);
}

/** The same for a goal with constraints, given the input's goal under none. */
export function constrainedInput(
  goals: Goals,
  goal: Goal,
  input: Goal,
  clauses: readonly Clause[],
): Goal | undefined {
  let constraints = emptyList<Demand>();
  for (const clause of clauses) {
    const demand = !clause.isContext && (clause.value ? input : goal).demandOn(clause.property);
    if (!demand) continue;
    const own = clause.value ? demand : passedOn(demand, clause, goal.group, input.group);
    if (!own) return undefined;
    constraints = grown(constraints, own);
  }
  if (constraints.length === input.constraints.length) return input;
  return goals.request(input.group, constraints, input.context);
}

/** What a `keep` makes of a demand on its operator. */
function passedOn(demand: Demand, { existing }: Clause, output: Group, input: Group): Demand | undefined {
  const { property } = demand;
  let { value } = demand;
  if (property.toInput) {
    value = property.toInput(value, output, input);
    if (value === undefined) return undefined;
  }
  if (value === demand.value && (demand.existing || !existing)) return demand;
  return { property, value, existing: demand.existing || existing };
}
