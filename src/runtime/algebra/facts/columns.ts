import { concat, emptyList, grown } from "../../lists/short.js";
import type { Column, Columns } from "../column.js";
import { ColumnSet } from "../column-set.js";
import { addedColumns } from "../extension.js";
import { type Generate, inputsOf, type Operator, scalarsOf } from "../operators.js";
import type { Rel } from "../rel.js";
import { distinctColumns, scalarColumns } from "../scalars/summary.js";

const NONE: Columns = [];

/** The columns that definitions, calls, merges or renames define. */
export function outputs(list: readonly { readonly column: Column }[]): Columns {
  return list.map((element) => element.column);
}

export function generatedBy<R>({ generators, position }: Generate<R>): Columns {
  return generators.flatMap(({ columns }) => columns).concat(position ?? NONE);
}

/** The generated columns that have a value in each generated row, and another in each row of one input row. */
export function countersOf<R>({ generators, position }: Generate<R>): Columns {
  const [only, other] = generators;
  const counts = only && !other && (only.name === "range" || only.name === "generate_series");
  return (counts ? only.columns : NONE).concat(position ?? NONE);
}

/** The columns that an operator puts out. `of` is asked for those of each input that it hands on. */
export function outputOf<R>(node: Operator<R>, of: (input: R) => Columns): Columns {
  switch (node.kind) {
    case "Scan":
      return node.reads;
    case "Values":
      return node.names;
    case "Filter":
    case "Limit":
      return of(node.input);
    case "Project":
      return concat(of(node.input), outputs(node.define));
    case "Join":
    case "Apply":
      if (node.joinKind === "Semi" || node.joinKind === "Anti") return of(node.left);
      if (node.joinKind === "Mark") return of(node.left).concat(node.mark ?? NONE);
      return concat(of(node.left), of(node.right));
    case "Aggregate":
      return concat(node.keys, outputs(node.calls));
    case "GroupingSets":
      return outputs(node.keys).concat(outputs(node.calls), node.set);
    case "Window":
      return concat(of(node.input), outputs(node.calls));
    case "Generate":
      return of(node.input).concat(generatedBy(node));
    case "Extension":
      if (node.meaning) return of(node.meaning);
      return (node.carries ?? inputsOf(node).flatMap((input) => of(input))).concat(addedColumns(node));
    case "Union":
      return outputs(node.merge);
    case "With":
      return of(node.body);
    case "CteScan":
      return outputs(node.reads);
  }
}

const knownColumns = (input: Rel): Columns => input.columns;

export function columnsOf(rel: Rel): Columns {
  return outputOf(rel.standard, knownColumns);
}

/** `columnsOf` as a set. Listing the columns of each of a stack of joins would take quadratic time. */
export function producedOf(rel: Rel): ColumnSet {
  if (rel.is("Filter") || rel.is("Limit")) return rel.node.input.produced;
  if (rel.is("Project")) return rel.node.input.produced.withAll(outputs(rel.node.define));
  if (!rel.is("Join") && !rel.is("Apply")) return ColumnSet.of(rel.columns);
  const { left, right, joinKind, mark } = rel.node;
  if (joinKind === "Semi" || joinKind === "Anti") return left.produced;
  if (joinKind === "Mark") return mark ? left.produced.with(mark) : left.produced;
  return left.produced.union(right.produced);
}

/** The columns that scalars in the relation read, and that nothing in it supplies to them. */
export function freeOf(rel: Rel): Columns {
  if (rel.meaning !== rel) return rel.meaning.free;
  const { inputs } = rel;
  let free = emptyList<Column>();
  for (const scalar of scalarsOf(rel.node))
    for (const column of scalarColumns(scalar))
      if (!inputs.some((input) => input.produces(column))) free = grown(free, column);
  for (let at = inputs.length - 1; at >= 0; at--) {
    const supplier = at === 1 && rel.kind === "Apply" ? inputs[0] : undefined;
    for (const column of (inputs[at] as Rel).free)
      if (!supplier?.produces(column)) free = grown(free, column);
  }
  return distinctColumns(free);
}
