import { extension } from "../algebra/extension.js";
import { isBarrier } from "../algebra/facts/barriers.js";
import { withInputs } from "../algebra/operators.js";
import { BARRIER, isOperator, type Node, type Rel } from "../algebra/rel.js";

/** The tree with each node changed, from the leaves up; the same tree if none is. */
function mapTree(rel: Rel, change: (node: Node) => Node): Rel {
  const { node, planning } = rel;
  const inputs = rel.inputs.map((input, at) => {
    const mapped = mapTree(input, change);
    if (node.kind === "With" && at === 0) planning.ctes.set(node.name, mapped);
    return mapped;
  });
  const kept = inputs.every((input, at) => input === rel.inputs[at]);
  const changed = change(kept ? node : withInputs(node, inputs));
  return changed === node ? rel : planning.rel(changed);
}

function hasBarrier(rel: Rel): boolean {
  for (const input of rel.inputs) if (hasBarrier(input)) return true;
  return isBarrier(rel.node);
}

/**
 * Runs the rules with each barrier wrapped in an operator that no pattern names. So a user's rule cannot
 * move anything through one either.
 */
export function behindBarriers(root: Rel, rewrite: (root: Rel) => Rel): Rel {
  if (!hasBarrier(root)) return rewrite(root);
  const wrapped = mapTree(root, (node) => (isBarrier(node) ? extension(BARRIER, node) : node));
  return mapTree(rewrite(wrapped), (node) => (isOperator(node, BARRIER) ? node.fields : node));
}
