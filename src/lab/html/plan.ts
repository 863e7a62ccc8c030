import { preorder } from "../nodes.js";
import { rowCount, times } from "../view/quantity.js";
import { errorBegins, errorOf, type TreeNode } from "../view/tree.js";
import { markup, type Markup } from "./page.js";

const DETAIL_LENGTH = 140;

/** A plan as an indented tree, with the `marked` operators highlighted. */
export function planHtml(root: TreeNode, marked: ReadonlySet<TreeNode>): Markup {
  const measured = preorder(root).some((node) => node.actualRows !== undefined);
  const rows: Markup[] = [];

  // A guide is a letter shaped like its line: i passes by, t branches, l ends, and s is a space.
  const visit = (node: TreeNode, guides: string): void => {
    const { operator, detail, actualRows } = node;
    const long = detail.length > DETAIL_LENGTH;
    const actual = markup`<span class="figure${errorBegins(node) && " bad"}" title="q-error ${times(errorOf(node) ?? 1)}">${rowCount(actualRows)}</span>`;
    rows.push(markup`<div class="node${marked.has(node) && " differs"}">
      <span class="sign">${marked.has(node) && "●"}</span>
      <span class="guides">${[...guides].map((guide) => markup`<i class=${guide}></i>`)}</span>
      <span class="what">${node.build && markup`<span class="build">build</span> `}<b>${operator}</b>
      <span class="soft" title="${long && detail}">${long ? `${detail.slice(0, DETAIL_LENGTH)}…` : detail}</span></span>
      <span class="figure">${rowCount(node.rows)}</span>${measured && actual}</div>`);
    const passing = guides.replace("t", "i").replace("l", "s");
    node.inputs.forEach((input, i) => visit(input, passing + (i === node.inputs.length - 1 ? "l" : "t")));
  };
  visit(root, "");

  return markup`<div class="plan">
    <div class="node soft"><span class="what"></span><span class="figure">rows</span>${measured && markup`<span class="figure">actual</span>`}</div>
    ${rows}
  </div>`;
}
