import type { Column, Ordering, SortKey } from "../algebra/column.js";
import { emptyList, grown } from "../lists/short.js";
import { areEqual, columnIn, type Property, type RowFacts } from "./property.js";

/** The order of the rows within each partition. It satisfies its own prefixes. */
export const order: Property<Ordering> = {
  name: "order",
  byDefault: [],
  defaultAsksNothing: true,

  equals(a, b) {
    return a.length === b.length && a.every((key, i) => sameKey(key, b[i] as SortKey));
  },

  satisfies(provided, wanted, rows) {
    if (provided.length < wanted.length) return false;
    if (provided === wanted) return true;
    const keys = essentialKeys(provided, rows);
    return wanted.every(({ column, descending, nullsFirst }, i) => {
      const key = keys[i];
      if (!key || key.descending !== descending || !areEqual(column, key.column, rows)) return false;
      return key.nullsFirst === nullsFirst || rows.notNull.includes(column);
    });
  },

  simplify(wanted, rows) {
    const keys = essentialKeys(wanted, rows);
    return keys.length > 0 ? keys : undefined;
  },

  toInput(wanted, output, input) {
    if (wanted.every(({ column }) => input.produces(column))) return wanted;
    const keys: SortKey[] = [];
    for (const key of wanted) {
      const column = columnIn(input, key.column, output);
      if (!column) return undefined;
      keys.push({ ...key, column });
    }
    return keys;
  },

  toOutput(provided, output) {
    const lost = provided.findIndex(({ column }) => !output.produces(column));
    return lost < 0 ? provided : provided.slice(0, lost);
  },

  leadingColumns(wanted) {
    return wanted[0] ? [wanted[0].column] : [];
  },

  describe(keys) {
    return `ordered by ${keys.map(({ column }) => column.name).join(", ")}`;
  },
};

function sameKey(a: SortKey, b: SortKey): boolean {
  return a.column === b.column && a.descending === b.descending && a.nullsFirst === b.nullsFirst;
}

/** Without the keys that cannot matter: constants, and repeats. */
function essentialKeys(keys: Ordering, rows: RowFacts): Ordering {
  let kept = emptyList<SortKey>();
  for (const key of keys) {
    if (rows.isConstant(key.column)) continue;
    const equal = kept.length > 0 ? rows.equalTo(key.column) : emptyList<Column>();
    if (!kept.some(({ column }) => equal.includes(column))) kept = grown(kept, key);
  }
  return kept.length === keys.length ? keys : kept;
}
