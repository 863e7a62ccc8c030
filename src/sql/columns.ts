import type { Column, Columns } from "../runtime/algebra/column.js";
import { outputOf } from "../runtime/algebra/facts/columns.js";
import { inputsOf, type LogicalPlan, scalarsOf } from "../runtime/algebra/operators.js";
import type { Scalar } from "../runtime/algebra/scalar.js";
import { conjunctColumns } from "../runtime/algebra/scalars/index.js";

export function columnsIn(scalars: readonly Scalar[]): Set<Column> {
  return new Set(conjunctColumns(scalars));
}

/** Every operator of a plan, with those of the meanings in it. */
export function operatorsOf(root: LogicalPlan): LogicalPlan[] {
  const all = new Set([root]);
  for (const node of all) {
    for (const input of inputsOf(node)) all.add(input);
    if (node.kind === "Extension" && node.meaning) all.add(node.meaning);
  }
  return [...all];
}

export function producedBy(root: LogicalPlan): Set<Column> {
  const produced = new Set<Column>();
  const pending = [root];
  for (const node of pending) {
    const own = outputOf(node, (input) => {
      pending.push(input);
      return [];
    });
    for (const column of own) produced.add(column);
  }
  return produced;
}

/** The columns that a plan's scalars read from an enclosing query. */
export function freeIn(root: LogicalPlan): Set<Column> {
  const operators = operatorsOf(root);
  const free = columnsIn(operators.flatMap((node) => scalarsOf(node)));
  for (const node of operators) for (const column of outputOf(node, () => [])) free.delete(column);
  return free;
}

/** What GROUPING gives for each set: a bit for each key, the last one lowest, that is 1 where the set lacks it. */
export function groupingMasks(sets: readonly Columns[], keys: Columns): bigint[] {
  return sets.map((set) => keys.reduce((bits, key) => bits * 2n + (set.includes(key) ? 0n : 1n), 0n));
}
