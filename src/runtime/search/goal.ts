import { describe } from "../describe.js";
import { CostcError } from "../errors.js";
import { addCosts, compareTerms } from "../model/costs.js";
import type { CostVector, Match, Model, PhysicalRule } from "../model/model.js";
import { invalidNumber, isValid } from "../model/notes.js";
import type { Distribution, Ordering } from "../plan/column.js";
import type { PhysicalNode } from "../plan/physical.js";
import type { Rel } from "../rel.js";
import type { Group } from "./group.js";
import type { Search } from "./search.js";
import {
  ANYWHERE,
  distributionSatisfies,
  keptDistribution,
  keptOrder,
  orderSatisfies,
  UNORDERED,
  type Wanted,
} from "./wanted.js";

export type Physical = PhysicalRule<Model>;

/** One way to meet a goal, with the best plans for its inputs. */
export interface Candidate {
  readonly rule: Physical;
  readonly match: Match;
  readonly inputs: readonly Goal[];
  readonly own: CostVector;
  readonly total: CostVector;
  readonly objective: readonly number[];
  /** The position of its member in the group: the last word in a tie. */
  readonly rank: number;
}

/** What a physical operator asks of one input. */
export interface Request {
  readonly order?: Ordering | "keep";
  readonly distribution?: Distribution | "keep";
  readonly orderExists?: boolean;
  readonly distributionExists?: boolean;
}

/** Sums taken in another order differ in their last bits, and must not prune a tie. */
const SLACK = 1 + 1e-12;

/** A group and the properties wanted of it. Generated physical operators offer it their candidates. */
export class Goal {
  readonly wantsOrder: boolean;
  readonly wantsDistribution: boolean;
  best: Candidate | undefined = undefined;
  isStarted = false;
  isSolved = false;
  /** The first term of the best objective so far. */
  least = Infinity;
  /** Candidates above this cannot win. It stays infinite when pruning is off. */
  bound = Infinity;
  /** The least that the inputs of the member at hand can cost, and that member's position. */
  floor = 0;
  rank = 0;
  /** Kept only when someone will read them. */
  candidates: Candidate[] | undefined = undefined;
  refusals: (readonly [Physical, number])[] | undefined = undefined;
  /** The node of another plan that this goal must reproduce. */
  guide: PhysicalNode | undefined = undefined;

  constructor(
    private readonly search: Search,
    readonly group: Group,
    readonly wanted: Wanted,
  ) {
    this.wantsOrder = wanted.order.length > 0;
    this.wantsDistribution = wanted.distribution.kind !== "Anywhere";
  }

  acceptsOrder(provided: Ordering): boolean {
    return orderSatisfies(this.group, provided, this.wanted.order);
  }

  acceptsDistribution(provided: Distribution): boolean {
    return distributionSatisfies(this.group, provided, this.wanted.distribution);
  }

  /** Notes that a rule's `when`, by its position, failed. */
  refuse(rule: Physical, condition: number): void {
    this.refusals?.push([rule, condition]);
  }

  /** Whether a candidate with this cost of its own could still win. NaN passes, to be reported by `offer`. */
  mayImprove(own: number): boolean {
    return !(own + this.floor > this.bound);
  }

  /** The goal for an input; `undefined` if it plainly cannot be met. */
  ask(rel: Rel, request?: Request): Goal | undefined {
    const input = rel as Group;
    if (!request) return this.search.plainGoal(input);
    let {
      order = UNORDERED,
      distribution = ANYWHERE,
      orderExists = false,
      distributionExists = false,
    } = request;
    const { group, wanted } = this;
    if (order === "keep") {
      const kept = this.wantsOrder ? keptOrder(group, input, wanted.order) : UNORDERED;
      if (!kept) return undefined;
      order = kept;
      orderExists = wanted.orderExists;
    }
    if (distribution === "keep") {
      const kept = this.wantsDistribution ? keptDistribution(group, input, wanted.distribution) : ANYWHERE;
      if (!kept) return undefined;
      distribution = kept;
      distributionExists = wanted.distributionExists;
    }
    return this.search.goal(input, order, distribution, orderExists, distributionExists);
  }

  /** Must directly follow the call of the rule's cost, which gave `ownLeast`. */
  offer(rule: Physical, match: Match, ownLeast: number, asked: readonly (Goal | undefined)[]): void {
    if (asked.includes(undefined)) return;
    const { search } = this;
    const { model } = search;
    const inputs = this.guide
      ? search.guided(this.guide, rule, asked as readonly Goal[])
      : (asked as readonly Goal[]);
    if (!inputs) return;
    if (Number.isNaN(ownLeast)) throw this.invalidCost(rule, match);
    const own = model.lastCost();
    const costs: CostVector[] = [];
    for (const input of inputs) {
      const best = search.solve(input);
      if (!best) return;
      costs.push(best.total);
    }
    const total = totalCost(model, rule, match, own, costs);
    const objective = model.objective(total);
    if ((objective[0] ?? 0) > this.bound) return;
    this.consider({ rule, match, inputs, own, total, objective, rank: this.rank });
  }

  consider(candidate: Candidate): void {
    this.candidates?.push(candidate);
    if (this.best && this.compare(candidate, this.best) >= 0) return;
    this.best = candidate;
    this.least = candidate.objective[0] ?? 0;
    if (this.search.prunes && !this.candidates) this.bound = this.least * SLACK;
  }

  /** By the objective; then by name, the smaller last input, and position. Under `prefer`, by the tie order alone. */
  compare(a: Candidate, b: Candidate): number {
    const byObjective = compareTerms(a.objective, b.objective);
    if (byObjective !== 0) return byObjective;
    if (a.rule !== b.rule) return a.rule.name < b.rule.name ? -1 : 1;
    const [lastOfA, lastOfB] = [a.inputs.at(-1), b.inputs.at(-1)];
    const { model } = this.search;
    return (
      (lastOfA && lastOfB && model.rowsOf(lastOfA.group) - model.rowsOf(lastOfB.group)) || a.rank - b.rank
    );
  }

  private invalidCost(rule: Physical, match: Match): CostcError {
    const { model, definition } = this.search;
    const formulas = model.listen(match.self, () => rule.cost(model, match));
    const cost = model.lastCost();
    const at = Math.max(
      0,
      cost.findIndex((component) => !isValid(component)),
    );
    const subject = `${rule.name} for ${describe(this.group)}`;
    return invalidNumber(definition.components[at]?.name ?? "cost", subject, cost[at] ?? NaN, formulas);
  }
}

export function totalCost(
  model: Model,
  rule: Physical,
  match: Match,
  own: CostVector,
  inputs: readonly CostVector[],
): CostVector {
  if (inputs.length === 0) return own;
  const declared = model.costOfInputs(rule.name, match, inputs);
  if (declared?.some(Number.isNaN)) {
    throw new CostcError(`the \`inputs\` of ${rule.name} multiply a cost by a number that is not 1 or more`, {
      place: rule.place,
    });
  }
  return addCosts(own, declared ?? inputs.reduce(addCosts));
}
