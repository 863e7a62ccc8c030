import { preorder } from "../../lab/nodes.js";
import type { TreeNode } from "../../lab/view/tree.js";
import type { Style } from "../terminal.js";
import { clip, padEnd, padStart, paint, widest, wrap } from "./layout.js";

export interface TreeColumn {
  readonly title: string;
  cell(node: TreeNode): string;
  readonly total?: string;
}

export interface TreeOptions {
  readonly title?: string;
  readonly width: number;
  /** Dropped from the last while the tree has too little room. */
  readonly columns: readonly TreeColumn[];
  /** How many lines an operator's conditions may take. */
  readonly detailLines: number;
  /** Stands left of the tree. */
  gutter?(node: TreeNode): string;
  style?(node: TreeNode): Style;
  /** A dim line below the operator. */
  note?(node: TreeNode): string;
}

interface Line {
  readonly text: string;
  readonly node?: TreeNode;
}

const LEAST_TREE_WIDTH = 44;
/** What indentation must leave for an operator. */
const LEAST_TEXT_WIDTH = 34;

/** Draws a tree beside aligned columns. A branch too deep for the width goes on below, as a numbered part. */
export function drawTree(root: TreeNode, options: TreeOptions): string[] {
  const nodes = preorder(root);
  const columns = options.columns.map((column) => ({
    ...column,
    width: widest([column.title, column.total ?? "", ...nodes.map(column.cell)]),
  }));
  const gutter = widest(nodes.map((node) => options.gutter?.(node) ?? ""));
  const room = (): number => options.width - columns.reduce((sum, column) => sum + column.width + 2, gutter);
  while (columns.length > 1 && room() < LEAST_TREE_WIDTH) columns.pop();

  const lines = treeLines(root, room(), options);
  const width = widest(lines.map((line) => line.text));
  const row = (left: string, text: string, cell: (column: TreeColumn) => string): string =>
    [
      padStart(left, gutter) + padEnd(text, width),
      ...columns.map((column) => padStart(cell(column), column.width)),
    ]
      .join("  ")
      .trimEnd();

  const body = lines.map(({ text, node }) =>
    row((node && options.gutter?.(node)) ?? "", text, (column) => (node ? column.cell(node) : "")),
  );
  const total = columns.some((column) => column.total)
    ? [
        paint(
          "bold",
          row("", "total", (c) => c.total ?? ""),
        ),
      ]
    : [];
  return [
    paint(
      "dim",
      row("", options.title ?? "", (column) => column.title),
    ),
    ...body,
    ...total,
  ];
}

function treeLines(root: TreeNode, width: number, options: TreeOptions): Line[] {
  const lines: Line[] = [];
  const parts = [root];
  const deepest = Math.max(6, width - LEAST_TEXT_WIDTH);

  const visit = (node: TreeNode, branch: string, guide: string): void => {
    const role = node.build ? "build: " : "";
    const head = paint("dim", branch) + (role && paint("magenta", role));
    const room = width - branch.length - role.length;
    if (branch.length > deepest && preorder(node).length > 2) {
      lines.push({ text: head + paint("cyan", `→ part ${parts.push(node)}`) });
      return;
    }
    const name = clip(node.operator, room);
    const under = `${guide}${node.inputs.length > 0 ? "│" : " "}   `;
    const rest = Math.max(8, width - under.length);
    const [first, ...more] = wrap(node.detail, rest, {
      first: room - name.length - 1,
      most: options.detailLines,
    });
    const style = options.style?.(node) ?? "bold";
    const detail = first && node.detail && room - name.length > 2 ? ` ${first}` : "";
    lines.push({ text: head + paint(style, name) + (style === "dim" ? paint("dim", detail) : detail), node });
    for (const text of more) if (text) lines.push({ text: paint("dim", under) + text });
    const note = options.note?.(node);
    if (note) for (const text of wrap(note, rest)) lines.push({ text: paint("dim", under + text) });

    node.inputs.forEach((input, i) => {
      const last = i === node.inputs.length - 1;
      visit(input, guide + (last ? "└ " : "├ "), guide + (last ? "  " : "│ "));
    });
  };

  for (const [index, part] of parts.entries()) {
    if (index > 0) lines.push({ text: paint("cyan", `part ${index + 1}:`) });
    visit(part, "", "");
  }
  return lines;
}
