import { convert } from "../runtime/algebra/scalars/arithmetic.js";
import { alwaysConverts, areAlike } from "../runtime/algebra/types.js";
import { SAME, stringOf, type Translations, typeOfOperand } from "../sql/translate/signatures.js";

/** Each operand gets the result's type first, since a literal or a narrower operand would give the sum its own. */
const WIDENED = "CAST($1 AS $type) $name CAST($2 AS $type)";

const each = (names: string, sorts: string, suffix = ""): Translations =>
  Object.fromEntries(
    sorts.split(" ").map((sort) => [`${names}(${sort}${suffix.replaceAll("@", sort)})`, SAME]),
  );

const FAMILIES = "number text moment boolean";

/** What every system says alike. */
const PORTABLE: Translations = {
  "-(number)": "-$1",
  "+|-|*(integer, integer)": WIDENED,
  "+|-|*(double, number)": WIDENED,
  "+|-|*(number, double)": WIDENED,
  "+|-|*(decimal|integer, decimal|integer)": "$1 $name $2",
  "%(integer, integer)": WIDENED,
  "%(decimal|integer, decimal|integer)": "$1 % $2",
  "&(long, long)": WIDENED,
  "|(long, long)": WIDENED,
  "~(long)": "~$1",
  "abs|sign(number)": SAME,
  "floor|ceil(integer)": "$1",
  "floor|ceil(decimal)": SAME,
  "exp|sin|cos|tan|atan|cbrt|degrees|radians(number)": "$name(CAST($1 AS $type))",
  "pow(number, number)": "power(CAST($1 AS $type), CAST($2 AS $type))",
  "pi()": SAME,

  "||(text, text)": "$1 || $2",
  "like(text, unescaped)": "$1 LIKE $2",
  "lower|length|reverse|md5(text)": SAME,
  "replace|translate(text, text, text)": SAME,
  "substring(text, positive)": SAME,
  "substring(text, positive, natural)": SAME,
  "repeat(text, small)": SAME,
  "lpad|rpad(text, natural, word)": ([, , filling]) => (stringOf(filling) ? SAME : undefined),

  ...each("coalesce", FAMILIES, "..."),
  ...each("nullif", FAMILIES, ", @"),
  ...each("greatest|least", "number text moment", ", @..."),
  "greatest|least(plain)": "$1",

  "cast(integer, integer|decimal|double|text)": "CAST($1 AS $type)",
  "cast(decimal, decimal|double)": "CAST($1 AS $type)",
  "cast(double, double)": "CAST($1 AS $type)",
  "cast(text, text)": "CAST($1 AS $type)",
  "cast(date, moment|text)": "CAST($1 AS $type)",
  "cast(timestamp, moment)": "CAST($1 AS $type)",
  "cast(boolean, boolean|text)": "CAST($1 AS $type)",
  "cast(boolean, integer)": "CAST(CASE WHEN $1 THEN 1 WHEN NOT $1 THEN 0 END AS $type)",
  "cast(integer, boolean)": "$1 <> 0",

  "current_date()": "current_date",
  "count()": "count(*)",
  "count(any)": SAME,
  "sum(integer|decimal)": SAME,
  "sum(double)": "sum(CAST($1 AS $type))",
  "min|max(number|text|moment)": SAME,
  "avg(double)": SAME,
  "stddev_pop|stddev_samp|var_pop|var_samp(number)": SAME,
  "covar_pop|covar_samp(number, number)": SAME,
  "row_number|rank|dense_rank|percent_rank|cume_dist()": SAME,
  "ntile(positive)": SAME,
  "first_value|last_value|lag|lead(any)": SAME,
  "lag|lead(any, natural)": SAME,
  // Systems round a default to the value's type in different ways.
  "lag|lead(plain, natural, plain)": ([value, , fallback]) => {
    const { name } = typeOfOperand(value);
    const other = typeOfOperand(fallback).name;
    const isExact =
      fallback?.kind === "Literal"
        ? convert(fallback.value, name)
        : areAlike(other, name) && alwaysConverts(other, name);
    return isExact || fallback?.kind === "Null" ? SAME : undefined;
  },
};

/** A system's own translations, which are tried first, and then the portable ones that they do not replace. */
export function withPortable(own: Translations): Translations {
  return {
    ...own,
    ...Object.fromEntries(Object.entries(PORTABLE).filter(([signature]) => !(signature in own))),
  };
}

/** For each field of a date, under all its names, the signatures that take it as their first operand. */
export function byField(names: string, rest: string, fields: Readonly<Record<string, string>>): Translations {
  const quoted = (list: string): string => list.replace(/\w+/g, "'$&'");
  return Object.fromEntries(
    Object.entries(fields).map(([field, template]) => [`${names}(${quoted(field)}, ${rest})`, template]),
  );
}

/** `count` characters of `$1` from `start`, where places before the first are empty. NULL if `given` is. */
export function characters(start: string, count: string, given: string): string {
  const first = `greatest(${start}, 1)`;
  return `CASE WHEN ${given} IS NOT NULL THEN substring($1, ${first}, greatest(${start} + ${count} - ${first}, 0)) END`;
}

export const UNITS = ["year", "quarter", "month", "week", "day", "hour", "minute", "second"];

/** A template for each unit of time, as `byField` takes them. */
export function byUnit(template: (unit: string) => string, units = UNITS): Record<string, string> {
  return Object.fromEntries(units.map((unit) => [unit, template(unit)]));
}
