import { END, LEFT, NEXT, RIGHT } from "../joins/pairs.js";
import { doubles, integers } from "../lists/typed.js";
import type { JoinSpace } from "../memo/join-group.js";
import type { Solver } from "./attempt.js";
import type { GoalContext } from "./context.js";
import type { Goal } from "./goal.js";

/** With fewer subsets than this, solving them all is quicker than finding out which can be spared. */
const FEW_SETS = 8;
/** A round's limit is this many times the least that an unsolved subset can cost. */
const GROWTH = 1.15;
const UNKNOWN = -1;

/** What the sets of one region's leaves cost in one context, with no constraint. A set is known by its index. */
export class SideCosts {
  private readonly goals: (Goal | undefined)[];
  /** The first term of each cheapest plan, once it is known. */
  private readonly costs: Float64Array;
  private readonly leaves: number;

  constructor(
    private readonly solver: Solver,
    private readonly space: JoinSpace,
    readonly context: GoalContext,
  ) {
    this.goals = Array<Goal | undefined>(space.pairs.sets.length);
    this.costs = doubles(space.pairs.sets.length, UNKNOWN);
    this.leaves = space.leaves.length;
  }

  /** A leaf is solved as soon as anybody asks. */
  isSolved(index: number): boolean {
    if ((this.costs[index] as number) >= 0) return true;
    return index < this.leaves && this.solve(index, Infinity);
  }

  /** The first term of its cheapest plan, or until it is solved a lower bound on that. */
  least(index: number): number {
    const cost = this.costs[index] as number;
    return cost >= 0 ? cost : (this.goals[index]?.floor ?? 0);
  }

  goalAt(index: number): Goal {
    return (this.goals[index] ??= this.solver.goals.cheapest(this.space.groupAt(index), this.context));
  }

  /** Whether it is solved then. */
  solve(index: number, limit: number): boolean {
    if (this.costs[index] !== UNKNOWN) return true;
    const goal = this.goalAt(index);
    this.solver.solve(goal, index < this.leaves ? Infinity : limit);
    if (goal.state === "solved") this.costs[index] = goal.least;
    return goal.state === "solved";
  }

  /** The least that the dearer of a pair's sides costs, leaves aside. */
  leastOfPair(at: number): number {
    const { data } = this.space.pairs;
    const left = data[at + LEFT] as number;
    const right = data[at + RIGHT] as number;
    return Math.max(left < this.leaves ? 0 : this.least(left), right < this.leaves ? 0 : this.least(right));
  }

  /** The least of that among a set's pairs, whose sides it tries within a limit; 0 once a pair has plans for both. */
  leastOfPairs(index: number, limit: number): number {
    if (this.hasSolvedPair(index)) return 0;
    const { data, first } = this.space.pairs;
    let least = Infinity;
    for (let at = first[index] as number; at !== END; at = data[at + NEXT] as number) {
      const isWithin = this.leastOfPair(at) <= limit;
      if (
        isWithin &&
        this.solve(data[at + LEFT] as number, limit) &&
        this.solve(data[at + RIGHT] as number, limit)
      )
        return 0;
      least = Math.min(least, this.leastOfPair(at));
    }
    return least;
  }

  /**
   * Solves the cheaper subsets of a set, under a limit that rises until both sides of one of its pairs have a plan.
   * That pair gives the set an upper bound. Many subsets cost more by themselves, and are never solved.
   */
  approach(whole: number): void {
    let pending = this.unsolvedWithin(whole);
    if (pending.length < FEW_SETS) {
      for (const index of pending) this.solve(index, Infinity);
      return;
    }
    for (let limit = 0; limit < Infinity && !this.hasSolvedPair(whole);) {
      let next = Infinity;
      pending = pending.filter((index) => {
        if (!this.hasSolvedPair(index)) return true;
        if (this.solve(index, limit)) return false;
        next = Math.min(next, this.least(index));
        return true;
      });
      // A bound of 0 cannot grow, and nor does that of an open goal, which lies on a cycle.
      limit = next === 0 || next < limit ? Infinity : GROWTH * next;
    }
  }

  /** Each comes after its own subsets. */
  private unsolvedWithin(whole: number): number[] {
    const { data, first } = this.space.pairs;
    const found: number[] = [];
    const isFound = integers(first.length);
    const visit = (index: number): void => {
      for (let at = first[index] as number; at !== END; at = data[at + NEXT] as number) {
        for (let side = at + LEFT; side <= at + RIGHT; side++) {
          const part = data[side] as number;
          if (isFound[part] || this.isSolved(part)) continue;
          visit(part);
          isFound[part] = found.push(part);
        }
      }
    };
    visit(whole);
    return found;
  }

  private hasSolvedPair(index: number): boolean {
    const { data, first } = this.space.pairs;
    for (let at = first[index] as number; at !== END; at = data[at + NEXT] as number)
      if (this.isSolved(data[at + LEFT] as number) && this.isSolved(data[at + RIGHT] as number)) return true;
    return false;
  }
}
