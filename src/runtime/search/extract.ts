import type { Columns, Distribution, Ordering } from "../algebra/column.js";
import { operatorOf, relationsOf } from "../algebra/describe.js";
import type { LogicalPlan } from "../algebra/operators.js";
import type { Node, Rel } from "../algebra/rel.js";
import { JoinPair } from "../memo/join-pair.js";
import { signatureOf } from "../memo/signature.js";
import type { Model } from "../model/model.js";
import type { Details } from "../model/physicals.js";
import type { Bindings, Cost, PhysicalNode, Term, Why } from "../physical.js";
import { distribution } from "../properties/distribution.js";
import { order } from "../properties/order.js";
import type { Property } from "../properties/property.js";
import type { Candidate, Goal } from "./goal.js";
import { Cover } from "./logical.js";
import type { Search } from "./search.js";
import { explainWinner } from "./why.js";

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

  constructor(search: Search, model: Model, goal: Goal, explains: boolean) {
    const { group } = goal;
    const winner = goal.winner as Candidate;
    const { operator, match } = winner;
    const { context } = winner.goal;
    const { length } = winner.inputs;
    const inputs = Array<ChosenNode>(length);
    const totals = Array<Cost>(length);
    let details = operator.details?.(match);
    for (let at = 0; at < length; at++) {
      const below = winner.inputs[at] as Goal;
      const input = (inputs[at] = new ChosenNode(search, model, below, explains));
      totals[at] = input.#total;
      if (input.#hints) details = withHints(details, input.#hints, below.group);
    }
    const cover = new Cover(match, details, winner.inputs, inputs);
    const own = model === search.model ? winner.own : operator.ownCost(model, match, context);
    const total = operator.totalCost(model, match, context, own, totals);
    const slots = operator.slotsOf(match);
    this.#model = model;
    this.#winner = winner;
    this.#hints = operator.enforces ? details?.hints : undefined;
    this.#total = total;
    this.operator = operator.name;
    this.logical = cover.root ? operatorOf(cover.root) : null;
    this.enforces = operator.enforces?.name ?? null;
    this.bindings = details?.bindings ?? NO_BINDINGS;
    this.expression = cover.expression;
    this.columns = group.needed;
    this.relations =
      (details?.absorbed ? undefined : relationsBelow(cover.root, inputs)) ?? relationsOf(group);
    this.rows = model.estimates.rows.get(group);
    this.bytes = model.estimates.bytes.get(group);
    this.cost = model.costs.named(own);
    this.total = model.costs.named(total);
    this.inputs = inputs;
    this.inputNames = slots ? namesAt(slots, operator.inputNames) : operator.inputNames;
    this.order = this.provided(search.model, order);
    this.distribution = this.provided(search.model, distribution);
    this.properties = search.linked.properties.length > 2 ? this.declared(search) : NO_BINDINGS;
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
  private provided<Value>(model: Model, property: Property<Value>): Value {
    const { operator, match, goal } = this.#winner;
    if (operator.enforces === property) return goal.wants(property) as Value;
    const clause = operator.outputClause(property);
    if (!clause) return property.byDefault;
    if (clause.value) return clause.value(model, match, goal.context) as Value;
    const at = this.inputs.length === 1 ? 0 : this.inputNames.indexOf(clause.input as string);
    const kept = valueOf(this.inputs[at] as ChosenNode, property) as Value;
    return property.toOutput && kept !== property.byDefault ? property.toOutput(kept, goal.group) : kept;
  }

  /** The declared properties in which it differs from the default. */
  private declared({ linked, model }: Search): Bindings {
    let properties = NO_BINDINGS;
    for (const property of linked.properties) {
      if (!property.place) continue;
      const value = this.provided(model, property);
      if (!property.equals(value, property.byDefault)) properties = { ...properties, [property.name]: value };
    }
    return properties;
  }

  static objectiveOf(node: ChosenNode): readonly number[] {
    return node.#model.costs.objective(node.#total);
  }
}

function valueOf(node: PhysicalNode, property: Property): unknown {
  if (property === order) return node.order;
  if (property === distribution) return node.distribution;
  return Object.hasOwn(node.properties, property.name) ? node.properties[property.name] : property.byDefault;
}

function namesAt(slots: readonly number[], names: readonly string[]): readonly string[] {
  return slots.map((slot) => names[slot] as string);
}

/** With the hints that an enforcer passes up about an input. */
function withHints(details: Details | undefined, passed: NonNullable<Details["hints"]>, input: Rel): Details {
  return { ...details, hints: [...(details?.hints ?? []), ...passed.map((hint) => ({ ...hint, input }))] };
}

/** Where its inputs have all its tables, their sorted lists need only be merged. */
function relationsBelow(
  node: Node | undefined,
  inputs: readonly PhysicalNode[],
): readonly string[] | undefined {
  if (inputs.length === 1) return (inputs[0] as PhysicalNode).relations;
  if (inputs.length !== 2 || !(node instanceof JoinPair)) return undefined;
  return merged((inputs[0] as PhysicalNode).relations, (inputs[1] as PhysicalNode).relations);
}

function merged(a: readonly string[], b: readonly string[]): readonly string[] {
  const all = Array<string>(a.length + b.length);
  for (let i = 0, j = 0; i + j < all.length;) {
    const takesA = j === b.length || (i < a.length && (a[i] as string) <= (b[j] as string));
    all[i + j] = (takesA ? a[i++] : b[j++]) as string;
  }
  return all;
}

/** The winners below a solved goal. `model` prices them: the search's own, or one that knows true row counts. */
export function extractPlan(
  search: Search,
  model: Model,
  root: Goal,
  explains: boolean,
): { readonly node: PhysicalNode; readonly objective: readonly number[] } {
  const node = new ChosenNode(search, model, root, explains);
  return { node, objective: ChosenNode.objectiveOf(node) };
}
