import { sum } from "simple-statistics";
import { printable } from "../../io/printable.js";
import { figureColumns } from "../../lab/ab/figures.js";
import { SIDES, type AbReport, type ComparedQuery } from "../../lab/ab/report.js";
import { stakes } from "../../lab/ab/summary.js";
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
} from "../../lab/ab/wording.js";
import { preorder } from "../../lab/nodes.js";
import { partsOf } from "../../lab/view/parts.js";
import { plural } from "../../lab/view/quantity.js";
import { differences, type TreeNode } from "../../lab/view/tree.js";
import { failed, succeeded } from "../../lab/workload.js";
import { clip, padEnd, paint, paragraph, screenWidth, table, widest } from "./layout.js";
import { ROWS } from "./plan.js";
import { drawTree } from "./tree.js";

/** Narrower than this, one plan goes below the other. */
const SIDE_BY_SIDE = 96;

/** The verdict comes last, where a terminal leaves it in sight. */
export function abText(report: AbReport, diffs: number): string {
  const drawable = succeeded(report.queries).filter(
    (entry) => entry.changed && SIDES.every((side) => entry[side] ?? entry.run?.[side].profile),
  );
  const drawn = drawable.toSorted((x, y) => stakes(y, report) - stakes(x, report)).slice(0, diffs);
  const left = drawable.length - drawn.length;
  const { summary } = report;
  const method = methodOf(report);
  const sections = [
    sides(report),
    ...drawn.map(difference),
    left > 0 && diffs > 0
      ? [paint("dim", `${plural(left, "more changed plan")}: --diffs all draws every one.`)]
      : [],
    diffs > 0 ? changes(report) : [],
    queryTable(report),
    parts(report),
    succeeded(report.queries).flatMap((entry) =>
      remarks(entry)
        .filter(({ tag }) => /(followed|compared)$/.test(tag))
        .flatMap(({ text }) => paragraph(printable(`${entry.query}: ${text}`))),
    ),
    [
      paint("bold", printable(headline(report))) +
        (summary.failed > 0 || summary.differentRows ? paint("red", " ✗") : ""),
      ...findings(report).flatMap((sentence) => paragraph(printable(sentence))),
      ...(method ? [paint("dim", method)] : []),
    ],
  ];
  return sections.flatMap((lines) => (lines.length > 0 ? [lines.join("\n")] : [])).join("\n\n");
}

function sides(report: AbReport): string[] {
  const changes = report.params.map(paramLine).flatMap(paragraph);
  return [
    ...SIDES.map((side) => `${paint("bold", nameOf(side))}  ${printable(report[side].label)}`),
    ...changes,
  ];
}

/** Where each side's plans spend a component that has parts, by that side's own model. */
function parts(report: AbReport): string[] {
  return SIDES.flatMap((side) => {
    const model = report[side].planner?.model;
    const plans = succeeded(report.queries).flatMap(({ [side]: plan, count = 1 }) =>
      plan ? { cost: plan.cost, count } : [],
    );
    if (!model || plans.length === 0) return [];
    const total = model.components.map(
      ({ name }) => [name, sum(plans.map(({ cost, count }) => count * (cost[name] ?? 0)))] as const,
    );
    return partsOf(Object.fromEntries(total), model).flatMap((text) =>
      paragraph(`${nameOf(side)}'s plans: ${text}`),
    );
  });
}

function changes(report: AbReport): string[] {
  const rows = succeeded(report.queries).flatMap((entry) => {
    const text = changeOf(entry);
    return text === undefined ? [] : [[printable(entry.query), text] as const];
  });
  const room = Math.max(20, screenWidth() - widest(["query", ...rows.map(([name]) => name)]) - 2);
  return rows.length === 0
    ? []
    : table(
        ["query", "from A to B"],
        rows.map(([name, text]) => [name, clip(text, room)]),
        "ll",
      );
}

function queryTable(report: AbReport): string[] {
  const columns = figureColumns(report);
  const rows = report.queries.flatMap((entry) => {
    const name = printable(entry.query);
    if (failed(entry)) return [[name, ...columns.map(() => ""), paint("red", "failed")]];
    const tags = paint(remarks(entry).some((remark) => remark.fails) ? "red" : "yellow", tagsOf(entry));
    return entry.changed || entry.run
      ? [[name, ...columns.map((column) => column.of(entry).text), tagsOf(entry) && tags]]
      : [];
  });
  if (rows.length === 0) return [];
  const lines = table(
    ["query", ...columns.map((column) => column.title), ""],
    rows,
    `l${"r".repeat(columns.length)}l`,
  );
  const legend = report.a.planner && report.b.planner ? paragraph(regretLegend(report)) : [];
  return [...lines, ...legend.map((line) => paint("dim", line))];
}

/** The two plans from where they part, with what only one of them has marked. */
function difference(entry: ComparedQuery): string[] {
  let [a, b] = [treeOf(entry, "a"), treeOf(entry, "b")];
  if (!a || !b) return [];
  const marked = new Set([...differences(a, b), ...differences(b, a)]);
  const holdsMark = (node: TreeNode): boolean => preorder(node).some((below) => marked.has(below));

  const shared: string[] = [];
  while (!marked.has(a) && a.operator === b.operator) {
    const others: readonly TreeNode[] = b.inputs;
    const [only, second]: (readonly [TreeNode, TreeNode])[] = a.inputs.flatMap((input, i) => {
      const other = others[i];
      return other && (holdsMark(input) || holdsMark(other)) ? [[input, other] as const] : [];
    });
    if (!only || second) break;
    shared.push(a.operator);
    [a, b] = only;
  }

  const fold = (node: TreeNode): TreeNode => {
    if (node.inputs.length === 0) return node;
    if (marked.size > 0 && !holdsMark(node)) {
      return { ...node, detail: `… ${printable(node.relations.join(", "))}`, inputs: [] };
    }
    const copy = { ...node, inputs: node.inputs.map(fold) };
    if (marked.has(node)) marked.add(copy);
    return copy;
  };
  const stacked = screenWidth() < SIDE_BY_SIDE;
  const width = stacked ? screenWidth() : Math.floor((screenWidth() - 3) / 2);
  const draw = (tree: TreeNode, name: string, colour: "red" | "green", sign: string): string[] =>
    drawTree(fold(tree), {
      title: name,
      width,
      columns: [ROWS],
      detailLines: 1,
      gutter: (node) => (marked.has(node) ? paint(colour, `${sign} `) : "  "),
      style: (node) => (marked.has(node) ? colour : "dim"),
    });
  const [left, right] = [draw(a, "A", "red", "-"), draw(b, "B", "green", "+")];
  const leftWidth = widest(left);
  const body = stacked
    ? [...left, ...right]
    : Array.from({ length: Math.max(left.length, right.length) }, (_, i) =>
        `${padEnd(left[i] ?? "", leftWidth)} ${paint("dim", "┆")} ${right[i] ?? ""}`.trimEnd(),
      );
  const name = printable(entry.query);
  const path = shared.length > 0 ? clip(`  below ${shared.join(" › ")}`, screenWidth() - name.length) : "";
  return [paint("bold", name) + (path && paint("dim", path)), ...body];
}
