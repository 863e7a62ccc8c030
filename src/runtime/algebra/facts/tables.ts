import type { Column } from "../column.js";
import type { Scan } from "../operators.js";
import type { Conjuncts } from "../scalar.js";
import type { ForeignKey, Table } from "../table.js";
import type { Rel } from "../rel.js";
import { equatedColumns, keyColumns } from "../scalars/implication.js";
import { isBarrier } from "./barriers.js";

/** The table of which the relation has every row, once. */
export function wholeTableOf(rel: Rel): Table | undefined {
  const node = rel.standard;
  if (node.kind === "Scan") return node.table;
  if (isBarrier(node)) return undefined;
  return node.kind === "Project" || node.kind === "Window" ? wholeTableOf(node.input) : undefined;
}

/** The scan whose values the column carries. */
function scanOf(rel: Rel, column: Column): Scan | undefined {
  const node = rel.standard;
  if (node.kind === "Scan") return node.reads.includes(column) ? node : undefined;
  if (node.kind === "Extension") return undefined;
  const input = rel.meaning.inputs.findLast((each) => each.produces(column));
  return input && scanOf(input, column);
}

/** The conjuncts are exactly a declared foreign key, from one scan in `rel` to one in `other`. */
export function references(rel: Rel, other: Rel, conjuncts: Conjuncts): boolean {
  return joinsOn(rel, other, conjuncts, (table) => table.foreignKeys);
}

/** The same for a foreign key that may not hold. */
export function likelyReferences(rel: Rel, other: Rel, conjuncts: Conjuncts): boolean {
  return joinsOn(rel, other, conjuncts, ({ foreignKeys, unenforced }) =>
    unenforced ? foreignKeys.concat(unenforced.foreignKeys) : foreignKeys,
  );
}

function joinsOn(
  rel: Rel,
  other: Rel,
  conjuncts: Conjuncts,
  keysOf: (table: Table) => readonly ForeignKey[],
): boolean {
  // Most joins are on no foreign key, which the first conjunct shows.
  const sides = conjuncts[0] && keyColumns(conjuncts[0]);
  const from = sides?.[other.produces(sides[1]) ? 0 : 1].source;
  if (!from || !keysOf(from.table).some((key) => key.columns.includes(from.column.name))) return false;
  const pairs: (readonly [Column, Column])[] = [];
  for (const conjunct of conjuncts) {
    const pair = equatedColumns(conjunct);
    if (!pair) return false;
    pairs.push(other.produces(pair[1]) ? pair : [pair[1], pair[0]]);
  }
  const [first] = pairs;
  if (!first?.[0].source) return false;
  const target = first[1].source?.table.name;
  const declared = keysOf(first[0].source.table).some(
    (key) =>
      key.table === target &&
      key.columns.length === pairs.length &&
      key.columns.every((name, i) =>
        pairs.some(
          ([from, to]) => from.source?.column.name === name && to.source?.column.name === key.references[i],
        ),
      ),
  );
  if (!declared) return false;
  const [child, parent] = [scanOf(rel, first[0]), scanOf(other, first[1])];
  return pairs.every(([from, to]) => child?.reads.includes(from) && parent?.reads.includes(to));
}
