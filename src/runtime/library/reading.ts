// `columns`, `substitute` and `rename`, for scalars, calls, definitions and lists of them.
import type { Columns } from "../algebra/column.js";
import { type Call, type Definition, mapCallScalars, mapDefinitionScalars } from "../algebra/operators.js";
import type { Scalar } from "../algebra/scalar.js";
import { flatMap } from "../lists/methods.js";
import { mapShared } from "../lists/short.js";
import { renaming, substituting } from "../algebra/scalars/substitute.js";
import { conjunctColumns, scalarColumns } from "../algebra/scalars/summary.js";

type Change = (scalar: Scalar) => Scalar;
type Mapper<T> = (target: T, change: Change) => T;

function substituteIn<T>(map: Mapper<T>): (target: T, definitions: readonly Definition[]) => T {
  return (target, definitions) => map(target, substituting(definitions));
}

function renameIn<T>(map: Mapper<T>): (target: T, old: Columns, replacements: Columns) => T {
  return (target, old, replacements) => map(target, renaming(old, replacements));
}

function each<T>(map: Mapper<T>): Mapper<readonly T[]> {
  return (list, change) => mapShared(list, (element) => map(element, change));
}

const mapScalar: Mapper<Scalar> = (scalar, change) => change(scalar);

export const substituteScalar = substituteIn(mapScalar);
export const substituteScalars = substituteIn(each(mapScalar));
export const substituteCall = substituteIn(mapCallScalars);
export const substituteCalls = substituteIn(each(mapCallScalars));
export const substituteDefinition = substituteIn(mapDefinitionScalars);
export const substituteDefinitions = substituteIn(each(mapDefinitionScalars));

export const renameScalar = renameIn(mapScalar);
export const renameScalars = renameIn(each(mapScalar));
export const renameCall = renameIn(mapCallScalars);
export const renameCalls = renameIn(each(mapCallScalars));
export const renameDefinition = renameIn(mapDefinitionScalars);
export const renameDefinitions = renameIn(each(mapDefinitionScalars));

export function callColumns(call: Call): Columns {
  return conjunctColumns(call.arguments);
}

export function callsColumns(calls: readonly Call[]): Columns {
  return conjunctColumns(flatMap(calls, (call) => call.arguments));
}

export function definitionColumns(definition: Definition): Columns {
  return scalarColumns(definition.value);
}

export function definitionsColumns(definitions: readonly Definition[]): Columns {
  return conjunctColumns(definitions.map((definition) => definition.value));
}
