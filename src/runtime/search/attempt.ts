import type { Node, Rel } from "../algebra/rel.js";
import { emptyList, grown } from "../lists/short.js";
import type { Group } from "../memo/group.js";
import { JoinGroup } from "../memo/join-group.js";
import type { Chain } from "../model/chain.js";
import type { ChainOperator, LinkedEnforcer, LinkedModel, Physical } from "../model/link.js";
import type { Model } from "../model/model.js";
import type { Clause, PhysicalOperator } from "../model/operator.js";
import type { Match, Matches } from "../model/physicals.js";
import type { Property } from "../properties/property.js";
import { admits, meets } from "./admission.js";
import { comparePlans } from "./compare.js";
import type { Demand } from "./context.js";
import { Candidate, type Goal } from "./goal.js";
import type { Goals } from "./goals.js";
import type { GuidedGoals } from "./guide.js";
import { inputGoal } from "./requests.js";
import { mayStandUnder, type Stacks } from "./stacks.js";
import { chooseWithin } from "./tolerance.js";

/** A share of a cost that is more than its sums can lose to rounding. The last bits must not prune a tie. */
export const ROUNDING = 1e-12;

/** The search, as its parts see it. */
export interface Solver {
  readonly linked: LinkedModel;
  readonly model: Model;
  readonly goals: Goals;
  readonly stacks: Stacks | undefined;
  readonly guided: GuidedGoals;
  readonly prunes: boolean;
  /** The goal's winner. It may give up on one that costs more than `limit`. */
  solve(goal: Goal, limit?: number): Candidate | undefined;
  /** No plan for the goal costs less. It solves nothing to find out. */
  lowerBound(goal: Goal): number;
  /** False for a goal that will be needed in full anyway, as the lower bound of many others. */
  isWorthLimiting(goal: Goal): boolean;
}

/** One try at a goal: it turns the matches of operators into candidates, and keeps the best. */
export class Attempt implements Matches {
  /** Candidates that cost more cannot win. It stays infinite when pruning is off. */
  bound: number;
  best: Candidate | undefined = undefined;
  /** No plan that it has made or passed over costs less. */
  lowest = Infinity;
  /** How many matches it has priced. */
  priced = 0;
  /** All the candidates, where the log or a `prefer` needs them. */
  private readonly kept: Candidate[] | undefined;
  /** Under a tolerance: the candidates that tied with the best when they came. */
  private close: Candidate[] | undefined;
  // The operator whose rule is running, the expression that it looks at, and the least that its matches can cost.
  private operator!: PhysicalOperator;
  private position = 0;
  private floor = 0;
  private least = Infinity;

  constructor(
    private readonly solver: Solver,
    readonly goal: Goal,
  ) {
    const { slack } = solver.model.costs;
    this.bound = goal.limit * slack;
    this.close = slack > 1 ? emptyList() : undefined;
    goal.log &&= { candidates: [], refusals: [] };
    this.kept = goal.log?.candidates ?? (solver.model.costs.termCount === 0 ? [] : undefined);
  }

  /** `bound`, as the limit of another goal whose winner would be a candidate. */
  get limit(): number {
    return this.bound * (1 + ROUNDING);
  }

  /** Tries the enforcers of each property that is wanted. */
  enforce(enforcers: readonly LinkedEnforcer[]): void {
    for (const { property, value, existing } of this.goal.wanted) {
      if (existing) continue;
      for (const enforcer of enforcers) if (enforcer.enforces === property) this.enforceOne(enforcer, value);
    }
  }

  /** Those that lead back from another context, as a gather does. They seldom win, so they come last. */
  enforceDefaults(enforcers: readonly LinkedEnforcer[]): void {
    for (const enforcer of enforcers) {
      const demand = enforcer.impliedDemand;
      if (demand && !this.goal.demandOn(demand.property)) this.enforceOne(enforcer, demand.value);
    }
  }

  private enforceOne(enforcer: LinkedEnforcer, value: unknown): void {
    const { group, context, above } = this.goal;
    if (mayStandUnder(enforcer, above) && this.start(enforcer, 0, 0))
      enforcer.rule.match(this.solver.model, group, value, this, context);
  }

  /** Tries operators on the group's expression at a position. Their inputs cost at least `floor`. */
  implement(operators: readonly Physical[], node: Node, position: number, floor: number): void {
    for (const operator of operators) this.implementOne(operator, node, position, floor);
  }

  /** The result is a lower bound on the operator's plans for the expression, under further constraints too. */
  implementOne(operator: Physical, node: Node, position: number, floor: number): number {
    if (!this.start(operator, position, floor)) return Infinity;
    operator.rule.match(this.solver.model, this.goal.group, node, this, this.goal.context);
    return this.least;
  }

  implementChain(operator: ChainOperator, chain: Chain, position: number): void {
    if (this.start(operator, position, 0))
      operator.rule.match(this.solver.model, this.goal.group, chain, this, this.goal.context);
  }

  admits(operator: PhysicalOperator, wanted = this.goal.wanted): boolean {
    return admits(operator, wanted, this.goal.group, this.solver.model);
  }

  private start(operator: PhysicalOperator, position: number, floor: number): boolean {
    if (!this.admits(operator)) return false;
    this.operator = operator;
    this.position = position;
    this.floor = floor;
    this.least = Infinity;
    return true;
  }

  refuse(condition: number): void {
    this.goal.log?.refusals.push([this.operator, condition]);
  }

  add(match: Match, inputs: readonly Rel[]): void {
    const least = this.price(match, inputs as readonly Group[]);
    if (least < this.least) this.least = least;
    this.passOver(least);
  }

  /** Makes a candidate of a match, unless it cannot win. The result is the least that it can cost. */
  private price(match: Match, inputs: readonly Group[]): number {
    const { operator, solver, goal } = this;
    const { model } = solver;
    // Where joins are inlined the cost comes first: most matches lose on it, before any list of columns is built.
    // The formulas of other models are long.
    const checksFirst = goal.constraints.length > 0 && !solver.linked.inlinedJoins;
    if (checksFirst && !this.providesWanted(match)) return Infinity;
    this.priced++;
    const cost = operator.ownCost(model, match, goal.context);
    const own = model.costs.components.isValid(cost) ? model.costs.first(cost) : NaN;
    if (own + this.floor > this.bound) return own + this.floor;
    if (!checksFirst && !this.providesWanted(match)) return Infinity;
    const slots = operator.slotsOf(match);
    const goals = this.inputGoals(match, inputs, slots);
    if (!goals) return Infinity;
    if (Number.isNaN(own)) throw operator.invalidCost(model, match, goal.context, cost);
    if (solver.goals.contexts.isSpent && this.canDoWithout(goals)) return own + this.floor;
    // What an input costs tightens the limits of the rest. So first come those that are no joins, and then the last,
    // which is mostly the smaller.
    for (let turn = 2 * goals.length - 1; turn >= 0; turn--) {
      const i = turn % goals.length;
      const input = goals[i] as Goal;
      if (input.winner || input.group instanceof JoinGroup === turn >= goals.length) continue;
      const isDiscounted = operator.discounts[slots?.[i] ?? i];
      if (solver.solve(input, isDiscounted ? Infinity : this.limitFor(input, own, goals))) continue;
      if (input.state === "solved") return Infinity;
      const below = isDiscounted ? 0 : solver.lowerBound(input) + this.othersThan(input, goals);
      return own + Math.max(this.floor, below);
    }
    const candidate = new Candidate(model, goal, operator, match, cost, goals, this.position);
    this.consider(candidate);
    return candidate.first;
  }

  /** Past the budget, a goal that has some plan opens no more goals outside the plain context. */
  private canDoWithout(inputs: readonly Goal[]): boolean {
    const { plain } = this.solver.goals.contexts;
    const hasPlan = this.best !== undefined || this.bound < Infinity;
    return hasPlan && inputs.some(({ state, context }) => state === "new" && context !== plain);
  }

  private providesWanted(match: Match): boolean {
    const { goal } = this;
    const { model } = this.solver;
    for (const { property, value, impliedDemand } of this.operator.provisions) {
      const demand = goal.demandOn(property) ?? impliedDemand;
      if (demand && !meets(value?.(model, match, goal.context), demand, goal.group, model)) return false;
    }
    return true;
  }

  /** `undefined` if one of them plainly cannot be met. */
  private inputGoals(
    match: Match,
    inputs: readonly Group[],
    slots: readonly number[] | undefined,
  ): readonly Goal[] | undefined {
    const { operator, goal, solver } = this;
    let goals = emptyList<Goal>();
    for (let i = 0; i < inputs.length; i++) {
      const input = inputGoal(
        solver,
        goal,
        match,
        inputs[i] as Group,
        operator.requests[slots?.[i] ?? i] as readonly Clause[],
      );
      if (!input || (operator.enforces && this.needsNoEnforcer(input))) return undefined;
      goals = grown(goals, input);
    }
    if (goal.guide) return solver.guided.inputsOf(goal.guide, operator.name, goals);
    if (!operator.enforces || !solver.stacks) return goals;
    return [solver.stacks.inputOf(operator, goal, goals[0] as Goal)];
  }

  /** Whether what the running enforcer asks of its input is all that the enforcer would give. */
  private needsNoEnforcer(input: Goal): boolean {
    const { goal, operator, solver } = this;
    const property = operator.enforces as Property;
    const asked = input.demandOn(property) ?? operator.impliedDemand;
    const wanted = goal.demandOn(property) ?? operator.impliedDemand;
    return asked !== undefined && meets(asked.value, wanted as Demand, goal.group, solver.model);
  }

  /** The most that an input may cost in a candidate that can still win. */
  private limitFor(input: Goal, own: number, inputs: readonly Goal[]): number {
    if (this.bound === Infinity || !this.solver.isWorthLimiting(input)) return Infinity;
    return this.limit - own - this.othersThan(input, inputs);
  }

  /** The least that the other inputs add to one. */
  private othersThan(input: Goal, inputs: readonly Goal[]): number {
    let sum = 0;
    if (!this.operator.addsInputs) return sum;
    for (const other of inputs) if (other !== input) sum += this.solver.lowerBound(other);
    return sum;
  }

  /** Notes plans that were not made, since they would cost at least this much. */
  passOver(least: number): void {
    if (least < this.lowest) this.lowest = least;
  }

  /** Considers the winner of another goal whose plans serve this one. */
  adopt(other: Goal): void {
    const { solver } = this;
    this.consider(solver.solve(other, solver.isWorthLimiting(other) ? this.limit : Infinity));
    this.passOver(solver.lowerBound(other));
  }

  consider(candidate: Candidate | undefined): void {
    if (!candidate) return;
    const { model, linked, prunes } = this.solver;
    this.kept?.push(candidate);
    if (this.close && candidate.first <= this.bound) this.close = grown(this.close, candidate);
    if (this.best && comparePlans(model, candidate, this.best) >= 0) return;
    this.best = candidate;
    // An `inputs` clause adds up in another order than a bound does.
    if (prunes && !this.kept)
      this.bound = Math.min(
        this.bound,
        candidate.first * model.costs.slack * (linked.addsInputs ? 1 : 1 + ROUNDING),
      );
  }

  /** The winner, if there is one within the goal's limit. */
  finish(): Candidate | undefined {
    const { model } = this.solver;
    const { best, kept } = this;
    if (!best || best.first > this.goal.limit) return undefined;
    if (this.close) return chooseWithin(model, this.close);
    if (!kept || model.costs.termCount > 0) return best;
    return kept
      .sort((a, b) => comparePlans(model, a, b))
      .reduce((winner, candidate) =>
        model.costs.isCheaper(candidate.total, winner.total) ? candidate : winner,
      );
  }
}
