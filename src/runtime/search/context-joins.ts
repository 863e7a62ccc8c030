import { CostcError } from "../errors.js";
import { END, expressionAt, NEXT } from "../joins/pairs.js";
import { compareKeys } from "../lists/methods.js";
import { emptyList, grown, sort } from "../lists/short.js";
import { Trie } from "../lists/trie.js";
import { doubles } from "../lists/typed.js";
import type { JoinGroup, JoinSpace } from "../memo/join-group.js";
import { JoinPair } from "../memo/join-pair.js";
import type { Physical } from "../model/link.js";
import type { Clause } from "../model/operator.js";
import { admits } from "./admission.js";
import { type Algorithm, type Algorithms, algorithmsFor } from "./algorithms.js";
import { type Attempt, ROUNDING, type Solver } from "./attempt.js";
import type { GoalContext } from "./context.js";
import type { PhysicalExpression } from "./goal.js";
import { constrainedInput } from "./requests.js";
import { SideCosts } from "./side-costs.js";

/** What is known of the region in one context. */
interface Table {
  readonly costs: SideCosts;
  /** By the index of a set of leaves. */
  readonly bounds: (Bounds | undefined)[];
  algorithms: Algorithms | undefined;
}

/** What is known of one group. The last three lists have a slot for each expression under each algorithm. */
interface Bounds {
  readonly algorithms: readonly Algorithm[];
  /** Set where the algorithms pay for the sides that are joins. */
  readonly joinedSides: SideCosts | undefined;
  readonly positions: readonly number[];
  /** The least that the inputs cost; `UNSETTLED` while that rests on a side that is not solved. */
  readonly floors: Float64Array;
  /** The least that the whole plan costs, under any constraints. */
  readonly least: Float64Array;
  readonly matches: (readonly PhysicalExpression[] | undefined)[];
}

const UNSETTLED = -0.5;
/** Bounds are sums in another order than the costs that they bound. */
const SLACK = 1 - ROUNDING;
/** Under a tolerance a side's winner is not its cheapest plan, and each operator in it may add to the gap: so many at most. */
const DRIFT = 100;

/**
 * The search among the join expressions of one region, in a model where a join may cost less than the cheapest plans
 * for its sides: under a row goal, say, or with an index lookup. Each operator then has a bound of its own.
 */
export class ContextJoinSearch {
  private readonly tables = new Trie<Table>();
  /** The expressions that have been looked at. They keep their conjuncts for the next rule. */
  private readonly nodes: (JoinPair | undefined)[];
  private readonly leaves: number;

  constructor(
    private readonly solver: Solver,
    private readonly space: JoinSpace,
  ) {
    this.nodes = Array<JoinPair | undefined>(2 * space.pairs.count);
    this.leaves = space.leaves.length;
  }

  implement(attempt: Attempt, group: JoinGroup): void {
    const { solver } = this;
    const { constraints, context, cheapest } = attempt.goal;
    const table = this.tableOf(context);
    table.algorithms ??= algorithmsFor(solver, this.space, attempt.goal, (kept) => this.tableOf(kept).costs);
    const { list: algorithms, payForJoins } = table.algorithms;
    if (algorithms.length === 0) return;
    if (!context.hasBounds) {
      for (const position of this.positionsOf(group))
        for (const { operator } of algorithms)
          attempt.implementOne(operator, this.nodeAt(position), position, 0);
      return;
    }
    if (constraints.length > 0) {
      // The goal without constraints comes first, since what it learns bounds this one.
      const bare = solver.stacks?.bare(cheapest) ?? cheapest;
      if (!solver.solve(bare, attempt.limit)) return attempt.passOver(solver.lowerBound(bare));
    } else if (attempt.bound === Infinity) table.costs.approach(group.index);
    const joinedSides = payForJoins ? table.costs : undefined;
    const least = SLACK * (joinedSides?.leastOfPairs(group.index, attempt.limit) ?? 0);
    if (least > attempt.bound) return attempt.passOver(least);
    const bounds = (table.bounds[group.index] ??= this.boundsOf(attempt, group, algorithms, joinedSides));
    for (let from = 0, to = 0; from < algorithms.length; from = to) {
      while (to < algorithms.length && algorithms[to]?.isDemanding === algorithms[from]?.isDemanding) to++;
      this.implementWithin(attempt, bounds, from, to);
    }
  }

  private positionsOf(group: JoinGroup): readonly number[] {
    const { space } = this;
    const { data } = space.pairs;
    let positions = emptyList<number>();
    for (let at = group.firstPair; at !== END; at = data[at + NEXT] as number) {
      positions = grown(positions, at);
      if (space.commutes(at)) positions = grown(positions, at + 1);
    }
    return positions;
  }

  private boundsOf(
    attempt: Attempt,
    group: JoinGroup,
    algorithms: readonly Algorithm[],
    joinedSides: SideCosts | undefined,
  ): Bounds {
    const positions = this.positionsOf(group);
    const slots = positions.length * algorithms.length;
    const matches = Array<PhysicalExpression[] | undefined>(slots);
    const bounds = {
      algorithms,
      joinedSides,
      positions,
      floors: doubles(slots, UNSETTLED),
      least: doubles(slots),
      matches,
    };
    let slot = 0;
    for (const position of positions) {
      const least = SLACK * (joinedSides?.leastOfPair(position & ~1) ?? 0);
      for (const algorithm of algorithms) {
        if (least > attempt.bound) bounds.least[slot++] = least;
        else this.bound(attempt, bounds, slot++, algorithm, this.nodeAt(position));
      }
    }
    return bounds;
  }

  /** Fills a slot from what is known of the sides so far. The operator's own bound waits until it may matter. */
  private bound(attempt: Attempt, bounds: Bounds, slot: number, algorithm: Algorithm, node: JoinPair): void {
    const { operator, left, right, leastInputs, leastOwn, ownCost } = algorithm;
    const { model } = this.solver;
    const { group, context } = attempt.goal;
    const { leftIndex, rightIndex } = node;
    const isLeftSolved = left?.isSolved(leftIndex) ?? true;
    const isSettled = (right?.isSolved(rightIndex) ?? true) && isLeftSolved;
    // A leaf waits for the other side, since its term of an `atLeast` may take long, and is skipped where it is 0.
    const firstCounted = isSettled ? 0 : this.leaves;
    const a = left && leftIndex >= firstCounted ? left.least(leftIndex) : 0;
    const b = right && rightIndex >= firstCounted ? right.least(rightIndex) : 0;
    let floor = operator.addsInputs ? a + b : Math.max(a, b);
    // A side without a plan may be counted 0 times, which gives NaN.
    if (leastInputs && floor > 0) floor = leastInputs(model, group, node, a, b, context) || 0;
    const mayWin = isSettled && floor * SLACK <= attempt.bound;
    bounds.floors[slot] = mayWin ? floor : UNSETTLED;
    if (mayWin && leastOwn) {
      leastOwn(model, group, node, ownCost, context);
      floor += model.costs.first(ownCost);
    }
    bounds.least[slot] = SLACK * floor;
  }

  /** Visits what may still win under some algorithms. The lowest bound of each comes first, to spare the others. */
  private implementWithin(attempt: Attempt, bounds: Bounds, from: number, to: number): void {
    const { algorithms, floors, least } = bounds;
    const step = algorithms.length;
    let firsts = emptyList<number>();
    for (let index = from; index < to; index++) {
      if (!admits((algorithms[index] as Algorithm).operator, attempt.goal)) continue;
      let first = index;
      let lowest = Infinity;
      let lowestSettled = Infinity;
      for (let slot = index; slot < least.length; slot += step) {
        const bound = least[slot] as number;
        if (bound < lowest) lowest = bound;
        if (bound >= lowestSettled || floors[slot] === UNSETTLED) continue;
        first = slot;
        lowestSettled = bound;
      }
      if (lowest > attempt.bound) attempt.passOver(lowest);
      else firsts = grown(firsts, first);
    }
    if (firsts.length > 1) sort(firsts, (a, b) => compareKeys(rankOf(bounds, a), rankOf(bounds, b)));
    for (const first of firsts) this.visit(attempt, bounds, first);
    for (const first of firsts) {
      for (let slot = first % step; slot < least.length; slot += step) {
        if (slot === first) continue;
        if ((least[slot] as number) > attempt.bound) attempt.passOver(least[slot] as number);
        else this.visit(attempt, bounds, slot);
      }
    }
  }

  private visit(attempt: Attempt, bounds: Bounds, slot: number): void {
    const { algorithms, positions, floors, least, matches } = bounds;
    if ((least[slot] as number) > attempt.bound || least[slot] === Infinity)
      return attempt.passOver(least[slot] as number);
    const algorithm = algorithms[slot % algorithms.length] as Algorithm;
    const { operator } = algorithm;
    const position = positions[Math.floor(slot / algorithms.length)] as number;
    if (floors[slot] === UNSETTLED && !this.settle(attempt, bounds, slot, algorithm, position))
      return attempt.passOver(least[slot] as number);
    const node = this.nodeAt(position);
    const known = least[slot] as number;
    const isConstrained = attempt.goal.constraints.length > 0;
    if (isConstrained && !this.canKeep(attempt, algorithm, node, known)) return;
    const floor = floors[slot] as number;
    matches[slot] ??= this.solver.matcher.ofNode(operator, attempt.goal, node, position);
    const found = attempt.price(matches[slot], floor === UNSETTLED ? 0 : floor);
    if (isConstrained) return;
    const isBelow = operator.bounds && floor !== UNSETTLED && found < known;
    if (isBelow && found * this.solver.model.costs.slack ** DRIFT < known * (1 - 1e-9))
      throw brokenBound(operator, found, known);
    least[slot] = SLACK * found;
  }

  /** Solves the sides of a slot, as far as the attempt can afford. True if the slot may still win. */
  private settle(
    attempt: Attempt,
    bounds: Bounds,
    slot: number,
    algorithm: Algorithm,
    position: number,
  ): boolean {
    const { left, right } = algorithm;
    const least = SLACK * (bounds.joinedSides?.leastOfPair(position & ~1) ?? 0);
    if (least > attempt.bound) {
      bounds.least[slot] = least;
      return false;
    }
    const node = this.nodeAt(position);
    left?.solve(node.leftIndex, attempt.limit);
    this.bound(attempt, bounds, slot, algorithm, node);
    if (bounds.floors[slot] === UNSETTLED && (bounds.least[slot] as number) <= attempt.bound) {
      right?.solve(node.rightIndex, attempt.limit);
      this.bound(attempt, bounds, slot, algorithm, node);
    }
    return (bounds.least[slot] as number) <= attempt.bound;
  }

  /**
   * Where an operator only passes the constraints on to a side, and pays for that side once, its plan is dearer by as
   * much as that side's is. So the side is asked first, and most rules need not run.
   */
  private canKeep(attempt: Attempt, algorithm: Algorithm, node: JoinPair, least: number): boolean {
    const { solver } = this;
    const { operator } = algorithm;
    for (let side = 0; side < 2; side++) {
      const clauses = operator.requests[side] as readonly Clause[];
      const costs = side === 0 ? algorithm.left : algorithm.right;
      if (!costs || !operator.summands[side] || clauses.some(isRequirement)) continue;
      const free = costs.goalAt(side === 0 ? node.leftIndex : node.rightIndex);
      const kept = constrainedInput(solver.goals, attempt.goal, free, clauses);
      if (!kept) return false;
      const cheapest = free.winner;
      if (!cheapest) continue;
      const rest = least - cheapest.first;
      const first = solver.solve(kept, attempt.limit - rest)?.first ?? solver.lowerBound(kept);
      if (kept.winner && SLACK * (rest + first) <= attempt.bound) continue;
      attempt.passOver(rest + first);
      return false;
    }
    return true;
  }

  private nodeAt(position: number): JoinPair {
    return (this.nodes[expressionAt(position)] ??= new JoinPair(this.space, position));
  }

  private tableOf(context: GoalContext): Table {
    const { solver, space } = this;
    return (this.tables.at(context).value ??= {
      costs: new SideCosts(solver, space, context),
      bounds: Array<Bounds | undefined>(space.pairs.sets.length),
      algorithms: undefined,
    });
  }
}

function rankOf({ floors, least }: Bounds, slot: number): number {
  return floors[slot] === UNSETTLED ? Infinity : (least[slot] as number);
}

function isRequirement({ value }: Clause): boolean {
  return value !== undefined;
}

function brokenBound({ name, rule }: Physical, cost: number, bound: number): CostcError {
  return new CostcError(`a plan with ${name} costs ${cost}, but its \`atLeast\` says ${bound}`, {
    place: rule.place,
    help: "lower the `atLeast`, or override the cost to drop it",
  });
}
