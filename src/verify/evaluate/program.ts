import type { Cell, Row } from "../../engines/engine.js";
import type { Query } from "../../runtime/algebra/operators.js";
import type { Database } from "../database.js";
import type { Choose } from "./calls.js";
import { bagKeyOf, Failure, Malformed, sameBag } from "./cells.js";
import { failsIfEarly, spansTables } from "./failures.js";
import { Machine, nameOf, type Relation } from "./machine.js";
import { compileOperator } from "./operators.js";

export interface Run {
  readonly rows: readonly Row[];
  /** A scalar raised an error, and there are no rows. It is `spanning` in a conjunct over several tables. */
  readonly failure: "plain" | "spanning" | undefined;
  /** A `Single` join met a second match, and went on with one of them. An engine may fail here. */
  readonly secondMatch: boolean;
  /** The ways that were open at each tie, and at each draw of `random()`. */
  readonly choices: readonly number[];
}

/** A result, and how likely each of two queries is to give it; `undefined` if it can, and ties decide when. */
export interface Skew {
  readonly rows: readonly Row[];
  readonly before: number | undefined;
  readonly after: number | undefined;
}

/** Past this many ways to run, a query is taken to allow any rows. */
const MAX_RUNS = 100;

/**
 * A query that runs in process, a thousand times faster than in DuckDB, and that knows what SQL leaves open.
 * The constructor throws `Malformed`; the methods throw `Unsupported`.
 */
export class Program {
  private readonly root: Relation;
  private readonly output: (row: Row) => Row;

  constructor(
    readonly query: Query,
    readonly machine: Machine = new Machine(),
  ) {
    this.root = compileOperator(query.root, { machine, outer: [], ctes: new Map() });
    const wanted = query.output.map(({ column }) => column);
    const lost = wanted.find((column) => !this.root.columns.some(({ id }) => id === column.id));
    if (lost) throw new Malformed(`loses the column ${nameOf(lost)}, which is needed`);
    this.output = machine.picker(wanted, this.root.columns, []);
  }

  run(database: Database, choose: Choose = () => 0, survivor: 0 | -1 = 0): Run {
    const { machine } = this;
    const choices: number[] = [];
    machine.database = database;
    machine.survivor = survivor;
    machine.sawSecondMatch = machine.sawIdleSingle = false;
    machine.draws = 0;
    machine.conjunct = undefined;
    machine.choose = (count) => {
      if (count < 2) return 0;
      choices.push(count);
      return choose(count);
    };
    try {
      const rows = this.root.rows().map(this.output);
      return { rows, failure: undefined, secondMatch: machine.sawSecondMatch, choices };
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      const failure = machine.conjunct && spansTables(machine.conjunct) !== "no" ? "spanning" : "plain";
      return { rows: [], failure, secondMatch: false, choices };
    }
  }

  /** Whether some way to run passes the test. It is taken to, if there are too many to try. */
  private someRun(database: Database, test: (run: Run) => boolean): boolean {
    let path: number[] = [];
    const most = database.copies ? 2 : MAX_RUNS;
    for (let tries = 0; tries < most; tries++) {
      let depth = 0;
      const run = this.run(database, () => (path[depth++] ??= 0));
      if (2 ** this.machine.draws > most || test(run)) return true;
      const last = run.choices.findLastIndex((count, i) => (path[i] ?? 0) + 1 < count);
      if (last < 0) return false;
      path = [...path.slice(0, last), (path[last] ?? 0) + 1];
    }
    return true;
  }

  /** Whether the result depends on which match a `Single` join keeps: then no plan can avoid the failure. */
  mustFail(database: Database, run: Run): boolean {
    if (!run.secondMatch || run.choices.length > 0) return false;
    const other = this.run(database, () => 0, -1);
    return !other.failure && !sameBag(run.rows, other.rows);
  }

  /** The query's rows, if it must succeed although the other plan failed. `undefined` if an engine could fail on it too. */
  rowsDespite(database: Database, failure: Run["failure"]): readonly Row[] | undefined {
    const seen = new Map<number, Set<Cell>>();
    const watched = new Program(this.query, new Machine(seen));
    if (watched.someRun(database, (run) => run.failure !== undefined || run.secondMatch)) return undefined;
    return failsIfEarly(this.query.root, seen, failure === "spanning")
      ? undefined
      : watched.run(database).rows;
  }

  /** Whether these rows are a right answer, under some way to break the ties. A rule may avoid a failure. */
  allows(database: Database, rows: readonly Row[]): boolean {
    return this.someRun(database, (run) => {
      if (run.failure || (run.secondMatch && run.choices.length > 0)) return true;
      return !this.mustFail(database, run) && sameBag(run.rows, rows);
    });
  }

  /** Each result with its chance, which counts only if no tie has a part in it. */
  private odds(
    database: Database,
  ): { results: Map<string, [readonly Row[], number]>; hasTies: boolean } | undefined {
    const results = new Map<string, [readonly Row[], number]>();
    let hasTies = false;
    const unknown = this.someRun(database, ({ rows, failure, secondMatch, choices }) => {
      const key = bagKeyOf(rows);
      results.set(key, [rows, (results.get(key)?.[1] ?? 0) + 0.5 ** choices.length]);
      hasTies ||= choices.length > this.machine.draws;
      return failure !== undefined || secondMatch;
    });
    return unknown ? undefined : { results, hasTies };
  }

  /** A result that `other` gives more or less often than this query, over all the draws of `random()`. */
  skew(database: Database, other: Program): Skew | undefined {
    const own = this.odds(database);
    const theirs = own && other.odds(database);
    if (!own || !theirs) return undefined;
    const exact = !own.hasTies && !theirs.hasTies;
    for (const [key, [rows, after]] of theirs.results) {
      const before = own.results.get(key)?.[1] ?? 0;
      if (exact ? before !== after : before === 0) return { rows, before, after: exact ? after : undefined };
    }
    return undefined;
  }

  /** Whether `other`, breaking its ties by `choose`, does something that this query may do. */
  admits(database: Database, other: Program, choose: Choose): boolean {
    if (this.machine.isVolatile || other.machine.isVolatile) return !this.skew(database, other);
    const run = other.run(database, choose);
    if (run.failure) return !this.rowsDespite(database, run.failure);
    if (!run.secondMatch) return this.allows(database, run.rows);
    if (!this.machine.hasSingle) return false;
    const own = this.run(database);
    if (own.failure || own.secondMatch || own.choices.length > 0) return true;
    // Unnesting computes rows that nothing asked for, and a subquery may run though no row needs it.
    const excused = this.machine.hasApply || this.machine.sawIdleSingle;
    return excused && !other.mustFail(database, run) && this.allows(database, run.rows);
  }
}
