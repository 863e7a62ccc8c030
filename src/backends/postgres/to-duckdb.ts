import { matchesNothing } from "../../sql/translate/constants.js";
import { numberOf } from "../typing.js";
import { SAME, type Template, typeOfOperand } from "../../sql/translate/signatures.js";
import { CORRELATION, decimalProduct, decimalQuotient } from "../duckdb/phrases.js";
import { byField, characters, withPortable } from "../portable.js";
import { BOTH_WAYS } from "./both-ways.js";

const FIELDS = {
  "year|years": "year($2)",
  quarter: "quarter($2)",
  "month|months": "month($2)",
  "week|weeks": "week($2)",
  "day|days": "day($2)",
  dow: "dayofweek($2)",
  isodow: "isodow($2)",
  doy: "dayofyear($2)",
  isoyear: "isoyear($2)",
  decade: "decade($2)",
  century: "century($2)",
  "hour|hours": "hour(CAST($2 AS TIMESTAMP))",
  "minute|minutes": "minute(CAST($2 AS TIMESTAMP))",
};

const FRACTIONS = {
  "second|seconds": "microsecond(CAST($2 AS TIMESTAMP)) * 0.000001",
  epoch: "epoch_us(CAST($2 AS TIMESTAMP)) * 0.000001",
};

/** A `numeric` with no precision may be a double here, as a quotient is. Its shortest digits are its value. */
const exactly =
  (template: string): Template =>
  ([number]) =>
    typeOfOperand(number).precision === undefined
      ? template.replace("$1", "CAST(CAST($1 AS VARCHAR) AS DECIMAL(38,16))")
      : template;

/** A cast to a text of some length cuts it. DuckDB has nothing like the padding of a `char`. */
const toText: Exclude<Template, string> = (_, { base, length }) => {
  const text = length === undefined ? "CAST($1 AS VARCHAR)" : `left(CAST($1 AS VARCHAR), ${length})`;
  return base === "char" ? undefined : text;
};

export const TO_DUCKDB = withPortable({
  "*(decimal, decimal|integer)": decimalProduct,
  "*(integer, decimal)": decimalProduct,
  "/(integer, integer)": "CAST($1 AS $type) // CAST($2 AS $type)",
  "/(double, number)": "CAST($1 AS $type) / $2",
  "/(number, double)": "$1 / CAST($2 AS $type)",
  "/(number, number)": (_, result) => decimalQuotient("$1 / $2", result),
  "mod(integer|decimal, integer|decimal)": "$1 % $2",
  "#(long, long)": "xor(CAST($1 AS $type), CAST($2 AS $type))",
  "round(double)": "round_even($1, 0)",
  "round|trunc(integer)": "$1",
  "round|trunc(decimal)": SAME,
  "round|trunc(integer|decimal, natural)": exactly("$name($1, $2)"),
  "exp|sqrt|ln|log10|asin|acos(number)": "$name(CAST($1 AS DOUBLE))",
  "log(number)": "log10(CAST($1 AS DOUBLE))",
  "pow(number, number)": "pow(CAST($1 AS DOUBLE), CAST($2 AS DOUBLE))",

  "like(text, text)": "$1 LIKE $2 ESCAPE '\\'",
  "upper(text)": "replace(upper($1), 'ẞ', 'ß')",
  "btrim(text)": "trim($1, ' ')",
  "btrim(text, text)": "trim($1, $2)",
  "ltrim|rtrim(text)": "$name($1, ' ')",
  "ltrim|rtrim|starts_with|strpos(text, text)": SAME,
  "position(text, text)": "instr($2, $1)",
  "substr|substring(text, positive)": SAME,
  "substr|substring(text, positive, natural)": SAME,
  "substr|substring(text, small)": "CASE WHEN $2 IS NOT NULL THEN substring($1, greatest($2, 1)) END",
  "substr|substring(text, small, small)": characters("$2", "$3", "$2 + $3"),
  "chr(small)": SAME,
  "regexp_replace(text, regex, unescaped)": "regexp_replace($1, $2, $3, 's')",
  "regexp_replace(text, regex, unescaped, 'g')": ([, pattern]) =>
    matchesNothing(pattern) ? undefined : "regexp_replace($1, $2, $3, 'gs')",
  "array_length(list, positive)": ([, dimension]) =>
    numberOf(dimension) === 1 ? "nullif(len($1), 0)" : undefined,
  "age(moment, moment)": "age(CAST($1 AS TIMESTAMP), CAST($2 AS TIMESTAMP))",
  ...byField("extract|date_part", "interval", { "year|month|day|hour|minute": "date_part($1, $2)" }),
  "octet_length(text)": "strlen($1)",
  // A dot matches a line break too.
  "regexp_like(text, regex)": "regexp_matches($1, $2, 's')",
  "regexp_like(text, regex, 'i')": "regexp_matches($1, $2, 'is')",

  ...byField("extract|date_part", "moment", { ...FIELDS, ...FRACTIONS }),

  "make_date(small, small, small)": "make_date(CASE WHEN $1 > 0 THEN $1 ELSE $1 + 1 END, $2, $3)",
  "now|current_timestamp()": "now()",
  "localtimestamp()": "localtimestamp",

  "cast(text|integer|date|boolean|timestamp, text)": toText,
  "cast(decimal, text)": (operands, type, name) =>
    (typeOfOperand(operands[0]).scale ?? Infinity) < (typeOfOperand(operands[0]).precision ?? 0)
      ? toText(operands, type, name)
      : undefined,
  "cast(integer|decimal, decimal)": (_, { scale }) => (scale === undefined ? "$1" : "CAST($1 AS $type)"),
  "cast(text|double, decimal)": (_, { scale }) =>
    `CAST(CAST($1 AS VARCHAR) AS ${scale === undefined ? "DECIMAL(38,16)" : "$type"})`,
  "cast(decimal, integer)": "CAST(round($1) AS $type)",
  "cast(double, integer)": "CAST(round_even($1, 0) AS $type)",
  "cast(text, integer|double|moment|boolean)": "CAST($1 AS $type)",
  "cast(text, interval)": (_, { name }) => (name === "interval" ? "CAST($1 AS $type)" : undefined),

  "avg(integer|decimal)": (_, result) => decimalQuotient("avg($1)", result),
  "corr(number, number)": CORRELATION,
  "bool_and|bool_or(boolean)": SAME,
  "list_value(integer...)": "[$*]",
  "list_value(text...)": "[$*]",
  "array_agg(plain)": "list($1)",
  "percentile_cont within group(number, fraction)": "quantile_cont(CAST($1 AS DOUBLE), $2)",
  "percentile_cont within group desc(number, fraction)": "quantile_cont(CAST($1 AS DOUBLE), 1 - $2)",
  "percentile_disc within group(plain, fraction)": "quantile_disc($1, $2)",
  ...BOTH_WAYS,
});
