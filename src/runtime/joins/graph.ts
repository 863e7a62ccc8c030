import { keyColumns } from "../algebra/scalars/implication.js";
import { emptyList, grown } from "../lists/short.js";
import type { Column } from "../algebra/column.js";
import type { Conjuncts, Scalar } from "../algebra/scalar.js";
import type { Edges, Operation } from "./edges.js";
import type { Condition, EqualColumns } from "./equalities.js";
import { Incidence } from "./incidence.js";
import { leavesOf, type Sets, unionOf } from "./sets.js";

/** How two sets of leaves are joined: `INNER`, `INVALID`, or twice an operation's index, plus 1 if its sides are swapped. */
export type Link = number;
export const INNER: Link = -1;
export const INVALID: Link = -2;

interface Product<S> {
  readonly lone: S;
  readonly others: readonly S[];
}

/** A region's hypergraph: which sets of leaves may be joined, how, and on what. */
export class JoinGraph<S> {
  /** For each leaf. It overstates: a valid join always crosses it, and `link` has the last word. */
  readonly adjacent: S[];
  /** Every adjacency is a plain inner join, so every connected set can be built. */
  readonly isSimple: boolean;
  /** For each leaf, those that an inner condition on just the two connects; and those where it is an equality key. */
  private readonly direct: S[];
  readonly keyed: S[];
  /** The other conditions. */
  private readonly complex: Incidence<S, Condition<S>>;
  private readonly operations: Incidence<S, Operation<S>>;
  /** For each cross product, its parts of one leaf together, and the others. */
  private readonly products: readonly Product<S>[];
  /** The leaves that have any in `direct`. */
  private readonly hasDirect: S;
  private madeEqualities: Map<Column, Map<Column, Scalar>> | undefined = undefined;

  constructor(
    readonly sets: Sets<S>,
    readonly size: number,
    readonly edges: Edges<S>,
  ) {
    this.keyed = [];
    while (this.keyed.length < size) this.keyed.push(sets.empty);
    for (const { leaves } of edges.equalities) this.connect(leaves, this.keyed);
    this.direct = this.keyed.slice();
    this.adjacent = this.keyed.slice();
    const complex: Condition<S>[] = [];
    for (const condition of edges.conditions) {
      const { conjunct, reads, needs } = condition;
      this.connect(reads, this.adjacent);
      if (reads !== needs || leavesOf(sets, reads).length > 2) complex.push(condition);
      else {
        this.connect(reads, this.direct);
        if (keyColumns(conjunct)) this.connect(reads, this.keyed);
      }
    }
    for (const { left, right } of edges.operations) {
      this.connect(sets.or(sets.of(sets.lowest(left)), sets.of(sets.lowest(right))), this.adjacent);
    }
    this.products = edges.products.map((parts) => {
      const lowest = parts.map((part) => sets.of(sets.lowest(part)));
      this.connect(lowest.reduce(sets.or), this.adjacent);
      const lone = parts.filter((part, i) => part === lowest[i]).reduce(sets.or, sets.empty);
      return { lone, others: parts.filter((part, i) => part !== lowest[i]) };
    });
    this.complex = new Incidence(sets, complex);
    this.operations = new Incidence(sets, edges.operations);
    this.hasDirect = unionOf(sets, this.direct);
    this.isSimple = complex.length + edges.operations.length + edges.products.length === 0;
  }

  private connect(leaves: S, table: S[]): void {
    const { sets } = this;
    for (let rest = leaves; rest !== sets.empty;) {
      const leaf = sets.highest(rest);
      table[leaf] = sets.or(table[leaf] as S, sets.without(leaves, sets.of(leaf)));
      rest = sets.without(rest, sets.of(leaf));
    }
  }

  /** The union of a table's entries over the leaves of a set. */
  reach(set: S, table: readonly S[] = this.adjacent): S {
    const sets = this.sets;
    let reached = sets.empty;
    for (let rest = set; rest !== sets.empty;) {
      const leaf = sets.highest(rest);
      reached = sets.or(reached, table[leaf] as S);
      rest = sets.without(rest, sets.of(leaf));
    }
    return reached;
  }

  /** For two disjoint sets, each of which can be built. */
  link(left: S, right: S): Link {
    const { sets } = this;
    const both = sets.or(left, right);
    let connected = this.areDirect(left, right);
    let filtered = connected;
    for (const { reads, needs } of this.complex.between(left, right)) {
      if (!this.completes(left, right, needs)) continue;
      filtered = true;
      connected ||= sets.overlap(reads, left) && sets.overlap(reads, right);
    }
    let link = INVALID;
    for (const operation of this.operations.between(left, right)) {
      if (link >> 1 === operation.index || !this.completes(left, right, operation.needs)) continue;
      const side = this.side(left, right, operation);
      // An inner condition cannot share a join with an outer, semi or anti one.
      if (side < 0 || filtered || link !== INVALID) return INVALID;
      for (const { from, to } of operation.rules)
        if (sets.overlap(both, from) && !sets.contains(both, to)) return INVALID;
      link = 2 * operation.index + side;
    }
    if (link !== INVALID) return link;
    if (connected) return INNER;
    for (const product of this.products)
      if (this.hasPart(left, product) && this.hasPart(right, product)) return INNER;
    return INVALID;
  }

  /** It asks a leaf of each set in turn, and so ends with the smaller set. */
  private areDirect(left: S, right: S): boolean {
    const { sets } = this;
    let rest = sets.and(right, this.hasDirect);
    for (let other = sets.and(left, this.hasDirect); rest !== sets.empty && other !== sets.empty;) {
      const leaf = sets.highest(rest);
      if (sets.overlap(this.direct[leaf] as S, other)) return true;
      const unasked = sets.without(rest, sets.of(leaf));
      rest = other;
      other = unasked;
    }
    return false;
  }

  private hasPart(set: S, { lone, others }: Product<S>): boolean {
    if (this.sets.overlap(set, lone)) return true;
    for (const part of others) if (this.sets.contains(set, part)) return true;
    return false;
  }

  /** Whether joining the two sets is what brings all of `needs` together. */
  private completes(left: S, right: S, needs: S): boolean {
    const sets = this.sets;
    return (
      sets.overlap(needs, left) && sets.overlap(needs, right) && sets.contains(sets.or(left, right), needs)
    );
  }

  /** 0 if the sets hold the edge's sides, 1 if they do so crosswise, else -1. */
  private side(left: S, right: S, edge: { readonly left: S; readonly right: S }): number {
    const sets = this.sets;
    if (sets.contains(left, edge.left) && sets.contains(right, edge.right)) return 0;
    return sets.contains(right, edge.left) && sets.contains(left, edge.right) ? 1 : -1;
  }

  /** The conditions of an inner join: one equality for each class that it crosses, and all else that it completes. */
  conditions(left: S, right: S): Conjuncts {
    const sets = this.sets;
    let on = emptyList<Scalar>();
    for (const equal of this.edges.equalities) {
      if (!sets.overlap(equal.leaves, right) || !sets.overlap(equal.leaves, left)) continue;
      // Most joins have one equality, and can share its list, since `grown` copies a list so short.
      on =
        on.length === 0 && equal.written.length === 1
          ? (equal.written as Scalar[])
          : grown(on, this.equality(equal, left, right));
    }
    for (const { conjunct, needs } of this.edges.conditions)
      if (this.completes(left, right, needs)) on = grown(on, conjunct);
    return on;
  }

  private equality({ members, written }: EqualColumns<S>, left: S, right: S): Scalar {
    if (members.length === 2) return written[0] as Scalar;
    const a = members.find(({ leaf }) => this.sets.has(left, leaf))?.column as Column;
    const b = members.find(({ leaf }) => this.sets.has(right, leaf))?.column as Column;
    let made = (this.madeEqualities ??= new Map()).get(a);
    if (!made) this.madeEqualities.set(a, (made = new Map()));
    let conjunct = made.get(b);
    if (!conjunct) {
      conjunct = { kind: "Compare", op: "Eq", a: { kind: "Ref", column: a }, b: { kind: "Ref", column: b } };
      made.set(b, conjunct);
    }
    return conjunct;
  }

  /**
   * Goes through a set from its lowest leaf, always on to the lowest neighbour, and returns the last leaf. Each
   * prefix of that order is connected, and has the same order.
   */
  walk(set: S, order?: number[]): number {
    const sets = this.sets;
    let leaf = sets.lowest(set);
    for (let rest = set, next = sets.of(leaf); next !== sets.empty;) {
      leaf = sets.lowest(next);
      order?.push(leaf);
      rest = sets.without(rest, sets.of(leaf));
      next = sets.and(sets.or(next, this.adjacent[leaf] as S), rest);
    }
    return leaf;
  }

  /** Joins leaves in the given order, each as soon as it may be. The joins, bottom-up; `undefined` if it gets stuck. */
  assemble(order: readonly number[]): (readonly [S, S])[] | undefined {
    const joins: (readonly [S, S])[] = [];
    const parts: S[] = [];
    for (const leaf of order) {
      let part = this.sets.of(leaf);
      for (;;) {
        const at = parts.findIndex((other) => this.link(other, part) !== INVALID);
        if (at < 0) break;
        const other = parts.splice(at, 1)[0] as S;
        joins.push([other, part]);
        part = this.sets.or(other, part);
      }
      parts.push(part);
    }
    return parts.length === 1 ? joins : undefined;
  }
}
