import { resolve } from "node:path";
import { checkModel } from "../check/index.js";
import { CompileError, type Diagnostic } from "../diagnostics.js";
import { applyChanges, changesFor } from "./output.js";
import { emitStandardLibrary } from "./standard.js";
import { emitModel } from "./typescript.js";

export interface CompileOptions {
  /** The folder for the generated files. */
  readonly out: string;
  /** Only finds out what is stale, and writes nothing. */
  readonly check?: boolean | undefined;
  /** Replaces generated files even if they were edited. */
  readonly force?: boolean | undefined;
  /** Hears of every file that the model is made of, even when it has errors. */
  readonly onSources?: (paths: readonly string[]) => void;
}

export interface CompileResult {
  /** Relative to `out`. Files that were current are left alone. */
  readonly written: readonly string[];
  readonly removed: readonly string[];
  /** The new names of files that version 0.1 generated. They may have been edited, which it did not record. */
  readonly backups: readonly string[];
  readonly warnings: readonly Diagnostic[];
}

/**
 * Generates a model's planner: `planner.ts`, and a module for each of its own files. The model `std` is the
 * whole standard library. On errors it throws a `CompileError`, and leaves the folder as it was.
 */
export async function compile(model: string, options: CompileOptions): Promise<CompileResult> {
  const outDir = resolve(options.out);
  const checked = model === "std" ? undefined : checkModel(model);
  options.onSources?.(checked?.files.map(({ source }) => source.path) ?? []);
  if (checked && !checked.model) throw new CompileError(checked.diagnostics);
  const changes = await changesFor(
    outDir,
    checked?.model ? emitModel(checked.model, { outDir }) : emitStandardLibrary(outDir),
  );
  if (!options.check) applyChanges(outDir, changes, options.force ?? false);
  return {
    written: changes.write.map(({ path }) => path),
    removed: changes.remove,
    backups: options.force ? [] : changes.setAside.map(([, backup]) => backup),
    warnings: checked?.diagnostics ?? [],
  };
}
