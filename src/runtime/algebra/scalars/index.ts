export { sameScalar, sameScalars, scalarKey } from "./equality.js";
export { rejectsNulls } from "./nulls.js";
export { mapOperands, operandsOf } from "./operands.js";
export { traitsOf, typeOf } from "./typing.js";
export { canFail, conjunctColumns, isVolatile, scalarColumns } from "./summary.js";
export { compareValues } from "./values.js";
