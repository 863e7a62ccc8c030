import type { Column, Columns } from "../column.js";
import type { Definition } from "../operators.js";
import type { Scalar } from "../scalar.js";
import { mapOperands, operandsOf } from "./operands.js";
import { scalarColumns } from "./summary.js";
import { typeOf } from "./typing.js";
import { computed } from "./values.js";
import { compareExactly, MOST_DIGITS, type SqlType, typeNamed } from "../types.js";

/** A function that replaces, throughout a scalar, each column for which `replace` has something. */
export function replacing(replace: (column: Column) => Scalar | undefined): (scalar: Scalar) => Scalar {
  const change = (scalar: Scalar): Scalar =>
    scalar.kind === "Ref" ? (replace(scalar.column) ?? scalar) : mapOperands(scalar, change);
  return change;
}

export function substituting(definitions: readonly Definition[]): (scalar: Scalar) => Scalar {
  return replacing((column) => {
    const value = definitions.find((definition) => definition.column === column)?.value;
    return value?.kind === "Literal" ? { kind: "Literal", value: computed(value.value, column.type) } : value;
  });
}

export function renaming(old: Columns, replacements: Columns): (scalar: Scalar) => Scalar {
  return replacing((read) => {
    const column = replacements[old.indexOf(read)];
    return column && { kind: "Ref", column };
  });
}

/** It only compares and tests columns, so it cannot tell an integer from an equal decimal. */
function onlyCompares(scalar: Scalar): boolean {
  if (scalar.kind === "Function" || scalar.kind === "Cast") return scalarColumns(scalar).length === 0;
  return scalar.kind !== "Case" && operandsOf(scalar).every(onlyCompares);
}

/** Its constants mean beside this type what they say. Text is converted to each column's own, and 1.5 may round. */
function suits(scalar: Scalar, name: SqlType): boolean {
  if (scalar.kind === "Ref" || scalar.kind === "Null" || scalarColumns(scalar).length > 0)
    return operandsOf(scalar).every((operand) => suits(operand, name));
  const [own, { precision = 0, scale = 0 }] = [typeNamed(typeOf(scalar)), typeNamed(name)];
  const fits = precision - scale + Math.max(scale, own.scale ?? 0) <= MOST_DIGITS;
  return own.kind === "boolean" || (fits && compareExactly(own.name, name));
}

function testsForNull(scalar: Scalar): boolean {
  return scalar.kind === "Not" ? testsForNull(scalar.a) : scalar.kind === "IsNull" && scalar.a.kind === "Ref";
}

/** The predicate about other columns that hold equal values; `undefined` if their types could change its truth. */
export function restate(predicate: Scalar, old: Columns, replacements: Columns): Scalar | undefined {
  const keepsTruth = (column: Column): boolean => {
    const other = replacements[old.indexOf(column)];
    if (!other) return true;
    if (!compareExactly(column.type, other.type)) return false;
    const identical = column.type === other.type && typeNamed(column.type).equality === "identity";
    return (
      identical || (onlyCompares(predicate) && (column.type === other.type || suits(predicate, other.type)))
    );
  };
  if (!testsForNull(predicate) && !scalarColumns(predicate).every(keepsTruth)) return undefined;
  return old === replacements ? predicate : renaming(old, replacements)(predicate);
}
