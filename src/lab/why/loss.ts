import type { Group } from "../../runtime/memo/group.js";
import { extractPlan } from "../../runtime/search/extract.js";
import { Forcing, goalsOf, isUseOf } from "../../runtime/search/force.js";
import type { Candidate, Goal } from "../../runtime/search/goal.js";
import { change } from "../view/change.js";
import { quantity, times } from "../view/quantity.js";
import type { Finding } from "./findings.js";
import { formulasOf } from "./formulas.js";
import type { Inquiry } from "./inquiry.js";
import { lacks } from "./memo.js";

const winnerOf = (goal: Goal): Candidate => goal.winner as Candidate;

/** How the best plan that uses a name loses to the chosen one; `undefined` if no plan uses it. */
export function lossOf(inquiry: Inquiry, name: string, forced: readonly string[]): Finding | undefined {
  const { search, root, plan, values, traced } = inquiry;
  const rival = new Forcing(search, [...forced, name]).force(root);
  if (!rival) return undefined;
  const goals = goalsOf(rival);
  const use = goals.map(winnerOf).find((candidate) => isUseOf(name, candidate)) as Candidate;
  const { node, objective } = extractPlan(search, search.model, rival, false);
  const dimensions = traced.planner.model.objective;
  const term = objective.findIndex((value, i) => value !== plan.objective[i]);
  const [theirs = 0, ours = 0] = [objective[term], plan.objective[term]];
  const show = (value: number): string => quantity(value, dimensions[term] ?? { bytes: 0, time: 0 });
  const factor = ours > 0 && theirs / ours >= 1.005 ? ` (${times(theirs / ours)})` : "";
  const share = ` than the chosen plan's ${show(ours)}${factor}`;
  const margin = plan.heuristic
    ? "the model's `prefer` ranks the best plan with it below the chosen one"
    : term < 0
      ? "the best plan with it costs just as much, and the operators' names break the tie"
      : `the best plan with it ${term > 0 ? `ties on cost, but in term ${term + 1} of the objective has` : "costs"} ${show(theirs - ours)} more${share}`;

  const enforcers = term === 0 && use.name === name ? addedEnforcers(inquiry, use, goals) : [];
  const ownCost = ({ own }: Candidate): number => search.model.costs.first(own);
  const reasons = enforcers.map(
    ([enforcer, why]) => `${why}, so the plan needs a ${enforcer.name}, for ${show(ownCost(enforcer))}`,
  );
  const wouldWin = enforcers.reduce((sum, [enforcer]) => sum + ownCost(enforcer), 0) > theirs - ours;
  const [cause, ...notes] = wouldWin ? [...reasons, margin] : [margin, ...reasons];
  return {
    cause: wouldWin ? "property" : "cost",
    text: cause as string,
    at: values.relation(use.match.self, use.match.node),
    place: use.name === name ? use.operator.rule.place : undefined,
    notes: [...notes, `what would change: ${change(plan, { ...plan, root: node })}`].map(
      (note) => note.charAt(0).toUpperCase() + note.slice(1),
    ),
    workings: use.name === name ? formulasOf(inquiry, use, false) : [],
  };
}

/** The enforcers directly above and below a use that the chosen plan does without, each with the reason for it. */
function addedEnforcers({ root }: Inquiry, use: Candidate, goals: readonly Goal[]): [Candidate, string][] {
  const chosen = goalsOf(root).map(winnerOf);
  const addedOn = (group: Group): Candidate[] =>
    goals
      .map(winnerOf)
      .filter((each) => each !== use && each.operator.enforces && each.match.self === group)
      .filter((each) => !chosen.some(({ name, match }) => name === each.name && match.self === group));
  const wanted = ({ operator: { enforces }, goal }: Candidate): string =>
    enforces?.describe(goal.wants(enforces)) ?? "";
  const above = addedOn(use.match.self as Group).map((each): [Candidate, string] => [
    each,
    `its rows are wanted ${wanted(each)}, and ${lacks(use.operator, each.operator.enforces?.name ?? "")}`,
  ]);
  const slots = use.operator.slotsOf(use.match);
  const below = use.inputs.flatMap(({ group }, i) =>
    addedOn(group).map((each): [Candidate, string] => [
      each,
      `it needs \`${use.operator.rule.inputs[slots?.[i] ?? i]}\` ${wanted(each)}`,
    ]),
  );
  return [...above, ...below];
}
