import { type JoinGroup, JoinPair } from "../joins/join-group.js";
import { END, LEFT, NEXT, RIGHT } from "../joins/pairs.js";
import type { JoinSpace } from "../joins/space.js";
import type { Rule } from "../model/model.js";
import type { Physical } from "./candidate.js";
import type { Goal } from "./goal.js";
import { Quote } from "./quote.js";
import type { Search } from "./search.js";

const UNKNOWN = -0.5;

/** The best that a group's pairs could do, in the terms by which `Goal.compare` orders candidates. */
interface Favourite {
  readonly way: number;
  readonly least: number;
  readonly second: number;
  readonly rule: Rule | undefined;
}

/**
 * Offers goals the pairs of one region. Nearly all pairs lose, so each is first quoted: its cheapest operator
 * over the cheapest plans for its sides, with nothing kept. Only a pair whose quote can win is implemented.
 * A way is a pair's offset, or for its mirror image the next number.
 */
export class PairSearch {
  /** For each set, the first two terms of its cheapest plan. */
  private readonly least: number[];
  private readonly second: number[];
  /** For each way, its cheapest operator's own cost. Only goals that the favourite does not settle need it. */
  private quotes: Float64Array | undefined = undefined;
  private readonly cursor: JoinPair;
  private readonly quote: Quote;
  /** A join costs at least the sum of its sides, and not only the dearer one. */
  private readonly addsInputs: boolean;

  constructor(
    private readonly search: Search,
    private readonly space: JoinSpace<unknown>,
    /** The operators that absorb a side of a join. */
    private readonly absorbing: readonly Physical[],
  ) {
    const { withInputsClause, pairPhysicals } = search.definition;
    this.addsInputs = !withInputsClause.some((rule) => pairPhysicals.includes(rule));
    this.least = space.pairs.sets.map(() => UNKNOWN);
    this.second = this.least.slice();
    this.cursor = new JoinPair(space, 0);
    this.quote = new Quote(search.model, this.cursor.left);
  }

  implement(goal: Goal, group: JoinGroup): void {
    const { data } = this.space.pairs;
    if (!this.search.prunes || goal.guide || goal.candidates) this.implementAll(goal, group);
    else if (goal !== group.plain || !this.implementFavourite(goal, group))
      this.implementHopeful(goal, group);
    if (this.absorbing.length > 0) {
      for (let at = group.firstPair; at !== END; at = data[at + NEXT] as number) this.absorb(goal, at);
    }
    goal.rank = data.length;
  }

  private implementAll(goal: Goal, group: JoinGroup): void {
    const { data } = this.space.pairs;
    for (let at = group.firstPair; at !== END; at = data[at + NEXT] as number) {
      for (let way = at; way <= this.lastWay(at); way++) this.implementWay(goal, way, 0);
    }
  }

  /** Whether the best quote came true, so that no other pair can win. */
  private implementFavourite(goal: Goal, group: JoinGroup): boolean {
    const favourite = this.favouriteOf(group);
    if (!favourite) return false;
    const { way, least, second, rule } = favourite;
    this.implementWay(goal, way, this.floorOf(way & ~1));
    const { best } = goal;
    const isComparable = this.addsInputs && this.search.definition.objective.length <= 2;
    return isComparable && best?.least === least && best.second === second && best.rule === rule;
  }

  private favouriteOf(group: JoinGroup): Favourite | undefined {
    const { data } = this.space.pairs;
    const { quote } = this;
    let best = END;
    let least = Infinity;
    let second = Infinity;
    let rule: Rule | undefined;
    for (let at = group.firstPair; at !== END; at = data[at + NEXT] as number) {
      const floor = this.floorOf(at);
      for (let way = at, last = this.lastWay(at); way <= last && floor <= least; way++) {
        this.price(group, way);
        const cost = quote.own + floor;
        if (cost > least || cost === Infinity) continue;
        if (Number.isNaN(cost)) return undefined;
        const below =
          (this.second[data[at + LEFT] as number] as number) +
          (this.second[data[at + RIGHT] as number] as number);
        const tieBreak = quote.second + below;
        if (cost === least && (tieBreak > second || (tieBreak === second && !this.winsTie(way, best, rule))))
          continue;
        best = way;
        least = cost;
        second = tieBreak;
        rule = quote.rule;
      }
    }
    return best === END ? undefined : { way: best, least, second, rule };
  }

  /** Between the way just priced and another at the same cost, as `Goal.compare` decides. */
  private winsTie(way: number, other: number, otherRule: Rule | undefined): boolean {
    const { rule } = this.quote;
    if (rule && otherRule && rule !== otherRule) return rule.name < otherRule.name;
    return (this.lastInputRows(way) - this.lastInputRows(other) || way - other) < 0;
  }

  private lastInputRows(way: number): number {
    const index = this.space.pairs.data[way & 1 ? way - 1 + LEFT : way + RIGHT] as number;
    return this.search.model.rowsOf(this.space.groupAt(index));
  }

  /** Implements each way whose quote is within the goal's bound, the lowest first: it sets that bound. */
  private implementHopeful(goal: Goal, group: JoinGroup): void {
    const { data } = this.space.pairs;
    let first = END;
    let lowest = Infinity;
    for (let at = group.firstPair; at !== END; at = data[at + NEXT] as number) {
      const floor = this.floorOf(at);
      for (let way = at; way <= this.lastWay(at) && floor < lowest; way++) {
        const cost = floor + this.ownCost(group, way);
        if (cost < lowest) [first, lowest] = [way, cost];
      }
    }
    if (first !== END) this.implementWay(goal, first, this.floorOf(first & ~1));
    for (let at = group.firstPair; at !== END; at = data[at + NEXT] as number) {
      const floor = this.floorOf(at);
      for (let way = at; way <= this.lastWay(at) && floor <= goal.bound; way++) {
        // An invalid cost is NaN, and passes, to be reported.
        if (way !== first && !(floor + this.ownCost(group, way) > goal.bound))
          this.implementWay(goal, way, floor);
      }
    }
  }

  private lastWay(at: number): number {
    return this.space.commutes(at) ? at + 1 : at;
  }

  /** No plan for an input beats its plan for no properties. */
  private floorOf(at: number): number {
    const { data } = this.space.pairs;
    const left = data[at + LEFT] as number;
    const right = data[at + RIGHT] as number;
    const { least } = this;
    if (least[left] === UNKNOWN) this.solveSide(left);
    if (least[right] === UNKNOWN) this.solveSide(right);
    const a = least[left] as number;
    const b = least[right] as number;
    return this.addsInputs ? a + b : Math.max(a, b);
  }

  private solveSide(index: number): void {
    const { search } = this;
    const best = search.solve(search.plainGoal(this.space.groupAt(index)));
    this.least[index] = best?.least ?? Infinity;
    this.second[index] = best?.second ?? Infinity;
  }

  private price(group: JoinGroup, way: number): void {
    this.quote.reset(group);
    this.search.model.quotePair(this.quote, this.cursor.moveTo(way));
  }

  private ownCost(group: JoinGroup, way: number): number {
    const quotes = (this.quotes ??= new Float64Array(2 * this.space.pairs.count).fill(UNKNOWN));
    const slot = (way >> 1) + (way & 1);
    if (quotes[slot] === UNKNOWN) {
      this.price(group, way);
      quotes[slot] = this.quote.own;
    }
    return quotes[slot] as number;
  }

  private implementWay(goal: Goal, way: number, floor: number): void {
    goal.floor = floor;
    goal.rank = way;
    this.search.model.implementPair(goal, new JoinPair(this.space, way));
  }

  /** An operator that absorbs a side does not pay for it, so the pair's floor does not hold for it. */
  private absorb(goal: Goal, at: number): void {
    goal.floor = 0;
    for (let way = at; way <= this.lastWay(at); way++) {
      goal.rank = way;
      const node = new JoinPair(this.space, way);
      for (const rule of this.absorbing) rule.implement(this.search.model, goal, node);
    }
  }
}
