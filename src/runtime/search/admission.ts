import type { Model } from "../model/model.js";
import type { PhysicalOperator } from "../model/operator.js";
import type { RowFacts } from "../properties/property.js";
import { type Demand, SOME_VALUE, type Wanted } from "./context.js";

export function meets(provided: unknown, { property, value }: Demand, rows: RowFacts, model: Model): boolean {
  return value === SOME_VALUE
    ? !property.equals(provided, property.byDefault)
    : property.satisfies(provided, value, rows, model);
}

/** False for an operator that says nothing of a property that is wanted, and whose default will not do. */
export function admits(operator: PhysicalOperator, wanted: Wanted, rows: RowFacts, model: Model): boolean {
  for (const demand of wanted) {
    const { property } = demand;
    if (operator.enforces === property) continue;
    const clause = operator.outputClause(property);
    if (clause?.value && operator.enforces && demand.existing) return false;
    if (!clause && (property.defaultAsksNothing || !meets(property.byDefault, demand, rows, model)))
      return false;
  }
  return true;
}
