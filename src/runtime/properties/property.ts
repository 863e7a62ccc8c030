import type { Column, Columns } from "../algebra/column.js";
import type { Place } from "../errors.js";

/** What a property may ask about the rows that it describes. A memo group answers. */
export interface RowFacts {
  readonly notNull: Columns;
  produces(column: Column): boolean;
  /** The columns that equal this one in every row, itself first. */
  equalTo(column: Column): Columns;
  isConstant(column: Column): boolean;
}

/**
 * A physical property: something in which plans for the same rows differ, and that an operator may require of an
 * input. This is all that the search knows of one.
 */
export interface Property<Value = unknown> {
  readonly name: string;
  /** Where a `.cost` file declares it. */
  readonly place?: Place;
  /** What an operator provides, and requires of its inputs, when it says nothing. */
  readonly byDefault: Value;
  /** Every value satisfies the default, so that nobody needs to ask for it. */
  readonly defaultAsksNothing: boolean;
  equals(a: Value, b: Value): boolean;
  satisfies(provided: Value, wanted: Value, rows: RowFacts, model: object): boolean;
  // The next three are for a value that names columns. Without them, a value is passed on as it is.
  /** The simplest value that asks the same of these rows; `undefined` if every plan meets it. */
  simplify?(wanted: Value, rows: RowFacts): Value | undefined;
  /** What an operator that keeps the property must ask of its input; `undefined` if the input cannot have it. */
  toInput?(wanted: Value, output: RowFacts, input: RowFacts): Value | undefined;
  /** What is left of an input's value above an operator that keeps the property. */
  toOutput?(provided: Value, output: RowFacts): Value;
  /** Whether it counts as met in a model that has no enforcer for the property. */
  isMetWithoutEnforcer?(wanted: Value): boolean;
  /** A plan has the value only if it has the property on one of these columns. Empty if nothing can be said. */
  leadingColumns?(wanted: Value): Columns;
  /** For a message: `ordered by a, b`. */
  describe(value: Value): string;
}

/** A value that is wanted of one property. */
export interface Demand {
  readonly property: Property;
  readonly value: unknown;
  /** No enforcer may supply it. */
  readonly existing: boolean;
}

/** What a formula reads as `wanted`. */
export interface Wants {
  wants<Value>(property: Property<Value>): Value;
}

export function areEqual(a: Column, b: Column, rows: RowFacts): boolean {
  return a === b || rows.equalTo(a).includes(b);
}

/** An input's own column for one of its operator's output. */
export function columnIn(input: RowFacts, column: Column, output: RowFacts): Column | undefined {
  return input.produces(column) ? column : output.equalTo(column).find((equal) => input.produces(equal));
}
