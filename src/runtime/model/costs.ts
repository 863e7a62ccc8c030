import { numbersOf } from "../lists/numbers.js";
import type { Cost, Dimension } from "../physical.js";
import type { ComponentInfo } from "../planner.js";
import { keyOf } from "./metadata.js";

/** A model's cost components. Their arithmetic is generated, since a loop over their names is far slower. */
export interface Components<C extends Cost = Cost> {
  readonly list: readonly (ComponentInfo & { readonly key?: string })[];
  zero(): C;
  add(a: C, b: C): C;
  scale(factor: number, cost: C): C;
  /** No component is negative, infinite or NaN. */
  isValid(cost: C): boolean;
}

/** `base` is the first term of the objective that this one overrides. */
type Term<M, C> = (m: M, cost: C, base: number) => number;

/** `minimize`: linear terms, of which each breaks the ties of those before it. */
export interface Minimize<M, C> {
  readonly dimensions: readonly Dimension[];
  readonly terms: readonly Term<M, C>[];
  /** The share by which a term may exceed the least, and still tie with it. */
  tolerance?(m: M): number;
}

export interface Prefer<M, C> {
  prefers(m: M, a: C, b: C): boolean;
}

export type Objective = Minimize<never, never> | Prefer<never, never>;

type LinkedTerm = (m: object, cost: Cost) => number;

/** What a model's costs are made of, and how they compare. */
export class CostModel {
  /** Both are empty under `prefer`. */
  readonly terms: readonly LinkedTerm[] = [];
  readonly dimensions: readonly Dimension[] = [];
  readonly preference: Prefer<object, Cost> | undefined = undefined;
  readonly tolerance: ((m: object) => number) | undefined = undefined;
  /** Some component is not kept under its own name. */
  readonly hasKeys: boolean;

  /** The last objective is in force, and each is the `base` of the next. */
  constructor(
    readonly components: Components,
    objectives: readonly Objective[],
  ) {
    this.hasKeys = components.list.some(({ key }) => key !== undefined);
    for (const objective of objectives) {
      if ("prefers" in objective) this.preference = objective;
      else {
        const base = this.terms[0];
        const { terms, dimensions, tolerance } = objective as Minimize<object, Cost>;
        this.tolerance = tolerance;
        this.terms = terms.map((term) =>
          base ? (m, cost) => term(m, cost, base(m, cost)) : (term as LinkedTerm),
        );
        this.dimensions = dimensions;
      }
    }
  }
}

/** Costs under one setting of a model's params. */
export class Costs {
  readonly components: Components;
  /** How many terms the objective has: none under `prefer`. */
  readonly termCount: number;
  private knownSlack: number | undefined = undefined;
  private readonly firstTerm: LinkedTerm | undefined;
  private readonly secondTerm: LinkedTerm | undefined;

  constructor(
    private readonly m: object,
    private readonly model: CostModel,
  ) {
    this.components = model.components;
    this.termCount = model.terms.length;
    this.firstTerm = model.terms[0];
    this.secondTerm = model.terms[1];
  }

  /** A term ties with the least up to this multiple of it: 1 without a tolerance. */
  get slack(): number {
    return (this.knownSlack ??= 1 + Math.max(0, this.model.tolerance?.(this.m) ?? 0));
  }

  /** A term of the objective, or 0 if it has no such term. */
  first(cost: Cost): number {
    return this.firstTerm ? this.firstTerm(this.m, cost) : 0;
  }

  second(cost: Cost): number {
    return this.secondTerm ? this.secondTerm(this.m, cost) : 0;
  }

  objective(cost: Cost): readonly number[] {
    return numbersOf(this.model.terms, (term) => term(this.m, cost));
  }

  /** Negative if `a` is cheaper by the objective's terms from the given one on, and 0 in a tie. */
  compare(a: Cost, b: Cost, from = 0): number {
    for (let at = from; at < this.termCount; at++) {
      const term = this.model.terms[at] as LinkedTerm;
      const difference = term(this.m, a) - term(this.m, b);
      if (difference !== 0) return difference;
    }
    return 0;
  }

  isCheaper(a: Cost, b: Cost): boolean {
    return this.model.preference?.prefers(this.m, a, b) ?? this.compare(a, b) < 0;
  }

  add(a: Cost, b: Cost): Cost {
    return this.components.add(a, b);
  }

  /** NaN for a negative factor, which the search reports. */
  scale(factor: number, cost: Cost): Cost {
    return this.components.scale(factor >= 0 ? factor : NaN, cost);
  }

  dearer(a: Cost, b: Cost): Cost {
    return this.isCheaper(a, b) ? b : a;
  }

  /** The components by their names, for a plan. */
  named(cost: Cost): Cost {
    if (!this.model.hasKeys) return cost;
    return Object.fromEntries(this.components.list.map((each) => [each.name, cost[keyOf(each)] as number]));
  }
}
