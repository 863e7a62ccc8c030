import type { Model } from "../model/model.js";
import type { PhysicalOperator } from "../model/operator.js";
import type { Demand, RowFacts } from "../properties/property.js";

export function meets(provided: unknown, { property, value }: Demand, rows: RowFacts, model: Model): boolean {
  return property.satisfies(provided, value, rows, model);
}

/** What some demands rule out. A property is a bit, by its place among the model's. */
export interface Needs {
  /** The properties whose default will not do. */
  readonly unmet: number;
  /** Those that no enforcer may supply. */
  readonly existing: number;
}

export function defaultMeets(demand: Demand, rows: RowFacts, model: Model): boolean {
  const { property } = demand;
  return !property.defaultAsksNothing && meets(property.byDefault, demand, rows, model);
}

/** False for an operator that says nothing of a property whose default will not do, or that may not supply one. */
export function admits({ serves, supplies }: PhysicalOperator, { unmet, existing }: Needs): boolean {
  return ((unmet & ~serves) | (existing & supplies)) === 0;
}
