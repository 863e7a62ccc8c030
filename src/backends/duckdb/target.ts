import {
  doubleQuoted,
  SECOND_ROW,
  singleQuoted,
  STANDARD_CLAUSES,
  STANDARD_JOINS,
  standardLiteral,
} from "../../sql/write/standard.js";
import type { Target } from "../../sql/write/target.js";
import { generate } from "./generators.js";

/** The optimizers that move joins. The last would move aggregates below them, on row counts that only the first estimates. */
export const REORDERING = ["join_order", "build_side_probe_side", "partial_aggregate_pushdown"];

function string(text: string): string {
  const pieces = text.split("\0").map(singleQuoted);
  return pieces.length === 1 ? pieces.join("") : `(${pieces.join(" || chr(0) || ")})`;
}

export const target: Target = {
  ...STANDARD_CLAUSES,
  quote: doubleQuoted,
  literal: (value) => standardLiteral(value, string),
  type({ name, kind, base }) {
    if (kind === "string") return "VARCHAR";
    if (kind === "interval") return "INTERVAL";
    if (name === "timestamp_ntz") return "TIMESTAMP";
    return kind || base === "uuid" || base === "blob"
      ? name.toUpperCase().replace(/\(\d\) WITH/, " WITH")
      : undefined;
  },
  generate,
  own: {
    sum0: "CAST(coalesce(sum($1), 0) AS BIGINT)",
    // DuckDB divides a decimal's digits as a whole number. 0.3 / 3 in doubles is less than its average, 0.1.
    avg_merge: ({ kind, scale }) =>
      kind === "decimal" && scale
        ? `round(CAST(sum($1) AS DOUBLE) * 1e${scale}) / (CAST(sum($2) AS DOUBLE) * 1e${scale})`
        : "CAST(sum($1) AS DOUBLE) / CAST(sum($2) AS DOUBLE)",
    any_value: "any_value($1)",
    at_most_one: `CASE WHEN $1 > 1 THEN error('${SECOND_ROW}') ELSE TRUE END`,
  },
  once(count) {
    const fields = Array.from({ length: count }, (_, at) => `a${at}`);
    const packed = fields.flatMap((field, at) => [`${at > 0 ? ", " : ""}${field} := `, at]);
    return {
      form: ["list_transform([struct_pack(", ...packed, ")], lambda _: ", count, ")[1]"],
      names: fields.map((field) => `_.${field}`),
    };
  },

  numbersParameters: true,
  pinning: { disabled_optimizers: singleQuoted(REORDERING.join(",")) },
  joins: {
    ...STANDARD_JOINS,
    Semi: "SEMI JOIN",
    Anti: "ANTI JOIN",
    RightSemi: "JOIN BY (TYPE RIGHT_SEMI)",
    RightAnti: "JOIN BY (TYPE RIGHT_ANTI)",
  },
};
