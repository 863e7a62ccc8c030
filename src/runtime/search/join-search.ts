import { END, expressionAt, LEFT, NEXT, RIGHT } from "../joins/pairs.js";
import { doubles } from "../lists/typed.js";
import type { Group } from "../memo/group.js";
import { JoinGroup, type JoinSpace } from "../memo/join-group.js";
import { JoinPair } from "../memo/join-pair.js";
import type { Physical } from "../model/link.js";
import type { Attempt, Solver } from "./attempt.js";
import { ContextJoinSearch } from "./context-joins.js";
import { InterestingColumns } from "./interesting.js";
import { JoinBound, JoinPricer } from "./join-prices.js";
import { Layouts } from "./layouts.js";

const UNKNOWN = -0.5;

/**
 * The search among the join expressions of one region. Nearly all of them lose, so each first gets a lower bound,
 * and is implemented only if that can win. An expression's position is the offset of its pair, or for the mirror
 * image the next number.
 */
export class JoinSearch {
  /** For each set of leaves, the first two terms of its cheapest plan. */
  private readonly first: Float64Array;
  private readonly second: Float64Array;
  /** For each set, the bound on all its expressions: two terms and a position, and the operator's name. */
  private readonly groupBounds: Float64Array;
  private readonly boundNames: (string | undefined)[];
  /** For each expression, the first term of its bound. Only goals that the group's bound does not settle need it. */
  private expressionBounds: Float64Array | undefined = undefined;
  private readonly scratch = new JoinBound();
  /** One of these two prunes, unless pruning is off. */
  private readonly pricer: JoinPricer | undefined;
  private readonly inContexts: ContextJoinSearch | undefined;
  private knownInteresting: InterestingColumns<unknown> | undefined = undefined;
  /** A join costs at least the sum of its sides, and not only the dearer one. */
  private readonly addsInputs: boolean;
  /** A bound has all the terms by which plans compare. */
  private readonly boundsAreComplete: boolean;

  constructor(
    private readonly solver: Solver,
    private readonly space: JoinSpace,
  ) {
    const { linked, model, prunes } = solver;
    const { length } = space.pairs.sets;
    this.first = doubles(length, UNKNOWN);
    this.second = doubles(length);
    this.groupBounds = doubles(3 * length);
    this.boundNames = Array<string | undefined>(length);
    this.pricer =
      prunes && linked.inlinedJoins ? new JoinPricer(model, linked.inlinedJoins, space, this) : undefined;
    this.inContexts = prunes && !linked.inlinedJoins ? new ContextJoinSearch(solver, space) : undefined;
    this.addsInputs = linked.binaryJoins.every(({ addsInputs }) => addsInputs);
    this.boundsAreComplete = this.addsInputs && model.costs.termCount <= 2;
  }

  /** Tries the group's pairs for a goal. */
  implement(attempt: Attempt, group: JoinGroup): void {
    const { linked, prunes } = this.solver;
    const { guide, log, wanted } = attempt.goal;
    if (guide || log || !prunes) this.implementAll(attempt, group, linked.binaryJoins);
    else if (this.inContexts) this.inContexts.implement(attempt, group);
    else if (wanted.length > 0 || !this.implementCheapest(attempt, group))
      this.implementWithinBound(attempt, group);
    // An operator that absorbs a side does not pay for it, so no bound holds for it.
    if (linked.absorbingJoins.length > 0) this.implementAll(attempt, group, linked.absorbingJoins);
  }

  /** What the group's cheapest plan costs, or 0 until that is known. */
  lowerBound({ index }: JoinGroup): number {
    return Math.max(this.first[index] ?? 0, 0);
  }

  /** `undefined` where nothing can be ruled out. */
  get interesting(): InterestingColumns<unknown> | undefined {
    if (this.knownInteresting) return this.knownInteresting;
    const { linked, prunes } = this.solver;
    if (!prunes || !linked.definition.joinsProvideOnlyKeys || this.space.hasAlternatives) return undefined;
    return (this.knownInteresting = new InterestingColumns(this.space, new Layouts(this.solver)));
  }

  private implementAll(attempt: Attempt, group: JoinGroup, operators: readonly Physical[]): void {
    const { data } = this.space.pairs;
    for (let at = group.firstPair; at !== END; at = data[at + NEXT] as number) {
      for (let position = at; position <= this.lastPosition(at); position++)
        attempt.implement(operators, new JoinPair(this.space, position), position, 0);
    }
  }

  private implementAt(attempt: Attempt, position: number): void {
    const node = new JoinPair(this.space, position);
    attempt.implement(this.solver.linked.binaryJoins, node, position, this.floorOf(position & ~1));
  }

  /** Implements the expression with the lowest bound. True if its plan meets that, so that no other can win. */
  private implementCheapest(attempt: Attempt, group: JoinGroup): boolean {
    const { first, second, name, position } = this.groupBound(group);
    if (!Number.isFinite(first)) return false;
    const operator = this.boundsAreComplete ? this.operatorNamed(name) : undefined;
    if (!operator || operator.constrainsInputs) this.implementAt(attempt, position);
    else
      attempt.implementOne(
        operator,
        new JoinPair(this.space, position),
        position,
        this.floorOf(position & ~1),
      );
    const { best } = attempt;
    return this.boundsAreComplete && best?.first === first && best.second === second && best.name === name;
  }

  /** Implements each expression whose bound is within the attempt's, the lowest first, since it sets that. */
  private implementWithinBound(attempt: Attempt, group: JoinGroup): void {
    const { data } = this.space.pairs;
    let start = END;
    let lowest = Infinity;
    for (let at = group.firstPair; at !== END; at = data[at + NEXT] as number) {
      const floor = this.floorOf(at);
      for (let position = at; position <= this.lastPosition(at) && floor < lowest; position++) {
        const bound = this.expressionBound(group, position, floor);
        if (bound < lowest) [start, lowest] = [position, bound];
      }
    }
    if (start !== END) this.implementAt(attempt, start);
    for (let at = group.firstPair; at !== END; at = data[at + NEXT] as number) {
      const floor = this.floorOf(at);
      for (let position = at; position <= this.lastPosition(at) && floor <= attempt.bound; position++) {
        // An invalid cost is NaN, and passes, to be reported.
        if (position === start || this.expressionBound(group, position, floor) > attempt.bound) continue;
        this.implementAt(attempt, position);
      }
    }
  }

  /** It is valid until the next bound is asked for: an object for each group would slow the garbage collector. */
  private groupBound(group: JoinGroup): JoinBound {
    const { groupBounds, scratch: bound } = this;
    const slot = 3 * group.index;
    const name = this.boundNames[group.index];
    if (name !== undefined) {
      const position = groupBounds[slot + 2] as number;
      return bound.set(
        groupBounds[slot] as number,
        groupBounds[slot + 1] as number,
        name,
        undefined,
        position | 0,
      );
    }
    this.findGroupBound(group, bound);
    groupBounds[slot] = bound.first;
    groupBounds[slot + 1] = bound.second;
    groupBounds[slot + 2] = bound.position;
    this.boundNames[group.index] = bound.name;
    return bound;
  }

  private findGroupBound(group: JoinGroup, bound: JoinBound): void {
    const { data } = this.space.pairs;
    // The pair with the cheapest sides comes first, since its bound spares many of the others.
    let start = group.firstPair;
    let lowest = Infinity;
    for (let at = start; at !== END; at = data[at + NEXT] as number) {
      const floor = this.floorOf(at);
      if (floor >= lowest) continue;
      start = at;
      lowest = floor;
    }
    this.lowerByPair(bound.reset(), group, start, lowest);
    for (let at = group.firstPair; at !== END; at = data[at + NEXT] as number) {
      const floor = this.knownFloorOf(at);
      if (floor <= bound.first && at !== start) this.lowerByPair(bound, group, at, floor);
    }
  }

  private lowerByPair(bound: JoinBound, group: JoinGroup, at: number, floor: number): void {
    this.lower(bound, group, at, floor);
    (this.pricer as JoinPricer).lowerByMirror(group);
  }

  private expressionBound(group: JoinGroup, position: number, floor: number): number {
    const bounds = (this.expressionBounds ??= doubles(2 * this.space.pairs.count, UNKNOWN));
    const slot = expressionAt(position);
    if (bounds[slot] === UNKNOWN) {
      const bound = this.scratch.reset();
      this.lower(bound, group, position, floor);
      bounds[slot] = bound.first;
    }
    return bounds[slot] as number;
  }

  private lower(bound: JoinBound, group: JoinGroup, position: number, floor: number): void {
    const { second } = this;
    const { data } = this.space.pairs;
    const at = position & ~1;
    const secondFloor =
      (second[data[at + LEFT] as number] as number) + (second[data[at + RIGHT] as number] as number);
    (this.pricer as JoinPricer).lower(bound, group, position, floor, secondFloor);
  }

  private lastPosition(at: number): number {
    return this.space.commutes(at) ? at + 1 : at;
  }

  /** The least that the two sides of a pair can cost it. */
  private floorOf(at: number): number {
    const { data } = this.space.pairs;
    const left = data[at + LEFT] as number;
    const right = data[at + RIGHT] as number;
    const { first } = this;
    if (first[left] === UNKNOWN) this.solveSide(left);
    if (first[right] === UNKNOWN) this.solveSide(right);
    return this.knownFloorOf(at);
  }

  private knownFloorOf(at: number): number {
    const { data } = this.space.pairs;
    const a = this.first[data[at + LEFT] as number] as number;
    const b = this.first[data[at + RIGHT] as number] as number;
    return this.addsInputs ? a + b : Math.max(a, b);
  }

  private solveSide(index: number): void {
    const { solver } = this;
    const group = this.space.groupAt(index);
    const cheapest = this.exactBound(group) ?? solver.solve(solver.goals.cheapest(group));
    this.first[index] = cheapest?.first ?? Infinity;
    this.second[index] = cheapest?.second ?? Infinity;
  }

  /**
   * An operator that requires nothing of its inputs costs just its bound. So most groups need no goal and no
   * candidate, unless they end up in a plan.
   */
  private exactBound(group: Group): JoinBound | undefined {
    const { linked, goals } = this.solver;
    if (!(group instanceof JoinGroup) || this.space.isDeep || !this.boundsAreComplete) return undefined;
    if (
      linked.absorbingJoins.length + linked.chains.length + group.stored.length + group.equivalents.length >
      0
    )
      return undefined;
    if (goals.isBegun(group)) return undefined;
    const bound = this.groupBound(group);
    if (!Number.isFinite(bound.first)) return undefined;
    return this.operatorNamed(bound.name)?.constrainsInputs ? undefined : bound;
  }

  private operatorNamed(name: string): Physical | undefined {
    for (const operator of this.solver.linked.binaryJoins) if (operator.name === name) return operator;
    return undefined;
  }
}
