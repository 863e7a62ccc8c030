import { median, quantile, sum } from "simple-statistics";
import type { Plan } from "../../runtime/physical.js";
import { figureColumns } from "../ab/figures.js";
import { SIDES, type AbReport, type ComparedQuery, type Side } from "../ab/report.js";
import { stakes, timeRatio } from "../ab/summary.js";
import {
  changeOf,
  findings,
  headline,
  methodOf,
  nameOf,
  paramLine,
  regretLegend,
  remarks,
  tagsOf,
  treeOf,
} from "../ab/wording.js";
import { qError } from "../actual-rows.js";
import { preorder } from "../nodes.js";
import { plural, quantity, times } from "../view/quantity.js";
import { differences, type TreeNode } from "../view/tree.js";
import { failed, succeeded, type FailedQuery } from "../workload.js";
import { ratioChart, rowsChart, type RowPoint } from "./charts.js";
import { markup, page, type Markup } from "./page.js";
import { planHtml } from "./plan.js";
import { failureHtml } from "./planned.js";

const badge = (side: Side): Markup => markup`<span class="badge ${side}">${nameOf(side)}</span>`;

/** An A/B test as one self-contained page, verdict first. */
export function abHtml(report: AbReport): string {
  const { a, b, summary, queries } = report;
  const compared = succeeded(queries);
  const costs = costTables(compared, report);
  return page(
    `${a.label} against ${b.label}`,
    markup`<header class="${summary.verdict}">
      <h1>${headline(report)}</h1>
      <div class="sides">${SIDES.map((side) => markup`<span>${badge(side)} <code>${report[side].label}</code></span>`)}</div>
      <ul>${[...findings(report), ...report.params.map(paramLine)].map((line) => markup`<li>${line}</li>`)}</ul>
      <p class="soft">${methodOf(report) ?? "Nothing was run: these are the models' estimates."}</p>
    </header>
    ${ratios(report)}
    <h2>Queries</h2>
    ${a.planner && b.planner && markup`<p class="soft">${regretLegend(report)}</p>`}
    ${queryTable(report)}
    <h2>Plans</h2>
    <p class="soft">Those that matter most come first. ● marks what the other plan lacks.${report.method && " An actual count in red is where an estimate goes wrong."}</p>
    ${planSections(report)}
    ${
      compared.length > 0 &&
      markup`<h2>Cost by component</h2>
      <p class="soft">Summed over queries, each as often as it runs. Costs compare only under one variant.</p>${costs}`
    }
    ${estimates(compared)}`,
  );
}

function ratios(report: AbReport): Markup | undefined {
  const bars = report.queries.flatMap((entry, i) => {
    if (failed(entry)) return [];
    const ratio = report.method ? timeRatio(entry, report) : greaterRegret(entry);
    const note = entry.run?.sameSql ? "same SQL" : tagsOf(entry);
    return typeof ratio === "number" && ratio > 0
      ? [{ query: entry.query, ratio, note, href: `#q${i}` }]
      : [];
  });
  if (bars.length === 0) return undefined;
  return report.method
    ? markup`<h2>Time per query</h2>
      <p class="soft">Below 1, ${badge("b")}is faster; above, ${badge("a")}is. The band is the 95% interval of the geometric mean.</p>
      ${ratioChart(bars, "B's time over A's", report.summary.interval ?? undefined)}`
    : markup`<h2>Regret per changed query</h2>
      <p class="soft">Each query's greater regret: above 1, ${badge("a")}minds B's plan more; below, ${badge("b")}minds A's.</p>
      ${ratioChart(bars, "cost of B's plan over A's")}`;
}

/** The cost of B's plan over A's, for the side that minds the other's plan more. */
function greaterRegret({ changed, regret: { underA, underB } }: ComparedQuery): number | undefined {
  if (!changed) return undefined;
  if (typeof underB === "number" && (typeof underA !== "number" || underB > underA)) return 1 / underB;
  return typeof underA === "number" ? underA : undefined;
}

function queryTable(report: AbReport): Markup {
  const columns = figureColumns(report);
  const row = (entry: ComparedQuery | FailedQuery, i: number): Markup => {
    const figures = columns.map((column) =>
      failed(entry) ? { text: "", value: undefined } : column.of(entry),
    );
    const bad = failed(entry) || remarks(entry).some((remark) => remark.fails);
    const notes = failed(entry) ? "failed" : tagsOf(entry) || (entry.changed ? "changed" : "same plan");
    return markup`<tr><td><a href="#q${i}">${entry.query}</a></td>
      ${figures.map(({ text, value }) => markup`<td data-value="${value ?? -1}">${text}</td>`)}
      <td class="words ${bad ? "bad" : "soft"}">${notes}</td></tr>`;
  };
  const heads = ["query", ...columns.map((column) => column.title)];
  return markup`<div class="scroll"><table class="sortable">
    <thead><tr>${heads.map((title) => markup`<th><button>${title}</button></th>`)}<th class="words"><button>plan</button></th></tr></thead>
    <tbody>${report.queries.map(row)}</tbody>
  </table></div>`;
}

const PLANS_IN_SIGHT = 10;

function planSections(report: AbReport): Markup {
  const weight = (entry: ComparedQuery | FailedQuery): number =>
    failed(entry) || remarks(entry).some((remark) => remark.fails)
      ? Number.MAX_VALUE
      : entry.changed
        ? stakes(entry, report)
        : -1;
  const sections = report.queries
    .map((entry, index) => ({ entry, index, weight: weight(entry) }))
    .sort((x, y) => y.weight - x.weight)
    .map(({ entry, index }, rank) =>
      failed(entry) ? failure(entry, index) : details(entry, index, report, rank === 0),
    );
  const rest = sections.splice(PLANS_IN_SIGHT);
  return markup`${sections}${rest.length > 0 && markup`<details><summary class="soft">${rest.length} more</summary>${rest}</details>`}`;
}

function failure(entry: FailedQuery, index: number): Markup {
  return markup`<details class="query" id="q${index}">
    <summary><b>${entry.query}</b> <span class="bad">failed</span></summary>
    ${failureHtml(entry)}
  </details>`;
}

function details(entry: ComparedQuery, index: number, report: AbReport, open: boolean): Markup {
  const trees = { a: treeOf(entry, "a"), b: treeOf(entry, "b") };
  const drawn = (side: Side, tree: TreeNode | undefined, other: TreeNode | undefined): Markup =>
    markup`<div class="${side}"><h3>${badge(side)} ${report[side].label}</h3>
      ${tree ? planHtml(tree, other ? differences(tree, other) : new Set()) : markup`<p class="soft">The engine did not show its plan.</p>`}
    </div>`;
  const ratio = timeRatio(entry, report);
  const gist = [
    changeOf(entry) ?? (entry.changed ? "changed" : "same plan"),
    entry.run?.sameSql
      ? "indistinguishable on this engine"
      : ratio !== undefined && `B takes ${times(ratio)} A's time`,
    tagsOf(entry),
  ];
  const sql = (title: string, text: string): Markup => markup`<div><h3>${title}</h3><pre>${text}</pre></div>`;
  const { run } = entry;
  return markup`<details class="query" id="q${index}"${open && " open"}>
    <summary><b>${entry.query}</b> <span class="soft">${gist.filter(Boolean).join(" · ")}</span></summary>
    ${remarks(entry).map(({ text, fails }) => markup`<p class="${fails ? "bad" : "soft"}">${text}</p>`)}
    <div class="pair">${drawn("a", trees.a, trees.b)}${drawn("b", trees.b, trees.a)}</div>
    ${costTables([entry], report)}
    <details><summary class="soft">SQL</summary>
      ${sql("The query", entry.sql)}
      ${run && markup`<div class="pair">${SIDES.map((side) => sql(`What ${nameOf(side)} ran`, run[side].sql))}</div>`}
    </details>
  </details>`;
}

/** Under each variant, what both sides' plans cost. Where it can price none of the other's, its own alone. */
function costTables(entries: readonly ComparedQuery[], report: AbReport): Markup {
  const tables = SIDES.map((judge) => {
    const components = report[judge].planner?.model.components;
    if (!components) return undefined;
    const priced = (entry: ComparedQuery, side: Side): Plan | undefined =>
      side === judge || !entry.changed ? entry[judge] : side === "a" ? entry.aUnderB : entry.bUnderA;
    const both = entries.filter((entry) => SIDES.every((side) => priced(entry, side)));
    const [counted, sides] = both.length > 0 ? [both, SIDES] : [entries, [judge]];
    const rows = components.map(({ name, dimension, partOf }) => {
      const totals = sides.map((side) =>
        sum(
          counted.map(
            (entry) => (entries.length > 1 ? (entry.count ?? 1) : 1) * (priced(entry, side)?.cost[name] ?? 0),
          ),
        ),
      );
      const cells = totals.map((total, i) => {
        const share = Math.round((100 * total) / (Math.max(...totals) || 1));
        return markup`<td>${quantity(total, dimension)}<span class="bar ${sides[i]}" style="--share: ${share}%"></span></td>`;
      });
      return markup`<tr><td${partOf !== undefined && markup` class="part soft"`}>${name}</td>${cells}</tr>`;
    });
    const scope =
      counted.length < entries.length && `, for the ${counted.length} whose plans it can both price`;
    return markup`<div><h3>Cost under ${nameOf(judge)}${scope}</h3><table class="costs">
      <thead><tr><th></th>${sides.map((side) => markup`<th>${nameOf(side)}'s plan</th>`)}</tr></thead>
      <tbody>${rows}</tbody>
    </table></div>`;
  });
  return markup`<div class="pair">${tables}</div>`;
}

function estimates(entries: readonly ComparedQuery[]): Markup | undefined {
  const pointsOf = (side: Side): RowPoint[] =>
    entries.flatMap((entry) => {
      const tree = entry.run && treeOf(entry, side);
      return (tree ? preorder(tree) : []).flatMap(({ isJoin, rows, actualRows, operator }) =>
        isJoin && rows !== undefined && actualRows !== undefined
          ? [{ label: `${entry.query}, ${operator}`, estimated: rows, actual: actualRows }]
          : [],
      );
    });
  const points = { a: pointsOf("a"), b: pointsOf("b") };
  const most = [...points.a, ...points.b].reduce(
    (n, point) => Math.max(n, point.estimated, point.actual),
    -1,
  );
  if (most < 0) return undefined;
  const chart = (side: Side): Markup | undefined => {
    const errors = points[side].map((point) => qError(point.estimated, point.actual));
    if (errors.length === 0) return undefined;
    const spread = `median q-error ${times(median(errors))}, 90th percentile ${times(quantile(errors, 0.9))}`;
    return markup`<div><h3>${badge(side)} ${plural(errors.length, "join")}: ${spread}</h3>${rowsChart(points[side], side, most)}</div>`;
  };
  return markup`<h2>Estimated against actual rows</h2><div class="pair">${SIDES.map(chart)}</div>`;
}
