import { leavesOf, type Sets } from "./sets.js";

/** Up to this many edges, looking at all of them beats finding the few that matter. */
const FEW = 12;
const NONE: readonly never[] = [];

/** The edges of a graph by the leaves that they need, so that a join of two sets does not look at them all. */
export class Incidence<S, Edge extends { readonly needs: S }> {
  private readonly byLeaf: Edge[][] = [];

  constructor(
    private readonly sets: Sets<S>,
    private readonly all: readonly Edge[],
  ) {
    if (all.length <= FEW) return;
    for (const edge of all)
      for (const leaf of leavesOf(sets, edge.needs)) (this.byLeaf[leaf] ??= []).push(edge);
  }

  /** Includes each edge that needs a leaf of both sets, perhaps more than once. */
  between(left: S, right: S): readonly Edge[] {
    if (this.all.length <= FEW) return this.all;
    // Either set's edges will do. The two race, as even a lone leaf may be the hub that has them all.
    let [restOfLeft, restOfRight, lead] = [left, right, 0];
    const { sets } = this;
    for (;;) {
      const rest = lead > 0 ? restOfRight : restOfLeft;
      if (rest === sets.empty) return this.edgesOf(lead > 0 ? right : left);
      const leaf = sets.highest(rest);
      const work = 1 + this.at(leaf).length;
      if (lead > 0) restOfRight = sets.without(rest, sets.of(leaf));
      else restOfLeft = sets.without(rest, sets.of(leaf));
      lead += lead > 0 ? -work : work;
    }
  }

  private at(leaf: number): readonly Edge[] {
    return this.byLeaf[leaf] ?? NONE;
  }

  private edgesOf(set: S): readonly Edge[] {
    const highest = this.sets.highest(set);
    if (set === this.sets.of(highest)) return this.at(highest);
    const edges: Edge[] = [];
    for (const leaf of leavesOf(this.sets, set)) for (const edge of this.at(leaf)) edges.push(edge);
    return edges;
  }
}
