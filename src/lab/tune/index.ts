import { EngineError } from "../../engines/engine.js";
import { CostcError } from "../../runtime/errors.js";
import { type RunSettings, Session } from "../session.js";
import { warnOfUnread } from "../sweep/axis.js";
import { type LoadedVariant, variantFor } from "../variant.js";
import { eachQuery, failed, type FailedQuery, type Job, succeeded } from "../workload.js";
import { type Choice, choose, SURELY_BETTER, type TunedParam } from "./choose.js";
import { confirm, type HeldOut, unchanged } from "./confirm.js";
import type { Grid } from "./grid.js";
import { gridsOf, isFine, mapPlans, QueryPlans } from "./plans.js";
import { RunBook, type Saving } from "./runs.js";
import { plansAt, Training } from "./train.js";

export interface TuneRequest extends Job {
  /** Each like `NEt=15ns/B..15000ns/B` or `smoothing=Backoff,Log`. */
  readonly vary: readonly string[];
  /** `runs` is of each held-out plan, after a warm-up: 7 by default. */
  readonly run: RunSettings & { readonly runs?: number | undefined };
  /** Ten minutes by default. */
  readonly budgetMs?: number | undefined;
  readonly saving?: Saving | undefined;
}

/**
 * - `improved`: the best values won on the held-out queries. Only then are they recommended.
 * - `unconfirmed`: they did not.
 * - `good already`: no values gain enough on the other queries to be worth confirming.
 * - `too few`: fewer than two queries have plans that depend on the params.
 * - `unfinished`: the budget ran out, or the job was stopped.
 */
export type Outcome = "improved" | "unconfirmed" | "good already" | "too few" | "unfinished";

export interface TuneReport {
  readonly model: LoadedVariant;
  readonly engine: string;
  readonly outcome: Outcome;
  /** Why it is `unfinished`. */
  readonly stopped?: string | undefined;
  /** Empty if nothing was measured. */
  readonly params: readonly TunedParam[];
  /** Weighted totals, under the variant as it is and under the best values. */
  readonly training: {
    readonly queries: readonly string[];
    readonly plans: number;
    readonly beforeMs: number;
    readonly bestMs: number;
  };
  readonly heldOut: HeldOut;
  /** Queries with one plan throughout, which are not run, and those for which the budget had no room. */
  readonly steady: readonly string[];
  readonly unmeasured: readonly string[];
  /** How many combinations of values were planned. */
  readonly settings: number;
  readonly runs: RunBook["counts"];
  readonly failures: readonly FailedQuery[];
}

const DEFAULT_BUDGET_MS = 600_000;
/** The shares of the budget by which planning and training end. Confirming has the rest. */
const [PLANNED_BY, TRAINED_BY] = [0.25, 0.65];
const TRAINING_RUNS = 4;
/** Finds the values of some params under which a workload runs fastest, and confirms them on queries that it held out. */
export async function tune(request: TuneRequest): Promise<TuneReport> {
  const model = await variantFor(request);
  const grids = gridsOf(request.vary, model);
  warnOfUnread(grids[0]?.axes ?? [], request);
  const { budgetMs = DEFAULT_BUDGET_MS, run, saving, onProgress } = request;
  const entries = await eachQuery(
    request,
    [model.planner],
    "planning",
    (query) => new QueryPlans(query, model, run.engine.target),
  );
  const start = performance.now();
  const at = (share: number): number => start + share * budgetMs;
  const signal = AbortSignal.any([
    AbortSignal.timeout(budgetMs),
    ...(request.signal ? [request.signal] : []),
  ]);
  const session = new Session(run, signal);
  const book = new RunBook(session);

  const queries = distinct(succeeded(entries));
  const grid = await mapPlans(
    queries,
    grids,
    { enough: at(PLANNED_BY), deadline: at(1) },
    { onProgress, signal },
  );
  const varying = queries.filter((each) => grid && plansAt(each, grid.points).length > 1);
  // Every third by weight, so that both parts have heavy queries, and plans that can change.
  const heaviest = varying.toSorted((a, b) => b.count - a.count);
  const held = heaviest.filter((_, i) => i % 3 === 1);
  const trained = heaviest.filter((each) => !held.includes(each));
  const training = new Training(grid ?? (grids[0] as Grid), book);

  let heldOut = unchanged(held);
  // A grid that the budget left coarse may have missed plans.
  const isMapped =
    grid !== undefined && queries.length > 0 && !signal.aborted && (grid === grids.at(-1) || isFine(grid));
  let outcome: Outcome = isMapped && held.length === 0 ? "too few" : "unfinished";
  let choice: Choice | undefined;
  try {
    if (grid && held.length > 0) {
      if (saving)
        await book.resume(
          saving,
          varying.map(({ query }) => query),
          request,
        );
      const { timeoutMs } = session.limits;
      await training.run(trained, { runs: TRAINING_RUNS, timeoutMs, until: at(TRAINED_BY), onProgress });
      choice = training.measured.length > 0 ? choose(grid, training, model) : undefined;
    }
    if (choice && !(choice.leastMs * SURELY_BETTER < training.present)) outcome = "good already";
    else if (choice) {
      heldOut = await confirm(held, choice.settings, session, book, { runs: run.runs ?? 7, onProgress });
      outcome = heldOut.verdict === "b" ? "improved" : "unconfirmed";
    }
  } catch (error) {
    if (!(error instanceof EngineError) || !session.ended) throw error;
  } finally {
    await book.save();
  }

  const broken = trained.flatMap(({ query, sql }) => {
    const { error } = book.runsOf(sql[0] as string);
    return error === undefined ? [] : { query: query.name, error: new CostcError(error) };
  });
  const names = (all: readonly QueryPlans[]): string[] => all.map(({ query }) => query.name);
  const unmeasured = names(trained.filter((each) => !training.measured.includes(each))).filter(
    (name) => !broken.some(({ query }) => query === name),
  );
  // What was left out might have shown a gain.
  if (outcome === "good already" && (unmeasured.length > 0 || !isMapped)) outcome = "unfinished";
  const lost = session.ended?.failure === "lost" ? session.ended.message : undefined;
  const reason = request.signal?.aborted
    ? "it was interrupted"
    : (lost ??
      (queries.length === 0 || (broken.length > 0 && broken.length === trained.length)
        ? "every query failed"
        : "the budget ran out"));
  return {
    model,
    engine: run.engine.description,
    outcome,
    stopped: outcome === "unfinished" ? reason : undefined,
    params: (choice?.params ?? []).map((param) => ({
      ...param,
      after: outcome === "improved" ? param.best : param.before,
    })),
    training: {
      queries: names(training.measured),
      plans: training.measured.reduce((n, each) => n + plansAt(each, grid?.points ?? []).length, 0),
      beforeMs: training.present,
      bestMs: choice?.bestMs ?? training.present,
    },
    heldOut,
    steady: grid ? names(queries.filter((each) => !varying.includes(each))) : [],
    unmeasured,
    settings: grid?.size ?? 0,
    runs: book.counts,
    failures: [...entries.filter(failed), ...broken],
  };
}

/** One query must not be both trained on and held out. One that never runs has no say. */
function distinct(queries: readonly QueryPlans[]): QueryPlans[] {
  const first = new Map<string, QueryPlans>();
  for (const each of queries) {
    const twin = first.get(each.sql[0] as string);
    if (twin) twin.count += each.count;
    else first.set(each.sql[0] as string, each);
  }
  return [...first.values()].filter(({ count }) => count > 0);
}
