import { setImmediate } from "node:timers/promises";
import type { DialectName } from "../../backends/index.js";
import { CostcError, orNothing } from "../../runtime/errors.js";
import type { Settings } from "../../runtime/planner.js";
import { writeSql } from "../../sql/index.js";
import { shapeOf } from "../nodes.js";
import { type Axis, parseAxis } from "../sweep/axis.js";
import { type LoadedVariant, withSettings } from "../variant.js";
import type { BoundQuery, Workload } from "../workload.js";
import { Grid } from "./grid.js";

const MOST_POINTS = 7_000;
const MOST_STEPS = 257;
/** The settings are out of range together, or give no plan that can be written. */
const NO_PLAN = -1;

/** One query's distinct plans. To an engine, those with the same SQL are one. */
export class QueryPlans {
  /** The first is that of the variant as it is. */
  readonly sql: string[] = [];
  /** The plan at each point of the grid. */
  at: readonly number[] = [];
  /** How often the query runs. */
  count: number;
  private readonly byShape = new Map<string, number>();

  constructor(
    readonly query: BoundQuery,
    private readonly model: LoadedVariant,
    private readonly target: DialectName,
  ) {
    this.count = query.count ?? 1;
    this.plan({});
  }

  planAt(settings: Settings): number {
    return orNothing(() => this.plan(settings)) ?? NO_PLAN;
  }

  private plan(settings: Settings): number {
    const { planner, variant } = this.model;
    const plan = planner.plan(this.query.bound, withSettings(variant, settings));
    const shape = shapeOf(plan.root);
    if (!this.byShape.has(shape)) {
      const sql = writeSql(plan.query, { target: this.target });
      this.byShape.set(shape, this.sql.includes(sql) ? this.sql.indexOf(sql) : this.sql.push(sql) - 1);
    }
    return this.byShape.get(shape) as number;
  }
}

/** Ever finer grids over the ranges. Each has the points of the one before it, and one between each two. */
export function gridsOf(vary: readonly string[], model: LoadedVariant): Grid[] {
  const gridOf = (steps: number): Grid =>
    new Grid(vary.map((text) => rounded(parseAxis(text, model, steps))));
  const coarsest = gridOf(3);
  const names = coarsest.axes.map(({ param }) => param.name);
  const twice = names.find((name, i) => names.indexOf(name) < i);
  if (twice !== undefined) throw new CostcError(`\`${twice}\` is varied twice`);
  if (names.length === 0) throw new CostcError("name a param to vary");
  if (coarsest.size > MOST_POINTS)
    throw new CostcError(`these params make more than ${MOST_POINTS} combinations`, {
      help: "tune fewer at a time",
    });
  const grids = [coarsest];
  for (let steps = 5; steps <= MOST_STEPS; steps = 2 * steps - 1) {
    const finer = gridOf(steps);
    if (finer.size > MOST_POINTS || finer.size === coarsest.size) break;
    grids.push(finer);
  }
  return grids;
}

/** The values that are tried are those that a configuration would have. */
function rounded(axis: Axis): Axis {
  const [low, high] = [Number(axis.values[0]), Number(axis.values.at(-1))];
  const round = (value: unknown): number =>
    Math.min(high, Math.max(low, Number(Number(value).toPrecision(3))));
  return axis.scale === "listed" ? axis : { ...axis, values: axis.values.map(round) };
}

/** On such a grid, a plan that wins all around a new point is taken to win there too. */
export const isFine = ({ axes, size }: Grid): boolean => size >= (axes.length === 1 ? 17 : 5 ** axes.length);

/**
 * Plans every query at every point of each grid in turn, and gives the last grid that was finished. It gives up on
 * the first only at `deadline`, and on the others at `enough`.
 */
export async function mapPlans(
  queries: readonly QueryPlans[],
  grids: readonly Grid[],
  { enough, deadline }: { readonly enough: number; readonly deadline: number },
  { onProgress, signal }: Pick<Workload, "onProgress" | "signal">,
): Promise<Grid | undefined> {
  let coarse: Grid | undefined;
  for (const grid of grids) {
    const known = coarse;
    const corners = grid.points.map((point) => (known ? grid.corners(point, known) : []));
    const interpolates = known !== undefined && isFine(known);
    const maps: number[][] = [];
    for (const [i, query] of queries.entries()) {
      onProgress?.(`planning ${query.query.name} (${i + 1} of ${queries.length}) at ${grid.size} settings`);
      // Lets Ctrl-C in.
      await setImmediate();
      const map: number[] = [];
      for (const [point, around] of corners.entries()) {
        if (signal?.aborted || performance.now() > (known ? enough : deadline)) return known;
        const [plan, other] = new Set(around.map((corner) => query.at[corner]));
        const isKnown = plan !== undefined && other === undefined && (interpolates || around.length === 1);
        map.push(isKnown ? plan : query.planAt(grid.settingsAt(point)));
      }
      maps.push(map);
    }
    for (const [i, query] of queries.entries()) query.at = maps[i] as number[];
    coarse = grid;
  }
  return coarse;
}
