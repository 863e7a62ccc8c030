import { randomUUID } from "node:crypto";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type DuckDBConnection, DuckDBInstance, type DuckDBValue } from "@duckdb/node-api";
import { canonicalType } from "../../../runtime/algebra/spellings.js";
import { CostcError } from "../../../runtime/errors.js";
import {
  type Cell,
  EngineError,
  type Mode,
  type ProfileOptions,
  type Result,
  type RunOptions,
  type Settings,
  unlessRefused,
} from "../../../engines/engine.js";
import { refusedSetting, unknownSetting } from "../../../engines/settings.js";
import { named, nameOf } from "../../../catalog/names.js";
import { identifier, string } from "./quote.js";
import { REORDERING } from "../target.js";

const DISABLED: Readonly<Record<Mode, readonly string[]>> = {
  optimized: [],
  pinned: REORDERING,
  written: [],
};
// Without its join order's estimates, DuckDB takes a build side for as large as its table, and compresses even a small
// one's columns on both sides of the join. A plan without joins keeps compression, which speeds up grouping.
const DISABLED_FOR_PINNED_JOINS = ["compressed_materialization"];
const DISABLED_FOR_TRUE_ROWS = ["join_filter_pushdown", "statistics_propagation"];

/** An interrupt that comes before DuckDB has started the statement is lost, so it is repeated. */
const INTERRUPT_EVERY_MS = 20;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** One connection, on which statements take turns, each under its own mode, signal and time-out. */
export class Session {
  private queue: Promise<unknown> = Promise.resolve();
  private settings = settingsFor("", {});
  /** The settings of the last statement that are to be put back. */
  private changed: readonly string[] = [];
  private closed = false;
  /** Given a statement that names something unknown. If it says that it has mended that, the statement runs again. */
  mend: ((sql: string, connection: DuckDBConnection) => Promise<boolean>) | undefined;

  private constructor(
    private readonly instance: DuckDBInstance,
    private readonly connection: DuckDBConnection,
  ) {}

  /** A database file is opened read-only; without one, the database is in memory. */
  static async open(file: string | undefined, config: Readonly<Record<string, string>>): Promise<Session> {
    try {
      const instance = await DuckDBInstance.create(file ?? ":memory:", {
        autoinstall_known_extensions: "false",
        // By default DuckDB spills beside the user's data.
        temp_directory: join(tmpdir(), `costc-${randomUUID()}`),
        ...(file === undefined ? {} : { access_mode: "READ_ONLY" }),
        ...config,
      });
      return new Session(instance, await instance.connect());
    } catch (cause) {
      throw new CostcError(`cannot open ${file ?? "DuckDB"}: ${(cause as Error).message}`);
    }
  }

  use<T>(
    sql: string,
    options: ProfileOptions,
    work: (connection: DuckDBConnection) => Promise<T>,
  ): Promise<T> {
    const mended = (connection: DuckDBConnection): Promise<T> =>
      work(connection).catch(async (error: Error) => {
        if (/(Catalog|Binder) Error/.test(error.message) && (await this.mend?.(sql, connection)))
          return work(connection);
        throw error;
      });
    const turn = this.queue.then(() => this.guarded(settingsFor(sql, options), options, mended));
    this.queue = turn.catch(() => undefined);
    return turn;
  }

  async execute(sql: string, options: ProfileOptions = {}): Promise<void> {
    await this.use(sql, options, (connection) => connection.run(sql));
  }

  query(sql: string, options: ProfileOptions = {}): Promise<Result> {
    return this.use(sql, options, async (connection) => {
      const reader = await connection.runAndReadAll(sql);
      const types = reader.columnTypes();
      return {
        columns: reader.columnNames().map((name, at) => ({ name, type: canonicalType(String(types[at])) })),
        rows: reader.getRows().map((row) => row.map(toCell)),
      };
    });
  }

  /** Rows as objects, lists as arrays, big integers as text. The caller vouches for their shape. */
  records<T>(sql: string, options: ProfileOptions = {}): Promise<T[]> {
    return this.use(
      sql,
      options,
      async (connection) => (await connection.runAndReadAll(sql)).getRowObjectsJson() as T[],
    );
  }

  /** What a query would return, without running it. */
  async columns(sql: string, options: ProfileOptions = {}): Promise<Result["columns"]> {
    const rows = await this.records<{ column_name: string; column_type: string }>(`DESCRIBE ${sql}`, options);
    return rows.map((row) => ({ name: row.column_name, type: canonicalType(row.column_type) }));
  }

  /** Each is set and put back, since some settings cannot be undone. */
  async checkSettings(settings: Settings, { signal }: RunOptions = {}): Promise<void> {
    const known = await this.records<{ name: string }>(
      "SELECT unnest([name] || aliases) AS name FROM duckdb_settings()",
      { signal },
    );
    for (const [name, value] of Object.entries(settings)) {
      if (!named(known, name)) throw unknownSetting("DuckDB", name, known.map(nameOf));
      const tried = this.execute("SELECT 1", { signal, settings: { [name]: value } });
      await unlessRefused(
        tried.then(() => this.execute("SELECT 1", { signal })),
        (cause) => {
          throw refusedSetting(name, value, cause);
        },
      );
    }
  }

  async close(): Promise<void> {
    if (this.closed) return;
    this.closed = true;
    const interrupting = setInterval(() => this.connection.interrupt(), INTERRUPT_EVERY_MS);
    await this.queue;
    clearInterval(interrupting);
    this.connection.closeSync();
    this.instance.closeSync();
  }

  private async guarded<T>(
    settings: string,
    options: ProfileOptions,
    work: (connection: DuckDBConnection) => Promise<T>,
  ): Promise<T> {
    const { signal, timeoutMs } = options;
    if (this.closed) throw new EngineError("lost", "DuckDB is closed");
    if (signal?.aborted) throw new EngineError("cancelled", "cancelled");
    let stopped: EngineError | undefined;
    let interrupting: NodeJS.Timeout | undefined;
    const stop = (reason: EngineError): void => {
      stopped ??= reason;
      interrupting ??= setInterval(() => this.connection.interrupt(), INTERRUPT_EVERY_MS);
      this.connection.interrupt();
    };
    const cancel = (): void => stop(new EngineError("cancelled", "cancelled"));
    const expire = (ms: number): void => stop(new EngineError("timeout", `timed out after ${ms / 1000} s`));
    const timer =
      timeoutMs && timeoutMs <= LONGEST_TIMER_MS ? setTimeout(expire, timeoutMs, timeoutMs) : undefined;
    signal?.addEventListener("abort", cancel);
    try {
      await this.configure(settings, Object.keys(options.settings ?? {}));
      const result = await work(this.connection);
      if (stopped) throw stopped;
      return result;
    } catch (cause) {
      const { message } = cause as Error;
      throw (
        stopped ?? new EngineError(/database has been invalidated/.test(message) ? "lost" : "failed", message)
      );
    } finally {
      clearTimeout(timer);
      clearInterval(interrupting);
      signal?.removeEventListener("abort", cancel);
    }
  }

  private async configure(settings: string, names: readonly string[]): Promise<void> {
    if (settings === this.settings) return;
    this.settings = ""; // Unknown, should the statement be interrupted.
    const resets = this.changed.map((name) => `RESET ${identifier(name)}; `);
    this.changed = names;
    await this.connection.run(resets.join("") + settings);
    this.settings = settings;
  }
}

function settingsFor(sql: string, { mode = "optimized", trueRows, settings = {} }: ProfileOptions): string {
  const disabled = [...DISABLED[mode], ...(trueRows ? DISABLED_FOR_TRUE_ROWS : [])];
  if (mode === "pinned" && /\bJOIN\b/.test(sql)) disabled.push(...DISABLED_FOR_PINNED_JOINS);
  const all = {
    enable_optimizer: String(mode !== "written"),
    ...settings,
    disabled_optimizers: [...disabled, settings.disabled_optimizers ?? []].flat().join(","),
  };
  return Object.entries(all)
    .map(([name, value]) => `SET ${identifier(name)} = ${string(value)}`)
    .join("; ");
}

function toCell(value: DuckDBValue): Cell {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  return typeof value === "object" && value !== null ? String(value) : value;
}
