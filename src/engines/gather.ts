import { join } from "node:path";
import type { Contents, TableEntry } from "../catalog/file.js";
import { selectTables, tableLike, wholeName } from "../catalog/lookup.js";
import type { Schema } from "../catalog/schema/index.js";
import { CacheSlot, stampOf } from "./cache.js";
import { declaredFor } from "./local.js";
import type { AnalyzeRequest, Engine } from "./engine.js";
import type { Data, FileTable } from "./files.js";

export interface GatherOptions extends AnalyzeRequest {
  /** `.costc` by default. */
  readonly cache?: string | undefined;
}

interface Findings extends Contents {
  /** Repeated on every use, since they still hold. */
  readonly warnings: readonly string[];
}

/** Statistics of local data. Those of whole tables come from the cache while their files are unchanged. */
export async function gather(data: Data, schema: Schema, options: GatherOptions): Promise<Contents> {
  const declared = declaredFor(data, schema);
  const folder = join(options.cache ?? ".costc", "statistics");
  const whole = !options.columns && !options.partition;

  async function findings(
    part: Data,
    slot: CacheSlot<Findings> | undefined,
    request: AnalyzeRequest,
  ): Promise<Findings> {
    let found = await slot?.read();
    if (!found) {
      const { openForAnalysis } = await import("../backends/duckdb/driver/index.js");
      const warnings: string[] = [];
      const onWarning = (warning: string): void => void warnings.push(warning);
      const engine = await openForAnalysis(part, declared, onWarning, options.signal);
      found = { ...(await surveyAndClose(engine, { ...request, onWarning })), warnings };
      await slot?.write(found);
    }
    for (const warning of found.warnings) options.onWarning?.(warning);
    return found;
  }

  if (data.kind === "database") {
    const slot =
      whole && !options.tables ? new CacheSlot<Findings>(folder, data.path, stampOf(data.files)) : undefined;
    return findings(data, slot, options);
  }
  const tables = selectTables(data.tables, options.tables, `${data.path} has no table`);
  if (!whole) return findings({ ...data, tables }, undefined, options);

  // One table at a time: an interrupted run keeps what it finished.
  const entries: TableEntry[] = [];
  const slotOf = (table: FileTable): CacheSlot<Findings> =>
    new CacheSlot(folder, table.path, wholeName(table) + stampOf(table.files, tableLike(declared, table)));
  for (const [done, table] of tables.entries()) {
    const found = await findings({ ...data, tables: [table] }, slotOf(table), {
      signal: options.signal,
      onProgress: (progress) => options.onProgress?.({ ...progress, done, total: tables.length }),
    });
    entries.push(...found.tables);
  }
  return { tables: entries };
}

/** An engine's tables with their statistics, and what else a catalog holds of it. */
export async function survey(engine: Engine, request: AnalyzeRequest = {}): Promise<Contents> {
  const tables = await engine.analyze(request);
  return { ...(await engine.environment?.(tables, request)), tables };
}

export async function surveyAndClose(engine: Engine, request: AnalyzeRequest): Promise<Contents> {
  try {
    return await survey(engine, request);
  } finally {
    await engine.close();
  }
}
