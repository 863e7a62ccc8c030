export { type TargetName, writeSql } from "./write/index.js";
