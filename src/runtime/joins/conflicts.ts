import type { Column } from "../algebra/column.js";
import type { Join, JoinKind } from "../algebra/operators.js";
import type { Rel } from "../algebra/rel.js";
import type { Conjuncts } from "../algebra/scalar.js";
import { rejectsNulls } from "../algebra/scalars/index.js";
import type { Sets } from "./sets.js";

// Which reorderings keep the result: algorithm CD-C of Moerkotte, Fender and Eich, "On the correct and
// complete enumeration of the core search space" (SIGMOD 2013).

/** A join as it was written. */
export interface WrittenJoin<S> {
  readonly kind: JoinKind;
  readonly on: Conjuncts;
  readonly mark: Column | undefined;
  /** The leaves under each side. */
  readonly left: S;
  readonly right: S;
  /** The leaves that its conditions read. */
  readonly reads: S;
  readonly node: Join<Rel>;
}

/** Once any leaf of `from` is present, all of `to` must be. */
export interface ConflictRule<S> {
  readonly from: S;
  readonly to: S;
}

/** What must be present for a join or a condition to apply. */
export interface Requirement<S> {
  readonly leaves: S;
  readonly rules: readonly ConflictRule<S>[];
}

/** The rules that the joins written below `upper` impose on it. */
export function conflictRules<S>(
  sets: Sets<S>,
  upper: WrittenJoin<S>,
  joins: readonly WrittenJoin<S>[],
): ConflictRule<S>[] {
  const rules: ConflictRule<S>[] = [];
  for (const lower of joins) {
    const onLeft = sets.contains(upper.left, lower.left);
    if (!sets.contains(onLeft ? upper.left : upper.right, sets.or(lower.left, lower.right))) continue;
    const [rightIsFree, leftIsFree] = onLeft
      ? [associates(lower, upper, lower.node.right), swapsOnLeft(lower, upper)]
      : [swapsOnRight(upper, lower), associates(upper, lower, lower.node.left)];
    if (!rightIsFree) rules.push({ from: lower.right, to: readOrAll(sets, lower.reads, lower.left) });
    if (!leftIsFree) rules.push({ from: lower.left, to: readOrAll(sets, lower.reads, lower.right) });
  }
  return rules;
}

/** The leaves of a side that are read; with none, the whole side. */
export function readOrAll<S>(sets: Sets<S>, reads: S, side: S): S {
  return sets.overlap(reads, side) ? sets.and(reads, side) : side;
}

/** Folds into `leaves` the rules that they already trigger. */
export function requirement<S>(sets: Sets<S>, reads: S, rules: readonly ConflictRule<S>[]): Requirement<S> {
  let leaves = reads;
  for (let before = sets.empty; before !== leaves;) {
    before = leaves;
    for (const { from, to } of rules) if (sets.overlap(leaves, from)) leaves = sets.or(leaves, to);
  }
  return { leaves, rules: rules.filter(({ to }) => !sets.contains(leaves, to)) };
}

/** (x a y) b z = x a (y b z), where `middle` is y. */
function associates<S>(a: WrittenJoin<S>, b: WrittenJoin<S>, middle: Rel): boolean {
  if (a.kind === "Inner") return b.kind !== "Full";
  if (b.kind === "Left")
    return (a.kind === "Left" || a.kind === "Full") && rejectsNulls(b.on, middle.columns);
  return (
    a.kind === "Full" &&
    b.kind === "Full" &&
    rejectsNulls(a.on, middle.columns) &&
    rejectsNulls(b.on, middle.columns)
  );
}

/** (x a y) b z = (x b z) a y */
function swapsOnLeft<S>(a: WrittenJoin<S>, b: WrittenJoin<S>): boolean {
  if (a.kind !== "Full" && b.kind !== "Full") return true;
  // Beside a full join, the other join must leave alone the rows in which x is padded.
  const survives = (join: WrittenJoin<S>, other: WrittenJoin<S>): boolean =>
    other.kind !== "Full" ||
    ((join.kind === "Left" || join.kind === "Full") && rejectsNulls(join.on, a.node.left.columns));
  return survives(a, b) && survives(b, a);
}

/** x a (y b z) = y b (x a z) */
function swapsOnRight<S>(a: WrittenJoin<S>, b: WrittenJoin<S>): boolean {
  if (a.kind === "Inner" && b.kind === "Inner") return true;
  return (
    a.kind === "Full" && b.kind === "Full" && [a, b].every(({ on }) => rejectsNulls(on, b.node.right.columns))
  );
}
