import type { Planner } from "../../runtime/planner.js";
import type { Placed } from "../../catalog/lookup.js";
import type { Column, ColumnSource, Ordering } from "../../runtime/algebra/column.js";
import type { Extension, ExtensionType } from "../../runtime/algebra/extension.js";
import type { LogicalPlan } from "../../runtime/algebra/operators.js";
import type { Scalar } from "../../runtime/algebra/scalar.js";
import type { Catalog, View } from "../../runtime/algebra/table.js";
import type { SqlType } from "../../runtime/algebra/types.js";
import type { Traits } from "../../runtime/algebra/traits.js";
import type { Dialect } from "../dialect.js";
import type { Expression, Item, Name, Of, Query, WindowSpec } from "../parse/syntax.js";
import type { Ctes } from "./ctes.js";
import type { Source, Span } from "../source.js";

// What the parts of the binder share. They recurse into each other through `Binder`.

/** A column that a name can reach. A table's column comes into being when it is first mentioned. */
export interface Field {
  readonly name: string;
  readonly key: string;
  /** Another name that reaches it, though not from outside its SELECT. */
  readonly formerKey?: string | undefined;
  column(): Column;
  /** For a column of USING: those of the two sides. */
  readonly merges?: readonly Field[];
}

export interface Relation {
  readonly plan: LogicalPlan;
  readonly fields: readonly Field[];
  /** Its ORDER BY, which a query that only selects from it keeps, as it does in the engines. */
  readonly order: Ordering;
}

/** A FROM clause or a part of one. `fields` are what `*` and unqualified names reach. */
export interface From extends Relation {
  /** `table` is set for a table or view that has no alias. */
  readonly tables: readonly {
    readonly key: string;
    readonly fields: readonly Field[];
    readonly table?: Placed;
  }[];
}

/** A function applied to its operands, with what its record says of that. */
export type Invocation = Extract<Scalar, { kind: "Function" }> & { readonly traits: Traits };

/** A part of a query that costc does not optimize. */
export interface Part {
  /** For messages: `the recursive CTE`. */
  readonly what: string;
  readonly at: Span;
  /** The query that gives its rows. */
  readonly text: string;
  /** Its syntax, in which the CTEs that it reads are found. */
  readonly syntax: object;
  readonly hint?: string;
  readonly volatile?: boolean;
  /** Binds it for its columns alone. */
  bind(binder: Binder): Relation | From;
}

/** Whether the reader of a condition only asks if it is true, or only if it is false. It then need not tell NULL from the other. */
export type Truth = "true" | "false" | "any";

/** An operator of a model. */
export interface Declared {
  readonly type: ExtensionType;
  meaningOf(node: Extension): LogicalPlan;
}

export interface BinderOptions {
  /** The planners whose operators FROM may call. */
  readonly models?: readonly Planner[];
  /** Whether the plan will be written for the query's own system, if that is known. */
  readonly staysHome?: boolean | undefined;
  /** The plan will run without the USE that chose the default schema, so names are written whole. */
  readonly qualifies?: boolean;
}

export interface Binder {
  readonly source: Source;
  /** The view whose definition is being bound, and is the `source`. */
  readonly within: View | undefined;
  readonly catalog: Catalog;
  readonly dialect: Dialect;
  readonly operators: readonly Declared[];
  /** The columns that are defined as a bare NULL. */
  readonly nulls: Set<Column>;
  column(name: string, type: SqlType, source?: ColumnSource): Column;
  expression(scope: Scope, expression: Expression, truth?: Truth): Scalar;
  query(query: Query, outer: Scope | undefined): Relation;
  readonly ctes: Ctes;
  view(view: View, at: Span): Relation;
  /** A table of FROM that is written back as it stands. */
  carry(part: Part): From;
  readonly options: BinderOptions;
  /** The names that outputs got from their text, which an engine would choose otherwise. */
  readonly unnamed: Set<string>;
  /** Counts towards a limit on the whole query. */
  spend(limit: "tables" | "aliasExpansions", at: Span): void;
}

/** An operator that an expression needs below it, with the columns that it reads of its input. */
export interface Step {
  readonly reads: ReadonlySet<Column>;
  over(input: LogicalPlan): LogicalPlan;
}

/** A point of a SELECT's evaluation at which expressions are computed. */
export interface Stage {
  add(step: Step): void;
  /** The scalar in terms of the columns at this point: after GROUP BY, in terms of its keys. */
  restate(scalar: Scalar): Scalar;
  /** A column of this SELECT that holds the scalar. */
  column(scalar: Scalar, name: string): Column;
}

export interface Groups {
  /** Where the arguments of aggregates are bound. */
  readonly rows: Scope;
  call(invocation: Invocation, distinct: boolean): Scalar;
  /** `GROUPING(…)`. */
  mask(keys: readonly { readonly scalar: Scalar; readonly at: Span }[], type: SqlType): Scalar;
  isKey(column: Column): boolean;
  /** A reference that must turn out to be a key or part of one, or a call that may turn out to aggregate. */
  mention(scalar: Scalar, at: Span): Scalar;
}

export interface Windows {
  /** Where the arguments and keys of window calls are bound. */
  readonly below: Scope;
  call(invocation: Invocation, distinct: boolean, spec: WindowSpec): Scalar;
}

export interface Generators {
  /** The columns of a call that makes rows. */
  call(scope: Scope, call: Of<"call">, names?: readonly Name[]): readonly Field[];
}

/** Where an expression stands. */
export interface Scope {
  readonly binder: Binder;
  readonly outer: Scope | undefined;
  readonly from: Omit<From, "plan">;
  /** For messages: `WHERE`. */
  readonly clause: string;
  readonly stage: Stage;
  /** The columns of enclosing queries that this SELECT has mentioned. */
  readonly foreign: Set<Column>;
  /** The select items whose aliases a name may mean. */
  readonly aliases: readonly Item[];
  /** When an alias hides a column of its name. Otherwise the column wins. */
  readonly aliasHides?: "always" | "ungrouped" | undefined;
  /** Set where aggregates may stand. */
  readonly groups?: Groups | undefined;
  /** Set where window calls may stand. */
  readonly windows?: Windows | undefined;
  /** Set where calls that make rows may stand. */
  readonly generators?: Generators | undefined;
  /** Set in a lambda: its parameters, and those of the lambdas around it. */
  readonly lambda?: ReadonlyMap<string, Scalar> | undefined;
  /** Set in a branch whose subqueries run only for some rows: it is true of those. */
  readonly reached?: Scalar | undefined;
  /** The plan needs the value itself, so a variable is filled in. */
  readonly needsValue?: boolean;
  /** Set in a translation: what `$1` and the rest stand for. */
  readonly operands?: readonly Scalar[];
}

export function field(name: string, column: () => Column): Field {
  return { name, key: name.toLowerCase(), column };
}
