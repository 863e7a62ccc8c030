import { integers } from "../lists/typed.js";
import { INNER, INVALID, type JoinGraph } from "./graph.js";
import type { SetIndex } from "./set-index.js";

/** The fields of a pair in `data`. */
export const LEFT = 0;
export const RIGHT = 1;
/** An operation's index, or `INNER`. */
export const OPERATION = 2;
/** The offset of the same set's next pair, or `END`. */
export const NEXT = 3;
export const END = -1;
const STRIDE = 4;
/** So many pairs stay in the processor's cache, in any order. */
const CACHED_PAIRS = 2048;

/** Numbers a region's expressions without gaps. A position is a pair's offset, or for its mirror image the next. */
export function expressionAt(position: number): number {
  return (position >> 1) + (position & 1);
}

/**
 * The ways to join each set of leaves. They outnumber everything else in the memo, so they are integers in one
 * array, not objects. A set is known by its index; the leaves come first.
 */
export class Pairs<S> {
  readonly sets: S[] = [];
  /** For each set, the offset of its first pair. */
  readonly first: number[] = [];
  data = integers(32 * STRIDE);
  count = 0;
  private readonly indexes: SetIndex<S>;

  constructor(readonly graph: JoinGraph<S>) {
    this.indexes = graph.sets.newIndex(graph.size);
    for (let leaf = 0; leaf < graph.size; leaf++) this.intern(graph.sets.of(leaf));
  }

  /** The index of a set that can be built. */
  find(set: S): number | undefined {
    const index = this.indexes.get(set);
    return index < 0 ? undefined : index;
  }

  private intern(set: S): number {
    let index = this.indexes.get(set);
    if (index < 0) {
      this.indexes.add(set, (index = this.sets.length));
      this.sets.push(set);
      this.first.push(END);
    }
    return index;
  }

  /** Records the join of two sets if it is valid. `adjacent` spares a simple graph the check. */
  add(a: number, b: number, adjacent: boolean): boolean {
    const { graph } = this;
    const left = this.sets[a] as S;
    const right = this.sets[b] as S;
    const link = adjacent && graph.isSimple ? INNER : graph.link(left, right);
    if (link === INVALID) return false;
    const both = this.intern(graph.sets.or(left, right));
    const at = this.count++ * STRIDE;
    if (at === this.data.length) {
      const grown = integers(at * 4);
      grown.set(this.data);
      this.data = grown;
    }
    const swapped = link !== INNER && link % 2 === 1;
    this.data[at + LEFT] = swapped ? b : a;
    this.data[at + RIGHT] = swapped ? a : b;
    this.data[at + OPERATION] = link === INNER ? INNER : link >> 1;
    this.data[at + NEXT] = this.first[both] as number;
    this.first[both] = at;
    return true;
  }

  /** `add`, for sets that may not be buildable and a pair that may be known. */
  offer(left: S, right: S): boolean {
    const [a, b] = [this.find(left), this.find(right)];
    if (a === undefined || b === undefined) return false;
    const both = this.find(this.graph.sets.or(left, right));
    for (
      let at = both === undefined ? END : (this.first[both] as number);
      at !== END;
      at = this.data[at + NEXT] as number
    ) {
      if (this.data[at + LEFT] === a || this.data[at + LEFT] === b) return true;
    }
    return this.add(a, b, false);
  }

  /** Moves each set's pairs together, in their order. The search reads them set by set. */
  compact(): void {
    const { data, first } = this;
    if (this.count <= CACHED_PAIRS) return;
    const moved = (this.data = new Int32Array(this.count * STRIDE));
    // A set's list runs from its newest pair to its oldest, so the array fills from its end.
    for (let set = first.length - 1, to = moved.length - STRIDE; set >= 0; set--) {
      let at = first[set] as number;
      if (at !== END) first[set] = to;
      for (; at !== END; to -= STRIDE) {
        moved[to + LEFT] = data[at + LEFT] as number;
        moved[to + RIGHT] = data[at + RIGHT] as number;
        moved[to + OPERATION] = data[at + OPERATION] as number;
        at = data[at + NEXT] as number;
        moved[to + NEXT] = at === END ? END : to - STRIDE;
      }
    }
  }

  get isComplete(): boolean {
    return this.find(this.graph.sets.upTo(this.graph.size - 1)) !== undefined;
  }
}
