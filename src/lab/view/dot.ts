import { printable } from "../../io/printable.js";
import type { ModelInfo } from "../../runtime/planner.js";
import { preorder } from "../nodes.js";
import type { PlannedQuery } from "../plan.js";
import { caveats } from "./caveats.js";
import { count, quantity } from "./quantity.js";
import { planTree, type TreeNode } from "./tree.js";

const LINE = /.{1,48}(?:\s|$)|.{1,48}/gu;

/** A quoted DOT string. Graphviz reads entities and backslashes in labels, so both are escaped. */
function quoted(...lines: string[]): string {
  const escape = (line: string): string => printable(line).replace(/["\\]/g, "\\$&").replaceAll("&", "&amp;");
  return `"${lines.map(escape).join("\\n")}"`;
}

/** A plan as a Graphviz graph, with rows flowing upward. */
export function planDot({ query, plan, run }: PlannedQuery, model: ModelInfo): string {
  const nodes = preorder(planTree(plan, run?.actualRows));
  const ids = new Map(nodes.map((node, i) => [node, `n${i}`]));
  const label = ({ operator, detail, physical }: TreeNode): string => {
    // A component with parts is shown by them.
    const costs = model.components
      .filter(({ name }) => !model.components.some(({ partOf }) => partOf === name))
      .flatMap(({ name, dimension }) =>
        physical?.cost[name] ? [`${name} ${quantity(physical.cost[name], dimension)}`] : [],
      );
    const details = (detail.match(LINE) ?? []).map((line) => line.trim());
    return quoted(operator, ...details.slice(0, 4), ...(details.length > 4 ? ["…"] : []), costs.join(", "));
  };
  const edge = (from: TreeNode, to: TreeNode): string => {
    const actual = from.actualRows === undefined ? [] : [` ${count(from.actualRows)} actual`];
    const text = quoted(` ${count(from.rows ?? 0)} rows`, ...actual, ...(from.build ? [" build"] : []));
    return `  ${ids.get(to)} -> ${ids.get(from)} [label=${text}${from.build ? ", style=dashed" : ""}];`;
  };
  return [
    `digraph ${quoted(query)} {`,
    `  graph [label=${quoted(query, ...caveats(plan))}, labelloc=t, ordering=out, fontname=Helvetica];`,
    "  node [shape=box, style=rounded, fontname=Helvetica, fontsize=11];",
    "  edge [dir=back, fontname=Helvetica, fontsize=10];",
    ...nodes.map((node) => `  ${ids.get(node)} [label=${label(node)}];`),
    ...nodes.flatMap((node) => node.inputs.map((input) => edge(input, node))),
    "}",
  ].join("\n");
}
