import { createHash } from "node:crypto";
import { checkModel } from "../check/index.js";
import { CompileError } from "../diagnostics.js";
import { checksumOf, standardModules } from "../resolve/sources.js";
import type { GeneratedFile } from "./output.js";
import { emitModel } from "./typescript.js";

/** The standard library: a module for each file, a planner for each shipped model, and an index of both. */
export function emitStandardLibrary(outDir: string): GeneratedFile[] {
  const ids = standardModules();
  const models = ids.filter((id) => id.startsWith("std/models/"));
  const files = ids.flatMap((id) => {
    const planner = models.includes(id);
    const { model, diagnostics } = checkModel(id, { library: !planner });
    if (!model) throw new CompileError(diagnostics);
    return emitModel(model, { outDir, standard: true, planner, only: (module) => module === model.entry });
  });
  const digest = files.reduce((hash, { text }) => hash.update(text), createHash("sha256")).digest("hex");
  const table = (keys: readonly string[], suffix: string, exports: string): string =>
    `new Map<string, () => Promise<${exports}>>([${keys.map((id) => `["${id}", () => import("./${id}${suffix}.js")]`).join()}])`;
  const text = [
    'import type { Planner } from "costc/runtime";',
    "/** It changes with the library and with the code generator, and so outdates cached builds. */\n" +
      `export const digest = "${digest.slice(0, 16)}";`,
    `/** Of the files that it was generated from. */\nexport const checksum = ${checksumOf(ids)};`,
    `export const modules = ${table(ids, "", "object")};`,
    `export const planners = ${table(models, "/planner", "{ readonly planner: Planner }")};`,
  ].join("\n\n");
  return [...files, { path: "index.ts", source: "the standard library", text }];
}
