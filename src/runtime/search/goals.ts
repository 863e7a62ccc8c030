import type { Column } from "../algebra/column.js";
import { emptyList, grown } from "../lists/short.js";
import { Trie } from "../lists/trie.js";
import type { Group } from "../memo/group.js";
import { JoinGroup } from "../memo/join-group.js";
import type { LinkedModel } from "../model/link.js";
import type { Model } from "../model/model.js";
import type { Demand, Property } from "../properties/property.js";
import { defaultMeets } from "./admission.js";
import { Contexts, type GoalContext, sameDemand, sameWanted, type Wanted } from "./context.js";
import { Goal } from "./goal.js";

export interface Providers {
  /** False only if no plan for the group has a property on this column without an enforcer. */
  mayHavePropertyOn(group: Group, column: Column): boolean;
  /** False only if no plan for the group meets a demand on a declared property. */
  mayMeet(group: JoinGroup, demand: Demand): boolean;
}

/** The goals of one search. Requests that mean the same get the same goal. */
export class Goals {
  readonly contexts: Contexts;
  /** The goals without a constraint, which list the others: by the id of their group, and then by context. */
  private readonly plain: (Goal | undefined)[];
  private readonly inContexts: (Trie<Goal> | undefined)[];

  constructor(
    private readonly linked: LinkedModel,
    private readonly model: Model,
    private readonly providers: Providers,
  ) {
    const groupIds = model.planning.relCount;
    this.contexts = new Contexts(linked, model);
    this.plain = Array<Goal | undefined>(groupIds);
    this.inContexts = Array<Trie<Goal> | undefined>(linked.contextProperties.length > 0 ? groupIds : 0);
  }

  /** The goal that has no constraint. No plan in its context is cheaper than its winner. */
  cheapest(group: Group, context = this.contexts.plain): Goal {
    if (context === this.contexts.plain) return (this.plain[group.id] ??= Goal.of(group, context));
    return ((this.inContexts[group.id] ??= new Trie()).at(context).value ??= Goal.of(group, context));
  }

  /** Whether the search has begun on that of the plain context. */
  isBegun(group: Group): boolean {
    return this.plain[group.id]?.wasTried ?? false;
  }

  /** Those of a group that were wanted. */
  of(group: Group): readonly Goal[] {
    const inContexts = this.inContexts[group.id]?.children().map(({ value }) => value) ?? [];
    return [this.plain[group.id], ...inContexts].flatMap((goal) => {
      if (!goal) return [];
      return goal.wasTried || goal.constrained.length === 0 ? [goal, ...goal.constrained] : goal.constrained;
    });
  }

  /** `undefined` for a request that plainly cannot be met. Its demands are added to those of `context`. */
  request(group: Group, requested: Wanted, context = this.contexts.plain): Goal | undefined {
    const isJoins = group instanceof JoinGroup;
    const { contextProperties } = this.linked;
    let constraints = emptyList<Demand>();
    for (let demand of requested) {
      const { property, existing } = demand;
      if (property.simplify) {
        const value = property.simplify(demand.value, group);
        if (value === undefined) continue;
        if (!existing && property.isMetWithoutEnforcer?.(value) && !this.hasEnforcer(property)) continue;
        if (existing && !this.mayExist(group, property, value)) return undefined;
        if (value !== demand.value) demand = { property, value, existing };
      }
      if (isJoins && property.place && !this.providers.mayMeet(group, demand)) return undefined;
      if (contextProperties.length > 0 && contextProperties.includes(property))
        context = this.contexts.with(context, demand, group);
      else constraints = grown(constraints, demand);
    }
    return this.exactly(group, constraints, context);
  }

  /** For demands that are simplified already. */
  exactly(group: Group, constraints: Wanted, context: GoalContext): Goal {
    const cheapest = this.cheapest(group, context);
    if (constraints.length === 0) return cheapest;
    for (const goal of cheapest.constrained) if (sameWanted(goal.constraints, constraints)) return goal;
    let { unmet, existing } = context;
    for (const demand of constraints) {
      const bit = this.linked.bitOf(demand.property);
      if (!defaultMeets(demand, group, this.model)) unmet |= bit;
      if (demand.existing) existing |= bit;
    }
    const goal = new Goal(group, constraints, context, unmet, existing, cheapest);
    for (const other of cheapest.constrained) if (this.includes(other, goal)) goal.weaker = other;
    cheapest.constrained = grown(cheapest.constrained, goal);
    return goal;
  }

  /** Every plan for `goal` is one for `other`: it only wants more of properties that no enforcer gives it. */
  private includes(other: Goal, goal: Goal): boolean {
    let shared = 0;
    for (const demand of goal.constraints) {
      const { property, value, existing } = demand;
      const less = other.demandOn(property);
      if (less) shared++;
      if (less && sameDemand(less, demand)) continue;
      if (!existing && this.hasEnforcer(property)) return false;
      if (less && !property.satisfies(value, less.value, goal.group, this.model)) return false;
    }
    return shared === other.constraints.length;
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
