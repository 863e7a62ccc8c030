// Plans one job in a process of its own, so that its first call is cold and its peak memory is its own.
// After the job, each message is a round, and its answer has each query's time.
import { on } from "node:events";
import type { Plan } from "../../src/runtime/physical.js";
import type { Job, Planned, Report, Round } from "./ours.js";
import { LONG_QUERY_MS, sampled } from "./timing.js";

type Api = Pick<typeof import("../../src/index.js"), "bindQuery" | "loadModel">;

const messages = on(process, "message");
const [job] = (await messages.next()).value as [Job];
const { bindQuery, loadModel } = (await import(job.api)) as Api;
const planner = await loadModel(job.model);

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
process.send?.({ planned, peakBytes: process.resourceUsage().maxRSS * 1024 } satisfies Report);

const times = planned.map(({ firstMs }) => firstMs);
let wasWarmUp: boolean | undefined;
for await (const [{ ms, warmsUp }] of messages as AsyncIterable<[Round]>) {
  // A query may have been long only because it was cold, so most get another call before and after the warm-up.
  const longest = times.length === 1 ? Infinity : (warmsUp === wasWarmUp ? 1 : 20) * LONG_QUERY_MS;
  for (const [at, query] of job.queries.entries()) {
    if ((times[at] as number) > longest) continue;
    times[at] = await sampled(ms / job.queries.length, async () => (await planOnce(query)).ms);
  }
  wasWarmUp = warmsUp;
  process.send?.(times);
}
