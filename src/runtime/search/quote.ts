import type { Model, Rule } from "../model/model.js";
import type { Rel } from "../rel.js";

/** Stands in for a goal while the operators for one pair are priced, and keeps the cheapest. */
export class Quote {
  rule: Rule | undefined = undefined;
  /** The first two terms of its own cost. NaN once any operator's cost is invalid. */
  own = Infinity;
  second = Infinity;

  constructor(
    private readonly model: Model,
    public group: Rel,
  ) {}

  reset(group: Rel): void {
    this.group = group;
    this.own = Infinity;
  }

  note(rule: Rule, own: number): void {
    if (!(own > this.own)) this.consider(rule, own);
  }

  private consider(rule: Rule, own: number): void {
    const second = this.model.secondTerm();
    if (Number.isNaN(this.own) || (own === this.own && second >= this.second)) return;
    this.rule = rule;
    this.own = own;
    this.second = second;
  }
}
