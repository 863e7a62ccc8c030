import { describe } from "../describe.js";
import type { Rel } from "../rel.js";
import type { Model } from "./model.js";
import { invalidNumber, isValid } from "./notes.js";

// The caches behind a model's metadata. Each number is checked once, as it enters.

/** No valid estimate is negative. */
const UNKNOWN = -0.5;

/** A number for each relation: the hot case. */
export class Estimate {
  /** By `Rel.id`. Only numbers, so that they lie side by side, unboxed. */
  private readonly values: number[] = [UNKNOWN];

  constructor(
    private readonly model: Model,
    private readonly name: string,
    private readonly derive: (rel: Rel) => number,
    private readonly atLeast?: (rel: Rel) => number,
  ) {}

  of(rel: Rel): number {
    const { values } = this;
    const known = rel.id < values.length ? (values[rel.id] as number) : UNKNOWN;
    return known >= 0 ? known : this.compute(rel);
  }

  private compute(rel: Rel): number {
    const derived = this.derive(rel);
    if (!isValid(derived)) throw invalid(this.model, this.name, rel, derived, this.derive, undefined);
    const least = this.atLeast?.(rel) ?? 0;
    const { values } = this;
    while (values.length < rel.id) values.push(UNKNOWN);
    return (values[rel.id] = derived < least ? least : derived);
  }
}

/** Any other value for each relation. */
export class Attribute<T> {
  private readonly values: (T | undefined)[] = [undefined];

  constructor(private readonly derive: (rel: Rel) => T) {}

  of(rel: Rel): T {
    return this.values[rel.id] ?? store(this.values, rel, this.derive(rel));
  }
}

interface Entry<Key, T> {
  readonly key: Key;
  readonly value: T;
  readonly next: Entry<Key, T> | undefined;
}

/** Metadata that has parameters, or may be `none`. Several parameters arrive as one list, which no later call shares. */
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
