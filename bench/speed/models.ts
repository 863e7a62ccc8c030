import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { max } from "simple-statistics";
import { packageRoot } from "../../src/compiler/package-root.js";
import { type Case, jobOf, type Lazy } from "./cases.js";
import type { Ours } from "./ours.js";
import { figure, printTable } from "./report.js";
import { takeTurns } from "./rounds.js";
import { typical } from "./timing.js";

export const MODELS = readdirSync(join(packageRoot, "rules/std/models"))
  .map((file) => basename(file, ".cost"))
  .sort();

const SCHEDULE = { warmUpMs: 3000, rounds: 3, roundMs: 500 };

/** Each model plans all the workloads in one process, so that one warm-up serves them all. */
export async function timeModels(
  ours: Ours,
  models: readonly string[],
  workloads: readonly Lazy[],
): Promise<void> {
  const subjects: Case[] = [];
  for (const { load } of workloads) subjects.push(await load());
  const rows: string[][] = [];
  for (const model of subjects.length > 0 ? models : []) {
    console.error(`${model}…`);
    const run = await ours.start(subjects.flatMap(jobOf), { model });
    const planned = [...(await takeTurns(run, SCHEDULE, new Map(), new Map())).planned];
    run.close();
    const cells = subjects.flatMap(({ queries }) => {
      const own = planned.splice(0, queries.length);
      const exact = own.filter((query) => query.exact).length;
      return [figure(typical(own)), figure(max(own.map(({ warmMs }) => warmMs))), String(exact)];
    });
    rows.push([model, ...cells]);
  }
  const header = subjects.flatMap(({ name, queries }) => [
    `${name} median`,
    "slowest",
    `exact of ${queries.length}`,
  ]);
  printTable("Every shipped model: ms, warm", ["model", ...header], rows);
}
