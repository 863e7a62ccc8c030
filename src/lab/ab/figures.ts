import { count, milliseconds, ratioFormat } from "../view/quantity.js";
import { succeeded } from "../workload.js";
import type { SideRun } from "./measure.js";
import type { Regret } from "./regret.js";
import type { AbReport, ComparedQuery } from "./report.js";
import { queryInterval, timeRatio } from "./summary.js";

/** A cell of the table of queries. `value` sorts it. */
export interface Figure {
  readonly text: string;
  readonly value?: number | undefined;
}

export interface FigureColumn {
  readonly title: string;
  of(entry: ComparedQuery): Figure;
}

export function figureColumns(report: AbReport): FigureColumn[] {
  const entries = succeeded(report.queries);
  const regrets = entries.flatMap(({ regret }) =>
    Object.values(regret).filter((each) => typeof each === "number"),
  );
  const regretText = ratioFormat(regrets);
  // Times are too noisy for the decimals that would tell a ratio from 1.
  const ratioText = ratioFormat(
    entries.map((entry) => timeRatio(entry, report)).filter((each = 1) => Math.abs(each - 1) > 0.5),
  );
  const regret = (value: Regret): Figure =>
    typeof value === "number"
      ? { text: regretText(value), value }
      : value === "unknown"
        ? { text: "" }
        : { text: value, value: Number.MAX_VALUE };
  const time = (run: SideRun | undefined): Figure =>
    run?.ms === undefined
      ? { text: run?.error?.failure === "timeout" ? "timed out" : "failed", value: Number.MAX_VALUE }
      : { text: milliseconds(run.ms), value: run.ms };
  const rows = (value: number | undefined): Figure => ({
    text: value === undefined ? "" : count(value),
    value,
  });
  const ratio = (entry: ComparedQuery): Figure => {
    const value = timeRatio(entry, report);
    if (value === undefined) return { text: "" };
    const bound = entry.run?.b.error ? "> " : entry.run?.a.error ? "< " : "";
    return { text: entry.run?.sameSql ? "same SQL" : bound + ratioText(value), value };
  };
  const interval = (entry: ComparedQuery): Figure => {
    const bounds = entry.run?.sameSql ? undefined : queryInterval(entry);
    return { text: bounds?.map(ratioText).join("–").replace("×", "") ?? "", value: bounds?.[0] };
  };
  const estimated: FigureColumn[] = [
    { title: "regret under A", of: (entry) => regret(entry.regret.underA) },
    { title: "under B", of: (entry) => regret(entry.regret.underB) },
  ];
  const measured: FigureColumn[] = [
    { title: "A time", of: ({ run }) => time(run?.a) },
    { title: "B time", of: ({ run }) => time(run?.b) },
    { title: "B / A", of: ratio },
    { title: "95%", of: interval },
    { title: "A join rows", of: ({ run }) => rows(run?.a.joinRows) },
    { title: "B join rows", of: ({ run }) => rows(run?.b.joinRows) },
  ];
  const counts = entries.some((entry) => (entry.count ?? 1) !== 1)
    ? [{ title: "count", of: (entry: ComparedQuery) => rows(entry.count ?? 1) }]
    : [];
  return [
    ...counts,
    ...(report.method ? measured : []),
    ...(report.a.planner && report.b.planner ? estimated : []),
  ];
}
