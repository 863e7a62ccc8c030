import type { Query } from "../runtime/algebra/operators.js";
import type { Place } from "../runtime/errors.js";
import { operatorsOf } from "../sql/columns.js";
import { type Bench, type Counterexample, counterexample } from "./counterexample.js";
import { type Database, largeDatabase, randomDatabase, type ValuesOf } from "./database.js";
import type { Inputs } from "./inputs.js";
import { judge } from "./oracle.js";
import type { Random } from "./random.js";
import type { Rival } from "./rivals.js";
import type { Subject } from "./subjects.js";
import {
  choosesOtherwise,
  fails,
  fire,
  type Firing,
  type Input,
  mayRetype,
  type Pair,
  screen,
} from "./trial.js";

export interface Verdict {
  readonly name: string;
  readonly kind: Subject["kind"];
  readonly place: Place | undefined;
  /** `unverified`: it never fired, DuckDB could run none of the inputs on which it did, or the test crashed. */
  readonly status: "passed" | "failed" | "unverified";
  readonly inputs: number;
  /** The inputs on which it fired. */
  readonly fired: number;
  /** Pairs of results compared in process, and in DuckDB. */
  readonly screened: number;
  readonly executed: number;
  readonly counterexample: Counterexample | undefined;
  /** If DuckDB could run no input: its error on the first. */
  readonly refusal: string | undefined;
  /** The error in costc itself that stopped the test. */
  readonly crash: string | undefined;
  /** For a rewrite of the user's: the others that compete with it. They leave its status as it is. */
  readonly rivals: readonly Rival[];
}

/** Work is counted, never timed, so that a seed gives the same verdicts on any machine. */
interface Budget {
  /** Stop after this many inputs that fire. */
  readonly firings: number;
  /** Or after this many more inputs, once one has fired. */
  readonly inputs: number;
  /** Pairs that DuckDB runs though the evaluator passed them. */
  readonly samples: number;
}

/** A physical operator's SQL is written from its own pattern, so little can go wrong once it fires. */
const BUDGETS: Readonly<Record<Subject["kind"], Budget>> = {
  rewrite: { firings: 200, inputs: 2000, samples: 3 },
  explore: { firings: 400, inputs: 4000, samples: 6 },
  physical: { firings: 30, inputs: 2000, samples: 3 },
  operator: { firings: 40, inputs: 3000, samples: 3 },
  fact: { firings: 1000, inputs: 6000, samples: 10 },
};
const INPUTS_TO_FIRE = 40_000;
const DATABASES = 60;
const DATABASES_PER_PAIR = 8;
const PAIRS_PER_INPUT = 3;
const MAX_SUSPICIONS = 40;
/** Of a rule's firings, this share may go to parts of the user's queries, on top of the rest. */
const REAL_SHARE = 0.1;

/** The most rows of a large table, and of all those that one rule is tried on, past its first few. */
const LARGEST = 1_000_010;
const LARGE_ROWS = 20_000;
const LEAST_LARGE_TRIALS = 8;

export interface Effort {
  /** Scales the search for a first input that fires. */
  readonly patience: number;
  /** Scales the budget from then on. */
  readonly depth: number;
}

/** The test of one subject. */
export class Examination {
  /** The inputs on which the subject fired. */
  readonly fired: Input[] = [];
  private found: Counterexample | undefined;
  private refusal: string | undefined;
  private readonly budget: Budget;
  private readonly count = {
    screened: 0,
    executed: 0,
    sampled: 0,
    delegated: 0,
    suspected: 0,
    large: 0,
    largeRows: 0,
  };
  private readonly pools = new Map<ValuesOf, Database[][]>();

  constructor(
    private readonly bench: Bench,
    private readonly subject: Subject,
    private readonly inputs: Inputs,
    private readonly effort: Effort,
    private readonly random: Random,
  ) {
    const [{ firings, inputs: more, samples }, { depth }] = [BUDGETS[subject.kind], effort];
    this.budget = { firings: firings * depth, inputs: more * depth, samples: samples * depth };
  }

  /** `real` has parts of the user's queries. */
  async verdict(real: Iterable<Input>): Promise<Verdict> {
    let crash: string | undefined;
    try {
      await this.tryReal(real);
      await this.tryRandom();
    } catch (error) {
      if (process.env.COSTC_DEBUG) throw error;
      crash = error instanceof Error ? error.message : String(error);
    }
    const { name, kind, place } = this.subject;
    const { screened, executed } = this.count;
    const status = this.found ? "failed" : executed > 0 && crash === undefined ? "passed" : "unverified";
    const tally = { inputs: this.inputs.drawn, fired: this.fired.length, screened, executed };
    return {
      name,
      kind,
      place,
      status,
      ...tally,
      counterexample: this.found,
      refusal: executed > 0 ? undefined : this.refusal,
      crash,
      rivals: [],
    };
  }

  /** Few rows pass a real query's filters, so its parts take turns until their share is spent. */
  private async tryReal(real: Iterable<Input>): Promise<void> {
    const share = Math.ceil(this.budget.firings * REAL_SHARE);
    const firings: [Input, Firing][] = [];
    for (const input of real) {
      const firing = this.fire(input);
      if (firing && firings.push([input, firing]) >= share) break;
    }
    const rounds = this.subject.shipped ? 1 : Math.ceil(share / firings.length);
    for (let round = 0; round < rounds && firings.length > 0; round++)
      for (const [input, firing] of firings) await this.test(input, firing);
  }

  private async tryRandom(): Promise<void> {
    const { inputs, budget, fired } = this;
    const enough = fired.length + budget.firings;
    let last = INPUTS_TO_FIRE * this.effort.patience * (fired.length > 0 ? REAL_SHARE : 1);
    for (let isFirst = true; !this.found && inputs.drawn < last && fired.length < enough;) {
      const input = inputs.next();
      const firing = input && this.fire(input);
      if (!input || !firing) continue;
      if (isFirst) last = inputs.drawn + budget.inputs;
      isFirst = false;
      inputs.keep();
      await this.test(input, firing);
    }
  }

  private fire(input: Input): Firing | undefined {
    const firing = fire(this.bench.planner, this.subject, input);
    if (firing.kind === "pairs" && firing.pairs.length === 0) return undefined;
    this.fired.push(input);
    return firing;
  }

  private async test(input: Input, firing: Firing): Promise<void> {
    if (firing.kind === "broken") {
      this.found ??= await counterexample(this.bench, this.subject, { input, database: { rows: new Map() } });
      return;
    }
    for (const pair of this.random.sample(firing.pairs, PAIRS_PER_INPUT)) {
      const database = this.found ? undefined : this.databaseToRun(input, pair);
      if (!database) continue;
      const { sandbox } = this.bench;
      sandbox.lastError = undefined;
      const judgement = await judge(sandbox, pair, database);
      if (judgement === "unknown") this.refusal ??= sandbox.lastError;
      else this.count.executed++;
      if (typeof judgement !== "string")
        this.found = await counterexample(this.bench, this.subject, { input, database });
    }
  }

  /** Screens a pair, and says on which database DuckDB should run it, if on any. */
  private databaseToRun(input: Input, pair: Pair): Database | undefined {
    const { count, budget, random } = this;
    const suspect = (database: Database): Database | undefined =>
      count.suspected++ < MAX_SUSPICIONS * this.effort.depth ? database : undefined;
    const isVolatile = pair.before.machine.isVolatile || pair.after.machine.isVolatile;
    const draw = (): Database => this.smallDatabase(input, isVolatile);
    let unscreened: Database | undefined;
    const usual = DATABASES_PER_PAIR / (isVolatile ? 2 : 1);
    for (let i = 0, tries = usual; i < tries; i++) {
      const database = draw();
      const seen = screen(pair, database, random);
      if (seen === "differ") return suspect(database);
      if (seen === "same") count.screened++;
      else unscreened ??= database;
      if (seen !== "same" || tries > usual || this.subject.shipped) continue;
      // A near miss gets more databases: on others, the query may be spared a failure that the rule is not.
      const isPromising = choosesOtherwise(pair, database);
      if (isPromising) this.inputs.follow();
      if (isPromising || fails(pair, database)) tries *= 4;
    }
    const large = isVolatile || pair.hasOwnSql ? undefined : this.largeDatabase(input, pair.before.query);
    if (large && screen(pair, large, random) === "differ") return suspect(large);
    if (mayRetype(pair)) return suspect(draw());
    if (unscreened && !isVolatile) {
      // Of the pairs that the evaluator cannot run, DuckDB gets a few, or many more if those are most of the pairs.
      const usualShare = this.subject.shipped ? 2 : 8;
      const allowance =
        budget.samples * (count.screened < count.delegated * DATABASES_PER_PAIR ? 25 : usualShare);
      if (count.delegated++ < allowance) return unscreened;
    }
    return count.executed === 0 || count.sampled++ < budget.samples ? draw() : undefined;
  }

  /** Every draw of a volatile pair is tried, so it gets fewer rows. */
  private smallDatabase({ tables, origin }: Input, isVolatile: boolean): Database {
    const { random } = this;
    const valuesOf = origin?.valuesOf ?? this.inputs.valuesOf;
    const pools = this.pools.get(valuesOf) ?? [[], []];
    this.pools.set(valuesOf, pools);
    const sizeOf = isVolatile ? () => random.pick([1, 2, 2]) : undefined;
    const size = Math.ceil(DATABASES * this.effort.depth * (isVolatile ? 0.3 : 1));
    return ((pools[Number(isVolatile)] as Database[])[random.below(size)] ??= randomDatabase(
      random,
      tables,
      valuesOf,
      sizeOf,
    ));
  }

  /** One with a table that has more rows than the query counts to, if that is more than a small one has. */
  private largeDatabase({ tables, origin }: Input, query: Query): Database | undefined {
    const { count, random } = this;
    const rows = greatestCount(query, this.subject.hints.numbers) + 3;
    const scanned = operatorsOf(query.root).flatMap((node) =>
      node.kind === "Scan" ? [node.table.name] : [],
    );
    const once = tables.filter(({ name }) => scanned.filter((each) => each === name).length === 1);
    if (rows < 9 || once.length === 0 || (rows > LARGE_ROWS && scanned.length > 1)) return undefined;
    if (count.large >= LEAST_LARGE_TRIALS && count.largeRows > LARGE_ROWS * this.effort.depth)
      return undefined;
    const database = largeDatabase(
      random,
      tables,
      origin?.valuesOf ?? this.inputs.valuesOf,
      random.pick(once),
      rows,
    );
    if (!database) return undefined;
    count.large++;
    count.largeRows += rows;
    return database;
  }
}

/** The most rows that a limit counts, or that a count or a rank may be compared with, if the rule names it. */
function greatestCount({ root }: Query, named: readonly number[]): number {
  const operators = operatorsOf(root);
  const limits = operators.flatMap((node) =>
    node.kind === "Limit" ? [node.offset, node.offset + node.count] : [],
  );
  const counts = operators.some((node) => "calls" in node) ? named.map(Math.ceil) : [];
  return Math.max(0, ...[...limits, ...counts].filter((count) => count <= LARGEST));
}
