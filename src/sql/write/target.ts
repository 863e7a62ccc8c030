import type { Form } from "../../runtime/algebra/traits.js";
import type { Type } from "../../runtime/algebra/types.js";
import type { Value } from "../../runtime/algebra/value.js";
import type { PinnedPlan } from "./pins.js";

/** A join as it is written. In the `Right…` kinds, the rows that are kept come from the second input. */
export type WrittenJoin = "Inner" | "Left" | "Right" | "Full" | "Semi" | "Anti" | "RightSemi" | "RightAnti";

/** The calls that rules and the writer make up. Each is an expression of the target, as a translation is. */
export interface OwnCalls {
  /** `$1` is a sum's argument. 0 over no rows, and a BIGINT. */
  readonly sum0: string;
  /** The sum of `$1` over the sum of `$2`, in doubles. It may depend on the type of `$1`. */
  readonly avg_merge: string | ((sum: Type) => string);
  /** The value of `$1` in a group of one row. */
  readonly any_value: string;
  /** True if the count `$1` is NULL or at most 1, and otherwise an error. */
  readonly at_most_one: string;
}

/** One generator, over operands that are written already. */
export interface WrittenGenerator {
  readonly name: string;
  readonly operands: readonly string[];
  /** The type of its first column. */
  readonly result: Type;
  readonly isMap: boolean;
  /** Its operands are constants, and none is NULL. */
  readonly isConstant: boolean;
  /** Set for a series of another system, which is then a `generate_series` of three operands. */
  readonly ascends: boolean | undefined;
}

/** A `Generate` to be written. */
export interface Generation {
  readonly calls: readonly WrittenGenerator[];
  readonly numbered: boolean;
  readonly outer: boolean;
  /** Its input is one row of no columns. */
  readonly alone: boolean;
  readonly alias: string;
  /** For the columns of the calls, and then for the position. */
  readonly names: readonly string[];
}

/** A select item for each name, a whole FROM clause, or what follows the input's. Positions count from `origin`. */
export type GenerationForm = { readonly origin: number } & (
  { readonly items: readonly string[] } | { readonly table: string } | { readonly continuation: string }
);

/** How one system's SQL is spelled. */
export interface Target {
  quote(identifier: string): string;
  /** A constant that can stand beside any operator. */
  literal(value: Value): string;
  /** `undefined` for a type that the system lacks. */
  type(type: Type): string | undefined;
  /** IS NOT DISTINCT FROM, as an infix operator. */
  readonly same: string;
  readonly own: OwnCalls;
  /** What makes text of another system compare by its bytes, as it did there. */
  readonly bytewise?: string;
  /** An expression that computes each of `count` operands once, for a body that follows them and reads `names`. */
  once?(count: number): { readonly form: Form; readonly names: readonly string[] };

  /** `undefined` if the system cannot say it. */
  generate(generation: Generation): GenerationForm | undefined;
  /** Its `unnest` takes lists of lists and of structs further apart than one level. */
  readonly flattens?: boolean;

  /** `count` may be `Infinity`. `undefined` if the system cannot say that. */
  limit(count: number, offset: number): string | undefined;
  /** The most rows that LIMIT and OFFSET can count together. */
  readonly mostRows?: number;
  /** What a window function needs in place of an ORDER BY. */
  readonly unordered?: string;
  /** A frame's offset of so many days, if not the bare number. */
  days?(count: number): string;
  /** What follows GROUP BY. */
  groupingSets(keys: readonly string[]): string;
  /** A bit for each key, the last one lowest, that is set where a row's set lacks it. */
  groupingMask(keys: readonly string[]): string;
  /** What stands between a CTE's name and its definition, if it is to be computed once. */
  readonly computedOnce: string;
  /** The keywords of the joins that it has. */
  readonly joins: Readonly<Partial<Record<WrittenJoin, string>>>;
  /**
   * With hints, each join gets a SELECT of its own, and subqueries are avoided, since only a join can carry one.
   * Without them, the input to build is written second.
   */
  readonly takesHints: boolean;
  /** The comment before a statement that pins all its joins and scans, where that is how the target takes hints. */
  hintComment?(plan: PinnedPlan): string | undefined;
  /** Whether its callers bind `$1` as they do the first `?`. */
  readonly numbersParameters?: boolean;
  /** The settings under which it keeps a statement's join tree, each with its value as SET spells it. */
  readonly pinning: Readonly<Record<string, string>>;
  /** Whether FROM takes VALUES and LATERAL. */
  readonly hasLateral: boolean;
}
