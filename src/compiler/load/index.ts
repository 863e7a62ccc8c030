import { createRequire } from "node:module";
import { dirname } from "node:path";
import { compileFunction } from "node:vm";
import { checksum, modules, planners } from "../../../generated/index.js";
import * as runtime from "../../runtime/index.js";
import type { Planner } from "../../runtime/planner.js";
import { checksumOf, locateModel } from "../resolve/sources.js";
import { cached, type Compiled, remember } from "./cache.js";
import type { Tracer } from "./tracer.js";

export interface LoadOptions {
  readonly onWarning?: ((text: string) => void) | undefined;
}

let isLibraryChecked = false;

/** The library's code is generated beforehand, so an edit of its files would be ignored in silence. */
function checkLibrary(): void {
  isLibraryChecked ||= checksumOf(modules.keys()) === checksum;
  if (isLibraryChecked) return;
  throw new runtime.CostcError("a file of the standard library was changed after its code was generated", {
    help: "undo that, and `override` in a model of your own; in a checkout of costc, run `npm run generate` and `npm run bundle`",
  });
}

/** A shipped model by its name, or a `.cost` file, which is compiled on the way through a cache in `.costc/`. */
export async function loadModel(model: string, options: LoadOptions = {}): Promise<Planner> {
  const { id, path } = locateModel(model);
  checkLibrary();
  const shipped = planners.get(id);
  if (shipped) return (await shipped()).planner;
  let compiled = cached(path);
  if (!compiled) {
    compiled = await (await import("./compile.js")).compileInMemory(model);
    await remember(path, compiled);
  }
  const { output, warnings } = compiled;
  if (warnings) options.onWarning?.(warnings);
  return run(output, path);
}

/** The script gets the running copies of the runtime and the library, so that their classes are the same ones. */
export async function run(output: Compiled["output"], path: string, tracer?: Tracer): Promise<Planner> {
  const { code, requires } =
    "code" in output ? output : await (await import("./bundle.js")).bundle(output.files, dirname(path));
  const ours = new Map<string, unknown>([["costc/runtime", runtime]]);
  await Promise.all(
    requires.map(async (name) => ours.set(name, await modules.get(name.slice("costc/".length))?.())),
  );
  const others = createRequire(path);
  const script = { exports: {} as { readonly planner: Planner } };
  const define = compileFunction(code, ["module", "exports", "require", "$trace"], {
    filename: `${path}.js`,
  });
  try {
    define(script, script.exports, (name: string): unknown => ours.get(name) ?? others(name), tracer);
  } catch (error) {
    throw new runtime.CostcError(
      `the code of ${path} or of its extern files failed to load: ${String(error)}`,
    );
  }
  return script.exports.planner;
}
