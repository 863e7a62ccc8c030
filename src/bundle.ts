// Builds the package into dist/: the library for programs, the command line, and the snapshots of the standard files.
// usage: tsx src/bundle.ts [FOLDER], to put dist/ in another folder

import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import { build, type BuildOptions, type Plugin } from "esbuild";
import { checkModel } from "./compiler/check/index.js";
import { standardModules } from "./compiler/resolve/sources.js";
import { writeSnapshot } from "./compiler/snapshot/index.js";

const out = join(process.argv[2] ?? ".", "dist");

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8")) as {
  dependencies: Record<string, string>;
};

const allBut = (...bundled: string[]): string[] =>
  Object.keys(dependencies).filter((name) => !bundled.includes(name));

const COMMON: BuildOptions = {
  bundle: true,
  // It inlines the constants that the search indexes its arrays by.
  minifySyntax: true,
  platform: "node",
  target: "node20",
  logLevel: "warning",
};

/** Splitting keeps one copy of the runtime for all entry points. */
async function bundleLibrary(): Promise<void> {
  const standard = readdirSync("generated/std", { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".ts"))
    .map((file) => file.replaceAll(sep, "/"))
    .map((file) => ({ in: `generated/std/${file}`, out: `std/${file.slice(0, -".ts".length)}` }));
  await build({
    ...COMMON,
    entryPoints: [
      { in: "src/index.ts", out: "index" },
      { in: "src/runtime/index.ts", out: "runtime" },
      ...standard,
    ],
    outdir: out,
    chunkNames: "chunks/[name]-[hash]",
    splitting: true,
    format: "esm",
    // Chevrotain takes 270 ms to import as it is published, and 18 ms once bundled.
    external: allBut("chevrotain"),
  });
}

/** Tells cli/launch.ts how far a run went. */
const countModules: Plugin = {
  name: "count modules",
  setup(hooks) {
    hooks.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: `${readFileSync(path, "utf8")}\n$ran.modules++;`,
      loader: "ts",
    }));
  },
};

/** One script, since Node 20 can cache the compiled code of nothing else. A module in it still runs only once imported. */
async function bundleCommands(): Promise<void> {
  const { outputFiles } = await build({
    ...COMMON,
    stdin: { contents: 'import "./src/cli/main.ts";', resolveDir: "." },
    write: false,
    format: "cjs",
    banner: { js: '(function (require, __filename, $ran) { "use strict";' },
    footer: { js: "})" },
    define: { "import.meta.url": "__filename" },
    supported: { "dynamic-import": false, "template-literal": false },
    plugins: [countModules],
    mainFields: ["module", "main"],
    external: allBut("chevrotain", "commander", "jsonc-parser", "signal-exit", "write-file-atomic"),
  });
  await build({ entryPoints: ["src/cli/launch.ts"], outfile: `${out}/cli.js` });
  // ASCII is read ten times as quickly. Without templates, the rest stands only in regular expressions and comments.
  const escaped = (letter: string): string => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`;
  writeFileSync(`${out}/commands.cjs`, outputFiles[0]?.text.replace(/[\u0080-\uffff]/g, escaped) ?? "");
}

function snapshotLibrary(): void {
  for (const id of standardModules())
    for (const { source, context } of checkModel(id, { library: true }).files)
      writeSnapshot(out, source, context);
}

rmSync(out, { recursive: true, force: true });
await Promise.all([bundleLibrary(), bundleCommands()]);
snapshotLibrary();
