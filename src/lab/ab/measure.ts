import { isDeepStrictEqual } from "node:util";
import { median, sum } from "simple-statistics";
import { EngineError, type ProfileNode, type RunOptions, type Settings } from "../../engines/engine.js";
import type { Query } from "../../runtime/algebra/operators.js";
import type { PhysicalNode, Plan } from "../../runtime/physical.js";
import type { Planner } from "../../runtime/planner.js";
import { writeSql } from "../../sql/index.js";
import { RowCounter, type ActualRows } from "../actual-rows.js";
import { type Answer, compareAnswers, type Comparison } from "../answers/index.js";
import { preorder } from "../nodes.js";
import { notRun } from "../not-run.js";
import { type RunSettings, Session, unplannedSql } from "../session.js";
import type { BoundQuery, Workload } from "../workload.js";

export interface MeasureSettings extends RunSettings {
  /** Timed runs of each side, after a warm-up. 5 by default. */
  readonly runs?: number | undefined;
  /** Counts every operator's rows too, for a report. */
  readonly actualRows?: boolean | undefined;
}

export interface SideRun {
  readonly sql: string;
  readonly times: readonly number[];
  /** The median of `times`; missing after an error. */
  readonly ms: number | undefined;
  /** The rows that all its joins put out. */
  readonly joinRows: number | undefined;
  readonly error: EngineError | undefined;
  /** Where the engine did not follow the plan. */
  readonly departures: readonly string[];
  /** The names of other operators of the plan that the engine did not run as such. */
  readonly notRun: readonly string[];
  readonly actualRows: ActualRows | undefined;
  /** The engine's account of what it ran, or would have run. */
  readonly profile: ProfileNode | undefined;
}

export interface Measurement extends Comparison {
  readonly a: SideRun;
  readonly b: SideRun;
  /** Both sides are the same SQL, so the engine cannot tell them apart. */
  readonly sameSql: boolean;
  /** Both sides ran, but the engine could not compare their rows. */
  readonly comparisonError?: EngineError | undefined;
}

/** A side's plan, or the settings under which the engine's optimizer is to find one. */
export type Entrant =
  | { readonly planner: Planner; readonly plan: Plan }
  | { readonly settings: Settings; readonly plan?: undefined };

interface Runner {
  readonly entrant: Entrant;
  readonly sql: string;
  readonly options: RunOptions;
  readonly times: number[];
  error?: EngineError;
}

/** One statement of a comparison runs both sides and sorts their rows, so it gets more time than a query. */
const COMPARISON = { timeouts: 4, leastMs: 60_000 };

/** Runs both sides of each query on one engine. */
export class Stopwatch {
  readonly session: Session;
  readonly runs: number;
  private readonly counter: RowCounter;
  constructor(
    private readonly settings: MeasureSettings,
    workload: Workload,
  ) {
    this.session = new Session(settings, workload.signal);
    this.counter = new RowCounter(settings.engine, this.session.limits);
    this.runs = settings.runs ?? 5;
  }

  async measure(query: BoundQuery, entrantA: Entrant, entrantB: Entrant): Promise<Measurement> {
    const [a, other] = [this.runner(query, entrantA), this.runner(query, entrantB)];
    const sameSql = a.sql === other.sql && isDeepStrictEqual(a.options.settings, other.options.settings);
    const b = sameSql ? a : other;
    const order = (): Runner[] => (sameSql ? [a] : Math.random() < 0.5 ? [a, b] : [b, a]);

    // Round 0 is the warm-up.
    for (let round = 0; round <= this.runs; round++) {
      for (const runner of order()) {
        const ms = await this.time(runner);
        if (ms !== undefined && round > 0) runner.times.push(ms);
      }
    }
    const comparison = await this.compare(query.bound, a, b);
    const runA = await this.inspect(a);
    const runB = sameSql
      ? await this.inspect({ ...a, entrant: entrantB }, runA.profile)
      : await this.inspect(b);
    return { a: runA, b: runB, sameSql, ...comparison };
  }

  private runner(query: BoundQuery, entrant: Entrant): Runner {
    const { engine, limits, pinned } = this.session;
    return {
      entrant,
      sql: entrant.plan
        ? writeSql(entrant.plan.query, { target: engine.target })
        : unplannedSql(query, engine.target),
      options: entrant.plan ? pinned : { ...limits, settings: entrant.settings },
      times: [],
    };
  }

  /** A side that fails or times out is not run again; the other goes on. */
  private async time(runner: Runner): Promise<number | undefined> {
    if (runner.error) return undefined;
    try {
      return await this.session.use((engine) => engine.time(runner.sql, runner.options));
    } catch (error) {
      if (!(error instanceof EngineError) || this.session.ended) throw error;
      runner.error = error;
      return undefined;
    }
  }

  private async compare(
    query: Query,
    a: Runner,
    b: Runner,
  ): Promise<Pick<Measurement, keyof Comparison | "comparisonError">> {
    if (a.error ?? b.error) return { sameRows: undefined };
    if (a === b) return { sameRows: true };
    const timeoutMs = Math.max(COMPARISON.leastMs, COMPARISON.timeouts * this.session.limits.timeoutMs);
    const answer = ({ sql, options }: Runner): Answer => ({ sql, options: { ...options, timeoutMs } });
    try {
      return await this.session.use((engine) => compareAnswers(engine, query, [answer(a), answer(b)]));
    } catch (error) {
      if (!(error instanceof EngineError) || this.session.ended) throw error;
      return { sameRows: undefined, comparisonError: error };
    }
  }

  /** What is learnt after the timed runs, so as not to disturb them. */
  private async inspect(
    { entrant, sql, options, times, error }: Runner,
    known?: ProfileNode,
  ): Promise<SideRun> {
    const run = { sql, times, error, ms: error ? undefined : median(times) };
    const { session, settings, counter } = this;
    if (error) {
      const profile = known ?? (await session.attempt(async (engine) => engine.explain?.(sql, options)));
      return { ...run, joinRows: undefined, departures: [], notRun: [], actualRows: undefined, profile };
    }

    const profile = known ?? (await session.planShown(sql, options));
    const hasRows = profile?.rows !== undefined;
    const isJoin = (node: PhysicalNode): boolean => node.logical === "Join";
    const actualRows =
      entrant.plan && (settings.actualRows || !hasRows)
        ? await session.attempt(() =>
            counter.count(entrant.planner, entrant.plan, settings.actualRows ? undefined : isJoin),
          )
        : undefined;
    const joins =
      profile && hasRows
        ? preorder(profile).flatMap((node) => (node.kind === "join" ? [node.rows] : []))
        : entrant.plan &&
          preorder(entrant.plan.root).flatMap((node) => (isJoin(node) ? [actualRows?.get(node)] : []));
    const joinRows = joins?.every((rows) => rows !== undefined) ? sum(joins) : undefined;
    const departures = entrant.plan ? await session.departures(sql, entrant.plan) : [];
    const others = entrant.plan && profile ? notRun(entrant.plan.root, profile, session.engine) : [];
    return { ...run, joinRows, departures, notRun: others, actualRows, profile };
  }
}
