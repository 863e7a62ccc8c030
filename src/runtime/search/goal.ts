import type { Rel } from "../algebra/rel.js";
import { concat } from "../lists/short.js";
import type { Group } from "../memo/group.js";
import type { LinkedEnforcer } from "../model/link.js";
import type { Model } from "../model/model.js";
import type { PhysicalOperator } from "../model/operator.js";
import type { Match } from "../model/physicals.js";
import type { Cost, PhysicalNode } from "../physical.js";
import type { Property } from "../properties/property.js";
import type { Ranked } from "./compare.js";
import type { Demand, GoalContext, Wanted } from "./context.js";

const NO_ENFORCERS: readonly PhysicalOperator[] = [];

/** A group and the properties wanted of it. It is solved once, and keeps its winner. */
export class Goal {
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
  /** The same goal under no enforcer. That one lists those under some, and the enforcers that match it. */
  unstacked: Goal = this;
  stacked: Goal[] | undefined = undefined;
  enforcers: readonly LinkedEnforcer[] | undefined = undefined;

  constructor(
    readonly group: Group,
    /** The demands that can only make a plan dearer. */
    readonly constraints: Wanted,
    readonly context: GoalContext,
    /** The node of another plan that it must reproduce. */
    readonly guide?: PhysicalNode,
    /** The enforcers that stand on its plan, the lowest last. */
    readonly above: readonly PhysicalOperator[] = NO_ENFORCERS,
  ) {
    this.wanted = concat(constraints, context.demands);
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
