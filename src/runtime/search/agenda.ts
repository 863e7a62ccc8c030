import type { Goal } from "./goal.js";

/** How many goals may nest on the call stack. Each takes some ten frames, and estimates need the rest. */
const DEEPEST = 48;
const TOO_DEEP = Symbol("too deep");

/**
 * The goals that are being solved, each for the one before it. A plan may be a thousand joins deep, which no call
 * stack holds. So past a depth the calls unwind, and the open goals start again from the innermost. Whatever
 * they had solved by then stays solved.
 */
export class Agenda {
  private readonly open: Goal[] = [];
  /** How many of them are not on the call stack. */
  private waiting = 0;

  constructor(private readonly solver: { attempt(goal: Goal): void }) {}

  run(goal: Goal): void {
    const depth = this.open.push(goal);
    if (depth === 1) return this.runAll();
    if (depth - this.waiting > DEEPEST) throw TOO_DEEP;
    this.solver.attempt(goal);
    this.open.pop();
  }

  private runAll(): void {
    const { open } = this;
    while (open.length > 0) {
      this.waiting = open.length - 1;
      try {
        this.solver.attempt(open[this.waiting] as Goal);
        open.pop();
      } catch (error) {
        if (error !== TOO_DEEP) throw error;
      }
    }
  }
}
