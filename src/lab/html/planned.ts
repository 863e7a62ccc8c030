import type { PlannedQuery } from "../plan.js";
import type { LoadedVariant } from "../variant.js";
import { partsOf, wholesOf } from "../view/parts.js";
import { notesOn } from "../view/caveats.js";
import { bytes, milliseconds, plural, quantity } from "../view/quantity.js";
import type { Rewriting } from "../view/rewrites.js";
import { planTree } from "../view/tree.js";
import { asCostcError } from "../bugs.js";
import { failed, type FailedQuery } from "../workload.js";
import { markup, page, type Markup } from "./page.js";
import { planHtml, type PlanColumn } from "./plan.js";
import { placeHtml, whyHtml, whyNotHtml } from "./why.js";

/** Each query's plan as one self-contained page: its formulas, the alternatives that lost, and its rewrites. */
export function plannedHtml(entries: readonly (PlannedQuery | FailedQuery)[], model: LoadedVariant): string {
  const [only] = entries.length === 1 ? entries : [];
  const title = only ? `The plan of ${only.query}` : `The plans of ${entries.length} queries`;
  const section = (entry: PlannedQuery | FailedQuery, i: number): Markup => {
    const body = failed(entry) ? failureHtml(entry) : queryHtml(entry, model);
    const gist = failed(entry)
      ? markup`<span class="bad">failed</span>`
      : markup`<span class="soft">${costOf(entry, model)}</span>`;
    return only
      ? body
      : markup`<details class="query" id="q${i}"${i === 0 && " open"}><summary><b>${entry.query}</b> ${gist}</summary>${body}</details>`;
  };
  return page(
    title,
    markup`<header><h1>${title}</h1>
      <p>Under <code>${model.label}</code>${only && !failed(only) && `: ${costOf(only, model)}`}</p></header>
    <section>${entries.map(section)}</section>`,
  );
}

export function failureHtml({ error: { place, message } }: FailedQuery): Markup {
  return markup`<pre>${place && `${place.file}:${place.line}:${place.column}: `}${message}</pre>`;
}

function costOf({ plan }: PlannedQuery, { planner }: LoadedVariant): string {
  return wholesOf(planner.model)
    .map(({ name, dimension }) => `${name} ${quantity(plan.cost[name] ?? 0, dimension)}`)
    .join(" · ");
}

function queryHtml(entry: PlannedQuery, { planner: { model } }: LoadedVariant): Markup {
  const { plan, run, planningMs, workings, whyNot, rewriting } = entry;
  const columns = wholesOf(model).map(({ name, dimension }): PlanColumn => ({
    title: name,
    cell: ({ physical }) => (physical?.cost[name] ? quantity(physical.cost[name], dimension) : "·"),
    share: ({ physical }) => (physical?.cost[name] ?? 0) / (plan.cost[name] || 1),
  }));
  const size: PlanColumn = { title: "size", cell: ({ physical }) => bytes(physical?.bytes ?? 0) };
  const ran =
    run && (run.ms === undefined ? ", and ran out of time" : `, and ran in ${milliseconds(run.ms)}`);
  return markup`${whyNot?.map(whyNotHtml)}
    <h2>Plan</h2>
    <p class="soft">Planned in ${milliseconds(planningMs)}${ran}. Each cost is the operator's own, and its bar a share of the plan's.
      Open an operator for its formulas and the alternatives that lost. <button class="all">Open all</button></p>
    ${notesOn(plan, run).map((note) => markup`<p class="bad">${note}</p>`)}
    <div class="wide">${planHtml(planTree(plan, run?.actualRows), new Set(), {
      columns: [size, ...columns],
      inside: ({ physical }) => physical && whyHtml(physical, workings?.get(physical) ?? [], model),
    })}</div>
    ${partsOf(plan.cost, model).map((line) => markup`<p class="soft">${line}</p>`)}
    ${rewriting && rewritesHtml(rewriting)}
    <h2>SQL</h2>
    ${pair(["The query", entry.text.trim()], ["Written from the plan", sqlOf(entry)])}`;
}

function rewritesHtml({ steps, omitted, written, rewritten }: Rewriting): Markup {
  const step = ({ rule, phase, at, place, before, after }: Rewriting["steps"][number], i: number): Markup =>
    markup`<details class="query"><summary>${placeHtml(place)}<span class="soft">${i + 1}</span> <b>${rule}</b>
      <span class="soft">${phase} · ${at}</span></summary>
      ${pair(["Before", before.join("\n")], [phase === "Explore" ? "An alternative" : "After", after.join("\n")], "tree")}</details>`;
  return markup`<h2>Rewrites</h2>
    <p class="soft">${steps.length > 0 ? markup`${plural(steps.length + omitted, "step")}, in order. An input that a step leaves alone is folded into a line with “…”. <button class="all">Open all</button>` : "No rule fired."}</p>
    <div>${steps.map(step)}
    ${omitted > 0 && markup`<p class="soft">${plural(omitted, "further step")} left out: <code>--trace</code> lists them all.</p>`}
    ${
      steps.length > 0 &&
      markup`<details class="query"><summary><b>All together</b></summary>
        ${pair(["As written", written.join("\n")], ["Rewritten", rewritten.join("\n")], "tree")}</details>`
    }</div>`;
}

function pair(left: readonly [string, string], right: readonly [string, string], style = ""): Markup {
  return markup`<div class="pair">${[left, right].map(([title, text]) => markup`<div><h3>${title}</h3><pre class="${style}">${text}</pre></div>`)}</div>`;
}

function sqlOf(entry: PlannedQuery): string {
  try {
    return entry.sql();
  } catch (error) {
    return `-- ${asCostcError(error).message}`;
  }
}
