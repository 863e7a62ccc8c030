import type { Rel } from "../algebra/rel.js";
import { concat, emptyList } from "../lists/short.js";
import type { Group } from "../memo/group.js";
import type { Model } from "../model/model.js";
import type { PhysicalOperator } from "../model/operator.js";
import type { Match } from "../model/physicals.js";
import type { Cost, PhysicalNode } from "../physical.js";
import type { Demand, Property } from "../properties/property.js";
import type { Needs } from "./admission.js";
import type { Ranked } from "./compare.js";
import { type GoalContext, NOTHING, type Wanted } from "./context.js";

const NO_ENFORCERS: readonly PhysicalOperator[] = [];

/** A group and the properties wanted of it. It is solved once, and keeps its winner. */
export class Goal implements Needs {
  state: "new" | "open" | "solved" = "new";
  winner: Candidate | undefined = undefined;
  /** What its last asker could afford, and under how many such limits it has found no plan. */
  limit = -Infinity;
  failures = 0;
  /** What those failures have shown that no plan for it costs less than. */
  floor = 0;
  /** Set for a goal that is solved to be explained. */
  log: Log | undefined = undefined;
  /** Its constraints, and the demands of its context. */
  readonly wanted: Wanted;
  /** The goal of its group and context that has no constraint. That one lists the others, and the matches of all. */
  readonly cheapest: Goal;
  constrained = emptyList<Goal>();
  matches: readonly PhysicalExpression[] | undefined = undefined;
  /** One of those that has all its plans, and more. */
  weaker: Goal | undefined = undefined;
  /** The same goal under no enforcer. That one lists those under some, and the matches of enforcers. */
  unstacked: Goal = this;
  stacked = emptyList<Goal>();
  enforcing: readonly PhysicalExpression[] | undefined = undefined;

  constructor(
    readonly group: Group,
    /** The demands that can only make a plan dearer. */
    readonly constraints: Wanted,
    readonly context: GoalContext,
    readonly unmet: number,
    readonly existing: number,
    cheapest: Goal | undefined,
    /** The node of another plan that it must reproduce. */
    readonly guide?: PhysicalNode,
    /** The enforcers that stand on its plan, the lowest last. */
    readonly above: readonly PhysicalOperator[] = NO_ENFORCERS,
  ) {
    this.wanted = concat(constraints, context.demands);
    this.cheapest = cheapest ?? this;
  }

  static of(group: Group, context: GoalContext): Goal {
    return new Goal(group, NOTHING, context, context.unmet, context.existing, undefined);
  }

  /** A new goal that wants the same. */
  like(guide: PhysicalNode | undefined, above?: readonly PhysicalOperator[]): Goal {
    const { group, constraints, context, unmet, existing, cheapest } = this;
    return new Goal(group, constraints, context, unmet, existing, cheapest, guide, above);
  }

  get wasTried(): boolean {
    return this.limit > -Infinity;
  }

  /** As far as its own attempts have shown, no plan for it costs less. */
  get least(): number {
    return this.state === "solved" ? (this.winner?.first ?? Infinity) : this.floor;
  }

  demandOn(property: Property): Demand | undefined {
    for (const demand of this.wanted) if (demand.property === property) return demand;
    return undefined;
  }

  wants(property: Property): unknown {
    const demand = this.demandOn(property);
    return demand ? demand.value : property.byDefault;
  }
}

/** A match of a physical operator or an enforcer. It is priced once, however many goals it serves, and however often they are tried. */
export class PhysicalExpression {
  /** Its own cost, and the objective's first term for that: NaN if the cost is invalid. */
  cost: Cost | undefined = undefined;
  own = NaN;
  /** What `goal` asks of its inputs through it; `null` if that cannot be met. */
  inputGoals: readonly Goal[] | null | undefined = undefined;

  constructor(
    /** An enforcer's own, or else the one without constraints. */
    readonly goal: Goal,
    readonly operator: PhysicalOperator,
    readonly match: Match,
    readonly inputs: readonly Group[],
    readonly position: number,
  ) {}
}

export interface Log {
  candidates: Candidate[];
  /** Each operator whose `when` failed, with the position of that. */
  refusals: (readonly [PhysicalOperator, number])[];
}

/**
 * One plan for a goal: an operator over the winners of its inputs' goals. The objective is linear, so its terms
 * add up along a plan. The components are added up only for those who ask.
 */
export class Candidate implements Ranked {
  readonly first: number;
  readonly second: number;
  private knownTotal: Cost | undefined = undefined;

  constructor(
    private readonly model: Model,
    /** What it was made for. It may win other goals too. */
    readonly goal: Goal,
    readonly operator: PhysicalOperator,
    readonly match: Match,
    readonly own: Cost,
    readonly inputs: readonly Goal[],
    readonly position: number,
  ) {
    let first = 0;
    let second = 0;
    if (operator.addsInputs) {
      for (const { winner } of inputs) {
        first += (winner as Candidate).first;
        second += (winner as Candidate).second;
      }
    }
    const rest = operator.addsInputs ? own : this.total;
    this.first = model.costs.first(rest) + first;
    this.second = operator.assignsWhole ? model.costs.second(this.total) : model.costs.second(rest) + second;
  }

  get name(): string {
    return this.operator.name;
  }

  get lastInput(): Rel | undefined {
    return this.inputs.at(-1)?.group;
  }

  get total(): Cost {
    return (this.knownTotal ??= this.operator.totalCost(
      this.model,
      this.match,
      this.goal.context,
      this.own,
      this.inputs.map(totalOf),
    ));
  }
}

function totalOf({ winner }: Goal): Cost {
  return (winner as Candidate).total;
}
