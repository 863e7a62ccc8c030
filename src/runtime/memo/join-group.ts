import type { Column, Columns } from "../algebra/column.js";
import { ColumnSet } from "../algebra/column-set.js";
import type { Join } from "../algebra/operators.js";
import type { Node, Planning, Rel } from "../algebra/rel.js";
import type { RegionColumns } from "../joins/columns.js";
import { END, NEXT } from "../joins/pairs.js";
import type { Rule } from "../model/rules.js";
import { type Expression, Group, NOBODY } from "./group.js";
import { JoinPair, type PairSource } from "./join-pair.js";

/** The groups of one region of joins, and what they share. */
export interface JoinSpace<S = unknown> extends PairSource<S> {
  readonly planning: Planning;
  readonly columns: RegionColumns<S>;
  readonly leaves: readonly Group[];
  /** An `explore` rule added to one of its groups, so the pairs no longer tell all. */
  hasAlternatives: boolean;
  /** Its plans may be too deep to walk by recursion alone. */
  readonly isDeep: boolean;
  leavesIn(set: S): readonly Group[];
  /** The columns that equal this one once their leaves are joined, itself first. */
  equalTo(column: Column): Columns;
  isConstant(column: Column): boolean;
  /** Whether the sides of the pair at an offset may change places. */
  commutes(at: number): boolean;
  /**
   * The expression that a group's facts and estimates come from. It depends on the set of leaves alone: not on
   * weights, on which pairs were enumerated, or on the order in which the query names its tables.
   */
  canonicalJoin(group: JoinGroup<S>): Join<Rel>;
}

/** False only if a rule for joins matches none of a region's pairs. */
export function mayMatchIn({ graph }: JoinSpace, { joinKinds }: Pick<Rule, "joinKinds">): boolean {
  if (!joinKinds || joinKinds.includes("Inner")) return true;
  return graph.edges.operations.some(({ join }) => joinKinds.includes(join.kind));
}

/** The group of a set of two or more leaves. Its node, columns and expressions are made when somebody asks. */
export class JoinGroup<S = unknown> extends Group {
  /** Its set's index among the pairs, and the offset of its first pair. A group that only serves estimates has neither. */
  index = END;
  firstPair = END;
  /** Once its leaves are known to assemble in their canonical order: how many of the last joins, at least, add one leaf. */
  loneSteps = -1;
  private wasAskedNeeded = false;

  constructor(
    readonly space: JoinSpace<S>,
    readonly set: S,
  ) {
    super(space.planning, undefined);
    this.isCounted = true;
  }

  override get node(): Node {
    return (this.knownNode ??= this.space.canonicalJoin(this));
  }

  /** Most groups are asked just once, for their width, and a list kept for each would slow the garbage collector. */
  override get needed(): Columns {
    const needed = this.knownNeeded ?? this.space.columns.needed(this.set);
    if (this.wasAskedNeeded) this.knownNeeded = needed;
    this.wasAskedNeeded = true;
    return needed;
  }

  override get neededSet(): ColumnSet {
    return ColumnSet.of(this.needed);
  }

  override produces(column: Column): boolean {
    return this.space.columns.has(this.set, column);
  }

  override collectAliases(into: string[]): void {
    for (const leaf of this.space.leavesIn(this.set)) leaf.collectAliases(into);
  }

  override add(node: Node, builtBy: Expression["builtBy"]): void {
    super.add(node, builtBy);
    this.space.hasAlternatives = true;
  }

  override expressionsOf(kind: Node["kind"]): readonly Expression[] {
    if (kind !== "Join") return super.expressionsOf(kind);
    const data = this.space.pairs.data;
    const joins: Expression[] = [];
    for (let at = this.firstPair; at !== END; at = data[at + NEXT] as number) {
      joins.push({ node: new JoinPair(this.space, at), builtBy: NOBODY });
      if (this.space.commutes(at)) joins.push({ node: new JoinPair(this.space, at + 1), builtBy: NOBODY });
    }
    return joins.concat(super.expressionsOf(kind));
  }

  override equalTo(column: Column): Columns {
    const everywhere = this.space.equalTo(column);
    return everywhere.length === 1 ? everywhere : everywhere.filter((equal) => this.produces(equal));
  }

  override isConstant(column: Column): boolean {
    const { space } = this;
    for (const equal of space.equalTo(column))
      if (space.isConstant(equal) && (equal === column || this.produces(equal))) return true;
    return false;
  }
}
