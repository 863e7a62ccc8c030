import { KeyedIndex, NarrowIndex, type SetIndex } from "./set-index.js";

/**
 * Sets of a region's leaves, as bits. The same algorithms run on machine integers up to 31 leaves, and on
 * `bigint`, which is ten times slower, beyond.
 */
export interface Sets<S> {
  readonly empty: S;
  /** What one step of enumeration counts against the budget. */
  readonly stepCost: number;
  /** What to put in a `Map`, which hashes only the lowest 64 bits of a `bigint`. */
  key(set: S): SetKey;
  newIndex(leaves: number): SetIndex<S>;
  of(leaf: number): S;
  /** The leaves up to and including this one. */
  upTo(leaf: number): S;
  or(a: S, b: S): S;
  and(a: S, b: S): S;
  without(a: S, b: S): S;
  overlap(a: S, b: S): boolean;
  contains(whole: S, part: S): boolean;
  /** 1 if a set contains `part` but not `other`, or else 0: for a loop where a branch could not be predicted. */
  containsOnly(whole: S, part: S, other: S): number;
  has(set: S, leaf: number): boolean;
  highest(set: S): number;
  lowest(set: S): number;
  /** The subset of `set` after `subset`, in rising order; empty after the last. */
  nextSubset(subset: S, set: S): S;
}

export type SetKey = number | string;

export const NARROW_LIMIT = 31;

export const narrowSets: Sets<number> = {
  empty: 0,
  stepCost: 1,
  key: (set) => set,
  newIndex: (leaves) => new NarrowIndex(leaves),
  of: (leaf) => 1 << leaf,
  upTo: (leaf) => ~(-2 << leaf),
  or: (a, b) => a | b,
  and: (a, b) => a & b,
  without: (a, b) => a & ~b,
  overlap: (a, b) => (a & b) !== 0,
  contains: (whole, part) => (whole & part) === part,
  containsOnly: (whole, part, other) => (((part & ~whole) - 1) & ~((other & ~whole) - 1)) >>> 31,
  has: (set, leaf) => ((set >> leaf) & 1) !== 0,
  highest: (set) => 31 - Math.clz32(set),
  lowest: (set) => 31 - Math.clz32(set & -set),
  nextSubset: (subset, set) => (subset - set) & set,
};

const wideBits: bigint[] = [];

function wideBit(leaf: number): bigint {
  while (wideBits.length <= leaf) wideBits.push(1n << BigInt(wideBits.length));
  return wideBits[leaf] as bigint;
}

function wideHighest(set: bigint): number {
  // Rounding to a double may carry into the next power of two.
  const guess = Math.min(Math.floor(Math.log2(Number(set))), 1023);
  let leaf = wideBit(guess) > set ? guess - 1 : guess;
  while (wideBit(leaf + 1) <= set) leaf++;
  return leaf;
}

export const wideSets: Sets<bigint> = {
  empty: 0n,
  stepCost: 6,
  key: (set) => set.toString(32),
  newIndex: () => new KeyedIndex(wideSets.key),
  of: wideBit,
  upTo: (leaf) => wideBit(leaf + 1) - 1n,
  or: (a, b) => a | b,
  and: (a, b) => a & b,
  without: (a, b) => a ^ (a & b),
  overlap: (a, b) => (a & b) !== 0n,
  contains: (whole, part) => (whole & part) === part,
  containsOnly: (whole, part, other) => ((whole & part) === part && (whole & other) !== other ? 1 : 0),
  has: (set, leaf) => (set & wideBit(leaf)) !== 0n,
  highest: wideHighest,
  lowest: (set) => wideHighest(set & -set),
  nextSubset: (subset, set) => (subset - set) & set,
};

export function unionOf<S>(sets: Sets<S>, parts: readonly S[]): S {
  let all = sets.empty;
  for (const part of parts) all = sets.or(all, part);
  return all;
}

/** In rising order. */
export function leavesOf<S>(sets: Sets<S>, set: S): number[] {
  const leaves: number[] = [];
  for (let rest = set; rest !== sets.empty;) {
    const leaf = sets.highest(rest);
    leaves.push(leaf);
    rest = sets.without(rest, sets.of(leaf));
  }
  return leaves.reverse();
}
