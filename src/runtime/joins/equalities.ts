import type { Column } from "../algebra/column.js";
import type { Rel } from "../algebra/rel.js";
import type { Conjuncts, Scalar } from "../algebra/scalar.js";
import { equatedColumns } from "../algebra/scalars/implication.js";
import { compareExactly, kindOfType } from "../algebra/types.js";
import { compareKeys } from "../lists/methods.js";
import { concat, grown, sort } from "../lists/short.js";
import type { Region } from "./region.js";
import type { Sets } from "./sets.js";

/** A conjunct of an inner join. It is applied by the first join that has all of `needs`. */
export interface Condition<S> {
  readonly conjunct: Scalar;
  /** The leaves that it connects. Empty if it was written on one side only. */
  readonly reads: S;
  readonly needs: S;
}

/** Columns of different leaves that inner joins make equal. Any two of them may be joined. */
export interface EqualColumns<S> {
  /** Keys first. A set of leaves is represented by its first member. */
  readonly members: readonly { readonly column: Column; readonly leaf: number }[];
  readonly leaves: S;
  readonly written: Conjuncts;
}

/** Moves the equalities that may be applied anywhere out of the conditions, into classes. */
export function closeEqualities<S>(
  sets: Sets<S>,
  region: Region,
  all: readonly Condition<S>[],
  leafOf: readonly (number | undefined)[],
): { readonly conditions: readonly Condition<S>[]; readonly equalities: readonly EqualColumns<S>[] } {
  interface Class {
    members: { readonly column: Column; readonly leaf: number }[];
    written: readonly Condition<S>[];
  }
  const classes: Class[] = [];
  const classOf = Array<Class | undefined>(leafOf.length);
  const enter = (column: Column, into: Class): Class => {
    into.members = grown(into.members, { column, leaf: leafOf[column.id] as number });
    return (classOf[column.id] = into);
  };
  const conditions: Condition<S>[] = [];
  for (const condition of all) {
    const sides = condition.reads === condition.needs ? equatedColumns(condition.conjunct) : undefined;
    if (!sides || !comparesExactly(sides[0], sides[1])) {
      conditions.push(condition);
      continue;
    }
    // Columns stay in the order of their first mention.
    const known = classOf[sides[1].id] && !classOf[sides[0].id] ? sides[1] : sides[0];
    const other = known === sides[0] ? sides[1] : sides[0];
    let joint = classOf[known.id];
    if (!joint) classes.push((joint = enter(known, { members: [], written: [] })));
    const absorbed = classOf[other.id];
    if (!absorbed) enter(other, joint);
    else if (absorbed !== joint) {
      for (const { column } of absorbed.members.splice(0)) enter(column, joint);
      joint.written = concat(joint.written, absorbed.written);
    }
    joint.written = grown(joint.written as Condition<S>[], condition);
  }

  const equalities: EqualColumns<S>[] = [];
  for (const { members, written } of classes) {
    if (members.length === 0) continue;
    let leaves = sets.empty;
    let repeatsLeaf = false;
    for (const { leaf } of members) {
      repeatsLeaf ||= sets.has(leaves, leaf);
      leaves = sets.or(leaves, sets.of(leaf));
    }
    // With two columns of one leaf, one equality for each join would leave those two unequal.
    if (repeatsLeaf) for (const condition of written) conditions.push(condition);
    else {
      if (!region.isAsWritten) keysFirst(members, region.leaves);
      equalities.push({ members, leaves, written: written.map(({ conjunct }) => conjunct) });
    }
  }
  sort(equalities, (a, b) => compareKeys(a.leaves, b.leaves) || compareKeys(nameOf(a), nameOf(b)));
  return { conditions, equalities };
}

function keysFirst(members: EqualColumns<unknown>["members"][number][], leaves: readonly Rel[]): void {
  const keys = members.length > 2 ? members.filter(({ column, leaf }) => leaves[leaf]?.unique([column])) : [];
  sort(members, (a, b) => Number(keys.includes(b)) - Number(keys.includes(a)) || a.leaf - b.leaf);
}

function nameOf({ members }: EqualColumns<unknown>): string {
  return members[0]?.column.name ?? "";
}

/** Equality is not transitive across a cast that rounds or parses. */
function comparesExactly(a: Column, b: Column): boolean {
  return compareExactly(a.type, b.type) && (a.type === b.type || kindOfType(a.type) === kindOfType(b.type));
}
