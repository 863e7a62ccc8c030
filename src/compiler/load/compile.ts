import { dirname } from "node:path";
import { type CheckResult, checkModel } from "../check/index.js";
import { CompileError, formatDiagnostics } from "../diagnostics.js";
import { emitFiles } from "../emit/index.js";
import type { LayoutOptions } from "../emit/layout.js";
import { bundle } from "./bundle.js";
import { type Compiled, digestOf } from "./cache.js";
import { print } from "./print.js";

export function compileInMemory(entry: string): Promise<Compiled> {
  return compileChecked(checkModel(entry));
}

export async function compileChecked(
  { model, diagnostics, files: checked }: CheckResult,
  traced?: LayoutOptions["traced"],
): Promise<Compiled> {
  if (!model) throw new CompileError(diagnostics);
  const outDir = dirname(model.entry.path);
  const emitted = emitFiles(model, { outDir, placesFrom: process.cwd(), traced });
  const files = Object.fromEntries(emitted.map(({ path, statements }) => [path, print(statements)]));
  const externs = model.modules.flatMap(({ declarations }) =>
    declarations.flatMap((each) =>
      each.kind === "function" && each.body.kind === "extern" ? each.body.path : [],
    ),
  );
  const own = checked.map(({ source }) => source).filter(({ standard }) => !standard);
  return {
    output: externs.length > 0 ? { files } : await bundle(files, outDir),
    // A traced copy numbers the library's expressions too.
    sources: (traced ? checked.map(({ source }) => source) : own).map(({ path, text }) => [
      path,
      digestOf(text),
    ]),
    imports: own.flatMap(({ path, imports }) =>
      imports.map(({ specifier, source }) => [specifier, dirname(path), source.path] as const),
    ),
    externs,
    warnings: diagnostics.length > 0 ? formatDiagnostics(diagnostics) : "",
  };
}
