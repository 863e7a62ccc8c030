import type { Column } from "../algebra/column.js";
import { filterMap } from "../lists/methods.js";
import { Trie } from "../lists/trie.js";
import { Chains } from "../memo/chains.js";
import type { Group } from "../memo/group.js";
import { JoinGroup, type JoinSpace } from "../memo/join-group.js";
import type { ChainOperator, LinkedModel } from "../model/link.js";
import type { Model } from "../model/model.js";
import type { Demand } from "../properties/property.js";
import { admits, defaultMeets } from "./admission.js";
import { Agenda } from "./agenda.js";
import { Attempt, ROUNDING, type Solver } from "./attempt.js";
import type { GoalContext } from "./context.js";
import type { Candidate, Goal, Log } from "./goal.js";
import { Goals, type Providers } from "./goals.js";
import { GuidedGoals } from "./guide.js";
import { JoinSearch } from "./join-search.js";
import { lastPairOf, Matcher } from "./matcher.js";
import { Stacks } from "./stacks.js";

/** After this many failures under ever higher limits, a goal is solved outright. */
const MOST_FAILURES = 3;
/** The same for a goal without constraints, which would take all the goals below it along. */
const MOST_ROUNDS = 20;
/** What a goal counts against the budget of contexts, besides its candidates. */
const GOAL_WORK = 3;

/** Volcano's top-down search over the memo, with branch and bound. */
export class Search implements Solver, Providers {
  readonly prunes: boolean;
  readonly goals: Goals;
  readonly matcher: Matcher;
  readonly stacks: Stacks | undefined;
  readonly guided = new GuidedGoals();
  /** How many goals it has tried, and how many matches of operators it has priced. */
  tried = 0;
  candidates = 0;
  private readonly joinSearches = new Trie<JoinSearch>();
  /** For each of the model's operators with a `repeat`. */
  private readonly chains: readonly Chains[];
  private readonly agenda = new Agenda(this);

  constructor(
    readonly linked: LinkedModel,
    readonly model: Model,
    prune: boolean,
  ) {
    this.prunes = prune && model.costs.termCount > 0;
    this.chains = linked.chains.map(({ rule }) => new Chains(model, rule));
    this.goals = new Goals(linked, model, this);
    this.matcher = new Matcher(linked, model);
    this.stacks = linked.stacksEnforcers ? new Stacks(linked.enforcers, this.matcher) : undefined;
  }

  /** A goal that is asked for while it is open lies on a cycle, which no plan can use. */
  solve(goal: Goal, limit = Infinity): Candidate | undefined {
    if (goal.state !== "new") return goal.winner;
    if (limit <= goal.limit || (limit < Infinity && limit < this.lowerBound(goal))) return undefined;
    if (!goal.wasTried) this.tried++;
    goal.limit =
      goal.failures < (goal.constraints.length > 0 ? MOST_FAILURES : MOST_ROUNDS) ? limit : Infinity;
    goal.state = "open";
    this.agenda.run(goal);
    return goal.winner;
  }

  /** For the agenda alone. An attempt that finds no plan within its limit leaves the goal unsolved. */
  attempt(goal: Goal): void {
    const { linked, goals, stacks } = this;
    const attempt = new Attempt(this, goal);
    const isShared = stacks && !goal.guide && !goal.log;
    if (goal.wanted.length > 0) attempt.enforce(false);
    // The goals under each stack of enforcers share one search among the operators.
    if (!isShared || stacks.isBare(goal)) this.implement(attempt);
    else if (this.hasOperators(goal)) attempt.adopt(stacks.bare(goal));
    // They seldom win, so they come last.
    if (linked.contextProperties.length > 0) attempt.enforce(true);
    if (goal.context !== goals.contexts.plain) {
      if (!goal.log) this.tryDefaults(attempt);
      goals.contexts.charge(GOAL_WORK + attempt.priced);
    }
    this.candidates += attempt.priced;
    goal.winner = attempt.finish();
    goal.state = goal.winner || goal.limit === Infinity ? "solved" : "new";
    if (goal.state === "solved") return;
    goal.failures++;
    // Inlined joins do not tell what they pass over.
    goal.floor = Math.max(goal.limit, linked.inlinedJoins ? 0 : attempt.lowest * (1 - ROUNDING));
  }

  isWorthLimiting({ wanted, group }: Goal): boolean {
    return wanted.length > 0 || (!this.linked.inlinedJoins && group instanceof JoinGroup);
  }

  /** False only if no physical operator can serve the goal, as where it wants what just an enforcer gives. */
  private hasOperators(goal: Goal): boolean {
    const { linked } = this;
    const { group, wanted } = goal;
    if (wanted.length === 0 || linked.chains.length + group.equivalents.length > 0) return true;
    if (group.stored.length > (group instanceof JoinGroup ? 0 : 1)) return true;
    for (const operator of linked.operatorsFor(group.kind)) if (admits(operator, goal)) return true;
    return false;
  }

  /** Tries the physical operators on each expression of the goal's group. */
  private implement(attempt: Attempt): void {
    const { linked, matcher } = this;
    const { goal } = attempt;
    const { group, context } = goal;
    let position = lastPairOf(group);
    if (position > 0) this.joinSearchOf((group as JoinGroup).space).implement(attempt, group as JoinGroup);
    if (group.stored.length > 0) attempt.price(matcher.ofStored(goal), 0);
    position += group.stored.length;
    for (let i = 0; i < linked.chains.length; i++) {
      const operator = linked.chains[i] as ChainOperator;
      if (!admits(operator, goal)) continue;
      for (const chain of (this.chains[i] as Chains).of(group))
        attempt.price(matcher.ofChain(operator, goal, chain, ++position), 0);
    }
    for (const other of group.equivalents) {
      const winner = this.solve(this.like(goal, other, context));
      attempt.consider(winner);
      attempt.passOver(winner?.first ?? 0);
    }
  }

  /** Where a property's default satisfies what is wanted, the plan for the default is a plan for the goal. */
  private tryDefaults(attempt: Attempt): void {
    const { goal } = attempt;
    for (const context of (goal.context.relaxed ??= this.relax(goal)))
      attempt.adopt(this.like(goal, goal.group, context));
  }

  private relax({ group, context: { demands } }: Goal): readonly GoalContext[] {
    return filterMap(demands, (demand) =>
      !demand.existing && defaultMeets(demand, group, this.model)
        ? this.goals.contexts.of(
            demands.filter((each) => each !== demand),
            group,
          )
        : undefined,
    );
  }

  /** The same goal in another group or context. */
  private like({ constraints, guide, above }: Goal, group: Group, context: GoalContext): Goal {
    const goal = this.goals.exactly(group, constraints, context);
    if (guide) return this.guided.following(goal, guide);
    return this.stacks && above.length > 0 ? this.stacks.under(goal, above) : goal;
  }

  /** Solves a goal afresh, keeping every candidate and every refusal. */
  examine(goal: Goal): Log {
    const again = goal.like(undefined, goal.above);
    again.log = { candidates: [], refusals: [] };
    this.solve(again);
    return again.log;
  }

  lowerBound(goal: Goal): number {
    if (goal.state === "solved") return goal.least;
    const { group, context, cheapest } = goal;
    let floor = goal.unstacked.floor;
    for (let weaker: Goal | undefined = goal; weaker; weaker = weaker.weaker)
      floor = Math.max(floor, weaker.least);
    if (!context.hasBounds) return floor;
    if (cheapest.state === "solved") return Math.max(floor, cheapest.winner?.first ?? 0);
    const isInlined = this.linked.inlinedJoins && group instanceof JoinGroup;
    return Math.max(
      floor,
      cheapest.floor,
      (isInlined && this.joinSearches.at(group.space).value?.lowerBound(group)) || 0,
    );
  }

  /** What made it leave plans out. */
  cutShortBy(): string[] {
    const { contexts } = this.goals;
    return [
      ...(contexts.isSpent ? [`the values of the property ${contexts.mostVaried.name}`] : []),
      ...this.linked.chains.flatMap(({ name }, i) =>
        this.chains[i]?.isCutShort ? `the chains of ${name}` : [],
      ),
    ];
  }

  mayHavePropertyOn(group: Group, column: Column): boolean {
    if (!(group instanceof JoinGroup)) return true;
    return this.joinSearchOf(group.space).interesting?.mayHavePropertyOn(group.set, column) ?? true;
  }

  /** A nested loop asks each inner side for a lookup, and this spares the joins among them a context each. */
  mayMeet(group: JoinGroup, { property, value }: Demand): boolean {
    const isOnlyJoins = group.stored.length + group.equivalents.length === 0;
    return (
      !isOnlyJoins ||
      this.linked.givenByJoins.includes(property) ||
      property.satisfies(property.byDefault, value, group, this.model)
    );
  }

  private joinSearchOf(space: JoinSpace): JoinSearch {
    return (this.joinSearches.at(space).value ??= new JoinSearch(this, space));
  }
}
