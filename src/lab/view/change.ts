import { printable } from "../../io/printable.js";
import type { Plan } from "../../runtime/physical.js";
import { plural } from "./quantity.js";
import { differences, planTree, type TreeNode } from "./tree.js";

const MOST_PHRASES = 3;

/** What one plan does in place of another, in a phrase that names the joins: `MapJoin → CommonJoin at a ⋈ b`. */
export function change(from: Plan, to: Pick<Plan, "root" | "query">): string {
  const [before, after] = [planTree(from), planTree(to)];
  const [gone, come] = [[...differences(before, after)], [...differences(after, before)]];
  const counterpart = (join: TreeNode, others: readonly TreeNode[]): TreeNode | undefined =>
    others.find(
      (other) => other.isJoin && sidesOf(other).sort().join("|") === sidesOf(join).sort().join("|"),
    );
  // Orders part at their lowest joins.
  const lowest = (nodes: readonly TreeNode[], others: readonly TreeNode[]): TreeNode | undefined =>
    nodes
      .filter((node) => node.isJoin && !counterpart(node, others))
      .filter((node) => !others.some((other) => isLinkOf(node, other)))
      .sort((a, b) => a.relations.length - b.relations.length)[0];
  const flips = gone.flatMap((join) => {
    const other = join.isJoin && counterpart(join, come);
    if (!other) return [];
    return join.operator === other.operator
      ? `sides swap at ${joinName(join)}`
      : `${join.operator} → ${other.operator} at ${joinName(join)}`;
  });
  const [old, fresh] = [lowest(gone, come), lowest(come, gone)];
  const unpaired = (nodes: readonly TreeNode[], others: readonly TreeNode[]): TreeNode[] =>
    nodes.filter((node) => !node.isJoin || !counterpart(node, others));
  const [left, entered] = [unpaired(gone, come), unpaired(come, gone)];
  const [dropped, added] = [surplus(left, entered), surplus(entered, left)];
  const phrases = [
    ...(old && fresh ? [`join order: ${joinName(old)} → ${joinName(fresh)}`] : []),
    ...flips,
    ...(dropped || added
      ? [dropped && added ? `${dropped} → ${added}` : dropped ? `drops ${dropped}` : `adds ${added}`]
      : []),
  ];
  const rest = phrases.splice(MOST_PHRASES).length;
  return (
    printable([...phrases, ...(rest > 0 ? [`${rest} more`] : [])].join("; ")) ||
    "operators move, or choose otherwise"
  );
}

/** The aliases below each input. A join that reads a table itself, as an index join does, has that as a further side. */
function sidesOf({ inputs, relations }: TreeNode): (readonly string[])[] {
  const sides = inputs.map((input) => input.relations);
  const absorbed = relations.filter((alias) => !sides.some((side) => side.includes(alias)));
  return absorbed.length > 0 ? [...sides, absorbed] : sides;
}

/** Whether a join of many inputs does what this one does, among other things. */
function isLinkOf(join: TreeNode, chain: TreeNode): boolean {
  const isWholeInputs = ({ relations }: TreeNode): boolean =>
    chain.inputs
      .filter((input) => input.relations.every((alias) => relations.includes(alias)))
      .flatMap((input) => input.relations).length === relations.length;
  return chain.isJoin && chain.inputs.length > 2 && join.inputs.every(isWholeInputs);
}

/** `sales ⋈ stores`, or `(4 tables) ⋈ stores`. */
function joinName(join: TreeNode): string {
  return sidesOf(join)
    .map((side) =>
      side.length === 1 ? side[0] : `(${side.length > 2 ? plural(side.length, "table") : side.join(" ")})`,
    )
    .join(" ⋈ ");
}

/** The operators of which `nodes` has more than `others`. */
function surplus(nodes: readonly TreeNode[], others: readonly TreeNode[]): string {
  const counts = new Map<string, number>();
  for (const { operator } of nodes) counts.set(operator, (counts.get(operator) ?? 0) + 1);
  for (const { operator } of others) counts.set(operator, (counts.get(operator) ?? 0) - 1);
  return [...counts].flatMap(([name, n]) => (n > 1 ? [`${n} ${name}`] : n > 0 ? [name] : [])).join(", ");
}
