// What the builtins of src/compiler/library/logical.ts compile to.
export { outputs } from "../algebra/facts/columns.js";
export { holdsOn } from "../algebra/facts/holds.js";
export { isRepeatable, isVolatileRel } from "../algebra/facts/repeatable.js";
export { likelyReferences, references } from "../algebra/facts/tables.js";
export { determines, pinned } from "../algebra/facts/unique.js";
export { convert } from "../algebra/scalars/arithmetic.js";
export { evaluate, fold } from "../algebra/scalars/fold.js";
export { contradictory, implied, implies, withoutImplied } from "../algebra/scalars/implication.js";
export {
  notNullColumns,
  propagatesNulls,
  rejectsNulls,
  scalarRejectsNulls,
} from "../algebra/scalars/nulls.js";
export { operandsOf } from "../algebra/scalars/operands.js";
export { restate } from "../algebra/scalars/substitute.js";
export {
  canFail,
  conjunctColumns,
  isVolatile,
  readsFrom,
  scalarColumns,
  scalarSize,
} from "../algebra/scalars/summary.js";
export { isOpaque } from "../algebra/types.js";
export { typeOf } from "../algebra/scalars/typing.js";
export { asBool, boolValue, intervalDays, numberValue, stringValue } from "../algebra/scalars/values.js";
export { callCanFail, onEmpty, type Split, splitCalls } from "./calls.js";
export { ascending, bySide, type EquiKey, equiKeys, tableOf } from "./columns.js";
export { type Copy, copyRel } from "./copy.js";
export { cteDefinition, type CteUse, cteUses } from "./ctes.js";
export { shared, splits } from "./memo.js";
export * from "./reading.js";
export { evaluateOn } from "./rows.js";
export { assumed } from "./variables.js";
