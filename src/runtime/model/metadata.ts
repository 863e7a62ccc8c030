import type { ExtensionType } from "../algebra/extension.js";
import type { Node, Rel } from "../algebra/rel.js";

// What a module says about metadata: it declares some, and provides them for operators.

/** A formula's own arguments, and then for an override the formula that it replaces. */
type WithBase<Arguments extends readonly unknown[], T> = [...Arguments, base: (...own: Arguments) => T];

/** A `metadata` declaration, or an override of one. */
export interface Metadata<M, T = unknown, Arguments extends readonly unknown[] = []> {
  readonly name: string;
  /** Its method in the model, where that cannot have its name. */
  readonly key?: string;
  readonly parameters?: readonly string[];
  /**
   * How its values are kept: packed into one array, one for each relation, or one for each relation and argument.
   * Without it they are not, since a record, or a list of anything but conjuncts, would seldom be found again.
   */
  readonly cache?: "number" | "bool" | "byRelation" | "byArgument" | "byArguments" | "byConjunct";
  /** The answer for operators that no provider serves. */
  byDefault?(m: M, self: Rel, ...rest: WithBase<Arguments, T>): T;
  readonly atLeast?: number | ((m: M, self: Rel, ...own: Arguments) => number);
}

export type AnyMetadata = Metadata<never, unknown, never>;

/** A `derive`: for one operator, a method for each of the model's metadata `Keys`. */
export type MetadataProvider<M, N extends Node, Keys extends keyof M> = AnyProvider & {
  readonly [Key in Keys]: M[Key] extends (self: Rel, ...own: infer Arguments) => infer T
    ? (m: M, self: Rel, node: N, ...rest: WithBase<Arguments, T>) => T
    : never;
};

export interface AnyProvider {
  /** A standard operator by its name, or a declared one. */
  readonly operator: string | ExtensionType;
  readonly isOverride?: boolean;
}

/** The property under which the model, its params or a cost has something. */
export function keyOf({ name, key }: { readonly name: string; readonly key?: string }): string {
  return key ?? name;
}
