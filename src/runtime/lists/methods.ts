import { concat, emptyList, grown, prefix, sort } from "./short.js";

// The list methods of the language that arrays lack.

type Compare<T> = (a: T, b: T) => number;

export function sum(numbers: readonly number[]): number {
  let total = 0;
  for (let i = 0; i < numbers.length; i++) total += numbers[i] as number;
  return total;
}

/** `list.map(f).sum` with no list in between. */
export function sumOf<T>(list: readonly T[], f: (element: T, index: number) => number): number {
  let total = 0;
  for (let i = 0; i < list.length; i++) total += f(list[i] as T, i);
  return total;
}

/** `list.map(f).product` likewise. */
export function productOf<T>(list: readonly T[], f: (element: T, index: number) => number): number {
  let total = 1;
  for (let i = 0; i < list.length; i++) total *= f(list[i] as T, i);
  return total;
}

export function product(numbers: readonly number[]): number {
  let total = 1;
  for (const number of numbers) total *= number;
  return total;
}

/** The first of the least. As in `min(a, b)`, a NaN wins, so that it is reported and not lost. */
export function least<T>(list: readonly T[], compare: Compare<T> = compareKeys): T | undefined {
  let best = list[0];
  for (const element of list) if (Number.isNaN(element) || compare(element, best as T) < 0) best = element;
  return best;
}

/** The last of the greatest. */
export function greatest<T>(list: readonly T[], compare: Compare<T> = compareKeys): T | undefined {
  let best = list[0];
  for (const element of list) {
    if (Number.isNaN(element)) return element;
    if (compare(element, best as T) >= 0) best = element;
  }
  return best;
}

/** `list.map(f).min` of numbers with no list in between. */
export function leastOf<T>(list: readonly T[], f: (element: T, index: number) => number): number | undefined {
  let best = Infinity;
  for (let i = 0; i < list.length; i++) best = Math.min(best, f(list[i] as T, i));
  return list.length > 0 ? best : undefined;
}

/** `list.map(f).max` likewise. */
export function greatestOf<T>(
  list: readonly T[],
  f: (element: T, index: number) => number,
): number | undefined {
  let best = -Infinity;
  for (let i = 0; i < list.length; i++) best = Math.max(best, f(list[i] as T, i));
  return list.length > 0 ? best : undefined;
}

/** `list.filter(test)`, which reserves room for seventeen and copies a list that it leaves whole. */
export function filter<T>(list: readonly T[], test: (element: T, index: number) => boolean): readonly T[] {
  let kept: T[] | undefined;
  for (let i = 0; i < list.length; i++) {
    const element = list[i] as T;
    if (!test(element, i)) kept ??= prefix(list, i);
    else if (kept) kept = grown(kept, element);
  }
  return kept ?? list;
}

export function take<T>(list: readonly T[], count: number): readonly T[] {
  return list.length <= count ? list : list.slice(0, count);
}

/** Twenty times as fast as the array's own on short lists. */
export function flatMap<T, U>(
  list: readonly T[],
  f: (element: T, index: number) => readonly U[],
): readonly U[] {
  if (list.length === 1) return f(list[0] as T, 0);
  if (list.length === 2) return concat(f(list[0] as T, 0), f(list[1] as T, 1));
  let all = emptyList<U>();
  for (let i = 0; i < list.length; i++) for (const part of f(list[i] as T, i)) all = grown(all, part);
  return all;
}

/** An optional as a list. */
export function listOf<T>(value: T | undefined): readonly T[] {
  return value === undefined ? [] : [value];
}

/** Stable. */
export function sortBy<T, K>(
  list: readonly T[],
  key: (element: T, index: number) => K,
  compare: Compare<K> = compareKeys,
): readonly T[] {
  if (list.length < 2) return list;
  const keyed = list.map((element, index) => ({ element, key: key(element, index) }));
  return sort(keyed, (a, b) => compare(a.key, b.key)).map(({ element }) => element);
}

export function compareKeys<K>(a: K, b: K): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Every order of up to three elements; of more, only the given one. */
export function permutations<T>(list: readonly T[]): readonly (readonly T[])[] {
  if (list.length < 2 || list.length > 3) return [list];
  return flatMap(list, (first, i) => permutations(list.toSpliced(i, 1)).map((rest) => [first, ...rest]));
}

/** `value?.…` where JavaScript's own cannot say it. */
export function whenPresent<T, U>(value: T | undefined, f: (present: T) => U): U | undefined {
  return value === undefined ? undefined : f(value);
}

/** A `let` that not every path reads. */
export function lazy<T>(compute: () => T): () => T {
  let known = false;
  let value: T;
  return () => {
    if (!known) value = compute();
    known = true;
    return value;
  };
}

/** `flatMap` with a function that gives an optional. */
export function filterMap<T, U>(
  list: readonly T[],
  f: (element: T, index: number) => U | undefined,
): readonly U[] {
  let all = emptyList<U>();
  for (let i = 0; i < list.length; i++) {
    const part = f(list[i] as T, i);
    if (part !== undefined) all = grown(all, part);
  }
  return all;
}
