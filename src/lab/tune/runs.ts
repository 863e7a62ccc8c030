import { join } from "node:path";
import { CacheSlot, hash } from "../../engines/cache.js";
import { EngineError } from "../../engines/engine.js";
import { findData } from "../../engines/files.js";
import { operatorsOf } from "../../sql/columns.js";
import { writeSql } from "../../sql/index.js";
import type { Session } from "../session.js";
import type { BoundQuery, Workload } from "../workload.js";

/** Where runs are kept from one `tune` to the next. */
export interface Saving {
  readonly folder: string;
  /** The path of the local data. Without it, the engine is a server. */
  readonly data?: string | undefined;
  /** Whatever else makes times differ, such as the server's URL. Only a hash of it is kept. */
  readonly setup: string;
  /** Starts anew, and replaces what was saved. */
  readonly fresh?: boolean | undefined;
}

/** What is known of one statement. */
export interface Runs {
  readonly ms: number[];
  /** It was stopped after so long, and has never finished. */
  cutAtMs?: number;
  error?: string;
}

interface Saved {
  readonly since: number;
  readonly runs: Record<string, Runs>;
  /** For two statements: how their rows differ, or "" if they do not. */
  readonly differences: Record<string, string>;
}

/** A server's rows may change without their count doing so. */
const SERVER_RUNS_LAST_MS = 24 * 3.6e6;
const SAVE_EVERY_MS = 2_000;

/** Times statements, and does not repeat a run that an earlier job has saved. */
export class RunBook {
  /** How many runs this job made, and how many it took from earlier ones. */
  readonly counts = { made: 0, reused: 0 };
  private saved: Saved = { since: Date.now(), runs: {}, differences: {} };
  private slot: CacheSlot<Saved> | undefined;
  private lastSave = performance.now();
  private readonly reusable = new Map<Runs, number>();

  constructor(private readonly session: Session) {}

  async resume(
    { folder, data, setup, fresh }: Saving,
    queries: readonly BoundQuery[],
    workload: Workload,
  ): Promise<void> {
    const stamp = JSON.stringify([
      this.session.engine.description,
      workload.catalog.settings,
      data === undefined ? await this.tablesOf(queries) : findData(data),
    ]);
    this.slot = new CacheSlot(join(folder, "runs"), hash(setup), stamp);
    const found = fresh ? undefined : await this.slot.read();
    if (!found || (data === undefined && Date.now() - found.since > SERVER_RUNS_LAST_MS)) return;
    this.saved = found;
    for (const runs of Object.values(found.runs)) {
      this.reusable.set(runs, runs.ms.length);
      // What failed may have done so for a passing reason.
      delete runs.error;
    }
  }

  /** The rows and the indexes of each table that the queries read. One that cannot be counted has its estimate. */
  private async tablesOf(queries: readonly BoundQuery[]): Promise<unknown> {
    const { engine, limits } = this.session;
    const tables = new Map<string, unknown>();
    for (const { bound } of queries) {
      for (const scan of operatorsOf(bound.root)) {
        if (scan.kind !== "Scan") continue;
        const root = { ...scan, alias: undefined, reads: [] };
        const sql = writeSql({ ...bound, root, output: [], order: [] }, { target: engine.target });
        if (tables.has(sql)) continue;
        const counted = await this.session.attempt(() =>
          engine.query(`SELECT count(*) FROM (\n${sql}\n) AS counted`, limits),
        );
        tables.set(sql, [counted?.rows ?? scan.table.rows, scan.table.indexes.map(({ name }) => name)]);
      }
    }
    return [...tables].sort(([a], [b]) => (a < b ? -1 : 1));
  }

  /** Statements that take turns have a `series` of their own, so that each is timed beside its rival. */
  runsOf(sql: string, series = ""): Runs {
    return (this.saved.runs[hash(`${series}\n${sql}`)] ??= { ms: [] });
  }

  /** Makes a statement's `nth` run, from 1, unless that is saved or cannot finish within `limitMs`. */
  async run(sql: string, nth: number, limitMs: number, series = ""): Promise<void> {
    const runs = this.runsOf(sql, series);
    if (nth <= (this.reusable.get(runs) ?? 0)) this.counts.reused++;
    if (runs.ms.length >= nth || runs.error !== undefined || (runs.cutAtMs ?? 0) >= limitMs) return;
    const { session } = this;
    try {
      runs.ms.push(
        await session.use((engine) => engine.time(sql, { ...session.pinned, timeoutMs: limitMs })),
      );
      delete runs.cutAtMs;
    } catch (error) {
      if (!(error instanceof EngineError) || session.ended) throw error;
      if (error.failure !== "timeout") runs.error = error.message;
      else if (runs.ms.length > 0) runs.ms.push(limitMs);
      else runs.cutAtMs = limitMs;
    }
    this.counts.made++;
    if (performance.now() - this.lastSave > SAVE_EVERY_MS) await this.save();
  }

  async difference(
    a: string,
    b: string,
    compare: () => Promise<string | undefined>,
  ): Promise<string | undefined> {
    return (this.saved.differences[hash(`${a}\n${b}`)] ??= (await compare()) ?? "") || undefined;
  }

  async save(): Promise<void> {
    await this.slot?.write(this.saved);
    this.lastSave = performance.now();
  }
}

/** Its fastest run, since other work can only add to a time. One that was cut off counts at its limit. */
export function fastestOf({ ms, cutAtMs, error }: Runs): number {
  if (error !== undefined) return Infinity;
  return ms.length > 0 ? Math.min(...ms) : (cutAtMs ?? Infinity);
}
