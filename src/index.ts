// `costc`: what the commands do, for programs.

import type { CompileOptions, CompileResult } from "./compiler/build/index.js";

export { parseCatalog, readCatalog, toCatalog } from "./catalog/index.js";
export { loadModel, type LoadOptions } from "./compiler/load/index.js";
export { loadTables } from "./engines/index.js";
export * from "./lab/index.js";
export { CostcError } from "./runtime/errors.js";
export { bindQuery, writeSql } from "./sql/index.js";
export type { CompileOptions, CompileResult };

/** Generates a model's planner into a folder, as `costc build` does. */
export async function compile(model: string, options: CompileOptions): Promise<CompileResult> {
  // The generator takes most of a second to load.
  return (await import("./compiler/build/index.js")).compile(model, options);
}
