import { CostcError } from "../../runtime/errors.js";
import type { Plan } from "../../runtime/physical.js";
import type { ParamValue } from "../../runtime/planner.js";
import { shapeOf } from "../nodes.js";
import { type LoadedVariant, variantFor, withSettings } from "../variant.js";
import { type BoundQuery, eachQuery, type FailedQuery, type Job } from "../workload.js";
import { type Axis, between, parseAxis, warnOfUnread } from "./axis.js";

export interface SweepRequest extends Job {
  /** One or two of `NEt=15ns/B..15000ns/B` or `smoothing=Backoff,Log`. */
  readonly vary: readonly string[];
  /** Points along each range, before flips are narrowed down. 17 by default. */
  readonly steps?: number | undefined;
}

/** The value from which plan `to` replaces plan `from`. Plans are indexes into `SweptQuery.plans`. */
export interface Crossover {
  readonly value: ParamValue;
  readonly from: number;
  readonly to: number;
}

export interface SweptQuery {
  readonly query: string;
  /** The distinct plans. */
  readonly plans: readonly Plan[];
  /** For each axis: the plan at its first value, and each flip after it, with any other param at rest. */
  readonly lines: readonly { readonly first: number; readonly crossovers: readonly Crossover[] }[];
  /** With two axes, the plan at `[value of the second][value of the first]`. */
  readonly grid: readonly (readonly number[])[] | undefined;
}

export interface SweepReport {
  readonly model: LoadedVariant;
  readonly axes: readonly Axis[];
  readonly queries: readonly (SweptQuery | FailedQuery)[];
}

/** A flip is narrowed down to this share of its value, which is finer than the four digits shown. */
const PRECISION = 1e-5;
/** Enough for that precision from a range of 10^15 that starts at 0. */
const MOST_HALVINGS = 64;

/** Finds where each query's plan flips as one or two params vary. */
export async function sweep(request: SweepRequest): Promise<SweepReport> {
  const model = await variantFor(request);
  const axes = request.vary.map((text) => parseAxis(text, model, request.steps ?? 17));
  const [x, y, third] = axes;
  if (!x || third || x.param === y?.param)
    throw new CostcError("a sweep varies one param, or two different ones");
  warnOfUnread(axes, request);
  return {
    model,
    axes,
    queries: await eachQuery(request, [model.planner], "sweeping", (query) => sweepQuery(query, model, x, y)),
  };
}

function sweepQuery(
  { name, bound }: BoundQuery,
  { planner, variant }: LoadedVariant,
  x: Axis,
  y: Axis | undefined,
): SweptQuery {
  const axes = y ? [x, y] : [x];
  const atRest = Object.fromEntries(axes.map(({ param, rest }) => [param.name, rest]));
  const byShape = new Map<string, Plan>();
  const planAt = (settings: Record<string, ParamValue>): string => {
    const plan = planner.plan(bound, withSettings(variant, { ...atRest, ...settings }));
    const shape = shapeOf(plan.root);
    if (!byShape.has(shape)) byShape.set(shape, plan);
    return shape;
  };
  // Plans are numbered as a reader meets them, not as the bisection does.
  const numbers = new Map<string, number>();
  const numberOf = (shape: string): number => numbers.get(shape) ?? numbers.set(shape, numbers.size).size - 1;

  const lines = axes.map((axis) => {
    const at = (value: ParamValue): Point => ({ value, shape: planAt({ [axis.param.name]: value }) });
    const points = axis.values.map(at);
    const first = numberOf(points[0]?.shape ?? "");
    const flips = points
      .slice(1)
      .flatMap((point, i) => flipsBetween(points[i] ?? point, point, axis, at, MOST_HALVINGS));
    const crossovers = flips.map(([from, to]) => ({
      value: to.value,
      from: numberOf(from.shape),
      to: numberOf(to.shape),
    }));
    return { first, crossovers };
  });
  const grid = y?.values.map((v) =>
    x.values.map((u) => numberOf(planAt({ [x.param.name]: u, [y.param.name]: v }))),
  );
  return {
    query: name,
    plans: [...numbers.keys()].flatMap((shape) => byShape.get(shape) ?? []),
    lines,
    grid,
  };
}

interface Point {
  readonly value: ParamValue;
  readonly shape: string;
}

/**
 * Bisects wherever the ends differ, which also finds the plans between them. Where costs are linear in the
 * param, a plan that wins at both ends wins throughout, so no flip is missed.
 */
function flipsBetween(
  low: Point,
  high: Point,
  axis: Axis,
  at: (value: number) => Point,
  halvings: number,
): [Point, Point][] {
  if (low.shape === high.shape) return [];
  const [from, to] = [Number(low.value), Number(high.value)];
  if (axis.scale === "listed" || to - from <= PRECISION * Math.abs(to)) return [[low, high]];
  // Only a flip at 0 itself is never within a share of its value.
  if (halvings === 0) return [[low, { ...high, value: low.value }]];
  const middle = at(between(axis.scale, from, to, 0.5));
  return [
    ...flipsBetween(low, middle, axis, at, halvings - 1),
    ...flipsBetween(middle, high, axis, at, halvings - 1),
  ];
}
