import type { JoinGraph } from "./graph.js";
import { Pairs } from "./pairs.js";
import { leavesOf, type Sets } from "./sets.js";

/**
 * Every valid bushy join, without cross products that the query does not ask for; `undefined` past the budget.
 * It is DPhyp (Moerkotte and Neumann, 2008): each pair of a connected set and a connected complement comes
 * once, after all pairs of both.
 */
export function enumerate<S>(graph: JoinGraph<S>, budget: number): Pairs<S> | undefined {
  const steps = budget / graph.sets.stepCost;
  // Not even a clique has 3ⁿ pairs.
  if (graph.isSimple && 3 ** graph.size > steps && pairsInSpanningTree(graph) > steps) return undefined;
  const enumerator = new Enumerator(graph, steps);
  return enumerator.run() ? enumerator.pairs : undefined;
}

/** A lower bound on a graph's pairs that costs no enumeration: a subtree of k leaves can be cut in k − 1 places. */
function pairsInSpanningTree<S>({ sets, adjacent }: JoinGraph<S>): number {
  let seen = sets.of(0);
  let pairs = 0;
  /** How many subtrees have this leaf at the top, and how many edges they have in all. */
  const visit = (leaf: number): readonly [count: number, edges: number] => {
    const children = sets.without(adjacent[leaf] as S, seen);
    seen = sets.or(seen, children);
    let [count, edges] = [1, 0];
    for (const child of leavesOf(sets, children)) {
      const [childCount, childEdges] = visit(child);
      edges = Math.min(edges * (childCount + 1) + count * (childEdges + childCount), Number.MAX_SAFE_INTEGER);
      count = Math.min(count * (childCount + 1), Number.MAX_SAFE_INTEGER);
    }
    pairs += edges;
    return [count, edges];
  };
  visit(0);
  return pairs;
}

/** Each method answers whether steps are left. */
class Enumerator<S> {
  readonly pairs: Pairs<S>;
  private readonly sets: Sets<S>;

  constructor(
    private readonly graph: JoinGraph<S>,
    private steps: number,
  ) {
    this.pairs = new Pairs(graph);
    this.sets = graph.sets;
  }

  run(): boolean {
    for (let leaf = this.graph.size - 1; leaf >= 0; leaf--) {
      const around = this.graph.adjacent[leaf] as S;
      if (!this.complements(leaf, around)) return false;
      if (!this.grow(this.sets.of(leaf), around, this.sets.upTo(leaf), -1)) return false;
    }
    return true;
  }

  /**
   * Visits the connected supersets of `set` outside `barred`: as complements of the set with index `partner`,
   * or with none, as sets in search of complements.
   */
  private grow(set: S, around: S, barred: S, partner: number): boolean {
    const { sets, graph, pairs } = this;
    const next = sets.without(around, barred);
    if (next === sets.empty) return true;
    for (
      let part = sets.nextSubset(sets.empty, next);
      part !== sets.empty;
      part = sets.nextSubset(part, next)
    ) {
      const index = pairs.find(sets.or(set, part));
      if (index !== undefined && partner < 0) {
        if (!this.complements(index, sets.or(around, graph.reach(part)))) return false;
        continue;
      }
      if (index !== undefined) pairs.add(partner, index, true);
      if (--this.steps < 0) return false;
    }
    const nowBarred = sets.or(barred, next);
    if (sets.contains(nowBarred, graph.reach(next))) return true;
    for (
      let part = sets.nextSubset(sets.empty, next);
      part !== sets.empty;
      part = sets.nextSubset(part, next)
    ) {
      if (!this.grow(sets.or(set, part), sets.or(around, graph.reach(part)), nowBarred, partner))
        return false;
    }
    return true;
  }

  private complements(index: number, around: S): boolean {
    const { sets, pairs } = this;
    const set = pairs.sets[index] as S;
    const barred = sets.or(set, sets.upTo(sets.lowest(set)));
    for (let starts = sets.without(around, barred); starts !== sets.empty;) {
      const leaf = sets.highest(starts);
      pairs.add(index, leaf, true);
      if (--this.steps < 0) return false;
      if (!this.grow(sets.of(leaf), this.graph.adjacent[leaf] as S, sets.or(barred, starts), index))
        return false;
      starts = sets.without(starts, sets.of(leaf));
    }
    return true;
  }
}
