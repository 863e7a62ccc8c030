// What the builtins of src/compiler/library/logical.ts compile to.
export { outputs } from "../facts/columns.js";
export { holdsOn } from "../facts/holds.js";
export { isRepeatable, isVolatileRel } from "../facts/repeatable.js";
export { references } from "../facts/tables.js";
export { determines, pinned } from "../facts/unique.js";
export { convert } from "../scalars/arithmetic.js";
export { evaluate, fold } from "../scalars/fold.js";
export { contradictory, implied, implies, withoutImplied } from "../scalars/implication.js";
export { notNullColumns, propagatesNulls, rejectsNulls, scalarRejectsNulls } from "../scalars/nulls.js";
export { operandsOf } from "../scalars/operands.js";
export { restate } from "../scalars/substitute.js";
export {
  canFail,
  conjunctColumns,
  isVolatile,
  readsFrom,
  scalarColumns,
  scalarSize,
} from "../scalars/summary.js";
export { typeOf } from "../scalars/types.js";
export { asBool, boolValue, numberValue, stringValue } from "../scalars/values.js";
export { onEmpty, type Split, splitCalls } from "./calls.js";
export { ascending, type EquiKey, equiKeys, tableOf } from "./columns.js";
export { type Copy, copyRel } from "./copy.js";
export { cteDefinition, type CteUse, cteUses } from "./ctes.js";
export * from "./reading.js";
