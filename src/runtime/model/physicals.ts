import type { Join } from "../algebra/operators.js";
import type { Node, Rel } from "../algebra/rel.js";
import type { Place } from "../errors.js";
import type { Bindings, Cost } from "../physical.js";
import type { Property, Wants } from "../properties/property.js";
import type { Chain, Link } from "./chain.js";
import type { AnyMetadata } from "./metadata.js";
import type { Rule } from "./rules.js";

// What a module says about physical operators: what they match, their properties, and their costs.

/** The names that one match of a physical operator or an enforcer binds. */
export interface Match {
  readonly self: Rel;
  /** The root of the pattern. An enforcer has none. */
  readonly node?: Node;
  /** What a `repeat` matched. */
  readonly chain?: Chain;
}

/** Hears what a rule makes of an expression. */
export interface Matches<Bound extends Match = Match> {
  /** The elements of a list of inputs stand in its place. */
  add(match: Bound, inputs: readonly Rel[]): void;
  /** One of its `conditions`, by position, failed. */
  refuse(condition: number): void;
}

/** What a plan tells of a match, besides its root and its inputs. */
export interface Details {
  /** The operators below the root that the pattern absorbs. */
  readonly absorbed?: readonly (readonly [Rel, Node])[];
  readonly build?: Rel | readonly Rel[];
  readonly hints?: readonly {
    readonly target: string;
    readonly name: string;
    /** An enforcer's name none: they are about its own relation, for the join above. */
    readonly input?: Rel | readonly Rel[];
  }[];
  readonly bindings?: Bindings;
}

/** What physical operators and enforcers share. */
export interface Implementation<M, Bound extends Match = Match> extends Rule {
  /** The names of its inputs. */
  readonly inputs: readonly string[];
  /** Its `when` clauses. */
  readonly conditions?: readonly { readonly text: string; readonly place: Place }[];
  readonly properties?: readonly PropertyClause<M, Bound>[];
  /** If some of its inputs are lists: how many relations each stands for. */
  arities?(match: Bound): readonly number[];
  details?(match: Bound): Details;
  /** `subject` is a node, a chain, or the value that an enforcer is to give. */
  match(m: M, self: Rel, subject: never, matches: Matches<Bound>, goal: Wants): void;
}

export interface PhysicalRule<M, Bound extends Match = Match> extends Implementation<M, Bound> {
  /** Its inputs are exactly the two sides of a join. */
  readonly isBinaryJoin?: boolean;
  match(m: M, self: Rel, node: Node, matches: Matches<Bound>, goal: Wants): void;
}

/** A physical operator with a `repeat`. */
export interface ChainRule<M, Bound extends Match = Match> extends Implementation<M, Bound> {
  /** The clauses above the `repeat`. */
  link(m: M, self: Rel, node: Node): Link | undefined;
  match(m: M, self: Rel, chain: Chain, matches: Matches<Bound>, goal: Wants): void;
}

/** It gives a property to a plan for the same group. */
export interface Enforcer<M, Bound extends Match = Match, Value = unknown> extends Implementation<M, Bound> {
  readonly enforces: Property<Value>;
  match(m: M, self: Rel, wanted: Value, matches: Matches<Bound>, goal: Wants): void;
}

export interface PropertyClause<M, Bound> {
  readonly kind: "provide" | "keep" | "require" | "require existing";
  readonly property: Property;
  readonly input?: string;
  /** Of a `keep`: no enforcer of the input may supply what is wanted. */
  readonly existing?: boolean;
  value?(m: M, match: Bound, goal: Wants): unknown;
}

type Formula<M, Bound, Value> = (m: M, match: Bound, goal: Wants) => NoInfer<Value>;

export function provides<M, Bound, Value>(
  property: Property<Value>,
  value: Formula<M, Bound, Value>,
): PropertyClause<M, Bound> {
  return { kind: "provide", property, value };
}

export function keeps<M, Bound>(
  property: Property,
  input: string,
  existing = false,
): PropertyClause<M, Bound> {
  return { kind: "keep", property, input, existing };
}

export function requires<M, Bound, Value>(
  input: string,
  property: Property<Value>,
  value: Formula<M, Bound, Value>,
): PropertyClause<M, Bound> {
  return { kind: "require", property, input, value };
}

/** No enforcer may supply it. */
export function requiresExisting<M, Bound, Value>(
  input: string,
  property: Property<Value>,
  value: Formula<M, Bound, Value>,
): PropertyClause<M, Bound> {
  return { kind: "require existing", property, input, value };
}

/** A `cost`, or an override of some of its assignments. */
export interface CostFormula<M, Bound extends Match = Match, C = Record<string, number>> {
  /** The name of the physical operator or enforcer. */
  readonly operator: string;
  readonly isOverride?: boolean;
  /** Assigns components of `cost`, which holds what the formulas before it assigned. */
  own?(m: M, match: Bound, cost: C, goal: Wants): void;
  /** Assigns the components of a plan's whole `cost` that do not add up, given its inputs' totals. */
  whole?(m: M, match: Bound, costs: readonly C[], cost: C, goal: Wants): void;
  /** Takes notes of how `own` made `cost` from `base`. */
  explain?(m: M, match: Bound, cost: C, base: C, goal: Wants): void;
  /** What its inputs cost it, given their totals and what the formulas before it said. A list has their sum. */
  inputs?(m: M, match: Bound, costs: readonly Cost[], base: Cost, goal: Wants): Cost;
  /** Of a join: assigns what components of `own` are at least, for any match. */
  leastOwn?(m: M, self: Rel, node: Join<Rel>, cost: C, goal: Wants): void;
  /** Of a join: the least first term of `inputs`, given those of the cheapest plans for its sides. */
  leastInputs?(m: M, self: Rel, node: Join<Rel>, left: number, right: number, goal: Wants): number;
}

/**
 * The conditions and costs of a model's binary joins once more, written out in one function. The search calls it
 * for every join in the memo, and spends most of its time there.
 */
export interface InlinedJoins<M> {
  /** The metadata that it reads straight from `Estimates.packed`, in whose first slots it expects them. */
  readonly reads: readonly AnyMetadata[];
  price(m: M, self: Rel, node: Join<Rel>, prices: JoinPrices): void;
}

/** Hears what each operator would cost for one join. */
export interface JoinPrices {
  /** The first two terms of the operator's own cost. The first is NaN if a component is invalid. */
  add(operator: string, first: number, second: number): void;
  /** False only if that side cannot come ordered or distributed by the join's keys without an enforcer. */
  mayReuseKeys(side: "left" | "right"): boolean;
}
