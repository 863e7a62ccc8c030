import type { LocalEngine } from "../backends/duckdb/driver/index.js";
import { counterparts } from "../catalog/reconcile.js";
import type { Schema } from "../catalog/schema/index.js";
import { CostcError } from "../runtime/errors.js";
import { EngineError, isRefusal } from "./engine.js";
import type { Data, FileTable } from "./files.js";

/** What a schema declares of the data's files, under their names. A database has its own types. */
export function declaredFor(data: Data, schema: Schema): Schema {
  if (data.kind === "database") return [];
  return [...counterparts(data.tables, schema, { complete: true })].map(([{ name, schema }, table]) => ({
    ...table,
    name,
    schema,
  }));
}

/** DuckDB over some of the data's tables, or over all of a database. It is loaded only now. */
export async function openPart(
  data: Data,
  tables: readonly FileTable[],
  schema: Schema,
  signal: AbortSignal | undefined,
): Promise<LocalEngine> {
  const { openForAnalysis } = await import("../backends/duckdb/driver/index.js");
  const part = data.kind === "files" ? { ...data, tables: [...new Set(tables)] } : data;
  return openForAnalysis(part, declaredFor(data, schema), () => {}, signal);
}

/** The first line of why some data cannot be read. Any other error, such as a cancellation, is thrown again. */
export function whyUnreadable(error: unknown): string {
  if (!(error instanceof CostcError) || (error instanceof EngineError && !isRefusal(error))) throw error;
  return error.message.split("\n")[0] ?? "";
}
