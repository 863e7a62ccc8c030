/** Most nodes have a few children, and up to here a list beats a hash. */
const LONGEST_LIST = 8;

/** A map from sequences of keys, which compare by identity. Walking to a node makes it. */
export class Trie<Value> {
  value: Value | undefined = undefined;
  private first: Trie<Value> | undefined = undefined;
  private others: Map<unknown, Trie<Value>> | undefined = undefined;

  constructor(
    readonly key?: unknown,
    readonly sibling?: Trie<Value>,
  ) {}

  at(key: unknown): Trie<Value> {
    let length = 0;
    for (let child = this.first; child; child = child.sibling, length++) if (child.key === key) return child;
    if (length < LONGEST_LIST) return (this.first = new Trie(key, this.first));
    let child = (this.others ??= new Map()).get(key) as Trie<Value> | undefined;
    if (!child) this.others.set(key, (child = new Trie(key)));
    return child;
  }

  /** A list stands for its elements, since it is built anew each time, and they recur. */
  along(key: unknown): Trie<Value> {
    if (!Array.isArray(key)) return this.at(key);
    let node = this.at(key.length);
    for (const element of key) node = node.at(element);
    return node;
  }

  children(): Trie<Value>[] {
    const children: Trie<Value>[] = [];
    for (let child = this.first; child; child = child.sibling) children.unshift(child);
    return [...children, ...(this.others?.values() ?? [])];
  }
}
