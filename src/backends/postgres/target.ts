import { CostcError } from "../../runtime/errors.js";
import {
  doubleQuoted,
  SECOND_ROW,
  singleQuoted,
  STANDARD_CLAUSES,
  STANDARD_JOINS,
  standardLiteral,
} from "../../sql/write/standard.js";
import type { Target } from "../../sql/write/target.js";
import { hintComment } from "./hints.js";
import { generate } from "./generators.js";

/** The types that PostgreSQL spells differently, or lacks. */
const TYPES = new Map([
  ["tinyint", "SMALLINT"],
  ["utinyint", "SMALLINT"],
  ["usmallint", "INTEGER"],
  ["uinteger", "BIGINT"],
  ["ubigint", "NUMERIC"],
  ["hugeint", "NUMERIC"],
  ["uhugeint", "NUMERIC"],
  ["float", "REAL"],
  ["double", "DOUBLE PRECISION"],
  ["varchar", "TEXT"],
  ["blob", "BYTEA"],
  ["uuid", "UUID"],
  ["timestamp_ntz", "TIMESTAMP"],
  ["timestamp_s", "TIMESTAMP(0)"],
  ["timestamp_ms", "TIMESTAMP(3)"],
  ["timestamp_ns", undefined],
]);

/** With a backslash, only `E'…'` reads alike under every setting. */
export function string(text: string): string {
  if (text.includes("\0"))
    throw new CostcError("text with a NUL character cannot be written in PostgreSQL SQL");
  return text.includes("\\") ? `E${singleQuoted(text.replaceAll("\\", "\\\\"))}` : singleQuoted(text);
}

export const target: Target = {
  ...STANDARD_CLAUSES,
  quote: doubleQuoted,
  literal(value) {
    const { kind, text, type = kind } = value;
    if (kind === "interval" && type !== kind)
      return `INTERVAL ${string(text)}${type.slice(kind.length).toUpperCase()}`;
    // Even with an exponent, a number is a `numeric`.
    return kind === "double" ? `CAST(${string(text)} AS DOUBLE PRECISION)` : standardLiteral(value, string);
  },
  type: ({ name, kind }) => (TYPES.has(name) ? TYPES.get(name) : kind && name.toUpperCase()),
  generate,
  flattens: true,
  own: {
    sum0: "CAST(coalesce(sum($1), 0) AS BIGINT)",
    avg_merge: "CAST(sum($1) AS DOUBLE PRECISION) / CAST(sum($2) AS DOUBLE PRECISION)",
    // Before version 16 there is no any_value.
    any_value: "(array_agg($1))[1]",
    // SQL cannot raise an error, but a cast can. It reads the count so that it is not folded.
    at_most_one: `CASE WHEN $1 > 1 THEN CAST('${SECOND_ROW}: ' || $1 AS BOOLEAN) ELSE TRUE END`,
  },
  bytewise: 'COLLATE "C"',
  days: (count) => `INTERVAL '${count} day'`,
  joins: STANDARD_JOINS,
  hintComment,
  pinning: { join_collapse_limit: "1", from_collapse_limit: "1" },
};
