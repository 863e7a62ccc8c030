import type { Backend } from "../backend.js";
import { dialect } from "./dialect.js";
import { FROM_DUCKDB } from "./from-duckdb.js";
import { FROM_SPARK, TO_SPARK } from "./spark.js";
import { target } from "./target.js";
import { TO_DUCKDB } from "./to-duckdb.js";

export const hive: Backend = {
  configuration: {
    place: "a Hive script or .hiverc",
    comment: "--",
    line: (setting, value) => `SET ${setting}=${value};`,
    bytes: (size) => String(BigInt(size)),
    isStrict: true,
  },
  dialect,
  target,
  to: { duckdb: TO_DUCKDB, spark: TO_SPARK },
  from: { duckdb: FROM_DUCKDB, spark: FROM_SPARK },
};
