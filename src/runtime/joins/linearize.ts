// IKKBZ (Ibaraki and Kameda 1984; Krishnamurthy, Boral and Zaniolo 1986): the left-deep order of a tree-shaped
// join graph with the least sum of intermediate rows.

export interface WeightedEdge {
  readonly a: number;
  readonly b: number;
  readonly selectivity: number;
}

/** A run of leaves that stays together: it multiplies the rows by `growth`, and makes `cost` rows for each that enters. */
interface Run {
  readonly leaves: readonly number[];
  readonly growth: number;
  readonly cost: number;
}

/** Each start costs a pass over the tree, so large graphs start only from their smallest leaves. */
const MOST_STARTS = 24;

/** One order for each starting leaf, the cheapest first. The graph is connected. */
export function linearize(rows: readonly number[], edges: readonly WeightedEdge[]): (readonly number[])[] {
  const tree = spanningTree(rows.length, edges);
  const rowsOf = (leaf: number): number => rows[leaf] as number;
  const below = (leaf: number, parent: number): Run[] =>
    (tree[leaf] ?? [])
      .filter(({ b }) => b !== parent)
      .flatMap(({ b, selectivity }) => {
        const growth = selectivity * rowsOf(b);
        const rest = below(b, leaf);
        let head: Run = { leaves: [b], growth, cost: growth };
        // What should come earlier than the leaf that it hangs from comes right after it.
        while (rest[0] && rank(rest[0]) <= rank(head)) head = chain(head, rest.shift() as Run);
        return [head, ...rest];
      })
      .sort((x, y) => rank(x) - rank(y));
  return [...rows.keys()]
    .sort((a, b) => rowsOf(a) - rowsOf(b))
    .slice(0, MOST_STARTS)
    .map((start) => below(start, -1).reduce(chain, { leaves: [start], growth: rowsOf(start), cost: 0 }))
    .sort((x, y) => x.cost - y.cost)
    .map(({ leaves }) => leaves);
}

function rank({ growth, cost }: Run): number {
  return (growth - 1) / cost;
}

/** Products over hundreds of tables leave the range of a double. */
function bounded(value: number): number {
  return Math.min(Math.max(value, 1e-150), 1e150);
}

function chain(a: Run, b: Run): Run {
  return {
    leaves: a.leaves.concat(b.leaves),
    growth: bounded(a.growth * b.growth),
    cost: bounded(a.cost + a.growth * b.cost),
  };
}

/** The most selective edges that make no cycle, listed under both their ends, with `b` the far one. */
function spanningTree(size: number, edges: readonly WeightedEdge[]): WeightedEdge[][] {
  const tree = Array.from({ length: size }, (): WeightedEdge[] => []);
  let component = [...tree.keys()];
  for (const { a, b, selectivity } of edges.toSorted((x, y) => x.selectivity - y.selectivity)) {
    const [from, to] = [component[a] as number, component[b] as number];
    if (from === to) continue;
    component = component.map((label) => (label === from ? to : label));
    tree[a]?.push({ a, b, selectivity });
    tree[b]?.push({ a: b, b: a, selectivity });
  }
  return tree;
}
