import { typeOfOperand, SAME } from "../../sql/translate/signatures.js";
import { decimalQuotient } from "../duckdb/phrases.js";
import { DATE_FIELDS, FAMILY_TO_DUCKDB, formatted, mixedChoice, START } from "../hive/to-duckdb.js";
import { byField, byUnit, characters, UNITS, withPortable } from "../portable.js";

const WHOLE_NUMBER = "regexp_full_match($1, '\\s*[-+]?[0-9]+\\s*')";
const LAST_VALUE = "last($1) FILTER (WHERE $1 IS NOT NULL)";
/** These hold where Spark gives a result under its ANSI mode. Where it raises an error, DuckDB may not. */
export const TO_DUCKDB = withPortable({
  ...FAMILY_TO_DUCKDB,
  "/(double, number)": "CAST($1 AS DOUBLE) / $2",
  "/(number, double)": "$1 / CAST($2 AS DOUBLE)",
  "/(integer, integer)": "$1 / $2",
  "/(number, number)": (_, result) => decimalQuotient("$1 / $2", result),
  "%|mod(number, number)": "$1 % $2",
  "div(integer, integer)": "CAST($1 AS BIGINT) // $2",
  "div(integer|decimal, integer|decimal)": (operands) => {
    const scale = Math.max(...operands.map((operand) => typeOfOperand(operand).scale ?? 0));
    const units = (operand: string): string =>
      `CAST(CAST(${operand} AS DECIMAL(38,${scale})) * 1${"0".repeat(scale)} AS HUGEINT)`;
    return `CAST(${units("$1")} // ${units("$2")} AS BIGINT)`;
  },
  "pmod(integer|decimal, integer|decimal)": "CASE WHEN $1 % $2 < 0 THEN ($1 % $2 + $2) % $2 ELSE $1 % $2 END",
  "sqrt(number)": "CASE WHEN $1 < 0 THEN CAST('NaN' AS DOUBLE) ELSE sqrt($1) END",
  "asin|acos(number)": "CASE WHEN abs($1) > 1 THEN CAST('NaN' AS DOUBLE) ELSE $name($1) END",
  "log(number, number)": "CASE WHEN $1 > 0 AND $2 > 0 THEN ln($2) / ln($1) END",
  "coalesce(integer|text...)": mixedChoice("BIGINT"),
  "approx_count_distinct(plain)": SAME,
  "rint(number)": "round_even(CAST($1 AS DOUBLE), 0)",
  "isnan(double)": "coalesce(isnan($1), FALSE)",

  "substr|substring(text, small)": `CASE WHEN $2 IS NOT NULL THEN substring($1, greatest(${START}, 1)) END`,
  "substr|substring(text, small, small)": characters(START, "$3", "$2 + $3"),
  "left|right(text, small)": "CASE WHEN $2 IS NOT NULL THEN $name($1, greatest($2, 0)) END",
  "position(text, text)": "instr($2, $1)",
  "trim both|btrim(text, text)": "trim($1, $2)",
  "trim leading(text, text)": "ltrim($1, $2)",
  "trim trailing(text, text)": "rtrim($1, $2)",
  "trim|ltrim|rtrim(text, text)": "$name($2, $1)",
  "replace(text, text)": "replace($1, $2, '')",
  "contains(text, text)": SAME,
  "startswith(text, text)": "starts_with($1, $2)",
  "endswith(text, text)": "ends_with($1, $2)",
  "split_part(text, word, positive)": ([, separator]) =>
    separator?.kind === "Literal" && separator.value.text ? SAME : undefined,
  "like_escape(text, text, '!'|'#'|'/')": "$1 LIKE $2 ESCAPE $3",
  "ascii(text)": SAME,
  "size(list)": "len($1)",
  "subscript(list, small)": "($1)[$2 + 1]",
  "element_at(list, small)": "($1)[$2]",

  "+|-(date, small)": "$1 $name $2",
  "+(small, date)": "$2 + $1",
  "date(moment)": "CAST($1 AS DATE)",
  "to_date(text, format)": formatted((format) => `CAST(strptime($1, ${format}) AS DATE)`),
  "to_timestamp(text, format)": formatted((format) => `strptime($1, ${format})`),
  "add_months(date, small)": "CAST($1 + to_months($2) AS DATE)",
  "dayofyear(date|timestamp)": SAME,
  "trunc(date, 'week')": "CAST(date_trunc('week', $1) AS DATE)",
  "make_date(small, small, small)": SAME,
  ...byField("extract|date_part", "moment", {
    ...DATE_FIELDS,
    yearofweek: "isoyear($2)",
    "dayofweek_iso|dow_iso": "isodow($2)",
    doy: "dayofyear($2)",
    "second|seconds|s|sec|secs": "microsecond(CAST($2 AS TIMESTAMP)) * 0.000001",
  }),
  ...byField(
    "date_trunc",
    "moment",
    byUnit((unit) => `date_trunc('${unit}', CAST($2 AS TIMESTAMP))`),
  ),
  ...byField(
    "timestampadd",
    "small, moment",
    byUnit((unit) => `$3 + $2 * INTERVAL 1 ${unit}`),
  ),
  // `timestampdiff` counts the whole units between.
  ...byField(
    "timestampdiff",
    "moment, moment",
    byUnit((unit) => `date_sub('${unit}', CAST($2 AS TIMESTAMP), CAST($3 AS TIMESTAMP))`, UNITS.slice(3)),
  ),

  "cast(text, number|moment|boolean)": "CAST($1 AS $type)",
  "try_cast(text, integer)": `CASE WHEN ${WHOLE_NUMBER} THEN TRY_CAST($1 AS $type) END`,
  "try_cast(text, decimal|double|moment)": "TRY_CAST($1 AS $type)",
  "try_cast(integer, number)": "TRY_CAST($1 AS $type)",

  "bool_and|bool_or(boolean)": SAME,
  "bit_and|bit_or|bit_xor(long)": SAME,
  "count_if(boolean)": "count(CASE WHEN $1 THEN 1 END)",
  "median(number)": "median(CAST($1 AS DOUBLE))",
  "percentile_cont within group(number, fraction)": "quantile_cont(CAST($1 AS DOUBLE), $2)",
  "max_by(plain, plain)": "arg_max_null($1, $2)",
  "min_by(plain, plain)": "arg_min_null($1, $2)",
  "first|last(any)": SAME,
  "first ignore nulls|any_value ignore nulls(any)": "any_value($1)",
  "last ignore nulls(any)": LAST_VALUE,
  "first|last(any, boolean)": ([, skips], _, name) =>
    skips?.kind !== "Literal"
      ? undefined
      : !skips.value.number
        ? "$name($1)"
        : name === "last"
          ? LAST_VALUE
          : "any_value($1)",
  "any_value(any)": "first($1)",
  "nth_value(any, positive)": SAME,
  "first_value ignore nulls(any)": "first_value($1 IGNORE NULLS)",
  "last_value ignore nulls(any)": "last_value($1 IGNORE NULLS)",
  "lag ignore nulls(any)": "lag($1 IGNORE NULLS)",
  "lead ignore nulls(any)": "lead($1 IGNORE NULLS)",
});
