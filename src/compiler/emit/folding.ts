import type { Expression } from "../ir/expressions.js";

type Constant = number | boolean | undefined;

/** What the names in an expression are assumed to be. */
export type Assumptions = (e: Expression) => Constant;

/** The value of a condition or a literal under assumptions; `undefined` if they do not settle it. */
export function fold(e: Expression, assumed: Assumptions): Constant {
  if (e.kind === "number" || e.kind === "bool") return e.value;
  if (e.kind === "unary" && e.operator === "not") {
    const operand = fold(e.operand, assumed);
    return operand === undefined ? undefined : !operand;
  }
  if (e.kind !== "binary") return assumed(e);
  const [a, b] = [fold(e.left, assumed), fold(e.right, assumed)];
  const decisive = e.operator === "or";
  if (decisive || e.operator === "and")
    return a === decisive || b === decisive ? decisive : a === b ? a : undefined;
  if (a === undefined || b === undefined) return undefined;
  return { "==": a === b, "!=": a !== b, "<": a < b, "<=": a <= b, ">": a > b, ">=": a >= b }[
    e.operator as string
  ];
}
