import type { Backend } from "../backend.js";
import { inBinaryUnits } from "../configuration.js";
import { dialect } from "./dialect.js";
import { target } from "./target.js";

export const duckdb: Backend = {
  configuration: {
    place: "a DuckDB script or .duckdbrc",
    comment: "--",
    line: (setting, value) => `SET ${setting} = '${value}';`,
    bytes: (size) => inBinaryUnits(size, ["B", "KiB", "MiB", "GiB", "TiB"]),
  },
  dialect,
  target,
};
