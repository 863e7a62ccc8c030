import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import type { Side } from "../ab/report.js";
import { qError } from "../actual-rows.js";
import type { Axis } from "../sweep/axis.js";
import type { ParamValue } from "../../runtime/planner.js";
import { planName } from "../sweep/wording.js";
import type { TunedParam } from "../tune/choose.js";
import { count, digits, literal, milliseconds, times } from "../view/quantity.js";
import { Markup } from "./page.js";

const { document } = parseHTML("<html></html>");

function draw(description: string, options: Plot.PlotOptions): Markup {
  const style = { fontSize: "12px", fontFamily: "inherit" };
  return new Markup(String(Plot.plot({ ...options, document, style, ariaLabel: description })));
}

export interface RatioBar {
  readonly query: string;
  /** Above 1 it favours A. */
  readonly ratio: number;
  readonly note: string;
  readonly href: string;
}

/** One bar for each query, in order of ratio, on a log scale about 1. */
export function ratioChart(
  bars: readonly RatioBar[],
  label: string,
  interval?: readonly [number, number],
): Markup {
  const sorted = bars.toSorted((x, y) => y.ratio - x.ratio).map((bar, index) => ({ ...bar, index }));
  const ratios = [...sorted.map((bar) => bar.ratio), ...(interval ?? [])];
  const [low, high] = [Math.min(0.8, ...ratios) / 1.1, Math.max(1.25, ...ratios) * 1.1];
  const span = high / low;
  const above =
    span < 3 ? [1.1, 1.25, 1.5, 2] : span < 50 ? [1.5, 2, 3, 5, 10, 20] : [10, 100, 1e3, 1e4, 1e6, 1e9];
  const ticks = [1, ...above, ...above.map((tick) => 1 / tick)].filter((tick) => tick >= low && tick <= high);
  const name = (index: number): string => (sorted[index]?.query ?? "").replace(/^(.{15}).{2,}$/su, "$1…");
  const longest = Math.max(...sorted.map((bar) => name(bar.index).length));
  const upright = sorted.length * (longest * 7 + 8) > 1060;
  const every = Math.ceil(sorted.length / 110);
  const marginBottom = upright ? 16 + 6.5 * longest : 28;
  return draw(`${label}, for each query`, {
    width: 1130,
    height: 250 + marginBottom,
    marginTop: 26,
    marginLeft: 60,
    marginBottom,
    x: { type: "band", label: null, padding: sorted.length < 15 ? 0.55 : 0.2 },
    y: { type: "log", domain: [low, high] },
    color: { type: "identity" },
    marks: [
      Plot.axisX(
        sorted.map((bar) => bar.index).filter((index) => index % every === 0),
        {
          tickFormat: name,
          tickRotate: upright ? -90 : 0,
          tickSize: 0,
          fontSize: sorted.length > 60 ? 10 : 12,
        },
      ),
      Plot.axisY(ticks, { label, text: (tick: number) => `${digits(tick)}×` }),
      Plot.gridY(ticks),
      interval && Plot.rect([interval], { y1: "0", y2: "1", fill: "currentColor", fillOpacity: 0.1 }),
      Plot.barY(sorted, {
        x: "index",
        y1: 1,
        y2: "ratio",
        fill: (bar: RatioBar) => (bar.ratio > 1 ? "var(--a)" : "var(--b)"),
        href: "href",
        title: (bar: RatioBar) => `${bar.query}: ${times(bar.ratio)} ${bar.note}`,
      }),
      Plot.ruleY([1]),
    ],
  });
}

export interface RowPoint {
  readonly label: string;
  readonly estimated: number;
  readonly actual: number;
}

/** Estimated against actual rows; a right estimate lies on the diagonal. */
export function rowsChart(points: readonly RowPoint[], side: Side, most: number): Markup {
  const decades = Math.ceil(Math.log10(Math.max(10, most)));
  const ticks = Array.from({ length: decades + 1 }, (_, i) => 10 ** i).filter(
    (_, i) => i % Math.ceil(decades / 8) === 0,
  );
  const scale = {
    type: "log",
    domain: [1, 10 ** decades],
    clamp: true,
    ticks,
    tickFormat: count,
    grid: true,
  } as const;
  return draw("Estimated against actual rows", {
    width: 550,
    height: 340,
    marginTop: 26,
    marginLeft: 60,
    marginBottom: 38,
    inset: 6,
    x: { ...scale, label: "actual rows" },
    y: { ...scale, label: "estimated rows" },
    marks: [
      Plot.line(scale.domain, { x: Plot.identity, y: Plot.identity, strokeOpacity: 0.5, strokeWidth: 1 }),
      Plot.dot(points, {
        x: (point: RowPoint) => Math.max(1, point.actual),
        y: (point: RowPoint) => Math.max(1, point.estimated),
        r: 3,
        fill: `var(--${side})`,
        fillOpacity: points.length > 200 ? 0.4 : 0.7,
        title: (point: RowPoint) => `${point.label}: off by ${times(qError(point.estimated, point.actual))}`,
      }),
    ],
  });
}

/** A workload's time at each value of a param, with the present and the best value marked. */
export function timeChart({ axis: { param, values, scale }, ms, before, best, region }: TunedParam): Markup {
  const isListed = scale === "listed";
  const x = (value: ParamValue): number => (isListed ? values.indexOf(value) : Number(value));
  const points = values.map((value, i) => ({ x: x(value), y: (ms[i] as number) < Infinity ? ms[i] : NaN }));
  const [low, high] = isListed ? [-0.5, values.length - 0.5] : [x(values[0] ?? 0), x(values.at(-1) ?? 0)];
  const ticks = values.filter((_, i) => isListed || i % ((values.length - 1) / 4) < 1).map(x);
  const rule = (value: ParamValue, side: Side): Plot.Markish =>
    x(value) >= low && x(value) <= high
      ? Plot.ruleX([x(value)], { stroke: `var(--${side})`, strokeWidth: 2 })
      : null;
  const margin = isListed ? 0.5 : 0;
  return draw(`Time against ${param.name}`, {
    width: 550,
    height: 300,
    marginLeft: 64,
    marginRight: 36,
    marginBottom: 32,
    x: { type: scale === "log" ? "log" : "linear", domain: [low, high], label: null },
    y: { zero: true, grid: true, label: null, tickFormat: milliseconds },
    marks: [
      Plot.axisX(ticks, { text: (at: number) => literal(isListed ? (values[at] ?? "") : at, param, 3) }),
      Plot.rectX([[x(region[0]) - margin, x(region[1]) + margin]], {
        x1: "0",
        x2: "1",
        fill: "var(--b)",
        fillOpacity: 0.12,
      }),
      rule(before, "a"),
      rule(best, "b"),
      isListed
        ? Plot.dot(points, { x: "x", y: "y", r: 5, fill: "currentColor" })
        : Plot.line(points, { x: "x", y: "y", curve: "step", strokeWidth: 2 }),
    ],
  });
}

const PLAN_COLOURS = ["#7fb2e5", "#f5b56e", "#8fd19e", "#e99aa5", "#bda6e8", "#e6d570", "#7fd6d2", "#c7b09a"];

export const planColour = (plan: number): string => PLAN_COLOURS[plan % PLAN_COLOURS.length] ?? "";

/** Where a plan wins. Positions count in steps of an axis, from 0. */
export interface Region {
  readonly x1: number;
  readonly x2: number;
  readonly y: number;
  readonly plan: number;
}

/** A plan diagram. Its rows are the values of a second axis, or the names of queries. */
export function planDiagram(regions: readonly Region[], x: Axis, y: Axis | readonly string[]): Markup {
  const labels = (axis: Axis): string[] => axis.values.map((value) => literal(value, axis.param, 3));
  const scale = (names: readonly string[], most: number): Plot.ScaleOptions => ({
    ticks: [...names.keys()].filter((i) => i % Math.ceil((names.length - 1) / most || 1) === 0),
    tickFormat: (i: number) => names[i] ?? "",
  });
  const square = "param" in y;
  const rows = square ? labels(y) : y;
  const [left, right] = [Math.min(...regions.map((r) => r.x1)), Math.max(...regions.map((r) => r.x2))];
  const width = square ? 550 : 1130;
  const roomy = (region: Region): boolean => ((region.x2 - region.x1) / (right - left)) * width > 20;
  return draw("The plan that wins at each setting", {
    width,
    height: square ? 420 : 56 + 24 * rows.length,
    marginTop: square ? 26 : 12,
    marginRight: 40,
    marginBottom: 44,
    marginLeft: Math.min(240, 20 + 7 * Math.max(...rows.map((row) => row.length))),
    x: { domain: [left, right], label: x.param.name, ...scale(labels(x), square ? 4 : 8) },
    y: {
      domain: [-0.5, rows.length - 0.5],
      reverse: !square,
      label: square ? y.param.name : null,
      ...scale(rows, square ? 8 : Infinity),
    },
    color: { type: "identity" },
    marks: [
      Plot.rect(regions, {
        x1: "x1",
        x2: "x2",
        y1: (region: Region) => region.y - 0.5,
        y2: (region: Region) => region.y + 0.5,
        insetTop: square ? 0 : 2,
        insetBottom: square ? 0 : 2,
        shapeRendering: "crispEdges",
        fill: (region: Region) => planColour(region.plan),
        title: (region: Region) => `plan ${planName(region.plan)}`,
      }),
      Plot.text(square && rows.length > 30 ? [] : regions.filter(roomy), {
        x: (region: Region) => (region.x1 + region.x2) / 2,
        y: "y",
        text: (region: Region) => planName(region.plan),
        fill: "#1c2128",
      }),
    ],
  });
}
