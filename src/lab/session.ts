import type { DialectName } from "../backends/index.js";
import { type Engine, EngineError, isFinal, type ProfileNode, type RunOptions } from "../engines/engine.js";
import type { Plan } from "../runtime/physical.js";
import { operatorsOf } from "../sql/columns.js";
import { bareQuery, writeSql } from "../sql/index.js";
import type { BoundQuery } from "./workload.js";

export interface RunSettings {
  readonly engine: Engine;
  /** For each execution of a query. */
  readonly timeoutMs?: number | undefined;
}

const DEFAULT_TIMEOUT_MS = 60_000;

/** An engine for the length of one job, which remembers why no more can be run on it. */
export class Session {
  readonly engine: Engine;
  readonly limits: RunOptions & { readonly timeoutMs: number };
  /** The limits, for SQL that was written from a plan. */
  readonly pinned: RunOptions;
  /** Set once the job is cancelled or the connection lost. */
  ended: EngineError | undefined;

  constructor(settings: RunSettings, signal: AbortSignal | undefined) {
    this.engine = settings.engine;
    this.limits = { signal, timeoutMs: settings.timeoutMs ?? DEFAULT_TIMEOUT_MS };
    this.pinned = { ...this.limits, mode: "pinned" };
  }

  async use<T>(work: (engine: Engine) => Promise<T>): Promise<T> {
    if (this.ended) throw this.ended;
    try {
      return await work(this.engine);
    } catch (error) {
      if (isFinal(error)) this.ended = error;
      throw error;
    }
  }

  /** Like `use`, for what is good to know but no reason to fail a query. */
  async attempt<T>(work: (engine: Engine) => Promise<T>): Promise<T | undefined> {
    try {
      return await this.use(work);
    } catch (error) {
      if (error instanceof EngineError) return undefined;
      throw error;
    }
  }

  /** The engine's own plan of a query, with what each operator did if it can say. */
  async planShown(sql: string, options: RunOptions): Promise<ProfileNode | undefined> {
    const profile = await this.attempt(async (engine) =>
      engine.profile?.(sql, { ...options, trueRows: true }),
    );
    return profile?.root ?? this.attempt(async (engine) => engine.explain?.(sql, options));
  }

  async departures(sql: string, plan: Plan): Promise<readonly string[]> {
    const found = await this.attempt(
      async (engine) => (await engine.departures?.(sql, plan, this.pinned)) ?? [],
    );
    return found ?? ["its own account of the plan could not be read"];
  }
}

/** A query with no plan: its own text, unless that is another system's or calls an operator of a model. */
export function unplannedSql({ sql, bound }: BoundQuery, target: DialectName): string {
  const isForeign =
    bound.dialect !== target || operatorsOf(bound.root).some(({ kind }) => kind === "Extension");
  return isForeign ? writeSql(bound, { target }) : bareQuery(sql, target);
}
