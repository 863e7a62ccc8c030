import { filter } from "../../lists/methods.js";
import { emptyList, grown } from "../../lists/short.js";
import type { Column, Columns } from "../column.js";
import { ColumnSet } from "../column-set.js";
import type { Conjuncts, Scalar } from "../scalar.js";
import { alwaysConverts, areAlike } from "../types.js";
import { operandsOf } from "./operands.js";
import { traitsOf, typeOf } from "./typing.js";

/** What one walk over a scalar finds. */
export interface Summary {
  columns: Column[];
  volatile: boolean;
  /** It holds a NULL, a truth value or an empty list, any of which may decide it whatever its columns hold. */
  hasDecider: boolean;
  size: number;
  /** It takes the types of all the parts, so it waits until somebody asks. */
  fallible: boolean | undefined;
}

const NONE: Columns = [];
/** Up to this length, searching a list is quicker than building a set. */
const SHORT = 24;
/** Formulas may build scalars without end, as for each partition of a table. */
const MOST_KEPT = 1 << 16;

let summaries: Map<Scalar, Summary> | undefined;

/**
 * Does some work on a query, during which each scalar is walked once. Scalars have so many shapes that finding a
 * summary costs no more than reading one's kind.
 */
export function withSummaries<T>(work: () => T): T {
  const outer = summaries;
  summaries = new Map();
  try {
    return work();
  } finally {
    summaries = outer;
  }
}

/** The columns without repeats, in order of first appearance. */
export function distinctColumns(columns: Columns): Columns {
  if (columns.length < 2) return columns;
  if (columns.length === 2 && columns[0] !== columns[1]) return columns;
  if (columns.length > SHORT) return [...new Set(columns)];
  let distinct = emptyList<Column>();
  for (const column of columns) if (!distinct.includes(column)) distinct = grown(distinct, column);
  return distinct;
}

export function summarize(scalar: Scalar): Readonly<Summary> {
  return summaries?.get(scalar) ?? newSummary(scalar);
}

function newSummary(scalar: Scalar): Summary {
  const summary: Summary = {
    columns: emptyList(),
    volatile: false,
    hasDecider: false,
    size: 0,
    fallible: undefined,
  };
  addTo(summary, scalar);
  if (summary.size === 1 || summary.columns.length === 0) return summary;
  if (summaries?.size === MOST_KEPT) summaries.clear();
  summary.columns = distinctColumns(summary.columns) as Column[];
  summaries?.set(scalar, summary);
  return summary;
}

function addTo(summary: Summary, scalar: Scalar): void {
  const { kind } = scalar;
  summary.size++;
  if (kind === "Ref") summary.columns = grown(summary.columns, scalar.column);
  else if (kind === "Not" || kind === "IsNull") addTo(summary, scalar.a);
  else if (kind === "Compare") {
    addTo(summary, scalar.a);
    addTo(summary, scalar.b);
  } else if (kind === "Literal") summary.hasDecider ||= scalar.value.kind === "boolean";
  else {
    const operands = kind === "Function" ? scalar.arguments : operandsOf(scalar);
    for (let at = 0; at < operands.length; at++) addTo(summary, operands[at] as Scalar);
    summary.hasDecider ||= operands.length === 0;
    if (kind === "Function") summary.volatile ||= traitsOf(scalar).volatility === "volatile";
  }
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
  return summarize(scalar).columns;
}

export function conjunctColumns(scalars: Conjuncts): Columns {
  if (scalars.length === 0) return NONE;
  if (scalars.length === 1) return scalarColumns(scalars[0] as Scalar);
  let columns = emptyList<Column>();
  for (const scalar of scalars) for (const column of scalarColumns(scalar)) columns = grown(columns, column);
  return distinctColumns(columns);
}

/** The conjuncts that read a column which another reads too. */
export function overlapping(conjuncts: Conjuncts): Conjuncts {
  if (conjuncts.length < 2) return emptyList();
  let once = ColumnSet.EMPTY;
  let twice = emptyList<Column>();
  for (const conjunct of conjuncts) {
    for (const column of scalarColumns(conjunct)) {
      if (once.has(column)) twice = grown(twice, column);
      else once = once.with(column);
    }
  }
  return twice.length === 0 ? emptyList() : filter(conjuncts, (conjunct) => readsAny(conjunct, twice));
}

export function isVolatile(scalar: Scalar): boolean {
  return summarize(scalar).volatile;
}

export function canFail(scalar: Scalar): boolean {
  return ((summarize(scalar) as Summary).fallible ??= hasFailingPart(scalar));
}

/** The number of nodes in a scalar. */
export function scalarSize(scalar: Scalar): number {
  return summarize(scalar).size;
}

/** Whether the scalar reads any column that `source` produces. */
export function readsFrom(scalar: Scalar, source: { produces(column: Column): boolean }): boolean {
  const { columns } = summarize(scalar);
  for (let at = 0; at < columns.length; at++) if (source.produces(columns[at] as Column)) return true;
  return false;
}

export function readsAny(scalar: Scalar, others: Columns): boolean {
  const { columns } = summarize(scalar);
  for (let at = 0; at < columns.length; at++) if (others.includes(columns[at] as Column)) return true;
  return false;
}

/** Whether the scalar reads this column and no other. */
export function readsOnly(scalar: Scalar, column: Column): boolean {
  const { columns } = summarize(scalar);
  return columns.length === 1 && columns[0] === column;
}
