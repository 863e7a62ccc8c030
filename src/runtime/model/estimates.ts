import { describe } from "../algebra/describe.js";
import type { Planning, Rel } from "../algebra/rel.js";
import { doubles } from "../lists/typed.js";
import type { Formula } from "../physical.js";
import {
  ArgumentCache,
  ArgumentsCache,
  BoolCache,
  ConjunctCache,
  NumberCache,
  RelationCache,
  roomFor,
  type Store,
  Uncached,
  UncachedList,
} from "./caches.js";
import type { Derivation, Derivations } from "./derivation.js";
import type { Metadata } from "./metadata.js";
import { invalidNumber, isValid, listen, type Notes } from "./notes.js";

/** One metadata of the relations of one query. */
export interface Estimate<T, Arguments extends readonly unknown[] = []> {
  get(rel: Rel, ...own: Arguments): T;
}

/** The model, as far as its caches know it. */
interface Owner {
  readonly planning: Planning;
  notes: Notes | undefined;
}

const NO_VALUES: Float64Array = new Float64Array(0);

/** What a model has estimated for one query. */
export class Estimates implements Store {
  /** How many slots a relation has in `packed`. */
  readonly slots: number;
  /**
   * Every number and Bool without parameters; a relation's start at its id times `slots`. 0 stands for unknown, so
   * that a reader says `packed[at] || derive`. A true zero is kept as -0, and a Bool as 1 or -1.
   */
  packed = NO_VALUES;
  /** Bound, which keeps the engine from inlining it. A cache's `get` then stays small enough to be inlined itself. */
  readonly fill = this.fillSlot.bind(this);
  readonly rows: Estimate<number>;
  /** 0 in a model that declares no `bytes`. */
  readonly bytes: Estimate<number>;

  constructor(
    private readonly model: Owner,
    private readonly derivations: Derivations,
  ) {
    this.slots = derivations.packed.length;
    this.rows = this.cacheFor(derivations.rows) as Estimate<number>;
    this.bytes = derivations.bytes ? (this.cacheFor(derivations.bytes) as Estimate<number>) : ZERO;
  }

  /** A cache for a metadata, which the module that declares it keeps. */
  of<T, Arguments extends readonly unknown[]>(
    metadata: Metadata<never, T, Arguments>,
  ): Estimate<T, Arguments> {
    return this.cacheFor(this.derivations.byDeclaration.get(metadata) as Derivation) as Estimate<
      T,
      Arguments
    >;
  }

  private cacheFor(derivation: Derivation): unknown {
    switch (derivation.cache) {
      case "number":
        return new NumberCache(this, derivation);
      case "bool":
        return new BoolCache(this, derivation);
      case "byRelation":
        return new RelationCache(this, derivation);
      case "byArgument":
        return new ArgumentCache(this, derivation);
      case "byArguments":
        return new ArgumentsCache(this, derivation);
      case "byConjunct":
        return new ConjunctCache(this, derivation);
      case undefined:
        return derivation.arity > 1 ? new UncachedList(this, derivation) : new Uncached(this, derivation);
    }
  }

  /** `packed`, with room for every relation so far. */
  reserve(): Float64Array {
    return this.packed.length < this.model.planning.relCount * this.slots ? this.grow() : this.packed;
  }

  private grow(): Float64Array {
    const grown = doubles(roomFor(this.model.planning) * this.slots);
    if (this.packed !== NO_VALUES) grown.set(this.packed);
    return (this.packed = grown);
  }

  private fillSlot(derivation: Derivation, rel: Rel, at: number): number {
    if (at < this.packed.length && 1 / (this.packed[at] as number) < 0) return 0;
    const derived = this.derive(derivation, rel, undefined) as number | boolean;
    const value = typeof derived === "number" ? derived : derived ? 1 : -1;
    (at < this.packed.length ? this.packed : this.grow())[at] = value || -0;
    return value;
  }

  /** A value, past the caches. A number is raised to its floor and checked here, once. */
  derive(derivation: Derivation, rel: Rel, argument: unknown): unknown {
    const { model } = this;
    const counted = derivation === this.derivations.rows ? model.planning.trueRows?.get(rel) : undefined;
    const derived = counted ?? derivation.evaluate(model, rel, argument);
    if (typeof derived !== "number") return derived;
    const floor = derivation.atLeast
      ? (derivation.atLeast(model, rel, argument) as number)
      : derivation.floor;
    // Returned as it came, the number is not boxed a second time.
    if (derived > floor && isValid(derived)) return derived;
    const value = Math.max(derived, floor);
    if (isValid(value)) return value;
    throw invalidNumber(derivation.name, describe(rel), value, this.formulas(derivation, rel, argument));
  }

  /** A metadata's value past its cache, for those who watch its formula run. */
  deriveAgain(key: string, rel: Rel, own: readonly unknown[]): unknown {
    return this.derive(this.derivations.byKey.get(key) as Derivation, rel, own.length > 1 ? own : own[0]);
  }

  /** How a relation's `rows` came about. */
  explainRows(rel: Rel): readonly Formula[] {
    return this.formulas(this.derivations.rows, rel, undefined).filter(({ name }) => name === "rows");
  }

  private formulas(derivation: Derivation, rel: Rel, argument: unknown): readonly Formula[] {
    return listen(this.model, rel, () => derivation.evaluate(this.model, rel, argument));
  }
}

const ZERO: Estimate<number> = { get: () => 0 };
