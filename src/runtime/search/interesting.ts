import type { Column, Columns } from "../algebra/column.js";
import type { Scalar } from "../algebra/scalar.js";
import { keyColumns } from "../algebra/scalars/implication.js";
import type { JoinGraph } from "../joins/graph.js";
import { concat } from "../lists/short.js";
import type { Group } from "../memo/group.js";
import type { JoinSpace } from "../memo/join-group.js";
import type { Layouts } from "./layouts.js";

interface Family<S> {
  columns: Columns;
  leaves: S;
  /** Its leaves that may have a property by themselves. Finding out runs their rules, so it waits for a question. */
  providers: S | undefined;
}

/**
 * System R's interesting orders, for distributions too. Where joins provide only their keys, a set of leaves can
 * come ordered or distributed by a column only if it has joined on that column, or the column's leaf came so.
 * Masks tell that at once, where searching to learn it would multiply the goals by the number of keys.
 */
export class InterestingColumns<S> {
  /** Columns that equality keys link, by any kind of join. */
  private readonly families: Family<S>[] = [];
  /** By column id. */
  private readonly familyOf: (Family<S> | undefined)[];
  /** Those in which one join may profit from another, or from a leaf. */
  private promising: readonly Family<S>[] | undefined = undefined;
  /** By the index of a set: the leaves to which it may be joined on a key that it may have a property on. */
  private readonly partners: (S | undefined)[];
  private readonly graph: JoinGraph<S>;

  constructor(
    private readonly space: JoinSpace<S>,
    private readonly layouts: Layouts,
  ) {
    const { graph, leaves, pairs } = space;
    const { edges } = (this.graph = graph);
    this.familyOf = Array<Family<S> | undefined>(edges.leafOf.length);
    this.partners = Array<S | undefined>(pairs.sets.length);
    for (const { written } of edges.equalities) for (const conjunct of written) this.merge(conjunct);
    for (const { conjunct } of edges.conditions) this.merge(conjunct);
    for (const { join } of edges.operations) for (const conjunct of join.on) this.merge(conjunct);
    for (const leaf of leaves) for (const conjunct of leaf.holds) this.merge(conjunct);
  }

  private merge(conjunct: Scalar): void {
    const sides = keyColumns(conjunct);
    if (!sides) return;
    const a = this.familyOf[sides[0].id] ?? this.found(sides[0]);
    const b = this.familyOf[sides[1].id] ?? this.found(sides[1]);
    if (a === b) return;
    for (const { id } of b.columns) this.familyOf[id] = a;
    a.columns = concat(a.columns, b.columns);
    a.leaves = this.graph.sets.or(a.leaves, b.leaves);
    b.columns = [];
  }

  private found(column: Column): Family<S> {
    const { sets, edges } = this.graph;
    const leaf = edges.leafOf[column.id];
    const family = {
      columns: [column],
      leaves: leaf === undefined ? sets.empty : sets.of(leaf),
      providers: undefined,
    };
    this.families.push(family);
    return (this.familyOf[column.id] = family);
  }

  private isProviding(leaf: number): boolean {
    return this.layouts.of(this.space.leaves[leaf] as Group) !== 0;
  }

  private providersOf(family: Family<S>): S {
    if (family.providers !== undefined) return family.providers;
    const { sets, edges } = this.graph;
    let providers = sets.empty;
    for (const column of family.columns) {
      const leaf = edges.leafOf[column.id];
      if (leaf !== undefined && (this.isProviding(leaf) || this.space.leaves[leaf]?.isConstant(column)))
        providers = sets.or(providers, sets.of(leaf));
    }
    return (family.providers = providers);
  }

  private isProvided(set: S, family: Family<S>): boolean {
    const sets = this.graph.sets;
    const present = sets.and(set, family.leaves);
    if (present === sets.empty) return false;
    return present !== sets.of(sets.highest(present)) || sets.overlap(present, this.providersOf(family));
  }

  mayHavePropertyOn(set: S, column: Column): boolean {
    const family = this.familyOf[column.id];
    if (family) return this.isProvided(set, family);
    const leaf = this.graph.edges.leafOf[column.id];
    return leaf === undefined || this.isProviding(leaf);
  }

  /** Whether one side of a pair may come ordered or distributed by its keys with the other. Both are indexes. */
  mayReuseKeys(side: number, other: number): boolean {
    const { sets } = this.space.pairs;
    const partners = (this.partners[side] ??= this.partnersOf(sets[side] as S));
    return this.graph.sets.overlap(partners, sets[other] as S);
  }

  private partnersOf(set: S): S {
    const sets = this.graph.sets;
    this.promising ??= this.families.filter(
      (family) => family.columns.length > 2 || this.providersOf(family) !== sets.empty,
    );
    let partners = sets.empty;
    for (const family of this.promising)
      if (this.isProvided(set, family)) partners = sets.or(partners, family.leaves);
    return partners;
  }
}
