const RANGE = 2 ** 32;

function mix(a: number, b: number): number {
  let h = Math.imul(a ^ (a >>> 16), 0x7feb352d) + Math.imul(b + 1, 0x9e3779b1);
  h = Math.imul(h ^ (h >>> 15), 0x846ca68b);
  h = Math.imul(h ^ (h >>> 13), 0x7feb352d);
  return (h ^ (h >>> 16)) >>> 0;
}

/** Uniform numbers in [0, 1), the same for the same seed: the draws of a `Random`, for code that takes a function. */
export function seeded(seed: number): () => number {
  let draws = 0;
  return () => mix(seed, draws++) / RANGE;
}

/** A seed for one named job, so that the job draws alike whatever else runs. */
export function seedFor(seed: number, name: string): number {
  const start = mix(seed % RANGE, Math.floor(seed / RANGE));
  return [...name].reduce((h, letter) => mix(h, letter.charCodeAt(0)), start);
}

/**
 * Seeded choices. A draw depends only on its position within its `nested` scope, so a `mutant` that
 * changes a few draws replays all the others, and builds nearly the same thing.
 */
export class Random {
  private scope: number;
  private draws = 0;
  private children = 0;
  private readonly used: number[] = [];

  constructor(
    private readonly seed: number,
    private readonly changes: ReadonlyMap<number, number> = new Map(),
  ) {
    this.scope = seed;
  }

  mutant(chooser: Random): Random {
    const changes = new Map(this.changes);
    const count = 1 + chooser.below(2 + this.used.length / 16);
    for (let i = 0; i < count; i++) changes.set(chooser.pick(this.used), chooser.bits());
    return new Random(this.seed, changes);
  }

  nested<T>(build: () => T): T {
    const { scope, draws, children } = this;
    this.scope = this.at(mix(~scope, children));
    this.draws = this.children = 0;
    const built = build();
    this.scope = scope;
    this.draws = draws;
    this.children = children + 1;
    return built;
  }

  bits(): number {
    return this.at(mix(this.scope, this.draws++));
  }

  /** A whole number from 0 up to, and without, `limit`. */
  below(limit: number): number {
    return Math.floor((this.bits() / RANGE) * limit);
  }

  chance(probability: number): boolean {
    return this.bits() < probability * RANGE;
  }

  /** `options` must not be empty. */
  pick<T>(options: readonly T[]): T {
    return options[this.below(options.length)] as T;
  }

  /** One of the keys, as likely as its weight. */
  weighted<K extends string>(weights: Readonly<Record<K, number>>): K {
    let total = 0;
    for (const key in weights) total += weights[key];
    let rest = (this.bits() / RANGE) * total;
    for (const key in weights) if ((rest -= weights[key]) < 0) return key;
    throw new RangeError("no option has a weight");
  }

  /** At most `count` different options, in a random order. */
  sample<T>(options: readonly T[], count: number): T[] {
    const rest = [...options];
    return this.times(Math.min(count, rest.length), () => rest.splice(this.below(rest.length), 1)[0] as T);
  }

  times<T>(count: number, build: (index: number) => T): T[] {
    const built: T[] = [];
    for (let i = 0; i < count; i++) built.push(build(i));
    return built;
  }

  private at(key: number): number {
    this.used.push(key);
    return this.changes.get(key) ?? key;
  }
}
