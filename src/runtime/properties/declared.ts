import { same } from "../algebra/sameness.js";
import type { Place } from "../errors.js";
import type { Property } from "./property.js";

/** A `property` of a `.cost` file. */
export interface PropertyDeclaration<M, Value> {
  readonly name: string;
  readonly place: Place;
  readonly byDefault: Value;
  /** Without it, a value satisfies only itself. */
  satisfies?(m: M, have: Value, want: Value): boolean;
  /** Every value satisfies the default, which satisfies no other. */
  readonly defaultAsksNothing?: boolean;
}

/** The search knows nothing of such a property's values, so an operator that keeps one passes it on as it is. */
export function declareProperty<M, Value>(declared: PropertyDeclaration<M, Value>): Property<Value> {
  const { name, place, byDefault, satisfies, defaultAsksNothing = false } = declared;
  return {
    name,
    place,
    byDefault,
    defaultAsksNothing,
    equals: same,
    simplify: defaultAsksNothing ? (wanted) => (wanted === byDefault ? undefined : wanted) : undefined,
    satisfies: (have, want, _rows, model) =>
      same(have, want) || (satisfies?.(model as M, have, want) ?? false),
    describe: (value) =>
      typeof value === "object" ? `with a given ${name}` : `with ${name} = ${String(value ?? "none")}`,
  };
}
