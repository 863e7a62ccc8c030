// Times every case of the benchmark under two built checkouts, to find what a change did to planning speed.
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Command } from "commander";
import { median } from "simple-statistics";
import { type Case, jobOf, LARGE_GRAPHS, SMALL_GRAPHS, WORKLOADS } from "./cases.js";
import { Ours } from "./ours.js";

/** A case that is this much slower is measured again in new processes, since the JIT does not always settle alike. */
const SUSPECT = 1.1;
const MOST_TRIES = 3;

const program = new Command("tsx bench/speed/against.ts")
  .description(
    "Compares the planning times of two built checkouts, and exits with 1 if a case is over 10% slower.",
  )
  .argument("<before>")
  .argument("<after>")
  .option("--only <names...>", "cases, such as star12 or job")
  .option("--patience <factor>", "how much longer than usual to warm up and measure", Number, 1)
  .parse();
const { only, patience } = program.opts<{ only?: string[]; patience: number }>();
const roots = program.args.map((root) => resolve(root));
for (const root of roots) if (!existsSync(join(root, "dist/index.js"))) program.error(`${root} is not built`);

const scratch = mkdtempSync(join(tmpdir(), "costc-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));
const sides = roots.map((root) => new Ours(true, scratch, root));

/** For each side, each query's best round. They warm up at once, and then take turns on one core. */
async function measure(subject: Case): Promise<number[][]> {
  const { graph, queries } = subject;
  const [warmUpMs, measureMs, roundMs] = !graph
    ? [9000, 6000, 500]
    : graph.rows.length > 16
      ? [1200, 1500, 100]
      : [2500, 1500, 50];
  const runs = await Promise.all(sides.map((side) => side.start(jobOf(subject), { pins: false })));
  const during = async (ms: number, step: () => Promise<unknown>): Promise<void> => {
    for (const end = performance.now() + ms * patience; performance.now() < end;) await step();
  };
  await Promise.all(runs.map((run) => during(warmUpMs, () => run.round(roundMs))));
  for (const run of runs) run.pin();
  let best = runs.map(() => queries.map(() => Infinity));
  await during(measureMs, async () => {
    const times: (readonly number[])[] = [];
    for (const run of runs) times.push(await run.round(roundMs));
    best = least(best, times);
  });
  for (const run of runs) run.close();
  return best;
}

function least(a: readonly number[][], b: readonly (readonly number[])[]): number[][] {
  return a.map((times, side) => times.map((ms, query) => Math.min(ms, b[side]?.[query] ?? Infinity)));
}

const cases = [...SMALL_GRAPHS, ...(process.env.COSTC_SHARED ? WORKLOADS : []), ...LARGE_GRAPHS];
const row = (name: string, ...cells: string[]): void =>
  console.log(name.padEnd(16) + cells.map((cell) => cell.padStart(11)).join(""));
row("case", "before ms", "after ms", "ratio", "tries");
for (const { name, load } of cases.filter((each) => only?.includes(each.name.replace(" ", "")) ?? true)) {
  const subject = await load();
  let best = await measure(subject);
  const ratio = (): number => best.map((times) => median(times)).reduce((before, after) => after / before);
  let tries = 1;
  for (; tries < MOST_TRIES && ratio() > SUSPECT; tries++) best = least(best, await measure(subject));
  row(name, ...best.map((times) => median(times).toPrecision(4)), ratio().toFixed(2), String(tries));
  if (ratio() > SUSPECT) process.exitCode = 1;
}
