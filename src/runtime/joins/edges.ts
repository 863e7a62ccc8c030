import type { Column } from "../algebra/column.js";
import type { Rel } from "../algebra/rel.js";
import { conjunctColumns, scalarColumns } from "../algebra/scalars/index.js";
import { concat } from "../lists/short.js";
import { type ConflictRule, conflictRules, readOrAll, requirement, type WrittenJoin } from "./conflicts.js";
import { closeEqualities, type Condition, type EqualColumns } from "./equalities.js";
import type { JoinTree, Region } from "./region.js";
import { type Sets, unionOf } from "./sets.js";

/** A join that is not inner. */
export interface Operation<S> {
  /** Its place among the operations. */
  readonly index: number;
  readonly join: WrittenJoin<S>;
  /** What each side must hold, and both together. */
  readonly left: S;
  readonly right: S;
  readonly needs: S;
  readonly rules: readonly ConflictRule<S>[];
}

export interface Edges<S> {
  readonly conditions: readonly Condition<S>[];
  readonly equalities: readonly EqualColumns<S>[];
  readonly operations: readonly Operation<S>[];
  /** Cross products that the query asks for. Each lists parts that no condition connects; any two may be joined. */
  readonly products: readonly (readonly S[])[];
  /** By column id. A mark counts as a column of its join's right side. */
  readonly leafOf: readonly (number | undefined)[];
}

export function edgesOf<S>(sets: Sets<S>, region: Region): Edges<S> {
  const { leaves } = region;
  const leafOf = Array<number | undefined>((leaves[0] as Rel).planning.columnCount);
  for (let leaf = 0; leaf < leaves.length; leaf++)
    for (const { id } of (leaves[leaf] as Rel).columns) leafOf[id] = leaf;
  const leavesRead = (columns: readonly Column[]): S => {
    let reads = sets.empty;
    for (const { id } of columns) if (leafOf[id] !== undefined) reads = sets.or(reads, sets.of(leafOf[id]));
    return reads;
  };
  const joins: WrittenJoin<S>[] = [];
  const notInner: WrittenJoin<S>[] = [];
  const conditions: Condition<S>[] = [];
  const operations: Operation<S>[] = [];
  const products: (readonly S[])[] = [];

  /** The leaves of a subtree, as the parts that its topmost run of inner joins puts together. */
  const visit = (tree: JoinTree): readonly S[] => {
    if (typeof tree === "number") return [sets.of(tree)];
    const { joinKind: kind, on, mark } = tree.join;
    const leftParts = visit(tree.left);
    const rightParts = visit(tree.right);
    const left = unionOf(sets, leftParts);
    const right = unionOf(sets, rightParts);
    const all = sets.or(left, right);
    const reads = sets.and(leavesRead(conjunctColumns(on)), all);
    const join = { kind, on, mark, left, right, reads, node: tree.join };
    const rules = conflictRules(sets, join, kind === "Inner" ? notInner : joins);
    joins.push(join);
    if (kind === "Inner") {
      for (const conjunct of on) {
        const own = sets.and(leavesRead(scalarColumns(conjunct)), all);
        const connects = sets.overlap(own, left) && sets.overlap(own, right);
        const needs = !connects ? all : rules.length > 0 ? requirement(sets, own, rules).leaves : own;
        conditions.push({ conjunct, reads: connects ? own : sets.empty, needs });
      }
      return concat(leftParts, rightParts);
    }
    addProducts(leftParts);
    addProducts(rightParts);
    notInner.push(join);
    if (mark) leafOf[mark.id] = sets.lowest(right);
    // Moved below a join that drops rows, `Single` could fail on a row that the query never sees.
    const least = sets.or(
      kind === "Single" ? left : readOrAll(sets, reads, left),
      readOrAll(sets, reads, right),
    );
    const { leaves: needs, rules: open } = requirement(sets, least, rules);
    operations.push({
      index: operations.length,
      join,
      left: sets.and(needs, left),
      right: sets.and(needs, right),
      needs,
      rules: open,
    });
    return [all];
  };

  const addProducts = (parts: readonly S[]): void => {
    const components = connect(sets, parts, conditions);
    if (components.length > 1) products.push(components);
  };

  addProducts(visit(region.tree));
  const closed = closeEqualities(sets, region, conditions, leafOf);
  return { conditions: closed.conditions, equalities: closed.equalities, operations, products, leafOf };
}

/** Merges parts for as long as a condition joins exactly two of them. */
function connect<S>(sets: Sets<S>, parts: readonly S[], conditions: readonly Condition<S>[]): readonly S[] {
  const all = unionOf(sets, parts);
  const components = parts.slice();
  for (let before = Infinity; components.length < before && components.length > 1;) {
    before = components.length;
    for (const { reads } of conditions) {
      if (!sets.contains(all, reads)) continue;
      let touched = 0;
      let merged = sets.empty;
      for (const component of components) {
        if (!sets.overlap(component, reads)) continue;
        touched++;
        merged = sets.or(merged, component);
      }
      if (touched !== 2) continue;
      let kept = 0;
      for (const component of components)
        if (!sets.overlap(component, merged)) components[kept++] = component;
      components[kept] = merged;
      components.pop();
    }
  }
  return components;
}
