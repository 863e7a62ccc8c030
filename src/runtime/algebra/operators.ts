import type { UserFunction } from "./table.js";
import type { Column, Ordering } from "./column.js";
import type { LogicalPlan, Operator } from "./generated/operators.js";
import { inputsOf, withInputs } from "./generated/traversals.js";

// The standard operators are declared in rules/std/operators.cost, from which their types and traversals are
// generated. The language's field `kind` is `joinKind` here.

export type { Extension } from "./extension.js";
export type { JoinKind } from "./generated/enums.js";
export type * from "./generated/operators.js";
export * from "./generated/traversals.js";
export type * from "./records.js";

/** The same operator over other inputs, which `change` gets in the order of `inputsOf`. */
export function mapInputs<A, B>(node: Operator<A>, change: (input: A) => B): Operator<B> {
  const before = inputsOf(node);
  const inputs = Array<B>(before.length);
  for (let at = 0; at < before.length; at++) inputs[at] = change(before[at] as A);
  return withInputs(node, inputs);
}

export interface Query {
  readonly root: LogicalPlan;
  readonly output: readonly { readonly name: string; readonly column: Column }[];
  readonly order: Ordering;
  /** The system whose meaning its functions, operators and types have; `duckdb` if it is missing. */
  readonly dialect?: string | undefined;
  /** What no rule reads, and is written back as the query has it. */
  readonly clauses?: {
    readonly hint?: string | undefined;
    /** DISTRIBUTE BY, SORT BY or CLUSTER BY. */
    readonly layout?: string | undefined;
    /** A LIMIT or OFFSET with a parameter. */
    readonly paging?: string | undefined;
    /** Some constant holds a script's variable. */
    readonly variables?: boolean | undefined;
    /** The markers of the bind parameters, in order. */
    readonly parameters?: readonly string[] | undefined;
  };
  /** The catalog's functions, which rules may call too. */
  readonly functions?: readonly UserFunction[] | undefined;
}
