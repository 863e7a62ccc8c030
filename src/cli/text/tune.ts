import { printable } from "../../io/printable.js";
import type { TunedParam } from "../../lab/tune/choose.js";
import type { TuneReport } from "../../lab/tune/index.js";
import {
  heldOutTable,
  type Stretch,
  stretchesOf,
  tuneFindings,
  tuneHeadline,
} from "../../lab/tune/wording.js";
import { literal, milliseconds } from "../../lab/view/quantity.js";
import type { ParamValue } from "../../runtime/planner.js";
import { paint, paragraph, screenWidth, table } from "./layout.js";

const MOST_BARS = 16;

/** The verdict comes last, where a terminal leaves it in sight. */
export function tuneText(report: TuneReport): string {
  const [header, ...rows] = heldOutTable(report);
  const sections = [
    ...report.params.map((param) => plot(param, report.params.length > 1)),
    rows.length > 0 ? table(header, rows, "lrrrr") : [],
    [
      ...paragraph(printable(tuneHeadline(report))).map((line) => paint("bold", line)),
      ...tuneFindings(report).flatMap((sentence) => paragraph(printable(sentence))),
    ],
  ];
  return sections.flatMap((lines) => (lines.length > 0 ? [lines.join("\n")] : [])).join("\n\n");
}

/** The training queries' time against one param, as a bar for each stretch of its values. */
function plot(tuned: TunedParam, hasOthers: boolean): string[] {
  const { axis, before, best } = tuned;
  const stretches = fewer(stretchesOf(tuned));
  const longest = Math.max(...stretches.map(({ ms }) => ms).filter(Number.isFinite));
  const room = Math.max(5, Math.min(30, screenWidth() - 60));
  const show = (value: ParamValue): string => literal(value, axis.param);
  const holding = (value: ParamValue): number =>
    axis.scale === "listed" || value > (stretches.at(-1)?.to ?? 0)
      ? stretches.findIndex(({ from }) => from === value)
      : stretches.findLastIndex(({ from }) => from <= value);
  const rows = stretches.map(({ from, to, ms }, i) => [
    from === to ? show(from) : `${show(from)} to ${show(to)}`,
    ms < Infinity ? milliseconds(ms) : "fails",
    ms < Infinity
      ? paint(
          i === holding(best) ? "green" : "dim",
          "█".repeat(Math.max(1, Math.round((room * ms) / longest))),
        )
      : "",
    [
      i === holding(before) && `now ${show(before)}`,
      best !== before && i === holding(best) && `best ${show(best)}`,
    ]
      .filter(Boolean)
      .join(", "),
  ]);
  return table(
    [axis.param.name, "time", hasOthers ? "with the other params at their best" : "", ""],
    rows,
    "lrll",
  );
}

/** Merges the neighbours that differ least, keeping the greater time, until the rest fit on a screen. */
function fewer(stretches: readonly Stretch[]): readonly Stretch[] {
  if (stretches.length <= MOST_BARS) return stretches;
  const gaps = stretches
    .slice(1)
    .map(({ ms }, i) => Math.abs(Math.log(ms / (stretches[i] as Stretch).ms)) || 0);
  const at = gaps.indexOf(Math.min(...gaps));
  const [a, b] = stretches.slice(at) as [Stretch, Stretch];
  return fewer(stretches.toSpliced(at, 2, { from: a.from, to: b.to, ms: Math.max(a.ms, b.ms) }));
}
