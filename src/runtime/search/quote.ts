import type { PhysicalRule } from "../model/model.js";
import type { Rel } from "../rel.js";

/** The cheapest operator for one pair of a group, as the generated model prices them. */
export class Quote {
  rule: Pick<PhysicalRule<never>, "name" | "requires"> | undefined = undefined;
  /** The first two terms of its own cost. Infinite if no operator applies, and NaN if any cost is invalid. */
  own = Infinity;
  second = Infinity;

  constructor(public group: Rel) {}

  fail(): void {
    this.own = NaN;
  }
}
