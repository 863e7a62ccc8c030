import type { Operator } from "../operators.js";
import type { Scalar } from "../scalar.js";
import { operandsOf } from "../scalars/operands.js";
import { isVolatile } from "../scalars/summary.js";
import { traitsOf } from "../scalars/typing.js";

/** The scalar calls a function that may aggregate or make rows. */
export function mayReshape(scalar: Scalar): boolean {
  if (!isVolatile(scalar)) return false;
  return (
    (scalar.kind === "Function" && traitsOf(scalar).kind === "unknown") || operandsOf(scalar).some(mayReshape)
  );
}

/** A SELECT with such a call may give any number of rows. It keeps all its items, and has no facts. */
export function isBarrier<R>(node: Operator<R>): boolean {
  const { kind } = node;
  if (kind === "Project") return node.define.some(({ value }) => mayReshape(value));
  if (kind !== "Aggregate" && kind !== "GroupingSets") return false;
  return node.calls.some((call) => traitsOf(call).kind === "unknown");
}
