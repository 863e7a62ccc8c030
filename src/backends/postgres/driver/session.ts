import {
  type Cell,
  EngineError,
  type Result,
  type RunOptions,
  type Settings,
  unlessRefused,
} from "../../../engines/engine.js";
import { canonicalType } from "../../../runtime/algebra/spellings.js";
import { kindOfType, type SqlType } from "../../../runtime/algebra/types.js";
import { string } from "../target.js";
import type { Field, Link, Reply } from "./link.js";

const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** The server ends a statement itself this long after its time-out, should costc no longer be there to ask. */
const GRACE_MS = 2000;

/** One connection, on which statements take turns, each under its own settings, signal and time-out. */
export class Session {
  private queue: Promise<unknown> = Promise.resolve();
  /** Why no more can be run. */
  private ended: EngineError | undefined;
  private stop: ((reason: EngineError) => void) | undefined;
  private readonly libraries: string[] = [];
  private readonly types = new Map<string, SqlType>();

  constructor(readonly link: Link) {}

  /** The caller's own statements, which may write. */
  execute(sql: string, options: RunOptions = {}): Promise<void> {
    return this.inTurn(options, () => this.link.script(sql));
  }

  /**
   * One statement in a read-only transaction, with which its settings end. It is rolled back, which also undoes what
   * the statement itself has set.
   */
  read(sql: string, options: RunOptions = {}, end: "ROLLBACK" | "COMMIT" = "ROLLBACK"): Promise<Reply> {
    const { link } = this;
    const limit = Math.min(LONGEST_TIMER_MS, Math.ceil(options.timeoutMs ?? 0) + GRACE_MS);
    const settings: Settings = {
      DateStyle: "ISO",
      ...(options.timeoutMs && { statement_timeout: String(limit) }),
      ...options.settings,
    };
    // Unlike SET, a query cannot make its transaction writable.
    const calls = Object.entries(settings).map(
      ([name, value]) => `pg_catalog.set_config(${string(name)}, ${string(value)}, true)`,
    );
    return this.inTurn(options, async (proceed) => {
      try {
        await link.script(`BEGIN READ ONLY; SELECT ${calls.join(", ")}`);
        proceed();
        return await link.one(sql);
      } finally {
        // A late interrupt may strike the first attempt. The next statement reports a lost connection.
        await link.script(end).catch(() => link.script("ROLLBACK").catch(() => {}));
      }
    });
  }

  async query(sql: string, options: RunOptions = {}): Promise<Result> {
    const { fields, rows } = await this.read(sql, options);
    const columns = await this.columnsOf(fields, options);
    const readers = columns.map(({ type }) => readerOf(type));
    return {
      columns,
      rows: rows.map((row) =>
        readers.map((read, at) => (typeof row[at] === "string" ? read(row[at]) : null)),
      ),
    };
  }

  /** Rows as objects. The caller vouches for their shape. */
  async records<T>(sql: string, options: RunOptions = {}): Promise<T[]> {
    const { rows } = await this.read(`SELECT pg_catalog.to_json(found) FROM (${sql}) AS found`, options);
    return rows.map(([json]) => JSON.parse(json ?? "") as T);
  }

  /** Loads a library into this session, if the server has it and allows that. */
  async load(library: string, options: RunOptions): Promise<boolean> {
    const loaded = await unlessRefused(this.read(`LOAD ${string(library)}`, options));
    if (loaded) this.libraries.push(library);
    return loaded !== undefined;
  }

  async close(): Promise<void> {
    this.ended = new EngineError("lost", "the connection to PostgreSQL is closed");
    this.stop?.(this.ended);
    await this.queue;
    await this.link.close();
  }

  private async columnsOf(fields: readonly Field[], { signal }: RunOptions): Promise<Result["columns"]> {
    const calls = fields.map(
      (field) => `pg_catalog.format_type(${field.dataTypeID}, ${field.dataTypeModifier})`,
    );
    const unknown = [...new Set(calls)].filter((call) => !this.types.has(call));
    const names =
      unknown.length > 0 ? (await this.read(`SELECT ${unknown.join(", ")}`, { signal })).rows[0] : [];
    for (const [at, call] of unknown.entries()) this.types.set(call, canonicalType(names?.[at] ?? "unknown"));
    return fields.map(({ name }, at) => ({ name, type: this.types.get(calls[at] ?? "") ?? "unknown" }));
  }

  private inTurn<T>(options: RunOptions, work: (proceed: () => void) => Promise<T>): Promise<T> {
    const turn = this.queue.then(() => this.guarded(options, work));
    this.queue = turn.catch(() => undefined);
    return turn;
  }

  /** `proceed` throws if the work has been stopped. */
  private async guarded<T>(
    { signal, timeoutMs }: RunOptions,
    work: (proceed: () => void) => Promise<T>,
  ): Promise<T> {
    const { link } = this;
    let stopped = this.ended ?? (signal?.aborted ? new EngineError("cancelled", "cancelled") : undefined);
    const proceed = (): void => {
      if (stopped) throw stopped;
    };
    proceed();
    const stop = (reason: EngineError): void => {
      if (!stopped) link.interrupt();
      stopped ??= reason;
    };
    const cancel = (): void => stop(new EngineError("cancelled", "cancelled"));
    const expire = (ms: number): void => stop(new EngineError("timeout", `timed out after ${ms / 1000} s`));
    let timer: NodeJS.Timeout | undefined;
    this.stop = stop;
    signal?.addEventListener("abort", cancel);
    try {
      if (await link.wake?.())
        for (const library of this.libraries) await link.script(`LOAD ${string(library)}`);
      if (timeoutMs && timeoutMs <= LONGEST_TIMER_MS) timer = setTimeout(expire, timeoutMs, timeoutMs);
      const result = await work(proceed);
      proceed();
      return result;
    } catch (error) {
      if (error instanceof EngineError && error.failure === "lost") this.ended ??= error;
      throw stopped ?? error;
    } finally {
      clearTimeout(timer);
      this.stop = undefined;
      signal?.removeEventListener("abort", cancel);
    }
  }
}

function readerOf(type: SqlType): (text: string) => Cell {
  switch (kindOfType(type)) {
    case "boolean":
      return (text) => text === "t";
    case "integer":
      return (text) => (Number.isSafeInteger(Number(text)) ? Number(text) : text);
    case "double":
      return Number;
    default:
      return (text) => text;
  }
}
