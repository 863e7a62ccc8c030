import type { Column, Columns } from "../plan/column.js";
import type { Join } from "../plan/operators.js";
import type { Planning } from "../planning.js";
import type { Rel } from "../rel.js";
import type { Group } from "../search/group.js";
import { Arrangements, type Prober } from "./arrangements.js";
import { RegionColumns } from "./columns.js";
import { INNER, INVALID, type JoinGraph } from "./graph.js";
import { JoinGroup } from "./join-group.js";
import { END, LEFT, OPERATION, Pairs, RIGHT } from "./pairs.js";
import { leavesOf, type SetKey } from "./sets.js";

/** The memo groups of one region of joins. */
export class JoinSpace<S> {
  readonly columns: RegionColumns<S>;
  readonly leaves: readonly Group[];
  pairs: Pairs<S>;
  /** An `explore` rule added to one of its groups, so the pairs no longer tell all. */
  hasAlternatives = false;
  /** The search sets it, if joins provide only their keys. */
  prober: Prober | undefined = undefined;
  private knownArrangements: Arrangements<S> | undefined = undefined;
  /** The sets whose leaves can be joined one by one, in their canonical order. */
  private readonly assembled = new Set<SetKey>();
  /** By column id. */
  private readonly equals: Columns[] = [];
  private readonly constants: boolean[] = [];
  private readonly groups = new Map<SetKey, Group>();
  /** By the index of a set in `pairs`, as are the two caches of masks. */
  private indexed: Group[] = [];
  private keyed: S[] = [];
  private partners: S[] = [];
  /** The leaves that an outer join pads with NULLs. */
  private readonly padded: S;

  constructor(
    readonly planning: Planning,
    readonly graph: JoinGraph<S>,
    leaves: readonly Rel[],
    output: Columns,
    toGroup: (leaf: Rel, needed: Columns) => Group,
  ) {
    const { sets } = graph;
    this.columns = new RegionColumns(graph, leaves, output);
    this.leaves = leaves.map((leaf, i) => toGroup(leaf, this.columns.needed(sets.of(i))));
    this.leaves.forEach((group, i) => this.groups.set(sets.key(sets.of(i)), group));
    this.pairs = new Pairs(graph);
    this.padded = graph.edges.operations.reduce(
      (padded, { join }) =>
        sets.or(padded, join.kind === "Full" ? sets.or(join.left, join.right) : join.right),
      sets.empty,
    );
  }

  /** Makes the groups of the chosen pairs, and returns them, the whole region last. */
  adopt(pairs: Pairs<S>): readonly Group[] {
    const { sets, size, keyed } = this.graph;
    this.pairs = pairs;
    pairs.compact();
    this.indexed = pairs.sets.map((set) => this.group(set));
    this.indexed.forEach((group, index) => {
      const first = pairs.first[index] as number;
      if (group instanceof JoinGroup) group.firstPair = first;
      // The sides of a set's oldest pair come before it, but those of its newest may not.
      const left = first === END ? undefined : this.keyed[pairs.data[first + LEFT] as number];
      const right = first === END ? undefined : this.keyed[pairs.data[first + RIGHT] as number];
      const known = left !== undefined && right !== undefined;
      this.keyed.push(known ? sets.or(left, right) : this.graph.reach(pairs.sets[index] as S, keyed));
    });
    const whole = this.group(sets.upTo(size - 1));
    return [...this.indexed.slice(size).filter((group) => group !== whole), whole];
  }

  /** `undefined` where nothing can be ruled out. */
  get arrangements(): Arrangements<S> | undefined {
    if (!this.knownArrangements && this.prober && !this.hasAlternatives) {
      const arrangements = (this.knownArrangements = new Arrangements(
        this.graph,
        this.leaves,
        this.prober,
      ));
      this.partners = this.pairs.sets.map((set) => arrangements.partners(set));
    }
    return this.knownArrangements;
  }

  group(set: S): Group {
    const key = this.graph.sets.key(set);
    let group = this.groups.get(key);
    if (!group) {
      this.groups.set(key, (group = new JoinGroup(this, set)));
      group.isCounted = true;
    }
    return group;
  }

  groupAt(index: number): Group {
    return this.indexed[index] as Group;
  }

  leavesIn(set: S): readonly Group[] {
    return leavesOf(this.graph.sets, set).map((leaf) => this.leaves[leaf] as Group);
  }

  /** The columns that equal this one once their leaves are joined, itself first. */
  equalTo(column: Column): Columns {
    return (this.equals[column.id] ??= this.columns.classOf(column).flatMap((member) => {
      const leaf = this.graph.edges.leafOf[member.id];
      return leaf === undefined ? member : (this.leaves[leaf] as Group).equalTo(member);
    }));
  }

  isConstant(column: Column): boolean {
    const leaf = this.graph.edges.leafOf[column.id];
    if (leaf === undefined || this.graph.sets.has(this.padded, leaf)) return false;
    return (this.constants[column.id] ??= (this.leaves[leaf] as Group).isConstant(column));
  }

  /** Whether the sides of the pair at an offset may change places. */
  commutes(at: number): boolean {
    const operation = this.pairs.data[at + OPERATION] as number;
    return operation === INNER || this.graph.edges.operations[operation]?.join.kind === "Full";
  }

  areKeyed(left: number, right: number): boolean {
    return this.graph.sets.overlap(this.keyed[left] as S, this.pairs.sets[right] as S);
  }

  mayReuseKeys(input: number, other: number): boolean {
    return (
      !this.arrangements || this.graph.sets.overlap(this.partners[input] as S, this.pairs.sets[other] as S)
    );
  }

  /**
   * The member that a group's facts and estimates come from. It depends on the set of leaves alone: not on
   * weights, on which pairs were enumerated, or on the order in which the query names its tables.
   */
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
  private splitByAssembly({ set, firstPair }: JoinGroup<S>): S {
    const { graph, pairs } = this;
    const { sets } = graph;
    const order: number[] = [];
    const last = sets.of(graph.walk(set, order));
    const rest = sets.without(set, last);
    // Where the rest is known to assemble, only the last step is new.
    const isQuick = this.assembled.has(sets.key(rest)) && graph.link(rest, last) !== INVALID;
    const right = isQuick ? last : graph.assemble(order)?.at(-1)?.[1];
    if (right !== undefined) {
      this.assembled.add(sets.key(set));
      return right;
    }
    return firstPair === END
      ? this.splitKnownParts(set)
      : (pairs.sets[pairs.data[firstPair + RIGHT] as number] as S);
  }

  /** A set that is estimated before its pairs are known was put together from two that were estimated earlier. */
  private splitKnownParts(set: S): S {
    const { sets } = this.graph;
    for (const [at, group] of [...this.groups.values()].entries()) {
      const part = at < this.graph.size ? sets.of(at) : (group as JoinGroup<S>).set;
      const rest = sets.without(set, part);
      if (
        sets.contains(set, part) &&
        this.groups.has(sets.key(rest)) &&
        this.graph.link(part, rest) !== INVALID
      )
        return rest;
    }
    throw new Error("a set of joins has no valid split");
  }
}
