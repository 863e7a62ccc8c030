import { createRequire } from "node:module";
import { compileFunction } from "node:vm";
import { modules, planners } from "../../../generated/index.js";
import * as runtime from "../../runtime/index.js";
import type { Planner } from "../../runtime/planner.js";
import { locateModel } from "../resolve/sources.js";
import { type Bundle, cached, remember } from "./cache.js";

export interface LoadOptions {
  readonly onWarning?: ((text: string) => void) | undefined;
}

/** A shipped model by its name, or a `.cost` file, which is compiled on the way through a cache in `.costc/`. */
export async function loadModel(model: string, options: LoadOptions = {}): Promise<Planner> {
  const { id, path } = locateModel(model);
  const shipped = planners.get(id);
  if (shipped) return (await shipped()).planner;
  let bundle = cached(path);
  if (!bundle) {
    bundle = await (await import("./bundle.js")).bundle(model);
    await remember(path, bundle);
  }
  if (bundle.warnings) options.onWarning?.(bundle.warnings);
  return run(bundle, path);
}

/** The script gets the running copies of the runtime and the library, so that their classes are the same ones. */
async function run({ code, requires }: Bundle, path: string): Promise<Planner> {
  const ours = new Map<string, unknown>([["costc/runtime", runtime]]);
  await Promise.all(
    requires.map(async (name) => ours.set(name, await modules.get(name.slice("costc/".length))?.())),
  );
  const others = createRequire(path);
  const script = { exports: {} as { readonly planner: Planner } };
  const define = compileFunction(code, ["module", "exports", "require"], { filename: `${path}.js` });
  try {
    define(script, script.exports, (name: string): unknown => ours.get(name) ?? others(name));
  } catch (error) {
    throw new runtime.CostcError(
      `the code of ${path} or of its extern files failed to load: ${String(error)}`,
    );
  }
  return script.exports.planner;
}
