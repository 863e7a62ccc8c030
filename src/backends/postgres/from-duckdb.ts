import { SAME, typeOfOperand } from "../../sql/translate/signatures.js";
import { floatingQuotient, totalFunctions, SPACES, SUBSTRING } from "../duckdb/phrases.js";
import { byField, characters, UNITS, withPortable } from "../portable.js";
import { BOTH_WAYS } from "./both-ways.js";

const DOUBLE = "DOUBLE PRECISION";

/** Each part of a date, by its name in DuckDB and here. */
const PARTS = [
  ...[
    "year",
    "quarter",
    "month",
    "week",
    "day",
    "hour",
    "minute",
    "second",
    "isodow",
    "isoyear",
    "decade",
    "century",
  ].map((part) => [part, part] as const),
  ["dayofweek", "dow"],
  ["dayofyear", "doy"],
  ["epoch", "epoch"],
] as const;

function extracted(field: string, operand: string): string {
  const value = `extract(${field} FROM CAST(${operand} AS TIMESTAMP))`;
  return field === "second" ? `floor(${value})` : value;
}

/** The logarithm of the size of a power. */
const POWER_LOG = "CAST($2 AS $type) * ln(nullif(abs(CAST($1 AS $type)), 0))";

export const FROM_DUCKDB = withPortable({
  "/(number, nonzero)": `CAST($1 AS ${DOUBLE}) / $2`,
  "/(number, number)": floatingQuotient(DOUBLE),
  "//(long, long)": "CAST($1 AS $type) / CAST($2 AS $type)",
  "//(integer, integer)": "div($1, $2)",
  "xor(long, long)": "$1 # $2",
  "round|trunc(integer)": "$1",
  "round|trunc(integer, natural)": "$1",
  "round|trunc(decimal)": SAME,
  "round|trunc(decimal, natural)": ([number, places]) =>
    places?.kind === "Literal"
      ? `$name($1, ${Math.min(places.value.number ?? 0, typeOfOperand(number).scale ?? Infinity)})`
      : undefined,
  // DuckDB rounds halves away from 0.
  "round(double)": "trunc($1) + trunc(2 * ($1 - trunc($1)))",
  "round(double, natural)": `(trunc($1 * 10 ^ $2) + trunc(2 * ($1 * 10 ^ $2 - trunc($1 * 10 ^ $2)))) / 10 ^ $2`,
  ...totalFunctions(DOUBLE),
  "pow(number, positive)": "power(CAST($1 AS $type), $2)",
  // Where DuckDB gives an infinity, NaN or 0, PostgreSQL fails.
  "pow(number, number)": `CASE WHEN $1 = 0 AND $2 < 0 THEN CAST('Infinity' AS $type) WHEN $1 < 0 AND $2 <> trunc($2) THEN CAST('NaN' AS $type)
    WHEN ${POWER_LOG} BETWEEN 709.78 AND 1e308 THEN power(sign(CAST($1 AS $type)), CAST($2 AS $type)) * CAST('Infinity' AS $type)
    WHEN ${POWER_LOG} < -745 THEN 0 ELSE power(CAST($1 AS $type), CAST($2 AS $type)) END`,
  "exp(number)":
    "CASE WHEN $1 > 709.78 THEN CAST('Infinity' AS $type) WHEN $1 < -745 THEN 0 ELSE exp(CAST($1 AS $type)) END",

  "like(text, text)": "$1 LIKE $2 ESCAPE ''",
  "upper(text)": "upper(replace($1, 'ß', 'ẞ'))",
  "trim(text)": `btrim($1, '${SPACES}')`,
  "ltrim|rtrim(text)": `$name($1, '${SPACES}')`,
  "trim(text, text)": "btrim($1, $2)",
  "ltrim|rtrim|starts_with(text, text)": SAME,
  "instr|strpos(text, text)": "strpos($1, $2)",
  "contains(text, text)": "strpos($1, $2) > 0",
  "ends_with(text, text)": "right($1, length($2)) = $2",
  "len|char_length(text)": "length($1)",
  "strlen(text)": "octet_length($1)",
  "substr|substring(text, positive)": SAME,
  "substr|substring(text, positive, natural)": SAME,
  "substr|substring(text, small)": `substring($1, ${SUBSTRING.start})`,
  "substr|substring(text, small, small)": characters(SUBSTRING.first, "abs($3)", "$2 + $3"),
  // With `(?p)`, a dot stops at a line break.
  "regexp_matches(text, regex)": "$1 ~ ('(?p)' || $2)",
  "regexp_matches(text, regex, 'i')": "$1 ~* ('(?p)' || $2)",
  "regexp_full_match(text, regex)": "$1 ~ ('(?p)^(?:' || $2 || ')$')",

  ...Object.fromEntries(
    UNITS.filter((unit) => unit !== "quarter").map((unit) => [
      `interval ${unit}|to_${unit}s(long)`,
      `$1 * INTERVAL '1 ${unit}'`,
    ]),
  ),
  ...Object.fromEntries(PARTS.map(([part, field]) => [`${part}(moment)`, extracted(field, "$1")])),
  ...byField(
    "date_part",
    "moment",
    Object.fromEntries(PARTS.map(([part, field]) => [part, extracted(field, "$2")])),
  ),
  "date_diff|datediff('day'|'days', moment, moment)": "CAST($3 AS DATE) - CAST($2 AS DATE)",
  "make_date(positive, small, small)": SAME,
  // PostgreSQL has no year 0.
  "make_date(small, small, small)": "make_date(CASE WHEN $1 > 0 THEN $1 ELSE $1 - 1 END, $2, $3)",
  "today()": "current_date",
  "now()": SAME,

  "cast(decimal|double, integer)": "CAST($1 AS $type)",
  "cast(text, integer)": "CAST(CAST($1 AS NUMERIC) AS $type)",
  "cast(text, decimal|double|moment|boolean|interval)": "CAST($1 AS $type)",
  "cast(double, decimal)": "CAST($1 AS $type)",
  "cast(decimal, text)": ([number]) =>
    typeOfOperand(number).scale === typeOfOperand(number).precision ? undefined : "CAST($1 AS TEXT)",
  "cast(timestamp, text)": "CAST($1 AS TEXT)",

  "sum(boolean)": "sum(CAST($1 AS INTEGER))",
  "avg(integer|decimal)": SAME,
  "stddev_pop|stddev_samp|var_pop|var_samp(number)": "$name(CAST($1 AS $type))",
  "min|bool_and(boolean)": "bool_and($1)",
  "max|bool_or(boolean)": "bool_or($1)",
  "count_if(boolean)": "sum(CAST($1 AS INTEGER))",
  "any_value(number|text|moment)": "max($1)",
  "string_agg(text)": "string_agg($1, ',')",
  "list_value(integer...)": "ARRAY[$*]",
  "list_value(text...)": "ARRAY[$*]",
  "list|array_agg(plain)": "array_agg($1)",
  "median(integer|double)": "percentile_cont(0.5) WITHIN GROUP (ORDER BY $1)",
  ...BOTH_WAYS,
});
