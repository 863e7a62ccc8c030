import { describe } from "../describe.js";
import type { Rel } from "../rel.js";
import type { Model } from "./model.js";
import { invalidNumber, isValid } from "./notes.js";

// The caches behind a model's metadata. Each number is checked once, as it enters.

/** A number for each relation: the hot case. */
export class Estimate {
  /** By `Rel.id`; -1 until derived. */
  private readonly values: number[] = [-1.5];

  constructor(
    private readonly model: Model,
    private readonly name: string,
    private readonly derive: (rel: Rel) => number,
    private readonly atLeast: (rel: Rel) => number = () => 0,
  ) {}

  of(rel: Rel): number {
    const known = rel.id < this.values.length ? (this.values[rel.id] as number) : -1;
    return known >= 0 ? known : this.compute(rel);
  }

  private compute(rel: Rel): number {
    const derived = this.derive(rel);
    if (!isValid(derived)) throw invalid(this.model, this.name, rel, derived, () => this.derive(rel));
    const value = Math.max(derived, this.atLeast(rel));
    while (this.values.length <= rel.id) this.values.push(-1);
    return (this.values[rel.id] = value);
  }
}

/** Any other metadata. Several parameters arrive as one list, which no later call shares. */
export class Metadata<T, Key = undefined> {
  private readonly values = new Map<Key, Map<number, T>>();

  constructor(
    private readonly model: Model,
    private readonly name: string,
    private readonly derive: (rel: Rel, key: Key) => T,
    private readonly atLeast?: (rel: Rel, key: Key) => number,
  ) {}

  of(rel: Rel, key: Key): T {
    let byRel = this.values.get(key);
    if (!byRel) this.values.set(key, (byRel = new Map()));
    const known = byRel.get(rel.id);
    if (known !== undefined || byRel.has(rel.id)) return known as T;
    const value = this.compute(rel, key);
    byRel.set(rel.id, value);
    return value;
  }

  /** Past the cache, for arguments that do not recur. */
  compute(rel: Rel, key: Key): T {
    const value = this.derive(rel, key);
    if (typeof value !== "number") return value;
    if (!isValid(value)) throw invalid(this.model, this.name, rel, value, () => this.derive(rel, key));
    return this.atLeast ? (Math.max(value, this.atLeast(rel, key)) as T) : value;
  }
}

function invalid(model: Model, name: string, rel: Rel, value: number, again: () => void): Error {
  return invalidNumber(name, describe(rel), value, model.listen(rel, again));
}
