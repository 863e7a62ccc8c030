import { integers } from "../lists/typed.js";

/** Numbers the sets of leaves that it is given. */
export interface SetIndex<S> {
  /** -1 for a set that it was not given. */
  get(set: S): number;
  add(set: S, index: number): void;
}

const GOLDEN = 0x9e3779b1;

/** Open addressing, several times faster than a `Map`. No set is empty, so 0 marks a free slot. */
export class NarrowIndex implements SetIndex<number> {
  /** Each set, then its index. */
  private slots = integers(64);
  private shift = 32 - 5;
  private factor = GOLDEN;
  private count = 0;

  constructor(private readonly leaves: number) {}

  get(set: number): number {
    const at = this.slotOf(set);
    return this.slots[at] === 0 ? -1 : (this.slots[at + 1] as number);
  }

  add(set: number, index: number): void {
    if (++this.count * 4 > this.slots.length) this.grow();
    this.put(set, index);
  }

  private put(set: number, index: number): void {
    const at = this.slotOf(set);
    this.slots[at] = set;
    this.slots[at + 1] = index;
  }

  private slotOf(set: number): number {
    const { slots } = this;
    let at = (Math.imul(set, this.factor) >>> this.shift) << 1;
    while (slots[at] !== set && slots[at] !== 0) at = (at + 2) & (slots.length - 1);
    return at;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = integers(old.length * 4);
    this.shift -= 2;
    // Once there is a slot for every set, a set is its own hash, and none collide.
    if (32 - this.shift >= this.leaves) this.factor = 1 << this.shift;
    for (let at = 0; at < old.length; at += 2)
      if (old[at] !== 0) this.put(old[at] as number, old[at + 1] as number);
  }
}

/** A `Map`, by the sets' keys. */
export class KeyedIndex<S> implements SetIndex<S> {
  private readonly indexes = new Map<unknown, number>();

  constructor(private readonly key: (set: S) => unknown) {}

  get(set: S): number {
    return this.indexes.get(this.key(set)) ?? -1;
  }

  add(set: S, index: number): void {
    this.indexes.set(this.key(set), index);
  }
}
