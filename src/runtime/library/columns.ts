import { emptyList, grown } from "../lists/short.js";
import type { Column, Columns, Ordering } from "../algebra/column.js";
import type { Conjuncts, Scalar } from "../algebra/scalar.js";
import { summarize } from "../algebra/scalars/summary.js";
import type { Table } from "../algebra/table.js";
import type { Rel } from "../algebra/rel.js";

/** A conjunct that equates a column of each input. */
export interface EquiKey {
  readonly left: Column;
  readonly right: Column;
  readonly conjunct: Scalar;
}

export function equiKeys(on: Conjuncts, left: Rel, right: Rel): readonly EquiKey[] {
  // Not `filterMap`: every estimate of a join comes here, and its closure would cost large stars 5%.
  let keys = emptyList<EquiKey>();
  for (const conjunct of on) {
    const key = equiKey(conjunct, left, right);
    if (key) keys = grown(keys, key);
  }
  return keys;
}

function equiKey(conjunct: Scalar, left: Rel, right: Rel): EquiKey | undefined {
  if (conjunct.kind !== "Compare" || (conjunct.op !== "Eq" && conjunct.op !== "Same")) return undefined;
  const { a, b } = conjunct;
  if (a.kind !== "Ref" || b.kind !== "Ref") return undefined;
  if (right.produces(b.column))
    return left.produces(a.column) ? { left: a.column, right: b.column, conjunct } : undefined;
  return right.produces(a.column) && left.produces(b.column)
    ? { left: b.column, right: a.column, conjunct }
    : undefined;
}

/** The conjuncts that could be tested on one input alone, and the rest. */
export function bySide(
  conjuncts: Conjuncts,
  left: Rel,
  right: Rel,
): { readonly left: Conjuncts; readonly right: Conjuncts; readonly rest: Conjuncts } {
  const sides = { left: emptyList<Scalar>(), right: emptyList<Scalar>(), rest: emptyList<Scalar>() };
  for (const conjunct of conjuncts) {
    const { columns, volatile } = summarize(conjunct);
    if (!volatile && !right.produced.hasAny(columns)) sides.left = grown(sides.left, conjunct);
    else if (!volatile && !left.produced.hasAny(columns)) sides.right = grown(sides.right, conjunct);
    else sides.rest = grown(sides.rest, conjunct);
  }
  return sides;
}

export function tableOf(column: Column): Table | undefined {
  return column.source?.table;
}

export function ascending(columns: Columns): Ordering {
  return columns.map((column) => ({ column, descending: false, nullsFirst: false }));
}
