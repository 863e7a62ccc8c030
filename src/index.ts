// `costc`: what the commands do, for programs.

import type { CompileOptions, CompileResult } from "./compiler/build/index.js";
import type { Counterexample, Rival, Verdict, VerifyOptions } from "./verify/index.js";

export { checkCatalog, parseCatalog, readCatalog, toCatalog } from "./catalog/index.js";
export { loadModel, type LoadOptions } from "./compiler/load/index.js";
export { loadTables } from "./engines/tables.js";
export { withSamples } from "./engines/samples.js";
export * from "./lab/index.js";
export { CostcError } from "./runtime/errors.js";
export { fromJson, type JsonOf, toJson } from "./runtime/json.js";
export { bindQuery, writeSql } from "./sql/index.js";
export type { CompileOptions, CompileResult, Counterexample, Rival, Verdict, VerifyOptions };

// The compiler takes most of a second to load, so these two wait until they are called.

/** Generates a model's planner into a folder, as `costc build` does. */
export async function compile(model: string, options: CompileOptions): Promise<CompileResult> {
  return (await import("./compiler/build/index.js")).compile(model, options);
}

/** Tests each rule of a model by execution, as `costc verify` does. */
export async function verify(model: string, options?: VerifyOptions): Promise<readonly Verdict[]> {
  return (await import("./verify/index.js")).verify(model, options);
}
