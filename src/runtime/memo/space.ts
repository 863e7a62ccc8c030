import type { Column, Columns } from "../algebra/column.js";
import type { ColumnSet } from "../algebra/column-set.js";
import type { Join } from "../algebra/operators.js";
import type { Planning } from "../algebra/rel.js";
import type { Rel } from "../algebra/rel.js";
import { flatMap } from "../lists/methods.js";
import type { Group } from "./group.js";
import { RegionColumns } from "../joins/columns.js";
import { INNER, INVALID, type JoinGraph } from "../joins/graph.js";
import { JoinGroup, type JoinSpace } from "./join-group.js";
import { END, LEFT, OPERATION, type Pairs, RIGHT } from "../joins/pairs.js";
import { leavesOf, type SetKey } from "../joins/sets.js";

const MOST_SHALLOW = 64;

/** Makes the groups of a region as they are needed: for its pairs, and for estimates. */
export class RegionSpace<S> implements JoinSpace<S> {
  readonly columns: RegionColumns<S>;
  readonly leaves: readonly Group[];
  /** Set by `adopt`. */
  pairs!: Pairs<S>;
  hasAlternatives = false;
  /** By column id. */
  private readonly equals: Columns[] = [];
  private readonly constants: boolean[] = [];
  /** The groups that were made for an estimate, before their pairs were known or without any. */
  private estimated: Map<SetKey, JoinGroup<S>> | undefined = undefined;
  /** By the index of a set in `pairs`, as is the cache of masks. */
  private indexed: Group[] = [];
  private keyed: S[] = [];
  /** The leaves that an outer join pads with NULLs. */
  private readonly padded: S;

  constructor(
    readonly planning: Planning,
    readonly graph: JoinGraph<S>,
    leaves: readonly Rel[],
    output: ColumnSet,
    memo: { insert(leaf: Rel, needed: ColumnSet): Group },
  ) {
    const { sets } = graph;
    this.columns = new RegionColumns(graph, leaves, output);
    this.leaves = leaves.map((leaf) => memo.insert(leaf, this.columns.wanted));
    this.padded = sets.empty;
    for (const { join } of graph.edges.operations)
      this.padded = sets.or(this.padded, join.kind === "Full" ? sets.or(join.left, join.right) : join.right);
  }

  get isDeep(): boolean {
    return this.graph.size > MOST_SHALLOW;
  }

  /** Makes the groups of the chosen pairs, and returns them, the whole region last. */
  adopt(pairs: Pairs<S>): readonly Group[] {
    const { sets, size, keyed } = this.graph;
    this.pairs = pairs;
    pairs.compact();
    const indexed = pairs.sets.map((set, index) => {
      const first = pairs.first[index] as number;
      // The sides of a set's oldest pair come before it, but those of its newest may not.
      const left = first === END ? index : (pairs.data[first + LEFT] as number);
      const right = first === END ? index : (pairs.data[first + RIGHT] as number);
      const known = left < index && right < index;
      this.keyed.push(
        known ? sets.or(this.keyed[left] as S, this.keyed[right] as S) : this.graph.reach(set, keyed),
      );
      if (index < size) return this.leaves[index] as Group;
      const group = this.findEstimated(set) ?? new JoinGroup(this, set);
      group.index = index;
      group.firstPair = first;
      return group;
    });
    this.indexed = indexed;
    const whole = pairs.find(sets.upTo(size - 1)) as number;
    const joins = indexed.slice(size);
    if (whole < indexed.length - 1) joins.push(...joins.splice(whole - size, 1));
    return joins;
  }

  group(set: S): Group {
    const known = this.find(set);
    if (known) return known;
    const group = new JoinGroup(this, set);
    (this.estimated ??= new Map()).set(this.graph.sets.key(set), group);
    return group;
  }

  private find(set: S): Group | undefined {
    const { sets } = this.graph;
    const leaf = sets.highest(set);
    if (set === sets.of(leaf)) return this.leaves[leaf];
    const index = this.indexed.length > 0 ? this.pairs.find(set) : undefined;
    return index === undefined ? this.findEstimated(set) : this.indexed[index];
  }

  private findEstimated(set: S): JoinGroup<S> | undefined {
    return this.estimated?.get(this.graph.sets.key(set));
  }

  groupAt(index: number): Group {
    return this.indexed[index] as Group;
  }

  leavesIn(set: S): readonly Group[] {
    return leavesOf(this.graph.sets, set).map((leaf) => this.leaves[leaf] as Group);
  }

  equalTo(column: Column): Columns {
    return (this.equals[column.id] ??= flatMap(this.columns.classOf(column), (member) => {
      const leaf = this.graph.edges.leafOf[member.id];
      return leaf === undefined ? [member] : (this.leaves[leaf] as Group).equalTo(member);
    }));
  }

  isConstant(column: Column): boolean {
    const leaf = this.graph.edges.leafOf[column.id];
    if (leaf === undefined || this.graph.sets.has(this.padded, leaf)) return false;
    return (this.constants[column.id] ??= (this.leaves[leaf] as Group).isConstant(column));
  }

  commutes(at: number): boolean {
    const operation = this.pairs.data[at + OPERATION] as number;
    return operation === INNER || this.graph.edges.operations[operation]?.join.kind === "Full";
  }

  areKeyed(left: number, right: number): boolean {
    return this.graph.sets.overlap(this.keyed[left] as S, this.pairs.sets[right] as S);
  }

  canonicalJoin(group: JoinGroup<S>): Join<Rel> {
    const { graph } = this;
    const b = graph.isSimple ? graph.sets.of(graph.walk(group.set)) : this.splitByAssembly(group);
    const a = graph.sets.without(group.set, b);
    const link = graph.isSimple ? INNER : graph.link(a, b);
    const written = link === INNER ? undefined : graph.edges.operations[link >> 1]?.join;
    const swapped = link !== INNER && link % 2 === 1;
    return {
      kind: "Join",
      left: this.group(swapped ? b : a),
      right: this.group(swapped ? a : b),
      joinKind: written?.kind ?? "Inner",
      on: written?.on ?? graph.conditions(a, b),
      mark: written?.mark,
    };
  }

  /** The right side of a valid join of the group. */
  private splitByAssembly(group: JoinGroup<S>): S {
    const { graph, pairs } = this;
    const { sets } = graph;
    const { set, firstPair } = group;
    const order: number[] = [];
    const last = sets.of(graph.walk(set, order));
    const rest = sets.without(set, last);
    const before = this.find(rest);
    // Where the rest is known to assemble, only the last step is new.
    if (before instanceof JoinGroup && before.loneSteps >= 0 && graph.link(rest, last) !== INVALID)
      group.loneSteps = Math.max(group.loneSteps, before.loneSteps + 1);
    if (group.loneSteps < 1) {
      const joins = graph.assemble(order);
      if (!joins)
        return firstPair === END
          ? this.splitKnownParts(set)
          : (pairs.sets[pairs.data[firstPair + RIGHT] as number] as S);
      const isLone = ([, right]: readonly [S, S], at: number): boolean =>
        right === sets.of(order[at + 1] as number);
      group.loneSteps = joins.length - 1 - joins.findLastIndex((join, at) => !isLone(join, at));
      if (group.loneSteps === 0) return joins.at(-1)?.[1] as S;
    }
    const left = before ?? this.group(rest);
    if (left instanceof JoinGroup) left.loneSteps = Math.max(left.loneSteps, group.loneSteps - 1);
    return last;
  }

  /** A set that is estimated before its pairs are known was put together from two that were estimated earlier. */
  private splitKnownParts(set: S): S {
    const { sets } = this.graph;
    const leaves = this.leaves.map((_, leaf) => sets.of(leaf));
    const joins = [
      ...(this.estimated?.values() ?? []),
      ...this.indexed.slice(leaves.length),
    ] as JoinGroup<S>[];
    for (const part of [...leaves, ...joins.map((group) => group.set)]) {
      const rest = sets.without(set, part);
      if (
        sets.contains(set, part) &&
        rest !== sets.empty &&
        this.find(rest) &&
        this.graph.link(part, rest) !== INVALID
      )
        return rest;
    }
    throw new Error("a set of joins has no valid split");
  }
}
