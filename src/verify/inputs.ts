import { CostcError } from "../runtime/errors.js";
import type { Table } from "../runtime/algebra/table.js";
import type { Planner } from "../runtime/planner.js";
import type { ValuesOf } from "./database.js";
import { Malformed } from "./evaluate/cells.js";
import { Context, DeadEnd, type Hazard, type Setting } from "./generate/context.js";
import { queryFor } from "./generate/queries.js";
import type { Signature } from "./generate/signatures.js";
import { Random } from "./random.js";
import { withStatistics } from "./statistics.js";
import type { Subject } from "./subjects.js";
import { randomTables } from "./tables.js";
import type { Input } from "./trial.js";
import { Domain } from "./values.js";

/** What it takes to build an input again. */
interface Draw {
  readonly choices: Random;
  readonly forced: Hazard | undefined;
  readonly hazard: Hazard;
  readonly isFresh: boolean;
}

/** Draws a subject's inputs. The more rarely a fresh one fires, the more are mutants of those that did. */
export class Inputs {
  drawn = 0;
  /** What the tables of these inputs may hold. */
  readonly valuesOf: ValuesOf;
  private readonly setting: Setting;
  private readonly catalogs: readonly (readonly Table[])[];
  private fresh = 0;
  private freshFired = 0;
  private readonly fired: Draw[] = [];
  private readonly promising: Draw[] = [];
  private last: Draw | undefined;

  constructor(
    private readonly subject: Subject,
    planner: Planner,
    signatures: readonly Signature[],
    private readonly random: Random,
  ) {
    const { hints } = subject;
    const domain = new Domain([...hints.numbers, ...hints.strings]);
    const named = signatures.filter(({ name }) => hints.strings.includes(name));
    this.setting = { hints, domain, named, expand: (query) => planner.expand(query) };
    this.valuesOf = ({ type }) => domain.of(type);
    this.catalogs = random.times(12, () =>
      withStatistics(random, randomTables(random), planner.model.statistics, hints.strings),
    );
  }

  /** `undefined` when the choices made no query. */
  next(): Input | undefined {
    const { random, subject } = this;
    const rate = this.freshFired / (this.fresh + 1);
    const lead = random.chance(Math.min(0.5, this.promising.length / 20))
      ? random.pick(this.promising)
      : undefined;
    const isFresh = !lead && (this.fired.length === 0 || random.chance(Math.max(0.7, Math.min(1, rate * 8))));
    const parent = isFresh ? undefined : (lead ?? random.pick(this.fired));
    // From a near miss, mostly only the hazard is kept: a mutant differs too little to turn it into a failure.
    const inherits = parent && (!lead || random.chance(0.3));
    const choices = inherits ? parent.choices.mutant(random) : new Random(random.bits());
    const forced = inherits ? parent.forced : lead?.hazard;
    this.drawn++;
    if (isFresh) this.fresh++;
    const tables = choices.pick(this.catalogs);
    const variant =
      subject.variants.length > 0 && choices.chance(0.3) ? choices.pick(subject.variants) : undefined;
    // What is wanted of an operator comes from those above it, so it is also looked for inside any query.
    const pattern = subject.hints.readsWanted && choices.chance(0.5) ? undefined : subject.pattern;
    const context = new Context(choices, tables, this.setting, forced);
    this.last = { choices, forced, hazard: context.hazard, isFresh };
    try {
      return {
        query: queryFor(context, pattern),
        tables,
        variant,
      };
    } catch (error) {
      // A declared operator may be given fields that its meaning refuses.
      if (error instanceof DeadEnd || error instanceof Malformed || error instanceof CostcError)
        return undefined;
      throw error;
    }
  }

  /** The last input came near to a failure, so others like it are worth trying. */
  follow(): void {
    if (this.last) this.promising.push(this.last);
  }

  /** The last input made the subject fire. */
  keep(): void {
    if (!this.last) return;
    this.fired.push(this.last);
    if (this.last.isFresh) this.freshFired++;
  }
}
