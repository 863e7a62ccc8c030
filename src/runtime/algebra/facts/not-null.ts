import { concat } from "../../lists/short.js";
import type { Column, Columns } from "../column.js";
import type { Call } from "../operators.js";
import type { Scalar } from "../scalar.js";
import type { Rel } from "../rel.js";
import { neverNull, notNullColumns } from "../scalars/nulls.js";
import { distinctColumns } from "../scalars/summary.js";
import { traitsOf } from "../scalars/typing.js";
import { isBarrier } from "./barriers.js";
import { countersOf, outputs } from "./columns.js";

export function declaredNotNull({ source }: Column): boolean {
  if (!source) return false;
  if (!source.column.nullable) return true;
  for (const key of source.table.keys) if (key.includes(source.column.name)) return true;
  return false;
}

function neverNullOver(scalar: Scalar, input: Rel): boolean {
  return neverNull(scalar, (column) => input.notNull.includes(column));
}

/** `hasRows`: the call is never applied to an empty group. */
function notNullCalls(calls: readonly Call[], input: Rel, hasRows: boolean): Columns {
  const notNull = (call: Call): boolean => {
    const { notNull: when } = traitsOf(call);
    if (when !== "onValues") return when === "always";
    return hasRows && call.arguments.every((argument) => neverNullOver(argument, input));
  };
  return outputs(calls.filter(notNull));
}

/** `known`, and the columns of the relation that the conjuncts keep from being null. */
function withRejected(known: Columns, conjuncts: readonly Scalar[], rel: Rel): Columns {
  const more = notNullColumns(conjuncts).filter((column) => !known.includes(column) && rel.produces(column));
  return concat(known, more);
}

export function notNullOf(rel: Rel): Columns {
  const node = rel.standard;
  if (isBarrier(node)) return [];
  switch (node.kind) {
    case "Scan":
      return node.reads.filter(declaredNotNull);
    case "Values":
      return node.names.filter((_, i) =>
        node.tuples.every((tuple) => neverNull(tuple[i] as Scalar, () => false)),
      );
    case "Filter":
      return withRejected(node.input.notNull, node.where, node.input);
    case "Project":
      return concat(
        node.input.notNull,
        outputs(node.define.filter(({ value }) => neverNullOver(value, node.input))),
      );
    case "Join":
    case "Apply":
      switch (node.joinKind) {
        case "Inner":
          return withRejected(concat(node.left.notNull, node.right.notNull), node.on, rel);
        case "Semi":
          return withRejected(node.left.notNull, node.on, node.left);
        case "Mark":
          return node.left.notNull.concat(node.mark ?? []);
        case "Full":
          return [];
        default:
          return node.left.notNull;
      }
    case "Aggregate": {
      const keys = distinctColumns(node.keys).filter((key) => node.input.notNull.includes(key));
      return concat(keys, notNullCalls(node.calls, node.input, node.keys.length > 0));
    }
    case "GroupingSets": {
      const keys = node.keys.filter(
        ({ column, value }) =>
          node.sets.every((set) => set.includes(column)) && neverNullOver(value, node.input),
      );
      return outputs(keys).concat(notNullCalls(node.calls, node.input, false), node.set);
    }
    case "Window":
      return node.input.notNull.concat(notNullCalls(node.calls, node.input, false));
    case "Union":
      return outputs(
        node.merge.filter(
          ({ left, right }) => node.left.notNull.includes(left) && node.right.notNull.includes(right),
        ),
      );
    case "Generate":
      return node.outer ? node.input.notNull : node.input.notNull.concat(countersOf(node));
    case "Extension":
      return rel.planning
        .factsOf(node)
        .notNull()
        .filter((column) => rel.produces(column));
    case "Limit":
      return node.input.notNull;
    case "With":
      return node.body.notNull;
    case "CteScan": {
      const known = rel.planning.ctes.get(node.name)?.notNull;
      return outputs(node.reads.filter(({ source }) => known?.includes(source)));
    }
  }
}
