import type { Column } from "../runtime/plan/column.js";
import type { Scalar } from "../runtime/plan/scalar.js";

export function operandsOf(s: Scalar): readonly Scalar[] {
  switch (s.kind) {
    case "Ref":
    case "Literal":
    case "Null":
      return [];
    case "And":
    case "Or":
      return s.terms;
    case "Not":
    case "IsNull":
    case "Cast":
      return [s.a];
    case "In":
      return [s.a, ...s.items];
    case "Between":
      return [s.a, s.low, s.high];
    case "Like":
    case "Compare":
      return [s.a, s.b];
    case "Case":
      return [...s.conditions, ...s.results];
    case "Function":
      return s.arguments;
  }
}
export function columnsIn(scalars: readonly Scalar[], found = new Set<Column>()): Set<Column> {
  for (const s of scalars)
    if (s.kind === "Ref") found.add(s.column);
    else columnsIn(operandsOf(s), found);
  return found;
}
export function isVolatile(s: Scalar): boolean {
  return (
    (s.kind === "Function" && /^(random|uuid|nextval|gen_random_uuid)$/.test(s.name)) ||
    operandsOf(s).some(isVolatile)
  );
}
