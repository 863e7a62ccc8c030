import { median, quantile, shuffle, sum } from "simple-statistics";
import { CostcError, orNothing } from "../../runtime/errors.js";
import type { Query } from "../../runtime/algebra/operators.js";
import type { Cost, PhysicalNode, Plan } from "../../runtime/physical.js";
import type { ParamInfo } from "../../runtime/planner.js";
import { seeded } from "../../verify/random.js";
import { RowCounter, type ActualRows } from "../actual-rows.js";
import { preorder } from "../nodes.js";
import { Session, type RunSettings } from "../session.js";
import { type LoadedVariant, variantFor, withSettings } from "../variant.js";
import { eachQuery, failed, type FailedQuery, type Job, succeeded } from "../workload.js";
import { fit, type Finding, fitScale } from "./fit.js";
import { observe, type Observation } from "./observe.js";
import { findLinear, type Settings } from "./probe.js";

export interface CalibrateRequest extends Job {
  /** `runs` are timed after a warm-up; 3 by default. */
  readonly run: RunSettings & { readonly runs?: number | undefined };
}

export type CalibratedParam = { readonly param: ParamInfo; readonly before: number } & (
  | { readonly after: number; readonly standardError: number }
  /** Why it is left alone. */
  | { readonly reason: string }
);

/** By what factor predicted and measured times of whole queries differ, either way. */
export interface TimeError {
  readonly median: number;
  readonly p90: number;
}

export interface Calibration {
  readonly model: LoadedVariant;
  readonly engine: string;
  /** The numeric params of cost formulas, apart from plain numbers that belong to estimates or rules. */
  readonly params: readonly CalibratedParam[];
  readonly trainedOn: readonly string[];
  readonly heldOut: readonly string[];
  readonly observations: number;
  /** On the held-out queries. */
  readonly error: { readonly before: TimeError; readonly after: TimeError };
  /** False if the engine times only whole queries. */
  readonly perOperator: boolean;
  /** What each timed operator or query takes whatever its rows. Both errors allow for it; no param holds it. */
  readonly overheadNs: number;
  /** For a model whose costs are not times: how long one unit of its objective takes, with the fitted params. */
  readonly scaleNs: number | undefined;
}

export interface CalibrateReport {
  /** Missing if too few queries ran. */
  readonly calibration: Calibration | undefined;
  readonly failures: readonly FailedQuery[];
}

interface Sample {
  readonly query: string;
  readonly bound: Query;
  readonly plan: Plan;
  readonly actualRows: ActualRows;
  readonly observations: readonly Observation[];
}

export const LEAST_QUERIES = 3;

/** Runs each query's plan, and fits the model's linear params to the times of its operators. */
export async function calibrate(request: CalibrateRequest): Promise<CalibrateReport> {
  const model = await variantFor(request);
  const { planner, variant } = model;
  if (timeComponents(model).length === 0 && planner.model.objective.length === 0) {
    const help = "calibration needs a `minimize`, or a component such as `component cpu: Time`";
    throw new CostcError(
      `${model.model} has no one cost that could stand for time, so there is nothing to fit`,
      { help },
    );
  }
  const session = new Session(request.run, request.signal);
  const counter = new RowCounter(session.engine, session.limits);

  const entries = await eachQuery(request, [planner], "timing", async ({ name, bound }): Promise<Sample> => {
    const plan = planner.plan(bound, variant);
    const sample = {
      query: name,
      bound,
      plan,
      actualRows: await session.use(() => counter.count(planner, plan)),
    };
    const nodes = preorder(price(model, sample, {}).root);
    const measure = measureOf(model, {});
    const repeating = nodes.flatMap((node, index) => (repeated(node, measure) > 0 ? [index] : []));
    return { ...sample, observations: await observe(session, plan, repeating, request.run.runs ?? 3) };
  });
  const samples = succeeded(entries);
  request.onProgress?.("fitting");
  return {
    calibration: samples.length < LEAST_QUERIES ? undefined : fitSamples(model, samples, session),
    failures: entries.filter(failed),
  };
}

function timeComponents({ planner }: LoadedVariant): string[] {
  return planner.model.components
    .filter(({ dimension: d, partOf }) => d.time === 1 && d.bytes === 0 && !partOf)
    .map(({ name }) => name);
}

/** What a model takes for time: its components that are times, or else the first term of its objective. */
function measureOf(model: LoadedVariant, settings: Settings): (cost: Cost) => number {
  const components = timeComponents(model);
  if (components.length > 0) return (cost) => sum(components.map((name) => cost[name] ?? 0));
  const objective = model.planner.objective(withSettings(model.variant, settings));
  return (cost) => objective(cost)[0] ?? 0;
}

function price(
  model: LoadedVariant,
  { bound, plan, actualRows }: Omit<Sample, "observations">,
  settings: Settings,
): Plan {
  const priced = model.planner.price(bound, plan, "operators", {
    ...withSettings(model.variant, settings),
    actualRows,
  });
  if (!priced) throw new CostcError("the model cannot price its own plan on the actual row counts");
  return priced;
}

/** What it adds to a node's total that it runs an input more than once. */
function repeated({ total, cost, inputs }: PhysicalNode, measure: (cost: Cost) => number): number {
  const added = measure(total) - measure(cost) - sum(inputs.map((input) => measure(input.total)));
  return added > 1e-12 * measure(total) ? added : 0;
}

/** The model's cost for each observation, on the actual row counts. */
function predict(model: LoadedVariant, sample: Sample, settings: Settings): number[] {
  const measure = measureOf(model, settings);
  const costs = preorder(price(model, sample, settings).root).map(
    (node) => measure(node.cost) + repeated(node, measure),
  );
  return sample.observations.map(({ nodes }) => sum(nodes.map((index) => costs[index] ?? 0)));
}

function fitSamples(model: LoadedVariant, samples: readonly Sample[], { engine }: Session): Calibration {
  const held = new Set(
    shuffle([...samples], seeded(1)).slice(0, Math.max(1, Math.round(samples.length / 4))),
  );
  const training = samples.filter((sample) => !held.has(sample));
  const heldOut = samples.filter((sample) => held.has(sample));

  const isScaled = timeComponents(model).length === 0;
  const values = model.planner.params(model.variant);
  const valueOf = ({ name }: ParamInfo): number => Number(values[name]);
  const onlyCosts = ({ readBy }: ParamInfo): boolean =>
    !readBy.includes("estimate") && !readBy.includes("rule");
  const costed = model.planner.model.params.filter(
    (param) =>
      param.type.kind === "number" &&
      (param.readBy.includes("cost") || (isScaled && param.readBy.includes("objective"))) &&
      (onlyCosts(param) || param.type.dimension.time !== 0),
  );
  const candidates = costed.filter(onlyCosts);
  const current = Object.fromEntries(candidates.map((param) => [param.name, valueOf(param)]));
  const predictAll = (settings: Settings): number[] =>
    training.flatMap((sample) => predict(model, sample, settings));
  const linear = findLinear(candidates, current, predictAll);

  const predicted = predictAll(current);
  // A last unknown, of slope 1, takes up what starting an operator or a query costs whatever its rows.
  const equations = training
    .flatMap((sample) => sample.observations)
    .map(({ ns }, i) => ({
      slopes: [...linear.map(({ slopes }) => slopes[i] ?? 0), 1],
      constant:
        (predicted[i] ?? 0) - sum(linear.map(({ param, slopes }) => (slopes[i] ?? 0) * valueOf(param))),
      measured: ns,
    }));
  const start = [...linear.map(({ param }) => valueOf(param)), 0];
  const scale = isScaled ? fitScale(equations, start) : { before: 1, after: 1 };
  const findings = fit(
    equations.map((equation) => ({ ...equation, measured: equation.measured / scale.after })),
    start,
  );
  const names = [...linear.map(({ param }) => param.name), "the fixed overhead"];

  const params = costed.map((param): CalibratedParam => {
    const finding = findings[names.indexOf(param.name)];
    const entry = { param, before: valueOf(param) };
    if (!candidates.includes(param)) return { ...entry, reason: "estimates or rules read it too" };
    if (finding?.kind !== "fitted") return { ...entry, reason: reasonOf(finding, names) };
    const after = Number(finding.value.toPrecision(4));
    if (
      orNothing(() => model.planner.params(withSettings(model.variant, { ...current, [param.name]: after })))
    )
      return { ...entry, after, standardError: finding.standardError };
    return { ...entry, reason: "the best fit is outside its range" };
  });
  const fitted = {
    ...current,
    ...Object.fromEntries(params.flatMap((p) => ("after" in p ? [[p.param.name, p.after]] : []))),
  };
  const fixed = findings[linear.length];
  const overheadNs = fixed?.kind === "fitted" ? fixed.value * scale.after : 0;

  const errorUnder = (settings: Settings, unitNs: number): TimeError => {
    const factors = heldOut.map((sample) => {
      const measured = sum(sample.observations.map(({ ns }) => ns));
      const ratio =
        (unitNs * sum(predict(model, sample, settings)) + overheadNs * sample.observations.length + 1) /
        (measured + 1);
      return Math.max(ratio, 1 / ratio);
    });
    return { median: median(factors), p90: quantile(factors, 0.9) };
  };
  return {
    model,
    engine: engine.description,
    params,
    trainedOn: training.map((sample) => sample.query),
    heldOut: heldOut.map((sample) => sample.query),
    observations: equations.length,
    error: { before: errorUnder(current, scale.before), after: errorUnder(fitted, scale.after) },
    perOperator: engine.profile !== undefined,
    overheadNs,
    scaleNs: isScaled ? scale.after : undefined,
  };
}

function reasonOf(finding: Finding | undefined, names: readonly string[]): string {
  if (!finding) return "costs are not linear in it";
  if (finding.kind === "unused") return "no measured operator depends on it";
  if (finding.kind !== "confounded") return "the timings are too noisy to determine it";
  return `the data cannot tell it from ${finding.others.map((i) => names[i]).join(" and ")}`;
}
