import { operatorOf, relationsOf } from "../describe.js";
import type { CostVector, Model } from "../model/model.js";
import type { Alternative, Cost, Formula, PhysicalNode, Term, Why } from "../plan/physical.js";
import { expressionOf } from "./expression.js";
import { type Candidate, type Goal, totalCost } from "./goal.js";
import type { Search } from "./search.js";

const MOST_ALTERNATIVES = 5;

/** Turns the winners below a solved goal into plain data. */
export class Extractor {
  private readonly components: readonly string[];

  constructor(
    private readonly search: Search,
    /** The search's own, or one that knows true row counts. */
    private readonly model: Model,
    private readonly explains: boolean,
  ) {
    this.components = search.definition.components.map(({ name }) => name);
  }

  extract(goal: Goal): { readonly node: PhysicalNode; readonly total: CostVector } {
    const { model } = this;
    const { group, wanted } = goal;
    const winner = goal.best as Candidate;
    const { rule, match } = winner;
    const below = winner.inputs.map((input) => this.extract(input));
    const inputs = below.map(({ node }) => node);
    const shape = rule.shape(match);
    rule.cost(model, match);
    const own = model.lastCost();
    const total = totalCost(
      model,
      rule,
      match,
      own,
      below.map((input) => input.total),
    );
    const root = shape.absorbed[0]?.[1];
    const formulas = (): readonly Formula[] => model.listen(match.self, () => rule.cost(model, match));
    const components = this.components;
    const node: PhysicalNode = {
      operator: rule.name,
      logical: root ? operatorOf(root) : null,
      expression: expressionOf(
        shape,
        inputs.map(({ expression }) => expression),
      ),
      columns: group.needed,
      // Listing these for every node would take longer than planning a small query does.
      get relations(): readonly string[] {
        return relationsOf(group);
      },
      get terms(): readonly Term[] {
        const lets = formulas().filter(({ name }) => !components.includes(name));
        return lets.map(({ name, value, dimension }) => ({ name, value, dimension }));
      },
      rows: model.rowsOf(group),
      bytes: model.bytesOf(group),
      cost: this.named(own),
      total: this.named(total),
      order: wanted.order,
      distribution: wanted.distribution,
      inputs,
      inputNames: shape.inputs.map(([name]) => name),
      why: this.explains ? this.explain(goal, winner, formulas()) : undefined,
    };
    return { node, total };
  }

  private named(cost: CostVector): Cost {
    return Object.fromEntries(this.components.map((name, i) => [name, cost[i] as number]));
  }

  private explain(goal: Goal, winner: Candidate, costs: readonly Formula[]): Why {
    const { model } = this;
    const { group } = goal;
    const isEstimated = winner.inputs[0]?.group !== group && group.planning.trueRows?.(group) === undefined;
    const rows = isEstimated
      ? model.listen(group, () => model.deriveRowsOf(group)).filter(({ name }) => name === "rows")
      : [];
    const again = this.search.examine(goal);
    const alternatives = new Map<string, Alternative>();
    for (const candidate of [winner, ...(again.candidates ?? []).sort((a, b) => goal.compare(a, b))]) {
      const { rule, inputs, total, objective } = candidate;
      const sides = inputs.map((input) => relationsOf(input.group));
      // A mirror image at the same cost is no news.
      const key = JSON.stringify([rule.name, total, sides.map(String).sort()]);
      if (!alternatives.has(key))
        alternatives.set(key, { operator: rule.name, inputs: sides, total: this.named(total), objective });
      if (alternatives.size > MOST_ALTERNATIVES) break;
    }
    return {
      formulas: [...rows, ...costs],
      alternatives: [...alternatives.values()].slice(1),
      refused: refusalsOf(again),
    };
  }
}

/** For each operator that was never a candidate, the furthest `when` that stopped it. */
export function refusalsOf({ refusals = [], candidates = [] }: Goal): Why["refused"] {
  const admitted = new Set(candidates.map(({ rule }) => rule));
  const furthest = new Map(refusals.filter(([rule]) => !admitted.has(rule)).sort((a, b) => a[1] - b[1]));
  return [...furthest].flatMap(([rule, at]) => {
    const condition = rule.conditions[at];
    return condition ? [{ operator: rule.name, condition: condition.text, place: condition.place }] : [];
  });
}
