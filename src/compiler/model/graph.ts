export interface Edge<Node> {
  readonly from: Node;
  readonly to: Node;
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}

/** The edges that lie on cycles, in groups that reach one another (Kosaraju's method, without recursion). */
export function cyclesOf<Link extends Edge<unknown>>(edges: readonly Link[]): Link[][] {
  const [forward, backward] = [groupBy(edges, ({ from }) => from), groupBy(edges, ({ to }) => to)];
  const finished: unknown[] = [];
  const seen = new Set<unknown>();
  const stack = [...forward.keys()].map((node) => ({ node, isDone: false }));
  for (let top = stack.pop(); top; top = stack.pop()) {
    if (top.isDone) finished.push(top.node);
    if (top.isDone || seen.has(top.node)) continue;
    seen.add(top.node);
    stack.push({ node: top.node, isDone: true });
    for (const { to } of forward.get(top.node) ?? []) stack.push({ node: to, isDone: false });
  }
  const roots = new Map<unknown, unknown>();
  for (const root of finished.reverse()) {
    const open = [root];
    for (const node of open) {
      if (roots.has(node)) continue;
      roots.set(node, root);
      for (const { from } of backward.get(node) ?? []) open.push(from);
    }
  }
  const inner = edges.filter(({ from, to }) => roots.get(from) === roots.get(to));
  return [...groupBy(inner, ({ from }) => roots.get(from)).values()];
}

/** The nodes of a shortest cycle that starts with this edge; the first is also the last. */
export function cycleThrough<Node>(first: Edge<Node>, edges: readonly Edge<Node>[]): Node[] {
  const backward = groupBy(edges, ({ to }) => to);
  const next = new Map<Node, Node | undefined>([[first.from, undefined]]);
  for (const node of next.keys()) {
    for (const { from } of backward.get(node) ?? []) if (!next.has(from)) next.set(from, node);
  }
  const path = [first.from];
  for (let node: Node | undefined = first.to; node !== undefined; node = next.get(node)) path.push(node);
  return path;
}

export function showPath(names: readonly string[]): string {
  return (names.length > 9 ? [...names.slice(0, 6), "…", ...names.slice(-2)] : names).join(" → ");
}
