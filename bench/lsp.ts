// How long the language server takes from an edit to its diagnostics, over stdio: `npx tsx bench/lsp.ts`.
// It runs dist/cli.js, as an editor does; `--source` runs the sources instead.

import { cpus, loadavg } from "node:os";
import { pathToFileURL } from "node:url";
import { max, median, quantile } from "simple-statistics";
import { checkModel } from "../src/compiler/check/index.js";
import { packageRoot } from "../src/compiler/package-root.js";
import type { Source } from "../src/compiler/resolve/imports.js";
import { standardModules } from "../src/compiler/resolve/sources.js";
import { startServer } from "../test/lsp/client.js";

const EDITS = 40;

const linesOf = (sources: readonly Source[]): number =>
  sources.reduce((sum, { text }) => sum + text.split("\n").length, 0);
const largest = standardModules()
  .filter((name) => name.startsWith("std/models/"))
  .map((name) => checkModel(name).files.map(({ source }) => source))
  .reduce((a, b) => (linesOf(b) > linesOf(a) ? b : a));
const [prelude, model] = [largest[0] as Source, largest.at(-1) as Source];
const uriOf = ({ path }: Source): string => pathToFileURL(path).href;

const server = await startServer(
  packageRoot,
  process.argv.includes("--source") ? undefined : ["dist/cli.js"],
);

/** Every other edit plants a mistake, which the model's diagnostics must show. */
async function timeEdit(edited: Source, index: number): Promise<number> {
  const start = performance.now();
  const text = `${edited.text}\nparam _${edited === model ? "near" : "far"} = ${index}ns${index % 2 === 0 ? "" : " + 1B"}\n`;
  const own = server.edit(uriOf(edited), text);
  const diagnostics = await (edited === model ? own : server.nextDiagnostics(uriOf(model)));
  if (diagnostics.length > 0 !== (index % 2 === 1))
    throw new Error(`wrong diagnostics: ${JSON.stringify(diagnostics)}`);
  return performance.now() - start;
}

console.log(`${model.id}: ${largest.length} files, ${linesOf(largest)} lines`);
console.log(
  `${cpus().length} x ${cpus()[0]?.model}, load ${loadavg()[0]?.toFixed(1)}, Node ${process.version}`,
);
console.log(`opening it: ${(await timeEdit(model, 0)).toFixed(0)} ms`);
for (const edited of [model, prelude]) {
  const times: number[] = [];
  for (let index = 1; index <= EDITS; index++) times.push(await timeEdit(edited, index));
  const [middle, high, worst] = [median(times), quantile(times, 0.95), max(times)].map((ms) => ms.toFixed(0));
  console.log(`editing ${edited.id}: median ${middle} ms, 95th percentile ${high} ms, worst ${worst} ms`);
}
await server.stop();
