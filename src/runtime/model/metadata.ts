import { describe } from "../describe.js";
import type { Rel } from "../rel.js";
import type { Model } from "./model.js";
import { invalidNumber, isValid } from "./notes.js";

// The caches behind a model's metadata. Each number is checked once, as it enters.

/** A number for each relation: the hot case. */
export class Estimate {
  /** By `Rel.id`. The numbers stay boxed, so handing one out allocates nothing. */
  private readonly values: (number | undefined)[] = [undefined];

  constructor(
    private readonly model: Model,
    private readonly name: string,
    private readonly derive: (rel: Rel) => number,
    private readonly atLeast?: (rel: Rel) => number,
  ) {}

  of(rel: Rel): number {
    return this.values[rel.id] ?? this.compute(rel);
  }

  private compute(rel: Rel): number {
    const derived = this.derive(rel);
    if (!isValid(derived)) throw invalid(this.model, this.name, rel, derived, this.derive, undefined);
    const least = this.atLeast?.(rel) ?? 0;
    return store(this.values, rel, derived < least ? least : derived);
  }
}

interface Entry<Key, T> {
  readonly key: Key;
  readonly value: T;
  readonly next: Entry<Key, T> | undefined;
}

/** Any other metadata. Several parameters arrive as one list, which no later call shares. */
export class Metadata<T, Key = undefined> {
  /** By `Rel.id`. A relation is asked about a few columns, so a list beats a hash. */
  private readonly entries: (Entry<Key, T> | undefined)[] = [undefined];

  constructor(
    private readonly model: Model,
    private readonly name: string,
    private readonly derive: (rel: Rel, key: Key) => T,
    private readonly atLeast?: (rel: Rel, key: Key) => number,
  ) {}

  of(rel: Rel, key: Key): T {
    for (let entry = this.entries[rel.id]; entry; entry = entry.next)
      if (entry.key === key) return entry.value;
    const value = this.compute(rel, key);
    store(this.entries, rel, { key, value, next: this.entries[rel.id] });
    return value;
  }

  /** Past the cache, for arguments that do not recur. */
  compute(rel: Rel, key: Key): T {
    const value = this.derive(rel, key);
    if (typeof value !== "number") return value;
    if (!isValid(value)) throw invalid(this.model, this.name, rel, value, this.derive, key);
    return this.atLeast ? (Math.max(value, this.atLeast(rel, key)) as T) : value;
  }
}

function store<T>(byId: (T | undefined)[], rel: Rel, value: T): T {
  // An array with long gaps would turn into a dictionary.
  while (byId.length < rel.id) byId.push(undefined);
  return (byId[rel.id] = value);
}

function invalid<Key>(
  model: Model,
  name: string,
  rel: Rel,
  value: number,
  derive: (rel: Rel, key: Key) => unknown,
  key: Key,
): Error {
  return invalidNumber(
    name,
    describe(rel),
    value,
    model.listen(rel, () => derive(rel, key)),
  );
}
