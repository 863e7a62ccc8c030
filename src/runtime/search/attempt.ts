import type { Node } from "../algebra/rel.js";
import { emptyList, grown } from "../lists/short.js";
import type { Group } from "../memo/group.js";
import { JoinGroup } from "../memo/join-group.js";
import type { LinkedModel, Physical } from "../model/link.js";
import type { Model } from "../model/model.js";
import type { Clause, PhysicalOperator } from "../model/operator.js";
import type { Demand, Property } from "../properties/property.js";
import { admits, meets } from "./admission.js";
import { comparePlans } from "./compare.js";
import { Candidate, type Goal, type PhysicalExpression } from "./goal.js";
import type { Goals } from "./goals.js";
import type { GuidedGoals } from "./guide.js";
import type { Matcher } from "./matcher.js";
import { constrainedInput, inputGoal } from "./requests.js";
import { mayStandUnder, type Stacks } from "./stacks.js";
import { chooseWithin } from "./tolerance.js";

/** A share of a cost that is more than its sums can lose to rounding. The last bits must not prune a tie. */
export const ROUNDING = 1e-12;

/** The search, as its parts see it. */
export interface Solver {
  readonly linked: LinkedModel;
  readonly model: Model;
  readonly goals: Goals;
  readonly matcher: Matcher;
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
export class Attempt {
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

  constructor(
    private readonly solver: Solver,
    readonly goal: Goal,
  ) {
    const { slack } = solver.model.costs;
    this.bound = goal.limit * slack;
    this.close = slack > 1 ? emptyList() : undefined;
    if (goal.log) [goal.log, goal.enforcing] = [{ candidates: [], refusals: [] }, undefined];
    this.kept = goal.log?.candidates ?? (solver.model.costs.termCount === 0 ? [] : undefined);
  }

  /** `bound`, as the limit of another goal whose winner would be a candidate. */
  get limit(): number {
    return this.bound * (1 + ROUNDING);
  }

  /** Tries the enforcers of what is wanted, or else those that lead back to a default, as a gather does. */
  enforce(ofDefaults: boolean): void {
    const { goal } = this;
    for (const expression of this.solver.matcher.enforcing(goal)) {
      const { operator } = expression;
      const isDefault = goal.demandOn(operator.enforces as Property) === undefined;
      if (isDefault === ofDefaults && mayStandUnder(operator, goal.above))
        this.passOver(this.priceOne(expression, 0));
    }
  }

  /** Tries operators on the group's expression at a position. Their inputs cost at least `floor`. */
  implement(operators: readonly Physical[], node: Node, position: number, floor: number): void {
    for (const operator of operators) this.implementOne(operator, node, position, floor);
  }

  implementOne(operator: Physical, node: Node, position: number, floor: number): void {
    const { goal } = this;
    if (admits(operator, goal)) this.price(this.solver.matcher.ofNode(operator, goal, node, position), floor);
  }

  /** The result is a lower bound on their plans, under further constraints too. */
  price(expressions: readonly PhysicalExpression[], floor: number): number {
    let least = Infinity;
    for (const expression of expressions)
      if (admits(expression.operator, this.goal)) least = Math.min(least, this.priceOne(expression, floor));
    this.passOver(least);
    return least;
  }

  /** Makes a candidate of a match, unless it cannot win. The result is the least that it can cost. */
  private priceOne(expression: PhysicalExpression, floor: number): number {
    const { solver, goal } = this;
    const { model } = solver;
    const { operator, match } = expression;
    // Where joins are inlined the cost comes first: most matches lose on it, before any list of columns is built.
    // The formulas of other models are long.
    const checksFirst = !solver.linked.inlinedJoins;
    if (checksFirst && !this.meetsConstraints(expression)) return Infinity;
    this.priced++;
    if (!expression.cost) {
      expression.cost = operator.ownCost(model, match, goal.context);
      if (model.costs.components.isValid(expression.cost))
        expression.own = model.costs.first(expression.cost);
    }
    const { cost, own } = expression;
    if (own + floor > this.bound) return own + floor;
    if (!checksFirst && !this.meetsConstraints(expression)) return Infinity;
    const slots = operator.slotsOf(match);
    const goals = this.inputGoals(expression, slots);
    if (!goals) return Infinity;
    if (Number.isNaN(own)) throw operator.invalidCost(model, match, goal.context, cost);
    if (solver.goals.contexts.isSpent && this.canDoWithout(goals)) return own + floor;
    // What an input costs tightens the limits of the rest. So first come those that are no joins, and then the last,
    // which is mostly the smaller.
    for (let turn = 2 * goals.length - 1; turn >= 0; turn--) {
      const i = turn % goals.length;
      const input = goals[i] as Goal;
      if (input.winner || input.group instanceof JoinGroup === turn >= goals.length) continue;
      const isDiscounted = operator.discounts[slots?.[i] ?? i];
      if (solver.solve(input, isDiscounted ? Infinity : this.limitFor(input, expression, goals))) continue;
      if (input.state === "solved") return Infinity;
      const below = isDiscounted ? 0 : solver.lowerBound(input) + this.othersThan(input, operator, goals);
      return own + Math.max(floor, below);
    }
    if (operator.addsInputs) {
      let below = 0;
      for (const { winner } of goals) below += (winner as Candidate).first;
      if (own + below > this.bound) return own + below;
    }
    const candidate = new Candidate(model, goal, operator, match, cost, goals, expression.position);
    this.consider(candidate);
    return candidate.first;
  }

  /** Past the budget, a goal that has some plan opens no more goals outside the plain context. */
  private canDoWithout(inputs: readonly Goal[]): boolean {
    const { plain } = this.solver.goals.contexts;
    const hasPlan = this.best !== undefined || this.bound < Infinity;
    return hasPlan && inputs.some(({ state, context }) => state === "new" && context !== plain);
  }

  private meetsConstraints({ operator, match }: PhysicalExpression): boolean {
    const { goal } = this;
    const { model } = this.solver;
    for (const demand of goal.constraints) {
      const provided = operator.outputClause(demand.property)?.value;
      if (provided && !meets(provided(model, match, goal.context), demand, goal.group, model)) return false;
    }
    return true;
  }

  /** `undefined` if one of them plainly cannot be met. */
  private inputGoals(
    expression: PhysicalExpression,
    slots: readonly number[] | undefined,
  ): readonly Goal[] | undefined {
    const { goal, solver } = this;
    const { operator } = expression;
    if (expression.inputGoals === undefined) expression.inputGoals = this.requestInputs(expression, slots);
    let goals = expression.inputGoals;
    if (!goals) return undefined;
    for (let i = 0; i < goals.length && expression.goal.constraints.length < goal.constraints.length; i++) {
      const clauses = operator.requests[slots?.[i] ?? i] as readonly Clause[];
      const input = constrainedInput(solver.goals, goal, goals[i] as Goal, clauses);
      if (!input) return undefined;
      if (input !== goals[i]) goals = goals.length === 1 ? [input] : goals.with(i, input);
    }
    if (goal.guide) return solver.guided.inputsOf(goal.guide, operator.name, goals);
    if (!operator.enforces || !solver.stacks) return goals;
    return [solver.stacks.inputOf(operator, goal, goals[0] as Goal)];
  }

  private requestInputs(
    { goal, operator, match, inputs }: PhysicalExpression,
    slots: readonly number[] | undefined,
  ): readonly Goal[] | null {
    let goals = emptyList<Goal>();
    for (let i = 0; i < inputs.length; i++) {
      const clauses = operator.requests[slots?.[i] ?? i] as readonly Clause[];
      const input = inputGoal(this.solver, goal, match, inputs[i] as Group, clauses);
      if (!input || (operator.enforces && this.needsNoEnforcer(operator, input))) return null;
      goals = grown(goals, input);
    }
    return goals;
  }

  /** Whether what an enforcer asks of its input is all that the enforcer would give. */
  private needsNoEnforcer({ enforces, impliedDemand }: PhysicalOperator, input: Goal): boolean {
    const { goal, solver } = this;
    const asked = input.demandOn(enforces as Property) ?? impliedDemand;
    const wanted = goal.demandOn(enforces as Property) ?? impliedDemand;
    return asked !== undefined && meets(asked.value, wanted as Demand, goal.group, solver.model);
  }

  /** The most that an input may cost in a candidate that can still win. */
  private limitFor(input: Goal, { operator, own }: PhysicalExpression, inputs: readonly Goal[]): number {
    if (this.bound === Infinity || !this.solver.isWorthLimiting(input)) return Infinity;
    return this.limit - own - this.othersThan(input, operator, inputs);
  }

  /** The least that the other inputs add to one. */
  private othersThan(input: Goal, { addsInputs }: PhysicalOperator, inputs: readonly Goal[]): number {
    let sum = 0;
    if (!addsInputs) return sum;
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
