import { checkCatalog } from "../../catalog/index.js";
import { CostcError } from "../../runtime/errors.js";
import type { Plan } from "../../runtime/physical.js";
import { engineShapeOf, shapeOf } from "../nodes.js";
import { loadVariant, type LoadedVariant } from "../variant.js";
import { asCostcError } from "../bugs.js";
import { eachQuery, type BoundQuery, type Workload } from "../workload.js";
import { engineVariant, isEngineVariant } from "./engine-variant.js";
import { Stopwatch, type Entrant, type Measurement, type MeasureSettings } from "./measure.js";
import { changedParams, priceOther } from "./regret.js";
import { SideError, type AbReport, type ComparedQuery, type Contender } from "./report.js";
import { summarize } from "./summary.js";

export interface AbRequest extends Workload {
  /** Variants, as on the command line. A is the baseline. With `run`, `engine[:SETTING=VALUE]` is the engine's own optimizer. */
  readonly a: string | LoadedVariant;
  readonly b: string | LoadedVariant;
  /** Executes both plans of each query. */
  readonly run?: MeasureSettings | undefined;
}

/** Plans each query under two variants, prices each plan under the other variant, and perhaps runs both. */
export async function ab(request: AbRequest): Promise<AbReport> {
  const load = async (text: string | LoadedVariant, sibling?: LoadedVariant): Promise<Contender> => {
    if (!isEngineVariant(text)) return loadVariant(text, request, sibling);
    if (!request.run) throw new CostcError("the variant `engine` has no plan to show unless it is run");
    const variant = engineVariant(text);
    if (Object.keys(variant.settings).length > 0)
      await request.run.engine.checkSettings?.(variant.settings, request);
    return variant;
  };
  const a = await load(request.a);
  const b = await load(request.b, a.planner && a);
  const planners = [a, b].flatMap(({ planner }) => planner ?? []);
  checkCatalog(request.catalog, planners, request);
  const stopwatch = request.run && new Stopwatch(request.run, request);

  const queries = await eachQuery(request, planners, stopwatch ? "running" : "planning", async (query) => {
    const [entrantA, entrantB] = planBoth(query, a, b);
    const compared = compare(query, a, b, entrantA.plan, entrantB.plan);
    const run = await stopwatch?.measure(query, entrantA, entrantB);
    const changed = run && !(a.planner && b.planner) ? enginePlansDiffer(run) : undefined;
    return { ...compared, changed: changed ?? compared.changed, run };
  });
  const method = stopwatch && {
    engine: stopwatch.session.engine.description,
    runs: stopwatch.runs,
    timeoutMs: stopwatch.session.limits.timeoutMs,
  };
  const params = a.planner && b.planner ? changedParams(a, b) : [];
  const stopped = request.signal?.aborted ? "interrupted" : stopwatch?.session.ended?.message;
  return { a, b, params, queries, method, summary: summarize(queries, method?.timeoutMs, stopped) };
}

function planBoth({ bound }: BoundQuery, a: Contender, b: Contender): [Entrant, Entrant] {
  const attempt = (side: Contender): Entrant | CostcError => {
    try {
      return side.planner ? { planner: side.planner, plan: side.planner.plan(bound, side.variant) } : side;
    } catch (error) {
      return asCostcError(error);
    }
  };
  const [first, second] = [attempt(a), attempt(b)];
  if (first instanceof CostcError)
    throw second instanceof CostcError ? first : new SideError("a", a.label, first);
  if (second instanceof CostcError) throw new SideError("b", b.label, second);
  return [first, second];
}

/** `undefined` if the engine did not show both. */
function enginePlansDiffer({ a, b }: Measurement): boolean | undefined {
  return a.profile && b.profile && engineShapeOf(a.profile) !== engineShapeOf(b.profile);
}

function compare(
  { name, sql, count, bound }: BoundQuery,
  a: Contender,
  b: Contender,
  planA: Plan | undefined,
  planB: Plan | undefined,
): ComparedQuery {
  const plans = { query: name, sql, count, a: planA, b: planB };
  if (!a.planner || !b.planner || !planA || !planB) {
    return { ...plans, changed: planA !== planB, regret: { underA: "unknown", underB: "unknown" } };
  }
  if (shapeOf(planA.root) === shapeOf(planB.root))
    return { ...plans, changed: false, regret: { underA: 1, underB: 1 } };
  const underA = priceOther(a, bound, planA, planB, a.planner === b.planner);
  const underB = priceOther(b, bound, planB, planA, a.planner === b.planner);
  const regret = { underA: underA.regret, underB: underB.regret };
  return { ...plans, changed: true, regret, bUnderA: underA.other, aUnderB: underB.other };
}
