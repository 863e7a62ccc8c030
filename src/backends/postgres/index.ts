import type { Backend } from "../backend.js";
import { inBinaryUnits } from "../configuration.js";
import { dialect } from "./dialect.js";
import { FROM_DUCKDB } from "./from-duckdb.js";
import { target } from "./target.js";
import { TO_DUCKDB } from "./to-duckdb.js";

export const postgres: Backend = {
  configuration: {
    place: "postgresql.conf",
    comment: "#",
    line: (setting, value) => `${setting} = ${value}`,
    // It counts memory in kB at the finest, and a kB is 1,024 bytes.
    bytes: (size) => inBinaryUnits(Math.round(size / 1024), ["kB", "MB", "GB", "TB"]),
    truth: ["off", "on"],
  },
  dialect,
  target,
  to: { duckdb: TO_DUCKDB },
  from: { duckdb: FROM_DUCKDB },
  servers: [
    {
      scheme: /^pglite$/i,
      example: "pglite",
      isEmbedded: true,
      open: async (_, local) => (await import("./driver/index.js")).openPglite(local),
    },
    {
      scheme: /^postgres(ql)?:/i,
      example: "postgres://host:port/database",
      open: async (url) => (await import("./driver/index.js")).openServer(url),
    },
  ],
};
