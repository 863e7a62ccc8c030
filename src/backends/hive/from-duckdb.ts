import { javaFormat, re2Replacement } from "../../sql/translate/constants.js";
import { SAME, stringOf, type Template, type Translations } from "../../sql/translate/signatures.js";
import { floatingQuotient, totalFunctions, SPACES, SUBSTRING } from "../duckdb/phrases.js";
import { byField, characters, withPortable } from "../portable.js";
import { escapedString } from "./lexis.js";

/** A template with the second operand, a date's format, as Java writes it. */
export function formatted(template: (format: string) => string): Template {
  return ([, format]) => {
    const text = javaFormat(stringOf(format) ?? "%");
    return text === undefined ? undefined : template(escapedString(text));
  };
}

/** Each part of a date, of the operand `$1`. */
const PARTS = {
  year: "year($1)",
  quarter: "quarter($1)",
  month: "month($1)",
  day: "day($1)",
  week: "weekofyear($1)",
  hour: "hour(CAST($1 AS TIMESTAMP))",
  minute: "minute(CAST($1 AS TIMESTAMP))",
  second: "second(CAST($1 AS TIMESTAMP))",
  dayofweek: "dayofweek($1) - 1",
  isodow: "(dayofweek($1) + 5) % 7 + 1",
  dayofyear: "datediff($1, trunc(CAST($1 AS DATE), 'YEAR')) + 1",
  decade: "year($1) div 10",
  century: "(year($1) + 99) div 100",
};

/** Both as functions of their own, and as fields of `date_part`. */
export function dateParts(parts: Readonly<Record<string, string>>): Translations {
  const entries = Object.entries(parts);
  return {
    ...Object.fromEntries(entries.map(([part, template]) => [`${part}(moment)`, template])),
    ...byField(
      "date_part",
      "moment",
      Object.fromEntries(
        entries.map(([part, template]) => [`${part}|${part}s`, template.replaceAll("$1", "$2")]),
      ),
    ),
  };
}

const trimming = (pattern: string): string =>
  `regexp_replace($1, '${pattern.replaceAll("@", `[${SPACES}]+`)}', '')`;

/** What is said alike in Hive and in Spark. */
export const FAMILY_FROM_DUCKDB: Translations = {
  "/(number, nonzero)": "CAST($1 AS DOUBLE) / $2",
  "/(number, number)": floatingQuotient("DOUBLE"),
  "//(integer, integer)": "$1 div $2",
  "//(number, nonzero)": "CAST($1 AS DOUBLE) / $2",
  "%(number, nonzero)": "$1 % $2",
  "xor(long, long)": "$1 ^ $2",
  "floor|ceil(double)": "CASE WHEN abs($1) < 1e18 THEN CAST($name($1) AS DOUBLE) ELSE $1 END",
  "round(number)": SAME,
  "round(integer|decimal, natural)": SAME,
  "round(double, natural)": "round($1 * pow(10, $2)) / pow(10, $2)",
  "trunc(number)": "$1 - $1 % 1",
  ...totalFunctions("DOUBLE"),
  "log(nonzero, number)": ([base]) =>
    base?.kind === "Literal" && (base.value.number ?? 0) > 1
      ? "CASE WHEN $2 > 0 THEN log($1, $2) WHEN $2 = 0 THEN CAST('-Infinity' AS DOUBLE) WHEN $2 < 0 THEN CAST('NaN' AS DOUBLE) END"
      : undefined,
  "random()": "rand()",

  "||(text, text)": "concat($1, $2)",
  "concat(text...)": "concat_ws('', $*)",
  "concat_ws(text, text...)": SAME,
  "like(text, word)": ([, pattern]) =>
    `$1 LIKE ${escapedString((stringOf(pattern) ?? "").replaceAll("\\", "\\\\"))}`,
  "like(text, text)": "$1 LIKE replace($2, '\\\\', '\\\\\\\\')",
  // Java changes the case of these letters by their neighbours, or into two.
  "lower(text)": "lower(translate($1, 'İΣ', 'Iσ'))",
  "upper(text)": "upper(replace($1, 'ß', 'ẞ'))",
  "trim(text)": trimming("^@|@\\\\z"),
  "ltrim(text)": trimming("^@"),
  "rtrim(text)": trimming("@\\\\z"),
  "len|char_length(text)": "length($1)",
  "substr|substring(text, positive)": SAME,
  "substr|substring(text, positive, natural)": SAME,
  "substr|substring(text, small)": `CASE WHEN $2 IS NOT NULL THEN substring($1, greatest(${SUBSTRING.start}, 1)) END`,
  "substr|substring(text, small, small)": characters(SUBSTRING.first, "abs($3)", "$2 + $3"),
  "left(text, small)": characters("1", "CASE WHEN $2 < 0 THEN length($1) + $2 ELSE $2 END", "$2"),
  "right(text, small)": characters(
    "CASE WHEN $2 < 0 THEN 1 - $2 ELSE length($1) - $2 + 1 END",
    "CAST(length($1) + abs($2) AS INT)",
    "$2",
  ),
  "instr|strpos(text, text)": "instr($1, $2)",
  "contains(text, text)": "instr($1, $2) > 0",
  "starts_with|prefix(text, text)": "instr($1, $2) = 1",
  "strlen(text)": "octet_length($1)",
  "sha1(text)": SAME,
  "sha256(text)": "sha2($1, 256)",
  "regexp_matches(text, regex)": "$1 RLIKE $2",
  "regexp_matches(text, regex, 'i')": "$1 RLIKE concat('(?iu)', $2)",
  "regexp_full_match(text, regex)": "$1 RLIKE concat('^(?:', $2, ')\\\\z')",
  "regexp_extract(text, regex)": "regexp_extract($1, $2, 0)",
  "regexp_extract(text, regex, natural)": SAME,
  "regexp_replace(text, regex, word, 'g')": ([, , replacement]) => {
    const text = re2Replacement(stringOf(replacement) ?? "");
    return text === undefined ? undefined : `regexp_replace($1, $2, ${escapedString(text)})`;
  },
  "struct_extract(struct, word)": ([, field]) =>
    /^\w+$/.test(stringOf(field) ?? "") ? `($1).\`${stringOf(field)}\`` : undefined,

  "+(date, small)": "date_add($1, CAST($2 AS INT))",
  "+(small, date)": "date_add($2, CAST($1 AS INT))",
  "-(date, small)": "date_sub($1, CAST($2 AS INT))",
  "-(date, date)": "datediff($1, $2)",
  "+|-(moment, interval)": "CAST($1 AS TIMESTAMP) $name $2",
  "+(interval, moment)": "CAST($2 AS TIMESTAMP) + $1",
  ...dateParts(PARTS),
  ...byField("date_trunc", "moment", {
    year: "CAST(trunc(CAST($2 AS DATE), 'YEAR') AS TIMESTAMP)",
    month: "CAST(trunc(CAST($2 AS DATE), 'MONTH') AS TIMESTAMP)",
    day: "CAST(CAST($2 AS DATE) AS TIMESTAMP)",
  }),
  // DuckDB's `date_diff` counts the boundaries crossed, not the whole units between.
  ...byField("date_diff|datediff", "moment, moment", {
    "year|years": "year($3) - year($2)",
    "quarter|quarters": "(year($3) - year($2)) * 4 + quarter($3) - quarter($2)",
    "month|months": "(year($3) - year($2)) * 12 + month($3) - month($2)",
    "day|days": "datediff($3, $2)",
  }),
  "last_day(moment)": "CAST(last_day($1) AS DATE)",
  "dayname(moment)": "date_format($1, 'EEEE')",
  "monthname(moment)": "date_format($1, 'MMMM')",
  "strftime(moment, format)": formatted((format) => `date_format($1, ${format})`),
  "today()": "current_date",
  "now|current_localtimestamp()": "current_timestamp",

  // DuckDB rounds where these cut off.
  "cast(decimal, integer)": "CAST(round($1) AS $type)",
  "cast(double, integer)": "CAST(bround($1) AS $type)",
  "cast(text, integer)": "CAST(CAST($1 AS DECIMAL(38,0)) AS $type)",
  "cast(text, decimal|double|moment)": "CAST($1 AS $type)",
  "cast(double, decimal)": "CAST($1 AS $type)",

  // A sum of 64-bit integers has 128 bits.
  "sum(small)": SAME,
  "sum(integer)": "sum(CAST($1 AS DECIMAL(38,0)))",
  "sum(boolean)": "sum(CAST($1 AS INT))",
  "avg(integer|decimal)": "avg(CAST($1 AS DOUBLE))",
  "min|max(boolean)": SAME,
  "bool_and(boolean)": "min($1)",
  "bool_or(boolean)": "max($1)",
  "count_if(boolean)": "sum(CAST($1 AS INT))",
  "any_value(number|text|moment|boolean)": "max($1)",
};

const anyOf = (operands: readonly unknown[]): string =>
  `$name(${operands.map((_, at) => `coalesce($${at + 1}, $*)`).join(", ")})`;

/** Hive's `greatest` is NULL if any operand is. */
export const FROM_DUCKDB = withPortable({
  ...FAMILY_FROM_DUCKDB,
  "greatest|least(number, number...)": anyOf,
  "greatest|least(text, text...)": anyOf,
  "greatest|least(moment, moment...)": anyOf,
  "median(long)": "percentile($1, 0.5)",
});
