import { emptyList, grown } from "../../lists/short.js";
import type { Column, Columns } from "../column.js";
import type { Conjuncts, Scalar } from "../scalar.js";
import { alwaysConverts, areAlike } from "../types.js";
import { operandsOf } from "./operands.js";
import { traitsOf, typeOf } from "./typing.js";

/** What one walk over a scalar finds. */
interface Summary {
  columns: Column[];
  volatile: boolean;
  size: number;
  /** It takes the types of all the parts, so it waits until somebody asks. */
  fallible: boolean | undefined;
}

const NONE: Columns = [];
/** Up to this length, searching a list is quicker than building a set. */
const SHORT = 24;
const summaries = new WeakMap<Scalar, Summary>();

/** The columns without repeats, in order of first appearance. */
export function distinctColumns(columns: Columns): Columns {
  if (columns.length < 2) return columns;
  if (columns.length === 2 && columns[0] !== columns[1]) return columns;
  if (columns.length > SHORT) return [...new Set(columns)];
  let distinct = emptyList<Column>();
  for (const column of columns) if (!distinct.includes(column)) distinct = grown(distinct, column);
  return distinct;
}

function isLeaf({ kind }: Scalar): boolean {
  return kind === "Ref" || kind === "Literal" || kind === "Null";
}

/** Most conjuncts are a test of columns and constants, which is quicker to look at than to look up. */
function isFlat(scalar: Scalar): boolean {
  switch (scalar.kind) {
    case "Compare":
    case "Like":
      return isLeaf(scalar.a) && isLeaf(scalar.b);
    case "Not":
    case "IsNull":
      return isFlat(scalar.a);
    case "Between":
      return isLeaf(scalar.a) && isLeaf(scalar.low) && isLeaf(scalar.high);
    case "Ref":
    case "Literal":
    case "Null":
      return true;
    default:
      return false;
  }
}

function summarize(scalar: Scalar): Summary {
  let summary = summaries.get(scalar);
  if (summary) return summary;
  summary = { columns: emptyList(), volatile: false, size: 0, fallible: undefined };
  addTo(summary, scalar);
  summary.columns = distinctColumns(summary.columns) as Column[];
  summaries.set(scalar, summary);
  return summary;
}

function addTo(summary: Summary, scalar: Scalar): void {
  const { kind } = scalar;
  summary.size++;
  if (kind === "Ref") summary.columns = grown(summary.columns, scalar.column);
  else if (kind !== "Literal") for (const operand of operandsOf(scalar)) addTo(summary, operand);
  if (kind === "Function") summary.volatile ||= traitsOf(scalar).volatility === "volatile";
}

/** A constant that every row evaluates fails on all of them or on none, wherever it stands, and does not count. */
function hasFailingPart(root: Scalar): boolean {
  let columns = 0;
  let volatile = false;
  const fails = (scalar: Scalar, guarded: boolean): boolean => {
    const before = columns;
    if (scalar.kind === "Ref") columns++;
    else if (scalar.kind === "Function") volatile ||= traitsOf(scalar).volatility === "volatile";
    const guards = scalar.kind === "Case" || (scalar.kind === "Function" && scalar.name === "coalesce");
    for (const operand of operandsOf(scalar)) if (fails(operand, guarded || guards)) return true;
    return (guarded || volatile || columns > before) && failsItself(scalar);
  };
  return fails(root, false);
}

/** Whether this node, rather than one of its operands, may raise an error. */
function failsItself(scalar: Scalar): boolean {
  switch (scalar.kind) {
    case "Function":
      return traitsOf(scalar).canFail;
    case "Cast":
      return scalar.a.kind !== "Null" && !alwaysConverts(typeOf(scalar.a), scalar.type);
    case "Compare":
      return converts(scalar.a, scalar.b);
    case "Between":
      return converts(scalar.a, scalar.low) || converts(scalar.a, scalar.high);
    case "In":
      return scalar.items.some((item) => converts(scalar.a, item));
    case "Case":
      return scalar.results.some((result) => converts(result, scalar));
    default:
      return false;
  }
}

/** Where the two meet, a value that varies may be converted, as text is beside a number. */
function converts(a: Scalar, b: Scalar): boolean {
  return !adapts(a) && !adapts(b) && !areAlike(typeOf(a), typeOf(b));
}

function adapts(scalar: Scalar): boolean {
  const { kind } = scalar;
  return kind === "Null" || (kind === "Literal" && scalar.value.kind === "string");
}

/** The columns that a scalar reads, each once. */
export function scalarColumns(scalar: Scalar): Columns {
  switch (scalar.kind) {
    case "Ref":
      return [scalar.column];
    case "Literal":
    case "Null":
      return NONE;
    case "Not":
    case "IsNull":
      return scalarColumns(scalar.a);
    case "Compare":
    case "Like": {
      const { a, b } = scalar;
      if (b.kind === "Literal") return scalarColumns(a);
      if (a.kind === "Ref" && b.kind === "Ref" && a.column !== b.column) return [a.column, b.column];
      return summarize(scalar).columns;
    }
    case "Between":
      if (scalar.low.kind === "Literal" && scalar.high.kind === "Literal") return scalarColumns(scalar.a);
      return summarize(scalar).columns;
    default:
      return summarize(scalar).columns;
  }
}

export function conjunctColumns(scalars: Conjuncts): Columns {
  if (scalars.length === 0) return NONE;
  if (scalars.length === 1) return scalarColumns(scalars[0] as Scalar);
  let columns = emptyList<Column>();
  for (const scalar of scalars) for (const column of scalarColumns(scalar)) columns = grown(columns, column);
  return distinctColumns(columns);
}

export function isVolatile(scalar: Scalar): boolean {
  return !isFlat(scalar) && summarize(scalar).volatile;
}

export function canFail(scalar: Scalar): boolean {
  const { kind } = scalar;
  if (kind === "Not" || kind === "IsNull") return canFail(scalar.a);
  if (isFlat(scalar) && (kind !== "Between" || scalar.a.kind === "Ref")) return failsItself(scalar);
  return (summarize(scalar).fallible ??= hasFailingPart(scalar));
}

/** The number of nodes in a scalar. */
export function scalarSize(scalar: Scalar): number {
  return isLeaf(scalar) ? 1 : summarize(scalar).size;
}

/** Whether the scalar reads any column that `source` produces. */
export function readsFrom(scalar: Scalar, source: { produces(column: Column): boolean }): boolean {
  switch (scalar.kind) {
    case "Ref":
      return source.produces(scalar.column);
    case "Literal":
    case "Null":
      return false;
    case "Not":
    case "IsNull":
      return readsFrom(scalar.a, source);
    case "Compare":
    case "Like":
      return readsFrom(scalar.a, source) || readsFrom(scalar.b, source);
    default:
      // A closure here would be paid for by every call.
      for (const column of scalarColumns(scalar)) if (source.produces(column)) return true;
      return false;
  }
}

export function readsAny(scalar: Scalar, columns: Columns): boolean {
  const { kind } = scalar;
  if (kind === "Ref") return columns.includes(scalar.column);
  if (kind === "Not" || kind === "IsNull") return readsAny(scalar.a, columns);
  if (kind === "Compare") return readsAny(scalar.a, columns) || readsAny(scalar.b, columns);
  for (const column of scalarColumns(scalar)) if (columns.includes(column)) return true;
  return false;
}

/** Whether the scalar reads this column and no other. */
export function readsOnly(scalar: Scalar, column: Column): boolean {
  const { kind } = scalar;
  if (kind === "Not" || kind === "IsNull") return readsOnly(scalar.a, column);
  if (kind === "Ref") return scalar.column === column;
  if (kind === "Compare" && scalar.a.kind === "Ref" && scalar.a.column !== column) return false;
  const columns = scalarColumns(scalar);
  return columns.length === 1 && columns[0] === column;
}
