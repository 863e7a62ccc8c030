import type { Measurement } from "../../lab/ab/measure.js";
import type { AbReport } from "../../lab/ab/report.js";
import { queryInterval, timeRatio } from "../../lab/ab/summary.js";
import { changeOf } from "../../lab/ab/wording.js";
import { failed } from "../../lab/workload.js";
import { failureJson } from "./print.js";

export function abJson(report: AbReport): object {
  const { a, b, params, queries, summary } = report;
  return {
    a: a.label,
    b: b.label,
    params,
    queries: queries.map((entry) => {
      if (failed(entry)) return failureJson(entry);
      const { query, changed, regret, run } = entry;
      const plans = [entry.a, entry.b].filter((plan) => plan !== undefined);
      return {
        query,
        count: entry.count,
        changed,
        change: changeOf(entry),
        exact: plans.every((plan) => plan.exact),
        aCost: entry.a?.cost,
        bCost: entry.b?.cost,
        regret: { underA: ratioOrNull(regret.underA), underB: ratioOrNull(regret.underB) },
        run: run && {
          ...runJson(run),
          timeRatio: timeRatio(entry, report) ?? null,
          interval: queryInterval(entry) ?? null,
        },
      };
    }),
    summary,
  };
}

const ratioOrNull = (regret: number | string): number | null => (typeof regret === "number" ? regret : null);

function runJson({ a, b, sameRows, difference, notCompared, comparisonError, sameSql }: Measurement): object {
  return {
    sameRows: sameRows ?? null,
    difference,
    notCompared: notCompared?.length ? notCompared : undefined,
    comparisonError: comparisonError?.message,
    indistinguishable: sameSql,
    aMs: a.ms ?? null,
    bMs: b.ms ?? null,
    aJoinRows: a.joinRows ?? null,
    bJoinRows: b.joinRows ?? null,
    aError: a.error?.message,
    bError: b.error?.message,
    aDepartures: a.departures.length > 0 ? a.departures : undefined,
    bDepartures: b.departures.length > 0 ? b.departures : undefined,
    aNotRun: a.notRun.length > 0 ? a.notRun : undefined,
    bNotRun: b.notRun.length > 0 ? b.notRun : undefined,
  };
}
