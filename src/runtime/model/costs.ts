import type { CostVector, Model } from "./model.js";

// The arithmetic of `inputs` clauses.

export function addCosts(a: CostVector, b: CostVector): CostVector {
  return a.map((component, i) => component + (b[i] as number));
}

/** NaN for a factor under 1, which the search reports: its lower bounds would not hold. */
export function scaleCost(factor: number, cost: CostVector): CostVector {
  return cost.map((component) => (factor >= 1 ? factor * component : NaN));
}

export function dearerCost(
  model: Pick<Model, "objective" | "prefers">,
  a: CostVector,
  b: CostVector,
): CostVector {
  const terms = model.objective(a);
  const cheaper = terms.length > 0 ? compareTerms(terms, model.objective(b)) < 0 : model.prefers(a, b);
  return cheaper ? b : a;
}

export function compareTerms(a: readonly number[], b: readonly number[], from = 0): number {
  for (let i = from; i < a.length; i++) if (a[i] !== b[i]) return (a[i] as number) - (b[i] as number);
  return 0;
}
