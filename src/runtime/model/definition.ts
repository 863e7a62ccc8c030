import type { Columns } from "../algebra/column.js";
import type { ExtensionType } from "../algebra/extension.js";
import type { Node, Rel } from "../algebra/rel.js";
import type { Conjuncts } from "../algebra/scalar.js";
import type { Place } from "../errors.js";
import type { ParamInfo, ParamUse, ParamValue } from "../planner.js";
import type { Property } from "../properties/property.js";
import type { Statistic } from "../statistics/declared.js";
import type { Components, Objective } from "./costs.js";
import type { AnyMetadata, AnyProvider, Metadata } from "./metadata.js";
import type { ModelClass } from "./model.js";
import type { ChainRule, CostFormula, Enforcer, InlinedJoins, PhysicalRule } from "./physicals.js";
import type { ExploreRule, RewriteRule, ScalarRule } from "./rules.js";

// What generated code hands to the runtime.

/** Makes the places of one file. */
export function placesIn(file: string): (line: number, column: number) => Place {
  return (line, column) => ({ file, line, column });
}

/** A `param`, or an override of one, whose `base` is the value that it replaces. */
export interface Param<M, T extends ParamValue = ParamValue> {
  readonly name: string;
  /** Its property in `params`, where that cannot have its name. */
  readonly key?: string;
  readonly place: Place;
  readonly type: ParamInfo["type"];
  readonly settings?: ParamInfo["settings"];
  value(m: M, base: () => T): T;
  range?(m: M, base: () => T): readonly [low: number, high: number];
}

export interface Weighting<M> {
  readonly name: string;
  /** By the params' keys. */
  readonly settings: Readonly<Record<string, (m: M) => ParamValue>>;
}

/** It has either a meaning, or the facts that it declares. */
export interface DeclaredOperator<M, Fields = object> {
  readonly type: ExtensionType<Fields>;
  means?(m: M, fields: Fields): Rel;
  notNull?(m: M, fields: Fields): Columns;
  holds?(m: M, fields: Fields): Conjuncts;
  unique?(m: M, fields: Fields, columns: Columns): boolean;
}

export type Classes<T> = readonly (new () => T)[];

/** What one `.cost` file adds to those that it imports. Of two things with one name, the later is in force. */
export interface ModuleDefinition<M = never> {
  readonly imports?: readonly ModuleDefinition[];
  /** Adds its functions and metadata to the model's class. */
  extend?(Base: never): ModelClass;
  readonly params?: readonly Param<M>[];
  readonly weightings?: readonly Weighting<M>[];
  readonly statistics?: readonly Statistic[];
  readonly operators?: readonly DeclaredOperator<M>[];
  readonly properties?: readonly Property[];
  readonly metadata?: readonly AnyMetadata[];
  readonly providers?: Classes<AnyProvider>;
  readonly rewrites?: Classes<RewriteRule<M>>;
  readonly scalarRewrites?: Classes<ScalarRule<M>>;
  readonly explores?: Classes<ExploreRule<M>>;
  readonly physicals?: Classes<PhysicalRule<M> | ChainRule<M>>;
  readonly enforcers?: Classes<Enforcer<M>>;
  readonly costs?: Classes<CostFormula<M, never, never>>;
}

/** A module, and what can be known only of a whole model. */
export interface ModelDefinition {
  readonly name: string;
  readonly extends: ModuleDefinition;
  /** The rules, costs and weightings of its modules that are disabled or hidden. */
  readonly without?: readonly object[];
  readonly components: Components;
  /** The last is in force, and each is the `base` of the next. */
  readonly objectives: readonly Objective[];
  /** The metadata that plans report. */
  readonly rows: Metadata<never, number>;
  readonly bytes?: Metadata<never, number>;
  /** The keys of the params that each kind of formula reads. */
  readonly paramUses: Readonly<Record<ParamUse, readonly string[]>>;
  /** The standard operators that no physical implements. */
  readonly unsupported?: readonly Node["kind"][];
  readonly readsSamples?: boolean;
  readonly reordersJoins: boolean;
  /** `reorder Join from first` */
  readonly estimatesFromFirst?: boolean;
  /** Every order or distribution that a join provides is made of its equality keys. */
  readonly joinsProvideOnlyKeys: boolean;
  /** The properties whose wanted value may make a plan cheaper, or may be any of endlessly many. */
  readonly contextProperties?: readonly Property[];
  /** By operator, the inputs whose cost it may pay less than once. */
  readonly discounts?: Readonly<Record<string, readonly string[]>>;
  /** By operator with an `inputs` clause, the inputs whose cost is a plain term of it. */
  readonly summands?: Readonly<Record<string, readonly string[]>>;
  /** The joins whose cost has an `atLeast` that no override has put in doubt. */
  readonly bounded?: readonly string[];
  /** Those of them that, where nothing is wanted, pay for all of each side that is itself a join. */
  readonly paysForJoins?: readonly string[];
  /** Present if no join can cost less than the cheapest plans for its sides, and the objective is a `minimize`. */
  readonly inlinedJoins?: InlinedJoins<never>;
}
