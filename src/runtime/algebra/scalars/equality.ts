import type { Scalar } from "../scalar.js";
import { operandsOf } from "./operands.js";
import { sameValue } from "./values.js";

export function sameScalars(a: readonly Scalar[], b: readonly Scalar[]): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (!sameScalar(a[i] as Scalar, b[i] as Scalar)) return false;
  return true;
}

/** Equality of structure. */
export function sameScalar(a: Scalar, b: Scalar): boolean {
  if (a === b) return true;
  switch (a.kind) {
    case "Ref":
      return b.kind === "Ref" && a.column === b.column;
    case "Literal":
      return b.kind === "Literal" && sameValue(a.value, b.value);
    case "Not":
    case "IsNull":
      return b.kind === a.kind && sameScalar(a.a, b.a);
    case "Compare":
      return b.kind === "Compare" && a.op === b.op && sameScalar(a.a, b.a) && sameScalar(a.b, b.b);
    case "In":
      return b.kind === "In" && sameScalar(a.a, b.a) && sameScalars(a.items, b.items);
    case "Cast":
      return b.kind === "Cast" && a.type === b.type && a.spelling === b.spelling && sameScalar(a.a, b.a);
    case "Function":
      return (
        b.kind === "Function" &&
        a.name === b.name &&
        sameScalars(a.arguments, b.arguments) &&
        (a.traits === b.traits || formOf(a) === formOf(b))
      );
    default:
      return b.kind === a.kind && sameScalars(operandsOf(a), operandsOf(b));
  }
}

const keys = new WeakMap<Scalar, string>();

/** A text that two scalars of one query share exactly when they are the same. */
export function scalarKey(scalar: Scalar): string {
  if (scalar.kind === "Ref" || scalar.kind === "Literal") return writeKey(scalar);
  let key = keys.get(scalar);
  if (key === undefined) keys.set(scalar, (key = writeKey(scalar)));
  return key;
}

function writeKey(scalar: Scalar): string {
  if (scalar.kind === "Ref") return `#${scalar.column.id}`;
  if (scalar.kind === "Literal") {
    const { kind, type = "", computed = "", text } = scalar.value;
    return `${kind}${type}${computed}${text.length}:${text}`;
  }
  return `${headOf(scalar)}(${operandsOf(scalar).map(writeKey).join()})`;
}

function headOf(scalar: Scalar): string {
  if (scalar.kind === "Compare") return scalar.op;
  if (scalar.kind === "Cast") return `Cast${JSON.stringify(scalar.spelling ?? scalar.type)}`;
  return scalar.kind === "Function" ? `Function${JSON.stringify(scalar.name)}${formOf(scalar)}` : scalar.kind;
}

/** Two spellings of one function may differ in their type, or in a part that is no operand. */
function formOf({ traits }: Extract<Scalar, { kind: "Function" }>): string {
  return traits?.form ? JSON.stringify(traits.form) : "";
}
