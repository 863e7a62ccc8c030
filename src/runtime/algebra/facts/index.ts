export { columnsOf, freeOf, producedOf } from "./columns.js";
export { holdsOf } from "./holds.js";
export { notNullOf } from "./not-null.js";
export { wholeTableOf } from "./tables.js";
export { isUnique } from "./unique.js";
