import type { Columns, Distribution, Ordering } from "../algebra/column.js";
import { operatorOf, relationsOf } from "../algebra/describe.js";
import type { LogicalPlan } from "../algebra/operators.js";
import { JoinPair } from "../memo/join-pair.js";
import { signatureOf } from "../memo/signature.js";
import type { Model } from "../model/model.js";
import type { Details, Match } from "../model/physicals.js";
import type { Bindings, Cost, PhysicalNode, Term, Why } from "../physical.js";
import { distribution } from "../properties/distribution.js";
import { order } from "../properties/order.js";
import type { Property } from "../properties/property.js";
import type { Candidate, Goal } from "./goal.js";
import { Cover } from "./logical.js";
import type { Search } from "./search.js";
import { explainWinner } from "./why.js";

const NO_DETAILS: Details = {};
const NO_BINDINGS: Bindings = Object.freeze({});

/** A goal's winner, as plain data. */
class ChosenNode implements PhysicalNode {
  readonly operator: string;
  readonly logical: string | null;
  readonly enforces: string | null;
  readonly bindings: Bindings;
  readonly expression: LogicalPlan;
  readonly columns: Columns;
  readonly relations: readonly string[];
  readonly rows: number;
  readonly bytes: number;
  readonly cost: Cost;
  readonly total: Cost;
  readonly order: Ordering;
  readonly distribution: Distribution;
  readonly properties: Bindings;
  readonly inputs: readonly ChosenNode[];
  readonly inputNames: readonly string[];
  readonly why: Why | undefined;
  readonly #model: Model;
  readonly #winner: Candidate;
  /** Of an enforcer: the hints that it passes to the join above. */
  readonly #hints: Details["hints"];
  /** `total`, by the components' keys. */
  readonly #total: Cost;

  constructor(search: Search, model: Model, goal: Goal, inputs: readonly ChosenNode[], explains: boolean) {
    const { group } = goal;
    const winner = goal.winner as Candidate;
    const { operator, match } = winner;
    const { context } = winner.goal;
    const slots = operator.slotsOf(match);
    let details = operator.rule.details?.(match) ?? NO_DETAILS;
    for (let at = 0; at < inputs.length; at++) {
      const passed = (inputs[at] as ChosenNode).#hints?.map((hint) => ({
        ...hint,
        input: winner.inputs[at]?.group,
      }));
      if (passed) details = { ...details, hints: [...(details.hints ?? []), ...passed] };
    }
    this.#hints = operator.enforces ? details.hints : undefined;
    const cover = new Cover(
      match,
      winner.inputs.map((input) => input.group),
      details,
    );
    const own = model === search.model ? winner.own : operator.ownCost(model, match, context);
    this.#model = model;
    this.#winner = winner;
    this.#total = operator.totalCost(
      model,
      match,
      context,
      own,
      inputs.map((input) => input.#total),
    );
    this.operator = operator.name;
    this.logical = match.node ? operatorOf(match.node) : null;
    this.enforces = operator.enforces?.name ?? null;
    this.bindings = details.bindings ?? NO_BINDINGS;
    this.expression = cover.expression(inputs.map((input) => input.expression));
    this.columns = group.needed;
    this.relations = (details.absorbed ? undefined : relationsBelow(match, inputs)) ?? relationsOf(group);
    this.rows = model.estimates.rows.get(group);
    this.bytes = model.estimates.bytes.get(group);
    this.cost = model.costs.named(own);
    this.total = model.costs.named(this.#total);
    this.inputs = inputs;
    this.inputNames = slots?.map((slot) => operator.rule.inputs[slot] as string) ?? operator.rule.inputs;
    this.order = this.provided(search.model, order, orderOf);
    this.distribution = this.provided(search.model, distribution, distributionOf);
    this.properties = NO_BINDINGS;
    for (const property of search.linked.properties) {
      if (!property.place) continue;
      const { name, byDefault } = property;
      const value = this.provided(search.model, property, ({ properties }) =>
        Object.hasOwn(properties, name) ? properties[name] : byDefault,
      );
      if (!property.equals(value, byDefault)) this.properties = { ...this.properties, [name]: value };
    }
    this.why = explains ? explainWinner(search, model, goal) : undefined;
  }

  get signature(): string {
    return signatureOf(this.#winner.goal.group);
  }

  /** On demand: taking notes for every node would cost more than planning a small query does. */
  get terms(): readonly Term[] {
    const { operator, match, goal } = this.#winner;
    const formulas = operator.explain(this.#model, match, goal.context);
    const lets = formulas.filter(({ name }) => !Object.hasOwn(this.cost, name));
    return lets.map(({ name, value, dimension }) => ({ name, value, dimension }));
  }

  /** What it has of a property, which may be more than its goal wanted. */
  private provided<Value>(
    model: Model,
    property: Property<Value>,
    ofInput: (input: PhysicalNode) => Value,
  ): Value {
    const { operator, match, goal } = this.#winner;
    if (operator.enforces === property) return goal.wants(property) as Value;
    const clause = operator.outputClause(property);
    if (!clause) return property.byDefault;
    if (clause.value) return clause.value(model, match, goal.context) as Value;
    const kept = ofInput(this.inputs[this.inputNames.indexOf(clause.input as string)] as PhysicalNode);
    return property.toOutput ? property.toOutput(kept, goal.group) : kept;
  }

  static objectiveOf(node: ChosenNode): readonly number[] {
    return node.#model.costs.objective(node.#total);
  }
}

/** Where its inputs have all its tables, their sorted lists need only be merged. */
function relationsBelow({ node }: Match, inputs: readonly PhysicalNode[]): readonly string[] | undefined {
  const first = inputs[0]?.relations;
  const second = inputs[1]?.relations;
  if (!first || !second) return first;
  return node instanceof JoinPair && inputs.length === 2 ? merged(first, second) : undefined;
}

function merged(a: readonly string[], b: readonly string[]): readonly string[] {
  const all = Array<string>(a.length + b.length);
  for (let i = 0, j = 0; i + j < all.length;) {
    const takesA = j === b.length || (i < a.length && (a[i] as string) <= (b[j] as string));
    all[i + j] = (takesA ? a[i++] : b[j++]) as string;
  }
  return all;
}

const orderOf = (node: PhysicalNode): Ordering => node.order;
const distributionOf = (node: PhysicalNode): Distribution => node.distribution;

/** The winners below a solved goal. `model` prices them: the search's own, or one that knows true row counts. */
export function extractPlan(
  search: Search,
  model: Model,
  root: Goal,
  explains: boolean,
): { readonly node: PhysicalNode; readonly objective: readonly number[] } {
  const extract = (goal: Goal): ChosenNode =>
    new ChosenNode(search, model, goal, (goal.winner as Candidate).inputs.map(extract), explains);
  const node = extract(root);
  return { node, objective: ChosenNode.objectiveOf(node) };
}
