import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { displayPath } from "../diagnostics.js";
import type { Composition } from "./composition.js";

interface Extern {
  readonly name: string;
  readonly path: string;
}

/** Each `extern fn` needs its file, and an export of its name there. */
export function checkExterns(model: Composition): void {
  const externs = model
    .all("function")
    .flatMap(({ name, body, module, span }) =>
      body.kind === "extern" ? { name, path: body.path, module, span } : [],
    );
  const missing = unexported(externs.filter(({ path }) => existsSync(path)));
  for (const extern of externs) {
    const { path, module, span } = extern;
    const quoted = { ...span, start: module.text.indexOf('"', span.start) };
    if (!existsSync(path)) {
      model.report("error", module, quoted, `cannot read ${displayPath(path)}: there is no such file`);
    } else if (missing.includes(extern)) {
      const { message, help } = missingExport(extern);
      model.report("error", module, quoted, message, { help });
    }
  }
}

export function missingExport({ name, path }: Extern): { message: string; help: string } {
  return {
    message: `${displayPath(path)} does not export \`${name}\``,
    help: `an \`extern fn\` calls the function of its own name: write \`export function ${name}\``,
  };
}

/** Links a script with one call on each line, which follows re-exports and runs nothing. */
function unexported(externs: readonly Extern[]): Extern[] {
  if (externs.length === 0) return [];
  const { buildSync } = createRequire(import.meta.url)("esbuild") as typeof import("esbuild");
  const calls = externs.map(
    ({ name, path }, at) => `import * as m${at} from ${JSON.stringify(path)}; m${at}.${name}();`,
  );
  try {
    const { warnings } = buildSync({
      stdin: { contents: calls.join("\n"), resolveDir: "." },
      bundle: true,
      packages: "external",
      platform: "node",
      write: false,
      logLevel: "silent",
      logOverride: { "import-is-undefined": "warning" },
    });
    return warnings.flatMap(({ id, location }) =>
      id === "import-is-undefined" && location?.file === "<stdin>" ? (externs[location.line - 1] ?? []) : [],
    );
  } catch {
    // The file may import what `build` has yet to generate, or what only the user's own bundler can load.
    return [];
  }
}
