import { relationsOf } from "../algebra/describe.js";
import { CostcError } from "../errors.js";
import { edgesOf } from "../joins/edges.js";
import { enumerate } from "../joins/enumerate.js";
import { approximate, linearOrders } from "../joins/fallback.js";
import type { JoinsToFollow } from "../joins/follow.js";
import { JoinGraph } from "../joins/graph.js";
import type { Pairs } from "../joins/pairs.js";
import { isReorderable, type Region, regionOf, reordered } from "../joins/region.js";
import { NARROW_LIMIT, narrowSets, type Sets, wideSets } from "../joins/sets.js";
import { RegionSpace } from "./space.js";
import type { Model } from "../model/model.js";
import type { Rule } from "../model/rules.js";
import type { Columns } from "../algebra/column.js";
import { ColumnSet } from "../algebra/column-set.js";
import { type Extension, withInputs } from "../algebra/operators.js";
import type { Node, Rel } from "../algebra/rel.js";
import { wantedOfInput } from "../rewrite/needed.js";
import { Group, NOBODY } from "./group.js";

const MOST_TABLES = 1_000;

export interface MemoOptions {
  readonly reordersJoins: boolean;
  readonly estimatesFromFirst: boolean;
  /** The pairs that one region may enumerate. */
  readonly budget: number;
  readonly follow?: JoinsToFollow | undefined;
}

/** The groups of one query. */
export class Memo {
  /** Each after its inputs, except where an `explore` rule has been at work. */
  readonly groups: Group[] = [];
  readonly spaces: RegionSpace<unknown>[] = [];
  readonly cutShortBy: string[] = [];
  /** A region could not be built from the joins to follow, and was enumerated. */
  strayed = false;

  constructor(
    private readonly model: Model,
    private readonly options: MemoOptions,
  ) {}

  get pairCount(): number {
    return this.spaces.reduce((count, space) => count + space.pairs.count, 0);
  }

  /** The root, and the body of a `With` there, carry the query's columns in the query's order. */
  insertRoot(root: Rel, needed: Columns): Group {
    const wanted = ColumnSet.of(needed);
    for (let top: Rel | undefined = root; top; top = top.is("With") ? top.node.body : undefined)
      top.place(wanted, needed);
    return this.insert(root, wanted);
  }

  insert(rel: Rel, needed: ColumnSet, builtBy: readonly Rule[] = NOBODY, underFilter = false): Group {
    if (rel instanceof Group) return rel;
    if (this.options.reordersJoins && builtBy === NOBODY && isReorderable(rel)) {
      const region = regionOf(rel, isGroup, this.options.estimatesFromFirst);
      if (region.leaves.length > MOST_TABLES) {
        throw new CostcError(
          `the query joins ${region.leaves.length} tables at once, and the limit is ${MOST_TABLES}`,
        );
      }
      const isNarrow = region.leaves.length <= NARROW_LIMIT;
      const group = isNarrow
        ? this.insertRegion(narrowSets, region, needed)
        : this.insertRegion(wideSets, this.inJoinOrder(region, needed), needed);
      if (group) return group;
    }
    const node = this.overGroups(rel, needed, builtBy, underFilter);
    const group = new Group(rel.planning, node);
    group.succeed(rel);
    group.isCounted =
      builtBy === NOBODY && !underFilter && rel.kind !== "Project" && onlyJoinsAndFilters(group);
    this.groups.push(group);
    this.addNode(group, node, builtBy);
    return group;
  }

  /** Records that `rel` gives the group's rows. */
  addAlternative(group: Group, rel: Rel, builtBy: readonly Rule[]): void {
    if (!(rel instanceof Group))
      this.addNode(group, this.overGroups(rel, group.neededSet, builtBy, false), builtBy);
    else if (rel !== group && !group.equivalents.includes(rel))
      group.equivalents = [...group.equivalents, rel];
  }

  private addNode(group: Group, node: Node, builtBy: readonly Rule[]): void {
    group.add(node, builtBy);
    const { kind } = node;
    if (kind === "Extension" && !node.operator.isOpaque) this.addMeaning(group, node, builtBy);
    const commutes = kind === "Join" && (node.joinKind === "Inner" || node.joinKind === "Full");
    if (commutes && this.options.reordersJoins) {
      group.add({ ...node, left: node.right, right: node.left }, builtBy);
    }
  }

  private addMeaning(group: Group, node: Extension<object, Rel>, builtBy: readonly Rule[]): void {
    const meaning = node === group.node ? group.meaning : group.planning.meaningOf(group, node);
    this.addAlternative(group, meaning, builtBy);
  }

  private overGroups(rel: Rel, needed: ColumnSet, builtBy: readonly Rule[], underFilter: boolean): Node {
    const node = rel.node;
    rel.place(needed);
    const { inputs } = rel;
    if (inputs.length === 0) return node;
    const filtered = rel.kind === "Filter" || (rel.kind === "Project" && underFilter);
    const groups = Array<Rel>(inputs.length);
    for (let at = 0; at < inputs.length; at++) {
      const group = (groups[at] = this.insert(inputs[at] as Rel, wantedOfInput(rel, at), builtBy, filtered));
      if (at === 0 && rel.is("With")) rel.planning.ctes.set(rel.node.name, group);
    }
    return withInputs(node, groups);
  }

  private spaceOf<S>(sets: Sets<S>, region: Region, needed: ColumnSet): RegionSpace<S> {
    const graph = new JoinGraph(sets, region.leaves.length, edgesOf(sets, region));
    return new RegionSpace(this.model.planning, graph, region.leaves, needed, this);
  }

  /**
   * A set's estimates come from a chain of joins in the order of its leaves. Among hundreds of tables those
   * chains would dwarf the search, unless they are the joins that it looks at anyway. The order comes from
   * estimates alone, so weights and budgets still have no say in them.
   */
  private inJoinOrder(region: Region, needed: ColumnSet): Region {
    const space = this.spaceOf(wideSets, region, needed);
    const [order] = linearOrders(space.graph, (set) => this.model.estimates.rows.get(space.group(set)));
    const grouped = { ...region, leaves: space.leaves, isAsWritten: false };
    return order ? reordered(grouped, order) : grouped;
  }

  private insertRegion<S>(sets: Sets<S>, region: Region, needed: ColumnSet): Group | undefined {
    const space = this.spaceOf(sets, region, needed);
    const pairs = this.pairsOf(space, region);
    // Conditions written in odd places can leave no valid order but the written one.
    if (!pairs.isComplete) return undefined;
    const groups = space.adopt(pairs);
    for (const group of groups) this.groups.push(group);
    this.spaces.push(space);
    // Bottom-up, so that each estimate finds those of its sides.
    if (space.isDeep) for (const group of groups) this.model.estimates.rows.get(group);
    return groups.at(-1);
  }

  private pairsOf<S>(space: RegionSpace<S>, region: Region): Pairs<S> {
    const { budget, follow } = this.options;
    const { graph } = space;
    const followed = follow?.pairs(graph, space.leaves.map(relationsOf), budget);
    if (followed) return followed;
    this.strayed ||= follow !== undefined;
    const all = enumerate(graph, budget);
    if (all) return all;
    this.cutShortBy.push(`the order of ${graph.size} joined tables`);
    return approximate(graph, region, (set) => this.model.estimates.rows.get(space.group(set)));
  }
}

function isGroup(rel: Rel): boolean {
  return rel instanceof Group;
}

function onlyJoinsAndFilters(rel: Rel): boolean {
  if (rel.is("Filter") || rel.is("Project")) return onlyJoinsAndFilters(rel.node.input);
  return rel.kind === "Scan" || rel.kind === "Join";
}
