import { SAME, stringOf, type Translations } from "../../sql/translate/signatures.js";
import { byField, byUnit } from "../portable.js";

/** The translations that are the same in both directions. */
export const BOTH_WAYS: Translations = {
  "random()": SAME,
  "floor|ceil|trunc(double)": SAME,
  "concat|concat_ws(text...)": SAME,
  "like_escape(text, text, '!'|'#'|'/')": "$1 LIKE $2 ESCAPE $3",
  "left|right(text, small)": SAME,
  "split_part(text, word, positive)": ([, separator]) => (stringOf(separator) ? SAME : undefined),
  "ascii(text)": SAME,
  "+|-(date, small)": "$1 $name $2",
  "+(small, date)": "$2 + $1",
  "-(moment, moment)": "$1 - $2",
  "+|-(moment|interval, interval)": "$1 $name $2",
  "+(interval, moment)": "$1 + $2",
  "-(interval)": "-$1",
  "*(interval, integer)": "$1 * $2",
  "*(integer, interval)": "$1 * $2",
  ...byField(
    "date_trunc",
    "moment",
    byUnit((unit) => `date_trunc('${unit}', CAST($2 AS TIMESTAMP))`),
  ),
  "bit_and|bit_or(long)": SAME,
  "string_agg(text, word)": SAME,
  "nth_value(any, positive)": SAME,
};
