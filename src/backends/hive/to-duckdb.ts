import { alwaysConverts } from "../../runtime/algebra/types.js";
import { javaReplacement, matchesNothing, strftimeFormat } from "../../sql/translate/constants.js";
import {
  SAME,
  stringOf,
  typeOfOperand,
  type Template,
  type Translations,
} from "../../sql/translate/signatures.js";
import { singleQuoted } from "../../sql/write/standard.js";
import { CORRELATION, decimalProduct, decimalQuotient } from "../duckdb/phrases.js";
import { byField, characters, withPortable } from "../portable.js";

/** A template with the second operand, a date's format, as DuckDB writes it. */
export function formatted(template: (format: string) => string): Template {
  return ([, format]) => {
    const text = strftimeFormat(stringOf(format) ?? "%");
    return text === undefined ? undefined : template(singleQuoted(text));
  };
}

export const DATE_FIELDS = {
  "year|years|y|yr|yrs": "year($2)",
  "quarter|qtr": "quarter($2)",
  "month|months|mon|mons": "month($2)",
  "week|weeks|w": "week($2)",
  "day|days|d": "day($2)",
  "dayofweek|dow": "dayofweek($2) + 1",
  "hour|hours|h|hr|hrs": "hour(CAST($2 AS TIMESTAMP))",
  "minute|minutes|m|min|mins": "minute(CAST($2 AS TIMESTAMP))",
};

/** Position 0 is the first character. */
export const START = "CASE WHEN $2 < 0 THEN length($1) + $2 + 1 WHEN $2 = 0 THEN 1 ELSE $2 END";

/** A choice among text and other values, all of which become of this type. */
export function mixedChoice(type: string): Template {
  return (operands) => {
    const kinds = new Set(operands.flatMap((operand) => typeOfOperand(operand).kind ?? []));
    return kinds.size > 1 && kinds.has("string")
      ? `$name(${operands.map((_, at) => `CAST($${at + 1} AS ${type})`).join(", ")})`
      : undefined;
  };
}

/** What Hive and Spark mean alike. */
export const FAMILY_TO_DUCKDB: Translations = {
  "*(decimal, decimal|integer)": decimalProduct,
  "*(integer, decimal)": decimalProduct,
  "^(long, long)": "xor(CAST($1 AS $type), CAST($2 AS $type))",
  "floor|ceil(double)": "CAST($name($1) AS BIGINT)",
  "round(number)": SAME,
  "round(integer|decimal, natural)": SAME,
  // Hive and Spark round the shortest decimal that stands for a double.
  "round(double, natural)":
    "CASE WHEN abs($1) < 1e15 THEN round(CAST(CAST($1 AS VARCHAR) AS DECIMAL(38,22)), $2) ELSE $1 END",
  "bround(double)": "round_even($1, 0)",
  "ln|log10|log2(number)": "CASE WHEN $1 > 0 THEN $name($1) END",
  "log(number)": "CASE WHEN $1 > 0 THEN ln($1) END",
  "rand()": "random()",
  "e()": "exp(1)",
  "log(number, number)": "CASE WHEN $1 > 1 AND $2 > 0 THEN ln($2) / ln($1) END",
  "chr(long)": "CASE WHEN $1 < 0 THEN '' ELSE chr(CAST($1 % 256 AS INTEGER)) END",
  "nullif(number, text)": "CASE WHEN $1 = TRY_CAST($2 AS DOUBLE) THEN NULL ELSE $1 END",

  "concat(text...)": (operands) => operands.map((_, at) => `$${at + 1}`).join(" || "),
  "concat_ws(text, text...)": SAME,
  "like(text, text)": "$1 LIKE $2 ESCAPE '\\'",
  // Java changes the case of these letters by their neighbours, or into two.
  "lower(text)": "lower(regexp_replace(replace($1, 'İ', 'I\u0307'), '(\\pL)Σ(\\PL|$)', '\\1ς\\2', 'g'))",
  "upper(text)": "upper(replace($1, 'ß', 'ss'))",
  "trim|ltrim|rtrim(text)": "$name($1, ' ')",
  "substr|substring(text, positive)": SAME,
  "substr|substring(text, positive, natural)": SAME,
  "instr(text, text)": SAME,
  "locate(text, text)": "instr($2, $1)",
  "octet_length(text)": "strlen($1)",
  "sha1(text)": SAME,
  "sha2(text, positive)": ([, bits]) =>
    bits?.kind === "Literal" && bits.value.text === "256" ? "sha256($1)" : undefined,
  "space(small)": "repeat(' ', $1)",
  "rlike(text, regex)": "regexp_matches($1, $2)",
  "regexp_extract(text, regex)": "regexp_extract($1, $2, 1)",
  "regexp_extract(text, regex, natural)": SAME,
  "regexp_replace(text, regex, word)": ([, pattern, replacement]) => {
    const text = javaReplacement(stringOf(replacement) ?? "");
    return text === undefined || matchesNothing(pattern)
      ? undefined
      : `regexp_replace($1, $2, ${singleQuoted(text)}, 'g')`;
  },
  "split(text, regex)": ([, pattern]) => (matchesNothing(pattern) ? undefined : "string_split_regex($1, $2)"),

  "nvl2(any, number, number)": "CASE WHEN $1 IS NULL THEN $3 ELSE $2 END",
  "nvl2(any, text, text)": "CASE WHEN $1 IS NULL THEN $3 ELSE $2 END",
  "nvl2(any, moment, moment)": "CASE WHEN $1 IS NULL THEN $3 ELSE $2 END",
  "isnull(any)": "$1 IS NULL",
  "isnotnull(any)": "$1 IS NOT NULL",
  "array_contains(list, plain)":
    "CASE WHEN list_contains($1, $2) THEN TRUE WHEN $2 IS NOT NULL AND list_count($1) = len($1) THEN FALSE END",
  "array(number...)": "[$*]",
  "array(text...)": "[$*]",
  "struct_extract(struct, word)": SAME,
  "subscript(map, plain)": "($1)[$2]",

  "+|-(moment, interval)": "$1 $name $2",
  "+(interval, moment)": "$1 + $2",
  "+|-(interval, interval)": "$1 $name $2",
  "-(interval)": "-$1",
  "year|quarter|month|day(date|timestamp)": SAME,
  "hour|minute|second(timestamp)": SAME,
  "dayofweek(date|timestamp)": "dayofweek($1) + 1",
  "weekday(date|timestamp)": "isodow($1) - 1",
  "weekofyear(date|timestamp)": "week($1)",
  "to_date(date|timestamp)": "CAST($1 AS DATE)",
  "date_add(date, small)": "$1 + $2",
  "date_sub(date, small)": "$1 - $2",
  "datediff(date, date)": "$1 - $2",
  "last_day(date)": SAME,
  "date_format(moment, format)": formatted((format) => `strftime(CAST($1 AS TIMESTAMP), ${format})`),
  "trunc(date, 'year'|'yyyy'|'yy')": "CAST(date_trunc('year', $1) AS DATE)",
  "trunc(date, 'quarter')": "CAST(date_trunc('quarter', $1) AS DATE)",
  "trunc(date, 'month'|'mon'|'mm')": "CAST(date_trunc('month', $1) AS DATE)",
  "current_timestamp()": "current_localtimestamp()",

  "cast(decimal, text)": "CAST($1 AS VARCHAR)",
  "cast(timestamp, text)": "CAST(CAST($1 AS TIMESTAMP) AS VARCHAR)",
  "cast(decimal|double, integer)": "CAST(trunc($1) AS $type)",
  "cast(double, decimal)": "CAST(CAST($1 AS VARCHAR) AS $type)",

  "count(any, any...)": (operands) =>
    `count(CASE WHEN ${operands.map((_, at) => `$${at + 1} IS NOT NULL`).join(" AND ")} THEN row($*) END)`,
  "avg(integer)": SAME,
  "avg(decimal)": (_, result) => decimalQuotient("avg($1)", result),
  "corr(number, number)": CORRELATION,
  "min|max(boolean)": SAME,
  "percentile(number, fraction)": "quantile_cont(CAST($1 AS DOUBLE), $2)",
  "collect_list(plain)": "coalesce(list($1) FILTER (WHERE $1 IS NOT NULL), [])",
  "collect_set(plain)": "coalesce(list(DISTINCT $1) FILTER (WHERE $1 IS NOT NULL), [])",
  "first_value|last_value(any, boolean)": ([, skips]) =>
    skips?.kind !== "Literal" ? undefined : skips.value.number ? "$name($1 IGNORE NULLS)" : "$name($1)",
};

const LENIENT = "TRY_CAST($1 AS $type)";
const LAST_DAY =
  "CASE WHEN $1 = last_day($1) THEN last_day($1 + to_months($2)) ELSE CAST($1 + to_months($2) AS DATE) END";
const nullable = (operands: readonly unknown[]): string =>
  `CASE WHEN ${operands.map((_, at) => `$${at + 1} IS NOT NULL`).join(" AND ")} THEN $name($*) END`;

/** Where Spark raises an error, Hive gives NULL. */
export const TO_DUCKDB = withPortable({
  "/(double, number)": "$1 / nullif($2, 0)",
  "/(number, double)": "$1 / nullif($2, 0)",
  "/(integer, integer)": "$1 / nullif($2, 0)",
  "/(number, number)": (_, result) => decimalQuotient("$1 / nullif($2, 0)", result),
  "%(integer, integer)": "CAST($1 AS $type) % nullif($2, 0)",
  "%(decimal|integer, decimal|integer)": "$1 % nullif($2, 0)",
  "%(number, number)": "$1 % nullif($2, 0)",
  // Hive's `ascii` gives the first byte, with a sign.
  "ascii(text)":
    "CASE WHEN ascii($1) < 128 THEN ascii($1) ELSE CAST('0x' || left(hex($1), 2) AS INTEGER) - 256 END",
  "coalesce(integer|text|date...)": mixedChoice("VARCHAR"),
  "pmod(integer, integer)": "(CAST($1 AS HUGEINT) % nullif($2, 0) + $2) % $2",
  "div(integer, integer)": "CAST($1 AS BIGINT) // nullif($2, 0)",
  "div(number, number)": "trunc($1 / nullif($2, 0))",
  "sqrt(number)": "CASE WHEN $1 >= 0 THEN sqrt($1) END",
  "asin|acos(number)":
    "CASE WHEN abs($1) <= 1 THEN $name($1) WHEN $1 IS NOT NULL THEN CAST('NaN' AS DOUBLE) END",
  "greatest|least(number, number...)": nullable,
  "greatest|least(text, text...)": nullable,
  "greatest|least(moment, moment...)": nullable,
  ...FAMILY_TO_DUCKDB,

  // A position before the start gives nothing.
  "substr|substring(text, small)": `CASE WHEN -$2 > length($1) THEN '' ELSE substring($1, ${START}) END`,
  "substr|substring(text, small, small)": `CASE WHEN -$2 > length($1) AND $3 IS NOT NULL THEN '' ELSE ${characters(START, "$3", "$2 + $3")} END`,
  "subscript(list, small)": "CASE WHEN $2 >= 0 THEN ($1)[$2 + 1] END",
  "size(list)": "coalesce(len($1), -1)",
  "array_contains(list, plain)": "coalesce(list_contains($1, $2), FALSE)",
  // The last day of a month stays the last.
  "add_months(date, small)": LAST_DAY,
  ...byField("extract", "moment", { ...DATE_FIELDS, second: "second(CAST($2 AS TIMESTAMP))" }),

  "cast(text, text)": (_, { length }) => (length === undefined ? "$1" : `left($1, ${length})`),
  "cast(text, integer)": "TRY_CAST(regexp_extract($1, '^ *([-+]?[0-9]+)([.][0-9]*)? *$', 1) AS $type)",
  "cast(text, decimal|double|moment)": LENIENT,
  "cast(integer|decimal, decimal)": ([operand], { name }) =>
    alwaysConverts(typeOfOperand(operand).name, name) ? "CAST($1 AS $type)" : LENIENT,
  "cast(double, decimal)": "TRY_CAST(CAST($1 AS VARCHAR) AS $type)",
});
