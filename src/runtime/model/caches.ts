import type { Planning, Rel } from "../algebra/rel.js";
import type { Scalar } from "../algebra/scalar.js";
import { emptyList, isSameList } from "../lists/short.js";
import { Trie } from "../lists/trie.js";
import type { Derivation } from "./derivation.js";

// The caches behind a model's metadata, one for each kind of value.

/** What the caches of one query share. */
export interface Store {
  readonly slots: number;
  readonly packed: Float64Array;
  /** The value of a slot of `packed` that reads 0. */
  readonly fill: (derivation: Derivation, rel: Rel, at: number) => number;
  derive(derivation: Derivation, rel: Rel, argument: unknown): unknown;
}

export class NumberCache {
  constructor(
    private readonly store: Store,
    private readonly derivation: Derivation,
  ) {}

  get(rel: Rel): number {
    const { store, derivation } = this;
    const at = rel.id * store.slots + derivation.slot;
    // `+` tells the engine that both branches are numbers, so that it boxes neither.
    return (at < store.packed.length ? (store.packed[at] as number) : 0) || +store.fill(derivation, rel, at);
  }
}

export class BoolCache {
  private readonly numbers: NumberCache;

  constructor(store: Store, derivation: Derivation) {
    this.numbers = new NumberCache(store, derivation);
  }

  get(rel: Rel): boolean {
    return this.numbers.get(rel) > 0;
  }
}

export class Uncached {
  constructor(
    private readonly store: Store,
    private readonly derivation: Derivation,
  ) {}

  get(rel: Rel, argument: unknown): unknown {
    return this.store.derive(this.derivation, rel, argument);
  }
}

export class UncachedList extends Uncached {
  override get(rel: Rel, ...own: unknown[]): unknown {
    return super.get(rel, own);
  }
}

export class RelationCache {
  private readonly values = new ByRelation<unknown>();

  constructor(
    private readonly store: Store,
    private readonly derivation: Derivation,
  ) {}

  get(rel: Rel): unknown {
    return this.values.get(rel) ?? this.miss(rel);
  }

  private miss(rel: Rel): unknown {
    const value = this.store.derive(this.derivation, rel, undefined);
    // Most lists are empty. One for all stays in the processor's cache.
    return this.values.set(rel, Array.isArray(value) && value.length === 0 ? emptyList() : value);
  }
}

interface Entry {
  readonly argument: unknown;
  readonly value: unknown;
  readonly next: Entry | undefined;
  readonly length: number;
}

/** Most relations are asked about a few columns, and up to here a list beats a hash. */
const LONGEST_LIST = 12;

/** Also for a metadata that may be `none`. */
export class ArgumentCache {
  private readonly lists = new ByRelation<Entry>();
  private overflows: ByRelation<Map<unknown, unknown>> | undefined = undefined;

  constructor(
    protected readonly store: Store,
    protected readonly derivation: Derivation,
  ) {}

  get(rel: Rel, argument: unknown): unknown {
    const first = this.lists.get(rel);
    for (let entry = first; entry; entry = entry.next) if (entry.argument === argument) return entry.value;
    return this.miss(rel, argument, first?.length === LONGEST_LIST ? this.overflows?.get(rel) : undefined);
  }

  private miss(rel: Rel, argument: unknown, overflow: Map<unknown, unknown> | undefined): unknown {
    if (overflow?.has(argument)) return overflow.get(argument);
    const value = this.store.derive(this.derivation, rel, argument);
    const next = this.lists.get(rel);
    const length = (next?.length ?? 0) + 1;
    if (length <= LONGEST_LIST) this.lists.set(rel, { argument, value, next, length });
    else
      ((this.overflows ??= new ByRelation()).get(rel) ?? this.overflows.set(rel, new Map())).set(
        argument,
        value,
      );
    return value;
  }
}

/** An `And` is built anew for each call, around conjuncts that recur. */
export class ConjunctCache extends ArgumentCache {
  override get(rel: Rel, argument: unknown): unknown {
    return (argument as Scalar).kind === "And"
      ? this.store.derive(this.derivation, rel, argument)
      : super.get(rel, argument);
  }
}

interface Call {
  readonly own: readonly unknown[];
  readonly value: unknown;
  readonly next: Call | undefined;
}

/** For several arguments, or for conjuncts. The first, or the first of its elements, tells most calls apart. */
export class ArgumentsCache {
  private readonly tries = new ByRelation<Trie<Call>>();

  constructor(
    private readonly store: Store,
    private readonly derivation: Derivation,
  ) {}

  get(rel: Rel, ...own: unknown[]): unknown {
    const first = own[0];
    const calls = (this.tries.get(rel) ?? this.tries.set(rel, new Trie())).at(
      Array.isArray(first) ? first[0] : first,
    );
    for (let call = calls.value; call; call = call.next) if (areSame(call.own, own)) return call.value;
    const value = this.store.derive(this.derivation, rel, own.length > 1 ? own : first);
    calls.value = { own, value, next: calls.value };
    return value;
  }
}

/** A list stands for its elements, since it is built anew each time, and they recur. */
function areSame(these: readonly unknown[], those: readonly unknown[]): boolean {
  for (let i = 0; i < these.length; i++) {
    const a = these[i];
    const b = those[i];
    if (a !== b && !(Array.isArray(a) && Array.isArray(b) && isSameList(a, b))) return false;
  }
  return true;
}

export class ByRelation<T> {
  private values: (T | undefined)[] = emptyList();

  get(rel: Rel): T | undefined {
    return rel.id < this.values.length ? this.values[rel.id] : undefined;
  }

  set(rel: Rel, value: T): T {
    if (rel.id >= this.values.length) this.grow(rel.planning);
    return (this.values[rel.id] = value);
  }

  private grow(planning: Planning): void {
    const grown = Array<T | undefined>(roomFor(planning));
    for (let id = 0; id < this.values.length; id++) grown[id] = this.values[id];
    this.values = grown;
  }
}

export function roomFor({ relCount }: Planning): number {
  return relCount + (relCount >> 2) + 16;
}
