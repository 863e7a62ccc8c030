import type { Column } from "../runtime/algebra/column.js";
import type { Call, Definition, JoinKind, LogicalPlan } from "../runtime/algebra/operators.js";
import type { CompareOp, Conjuncts, Scalar } from "../runtime/algebra/scalar.js";
import { isOpaque, type SqlType, type ValueKind } from "../runtime/algebra/types.js";
import { makeValue } from "../runtime/algebra/value.js";

// Constructors that keep plans in their normal form.

export const NULL: Scalar = { kind: "Null" };
export const TRUE = literal("boolean", "true");
export const FALSE = literal("boolean", "false");

export const ONE_ROW: LogicalPlan = { kind: "Values", names: [], tuples: [[]] };

const MIRRORED: Readonly<Record<CompareOp, CompareOp>> = {
  Eq: "Eq",
  Same: "Same",
  Ne: "Ne",
  Lt: "Gt",
  Le: "Ge",
  Gt: "Lt",
  Ge: "Le",
};

export function ref(column: Column): Scalar {
  return { kind: "Ref", column };
}

export function literal(kind: ValueKind, text: string): Scalar {
  return { kind: "Literal", value: makeValue(kind, text) };
}

export function integer(value: number | bigint): Scalar {
  return literal("integer", String(value));
}

/** A call of a function that the systems share, or that each backend says how to write. */
export function apply(name: string, ...operands: Scalar[]): Scalar {
  return { kind: "Function", name, arguments: operands };
}

/** A function's name that needs no quotes. */
export function isPlainName(name: string): boolean {
  return /^[a-z_][a-z0-9_]*$/.test(name);
}

export function cast(a: Scalar, type: SqlType): Scalar {
  return { kind: "Cast", a, type };
}

/** A NULL of the column's type, if that can be written. */
export function nullOf({ type }: Column): Scalar {
  return isOpaque(type) ? NULL : cast(NULL, type);
}

export function not(a: Scalar): Scalar {
  return { kind: "Not", a };
}

export function isNull(a: Scalar): Scalar {
  return { kind: "IsNull", a };
}

export function compare(op: CompareOp, a: Scalar, b: Scalar): Scalar {
  return a.kind === "Literal" && b.kind !== "Literal"
    ? { kind: "Compare", op: MIRRORED[op], a: b, b: a }
    : { kind: "Compare", op, a, b };
}

export function connect(kind: "And" | "Or", operands: readonly Scalar[]): Scalar {
  const terms = operands.flatMap((operand) => (operand.kind === kind ? operand.terms : [operand]));
  return terms.length === 1 && terms[0] ? terms[0] : { kind, terms };
}

export function conjunctsOf(scalar: Scalar): Conjuncts {
  return scalar.kind === "And" ? scalar.terms : [scalar];
}

export function filter(input: LogicalPlan, where: Conjuncts): LogicalPlan {
  return where.length === 0 ? input : { kind: "Filter", input, where };
}

export function project(input: LogicalPlan, define: readonly Definition[]): LogicalPlan {
  return define.length === 0 ? input : { kind: "Project", input, define };
}

export function join(joinKind: JoinKind, left: LogicalPlan, right: LogicalPlan, on: Conjuncts): LogicalPlan {
  return { kind: "Join", joinKind, left, right, on, mark: undefined };
}

/** `count(*)`. */
export function counting(column: Column): Call {
  return { column, name: "count", arguments: [], distinct: false };
}
