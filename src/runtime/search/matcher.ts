import type { Node, Rel } from "../algebra/rel.js";
import { END } from "../joins/pairs.js";
import { emptyList, grown } from "../lists/short.js";
import type { Group } from "../memo/group.js";
import { JoinGroup } from "../memo/join-group.js";
import type { Chain } from "../model/chain.js";
import type { ChainOperator, LinkedModel, Physical } from "../model/link.js";
import type { Model } from "../model/model.js";
import type { PhysicalOperator } from "../model/operator.js";
import type { Match, Matches } from "../model/physicals.js";
import type { Property } from "../properties/property.js";
import { admits, meets } from "./admission.js";
import { type Goal, PhysicalExpression } from "./goal.js";

/** No pair of the group has a higher position. */
export function lastPairOf(group: Group): number {
  return group instanceof JoinGroup && group.firstPair !== END ? group.space.pairs.data.length : 0;
}

/** Runs the rules of operators, and lists their matches. */
export class Matcher implements Matches {
  // The rule that is running, and what it has found.
  private operator!: PhysicalOperator;
  private goal!: Goal;
  private position = 0;
  private found = emptyList<PhysicalExpression>();

  constructor(
    private readonly linked: LinkedModel,
    private readonly model: Model,
  ) {}

  /** For the group's expression at a position. The matches hold for every goal of this one's group and context. */
  ofNode(operator: Physical, goal: Goal, node: Node, position: number): readonly PhysicalExpression[] {
    this.start(operator, goal, position);
    operator.match(this.model, goal.group, node, this, goal.context);
    return this.take();
  }

  ofChain(
    operator: ChainOperator,
    goal: Goal,
    chain: Chain,
    position: number,
  ): readonly PhysicalExpression[] {
    this.start(operator, goal, position);
    operator.match(this.model, goal.group, chain, this, goal.context);
    return this.take();
  }

  /** For the expressions that the goal's group keeps as nodes. Their positions follow those of its pairs. */
  ofStored(asker: Goal): readonly PhysicalExpression[] {
    // A log must hear each rule run.
    const goal = asker.log ? asker : asker.cheapest;
    if (goal.matches && !goal.log) return goal.matches;
    const { group, context } = goal;
    let position = lastPairOf(group);
    for (const { node } of group.stored) {
      position++;
      for (const operator of this.linked.operatorsFor(node.kind)) {
        if (!admits(operator, goal)) continue;
        this.start(operator, goal, position);
        operator.match(this.model, group, node, this, context);
      }
    }
    return (goal.matches = this.take());
  }

  /** Those of the enforcers, whatever stands above the goal. */
  enforcing({ unstacked: goal }: Goal): readonly PhysicalExpression[] {
    if (goal.enforcing) return goal.enforcing;
    for (const enforcer of this.linked.enforcers) {
      const demand =
        admits(enforcer, goal) && (goal.demandOn(enforcer.enforces as Property) ?? enforcer.impliedDemand);
      if (!demand) continue;
      this.start(enforcer, goal, 0);
      enforcer.match(this.model, goal.group, demand.value, this, goal.context);
    }
    return (goal.enforcing = this.take());
  }

  private start(operator: PhysicalOperator, goal: Goal, position: number): void {
    this.operator = operator;
    this.goal = goal;
    this.position = position;
  }

  private take(): readonly PhysicalExpression[] {
    const { found } = this;
    this.found = emptyList();
    return found;
  }

  add(match: Match, inputs: readonly Rel[]): void {
    const { operator, goal, model } = this;
    for (const { property, value, isContext, impliedDemand } of operator.provisions) {
      const demand = isContext && (goal.demandOn(property) ?? impliedDemand);
      if (demand && !meets(value?.(model, match, goal.context), demand, goal.group, model)) return;
    }
    const owner = operator.enforces ? goal : goal.cheapest;
    const expression = new PhysicalExpression(
      owner,
      operator,
      match,
      inputs as readonly Group[],
      this.position,
    );
    this.found = grown(this.found, expression);
  }

  refuse(condition: number): void {
    this.goal.log?.refusals.push([this.operator, condition]);
  }
}
