import { hashOf, same } from "../algebra/sameness.js";
import { CostcError } from "../errors.js";
import { concat, emptyList, grown } from "../lists/short.js";
import { Trie } from "../lists/trie.js";
import type { LinkedModel } from "../model/link.js";
import type { Model } from "../model/model.js";
import type { Demand, Property, RowFacts, Wants } from "../properties/property.js";
import { defaultMeets, type Needs } from "./admission.js";

/** Of a property that it leaves out, any value will do; but of one that makes a context, the default is wanted. */
export type Wanted = readonly Demand[];

export const NOTHING: Wanted = [];

/** Both are in the order of the model's properties. */
export function sameWanted(a: Wanted, b: Wanted): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (!sameDemand(a[i] as Demand, b[i] as Demand)) return false;
  return true;
}

export function sameDemand(a: Demand, b: Demand): boolean {
  if (a.property !== b.property || a.existing !== b.existing) return false;
  return a.value === b.value || a.property.equals(a.value, b.value);
}

/**
 * What a goal wants of the properties that formulas read, such as a row goal. Wanting one of these may make a plan
 * cheaper, so a cost bounds only the costs of the same context. Its demands leave out the defaults.
 */
export class GoalContext implements Wants, Needs {
  /** The contexts with one more demand. */
  readonly variants = new Trie<GoalContext>();
  /** Those with one demand less, where the default satisfies that. */
  relaxed: readonly GoalContext[] | undefined = undefined;

  constructor(
    readonly demands: Wanted,
    /** False if it wants what an enforcer gives along with a constraint, so that a constraint may make a plan cheaper. */
    readonly hasBounds = true,
    readonly unmet = 0,
    readonly existing = 0,
  ) {}

  wants<Value>(property: Property<Value>): Value {
    for (const demand of this.demands) if (demand.property === property) return demand.value as Value;
    return property.byDefault;
  }
}

/** What the search may spend outside the plain context. Pricing one candidate counts 1. */
const BUDGET = 2_000_000;
const NEW_CONTEXT = 10;
/** Past the budget, each goal settles for the plans that it has. This many times the budget ends those that have none. */
const GRACE = 3;
const EXISTING = Symbol("existing");

/** The contexts of one search. Equal demands get the same one. */
export class Contexts {
  /** Every property is wanted as it is by default. In most models there is no other. */
  readonly plain = new GoalContext(NOTHING);
  private spent = 0;
  /** For each property, one value for all that are equal. Most are found by the identity of their parts. */
  private readonly values = new Trie<unknown>();
  private readonly valuesByHash = new Trie<unknown[]>();
  private readonly valueCounts = new Trie<number>();

  constructor(
    private readonly linked: LinkedModel,
    private readonly model: Model,
  ) {}

  /** From `plain`, demands must be added in the order of the properties. */
  with(context: GoalContext, demand: Demand, rows: RowFacts): GoalContext {
    const { property, value, existing } = demand;
    if (!existing && property.equals(value, property.byDefault)) return context;
    const variants = context.variants.at(property);
    const key = typeof value === "object" ? this.canonical(property, value) : value;
    return ((existing ? variants.at(EXISTING) : variants).at(key).value ??= this.create(
      context,
      demand,
      rows,
    ));
  }

  of(demands: Wanted, rows: RowFacts): GoalContext {
    let context = this.plain;
    for (const demand of demands) context = this.with(context, demand, rows);
    return context;
  }

  private create(
    { demands, hasBounds, unmet, existing }: GoalContext,
    demand: Demand,
    rows: RowFacts,
  ): GoalContext {
    const count = this.valueCounts.at(demand.property);
    count.value = (count.value ?? 0) + 1;
    this.charge(NEW_CONTEXT);
    const bit = this.linked.bitOf(demand.property);
    return new GoalContext(
      concat(demands, [demand]),
      hasBounds && !this.linked.byProducts.includes(demand.property),
      defaultMeets(demand, rows, this.model) ? unmet : unmet | bit,
      demand.existing ? existing | bit : existing,
    );
  }

  private canonical(property: Property, value: unknown): unknown {
    const node = this.values.at(property).along(value);
    if (node.value) return node.value;
    const alike = this.valuesByHash.at(hashOf(value));
    for (const known of alike.value ?? emptyList()) if (same(known, value)) return (node.value = known);
    alike.value = grown(alike.value ?? emptyList(), value);
    return (node.value = value);
  }

  get isSpent(): boolean {
    return this.spent > BUDGET;
  }

  charge(work: number): void {
    this.spent += work;
    if (this.spent <= GRACE * BUDGET) return;
    const { name, place } = this.mostVaried;
    throw new CostcError(
      `the search asked for too many values of the property \`${name}\`, and found no plan`,
      {
        place,
        help: "round the values that operators require, or give each case an operator that requires the default",
      },
    );
  }

  /** The property of which most values were wanted. */
  get mostVaried(): Property {
    const countOf = (property: Property): number => this.valueCounts.at(property).value ?? 0;
    return this.linked.contextProperties.reduce((most, each) =>
      countOf(each) > countOf(most) ? each : most,
    );
  }
}
