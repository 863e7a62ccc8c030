import type { Rel } from "../algebra/rel.js";
import { END } from "../joins/pairs.js";
import type { Group } from "../memo/group.js";
import type { JoinSpace } from "../memo/join-group.js";
import { JoinPair } from "../memo/join-pair.js";
import type { Model } from "../model/model.js";
import type { InlinedJoins, JoinPrices } from "../model/physicals.js";
import { comparePlans, type Ranked } from "./compare.js";
import type { InterestingColumns } from "./interesting.js";

/**
 * A lower bound on the plans for some join expressions: the best operator for any of them, over the cheapest plans
 * for its sides. `first` is infinite while no operator applies, and NaN once a cost is invalid.
 */
export class JoinBound implements Ranked {
  first = Infinity;
  second = Infinity;
  readonly total = undefined;
  name = "";
  lastInput: Rel | undefined = undefined;
  position = END;

  set(first: number, second: number, name: string, lastInput: Rel | undefined, position: number): this {
    this.first = first;
    this.second = second;
    this.name = name;
    this.lastInput = lastInput;
    this.position = position;
    return this;
  }

  reset(): this {
    return this.set(Infinity, Infinity, "", undefined, END);
  }
}

/** Prices a region's join expressions by the model's inlined code, with no match, goal or candidate made. */
export class JoinPricer implements JoinPrices {
  // The expression that is being priced.
  private readonly node: JoinPair;
  private position = END;
  private floor = NaN;
  private secondFloor = NaN;
  /** An operator that costs more than this cannot lower the bound. It errs on the high side, for rounding. */
  private room = NaN;
  private bound = new JoinBound();
  private readonly rival = new JoinBound();

  constructor(
    private readonly model: Model,
    private readonly inlined: InlinedJoins<Model>,
    space: JoinSpace,
    private readonly region: { readonly interesting: InterestingColumns<unknown> | undefined },
  ) {
    this.node = new JoinPair(space, 0);
  }

  /** Lowers `bound` to the group's expression at a position, whose sides cost the floors. */
  lower(bound: JoinBound, group: Group, position: number, floor: number, secondFloor: number): void {
    this.bound = bound;
    this.position = position;
    this.floor = floor;
    this.secondFloor = secondFloor;
    this.room = bound.first * (1 + 1e-9) - floor;
    this.inlined.price(this.model, group, this.node.moveTo(position), this);
  }

  /** The same for the mirror image of the last expression, if it has one. */
  lowerByMirror(group: Group): void {
    if (!this.node.commutes) return;
    this.position++;
    this.room = this.bound.first * (1 + 1e-9) - this.floor;
    this.inlined.price(this.model, group, this.node.flip(), this);
  }

  /** Most operators lose. This is short enough to be inlined, so that their costs are never boxed. */
  add(operator: string, first: number, second: number): void {
    if (!(first > this.room)) this.compare(operator, first, second);
  }

  private compare(operator: string, first: number, second: number): void {
    if (first + this.floor > this.bound.first) return;
    const { bound, rival, position } = this;
    // The floors are added before operators compare, as rounding makes ties.
    rival.set(
      first >= 0 ? first + this.floor : NaN,
      second + this.secondFloor,
      operator,
      this.node.right,
      position,
    );
    if (Number.isNaN(rival.first) || comparePlans(this.model, rival, bound) < 0)
      bound.set(rival.first, rival.second, operator, rival.lastInput, position);
  }

  mayReuseKeys(side: "left" | "right"): boolean {
    const { leftIndex, rightIndex } = this.node;
    const { interesting } = this.region;
    if (!interesting) return true;
    const mayReuse =
      side === "left"
        ? interesting.mayReuseKeys(leftIndex, rightIndex)
        : interesting.mayReuseKeys(rightIndex, leftIndex);
    return mayReuse || !this.node.hasKeys;
  }
}
