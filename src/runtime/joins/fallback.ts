import { INVALID, type JoinGraph } from "./graph.js";
import { linearize, type WeightedEdge } from "./linearize.js";
import { Pairs } from "./pairs.js";
import type { JoinTree, Region } from "./region.js";
import { leavesOf, type SetKey, type Sets } from "./sets.js";

// Past the budget: linearized dynamic programming (Neumann and Radke, 2018). Estimates pick a few good orders
// of the leaves, and the search then picks, by the model's own costs, among the trees over their intervals.

type Joins<S> = readonly (readonly [S, S])[];

/** About how many pairs the intervals may bring. */
const PAIRS = 24_000;
const MOST_ORDERS = 6;
/** The greedy tree estimates n² sets, each from a chain of up to n. */
const MOST_LEAVES_FOR_GREEDY = 40;
/** In a dense graph, only about this many edges are estimated for the spanning tree. */
const MOST_EDGES = 6_000;

export function approximate<S>(graph: JoinGraph<S>, written: Region, rowsOf: (set: S) => number): Pairs<S> {
  const { sets, size } = graph;
  const pairs = new Pairs(graph);
  const orders = Math.max(1, Math.min(MOST_ORDERS, Math.floor(PAIRS / (size ** 3 / 6))));
  const trees = [
    ...linearOrders(graph, rowsOf)
      .slice(0, orders)
      .map((order) => graph.assemble(order)),
    size <= MOST_LEAVES_FOR_GREEDY ? greedy(graph, rowsOf) : undefined,
  ].filter((tree) => tree !== undefined);
  if (trees.length === 0) trees.push(joinsOf(sets, written));
  // All intervals up to this width, and beyond it those that start the order, stay within `PAIRS`.
  const width = size ** 3 / 6 <= PAIRS ? size : Math.max(3, Math.floor(Math.sqrt(PAIRS / 4 / size)));
  for (const tree of trees) {
    for (const [left, right] of tree) pairs.offer(left, right);
    addIntervals(pairs, orderOf(sets, tree), width);
  }
  return pairs;
}

/** Good left-deep orders of the leaves, the best first. */
export function linearOrders<S>(graph: JoinGraph<S>, rowsOf: (set: S) => number): (readonly number[])[] {
  const { sets } = graph;
  const rows = graph.adjacent.map((_, leaf) => rowsOf(sets.of(leaf)));
  const edges = sampleOfEdges(graph).flatMap((neighbours, a) =>
    leavesOf(sets, neighbours).map((b): WeightedEdge => {
      const [rowsA, rowsB] = [rows[a] as number, rows[b] as number];
      const joinable = graph.link(sets.of(a), sets.of(b)) !== INVALID;
      // Two leaves that cannot be joined alone count as a join that keeps the larger one's rows.
      const joined = joinable ? rowsOf(sets.or(sets.of(a), sets.of(b))) : Math.max(rowsA, rowsB);
      return { a, b, selectivity: joined / Math.max(rowsA * rowsB, 1) };
    }),
  );
  return linearize(rows, edges).filter((order) => order.length === graph.size);
}

/** For each leaf, some of its lower neighbours. They include a spanning tree, so the sample is connected. */
function sampleOfEdges<S>({ sets, size, adjacent }: JoinGraph<S>): S[] {
  const sample = adjacent.map((others, leaf) => {
    const lower = sets.and(others, sets.upTo(leaf));
    const last = leavesOf(sets, lower)[Math.ceil(MOST_EDGES / size) - 1];
    return last === undefined ? lower : sets.and(lower, sets.upTo(last));
  });
  const reached = [0];
  let seen = sets.of(0);
  for (const from of reached) {
    for (const to of leavesOf(sets, sets.without(adjacent[from] as S, seen))) {
      const higher = Math.max(from, to);
      sample[higher] = sets.or(sample[higher] as S, sets.of(Math.min(from, to)));
      reached.push(to);
    }
    seen = sets.or(seen, adjacent[from] as S);
  }
  return sample;
}

/** Always joins the two parts with the smallest result. */
function greedy<S>(graph: JoinGraph<S>, rowsOf: (set: S) => number): Joins<S> | undefined {
  const { sets } = graph;
  const joins: (readonly [S, S])[] = [];
  let parts = graph.adjacent.map((_, leaf) => sets.of(leaf));
  while (parts.length > 1) {
    let best: readonly [S, S] | undefined;
    let fewest = Infinity;
    for (const [i, left] of parts.entries()) {
      for (const right of parts.slice(i + 1)) {
        const rows = graph.link(left, right) === INVALID ? Infinity : rowsOf(sets.or(left, right));
        if (rows < fewest) [best, fewest] = [[left, right], rows];
      }
    }
    if (!best) return undefined;
    const [left, right] = best;
    joins.push(best);
    parts = [sets.or(left, right), ...parts.filter((part) => part !== left && part !== right)];
  }
  return joins;
}

function joinsOf<S>(sets: Sets<S>, written: Region): Joins<S> {
  const joins: (readonly [S, S])[] = [];
  const visit = (tree: JoinTree): S => {
    if (typeof tree === "number") return sets.of(written.positions[tree] as number);
    const sides = [visit(tree.left), visit(tree.right)] as const;
    joins.push(sides);
    return sets.or(...sides);
  };
  visit(written.tree);
  return joins;
}

/** A tree's leaves from left to right, so that each of its joins is an interval. */
function orderOf<S>(sets: Sets<S>, joins: Joins<S>): readonly S[] {
  const orders = new Map<SetKey, readonly S[]>();
  let order: readonly S[] = [];
  for (const [left, right] of joins) {
    order = (orders.get(sets.key(left)) ?? [left]).concat(orders.get(sets.key(right)) ?? [right]);
    orders.set(sets.key(sets.or(left, right)), order);
  }
  return order;
}

function addIntervals<S>(pairs: Pairs<S>, order: readonly S[], width: number): void {
  const { sets } = pairs.graph;
  const prefixes = [sets.empty];
  for (const leaf of order) prefixes.push(sets.or(prefixes.at(-1) as S, leaf));
  const interval = (from: number, to: number): S => sets.without(prefixes[to] as S, prefixes[from] as S);
  for (let length = 2; length <= order.length; length++) {
    const lastStart = length <= width ? order.length - length : 0;
    for (let from = 0; from <= lastStart; from++) {
      const to = from + length;
      for (let cut = Math.max(from + 1, to - width); cut < to; cut++)
        pairs.offer(interval(from, cut), interval(cut, to));
    }
  }
}
