import { serverAt } from "../backends/index.js";
import { readListed } from "../catalog/index.js";
import type { Engine, LocalData } from "./engine.js";

export interface DataOptions extends LocalData {
  /** A server's URL, such as `postgres://host/database`, in place of local data; or `pglite`, loaded with it. */
  readonly engine?: string | undefined;
}

export interface EngineOptions extends DataOptions {
  /** Copies Parquet and CSV files into DuckDB's own tables, so that timings leave out their decoding. */
  readonly inMemory?: boolean | undefined;
  /** A catalog file, which may say in which schema each file's table lies. */
  readonly catalog?: string | undefined;
}

/** The server that `engine` names, or else DuckDB over `data`, or empty. Only the one that is needed is loaded. */
export async function openEngine(options: EngineOptions = {}): Promise<Engine> {
  if (options.engine !== undefined) return serverAt(options.engine).open(options.engine, options);
  const { openDuckDb } = await import("../backends/duckdb/driver/index.js");
  return openDuckDb({
    ...options,
    listed: options.catalog ? readListed(options.catalog).contents : undefined,
  });
}

export function loadsData(engine: string | undefined): boolean {
  return engine !== undefined && serverAt(engine).isEmbedded === true;
}
