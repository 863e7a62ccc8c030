import { CostcError } from "../errors.js";
import { emptyList } from "../lists/short.js";
import type { Column } from "./column.js";
import type { Extension, ExtensionType } from "./extension.js";
import { inputsOf, listedColumns, type LogicalPlan, mapInputs, withInputs } from "./operators.js";
import type { Planning, Rel } from "./rel.js";
import { same } from "./sameness.js";

/** Far above any real query, and well inside the stack. */
const DEEPEST = 1_500;
/** Ids index arrays. It is a mask too. */
const LAST_ID = 2 ** 24 - 1;

/**
 * Brings a plain plan into a planning, whose new columns then get ids that the plan does not use. A declared
 * operator that is not among `operators` becomes what it means.
 */
export function toRel(planning: Planning, operators: readonly ExtensionType[], root: LogicalPlan): Rel {
  // First, since a meaning may make columns as soon as something asks for them.
  const byId: Column[] = [];
  survey(operators, root, byId, 0);
  planning.reserveColumns(byId.length);
  return convert(planning, operators, root);
}

function convert(planning: Planning, operators: readonly ExtensionType[], plan: LogicalPlan): Rel {
  const { kind } = plan;
  if (kind === "Scan") return planning.rel(plan, emptyList());
  let node = plan;
  if (kind === "Extension") {
    const operator = ownOf(operators, plan);
    if (!operator) return convert(planning, operators, meaningOf(plan));
    node = { ...plan, operator };
  }
  const plans = inputsOf(node);
  const inputs = Array<Rel>(plans.length);
  for (let at = 0; at < plans.length; at++) {
    const input = (inputs[at] = convert(planning, operators, plans[at] as LogicalPlan));
    if (kind === "With" && at === 0) planning.ctes.set(plan.name, input);
  }
  return planning.rel(withInputs(node, inputs), inputs);
}

/** Lists a plan's columns by their ids, which is all that tells them apart in a `ColumnSet`. */
function survey(operators: readonly ExtensionType[], node: LogicalPlan, byId: Column[], depth: number): void {
  if (depth > DEEPEST) throw new CostcError(`the plan is nested more than ${DEEPEST} operators deep`);
  for (const column of listedColumns(node)) {
    const { id } = column;
    if ((id & LAST_ID) !== id || (byId[id] ??= column) !== column) throw badId(column, byId[id]);
  }
  const isForeign = node.kind === "Extension" && !ownOf(operators, node);
  for (const below of isForeign ? [meaningOf(node)] : inputsOf(node))
    survey(operators, below, byId, depth + 1);
}

function badId({ id, name }: Column, other: Column | undefined): CostcError {
  return new CostcError(
    other
      ? `the columns \`${other.name}\` and \`${name}\` have the same id, ${id}`
      : `the column \`${name}\` has the id ${id}, which is not a whole number from 0 to ${LAST_ID}`,
    { help: "take all the columns of a query from one `PlanBuilder` or one `bindQuery`" },
  );
}

function ownOf(
  operators: readonly ExtensionType[],
  { operator }: Extension<object, LogicalPlan>,
): ExtensionType | undefined {
  return operators.findLast(({ name, fields }) => name === operator.name && same(fields, operator.fields));
}

function meaningOf({ operator, meaning }: Extension<object, LogicalPlan>): LogicalPlan {
  if (meaning) return meaning;
  throw new CostcError(
    `the model does not declare the operator ${operator.name}, which has no \`means\` to plan instead`,
  );
}

/** A tree as a plain plan, but for the relations that `replace` answers for. */
export function toPlan(rel: Rel, replace?: (rel: Rel) => LogicalPlan | undefined): LogicalPlan {
  const replaced = replace?.(rel);
  if (replaced) return replaced;
  const node = rel.node;
  const express = (input: Rel): LogicalPlan => toPlan(input, replace);
  return node.kind === "Extension"
    ? plainExtension(rel, node, express)
    : (mapInputs(node, express) as LogicalPlan);
}

/** A declared operator stays in a plain plan if it has SQL of its own, or no meaning to stand for it. */
export function plainExtension(
  rel: Rel,
  node: Extension<object, Rel>,
  express: (rel: Rel) => LogicalPlan,
): LogicalPlan {
  const { isOpaque, sql } = node.operator;
  if (isOpaque) return mapInputs(node, express) as LogicalPlan;
  const meaning = node === rel.node ? rel.meaning : rel.planning.meaningOf(rel, node);
  if (!sql) return express(meaning);
  const inputs = new Map(inputsOf(node).map((input) => [input, express(input)]));
  const plain = mapInputs(node, (input) => inputs.get(input)) as Extension;
  return { ...plain, meaning: toPlan(meaning, (part) => inputs.get(part)) };
}

/** A tree as a plain plan in which every operator that has a meaning is replaced by it. */
export function toExpanded(rel: Rel): LogicalPlan {
  return toPlan(rel, (part) => (part.meaning === part ? undefined : toExpanded(part.meaning)));
}
