import { isOpaque } from "../check/types.js";
import type { CostDeclaration, Property } from "../ir/declarations.js";
import type { Expression, Let, Local } from "../ir/expressions.js";
import { childrenOf, expressionsOf, inputsOf, isBinaryJoin, isWhole } from "../ir/tree.js";
import { usesIn } from "../ir/uses.js";
import { defaultAsksNothing } from "./declarations.js";
import { modulesInSight } from "./file.js";
import { type Assumptions, fold } from "./folding.js";
import type { Implementation } from "./names.js";
import { reachedFrom } from "./param-uses.js";
import type { Wiring } from "./wiring.js";

const NOTHING: Assumptions = () => undefined;

/** The branch that an `if` is sure to take. */
function taken(e: Expression, assumed: Assumptions): Expression {
  const truth = e.kind === "if" ? fold(e.condition, assumed) : undefined;
  return e.kind !== "if" || truth === undefined ? e : taken(truth ? e.whenTrue : e.whenFalse, assumed);
}

/** What the search must know of a model so as not to prune its best plan. */
export class Bounds {
  /** Wanting one of these may make a plan cheaper, or their values are too many to keep in a list. */
  readonly contextProperties: readonly Property[];
  /** The names of the inputs whose cost an operator may pay less than once. */
  readonly discounts: ReadonlyMap<Implementation, readonly string[]>;

  constructor(private readonly wiring: Wiring) {
    const rules = wiring.inForce("physical", "enforcer");
    this.discounts = new Map(
      rules.map((rule) => [rule, this.discountsOf(rule)] as const).filter(([, names]) => names.length > 0),
    );
    const formulas = rules.flatMap((rule) => [rule, ...wiring.costsOf(rule)]).flatMap(usesIn);
    const context = new Set<Property>([
      ...formulas.flatMap((part) => (part.kind === "wanted" ? part.property : [])),
      ...wiring.declared("property").filter(({ type }) => type.kind !== "enum" && type.kind !== "bool"),
    ]);
    // An enforcer that changes the context may give a plan that is cheaper than any without it.
    for (let size = -1; size < context.size;) {
      size = context.size;
      for (const enforcer of wiring.inForce("enforcer")) {
        const changes = enforcer.properties.some(
          ({ kind, property }) => kind !== "keep" && context.has(property),
        );
        if (changes || this.discounts.has(enforcer)) context.add(enforcer.property);
      }
    }
    // With all declared properties in the context, no goal needs to spell out a default.
    const declared: readonly Property[] =
      context.size > 0
        ? wiring.declared("property").filter((each) => context.has(each) || !defaultAsksNothing(each))
        : [];
    const requiring = wiring
      .inForce("enforcer")
      .filter(({ properties }) =>
        properties.some(({ kind, property }) => kind === "require" && declared.includes(property)),
      );
    this.contextProperties = [
      ...new Set([...context, ...declared, ...requiring.map(({ property }) => property)]),
    ];
  }

  /** No join costs less than the cheapest plans for its sides, so that one bound serves all its operators. */
  get inlinesJoins(): boolean {
    const discounted = [...this.discounts.keys()].some(
      (rule) => rule.kind === "physical" && isBinaryJoin(rule),
    );
    const form = this.wiring.objectives().at(-1)?.form;
    const readsInputs = this.wiring
      .inForce("physical", "enforcer")
      .flatMap((rule) => this.wiring.costsOf(rule))
      .some(({ assignments }) => assignments.some(isWhole));
    if (readsInputs || (form?.kind === "minimize" && form.tolerance)) return false;
    return this.wiring.minimizes && this.contextProperties.length === 0 && !discounted;
  }

  /**
   * The operators whose `atLeast` is to be believed. It was written for the formulas that its file sees, so it goes
   * with any later override of the operator, of its cost, or of a function or a metadata that they use.
   */
  get bounded(): Implementation[] {
    const { wiring } = this;
    return wiring.inForce("physical").filter((rule) => {
      const costs = wiring.costsOf(rule);
      const last = costs.at(-1);
      if (!last?.least) return false;
      const inSight = new Set(modulesInSight(last.module));
      const used = [...reachedFrom([rule, ...costs].flatMap(expressionsOf), wiring)]
        .filter(({ kind }) => kind !== "param")
        .flatMap((declaration) => wiring.chain(declaration));
      return [rule, ...used].every(({ module }) => inSight.has(module));
    });
  }

  /** Those of them whose `atLeast`, where nothing is wanted, counts all of each side that is itself a join. */
  get paysForJoins(): Implementation[] {
    return this.bounded.filter((rule) => {
      const cost = this.wiring.costsOf(rule).at(-1) as CostDeclaration;
      const least = cost.least?.inputs;
      return inputsOf(rule).every(
        (side) =>
          least && this.paidWhole(least, cost, [], (e) => this.ofJoinedSide(e, side)).includes(side.name),
      );
    });
  }

  private ofJoinedSide(e: Expression, side: Local): ReturnType<Assumptions> {
    if (e.kind === "wanted")
      return typeof e.property === "string" ? undefined : fold(e.property.byDefault, NOTHING);
    if (
      e.kind !== "metadata" ||
      e.type.kind !== "bool" ||
      e.target.kind !== "local" ||
      e.target.local !== side
    )
      return undefined;
    const [, assignments] =
      [...this.wiring.derivations(e.metadata)].find(
        ([{ name, isDeclared }]) => name === "Join" && !isDeclared,
      ) ?? [];
    const value = assignments?.at(-1)?.value;
    return value && fold(value, NOTHING);
  }

  /** For each join with an `inputs` clause, the inputs whose cost is a plain term of that. */
  get summands(): ReadonlyMap<Implementation, readonly string[]> {
    const termsOf = (part: Expression): string[] => {
      if (part.kind === "inputCost") return [part.input.name];
      return part.kind === "binary" && part.operator === "+" ? [part.left, part.right].flatMap(termsOf) : [];
    };
    const joins = this.inlinesJoins ? [] : this.wiring.inForce("physical").filter(isBinaryJoin);
    return new Map(
      joins.flatMap((rule) => {
        const names = this.wiring
          .costsOf(rule)
          .flatMap(({ inputs }) => inputs ?? [])
          .slice(-1)
          .flatMap(termsOf);
        return names.length > 0 ? [[rule, names]] : [];
      }),
    );
  }

  private discountsOf(rule: Implementation): string[] {
    let whole: readonly string[] = inputsOf(rule).map(({ name }) => name);
    for (const cost of this.wiring.costsOf(rule))
      if (cost.inputs) whole = this.paidWhole(cost.inputs, cost, whole);
    return inputsOf(rule)
      .map(({ name }) => name)
      .filter((name) => !whole.includes(name));
  }

  /** The inputs whose cost a part of an `inputs` clause is sure to reach. */
  private paidWhole(
    part: Expression,
    cost: CostDeclaration,
    base: readonly string[],
    assumed = NOTHING,
  ): readonly string[] {
    part = taken(part, assumed);
    const within = (inner: Expression): readonly string[] => this.paidWhole(inner, cost, base, assumed);
    if (part.kind === "inputCost") return [part.input.name];
    if (part.kind === "base") return base;
    if (part.kind === "if")
      return within(part.whenTrue).filter((name) => within(part.whenFalse).includes(name));
    if (part.kind !== "binary" || part.operator !== "*") return childrenOf(part).flatMap(within);
    const [factor, scaled] = isOpaque(part.left.type, "Cost")
      ? [part.right, part.left]
      : [part.left, part.right];
    const lets = [...cost.lets, ...cost.target.clauses.filter((clause) => clause.kind === "let")];
    return this.least(
      taken(factor, assumed),
      cost.target.overrides || this.wiring.chain(cost.target).length > 1 ? cost.lets : lets,
    ) >= 1
      ? within(scaled)
      : [];
  }

  /** A number that the value is never below. */
  private least(value: Expression, lets: readonly Let[]): number {
    const of = (part: Expression | undefined): number => (part ? this.least(part, lets) : -Infinity);
    const bound = (local: Local): Expression | undefined => lets.find((each) => each.local === local)?.value;
    switch (value.kind) {
      case "number":
        return value.value;
      case "local":
        return of(bound(value.local));
      case "metadata":
        return Math.max(0, of(this.wiring.chain(value.metadata).findLast(({ atLeast }) => atLeast)?.atLeast));
      case "param": {
        const low = this.wiring.chain(value.param).findLast(({ range }) => range)?.range?.low;
        return low?.kind === "number" ? low.value : -Infinity;
      }
      case "if":
        return Math.min(of(value.whenTrue), of(value.whenFalse));
      case "math":
        if (value.name === "max" || value.name === "min") return Math[value.name](...value.arguments.map(of));
        return ["ceil", "floor", "round"].includes(value.name)
          ? Math.floor(of(value.arguments[0]))
          : -Infinity;
      case "binary": {
        const [a, b] = [of(value.left), of(value.right)];
        return value.operator === "+"
          ? a + b
          : value.operator === "*" && a >= 0 && b >= 0
            ? a * b
            : -Infinity;
      }
      default:
        return -Infinity;
    }
  }
}
