import { caveats } from "../view/caveats.js";
import { change } from "../view/change.js";
import { milliseconds, plural, times } from "../view/quantity.js";
import { planTree, profileTree, type TreeNode } from "../view/tree.js";
import { succeeded } from "../workload.js";
import type { ParamChange } from "./regret.js";
import { SIDES, type AbReport, type ComparedQuery, type Side } from "./report.js";
import { regressions } from "./summary.js";

// What the terminal and the HTML report both say.

export const nameOf = (side: Side): string => side.toUpperCase();

/** One model cannot price another's operators, so it keeps only the other's join tree. */
export function regretLegend({ a, b }: AbReport): string {
  const what = a.planner === b.planner ? "B's plan" : "B's join tree, with A's operators,";
  return `Regret under A is what ${what} costs over A's own plan, by A's objective; under B, the reverse.`;
}

export function headline({ summary, a, b }: AbReport): string {
  const { verdict, changed, queries, timed = 0, differentRows } = summary;
  if (verdict === undefined) return `${changed} of ${plural(queries, "plan")} changed`;
  if (differentRows)
    return `No winner: the sides return different rows for ${plural(differentRows, "query", "queries")}`;
  if (verdict !== "none") return `${nameOf(verdict)} wins: ${(verdict === "a" ? a : b).label} is faster`;
  if (timed === 0) return "No winner: no query was timed on both sides";
  if (summary.indistinguishable === timed) return "No winner: the plans are indistinguishable on this engine";
  const [low = 1, high = 1] = summary.totalInterval ?? summary.interval ?? [];
  if (low <= 1 && high >= 1) return "No winner: the interval includes 1";
  return `No winner: ${high < 1 ? "B" : "A"} is faster where it ran, but it fails where the other does not`;
}

/** The sentences under the headline. */
export function findings(report: AbReport): string[] {
  const { summary: s, method } = report;
  const queries = (n: number): string => plural(n, "query", "queries");
  const alone = SIDES.flatMap((side) =>
    s.failedOnlyOn?.[side] ? [`${s.failedOnlyOn[side]} on ${nameOf(side)} alone`] : [],
  );
  const worst = method ? regressions(report, 1.05).slice(0, 5) : [];
  const left = succeeded(report.queries).filter(
    ({ run }) => run?.a.departures.length || run?.b.departures.length,
  );
  const inexact = succeeded(report.queries).filter(({ a, b }) => a?.exact === false || b?.exact === false);
  const sentences = [
    s.timeRatio &&
      s.interval &&
      `B takes ${times(s.timeRatio)} A's time (geometric mean of ${queries(s.timed ?? 0)}; 95% interval ${times(s.interval[0])} to ${times(s.interval[1])}).`,
    s.totalTimeRatio &&
      `In total${s.totalInterval ? ", by the log's counts" : ""}, B takes ${times(s.totalTimeRatio)} A's time: ${milliseconds(s.bTotalMs ?? 0)} against ${milliseconds(s.aTotalMs ?? 0)}` +
        (s.totalInterval
          ? ` (95% interval ${s.totalInterval.map(times).join(" to ")}). The verdict goes by this.`
          : "."),
    s.joinRowsRatio && `B's joins put out ${times(s.joinRowsRatio)} the rows of A's.`,
    worst.length > 0 &&
      `Worst regressions: ${worst.map(({ query, ratio }) => `${query} ${times(ratio)}`).join(", ")}.`,
    method && `${s.changed} of ${plural(s.queries, "plan")} changed.`,
    s.indistinguishable &&
      `Indistinguishable on this engine, being the same SQL on both sides: ${queries(s.indistinguishable)}.`,
    s.notCompared &&
      `Timed, but not fully compared, for having several right answers: ${queries(s.notCompared)}.`,
    inexact.length > 0 &&
      `Inexact, as a search spent its budget: ${inexact.map(({ query }) => query).join(", ")}.`,
    ...SIDES.map((side) => {
      const unforced = succeeded(report.queries).filter((entry) => entry[side]?.unforced.length).length;
      return unforced > 0 && `No plan for ${nameOf(side)} uses what it forces in ${queries(unforced)}.`;
    }),
    left.length > 0 && `The engine left the plan in ${queries(left.length)}.`,
    ...notRunSentences(report),
    s.failed > 0 &&
      `${queries(s.failed)} failed or timed out${alone.length > 0 ? `: ${alone.join(", ")}` : ""}.`,
    s.stopped !== undefined && `The run ended early, and this is what was measured: ${s.stopped}.`,
  ];
  return sentences.filter((sentence) => typeof sentence === "string");
}

function notRunSentences({ queries }: AbReport): string[] {
  const [a, b] = SIDES.map((side) => {
    const counts = new Map<string, number>();
    for (const name of succeeded(queries).flatMap(({ run }) => run?.[side].notRun ?? []))
      counts.set(name, (counts.get(name) ?? 0) + 1);
    return [...counts].map(([name, n]) => `${name} (${plural(n, "query", "queries")})`).join(", ");
  });
  const lists =
    a === b
      ? [["either side", a]]
      : [
          ["A", a],
          ["B", b],
        ];
  return lists.flatMap(([side, list]) =>
    list ? [`On ${side}, the engine ran operators of its own in place of ${list}.`] : [],
  );
}

export function paramEffect({ readBy }: ParamChange): string {
  if (readBy.length === 0) return "is read by no formula, so it changes nothing";
  const reached = [readBy.includes("estimate") && "estimates", readBy.includes("rule") && "rules"].filter(
    Boolean,
  );
  if (reached.length === 0) return "";
  return `reaches ${reached.join(" and ")}, so the sides may differ in ${readBy.includes("estimate") ? "row counts" : "which plans they allow"}`;
}

export function paramLine(change: ParamChange): string {
  const effect = paramEffect(change);
  return `${change.name}: ${change.a} → ${change.b}${effect && `; it ${effect}`}`;
}

export function methodOf({ method }: AbReport): string | undefined {
  return method && `${method.engine}; medians of ${method.runs} interleaved runs after a warm-up.`;
}

/** What went wrong with a query, or qualifies its figures: a word for the table, and a sentence. */
export function remarks(
  entry: ComparedQuery,
): { readonly tag: string; readonly text: string; readonly fails: boolean }[] {
  const { run } = entry;
  const ofSide = (side: Side): ReturnType<typeof remarks> => {
    const [name, plan, error] = [nameOf(side), entry[side], run?.[side].error];
    const outcome = error?.failure === "timeout" ? "timed out" : "failed";
    return [
      ...(error
        ? [{ tag: `${name} ${outcome}`, text: `${name} ${outcome}: ${error.message}`, fails: true }]
        : []),
      ...(plan ? caveats(plan) : []).map((text) => ({
        tag: `${name} ${text.slice(0, text.indexOf(":"))}`,
        text: `${name} is ${text}`,
        fails: false,
      })),
      ...(run?.[side].departures ?? []).map((text) => ({
        tag: `${name} not followed`,
        text: `the engine left ${name}'s plan: ${text}`,
        fails: false,
      })),
    ];
  };
  const error = run?.comparisonError;
  return [
    ...(run?.difference
      ? [{ tag: "different rows", text: `different rows: ${run.difference}`, fails: true }]
      : []),
    ...(error
      ? [{ tag: "comparison failed", text: `the rows could not be compared: ${error.message}`, fails: true }]
      : []),
    ...(run?.notCompared ?? []).map((text) => ({
      tag: run?.sameRows === undefined ? "not compared" : "partly compared",
      text: `not compared: ${text}`,
      fails: false,
    })),
    ...SIDES.flatMap(ofSide),
  ];
}

/** What B's plan does in place of A's, where both are ours and they differ. */
export function changeOf({ changed, a, b }: ComparedQuery): string | undefined {
  return changed && a && b ? change(a, b) : undefined;
}

export const tagsOf = (entry: ComparedQuery): string =>
  [...new Set(remarks(entry).map(({ tag }) => tag))].join(", ");

/** A side's plan, or the engine's own. */
export function treeOf(entry: ComparedQuery, side: Side): TreeNode | undefined {
  const [plan, run] = [entry[side], entry.run?.[side]];
  return plan ? planTree(plan, run?.actualRows) : run?.profile && profileTree(run.profile);
}
