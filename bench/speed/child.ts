// Plans one job in a process of its own, so that its first call is cold and its peak memory is its own.
import { readFileSync } from "node:fs";
import { deserialize } from "node:v8";
import type { Plan } from "../../src/runtime/plan/physical.js";
import type { Job, Planned, Report } from "./ours.js";
import { sampled } from "./timing.js";

type Api = Pick<typeof import("../../src/index.js"), "bindQuery" | "loadModel">;

const job = deserialize(readFileSync(0)) as Job;
const { bindQuery, loadModel } = (await import(job.api)) as Api;
const planner = await loadModel("hive");

/** Binds anew each time, so that nothing keyed on a query's objects outlives one call. */
async function planOnce({
  sql,
  catalog,
  budget,
}: Job["queries"][number]): Promise<{ plan: Plan; ms: number }> {
  const query = await bindQuery(sql, catalog);
  const start = performance.now();
  const plan = planner.plan(query, budget === undefined ? {} : { budget });
  return { plan, ms: performance.now() - start };
}

const planned: Planned[] = [];
for (const query of job.queries) {
  const { plan, ms } = await planOnce(query);
  const { exact, objective, work } = plan;
  planned.push({
    query: query.name,
    firstMs: ms,
    warmMs: ms,
    exact,
    pairs: work.pairs,
    cost: objective[0] ?? 0,
  });
}
const peakBytes = process.resourceUsage().maxRSS * 1024;

// The JIT takes seconds to settle on so much code, as the JVM does for Calcite. The last round's times stand.
for (let round = 0; job.roundMs > 0 && round <= job.warmUps; round++) {
  for (const [i, query] of job.queries.entries()) {
    const warmMs = await sampled(job.roundMs / job.queries.length, async () => (await planOnce(query)).ms);
    planned[i] = { ...(planned[i] as Planned), warmMs };
  }
}
console.log(JSON.stringify({ planned, peakBytes } satisfies Report));
