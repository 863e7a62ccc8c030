import type { TunedParam } from "../tune/choose.js";
import type { TuneReport } from "../tune/index.js";
import { heldOutTable, tuneFindings, tuneHeadline } from "../tune/wording.js";
import { literal } from "../view/quantity.js";
import { timeChart } from "./charts.js";
import { markup, page, type Markup } from "./page.js";

/** A tuning job as one self-contained page, verdict first. */
export function tuneHtml(report: TuneReport): string {
  const { model, params, outcome, failures } = report;
  const [header, ...rows] = heldOutTable(report);
  return page(
    `Tuning of ${model.label}`,
    markup`<header class="${outcome === "improved" && "b"}">
      <h1>${tuneHeadline(report)}</h1>
      <p>From <code>${model.label}</code></p>
      <ul>${tuneFindings(report).map((line) => markup`<li>${line}</li>`)}</ul>
      ${failures.map(({ query, error }) => markup`<p class="bad">${query} failed: ${error.message}</p>`)}
    </header>
    ${
      params.length > 0 &&
      markup`<h2>Time against each param</h2>
      <p class="soft">The weighted time of the training queries${params.length > 1 && ", with the other params at their best"}. In the band, it is as low as the runs can tell.</p>
      <div class="pair">${params.map(chart)}</div>`
    }
    ${
      rows.length > 0 &&
      markup`<h2>Held-out queries</h2><div class="scroll"><table>
        <thead><tr>${header.map((title) => markup`<th>${title}</th>`)}</tr></thead>
        <tbody>${rows.map((cells) => markup`<tr>${cells.map((cell) => markup`<td>${cell}</td>`)}</tr>`)}</tbody>
      </table></div>`
    }`,
  );
}

function chart(tuned: TunedParam): Markup {
  const { param } = tuned.axis;
  return markup`<div><h3>${param.name}: <span class="badge a">now ${literal(tuned.before, param)}</span><span class="badge b">best ${literal(tuned.best, param)}</span></h3>
    ${timeChart(tuned)}</div>`;
}
