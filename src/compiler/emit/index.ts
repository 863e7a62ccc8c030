import type { Model, Module } from "../ir/declarations.js";
import { Bounds } from "./bounds.js";
import { OutputFile, type Statement } from "./file.js";
import { inlinedJoinStatements } from "./inlined-joins.js";
import { Layout, type LayoutOptions } from "./layout.js";
import { moduleStatements } from "./module.js";
import { Names } from "./names.js";
import { plannerStatements } from "./planner.js";
import { Wiring } from "./wiring.js";

export interface EmittedFile {
  /** Relative to the output folder, with forward slashes. */
  readonly path: string;
  /** The `.cost` file that it comes from. */
  readonly source: string;
  readonly statements: readonly Statement[];
}

export interface EmitOptions extends LayoutOptions {
  /** Which modules to emit, of those that the layout generates. By default, all. */
  readonly only?: (module: Module) => boolean;
  /** `false` for a library, which has no planner. */
  readonly planner?: boolean;
}

/** One TypeScript module for each of the user's files, and the model's planner. The same on every run. */
export function emitFiles(model: Model, options: EmitOptions): EmittedFile[] {
  const layout = new Layout(model, options);
  const names = new Names(model);
  const emit = (
    path: string,
    source: Module,
    module: Module | undefined,
    of: (file: OutputFile) => Statement[],
  ): EmittedFile => {
    const file = new OutputFile(path, module, names, layout);
    const body = of(file);
    return {
      path,
      source: layout.fileName(source),
      statements: [...file.imports(JSON.stringify(body)), ...body],
    };
  };
  const modules = model.modules.filter(
    (module) => layout.isGenerated(module) && (options.only?.(module) ?? true),
  );
  const files = modules.map((module) =>
    emit(layout.pathOf(module), module, module, (file) => moduleStatements(module, file)),
  );
  if (options.planner === false) return files;
  const wiring = new Wiring(model);
  const bounds = new Bounds(wiring);
  if (bounds.inlinesJoins)
    files.push(
      emit(layout.inlinedPath, model.entry, undefined, (file) => inlinedJoinStatements(wiring, file)),
    );
  return [
    ...files,
    emit(layout.plannerPath, model.entry, undefined, (file) => plannerStatements(wiring, bounds, file)),
  ];
}
