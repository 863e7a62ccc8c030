import type { Column, Columns, Ordering } from "../plan/column.js";
import type { Conjuncts, Scalar } from "../plan/scalar.js";
import type { Table } from "../plan/table.js";
import type { Rel } from "../rel.js";

/** A conjunct that equates a column of each input. */
export interface EquiKey {
  readonly left: Column;
  readonly right: Column;
  readonly conjunct: Scalar;
}

export function equiKeys(on: Conjuncts, left: Rel, right: Rel): readonly EquiKey[] {
  const keys: EquiKey[] = [];
  for (const conjunct of on) {
    if (conjunct.kind !== "Compare" || (conjunct.op !== "Eq" && conjunct.op !== "Same")) continue;
    const { a, b } = conjunct;
    if (a.kind !== "Ref" || b.kind !== "Ref") continue;
    if (right.produces(b.column)) {
      if (left.produces(a.column)) keys.push({ left: a.column, right: b.column, conjunct });
    } else if (right.produces(a.column) && left.produces(b.column)) {
      keys.push({ left: b.column, right: a.column, conjunct });
    }
  }
  return keys;
}

export function tableOf(column: Column): Table | undefined {
  return column.source?.table;
}

export function ascending(columns: Columns): Ordering {
  return columns.map((column) => ({ column, descending: false, nullsFirst: false }));
}
