import type { Expression } from "../ir/expressions.js";
import { descendantsOf } from "../ir/tree.js";

// Where generated code must name a type, since TypeScript would infer another than the language's.

/** Written out in place, it would have a narrower type than its `let`. */
export function needsType(value: Expression): boolean {
  return (
    ["none", "enum", "bool", "string", "number", "list", "record", "with", "if"].includes(value.kind) ||
    (value.kind === "binary" && value.type.kind === "optional")
  );
}

/** TypeScript is sure to infer its type. */
export function isInferred(value: Expression): boolean {
  if (["call", "metadata", "operator", "variant", "case"].includes(value.kind)) return true;
  switch (value.type.kind) {
    case "rel":
      return value.kind !== "if";
    case "number":
      return ["math", "member", "listMethod"].includes(value.kind) || isArithmetic(value);
    case "list":
      // A lambda that tests what a value is would become a type guard, and narrow the elements.
      return value.kind === "listMethod"
        ? isInferredList(value.target) && !descendantsOf([value]).some(mayNarrow)
        : value.kind === "member" || (isArithmetic(value) && value.type.element.kind === "opaque");
    default:
      return false;
  }
}

function isArithmetic(e: Expression): boolean {
  return e.kind === "binary" && e.operator !== "??";
}

function isInferredList(e: Expression): boolean {
  return e.kind === "local" || isInferred(e);
}

function mayNarrow(e: Expression): boolean {
  const isConstant = ["none", "enum", "bool", "string", "number"].includes(e.kind);
  return e.kind === "is" || isConstant;
}
