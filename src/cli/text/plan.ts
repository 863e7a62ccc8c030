import { printable } from "../../io/printable.js";
import { preorder } from "../../lab/nodes.js";
import type { PlannedQuery } from "../../lab/plan.js";
import type { LoadedVariant } from "../../lab/variant.js";
import { notesOn } from "../../lab/view/caveats.js";
import { partsOf, wholesOf } from "../../lab/view/parts.js";
import {
  bytes,
  count,
  milliseconds,
  plural,
  quantity,
  ratioFormat,
  rowCount,
} from "../../lab/view/quantity.js";
import { errorBegins, errorOf, planTree, type TreeNode } from "../../lab/view/tree.js";
import type { Firing, Term } from "../../runtime/physical.js";
import { paint, paragraph, screenWidth, table } from "./layout.js";
import { drawTree, type TreeColumn } from "./tree.js";
import { explain, whyNotLines } from "./why.js";

/** On a narrower screen, the parts of a component get no columns, and only their totals are shown. */
const WIDTH_FOR_PARTS = 130;

export function planText(
  { query, plan, planningMs, run, workings, whyNot = [] }: PlannedQuery,
  { label, planner }: LoadedVariant,
  show: { readonly why?: boolean; readonly trace?: boolean },
): string {
  const tree = planTree(plan, run?.actualRows);
  const nodes = preorder(tree);
  const numbers = new Map(nodes.map((node, i) => [node, i + 1]));
  const components = screenWidth() < WIDTH_FOR_PARTS ? wholesOf(planner.model) : planner.model.components;
  const costs = components.map(({ name, dimension }): TreeColumn => ({
    title: name,
    cell: ({ physical }) =>
      physical?.cost[name] ? quantity(physical.cost[name], dimension) : paint("dim", "·"),
    total: quantity(plan.cost[name] ?? 0, dimension),
  }));
  const size: TreeColumn = { title: "size", cell: (node) => bytes(node.physical?.bytes ?? 0) };
  const ran = run && (run.ms === undefined ? "ran out of time" : `ran in ${milliseconds(run.ms)}`);
  const facts = [label, `planned in ${milliseconds(planningMs)}`, ...(ran ? [ran] : [])];

  const lines = [
    `${paint("bold", printable(query))}  ${paint("dim", printable(facts.join(" · ")))}`,
    ...whyNot.flatMap((answer) => [...whyNotLines(answer), ""]),
    ...drawTree(tree, {
      width: screenWidth(),
      columns: [ROWS, ...(run ? measured(nodes) : []), size, ...costs],
      detailLines: show.why ? Infinity : 3,
      gutter: (node) => (show.why ? paint("dim", `${numbers.get(node)}  `) : ""),
      note: (node) => (show.why ? "" : terms(node.physical?.terms ?? [])),
    }),
  ];
  lines.push(...partsOf(plan.cost, planner.model).flatMap((text) => paragraph(text)));
  if (nodes.some(errorBegins)) {
    lines.push(...paragraph("◀ the error begins here: at least twice the q-error of any input"));
  }
  lines.push(
    ...notesOn(plan, run)
      .flatMap((note) => paragraph(printable(note)))
      .map((line) => paint("yellow", line)),
  );
  if (show.why)
    lines.push(
      ...nodes.flatMap((node, i) =>
        explain(node, (node.physical && workings?.get(node.physical)) ?? [], i + 1, planner.model),
      ),
    );
  if (show.trace) lines.push("", ...trace(plan.trace));
  return lines.join("\n");
}

export const ROWS: TreeColumn = { title: "rows", cell: ({ rows }) => rowCount(rows) };

function measured(nodes: readonly TreeNode[]): TreeColumn[] {
  const times = ratioFormat(nodes.map(errorOf));
  const errorCell = (node: TreeNode): string => {
    const error = errorOf(node);
    if (error === undefined) return "";
    return errorBegins(node) ? paint("red", `${times(error)} ◀`) : `${times(error)}  `;
  };
  return [
    { title: "actual", cell: ({ actualRows }) => (actualRows === undefined ? "?" : count(actualRows)) },
    { title: "q-error  ", cell: errorCell },
  ];
}

function terms(all: readonly Term[]): string {
  const shown = all.filter((term) => term.value !== 0);
  return shown.length === 0
    ? ""
    : `[${shown.map((t) => `${t.name} ${quantity(t.value, t.dimension)}`).join(", ")}]`;
}

function trace(firings: readonly Firing[]): string[] {
  if (firings.length === 0) return ["No rule fired."];
  const runs: { cells: string[]; repeats: number }[] = [];
  for (const { phase, rule, operator, relations } of firings) {
    const over = relations.length > 6 ? plural(relations.length, "table") : printable(relations.join(" "));
    const cells = [phase, rule, over ? `${operator} over ${over}` : operator];
    const last = runs.at(-1);
    if (last?.cells.join() === cells.join()) last.repeats++;
    else runs.push({ cells, repeats: 1 });
  }
  const rows = runs.map(({ cells, repeats }) => [repeats > 1 ? `${repeats}×` : "", ...cells]);
  return table(["", "phase", "rule", "at"], rows, "rlll");
}
