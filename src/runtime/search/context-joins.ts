import { CostcError } from "../errors.js";
import { END, NEXT } from "../joins/pairs.js";
import { Trie } from "../lists/trie.js";
import type { JoinGroup, JoinSpace } from "../memo/join-group.js";
import { JoinPair } from "../memo/join-pair.js";
import type { Physical } from "../model/link.js";
import type { Cost } from "../physical.js";
import type { Attempt, Solver } from "./attempt.js";
import { type Demand, type GoalContext, isProbe, NOTHING } from "./context.js";

/** What the region's groups have cost in one context. */
interface Table {
  readonly context: GoalContext;
  /** By the index of a set of leaves: the first term of its cheapest plan. */
  readonly cheapest: (number | undefined)[];
  readonly bounds: (Bounds | undefined)[];
  algorithms: readonly Algorithm[] | undefined;
}

/** An operator that may serve one context, with the table of each side whose cheapest plan it cannot undercut. */
interface Algorithm {
  readonly operator: Physical;
  readonly left: Table | undefined;
  readonly right: Table | undefined;
  /** It requires a constraint, such as an order, and so opens goals that are best given a tight limit. */
  readonly isDemanding: boolean;
  /** Where its `atLeast` writes. */
  readonly leastOwn: Cost;
}

/** What is known of one group in one context. Both lists have an entry for each expression under each algorithm. */
interface Bounds {
  readonly positions: readonly number[];
  /** The least that the inputs cost, and that the whole plan does. */
  readonly floors: readonly number[];
  readonly least: number[];
}

/** Bounds are sums in another order than the costs that they bound. */
const SLACK = 1 - 1e-12;

/**
 * The search among the join expressions of one region, in a model where a join may cost less than the cheapest plans
 * for its sides: under a row goal, say, or with an index lookup. Each operator then has a bound of its own.
 */
export class ContextJoinSearch {
  private readonly tables = new Trie<Table>();
  /** The expressions that some rule has looked at. They keep their conjuncts and keys for the next. */
  private readonly nodes: (JoinPair | undefined)[];

  constructor(
    private readonly solver: Solver,
    private readonly space: JoinSpace,
  ) {
    this.nodes = Array<JoinPair | undefined>(2 * space.pairs.count);
  }

  implement(attempt: Attempt, group: JoinGroup): void {
    const { goals, stacks } = this.solver;
    const { constraints, context } = attempt.goal;
    const table = this.tableOf(context);
    const algorithms = (table.algorithms ??= this.algorithmsFor(attempt));
    if (algorithms.length === 0) return;
    if (constraints.length === 0) {
      // What it learns serves the group's other goals.
      const bounds = this.boundsOf(group, algorithms, context);
      this.implementWithin(attempt, algorithms, bounds);
      table.bounds[group.index] = bounds;
      return;
    }
    const unconstrained = goals.exactly(group, NOTHING, context);
    this.solver.solve(stacks?.bare(unconstrained) ?? unconstrained);
    const bounds = table.bounds[group.index];
    // There are none while that goal is open, on a cycle.
    if (bounds) this.implementWithin(attempt, algorithms, bounds);
  }

  private boundsOf(group: JoinGroup, algorithms: readonly Algorithm[], context: GoalContext): Bounds {
    const { space } = this;
    const { model } = this.solver;
    const { data } = space.pairs;
    const positions: number[] = [];
    for (let at = group.firstPair; at !== END; at = data[at + NEXT] as number) {
      positions.push(at);
      if (space.commutes(at)) positions.push(at + 1);
    }
    const floors: number[] = [];
    const least: number[] = [];
    const node = new JoinPair(space, group.firstPair);
    for (const position of positions) {
      node.moveTo(position);
      for (const { operator, left, right, leastOwn } of algorithms) {
        const a = left ? this.cheapestIn(left, node.leftIndex) : 0;
        const b = right ? this.cheapestIn(right, node.rightIndex) : 0;
        const { bounds, addsInputs } = operator;
        // A side without a plan may be counted 0 times, which gives NaN.
        const floor = bounds?.leastInputs
          ? bounds.leastInputs(model, group, node, a, b, context) || 0
          : addsInputs
            ? a + b
            : Math.max(a, b);
        bounds?.leastOwn?.(model, group, node, leastOwn, context);
        floors.push(floor);
        least.push(bounds ? SLACK * (floor + model.costs.first(leastOwn)) : floor);
      }
    }
    return { positions, floors, least };
  }

  /** Visits what may still win. Each operator's lowest bound comes first, since its plan spares most of the others. */
  private implementWithin(attempt: Attempt, algorithms: readonly Algorithm[], bounds: Bounds): void {
    const { least } = bounds;
    const step = algorithms.length;
    for (let from = 0, to = 0; from < step; from = to) {
      const { isDemanding } = algorithms[from] as Algorithm;
      const firsts: number[] = [];
      for (; to < step && (algorithms[to] as Algorithm).isDemanding === isDemanding; to++) {
        const { operator } = algorithms[to] as Algorithm;
        if (!attempt.admits(operator)) continue;
        let first = to;
        for (let at = to + step; at < least.length; at += step)
          if ((least[at] as number) < (least[first] as number)) first = at;
        if ((least[first] as number) > attempt.bound) continue;
        firsts.push(first);
        this.visit(attempt, operator, bounds, first, step);
      }
      for (const first of firsts) {
        const { operator } = algorithms[first % step] as Algorithm;
        for (let at = first % step; at < least.length; at += step)
          if ((least[at] as number) <= attempt.bound && at !== first)
            this.visit(attempt, operator, bounds, at, step);
      }
    }
  }

  private visit(attempt: Attempt, operator: Physical, bounds: Bounds, at: number, step: number): void {
    const { positions, floors, least } = bounds;
    if (least[at] === Infinity) return;
    const position = positions[Math.floor(at / step)] as number;
    const node = (this.nodes[(position >> 1) + (position & 1)] ??= new JoinPair(this.space, position));
    const isConstrained = attempt.goal.constraints.length > 0;
    if (isConstrained && !canKeep(attempt, operator, node)) return;
    const found = attempt.implementOne(operator, node, position, floors[at] as number);
    if (isConstrained) return;
    // Under a tolerance, the winner that a side has for a constraint may be cheaper than the one without.
    if (found < (least[at] as number) * (1 - 1e-9) && operator.bounds && this.solver.model.costs.slack === 1)
      throw brokenBound(operator, found, least[at] as number);
    least[at] = SLACK * found;
  }

  private cheapestIn({ context, cheapest }: Table, index: number): number {
    const { solver } = this;
    return (cheapest[index] ??=
      solver.solve(solver.goals.exactly(this.space.groupAt(index), NOTHING, context))?.first ?? Infinity);
  }

  private tableOf(context: GoalContext): Table {
    const { length } = this.space.pairs.sets;
    return (this.tables.at(context).value ??= {
      context,
      cheapest: Array<number | undefined>(length),
      bounds: Array<Bounds | undefined>(length),
      algorithms: undefined,
    });
  }

  private algorithmsFor(attempt: Attempt): readonly Algorithm[] {
    const { linked, model } = this.solver;
    const { context } = attempt.goal;
    return linked.binaryJoins
      .filter((operator) => attempt.admits(operator, context.demands))
      .map((operator) => ({
        operator,
        left: this.tableFor(operator, 0, context),
        right: this.tableFor(operator, 1, context),
        isDemanding: operator.requests.some((clauses) =>
          clauses.some(({ value, property }) => value && !linked.contextProperties.includes(property)),
        ),
        leastOwn: model.costs.components.zero(),
      }))
      .sort((a, b) => Number(a.isDemanding) - Number(b.isDemanding));
  }

  /** `undefined` for a side that gives no bound. An `atLeast` takes each side with just what is kept from it. */
  private tableFor(operator: Physical, side: number, context: GoalContext): Table | undefined {
    const { linked, goals } = this.solver;
    const isDeclared = operator.bounds?.leastInputs !== undefined;
    if (operator.discounts[side] && !isDeclared) return undefined;
    const demands: Demand[] = [];
    for (const { property, value } of operator.requests[side] ?? []) {
      if (!linked.contextProperties.includes(property)) continue;
      const kept = value ? undefined : context.demands.find((demand) => demand.property === property);
      if ((value && !isDeclared) || (kept && property.toInput)) return undefined;
      if (kept) demands.push(kept);
    }
    return this.tableOf(goals.contexts.of(demands));
  }
}

/** False if the operator keeps a constraint from a side that cannot have it. That is told before any rule runs. */
function canKeep({ goal }: Attempt, operator: Physical, { left, right }: JoinPair): boolean {
  for (const demand of goal.constraints) {
    const { property, value } = demand;
    const input = operator.outputClause(property)?.input;
    if (input === undefined || !property.toInput || isProbe(demand)) continue;
    if (property.toInput(value, goal.group, input === operator.rule.inputs[0] ? left : right) === undefined)
      return false;
  }
  return true;
}

function brokenBound({ name, rule }: Physical, cost: number, bound: number): CostcError {
  return new CostcError(`a plan with ${name} costs ${cost}, but its \`atLeast\` says ${bound}`, {
    place: rule.place,
    help: "lower the `atLeast`, or override the cost to drop it",
  });
}
