import type { Shape } from "../model/model.js";
import { type JoinPin, type LogicalPlan, mapInputs } from "../plan/operators.js";
import type { Node, Rel } from "../rel.js";

/** What a physical node computes: the operators that it absorbed, over the expressions of its inputs. */
export function expressionOf(shape: Shape, inputs: readonly LogicalPlan[]): LogicalPlan {
  const open = new Map(shape.inputs.map(([, rel], i) => [rel, inputs[i] as LogicalPlan]));
  const absorbed = new Map(shape.absorbed);
  const [root] = shape.absorbed;
  if (!root) return inputs[0] as LogicalPlan;

  const nodeOf = (rel: Rel): Node => absorbed.get(rel) ?? rel.node;
  const express = (rel: Rel): LogicalPlan => open.get(rel) ?? expressNode(rel, nodeOf(rel));
  const expressNode = (rel: Rel, node: Node): LogicalPlan => {
    if (node.kind === "Extension") return express(rel.planning.meaningOf(rel, node));
    const expression = mapInputs(node, express) as LogicalPlan;
    return node.kind === "Join" && expression.kind === "Join"
      ? { ...expression, pin: pinOf(node.left, node.right) }
      : expression;
  };

  /** Whether `target` is the side itself, or lies under it with no join in between. */
  const leadsTo = (side: Rel, target: Rel | undefined): boolean => {
    const node = open.has(side) ? undefined : nodeOf(side);
    return side === target || (node !== undefined && "input" in node && leadsTo(node.input, target));
  };
  const pinOf = (left: Rel, right: Rel): JoinPin => ({
    build: leadsTo(left, shape.build) ? "left" : "right",
    hints: (shape.hints ?? [])
      .filter(({ input }) => leadsTo(left, input) || leadsTo(right, input))
      .map(({ target, name, input }) => ({ target, name, side: leadsTo(left, input) ? "left" : "right" })),
  });
  return expressNode(...root);
}
