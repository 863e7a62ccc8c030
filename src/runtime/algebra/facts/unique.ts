import { filterMap } from "../../lists/methods.js";
import { concat, emptyList, grown } from "../../lists/short.js";
import type { Column, Columns } from "../column.js";
import type { Apply, Definition, Join, Rename, Scan } from "../operators.js";
import type { Conjuncts, Scalar } from "../scalar.js";
import type { Rel } from "../rel.js";
import { isVolatile, readsFrom, scalarColumns } from "../scalars/summary.js";
import { picksOneValue } from "../scalars/typing.js";
import { typeNamed } from "../types.js";
import { isBarrier } from "./barriers.js";
import { countersOf } from "./columns.js";
import { declaredNotNull } from "./not-null.js";

type Equality = Extract<Scalar, { readonly kind: "Compare" }>;

function isEquality(conjunct: Scalar): conjunct is Equality {
  return conjunct.kind === "Compare" && (conjunct.op === "Eq" || conjunct.op === "Same");
}

/** Equality with `value` leaves the column one value for each value of that. */
function isFixedBy(column: Column, value: Scalar): boolean {
  return picksOneValue(column.type, value) && !isVolatile(value);
}

/** The columns of `rel` that the conjuncts set equal to something from outside it. */
export function pinned(conjuncts: Conjuncts, rel: Rel): Columns {
  let found = emptyList<Column>();
  const add = (side: Scalar, value: Scalar): void => {
    if (side.kind !== "Ref" || !rel.produces(side.column) || found.includes(side.column)) return;
    if (!readsFrom(value, rel) && isFixedBy(side.column, value)) found = grown(found, side.column);
  };
  for (const conjunct of conjuncts) {
    if (!isEquality(conjunct)) continue;
    add(conjunct.a, conjunct.b);
    add(conjunct.b, conjunct.a);
  }
  return found;
}

/** The columns, and those that the conjuncts set equal to them or to constants. */
function closure(columns: Columns, conjuncts: Conjuncts): Columns {
  let closed = columns;
  for (let size = -1; size < closed.length;) {
    size = closed.length;
    for (const conjunct of conjuncts)
      if (isEquality(conjunct))
        closed = withFixed(withFixed(closed, conjunct.a, conjunct.b), conjunct.b, conjunct.a);
  }
  return closed;
}

/** The columns, and that of `side` if they fix it through its equality with `value`. */
function withFixed(columns: Columns, side: Scalar, value: Scalar): Columns {
  if (side.kind !== "Ref" || columns.includes(side.column)) return columns;
  for (const read of scalarColumns(value))
    if (!columns.includes(read) || (value.kind !== "Ref" && !isExact(read))) return columns;
  return isFixedBy(side.column, value) ? concat(columns, [side.column]) : columns;
}

/** The columns, and those of which they are plain copies. */
function withSources(columns: Columns, define: readonly Definition[]): Columns {
  const sources = filterMap(define, ({ column, value }) =>
    value.kind === "Ref" && columns.includes(column) ? value.column : undefined,
  );
  return concat(columns, sources);
}

function sourcesOf(columns: Columns, reads: readonly Rename[]): Columns {
  return reads.filter(({ column }) => columns.includes(column)).map(({ source }) => source);
}

function scanIsUnique({ table, reads }: Scan, columns: Columns): boolean {
  for (const key of table.keys) if (hasAll(key, columns, reads, false)) return true;
  // A unique index admits many nulls.
  for (const index of table.indexes)
    if (index.unique && hasAll(index.columns, columns, reads, true)) return true;
  return false;
}

/** Whether each name is that of one of the columns which the scan reads. */
function hasAll(names: readonly string[], columns: Columns, reads: Columns, asNotNull: boolean): boolean {
  return names.every((name) =>
    columns.some(
      (column) =>
        column.source?.column.name === name &&
        reads.includes(column) &&
        // An index may tell apart what a collation does not.
        !typeNamed(column.type).collation &&
        (!asNotNull || declaredNotNull(column)),
    ),
  );
}

const sizes = new WeakMap<Rel, number>();

/** The number of leaves below. */
function sizeOf(rel: Rel): number {
  const node = rel.standard;
  if (node.kind === "Scan") return 1;
  if (node.kind === "Filter") return sizeOf(node.input);
  let size = sizes.get(rel);
  if (size === undefined)
    sizes.set(rel, (size = rel.inputs.reduce((sum, input) => sum + sizeOf(input), 0) || 1));
  return size;
}

function joinIsUnique(node: Join<Rel> | Apply<Rel>, columns: Columns): boolean {
  const { left, right, joinKind, on } = node;
  if (joinKind === "Full") return false;
  if (joinKind !== "Inner" && joinKind !== "Left") return isUnique(left, columns);
  const oneMatch = (side: Rel, given: Columns): boolean => isUnique(side, concat(given, pinned(on, side)));
  if (joinKind === "Left" || node.kind === "Apply")
    return oneMatch(right, columns) && isUnique(left, columns);
  // Either side may fix the other. Only the smaller is asked twice, which keeps a deep tree linear.
  const rightIsSmall = sizeOf(right) === 1 || sizeOf(right) <= sizeOf(left);
  const small = rightIsSmall ? right : left;
  const big = rightIsSmall ? left : right;
  const given = closure(columns, on);
  const rest = given.filter((column) => !small.produces(column));
  return isUnique(small, given) ? oneMatch(big, rest) : oneMatch(small, given) && isUnique(big, rest);
}

/** No two rows agree on the columns; nulls count as equal. Columns that are not the relation's are ignored. */
export function isUnique(rel: Rel, columns: Columns): boolean {
  const node = rel.standard;
  switch (node.kind) {
    case "Scan":
      return scanIsUnique(node, columns);
    case "Values":
      return node.tuples.length <= 1;
    case "Filter":
      return isUnique(node.input, closure(columns, node.where));
    case "Project":
      return isUnique(node.input, withSources(columns, node.define)) && !isBarrier(node);
    case "Join":
    case "Apply":
      return joinIsUnique(node, columns);
    case "Aggregate": {
      const given = node.keys.filter((key) => columns.includes(key));
      return node.keys.every((key) => determines(node.input, given, key)) && !isBarrier(node);
    }
    case "Window": {
      const numbered = node.calls.some(
        ({ name, column }) => name === "row_number" && columns.includes(column),
      );
      return (
        (numbered && node.partition.every((key) => columns.includes(key))) || isUnique(node.input, columns)
      );
    }
    case "Generate":
      return countersOf(node).some((column) => columns.includes(column)) && isUnique(node.input, columns);
    case "Extension":
      return rel.planning.factsOf(node).unique(columns.filter((column) => rel.produces(column)));
    case "Limit":
      return node.count <= 1 || isUnique(node.input, columns);
    case "With":
      return isUnique(node.body, columns);
    case "CteScan": {
      const definition = rel.planning.ctes.get(node.name);
      return definition !== undefined && isUnique(definition, sourcesOf(columns, node.reads));
    }
    case "GroupingSets":
    case "Union":
      return false;
  }
}

/** A function may tell apart values that are only equal, such as 'a' and 'A' under a collation. */
function isExact({ type }: Column): boolean {
  return typeNamed(type).equality === "identity";
}

/** Rows that agree on `columns` agree on `column`. */
export function determines(rel: Rel, columns: Columns, column: Column): boolean {
  if (columns.includes(column)) return true;
  const node = rel.standard;
  switch (node.kind) {
    case "Filter":
      return determines(node.input, closure(columns, node.where), column);
    case "Project": {
      const value = node.define.find((definition) => definition.column === column)?.value;
      const given = withSources(columns, node.define);
      if (!value) return determines(node.input, given, column);
      const inputs = scalarColumns(value).filter((read) => node.input.produces(read));
      return (
        !isVolatile(value) &&
        inputs.every(isExact) &&
        inputs.every((read) => determines(node.input, given, read))
      );
    }
    case "Join": {
      if (node.joinKind === "Full" || column === node.mark) break;
      const onRight = node.right.produces(column);
      if (node.joinKind === "Inner") {
        return determines(onRight ? node.right : node.left, closure(columns, node.on), column);
      }
      if (!onRight) return determines(node.left, columns, column);
      // Without a column that tells padding from a match, a padded row may agree with a real one.
      return (
        columns.some((given) => node.right.notNull.includes(given)) && determines(node.right, columns, column)
      );
    }
    case "Generate":
      if (!node.input.produces(column)) break;
      return determines(node.input, columns, column);
    case "Aggregate":
      if (!node.keys.includes(column)) break;
      return determines(
        node.input,
        node.keys.filter((key) => columns.includes(key)),
        column,
      );
  }
  return isUnique(rel, columns);
}
