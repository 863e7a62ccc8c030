import { posix, resolve } from "node:path";
import { build, type BuildFailure, type Plugin } from "esbuild";
import { CostcError } from "../../runtime/errors.js";
import { displayPath } from "../diagnostics.js";
import { missingExport } from "../model/externs.js";
import type { Script } from "./cache.js";

/** Joins the files that were generated for `outDir`, and the `extern` files that they import. */
export async function bundle(files: Readonly<Record<string, string>>, outDir: string): Promise<Script> {
  const generated: Plugin = {
    name: "generated",
    setup(hooks) {
      hooks.onResolve({ filter: /^costc\// }, (args) => ({ path: args.path, external: true }));
      hooks.onResolve({ filter: /^planner\.ts$/ }, (args) => ({ path: args.path, namespace: "generated" }));
      hooks.onResolve({ filter: /^\./, namespace: "generated" }, (args) => {
        const path = posix.join(posix.dirname(args.importer), args.path);
        const target = path.replace(/\.js$/, ".ts");
        // The importer's folder is not on the disk, so an extern file is looked for from one that is.
        return Object.hasOwn(files, target)
          ? { path: target, namespace: "generated" }
          : hooks.resolve(`./${path}`, { kind: args.kind, resolveDir: outDir });
      });
      hooks.onLoad({ filter: /./, namespace: "generated" }, (args) => ({
        contents: files[args.path],
        loader: "ts",
      }));
    },
  };
  const { outputFiles, metafile, warnings } = await build({
    entryPoints: ["planner.ts"],
    plugins: [generated],
    absWorkingDir: outDir,
    bundle: true,
    write: false,
    metafile: true,
    format: "cjs",
    platform: "node",
    target: "node20",
    logLevel: "silent",
    logOverride: { "import-is-undefined": "warning" },
    tsconfigRaw: { compilerOptions: { useDefineForClassFields: false } },
  }).catch((failure: BuildFailure) => {
    throw externError(failure, outDir);
  });
  const missing = warnings.find(
    ({ id, location }) => id === "import-is-undefined" && location?.file.startsWith("generated:"),
  );
  if (missing) throw lostExport(missing.text, outDir);

  const imports = Object.values(metafile.outputs).flatMap((output) =>
    output.imports.map((each) => each.path),
  );
  return {
    // esbuild would reach each import through a getter, which the engine cannot inline.
    code: (outputFiles[0]?.text ?? "").replace(/__toESM\((require\("costc\/[^"]*"\))(, 1)?\)/g, "$1"),
    requires: [...new Set(imports.filter((specifier) => specifier.startsWith("costc/std/")))],
  };
}

/** The file may have changed since its model was checked. esbuild's warning quotes the name, and then the file. */
function lostExport(warning: string, folder: string): CostcError {
  const [, name = "", file = ""] = /"(\w+)"[^"]*"(.*)"/.exec(warning) ?? [];
  const { message, help } = missingExport({ name, path: resolve(folder, file) });
  return new CostcError(message, { help });
}

function externError(failure: BuildFailure, folder: string): Error {
  const [first] = failure.errors ?? [];
  if (!first) return failure;
  const { location, text } = first;
  const place =
    location && !location.file.startsWith("generated:")
      ? {
          file: displayPath(resolve(folder, location.file)),
          line: location.line,
          column: location.column + 1,
        }
      : undefined;
  return new CostcError(`an extern file cannot be compiled: ${text}`, { place });
}
