import {
  COUNT,
  first,
  functionTable,
  on,
  onAlike,
  STATISTIC,
  text,
  type TypeRule,
} from "../../runtime/algebra/scalars/functions.js";
import { isMoment, UNKNOWN } from "../../runtime/algebra/types.js";
import { listedFunctions } from "../listing.js";
import {
  byPositive,
  elementOf,
  fieldOf,
  hasRoom,
  isWritten,
  ofNumbers,
  operand,
  sumHasRoom,
  listOf,
} from "../typing.js";
import { LISTING } from "./listing.js";
import { arithmetic, commonType, rounding, sum } from "./types.js";

const INTEGER_PARTS =
  /^(year|quarter|month|week|day|hour|minute|second|dow|doy|isodow|isoyear|decade|century)s?$/i;

const datePart: TypeRule = ([, moment], [part]) => {
  if (part?.kind !== "Literal" || !isWritten(part, "string") || !isMoment(moment?.kind)) return UNKNOWN;
  return part.value.text.toLowerCase() === "epoch"
    ? "double"
    : INTEGER_PARTS.test(part.value.text)
      ? "bigint"
      : UNKNOWN;
};

/** With a constant NULL, DuckDB makes a NULL of no type. */
const concatenation: TypeRule = (types) => (types.every(({ kind }) => kind) ? "varchar" : UNKNOWN);

/** The type of the first operand. With more than `count` operands, as in `max(x, 3)`, the result is a list. */
const picked =
  (count: number): TypeRule =>
  (types, operands) =>
    types.length <= count && types[0]?.kind !== undefined
      ? commonType(types.slice(0, 1), operands.slice(0, 1))
      : UNKNOWN;

export const FUNCTIONS = functionTable(listedFunctions(LISTING), {
  "+": { returns: arithmetic("+"), safe: hasRoom("+") },
  "-": { returns: arithmetic("-"), safe: hasRoom("+") },
  "*": { returns: arithmetic("*"), safe: hasRoom("*") },
  "/": { returns: arithmetic("/"), safe: on("number") },
  "//": { returns: arithmetic("//"), safe: byPositive, strict: true, folds: true },
  "% mod": { returns: arithmetic("%"), safe: byPositive },
  "& | xor": {
    returns: (types, operands) =>
      types.every(({ kind }) => kind === "integer") ? commonType(types, operands) : UNKNOWN,
    strict: true,
  },
  "~": { returns: ofNumbers(({ name, kind }) => (kind === "integer" ? name : UNKNOWN)), strict: true },
  "<< >> -> ->> @> <@ && <-> ^@ ~~ !~~ ~~* !~~* glob ilike case": {},
  abs: {
    returns: ofNumbers(({ name }) => name),
    safe: ([type]) => type?.kind === "decimal" || type?.kind === "double",
  },
  "round trunc": { returns: rounding(true), strict: true },
  "floor ceil": { returns: rounding(false), safe: on("number") },
  "log log2": { strict: true },
  "exp pow atan cbrt degrees radians sign isnan isinf isfinite pi random": { safe: on("number") },

  "||": { returns: concatenation, safe: (types) => types.every(({ kind }) => kind) },
  concat: { returns: text, safe: (types) => types.every(({ kind }) => kind) },
  "substring left right": { strict: true, safe: on("text", "small") },
  "starts_with ends_with contains instr md5 sha1 sha256 strlen": { strict: true, safe: on("text") },
  "regexp_matches regexp_full_match": { strict: true },
  "repeat split_part": { returns: ([type]) => (type?.kind === "string" ? "varchar" : UNKNOWN) },
  "string_split string_split_regex": {
    returns: ([type]) => (type?.kind === "string" ? "varchar[]" : UNKNOWN),
  },

  "dayofweek dayofyear isodow isoyear week decade century": { strict: true, safe: on("moment") },
  date_part: { returns: datePart, strict: true },
  date_trunc: {
    returns: ([, type]) => (type?.name === "date" || type?.name === "timestamp" ? "timestamp" : UNKNOWN),
    strict: true,
  },
  date_add: { returns: arithmetic("+") },
  "date_diff strftime": { strict: true },
  // A format with an offset gives a timestamp with a zone.
  "strptime try_strptime": {
    returns: (_, [, format]) =>
      format?.kind === "Literal" && !/%[zZn]/.test(format.value.text) ? "timestamp" : UNKNOWN,
  },
  "current_localtime current_localtimestamp ago age": { volatility: "stable" },
  "current_date now": { safe: true },

  "coalesce greatest least": { returns: commonType, safe: onAlike },
  nullif: { returns: picked(2) },
  if: { arity: [3, 3] },
  try: { safe: true },
  list_value: { returns: listOf(commonType) },
  "range generate_series": {
    returns: listOf((types) => (types.every(({ kind }) => kind === "integer") ? "bigint" : UNKNOWN)),
  },
  array_extract: { returns: elementOf },
  struct_extract: { returns: fieldOf },
  // These read the names of their operands, which a plan does not keep.
  "struct_insert struct_update union_value": { kind: "unknown", volatility: "volatile" },

  count: { arity: [0, 1] },
  "grouping grouping_id": { kind: "aggregate", returns: "bigint" },
  sum: { returns: sum, safe: sumHasRoom },
  avg: {
    returns: ofNumbers("double"),
    safe: ([type]) => type?.kind === "double" || (type?.precision ?? NaN) <= 29,
  },
  "min max any_value first last mode": { returns: picked(1) },
  "arg_min arg_max": { returns: picked(2) },
  "approx_count_distinct regr_count": { ...COUNT, returns: undefined },
  approx_count_distinct: { returns: "bigint" },
  count_if: { kind: "aggregate", orderless: true, skipsNulls: true },
  "median quantile_cont quantile_disc product bit_xor skewness kurtosis": STATISTIC,
  median: { returns: ofNumbers(({ kind, name }) => (kind === "integer" ? "double" : name)) },
  "product skewness kurtosis fsum favg geomean sem regr_avgx regr_avgy regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy":
    { ...STATISTIC, rounds: true },
  "any_value mode string_agg arg_min arg_max": { empty: "null", skipsNulls: true },
  "first last list string_agg": { empty: "null", showsOrder: true },
  "list array_agg": { returns: listOf(first) },
  "percentile_cont percentile_disc": { ...STATISTIC, skipsNulls: false },
  "lag lead": { returns: operand(0) },
  "first_value last_value nth_value": { returns: first },
});
