// Most lists of a plan have a few elements, for which an array's own methods cost more to start than to run.

/** Never changed: `grown` replaces it. */
const EMPTY: never[] = [];
/** Up to this length, insertion sorts faster than the array's own sort starts. */
const SHORT = 16;

/** What to start `grown` from. */
export function emptyList<T>(): T[] {
  return EMPTY;
}

/** A list under construction, with one more element. An array that is pushed to reserves room for seventeen. */
export function grown<T>(list: T[], element: T): T[] {
  if (list.length === 0) return [element];
  if (list.length === 1) return [list[0] as T, element];
  list.push(element);
  return list;
}

/** The first elements of a list, to start `grown` from. */
export function prefix<T>(list: readonly T[], length: number): T[] {
  return length === 0 ? EMPTY : length === 1 ? [list[0] as T] : list.slice(0, length);
}

export function concat<T>(a: readonly T[], b: readonly T[]): readonly T[] {
  if (a.length === 0) return b;
  if (b.length === 0) return a;
  if (a.length + b.length > 4 * SHORT) return a.concat(b);
  const both = Array<T>(a.length + b.length);
  for (let i = 0; i < a.length; i++) both[i] = a[i] as T;
  for (let i = 0; i < b.length; i++) both[a.length + i] = b[i] as T;
  return both;
}

/** The very same elements, in the same order. */
export function isSameList<T>(a: readonly T[], b: readonly T[]): boolean {
  if (a === b) return true;
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

/** Stable, and in place. */
export function sort<T>(list: T[], compare: (a: T, b: T) => number): T[] {
  if (list.length > SHORT) return list.sort(compare);
  for (let next = 1; next < list.length; next++) {
    const element = list[next] as T;
    let at = next;
    for (; at > 0 && compare(list[at - 1] as T, element) > 0; at--) list[at] = list[at - 1] as T;
    list[at] = element;
  }
  return list;
}

/** `list.map(change)`, but the same list if no element changes. */
export function mapShared<T>(list: readonly T[], change: (element: T) => T): readonly T[] {
  let changed: T[] | undefined;
  for (let i = 0; i < list.length; i++) {
    const element = change(list[i] as T);
    if (element !== list[i]) (changed ??= list.slice())[i] = element;
  }
  return changed ?? list;
}
