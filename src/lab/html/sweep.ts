import type { ParamValue } from "../../runtime/planner.js";
import type { Axis } from "../sweep/axis.js";
import type { SweepReport, SweptQuery } from "../sweep/index.js";
import { flipOf, planName, rangeOf, sweepHeadline } from "../sweep/wording.js";
import { caveats } from "../view/caveats.js";
import { literal, plural } from "../view/quantity.js";
import { differences, planTree } from "../view/tree.js";
import { failed, succeeded } from "../workload.js";
import { planColour, planDiagram, type Region } from "./charts.js";
import { markup, page, type Markup } from "./page.js";
import { planHtml } from "./plan.js";

const badge = (plan: number): Markup =>
  markup`<span class="badge" style="--side: ${planColour(plan)}; color: #1c2128">${planName(plan)}</span>`;

/** A sweep as one self-contained page of plan diagrams. */
export function sweepHtml(report: SweepReport): string {
  const { model, axes, queries } = report;
  const [x, y] = axes;
  const swept = succeeded(queries);
  const flipping = swept.filter(({ plans }) => plans.length > 1);
  const steady = swept.filter(({ plans }) => plans.length === 1).map(({ query }) => query);
  const overview =
    x && !y && flipping.length > 0
      ? planDiagram(
          flipping.flatMap((entry, row) => strip(entry, x, row)),
          x,
          flipping.map(({ query }) => query),
        )
      : undefined;
  return page(
    `Sweep of ${model.label}`,
    markup`<header>
      <h1>${sweepHeadline(report)}</h1>
      <p><code>${model.label}</code>, with ${axes.map(rangeOf).join(" and ")}</p>
      ${steady.length > 0 && markup`<p class="soft">One plan throughout: ${steady.join(", ")}</p>`}
      ${queries.filter(failed).map(({ query, error }) => markup`<p class="bad">${query} failed: ${error.message}</p>`)}
    </header>
    ${overview && markup`<h2>Plan diagram</h2><p class="soft">A letter names a plan within its query.</p>${overview}`}
    ${flipping.length > 0 && markup`<h2>Queries</h2>`}
    ${flipping.map((entry, i) => section(entry, axes, y !== undefined || i === 0))}`,
  );
}

function section(entry: SweptQuery, axes: readonly Axis[], open: boolean): Markup {
  const { query, plans, lines, grid } = entry;
  const [x, y] = axes;
  const flips = axes.flatMap(({ param }, i) => {
    const other = axes[1 - i];
    const held =
      other &&
      markup`<br><span class="soft">with ${other.param.name} = ${literal(other.rest, other.param)}</span>`;
    return (lines[i]?.crossovers ?? []).map(
      ({ value, from, to }) => markup`<tr><td>${param.name} = ${literal(value, param)}${held}</td>
        <td class="words">${badge(from)}→ ${badge(to)}</td><td class="words">${flipOf(entry, { value, from, to })}</td></tr>`,
    );
  });
  const trees = plans.map((plan) => planTree(plan));
  const drawn = trees.map((tree, i) => {
    const other = trees[i === 0 ? 1 : 0] ?? tree;
    return markup`<div class="b"><h3>${badge(i)} <span class="soft">● marks what plan ${planName(i === 0 ? 1 : 0)} lacks</span></h3>
      ${planHtml(tree, differences(tree, other))}</div>`;
  });
  return markup`<details class="query"${open && " open"}>
    <summary><b>${query}</b> <span class="soft">${plural(plans.length, "plan")}</span></summary>
    ${[...new Set(plans.flatMap(caveats))].map((caveat) => markup`<p class="soft">${caveat}</p>`)}
    <div class="pair">${grid && x && y && markup`<div>${planDiagram(grid.flatMap(runs), x, y)}</div>`}<div><table>${flips}</table></div></div>
    <details${!grid && " open"}><summary class="soft">Plans</summary><div class="pair">${drawn}</div></details>
  </details>`;
}

/** One row of a grid, with neighbours of one plan merged. */
function runs(row: readonly number[], y: number): Region[] {
  const starts = [...row.keys()].filter((i) => row[i] !== row[i - 1]);
  return starts.map((start, i) => ({
    x1: start - 0.5,
    x2: (starts[i + 1] ?? row.length) - 0.5,
    y,
    plan: row[start] ?? 0,
  }));
}

/** One query's plans along an axis, cut at the exact crossovers. */
function strip({ lines: [line] }: SweptQuery, { scale, values }: Axis, y: number): Region[] {
  const [last, margin] = [values.length - 1, scale === "listed" ? 0.5 : 0];
  const along = (value: ParamValue | undefined): number =>
    scale === "log" ? Math.log(Number(value)) : Number(value);
  const position = (value: ParamValue): number =>
    scale === "listed"
      ? values.indexOf(value) - margin
      : (last * (along(value) - along(values[0]))) / (along(values[last]) - along(values[0]));
  const starts = [
    { x1: -margin, plan: line?.first ?? 0 },
    ...(line?.crossovers ?? []).map(({ value, to }) => ({ x1: position(value), plan: to })),
  ];
  return starts.map((start, i) => ({ ...start, x2: starts[i + 1]?.x1 ?? last + margin, y }));
}
