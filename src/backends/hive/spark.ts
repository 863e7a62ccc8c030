import { SAME, type Translations } from "../../sql/translate/signatures.js";

/** What Spark took from Hive unchanged. The rest goes by way of DuckDB's functions. */
const SHARED_WITH_SPARK: Translations = {
  "+|-|*(number, number)": "$1 $name $2",
  "+|-(moment, interval)": "$1 $name $2",
  "round|bround(number)": SAME,
  "round|bround(number, natural)": SAME,
  "floor|ceil|asin|acos|ln|log|log2|log10(number)": SAME,
  "rand()": SAME,
  "chr(long)": SAME,
  "months_between(date|timestamp, date|timestamp)": SAME,
  "percentile_approx(number, fraction)": "percentile_approx(CAST($1 AS DOUBLE), $2)",
  "cast(double, text)": "CAST($1 AS $type)",
  "cast(timestamp, long)": "CAST($1 AS $type)",
  "concat(text...)": SAME,
  "concat_ws(text, text|list...)": SAME,
  "like(text, text)": "$1 LIKE $2",
  "rlike(text, text)": "$1 RLIKE $2",
  "lower|upper|trim|ltrim|rtrim|initcap|soundex(text)": SAME,
  "levenshtein|find_in_set|get_json_object(text, text)": SAME,
  "substring_index(text, word, small)": SAME,
  "split(text, regex)": SAME,
  "regexp_replace(text, regex, word)": SAME,
  "regexp_extract(text, word, natural)": SAME,
  "year|quarter|month|day|dayofweek|weekofyear(date|timestamp)": SAME,
  "from_unixtime(long)": SAME,
  "unix_timestamp()": SAME,
  "unix_timestamp(moment)": SAME,
  "sort_array(list)": SAME,
  "map_keys|map_values(map)": SAME,
  "cast(decimal|double, integer)": "CAST($1 AS $type)",
  "sum|avg(number)": SAME,
  "collect_list|collect_set(plain)": SAME,
  "count(any, any...)": SAME,
  "percentile(long, fraction)": SAME,
  "first_value|last_value(any, boolean)": ([, skips]) => (skips?.kind === "Literal" ? SAME : undefined),
};

export const TO_SPARK: Translations = {
  ...SHARED_WITH_SPARK,
  "/(number, nonzero)": "$1 / $2",
  "/(number, number)": "try_divide($1, $2)",
  "size(list|map)": "coalesce(size($1), -1)",
  "subscript(list, small)": "get($1, $2)",
  "subscript(map, plain)": "try_element_at($1, $2)",
  "cast(text, decimal|double|moment)": "TRY_CAST($1 AS $type)",
};

export const FROM_SPARK: Translations = {
  ...SHARED_WITH_SPARK,
  "/(number, number)": "$1 / $2",
  "size(list|map)": "nullif(size($1), -1)",
  "subscript(list, small)": "($1)[$2]",
  "subscript(map, plain)": "($1)[$2]",
};
