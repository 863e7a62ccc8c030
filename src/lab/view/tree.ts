import { printable } from "../../io/printable.js";
import type { ProfileNode } from "../../engines/engine.js";
import type { Bindings, PhysicalNode, Plan } from "../../runtime/physical.js";
import { qError, type ActualRows } from "../actual-rows.js";
import { ownOperators, preorder } from "../nodes.js";
import { Describer } from "./describe.js";

/** An operator as the terminal, DOT and HTML show it: one of ours, or one of the engine's own plan. */
export interface TreeNode {
  readonly operator: string;
  readonly detail: string;
  /** Of one of ours, as small data. */
  readonly bindings?: Bindings;
  readonly properties?: Bindings;
  readonly relations: readonly string[];
  readonly isJoin: boolean;
  /** Whether it is the input that the join above builds. */
  readonly build: boolean;
  readonly rows: number | undefined;
  readonly actualRows: number | undefined;
  readonly physical: PhysicalNode | undefined;
  readonly inputs: readonly TreeNode[];
  /** Of a node that reads a CTE. */
  readonly definition?: TreeNode | undefined;
}

export function planTree(plan: Pick<Plan, "root" | "query">, actual?: ActualRows): TreeNode {
  const describer = new Describer(plan);
  const definitions = new Map<string, TreeNode>();
  const visit = (node: PhysicalNode, build: boolean): TreeNode => {
    const { expression } = node;
    const joins = ownOperators(node).filter((operator) => operator.kind === "Join");
    const built = joins.map((join) => join[join.pin?.build ?? "right"]);
    const inputs = node.inputs.map((input) => {
      const tree = visit(input, built.includes(input.expression));
      if (expression.kind === "With" && expression.definition === input.expression)
        definitions.set(expression.name, tree);
      return tree;
    });
    return {
      operator: node.operator,
      detail: printable(describer.node(node)),
      bindings: describer.bindings(node),
      properties: describer.properties(node),
      relations: node.relations,
      isJoin: node.logical === "Join",
      build,
      rows: node.rows,
      actualRows: actual?.get(node),
      physical: node,
      inputs,
      definition: expression.kind === "CteScan" ? definitions.get(expression.name) : undefined,
    };
  };
  return visit(plan.root, false);
}

/** The engine's plan, without its projections, which are many and change no row count. */
export function profileTree(node: ProfileNode, build = false): TreeNode {
  const [only, second] = node.inputs;
  if (node.kind === "project" && only && !second) return profileTree(only, build);
  const inputs = node.inputs.map((input, i) => profileTree(input, node.kind === "join" && i === 1));
  const conditions = Object.entries(node.details).filter(([key]) =>
    /cond|filter|expression|group|key$/i.test(key),
  );
  return {
    operator: node.name,
    detail: printable(
      [node.table ?? "", node.index ? `using ${node.index}` : "", ...conditions.map(([, text]) => text)]
        .join(" ")
        .trim()
        .replace(/\s+/g, " "),
    ),
    relations: [
      ...(node.table === undefined ? [] : [node.table]),
      ...inputs.flatMap((input) => input.relations),
    ].sort(),
    bindings: node.index === undefined ? undefined : { index: node.index },
    isJoin: node.kind === "join",
    build,
    rows: node.estimatedRows,
    actualRows: node.rows,
    physical: undefined,
    inputs,
  };
}

export function errorOf({ rows, actualRows }: TreeNode): number | undefined {
  return rows === undefined || actualRows === undefined ? undefined : qError(rows, actualRows);
}

/** Whether a node's estimate is at least twice as far off as the worst of its inputs'. */
export function errorBegins(node: TreeNode): boolean {
  const sources = node.definition ? [node.definition] : node.inputs;
  return (errorOf(node) ?? 1) >= 2 * Math.max(1, ...sources.map((input) => errorOf(input) ?? 1));
}

/** The nodes of `tree` that `other` lacks: it has no such operator over the same tables, split the same way. */
export function differences(tree: TreeNode, other: TreeNode): Set<TreeNode> {
  // An engine names its operators differently, and knows tables rather than aliases: only joins compare.
  const foreign = !tree.physical !== !other.physical;
  const tables = (node: TreeNode): readonly string[] =>
    node.physical && foreign
      ? preorder(node.physical)
          .flatMap(ownOperators)
          .flatMap((operator) => (operator.kind === "Scan" ? [operator.table.name] : []))
          .sort()
      : node.relations;
  const key = (node: TreeNode): string =>
    JSON.stringify([
      foreign || node.operator,
      node.physical ? node.physical.logical === null && node.detail : !foreign && node.bindings,
      (node.inputs.length > 0 ? node.inputs : [node]).map(tables),
    ]);
  const compared = (root: TreeNode): TreeNode[] => preorder(root).filter((node) => node.isJoin || !foreign);

  const spare = new Map<string, number>();
  for (const k of compared(other).map(key)) spare.set(k, (spare.get(k) ?? 0) + 1);
  const unmatched = compared(tree).filter((node) => {
    const k = key(node);
    const left = spare.get(k) ?? 0;
    spare.set(k, left - 1);
    return left <= 0;
  });
  return new Set(unmatched);
}
