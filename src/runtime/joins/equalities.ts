import type { Column } from "../algebra/column.js";
import type { Rel } from "../algebra/rel.js";
import type { Conjuncts, Scalar } from "../algebra/scalar.js";
import { equatedColumns } from "../algebra/scalars/implication.js";
import { compareExactly, kindOfType } from "../algebra/types.js";
import { compareKeys } from "../lists/methods.js";
import { emptyList, grown, sort } from "../lists/short.js";
import type { Region } from "./region.js";
import type { Sets } from "./sets.js";

/** A conjunct of an inner join. It is applied by the first join that has all of `needs`. */
export interface Condition<S> {
  readonly conjunct: Scalar;
  /** The leaves that it connects. Empty if it was written on one side only. */
  readonly reads: S;
  readonly needs: S;
}

interface Member {
  readonly column: Column;
  readonly leaf: number;
}

/** Columns of different leaves that inner joins make equal. Any two of them may be joined. */
export interface EqualColumns<S> {
  /** Keys first. A set of leaves is represented by its first member. */
  readonly members: readonly Member[];
  readonly leaves: S;
  readonly written: Conjuncts;
}

/** `EqualColumns` under construction. */
interface Class<S> {
  members: Member[];
  leaves: S;
  written: Scalar[];
}

/** Moves the equalities that may be applied anywhere out of the conditions, into classes. */
export function closeEqualities<S>(
  sets: Sets<S>,
  region: Region,
  all: readonly Condition<S>[],
  leafOf: readonly (number | undefined)[],
): { readonly conditions: readonly Condition<S>[]; readonly equalities: readonly EqualColumns<S>[] } {
  const classes: Class<S>[] = [];
  const classOf = Array<Class<S> | undefined>(leafOf.length);
  let conditions = emptyList<Condition<S>>();
  for (const condition of all) {
    const { conjunct, reads, needs } = condition;
    const sides = reads === needs ? equatedColumns(conjunct) : undefined;
    if (!sides || !comparesExactly(sides[0], sides[1])) {
      conditions = grown(conditions, condition);
      continue;
    }
    // Columns stay in the order of their first mention.
    const known = classOf[sides[1].id] && !classOf[sides[0].id] ? sides[1] : sides[0];
    const other = known === sides[0] ? sides[1] : sides[0];
    let joint = classOf[known.id];
    if (!joint) {
      const members = [{ column: known, leaf: leafOf[known.id] as number }];
      classes.push((joint = classOf[known.id] = { members, leaves: sets.empty, written: emptyList() }));
    }
    const absorbed = classOf[other.id];
    if (!absorbed) {
      joint.members = grown(joint.members, { column: other, leaf: leafOf[other.id] as number });
      classOf[other.id] = joint;
    } else if (absorbed !== joint) absorb(joint, absorbed, classOf);
    joint.written = grown(joint.written, conjunct);
  }

  let equalities = emptyList<EqualColumns<S>>();
  for (const equal of classes) {
    const { members, written } = equal;
    let repeatsLeaf = false;
    for (const { leaf } of members) {
      repeatsLeaf ||= sets.has(equal.leaves, leaf);
      equal.leaves = sets.or(equal.leaves, sets.of(leaf));
    }
    // With two columns of one leaf, one equality for each join would leave those two unequal.
    if (repeatsLeaf) conditions = conditions.concat(conditionsOf(written, all));
    else if (members.length > 0) {
      if (!region.isAsWritten) keysFirst(members, region.leaves);
      equalities = grown(equalities, equal);
    }
  }
  return { conditions, equalities: sort(equalities, byLeaves) };
}

function absorb<S>(joint: Class<S>, absorbed: Class<S>, classOf: (Class<S> | undefined)[]): void {
  for (const member of absorbed.members.splice(0)) {
    joint.members.push(member);
    classOf[member.column.id] = joint;
  }
  joint.written = joint.written.concat(absorbed.written);
}

function conditionsOf<S>(conjuncts: Conjuncts, all: readonly Condition<S>[]): Condition<S>[] {
  return conjuncts.map((written) => all.find(({ conjunct }) => conjunct === written) as Condition<S>);
}

function keysFirst(members: Member[], leaves: readonly Rel[]): void {
  sort(members, byLeaf);
  if (members.length === 2) return;
  const keys = members.filter(({ column, leaf }) => leaves[leaf]?.unique([column]));
  sort(members, (a, b) => Number(keys.includes(b)) - Number(keys.includes(a)));
}

function byLeaf(a: Member, b: Member): number {
  return a.leaf - b.leaf;
}

function byLeaves(a: EqualColumns<unknown>, b: EqualColumns<unknown>): number {
  return compareKeys(a.leaves, b.leaves) || compareKeys(a.members[0]?.column.name, b.members[0]?.column.name);
}

/** Equality is not transitive across a cast that rounds or parses. */
function comparesExactly(a: Column, b: Column): boolean {
  return compareExactly(a.type, b.type) && (a.type === b.type || kindOfType(a.type) === kindOfType(b.type));
}
