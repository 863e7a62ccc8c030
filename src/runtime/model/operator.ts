import { describe } from "../algebra/describe.js";
import { CostcError } from "../errors.js";
import type { Cost, Formula } from "../physical.js";
import type { Demand, Property, Wants } from "../properties/property.js";
import { keyOf } from "./metadata.js";
import type { Model } from "./model.js";
import { invalidNumber, isValid, listen } from "./notes.js";
import type { CostFormula, Implementation, Match, PropertyClause } from "./physicals.js";

export interface Clause extends PropertyClause<Model, Match> {
  /** The operator says nothing, and so requires the default. */
  readonly isImplied: boolean;
  readonly existing: boolean;
  /** Its property is part of a goal's context, and no constraint. */
  readonly isContext: boolean;
  /** What a goal wants of the property if it has no demand on it. */
  readonly impliedDemand: Demand | undefined;
}

/** What a model as a whole says of one operator. */
export interface Setting {
  readonly properties: readonly Property[];
  readonly contextProperties: readonly Property[];
  /** The names of the inputs that it may pay for less than once. */
  readonly discounted: readonly string[];
  /** Those whose cost is a plain term of its `inputs` clause. */
  readonly summed: readonly string[];
  /** The `atLeast` of its last cost holds. */
  readonly isBounded: boolean;
}

/** A physical operator or an enforcer as one model has it: its rule, with all the costs in force. */
export class PhysicalOperator<R extends Implementation<Model> = Implementation<Model>> {
  readonly name: string;
  readonly roots: readonly string[] | undefined;
  /** For each input, what it requires or keeps of it, in the order of the model's properties. */
  readonly inputClauses: readonly (readonly Clause[])[];
  /** The same without what goes without saying. */
  readonly requests: readonly (readonly Clause[])[];
  /** Its `provide`s. */
  readonly provisions: readonly Clause[];
  /** Of an enforcer: that of its property. */
  readonly impliedDemand: Demand | undefined;
  /** As bits by their places in the model: the properties that it has a say in, and those that it adds as an enforcer. */
  readonly serves: number;
  readonly supplies: number;
  /** The formula with its `atLeast`. */
  readonly bounds: CostFormula<Model> | undefined;
  /** It has a `require`. */
  readonly hasRequirements: boolean;
  /** It requires something, if only a default, so its inputs may cost more than their cheapest plans do. */
  readonly constrainsInputs: boolean;
  /** Its inputs cost it their sum: it has no `inputs` clause. */
  readonly addsInputs: boolean;
  /** Some component of its total is no sum, though never one of the objective's first term. */
  readonly assignsWhole: boolean;
  /** For each input, whether it may pay for less than one run of it. */
  readonly discounts: readonly boolean[];
  /** For each input, whether all that it costs more adds to the total. */
  readonly summands: readonly boolean[];
  /** Its `provide`s and `keep`s. */
  readonly outputClauses: readonly Clause[];
  // Each rule and cost has a class of its own, in which finding a method takes a look-up. None reads `this`.
  readonly match: R["match"];
  readonly details: R["details"];
  readonly inputNames: readonly string[];
  private readonly arities: R["arities"];
  private readonly ownFormulas: readonly NonNullable<CostFormula<Model>["own"]>[];
  private readonly inputsFormulas: readonly NonNullable<CostFormula<Model>["inputs"]>[];
  private readonly wholeFormulas: readonly NonNullable<CostFormula<Model>["whole"]>[];

  /** `formulas` are in rising precedence. */
  constructor(
    readonly rule: R,
    private readonly formulas: readonly CostFormula<Model>[],
    { properties, contextProperties, discounted, summed, isBounded }: Setting,
    readonly enforces?: Property,
  ) {
    this.name = rule.name;
    this.roots = rule.roots;
    const impliedDemandOn = (property: Property): Demand | undefined =>
      !property.defaultAsksNothing && contextProperties.includes(property)
        ? { property, value: property.byDefault, existing: false }
        : undefined;
    // In one shape, since the search reads them for every candidate.
    const clauseOf = (
      { kind, property, input, value, existing = false }: PropertyClause<Model, Match>,
      isImplied: boolean,
    ): Clause => ({
      kind,
      property,
      input,
      value,
      existing,
      isImplied,
      isContext: contextProperties.includes(property),
      impliedDemand: impliedDemandOn(property),
    });
    const clauses = (rule.properties ?? []).map((clause) => clauseOf(clause, false));
    this.outputClauses = clauses.filter(({ kind }) => kind === "provide" || kind === "keep");
    this.inputClauses = rule.inputs.map((input) =>
      properties.flatMap(
        (property) =>
          clauses.find((clause) => clause.input === input && clause.property === property) ??
          (property.defaultAsksNothing
            ? []
            : clauseOf({ kind: "require", property, input, value: () => property.byDefault }, true)),
      ),
    );
    this.requests = this.inputClauses.map((all) =>
      all.filter(({ isImplied, impliedDemand }) => !(isImplied && impliedDemand)),
    );
    this.provisions = clauses.filter(({ kind }) => kind === "provide");
    this.impliedDemand = enforces && impliedDemandOn(enforces);
    const bitsOf = (some: readonly Clause[]): number =>
      [enforces ?? [], some.map(({ property }) => property)]
        .flat()
        .reduce((bits, property) => bits | (1 << properties.indexOf(property)), 0);
    this.serves = bitsOf(this.outputClauses);
    this.supplies = enforces ? bitsOf(this.provisions) : 0;
    this.bounds = isBounded ? formulas.at(-1) : undefined;
    this.hasRequirements = clauses.some(({ kind }) => kind.startsWith("require"));
    this.discounts = rule.inputs.map((input) => discounted.includes(input));
    this.constrainsInputs = this.inputClauses.flat().some(({ kind }) => kind !== "keep");
    this.match = rule.match;
    this.details = rule.details;
    this.inputNames = rule.inputs;
    this.arities = rule.arities;
    this.ownFormulas = formulas.flatMap(({ own }) => own ?? []);
    this.inputsFormulas = formulas.flatMap(({ inputs }) => inputs ?? []);
    this.wholeFormulas = formulas.flatMap(({ whole }) => whole ?? []);
    this.addsInputs = this.inputsFormulas.length === 0;
    this.summands = rule.inputs.map((input) => this.addsInputs || summed.includes(input));
    this.assignsWhole = this.wholeFormulas.length > 0;
  }

  /** Its `provide` or `keep` for a property. With neither, it provides the default. */
  outputClause(property: Property): Clause | undefined {
    for (const clause of this.outputClauses) if (clause.property === property) return clause;
    return undefined;
  }

  /** For each relation among a match's inputs, the position of its name. `undefined` where none is a list. */
  slotsOf(match: Match): readonly number[] | undefined {
    const arities = this.arities?.(match);
    if (!arities) return undefined;
    const slots: number[] = [];
    for (let slot = 0; slot < arities.length; slot++)
      for (let n = arities[slot] as number; n > 0; n--) slots.push(slot);
    return slots;
  }

  ownCost(model: Model, match: Match, goal: Wants): Cost {
    const cost = model.costs.components.zero();
    for (const formula of this.ownFormulas) formula(model, match, cost, goal);
    return cost;
  }

  totalCost(model: Model, match: Match, goal: Wants, own: Cost, inputs: readonly Cost[]): Cost {
    if (inputs.length === 0) return own;
    const { costs } = model;
    let below = inputs[0] as Cost;
    for (let i = 1; i < inputs.length; i++) below = costs.add(below, inputs[i] as Cost);
    if (this.addsInputs && !this.assignsWhole) return costs.add(own, below);
    const slots = this.slotsOf(match);
    const named = slots
      ? this.rule.inputs.map((_, slot) =>
          inputs.reduce(
            (sum, cost, i) => (slots[i] === slot ? costs.add(sum, cost) : sum),
            costs.components.zero(),
          ),
        )
      : inputs;
    for (const formula of this.inputsFormulas) below = formula(model, match, named, below, goal);
    if (!costs.components.isValid(below) && Object.values(below).some(Number.isNaN)) {
      const message = `the \`inputs\` of ${this.name} multiply a cost by what is negative, infinite or not a number`;
      throw new CostcError(message, { place: this.rule.place });
    }
    const total = costs.add(own, below);
    for (const formula of this.wholeFormulas) formula(model, match, named, total, goal);
    return total;
  }

  /** Each term and component of its own cost, with their numbers. */
  explain(model: Model, match: Match, goal: Wants): readonly Formula[] {
    return listen(model, match.self, () => {
      const cost = model.costs.components.zero();
      for (const formula of this.formulas) {
        const base = { ...cost };
        formula.own?.(model, match, cost, goal);
        formula.explain?.(model, match, cost, base, goal);
      }
    });
  }

  invalidCost(model: Model, match: Match, goal: Wants, cost: Cost): CostcError {
    const formulas = this.explain(model, match, goal);
    const invalid = model.costs.components.list.filter((each) => !isValid(cost[keyOf(each)] as number));
    // A component with parts has no formula of its own if they have one.
    const component =
      invalid.find(({ name }) =>
        formulas.some((formula) => formula.name === name && !isValid(formula.value)),
      ) ?? invalid[0];
    const value = component ? (cost[keyOf(component)] as number) : Infinity;
    return invalidNumber(
      component?.name ?? "cost",
      `${this.name} for ${describe(match.self)}`,
      value,
      formulas,
    );
  }
}
