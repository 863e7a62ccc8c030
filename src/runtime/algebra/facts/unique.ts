import { emptyList, grown } from "../../lists/short.js";
import type { Column, Columns } from "../column.js";
import { ColumnSet } from "../column-set.js";
import type { Aggregate, Apply, Definition, Join, Project, Rename, Scan, Window } from "../operators.js";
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
function closure(columns: ColumnSet, conjuncts: Conjuncts): ColumnSet {
  for (let closed = columns; ; columns = closed) {
    for (const conjunct of conjuncts)
      if (isEquality(conjunct))
        closed = withFixed(withFixed(closed, conjunct.a, conjunct.b), conjunct.b, conjunct.a);
    if (closed === columns || conjuncts.length === 1) return closed;
  }
}

/** The columns, and that of `side` if they fix it through its equality with `value`. */
function withFixed(columns: ColumnSet, side: Scalar, value: Scalar): ColumnSet {
  if (side.kind !== "Ref" || columns.has(side.column)) return columns;
  const isGiven = value.kind === "Ref" ? columns.has(value.column) : isComputedFrom(value, columns);
  return isGiven && isFixedBy(side.column, value) ? columns.with(side.column) : columns;
}

function isComputedFrom(value: Scalar, columns: ColumnSet): boolean {
  return scalarColumns(value).every((read) => columns.has(read) && isExact(read));
}

/** The columns, and those of which they are plain copies. */
function withSources(columns: ColumnSet, define: readonly Definition[]): ColumnSet {
  let all = columns;
  for (const { column, value } of define)
    if (columns.has(column) && value.kind === "Ref") all = all.with(value.column);
  return all;
}

function sourcesOf(columns: ColumnSet, reads: readonly Rename[]): ColumnSet {
  return ColumnSet.of(reads.filter(({ column }) => columns.has(column)).map(({ source }) => source));
}

function scanIsUnique(scan: Scan, columns: ColumnSet): boolean {
  for (const key of scan.table.keys) if (hasAll(scan, key, columns, false)) return true;
  // A unique index admits many nulls.
  for (const index of scan.table.indexes)
    if (index.unique && hasAll(scan, index.columns, columns, true)) return true;
  return false;
}

/** Whether each name is that of one of the columns which the scan reads. */
function hasAll({ reads }: Scan, names: readonly string[], columns: ColumnSet, asNotNull: boolean): boolean {
  for (const name of names) {
    let isGiven = false;
    for (const column of reads) isGiven ||= columns.has(column) && isKeyPart(column, name, asNotNull);
    if (!isGiven) return false;
  }
  return true;
}

function isKeyPart(column: Column, name: string, asNotNull: boolean): boolean {
  return (
    column.source?.column.name === name &&
    // An index may tell apart what a collation does not.
    !typeNamed(column.type).collation &&
    (!asNotNull || declaredNotNull(column))
  );
}

/** Whether a row that fixes the `given` columns finds at most one row of a side. */
function matchesOnce(side: Rel, given: ColumnSet, on: Conjuncts): boolean {
  return isUnique(side, given.withAll(pinned(on, side)));
}

function joinIsUnique(node: Join<Rel> | Apply<Rel>, columns: ColumnSet): boolean {
  const { left, right, joinKind, on } = node;
  if (joinKind === "Full") return false;
  if (joinKind !== "Inner" && joinKind !== "Left") return isUnique(left, columns);
  if (joinKind === "Left" || node.kind === "Apply")
    return matchesOnce(right, columns, on) && isUnique(left, columns);
  // Either side may fix the other. Only the smaller is asked twice, which keeps a deep tree linear.
  const rightIsSmall = right.leafCount === 1 || right.leafCount <= left.leafCount;
  const small = rightIsSmall ? right : left;
  const big = rightIsSmall ? left : right;
  const given = closure(columns, on);
  const rest = given.difference(small.produced);
  return isUnique(small, given)
    ? matchesOnce(big, rest, on)
    : matchesOnce(small, given, on) && isUnique(big, rest);
}

/** Whether the columns determine each key of a group. */
function fixesKeys({ input, keys }: Aggregate<Rel>, columns: ColumnSet): boolean {
  const given = columns.intersection(ColumnSet.of(keys));
  return keys.every((key) => isDetermined(input, given, key));
}

function numbersRows({ calls, partition }: Window<Rel>, columns: ColumnSet): boolean {
  return (
    calls.some(({ name, column }) => name === "row_number" && columns.has(column)) &&
    partition.every((key) => columns.has(key))
  );
}

/** No two rows agree on the columns; nulls count as equal. Columns that are not the relation's are ignored. */
export function isUnique(rel: Rel, columns: ColumnSet): boolean {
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
    case "Aggregate":
      return fixesKeys(node, columns) && !isBarrier(node);
    case "Window":
      return numbersRows(node, columns) || isUnique(node.input, columns);
    case "Generate":
      return columns.hasAny(countersOf(node)) && isUnique(node.input, columns);
    case "Extension":
      return rel.planning.factsOf(node).unique(columns.select(rel.columns));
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
  return isDetermined(rel, ColumnSet.of(columns), column);
}

function isDetermined(rel: Rel, columns: ColumnSet, column: Column): boolean {
  if (columns.has(column)) return true;
  const node = rel.standard;
  switch (node.kind) {
    case "Filter":
      return isDetermined(node.input, closure(columns, node.where), column);
    case "Project":
      return isDeterminedBelow(node, withSources(columns, node.define), column);
    case "Join": {
      if (node.joinKind === "Full" || column === node.mark) break;
      const onRight = node.right.produces(column);
      if (node.joinKind === "Inner")
        return isDetermined(onRight ? node.right : node.left, closure(columns, node.on), column);
      if (!onRight) return isDetermined(node.left, columns, column);
      // Without a column that tells padding from a match, a padded row may agree with a real one.
      return columns.hasAny(node.right.notNull) && isDetermined(node.right, columns, column);
    }
    case "Generate":
      if (!node.input.produces(column)) break;
      return isDetermined(node.input, columns, column);
    case "Aggregate":
      if (!node.keys.includes(column)) break;
      return isDetermined(node.input, columns.intersection(ColumnSet.of(node.keys)), column);
  }
  return isUnique(rel, columns);
}

function isDeterminedBelow({ input, define }: Project<Rel>, given: ColumnSet, column: Column): boolean {
  const value = define.find((definition) => definition.column === column)?.value;
  if (!value) return isDetermined(input, given, column);
  const reads = input.produced.select(scalarColumns(value));
  return (
    !isVolatile(value) && reads.every(isExact) && reads.every((read) => isDetermined(input, given, read))
  );
}
