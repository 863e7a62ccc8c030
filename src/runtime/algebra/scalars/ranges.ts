import { emptyList, grown } from "../../lists/short.js";
import type { Column } from "../column.js";
import type { CompareOp, Conjuncts, Scalar } from "../scalar.js";
import type { Value } from "../value.js";
import { satisfies } from "./fold.js";
import { overlapping, readsOnly } from "./summary.js";
import { equalsExactly } from "./typing.js";
import { compareValues } from "./values.js";

/** Longer lists of conjuncts are not compared pair by pair. */
export const MOST_COMPARED = 200;

/** `column op value`. */
export interface Bound {
  readonly column: Column;
  readonly op: CompareOp;
  readonly value: Value;
}

function boundOf(a: Scalar, op: CompareOp, b: Scalar): Bound | undefined {
  if (a.kind !== "Ref" || b.kind !== "Literal" || !equalsExactly(a.column.type, b.value)) return undefined;
  if (b.value.byLocale && op !== "Eq" && op !== "Same" && op !== "Ne") return undefined;
  return { column: a.column, op: op === "Same" ? "Eq" : op, value: b.value };
}

/** The bounds that together are true exactly when the scalar is; `undefined` if there are none such. */
export function boundsOf(scalar: Scalar): readonly Bound[] | undefined {
  const { kind } = scalar;
  if (kind === "Compare") {
    const bound = boundOf(scalar.a, scalar.op, scalar.b);
    return bound && [bound];
  }
  if (kind !== "Between") return undefined;
  const low = boundOf(scalar.a, "Ge", scalar.low);
  const high = boundOf(scalar.a, "Le", scalar.high);
  return low && high && [low, high];
}

/** The equalities of which one is true exactly when the scalar, an IN list, is. */
export function choicesOf(scalar: Scalar): readonly Bound[] | undefined {
  if (scalar.kind !== "In") return undefined;
  const choices = scalar.items.map((item) => boundOf(scalar.a, "Eq", item));
  return choices.every((choice) => choice !== undefined) ? choices : undefined;
}

/** Every value within `known` is within `wanted`. */
export function boundImplies(known: Bound, wanted: Bound): boolean {
  const order = known.column === wanted.column ? compareValues(known.value, wanted.value) : undefined;
  if (order === undefined) return false;
  if (known.op === "Eq") return satisfies(wanted.op, order);
  if (known.op === "Ne") return wanted.op === "Ne" && order === 0;
  // The side of its value on which the known range lies must be the wanted side, and so must its end.
  const side = known.op === "Lt" || known.op === "Le" ? -1 : 1;
  if (!satisfies(wanted.op, side) || order === -side) return false;
  return order === side || known.op === "Lt" || known.op === "Gt" || satisfies(wanted.op, 0);
}

const NEGATED = { Eq: "Ne", Same: "Ne", Ne: "Eq", Lt: "Ge", Le: "Gt", Gt: "Le", Ge: "Lt" } as const;

function excludes(a: Bound, b: Bound): boolean {
  return a.column === b.column && boundImplies(a, { column: b.column, op: NEGATED[b.op], value: b.value });
}

/** No value lies within all the bounds and lists that the conjuncts give for some column. */
export function rangesConflict(conjuncts: Conjuncts): boolean {
  if (conjuncts.length > MOST_COMPARED) return false;
  for (const conjunct of conjuncts) if (conjunct.kind === "Between" && isBackwards(conjunct)) return true;
  const related = overlapping(conjuncts);
  return related.length > 0 && boundsConflict(related);
}

function isBackwards({ a, low, high }: Extract<Scalar, { readonly kind: "Between" }>): boolean {
  if (low.kind !== "Literal" || high.kind !== "Literal" || compareValues(low.value, high.value) !== 1)
    return false;
  return boundOf(a, "Ge", low) !== undefined && boundOf(a, "Le", high) !== undefined;
}

function boundsConflict(conjuncts: Conjuncts): boolean {
  let bounds = emptyList<Bound>();
  for (const conjunct of conjuncts) {
    for (const bound of boundsOf(conjunct) ?? emptyList<Bound>()) {
      if (isExcluded(bound, bounds)) return true;
      bounds = grown(bounds, bound);
    }
  }
  for (const conjunct of bounds.length > 0 ? conjuncts : []) {
    if (conjunct.kind !== "In" || !bounds.some(({ column }) => readsOnly(conjunct.a, column))) continue;
    if (choicesOf(conjunct)?.every((choice) => bounds.some((bound) => excludes(choice, bound)))) return true;
  }
  return false;
}

function isExcluded(bound: Bound, others: readonly Bound[]): boolean {
  for (const other of others) if (excludes(other, bound)) return true;
  return false;
}
