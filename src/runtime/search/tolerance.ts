import { JoinGroup } from "../memo/join-group.js";
import type { Model } from "../model/model.js";
import { comparePlans } from "./compare.js";
import type { Candidate, Goal } from "./goal.js";

/** Sums of the same terms in another order differ by less. */
const ROUNDING = 1 + 1e-10;

/**
 * The winner under a tolerance: of the plans that tie for the first term, those that tie for the second, and of those
 * the cheapest. Where that leaves several, the one that joins a later table last wins, as it would come first from a
 * planner that adds tables in order.
 */
export function chooseWithin(model: Model, plans: readonly Candidate[]): Candidate | undefined {
  if (plans.length === 1) return plans[0];
  const { slack } = model.costs;
  let first = Infinity;
  let second = Infinity;
  let cheapest = Infinity;
  for (const plan of plans) first = Math.min(first, plan.first);
  for (const plan of plans) if (plan.first <= slack * first) second = Math.min(second, plan.second);
  for (const plan of plans) if (plan.second <= slack * second) cheapest = Math.min(cheapest, plan.first);
  const most = Math.min(slack * first, ROUNDING * cheapest);
  let winner: Candidate | undefined;
  for (const plan of plans) {
    if (plan.first > most || plan.second > slack * second) continue;
    if (!winner || (lastTable(winner) - lastTable(plan) || comparePlans(model, plan, winner)) < 0)
      winner = plan;
  }
  return winner;
}

/** The place among its region's leaves of the one that a join adds, or -1. */
function lastTable({ goal: { group }, inputs }: Candidate): number {
  if (!(group instanceof JoinGroup)) return -1;
  let at = -1;
  for (let i = inputs.length - 1; i >= 0 && at < 0; i--)
    at = group.space.leaves.indexOf((inputs[i] as Goal).group);
  return at;
}
