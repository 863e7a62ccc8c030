import { existsSync } from "node:fs";
import { EngineError } from "../engines/engine.js";
import type { PhysicalNode, Plan } from "../runtime/physical.js";
import { writeSql } from "../sql/index.js";
import { RowCounter, type ActualRows } from "./actual-rows.js";
import { readCardinalities } from "./cardinalities.js";
import { saveCounts } from "./feedback.js";
import { notRun } from "./not-run.js";
import { type Part, statementWith } from "./scripts.js";
import { Session, type RunSettings } from "./session.js";
import { variantFor } from "./variant.js";
import { type Rewriting, rewritingOf } from "./view/rewrites.js";
import { ruleNamed } from "./view/rules.js";
import type { WhyNot } from "./why/why-not.js";
import type { Working } from "./why/workings.js";
import { eachQuery, type FailedQuery, type Job, succeeded } from "./workload.js";

export interface PlanRequest extends Job {
  readonly why?: boolean | undefined;
  readonly trace?: boolean | undefined;
  /** Rules and operators, of each of which it is asked why the plan does not use it. */
  readonly whyNot?: readonly string[] | undefined;
  /** Keeps what each rule changed. */
  readonly steps?: boolean | undefined;
  /** The path of a file of true row counts, or of a folder of `<query>.json`. */
  readonly cardinalities?: string | undefined;
  /** Runs each plan, and counts the rows of each operator. */
  readonly run?: RunSettings | undefined;
}

export interface PlannedQuery {
  readonly query: string;
  /** As it was written. */
  readonly text: string;
  /** Rewriting and search, without parsing. */
  readonly planningMs: number;
  readonly plan: Plan;
  /** One statement that keeps the plan's join tree. */
  sql(): string;
  /** Set for a query of a script. `statement` then gives its whole statement, with the settings that the plan needs. */
  readonly part?: Part | undefined;
  statement(): string;
  readonly run?: PlanRun;
  /** With `why`: each node's formulas, followed into their functions. */
  readonly workings?: ReadonlyMap<PhysicalNode, readonly Working[]> | undefined;
  readonly whyNot?: readonly WhyNot[] | undefined;
  /** With `steps`. */
  readonly rewriting?: Rewriting | undefined;
}

export interface PlanRun {
  /** Missing if the plan ran out of time; `actualRows` then has the operators that did not. */
  readonly ms: number | undefined;
  readonly actualRows: ActualRows;
  /** Where the engine did not follow the plan. */
  readonly departures: readonly string[];
  /** The names of other operators that the engine did not run as such. */
  readonly notRun: readonly string[];
}

/** Plans each query. */
export async function plan(request: PlanRequest): Promise<(PlannedQuery | FailedQuery)[]> {
  const savesTo = request.run && request.feedback;
  // A file that cannot be written is refused before the work, not after it.
  if (savesTo !== undefined && !existsSync(savesTo)) await saveCounts(savesTo, []);
  const model = await variantFor(request);
  const { planner, variant } = model;
  const session = request.run && new Session(request.run, request.signal);
  const counter = session && new RowCounter(session.engine, session.limits);
  const target = request.target ?? session?.engine.target ?? request.dialect;
  const { why, trace, whyNot = [] } = request;
  for (const name of whyNot) ruleNamed(planner.model, name);
  const explains = why || whyNot.length > 0;
  const explainer = explains ? await (await import("./why/index.js")).explainerOf(model) : undefined;

  const entries = await eachQuery(
    { ...request, keepsVariables: true },
    [planner],
    session ? "running" : "planning",
    async (query): Promise<PlannedQuery> => {
      const cardinalities =
        request.cardinalities === undefined
          ? undefined
          : readCardinalities(request.cardinalities, query, request);
      const options = { ...variant, cardinalities };
      const start = performance.now();
      const timed = planner.plan(query.bound, { ...options, trace });
      const planningMs = performance.now() - start;
      const best = why ? planner.plan(query.bound, { ...options, why, trace }) : timed;
      const planned = {
        query: query.name,
        text: query.sql,
        planningMs,
        plan: best,
        sql: () => writeSql(best.query, { target }),
        part: query.part,
        statement: () =>
          query.part?.query ? statementWith(query.part.query, best.query) : writeSql(best.query, { target }),
        workings: why ? explainer?.workings(query.bound, options, best) : undefined,
        whyNot:
          explainer && whyNot.length > 0
            ? whyNot.map((name) => explainer.whyNot(query.bound, options, name))
            : undefined,
        rewriting: request.steps ? rewritingOf(planner, query.bound, options) : undefined,
      };
      if (!session || !counter) return planned;

      const run = await session.use(async (engine): Promise<PlanRun> => {
        const sql = writeSql(best.query, { target: engine.target });
        const ms = await engine.time(sql, session.pinned).catch((error: unknown) => {
          if (error instanceof EngineError && error.failure === "timeout") return undefined;
          throw error;
        });
        const departures = await session.departures(sql, best);
        const shown = await (engine.explain || ms === undefined
          ? session.attempt(async () => engine.explain?.(sql, session.pinned))
          : session.planShown(sql, session.pinned));
        const others = shown ? notRun(best.root, shown, engine) : [];
        return { ms, departures, notRun: others, actualRows: await counter.count(planner, best) };
      });
      return { ...planned, run };
    },
  );
  if (savesTo !== undefined)
    await saveCounts(
      savesTo,
      succeeded(entries).flatMap(({ run }) => run?.actualRows ?? []),
    );
  return entries;
}
