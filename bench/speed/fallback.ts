import { max, median } from "simple-statistics";
import { seeded } from "../../src/verify/random.js";
import { graphCase, jobOf } from "./cases.js";
import { graph } from "./graphs.js";
import type { Ours, Planned } from "./ours.js";
import { figure, printTable, type Targets } from "./report.js";

const SHAPES = [
  ["chain", 24],
  ["cycle", 16],
  ["star", 12],
  ["snowflake", 15],
  ["clique", 9],
] as const;
const TRIALS = 15;

/** The cost of the plan found with a budget of one pair, over that of the exact one, on seeded table sizes. */
export async function fallback(ours: Ours, targets: Targets): Promise<void> {
  console.error("fallback…");
  const random = seeded(1);
  const randomRows = (): number => Math.round(10 ** (1 + 6 * random()));
  const all: number[] = [];
  const rows: string[][] = [];
  for (const [shape, size] of SHAPES) {
    const trials = Array.from({ length: TRIALS }, () => graphCase(graph(shape, size, randomRows)));
    const queries = trials.flatMap(jobOf);
    const plans = async (budget: number): Promise<readonly Planned[]> => {
      const run = await ours.start(queries.map((query) => ({ ...query, budget })));
      run.close();
      return run.first.planned;
    };
    const best = await plans(1e9);
    if (!best.every((plan) => plan.exact)) throw new Error(`${shape} ${size} was not solved exactly`);
    const ratios = (await plans(1)).map((plan, i) => plan.cost / (best[i]?.cost ?? NaN));
    all.push(...ratios);
    rows.push([`${shape} ${size}`, String(TRIALS), figure(median(ratios)), figure(max(ratios))]);
  }
  printTable("The fallback's cost over the optimum", ["case", "trials", "median", "worst"], rows);
  targets.atMost("fallback: median cost over the optimum", median(all), 1.1, "×");
}
