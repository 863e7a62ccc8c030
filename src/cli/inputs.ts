import { type DialectName, EMBEDDED, serverAt } from "../backends/index.js";
import { openEngine } from "../engines/index.js";
import { loadTables } from "../engines/tables.js";
import { readStandardInput } from "../io/files.js";
import { tablesReadBy } from "../lab/scripts.js";
import type { RunSettings } from "../lab/session.js";
import type { Feedback } from "../lab/variant.js";
import { expand, failed, type QueryText, type Workload } from "../lab/workload.js";
import { UsageError } from "./errors.js";
import type { EngineOptions, TableOptions } from "./options.js";
import { clearProgress, progress, warn } from "./terminal.js";

export const feedback: Feedback = { onWarning: warn, onProgress: progress };

/** Refuses options that name no tables, or, for a command that runs queries, no data. */
export function checkTables({ catalog, data, schema, engine, analyze }: TableOptions, runs: boolean): void {
  if (analyze && (engine === undefined || catalog !== undefined))
    throw new UsageError("--analyze needs --engine, and no --catalog", {
      help: "to update a catalog, run `costc analyze`",
    });
  checkData(data, engine);
  if (data !== undefined || engine !== undefined) return;
  if (runs) throw new UsageError("running queries needs data", { help: "add --data PATH, or --engine URL" });
  if ((catalog ?? schema) === undefined)
    throw new UsageError("no tables are given", { help: "add --catalog FILE, or --data PATH" });
}

/** Refuses local data beside a server, which has its own, and an embedded engine without any. */
function checkData(data: string | undefined, engine: string | undefined): void {
  // Any message about it as a path would show its password.
  if (data?.includes("://")) throw new UsageError("--data takes a path", { help: "give a URL to --engine" });
  if (engine === undefined || (data !== undefined) === (serverAt(engine).isEmbedded ?? false)) return;
  throw data === undefined
    ? new UsageError(`--engine ${engine} needs data to load`, { help: "add --data PATH" })
    : new UsageError("--data and --engine both name the data", { help: "give one of them" });
}

/** The SQL of the engine that holds the data, if the options name any. */
export function engineDialect({ data, engine }: TableOptions): DialectName | undefined {
  return engine !== undefined ? serverAt(engine).dialect : data === undefined ? undefined : EMBEDDED;
}

export async function loadWorkload(
  paths: readonly (string | QueryText)[],
  options: TableOptions,
): Promise<Workload> {
  const stdin: QueryText | undefined = paths.includes("-")
    ? { name: "stdin", file: "<stdin>", sql: await readStandardInput() }
    : undefined;
  const { catalog, data, schema, engine, analyze, define } = options;
  const dialect = options.dialect ?? engineDialect(options);
  const queries = paths.flatMap((path) => expand(path === "-" && stdin ? stdin : path));
  const tables = await loadTables({
    catalog,
    data,
    schema,
    engine,
    analyze,
    dialect,
    mentioned:
      (data ?? engine) === undefined
        ? undefined
        : queries.flatMap((query) =>
            failed(query) ? [] : tablesReadBy(query, { queries, dialect, define }),
          ),
    onWarning: warn,
    onProgress: ({ table, checking, done, total }) =>
      progress(
        `${checking ? "checking the keys of" : engine && data ? "loading" : engine && !analyze ? "reading" : "analyzing"} ${table} (${done + 1} of ${total})`,
      ),
  });
  return { ...feedback, queries, catalog: tables, dialect, define, feedback: options.feedback };
}

/** Does `work` with the engine open. Ctrl-C aborts its signal, so that it can report; a second one exits. */
export async function withEngine<T>(
  { catalog, data, schema, engine: url, inPlace, timeout }: TableOptions & EngineOptions,
  work: (run: RunSettings, signal: AbortSignal) => Promise<T>,
): Promise<T> {
  progress(data === undefined ? "connecting" : `opening ${data}`);
  const engine = await openEngine({ catalog, data, schema, engine: url, inMemory: !inPlace });
  const interrupt = new AbortController();
  const stop = (): void => {
    if (interrupt.signal.aborted) process.exit(130);
    interrupt.abort();
    warn("interrupted; stopping the engine");
    process.exitCode = 1;
  };
  process.on("SIGINT", stop);
  try {
    return await work({ engine, timeoutMs: timeout }, interrupt.signal);
  } finally {
    clearProgress();
    await engine.close();
    process.off("SIGINT", stop);
  }
}
