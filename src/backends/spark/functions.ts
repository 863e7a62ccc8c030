import {
  COUNT,
  first,
  functionTable,
  on,
  STATISTIC,
  text,
  type TypeRule,
} from "../../runtime/algebra/scalars/functions.js";
import { isMoment, UNKNOWN } from "../../runtime/algebra/types.js";
import { sharedRecords } from "../hive/family.js";
import { type Arithmetic, numbersWith } from "../hive/types.js";
import { listedFunctions } from "../listing.js";
import { choosing, elementOf, listOf, ofNumbers } from "../typing.js";
import { LISTING } from "./listing.js";

const numbers = numbersWith("double");
/** How text is converted depends on `spark.sql.ansi.enabled`, so costc gives such results no type. */
const RULES: Arithmetic = {
  numbers,
  text: UNKNOWN,
  keepsDate: /^interval (year|month|day$)/,
  days: "interval day",
};

export const commonType = choosing(numbers);

const datePart: TypeRule = ([, moment], [part]) => {
  if (part?.kind !== "Literal" || !isMoment(moment?.kind)) return UNKNOWN;
  return /^s(ec(ond)?s?)?$/i.test(part.value.text) ? "decimal(8,6)" : "integer";
};

export const FUNCTIONS = functionTable(
  functionTable(listedFunctions(LISTING), sharedRecords(RULES, commonType)),
  {
    "sign rint atan2": { returns: ofNumbers("double") },
    "left right btrim split_part dayname monthname typeof format_string": { returns: text },
    "left right": { strict: true },
    position: { returns: "integer" },
    "contains startswith endswith isnan ilike ilike_escape": { returns: "boolean" },
    "contains startswith endswith": { strict: true, safe: on("text") },

    "extract date_part": { returns: datePart, strict: true },
    "dayofyear weekday": { returns: "integer", strict: true, safe: on("moment") },
    "add_months last_day next_day trunc make_date date": { returns: "date" },
    date_trunc: { returns: "timestamp", strict: true },
    timestampdiff: { returns: "bigint", strict: true },
    "timestampadd timezone slice": {},
    "current_timezone current_database current_schema current_catalog current_user session_user user localtimestamp current_time":
      { volatility: "stable" },
    "uniform try_reflect": { volatility: "volatile" },

    "element_at try_element_at get": { returns: elementOf },

    sequence: {
      returns: listOf(
        (types, operands) =>
          types.every(({ kind }) => kind === "integer") ? commonType(types, operands) : UNKNOWN,
        (type) => `array<${type}>`,
      ),
    },
    // These make rows.
    "window session_window window_time": { kind: "unknown", volatility: "volatile" },

    schema_of_variant_agg: { kind: "aggregate" },
    grouping: { returns: "tinyint" },
    "count_if regr_count": COUNT,
    approx_count_distinct: { ...COUNT, orderless: false },
    "median skewness kurtosis": { ...STATISTIC, returns: ofNumbers("double") },
    "skewness kurtosis regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy": {
      ...STATISTIC,
      rounds: true,
      returns: "double",
    },
    "percentile_cont percentile_disc": { ...STATISTIC, skipsNulls: false, returns: UNKNOWN },
    "first last first_value last_value max_by min_by mode": {
      empty: "null",
      returns: (types, operands) => (types.length > 2 ? UNKNOWN : first(types, operands)),
    },
    "first last listagg": { showsOrder: true },
    listagg: { empty: "null", skipsNulls: true, returns: text },
  },
);

for (const side of ["both", "leading", "trailing"])
  FUNCTIONS.set(`trim ${side}`, { kind: "scalar", strict: true, returns: text });
