import { emptyList, grown } from "../../lists/short.js";
import type { Column, Columns } from "../column.js";
import type { Conjuncts, Scalar } from "../scalar.js";
import { alwaysConverts, kindOfType } from "../types.js";
import { canFail, distinctColumns, scalarColumns, summarize } from "./summary.js";
import { traitsOf, typeOf } from "./typing.js";
import { asBool } from "./values.js";

type Of<Kind> = Extract<Scalar, { readonly kind: Kind }>;

/** The scalar is null when all these columns are. */
export function propagatesNulls(scalar: Scalar, columns: Columns): boolean {
  switch (scalar.kind) {
    case "Ref":
      return columns.includes(scalar.column);
    case "Null":
      return true;
    case "Literal":
    case "IsNull":
      return false;
    case "Not":
    case "Cast":
    case "Between":
      return propagatesNulls(scalar.a, columns);
    case "In":
      return scalar.items.length > 0 && propagatesNulls(scalar.a, columns);
    case "Compare":
      return (
        scalar.op !== "Same" && (propagatesNulls(scalar.a, columns) || propagatesNulls(scalar.b, columns))
      );
    case "Like":
      return propagatesNulls(scalar.a, columns) || propagatesNulls(scalar.b, columns);
    default:
      return partsPropagateNulls(scalar, columns);
  }
}

/** Apart, since closures would slow the commoner kinds. */
function partsPropagateNulls(scalar: Of<"And" | "Or" | "Case" | "Function">, columns: Columns): boolean {
  switch (scalar.kind) {
    case "And":
    case "Or":
      return scalar.terms.length > 0 && scalar.terms.every((term) => propagatesNulls(term, columns));
    case "Case":
      return scalar.results.every(
        (result, i) => propagatesNulls(result, columns) || neverIs(true, scalar.conditions[i], columns),
      );
    case "Function":
      if (scalar.name === "coalesce") return scalar.arguments.every((a) => propagatesNulls(a, columns));
      return traitsOf(scalar).strict === true && scalar.arguments.some((a) => propagatesNulls(a, columns));
  }
}

/** The scalar never has this truth value when all the columns are null. */
function neverIs(truth: boolean, scalar: Scalar | undefined, columns: Columns): boolean {
  if (!scalar) return false;
  switch (scalar.kind) {
    case "Literal":
      return asBool(scalar.value) === !truth;
    case "Not":
      return neverIs(!truth, scalar.a, columns);
    case "IsNull":
      return !truth && propagatesNulls(scalar.a, columns);
    case "And":
    case "Or": {
      // One term decides against a true AND or a false OR; the other two take every term.
      const oneDecides = (scalar.kind === "And") === truth;
      for (const term of scalar.terms) if (neverIs(truth, term, columns) === oneDecides) return oneDecides;
      return !oneDecides;
    }
    case "Between":
      if (truth && (propagatesNulls(scalar.low, columns) || propagatesNulls(scalar.high, columns)))
        return true;
      return propagatesNulls(scalar.a, columns);
    default:
      return propagatesNulls(scalar, columns);
  }
}

export function scalarRejectsNulls(scalar: Scalar, columns: Columns): boolean {
  return neverIs(true, scalar, columns);
}

/** The conjuncts are never all true when all these columns are null. */
export function rejectsNulls(conjuncts: Conjuncts, columns: Columns): boolean {
  for (const conjunct of conjuncts) if (neverIs(true, conjunct, columns)) return true;
  return false;
}

/** `rejectsNulls` for one column, which most conjuncts do not read. */
export function keepFromNull(conjuncts: Conjuncts, column: Column): boolean {
  for (const conjunct of conjuncts) {
    const { columns, hasDecider } = summarize(conjunct);
    if ((hasDecider || columns.includes(column)) && rejectsNull(conjunct, column)) return true;
  }
  return false;
}

/** `scalarRejectsNulls` for one column, with a short cut for the commonest conjuncts. */
function rejectsNull(conjunct: Scalar, column: Column): boolean {
  const { kind } = conjunct;
  if (kind === "Not" && conjunct.a.kind === "IsNull" && conjunct.a.a.kind === "Ref")
    return conjunct.a.a.column === column;
  if (kind === "Compare" && conjunct.a.kind === "Ref") {
    const { op, a, b } = conjunct;
    if (b.kind === "Literal") return a.column === column && op !== "Same";
    if (b.kind === "Ref") return (a.column === column || b.column === column) && op !== "Same";
  }
  return neverIs(true, conjunct, [column]);
}

/** The columns that are not null wherever the conjuncts are true. */
export function notNullColumns(conjuncts: Conjuncts): Columns {
  const only = conjuncts.length === 1 ? conjuncts[0] : undefined;
  // The condition of most joins.
  if (only?.kind === "Compare" && only.op !== "Same" && only.a.kind === "Ref" && only.b.kind === "Ref")
    return scalarColumns(only);
  let found = emptyList<Column>();
  for (const conjunct of conjuncts) {
    for (const column of scalarColumns(conjunct))
      if (rejectsNull(conjunct, column)) found = grown(found, column);
  }
  return distinctColumns(found);
}

/** The scalar is not null, given which columns are not. */
export function neverNull(scalar: Scalar, known: (column: Column) => boolean): boolean {
  const all = (operands: readonly Scalar[]): boolean =>
    operands.every((operand) => neverNull(operand, known));
  switch (scalar.kind) {
    case "Ref":
      return known(scalar.column);
    case "Literal":
    case "IsNull":
      return true;
    case "Not":
      return neverNull(scalar.a, known);
    // Where a conversion fails, Hive and older Sparks give NULL.
    case "Cast":
      return alwaysConverts(typeOf(scalar.a), scalar.type) && neverNull(scalar.a, known);
    case "Compare":
      return scalar.op === "Same" || (!canFail(scalar) && all([scalar.a, scalar.b]));
    case "And":
    case "Or":
      return all(scalar.terms);
    case "Case":
      return all(scalar.results);
    case "Function":
      if (scalar.name === "coalesce") return scalar.arguments.some((argument) => neverNull(argument, known));
      return /^[-+*]$/.test(scalar.name) && kindOfType(typeOf(scalar)) === "integer" && all(scalar.arguments);
    default:
      return false;
  }
}
