import { Project } from "ts-morph";
import { emitFiles, type EmitOptions } from "../emit/index.js";
import type { Model } from "../ir/declarations.js";
import type { GeneratedFile } from "./output.js";

/** A model's files as valid TypeScript, not yet formatted. */
export function emitModel(model: Model, options: EmitOptions): GeneratedFile[] {
  const project = new Project({ useInMemoryFileSystem: true, skipLoadingLibFiles: true });
  return emitFiles(model, options).map(({ path, source, statements }) => ({
    path,
    source,
    text: project.createSourceFile(path, { statements: [...statements] }).getFullText(),
  }));
}
