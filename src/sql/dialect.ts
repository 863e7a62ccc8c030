import type { Scalar } from "../runtime/algebra/scalar.js";
import type { FunctionTable, TypeRule } from "../runtime/algebra/scalars/functions.js";
import type { SqlType, Type } from "../runtime/algebra/types.js";
import type { Value } from "../runtime/algebra/value.js";
import type { Lexis } from "./parse/lexer.js";
import type { Expression, Of } from "./parse/syntax.js";

/** The points of syntax and of name resolution on which systems differ. */
export type Feature =
  /** `generate_series(1, 3) AS n` has a column `n`. */
  | "aliasNamesColumn"
  /** That column can still be called `generate_series`. */
  | "aliasKeepsName"
  /** Any run of operator characters is an infix operator, since users can create them. */
  | "anyOperator"
  /** The generators of one select list run side by side. Otherwise they give every combination. */
  | "lockstep"
  /** An alias hides a column of an enclosing query. */
  | "aliasBeforeOuter"
  /** In ORDER BY, an alias hides a column of FROM even inside an expression. */
  | "aliasFirstInOrder"
  /** `'a' 'b'` is one string. */
  | "adjacentStrings"
  /** `{'a': 1}`, `MAP {'a': 1}`, `lambda x: x + 1` and `[x + 1 FOR x IN list]`. */
  | "braces"
  /** A GROUP BY of a table's key lets its other columns through. */
  | "dependentColumns"
  /** `name: expression` in a select list, and a comma after the last item of any list. */
  | "friendlyLists"
  /** In `a.b`, `a` may be a column, and `b` one of its fields. */
  | "fieldsByDot"
  /** Of two columns of a subquery with one name, the first is meant. */
  | "firstOfTwins"
  /** `!a`, `MINUS`, a JOIN with no ON, `LIMIT 5, 10`, `VALUES 1, 2`, `DISTRIBUTE BY` in a window, and the like. */
  | "hiveClauses"
  /** A subquery in FROM reads the tables to its left without LATERAL. */
  | "implicitLateral"
  /** A subquery in a branch of CASE, COALESCE or FILTER runs only for the rows that reach it. */
  | "lazySubqueries"
  /** A cast that fails gives NULL. */
  | "lenientCasts"
  /** A number or a text may stand as a condition. */
  | "looseConditions"
  /** A user's function may be a macro, into whose text the arguments are pasted. */
  | "macros"
  /** A subquery may have a WITH. */
  | "nestedWith"
  /** Rows compare field by field in three-valued logic. Otherwise they are structs, in which NULL equals NULL. */
  | "rowsByField"
  /** A table's name stands for its row, and hides an alias and a column of an enclosing query. */
  | "tableAsRow"
  /** Two equal outputs that grouping sets name by position are different keys. */
  | "twinKeys"
  /** `x IN (SELECT …)` and its negation are false where the standard says NULL. */
  | "twoValuedIn"
  /** `14 days` is an interval. */
  | "unitAfterNumber"
  /** A string in the query takes the type that its place calls for. */
  | "untypedStrings"
  /** Under `*`, a column of USING stays where the left table has it, and NATURAL needs a shared column. */
  | "usingInPlace";

/** A function that makes rows. */
export interface TableFunction {
  /** What rules see: `unnest`, `range`, `generate_series`, or a name of one system's own. */
  readonly name: string;
  readonly arity: readonly [number, number];
  /** In FROM it takes several lists, and runs through them side by side. */
  readonly zips?: boolean;
  /** The name of a first column that counts its rows from 0. */
  readonly position?: string;
  /** It gives a row of nulls in place of no rows. */
  readonly outer?: boolean;
  /** Its other columns, of which the query names so many; or else the help for operands that it cannot take. */
  columns(
    types: readonly Type[],
    use: { readonly named: number; readonly inFrom: boolean },
  ): readonly { readonly name: string; readonly type: SqlType }[] | string;
}

/** How one system reads SQL, and what its expressions mean. */
export interface Dialect {
  readonly name: string;
  /** For messages: `PostgreSQL`. */
  readonly title: string;
  readonly lexis: Lexis;
  /** The settings that would change what a query means, in lower case, each with the value that costc takes it to have. */
  readonly assumes: ReadonlyMap<string, string>;
  readonly features: ReadonlySet<Feature>;
  /** The level of each infix operator. */
  readonly operators: ReadonlyMap<string, number>;
  /** The words that are an interval's unit, each with the unit in the singular. */
  readonly units: ReadonlyMap<string, string>;
  /** The suffixes of numbers, as in `1L`, each with its type. */
  readonly suffixes?: ReadonlyMap<string, SqlType>;
  /** Where NULL sorts when ORDER BY does not say. */
  nullsFirst(descending: boolean): boolean;
  /** A list of no elements, where there is `ARRAY(SELECT …)`. */
  readonly emptyList?: string;
  /** The name of an output with no alias, where that does not depend on how the engine prints it. */
  outputName?(expression: Expression, index: number): string | undefined;
  /** The name of a column of VALUES. */
  valuesColumn(index: number): string;

  readonly functions: FunctionTable;
  /** Further names of functions and operators, each with the name under which it is recorded. */
  readonly synonyms: ReadonlyMap<string, string>;
  /** The functions that are called without parentheses. */
  readonly keywordFunctions: ReadonlySet<string>;
  /** The columns that every stored table has, and no catalog lists. In lower case. */
  readonly systemColumns: ReadonlySet<string>;
  /** The functions whose result holds a name in the query's text, which a plan does not keep. */
  readonly readsNames?: ReadonlySet<string>;
  /** The functions that make rows when they stand in a select list. */
  readonly generators: ReadonlySet<string>;
  /** Those that costc can plan, there or in FROM. None reads a file or the network. */
  readonly tableFunctions: ReadonlyMap<string, TableFunction>;
  /** A call with a syntax of its own, restated so that its operands are plain expressions. */
  respell?(call: Of<"call">): Of<"call"> | undefined;

  /** The type that a cast's spelling stands for. */
  typeNamed(spelling: string): SqlType;
  /** A constant in the query's text, with the type that it has here. */
  literal(value: Value): Value;
  /** The type of a choice among values: of CASE, VALUES, or a column of UNION. */
  readonly commonType: TypeRule;
  /** The type to which a text is converted when it meets a value of another type, if it is. */
  textAs(other: Type): SqlType | undefined;
  /** Whether an operand of a function is converted to this type unasked. */
  converts(operand: Scalar, type: Type, name: string): boolean;
}

export function words(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

/** Each key lists synonyms of its value. */
export function synonyms(lists: Readonly<Record<string, string>>): ReadonlyMap<string, string> {
  return new Map(
    Object.entries(lists).flatMap(([others, name]) =>
      others.split(/,\s*/).map((other) => [other, name] as const),
    ),
  );
}
