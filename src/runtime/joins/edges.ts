import type { Column, Columns } from "../algebra/column.js";
import type { Join } from "../algebra/operators.js";
import type { Rel } from "../algebra/rel.js";
import { conjunctColumns, scalarColumns } from "../algebra/scalars/index.js";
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
  const { conditions, operations, products, leafOf } = new WrittenEdges(sets, region);
  const closed = closeEqualities(sets, region, conditions, leafOf);
  return { conditions: closed.conditions, equalities: closed.equalities, operations, products, leafOf };
}

/** The edges that a region's written tree gives. */
class WrittenEdges<S> {
  readonly conditions: Condition<S>[] = [];
  readonly operations: Operation<S>[] = [];
  readonly products: (readonly S[])[] = [];
  readonly leafOf: (number | undefined)[];
  private readonly joins: WrittenJoin<S>[] = [];
  private readonly notInner: WrittenJoin<S>[] = [];
  /** A stack of what the open runs of inner joins put together. */
  private readonly parts: S[] = [];
  /** Each inner join so far has a condition on just two leaves, which rules out cross products. */
  private isConnected = true;

  constructor(
    private readonly sets: Sets<S>,
    private readonly region: Region,
  ) {
    const { leaves } = region;
    let idLimit = 0;
    for (let leaf = 0; leaf < leaves.length; leaf++)
      idLimit = Math.max(idLimit, (leaves[leaf] as Rel).produced.idLimit);
    this.leafOf = Array<number | undefined>(idLimit);
    for (let leaf = 0; leaf < leaves.length; leaf++)
      for (const { id } of (leaves[leaf] as Rel).columns) this.leafOf[id] = leaf;
    this.visit(region.tree);
    if (!this.isConnected) this.addProducts(this.parts);
  }

  /** The leaves of a subtree. */
  private visit(tree: JoinTree): S {
    const { sets, parts } = this;
    if (typeof tree === "number") {
      const leaf = sets.of(this.region.positions[tree] as number);
      parts.push(leaf);
      return leaf;
    }
    const leftStart = parts.length;
    const left = this.visit(tree.left);
    const rightStart = parts.length;
    const right = this.visit(tree.right);
    const all = sets.or(left, right);
    if (tree.join.joinKind === "Inner") this.addConditions(tree.join, left, right);
    else {
      const rightParts = parts.splice(rightStart);
      const leftParts = parts.splice(leftStart, Infinity, all);
      if (!this.isConnected) [leftParts, rightParts].forEach((side) => this.addProducts(side));
      this.addOperation(tree.join, left, right);
    }
    return all;
  }

  private addConditions(node: Join<Rel>, left: S, right: S): void {
    const { sets } = this;
    const { on } = node;
    const all = sets.or(left, right);
    const join = { kind: node.joinKind, on, mark: undefined, left, right, reads: sets.empty, node };
    const rules = this.notInner.length > 0 ? conflictRules(sets, join, this.notInner) : undefined;
    let isConnected = false;
    for (const conjunct of on) {
      const columns = scalarColumns(conjunct);
      const own = sets.and(this.leavesOf(columns), all);
      const connects = sets.overlap(own, left) && sets.overlap(own, right);
      const needs = !connects ? all : rules?.length ? requirement(sets, own, rules).leaves : own;
      this.conditions.push({ conjunct, reads: connects ? own : sets.empty, needs });
      join.reads = sets.or(join.reads, own);
      isConnected ||= connects && columns.length === 2;
    }
    this.joins.push(join);
    this.isConnected &&= isConnected;
  }

  private addOperation(node: Join<Rel>, left: S, right: S): void {
    const { sets, operations } = this;
    const { joinKind: kind, on, mark } = node;
    const reads = sets.and(this.leavesOf(conjunctColumns(on)), sets.or(left, right));
    const join = { kind, on, mark, left, right, reads, node };
    const rules = conflictRules(sets, join, this.joins);
    this.joins.push(join);
    this.notInner.push(join);
    if (mark) this.leafOf[mark.id] = sets.lowest(right);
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
  }

  private leavesOf(columns: Columns): S {
    const { sets, leafOf } = this;
    let reads = sets.empty;
    for (let at = 0; at < columns.length; at++) {
      const leaf = leafOf[(columns[at] as Column).id];
      if (leaf !== undefined) reads = sets.or(reads, sets.of(leaf));
    }
    return reads;
  }

  private addProducts(parts: readonly S[]): void {
    const components = connect(this.sets, parts, this.conditions);
    if (components.length > 1) this.products.push(components);
  }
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
