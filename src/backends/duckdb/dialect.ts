import type { Dialect } from "../../sql/dialect.js";
import { synonyms, words } from "../../sql/dialect.js";
import { LEVEL, operatorLevels } from "../../sql/parse/levels.js";
import { DOLLAR_QUOTE, doubling } from "../../sql/parse/lexer.js";
import type { Of } from "../../sql/parse/syntax.js";
import { listedGenerators } from "../listing.js";
import { DIALECT, escapeString } from "../postgres/family.js";
import { FUNCTIONS } from "./functions.js";
import { TABLE_FUNCTIONS } from "./generators.js";
import { LISTING } from "./listing.js";
import { commonType, typeOfCast } from "./types.js";
import { doubleQuoted } from "../../sql/write/standard.js";

const UNITS = "year quarter month week day hour minute second millisecond microsecond decade".split(" ");

/** The fields of EXTRACT that have a function of their own, by which rules know them. */
const DATE_PARTS = new Map([
  ...["year", "quarter", "month", "week", "day", "hour", "minute", "dayofweek"].map(
    (name) => [name, name] as const,
  ),
  ["dow", "dayofweek"],
  ["doy", "dayofyear"],
]);

function respell(call: Of<"call">): Of<"call"> | undefined {
  const { name, arguments: operands } = call;
  const [first, second] = operands;
  if (name === "position" && first && second)
    return { ...call, name: "instr", arguments: [second, first], form: undefined };
  if ((name === "extract" || name === "date_part") && first?.kind === "literal" && second) {
    const own = DATE_PARTS.get(first.text.toLowerCase());
    return own ? { ...call, name: own, arguments: [second], form: undefined } : undefined;
  }
  if (name !== "struct_pack") return undefined;
  // The fields are named after the columns, which a plan may rename.
  const labels = operands.map(
    (operand, at) =>
      call.labels?.[at] ||
      (operand.kind === "name" ? `${doubleQuoted(operand.parts.at(-1)?.text ?? "")} := ` : ""),
  );
  return { ...call, labels };
}

export const dialect: Dialect = {
  ...DIALECT,
  name: "duckdb",
  title: "DuckDB",
  lexis: { quotes: [doubling("string", "'"), doubling("quoted", '"'), escapeString(false), DOLLAR_QUOTE] },
  assumes: synonyms({
    "default_null_order, null_order": "nulls_last",
    default_order: "asc",
    "integer_division, old_implicit_casting": "false",
    default_collation: "",
  }),
  features: new Set([
    "aliasBeforeOuter",
    "aliasKeepsName",
    "aliasNamesColumn",
    "braces",
    "fieldsByDot",
    "firstOfTwins",
    "friendlyLists",
    "implicitLateral",
    "lockstep",
    "looseConditions",
    "macros",
    "nestedWith",
    "tableAsRow",
    "twinKeys",
    "untypedStrings",

    "usingInPlace",
  ]),
  operators: operatorLevels(
    [LEVEL.is, "isnull notnull"],
    [LEVEL.predicate, "similar glob ~ !~ ~* !~* ~~ !~~ ~~* !~~*"],
    [LEVEL.other, "|| & | << >> -> ->> @> <@ && <-> ^@"],
    [LEVEL.product, "//"],
    [LEVEL.power, "^ **"],
  ),
  units: new Map([
    ...UNITS.flatMap((unit) => [[unit, unit] as const, [`${unit}s`, unit] as const]),
    ...synonyms({ "century, centuries": "century", "millennium, millennia": "millennium" }),
  ]),
  nullsFirst: () => false,
  emptyList: "[]",
  valuesColumn: (index) => `col${index}`,

  functions: FUNCTIONS,
  synonyms: synonyms({
    "^, **, power": "pow",
    "~": "regexp_matches",
    "similar to": "regexp_full_match",
    "like escape": "like_escape",
    "ilike escape": "ilike_escape",
    "trim both": "trim",
    "trim leading": "ltrim",
    "trim trailing": "rtrim",
    subscript: "array_extract",
    slice: "array_slice",
    extract: "date_part",
    current_timestamp: "now",
    current_time: "get_current_time",
    localtime: "current_localtime",
    localtimestamp: "current_localtimestamp",
    ifnull: "coalesce",
    mean: "avg",
    stddev: "stddev_samp",
    variance: "var_samp",
    count_star: "count",
    rank_dense: "dense_rank",
    arbitrary: "first",
    "group_concat, listagg": "string_agg",
  }),
  systemColumns: words("rowid"),
  readsNames: words("alias"),
  generators: listedGenerators(LISTING, "unnest unlist"),
  tableFunctions: TABLE_FUNCTIONS,
  respell,

  typeNamed: typeOfCast,
  literal: (value) => value,
  commonType,
  textAs: ({ kind, name }) => (kind && kind !== "string" ? name : undefined),
};
