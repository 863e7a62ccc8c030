import { concat, mapShared } from "../../lists/short.js";
import type { Scalar } from "../scalar.js";

const NONE: readonly never[] = [];

export function operandsOf(scalar: Scalar): readonly Scalar[] {
  switch (scalar.kind) {
    case "Ref":
    case "Literal":
    case "Null":
      return NONE;
    case "And":
    case "Or":
      return scalar.terms;
    case "Not":
    case "IsNull":
    case "Cast":
      return [scalar.a];
    case "In":
      return concat([scalar.a], scalar.items);
    case "Between":
      return [scalar.a, scalar.low, scalar.high];
    case "Like":
    case "Compare":
      return [scalar.a, scalar.b];
    case "Case":
      return concat(scalar.conditions, scalar.results);
    case "Function":
      return scalar.arguments;
  }
}

/** The scalar over changed operands; the same object if none changes. A spread that meets many kinds is slow. */
export function mapOperands(scalar: Scalar, change: (operand: Scalar) => Scalar): Scalar {
  switch (scalar.kind) {
    case "Ref":
    case "Literal":
    case "Null":
      return scalar;
    case "And":
    case "Or": {
      const terms = mapShared(scalar.terms, change);
      return terms === scalar.terms ? scalar : { kind: scalar.kind, terms };
    }
    case "Not":
    case "IsNull": {
      const a = change(scalar.a);
      return a === scalar.a ? scalar : { kind: scalar.kind, a };
    }
    case "Cast": {
      const a = change(scalar.a);
      return a === scalar.a ? scalar : { ...scalar, a };
    }
    case "In": {
      const a = change(scalar.a);
      const items = mapShared(scalar.items, change);
      return a === scalar.a && items === scalar.items ? scalar : { kind: "In", a, items };
    }
    case "Between": {
      const a = change(scalar.a);
      const low = change(scalar.low);
      const high = change(scalar.high);
      const same = a === scalar.a && low === scalar.low && high === scalar.high;
      return same ? scalar : { kind: "Between", a, low, high };
    }
    case "Like":
    case "Compare": {
      const a = change(scalar.a);
      const b = change(scalar.b);
      if (a === scalar.a && b === scalar.b) return scalar;
      return scalar.kind === "Like" ? { kind: "Like", a, b } : { kind: "Compare", op: scalar.op, a, b };
    }
    case "Case": {
      const conditions = mapShared(scalar.conditions, change);
      const results = mapShared(scalar.results, change);
      const same = conditions === scalar.conditions && results === scalar.results;
      return same ? scalar : { kind: "Case", conditions, results, type: scalar.type };
    }
    case "Function": {
      const changed = mapShared(scalar.arguments, change);
      return changed === scalar.arguments
        ? scalar
        : { kind: "Function", name: scalar.name, arguments: changed, traits: scalar.traits };
    }
  }
}
