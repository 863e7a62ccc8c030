import { END, LEFT, NEXT, RIGHT } from "../joins/pairs.js";
import type { JoinSpace } from "../memo/join-group.js";
import type { Solver } from "./attempt.js";
import { type GoalContext, NOTHING } from "./context.js";
import type { Goal } from "./goal.js";

/** With fewer subsets than this, solving them all is quicker than finding out which can be spared. */
const FEW_SETS = 24;
/** By how much each round raises the limit, at least. */
const GROWTH = 1.5;

/** What the sets of one region's leaves cost in one context, with no constraint. A set is known by its index. */
export class SideCosts {
  private readonly goals: (Goal | undefined)[];

  constructor(
    private readonly solver: Solver,
    private readonly space: JoinSpace,
    readonly context: GoalContext,
  ) {
    this.goals = Array<Goal | undefined>(space.pairs.sets.length);
  }

  /** A leaf is solved as soon as anybody asks. */
  isSolved(index: number): boolean {
    if (this.goals[index]?.state === "solved") return true;
    if (index >= this.space.leaves.length) return false;
    this.solve(index, Infinity);
    return true;
  }

  /** The first term of its cheapest plan, or until it is solved a lower bound on that. */
  least(index: number): number {
    const goal = this.goals[index];
    if (!goal) return 0;
    return goal.state === "solved" ? (goal.winner?.first ?? Infinity) : goal.floor;
  }

  solve(index: number, limit: number): void {
    const { solver } = this;
    const goal = (this.goals[index] ??= solver.goals.exactly(
      this.space.groupAt(index),
      NOTHING,
      this.context,
    ));
    solver.solve(goal, index < this.space.leaves.length ? Infinity : limit);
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
        this.solve(index, limit);
        if (this.isSolved(index)) return false;
        next = Math.min(next, this.least(index));
        return true;
      });
      // An open goal lies on a cycle, and its bound would never rise.
      limit = next < limit ? Infinity : Math.max(next, GROWTH * limit, Number.MIN_VALUE);
    }
  }

  /** Each comes after its own subsets. */
  private unsolvedWithin(whole: number): number[] {
    const { data, first } = this.space.pairs;
    const found = new Set<number>();
    const visit = (index: number): void => {
      for (let at = first[index] as number; at !== END; at = data[at + NEXT] as number) {
        for (let side = at + LEFT; side <= at + RIGHT; side++) {
          const part = data[side] as number;
          if (this.isSolved(part) || found.has(part)) continue;
          visit(part);
          found.add(part);
        }
      }
    };
    visit(whole);
    return [...found];
  }

  private hasSolvedPair(index: number): boolean {
    const { data, first } = this.space.pairs;
    for (let at = first[index] as number; at !== END; at = data[at + NEXT] as number)
      if (this.isSolved(data[at + LEFT] as number) && this.isSolved(data[at + RIGHT] as number)) return true;
    return false;
  }
}
