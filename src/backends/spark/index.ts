import type { Backend } from "../backend.js";
import { parseAddress } from "./driver/address.js";
import { dialect } from "./dialect.js";
import { FROM_DUCKDB } from "./from-duckdb.js";
import { target } from "./target.js";
import { TO_DUCKDB } from "./to-duckdb.js";

export const spark: Backend = {
  configuration: {
    place: "spark-defaults.conf",
    comment: "#",
    line: (setting, value) => `${setting} ${value}`,
    bytes: (size) => String(BigInt(size)),
    isStrict: true,
  },
  dialect,
  target,
  to: { duckdb: TO_DUCKDB },
  from: { duckdb: FROM_DUCKDB },
  servers: [
    {
      scheme: /^(jdbc:)?hive2:/i,
      example: "hive2://host:port/database",
      open: async (url) => (await import("./driver/index.js")).openSpark(url),
      defaultSchema: (url) => parseAddress(url).database ?? "default",
    },
  ],
};
