import type { Diagnostic } from "../diagnostics.js";
import type { Model } from "../ir/declarations.js";
import { checkClashes } from "../model/clashes.js";
import { checkComplete } from "../model/completeness.js";
import { checkWholeComponents } from "../model/components.js";
import { Composition } from "../model/composition.js";
import { checkExterns } from "../model/externs.js";
import { checkOverrides } from "../model/overrides.js";
import { checkProperties } from "../model/properties.js";
import { checkDefinitionCycles, checkPurity } from "../model/purity.js";
import { checkTermination } from "../model/termination.js";
import { checkUnused } from "../model/unused.js";
import { loadSources, type Source } from "../resolve/imports.js";
import type { ReadFile } from "../resolve/sources.js";
import { readSnapshot, restore, type Snapshot } from "../snapshot/index.js";
import type { Context } from "./context.js";
import { checkModule } from "./module.js";

export interface CheckOptions {
  /** The text of a file by its absolute path; `undefined` leaves it to the disk. */
  readonly readFile?: ReadFile | undefined;
  /** Skips the checks that only a whole model can pass. `"detect"` does so if no objective is in sight. */
  readonly library?: boolean | "detect" | undefined;
}

export interface CheckResult {
  /** Only when there are no errors. */
  readonly model: Model | undefined;
  /** In the order of the files, then of the text. */
  readonly diagnostics: readonly Diagnostic[];
  readonly isLibrary: boolean;
  /** Every file that was read, the entry last, errors or not. */
  readonly files: readonly CheckedFile[];
}

export interface CheckedFile {
  readonly source: Source;
  readonly context: Context;
}

const standardFiles = new Map<string, Context>();

/**
 * Checks a file with all that it imports. `entry` is a path, a standard module or a shipped model's name.
 * Throws a `CostcError` only if the entry itself cannot be read.
 */
export function checkModel(entry: string, options: CheckOptions = {}): CheckResult {
  const contexts = new Map<Source, Context>();
  // An editor, which gives the files' texts, also wants every use of a name, and snapshots leave those out.
  const snapshotOf = options.readFile ? undefined : readSnapshot;
  for (const source of loadSources(
    entry,
    options.readFile,
    (file, text) => snapshotOf?.(file, text)?.imports,
  )) {
    const imports = source.imports.flatMap((each) => contexts.get(each.source) ?? []);
    contexts.set(source, checkOnce(source, imports, snapshotOf?.(source, source.text)));
  }
  const files = [...contexts].map(([source, context]) => ({ source, context }));
  const modules = files.map(({ context }) => context.module);
  const last = modules.reduce((_, module) => module);

  const model = new Composition([...contexts.values()]);
  const isLibrary =
    options.library === "detect" ? model.all("objective").length === 0 : options.library === true;
  checkClashes(model);
  checkOverrides(model);
  checkWholeComponents(model);
  checkExterns(model);
  checkPurity(model);
  checkDefinitionCycles(model);
  checkTermination(model);
  if (!isLibrary) checkComplete(model, last);
  const collect = (): Diagnostic[] => [
    ...files.flatMap(({ context }) => context.diagnostics),
    ...model.diagnostics,
  ];
  // After another mistake, a clause that provides a property may be missing.
  if (!isLibrary && collect().every(({ severity }) => severity !== "error")) checkProperties(model);
  const isSound = collect().every(({ severity }) => severity !== "error");
  // A mistake often hides a name's only use.
  if (isSound) checkUnused(model, isLibrary);

  const order = new Map(modules.map(({ path }, index) => [path, index]));
  const diagnostics = collect().sort(
    (a, b) => (order.get(a.path) ?? 0) - (order.get(b.path) ?? 0) || a.span.start - b.span.start,
  );
  return {
    model: isSound ? { entry: last, modules, removed: model.removed } : undefined,
    diagnostics,
    isLibrary,
    files,
  };
}

/** A standard file is checked again only when it, or a file that it imports, has changed. */
function checkOnce(source: Source, imports: readonly Context[], snapshot: Snapshot | undefined): Context {
  const known = standardFiles.get(source.path);
  const isFresh =
    known?.module.text === source.text &&
    known.imports.length === imports.length &&
    known.imports.every((each, index) => each === imports[index]);
  if (known && isFresh) return known;
  const context = (snapshot && restore(snapshot, source, imports)) ?? checkModule(source, imports);
  if (source.standard) standardFiles.set(source.path, context);
  return context;
}
