import type { Column } from "../algebra/column.js";
import { emptyList, grown } from "../lists/short.js";
import { Trie } from "../lists/trie.js";
import type { Group } from "../memo/group.js";
import { JoinGroup } from "../memo/join-group.js";
import type { LinkedModel } from "../model/link.js";
import type { PhysicalOperator } from "../model/operator.js";
import type { Property } from "../properties/property.js";
import {
  Contexts,
  type Demand,
  type GoalContext,
  isProbe,
  NOTHING,
  sameWanted,
  type Wanted,
} from "./context.js";
import { Goal } from "./goal.js";

export interface Providers {
  /** False only if no plan for the group has a property on this column without an enforcer. */
  mayHavePropertyOn(group: Group, column: Column): boolean;
  /** False only if no plan for the group meets a demand on a declared property. */
  mayMeet(group: JoinGroup, demand: Demand): boolean;
}

/** The goals of one search. Requests that mean the same get the same goal. */
export class Goals {
  count = 0;
  readonly contexts: Contexts;
  /** Those of the plain context, by the id of their group. */
  private readonly unconstrained: (Goal | undefined)[];
  private readonly others: (Goal[] | undefined)[];
  /** Those of the other contexts, by the id of their group and then by context. */
  private readonly inContexts: (Trie<Goal[]> | undefined)[];

  constructor(
    private readonly linked: LinkedModel,
    private readonly providers: Providers,
    groupIds: number,
  ) {
    this.contexts = new Contexts(linked.contextProperties, linked.byProducts);
    this.unconstrained = Array<Goal | undefined>(groupIds);
    this.others = Array<Goal[] | undefined>(groupIds);
    this.inContexts = Array<Trie<Goal[]> | undefined>(linked.contextProperties.length > 0 ? groupIds : 0);
  }

  /** The goal of the plain context that has no constraint. No plan in that context is cheaper than its winner. */
  cheapest(group: Group): Goal {
    return (this.unconstrained[group.id] ??= this.create(group, NOTHING, this.contexts.plain));
  }

  /** The same in any context, if anybody has asked for it. */
  findCheapest(group: Group, context = this.contexts.plain): Goal | undefined {
    if (context === this.contexts.plain) return this.unconstrained[group.id];
    for (const goal of this.inContexts[group.id]?.at(context).value ?? emptyList<Goal>())
      if (goal.constraints.length === 0) return goal;
    return undefined;
  }

  /** Those of a group that want something. */
  constrained(group: Group): readonly Goal[] {
    const inContexts = this.inContexts[group.id]?.children() ?? [];
    return [...(this.others[group.id] ?? []), ...inContexts.flatMap(({ value }) => value ?? [])];
  }

  /** `undefined` for a request that plainly cannot be met. */
  request(group: Group, requested: Wanted): Goal | undefined {
    const isJoins = group instanceof JoinGroup;
    // A group of joins is taken to have some property: finding out would cost a pass over all its subsets.
    if (isJoins && requested.some(isProbe)) return this.cheapest(group);
    const { contextProperties } = this.linked;
    let constraints = emptyList<Demand>();
    let context = this.contexts.plain;
    for (let demand of requested) {
      const { property, existing } = demand;
      if (property.simplify && !isProbe(demand)) {
        const value = property.simplify(demand.value, group);
        if (value === undefined) continue;
        if (!existing && property.isMetWithoutEnforcer?.(value) && !this.hasEnforcer(property)) continue;
        if (existing && !this.mayExist(group, property, value)) return undefined;
        if (value !== demand.value) demand = { property, value, existing };
      }
      if (isJoins && property.place && !this.providers.mayMeet(group, demand)) return undefined;
      if (contextProperties.length > 0 && contextProperties.includes(property))
        context = this.contexts.with(context, demand);
      else constraints = grown(constraints, demand);
    }
    return this.exactly(group, constraints, context);
  }

  /** For demands that are simplified already. */
  exactly(group: Group, constraints: Wanted, context: GoalContext): Goal {
    const isPlain = context === this.contexts.plain;
    if (isPlain && constraints.length === 0) return this.cheapest(group);
    const inContext = isPlain ? undefined : (this.inContexts[group.id] ??= new Trie()).at(context);
    const known = (inContext ? inContext.value : this.others[group.id]) ?? emptyList<Goal>();
    for (const goal of known) if (sameWanted(goal.constraints, constraints)) return goal;
    const goal = this.create(group, constraints, context);
    if (inContext) inContext.value = grown(known, goal);
    else this.others[group.id] = grown(known, goal);
    return goal;
  }

  /** The same goal for a plan on which these enforcers stand. Under all of the model's, it can use none itself. */
  under(unstacked: Goal, above: readonly PhysicalOperator[]): Goal {
    const { group, constraints, context, stacked = emptyList<Goal>() } = unstacked;
    for (const goal of stacked)
      if (goal.above.length === above.length && goal.above.every((each, i) => each === above[i])) return goal;
    const goal = this.create(group, constraints, context, above);
    goal.unstacked = unstacked;
    unstacked.stacked = grown(stacked, goal);
    return goal;
  }

  private create(
    group: Group,
    constraints: Wanted,
    context: GoalContext,
    above?: readonly PhysicalOperator[],
  ): Goal {
    this.count++;
    return new Goal(group, constraints, context, undefined, above);
  }

  private hasEnforcer(property: Property): boolean {
    for (const { enforces } of this.linked.enforcers) if (enforces === property) return true;
    return false;
  }

  private mayExist(group: Group, property: Property, value: unknown): boolean {
    const columns = property.leadingColumns?.(value) ?? [];
    for (const column of columns) if (this.providers.mayHavePropertyOn(group, column)) return true;
    return columns.length === 0;
  }
}
