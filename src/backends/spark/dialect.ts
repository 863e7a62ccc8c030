import { isMoment, isNumber, kindOfType } from "../../runtime/algebra/types.js";
import { type Dialect, synonyms, words } from "../../sql/dialect.js";
import { LEVEL, operatorLevels } from "../../sql/parse/levels.js";
import type { Expression, Of } from "../../sql/parse/syntax.js";
import { DIALECT, OPERATORS, SYNONYMS, unitsOf } from "../hive/family.js";
import { lexisWith } from "../hive/lexis.js";
import { typeOfCast } from "../hive/types.js";
import { listedGenerators } from "../listing.js";
import { commonType, FUNCTIONS } from "./functions.js";
import { TABLE_FUNCTIONS } from "./generators.js";
import { LISTING } from "./listing.js";

const UNITS = "year quarter month week day dayofyear hour minute second millisecond microsecond";
const WITH_UNIT = synonyms({
  "timestampadd, dateadd, date_add": "timestampadd",
  "timestampdiff, datediff, date_diff, timediff": "timestampdiff",
});

function respell(call: Of<"call">): Of<"call"> | undefined {
  const { name, arguments: operands, at } = call;
  const text = (value: string): Expression => ({ kind: "literal", type: "string", text: value, at });
  // The fields are named after the columns, which a plan may rename.
  if (name === "struct") {
    const field = (operand: Expression, index: number): string =>
      (operand.kind === "name" && operand.parts.at(-1)?.text) || `col${index + 1}`;
    return {
      ...call,
      name: "named_struct",
      arguments: operands.flatMap((operand, index) => [text(field(operand, index)), operand]),
    };
  }
  // These are one function here, but other systems name the aggregate and the window function apart.
  const end = /^(first|last)(_value)?$/.exec(name)?.[1];
  if (end) return { ...call, name: call.over ? `${end}_value` : end };
  const [first, ...rest] = operands;
  const own = WITH_UNIT.get(name);
  const unit = first?.kind === "name" && first.parts.length === 1 ? first.parts[0]?.key : undefined;
  if (!own || rest.length !== 2 || !unit || !words(UNITS).has(unit)) return undefined;
  return {
    ...call,
    name: own,
    arguments: [text(unit), ...rest],
    form: [`${own}(${unit.toUpperCase()}, `, 1, ", ", 2, ")"],
  };
}

export const dialect: Dialect = {
  ...DIALECT,
  name: "spark",
  title: "Spark",
  lexis: lexisWith(true, {
    kind: "string",
    pattern: /r(?<mark>['"])(?<body>[^]*?)\k<mark>/iy,
    read: (body) => body,
  }),
  assumes: synonyms({
    "spark.sql.casesensitive, spark.sql.parser.escapedstringliterals, spark.sql.ansi.doublequotedidentifiers":
      "false",
    "spark.sql.orderbyordinal, spark.sql.groupbyordinal, spark.sql.decimaloperations.allowprecisionloss":
      "true",
    "spark.sql.timestamptype": "timestamp_ltz",
  }),
  features: new Set([
    "adjacentStrings",
    "aliasFirstInOrder",
    "fieldsByDot",
    "hiveClauses",
    "nestedWith",
    "twoValuedIn",
  ]),
  // A comparison binds more tightly than IN, LIKE and BETWEEN.
  operators: operatorLevels(...OPERATORS, [LEVEL.is + 1, "between in like ilike rlike regexp"]),
  units: unitsOf("year month week day hour minute second millisecond microsecond"),

  functions: FUNCTIONS,
  synonyms: synonyms({
    ...SYNONYMS,
    "ilike escape": "ilike_escape",
    regexp_like: "rlike",
    mean: "avg",
    "std, stddev": "stddev_samp",
    variance: "var_samp",
    every: "bool_and",
    "some, any": "bool_or",
    array_agg: "collect_list",
    string_agg: "listagg",
    random: "rand",
    len: "length",
    char: "chr",
    signum: "sign",
    dateadd: "date_add",
    date_diff: "datediff",
    datepart: "date_part",
    curdate: "current_date",
    now: "current_timestamp",
    grouping__id: "grouping_id",
  }),
  keywordFunctions: words(
    "current_date current_time current_timestamp current_user grouping__id session_user user",
  ),
  systemColumns: words("_metadata"),
  readsNames: words("arrays_zip"),
  generators: listedGenerators(LISTING, "json_tuple"),
  tableFunctions: TABLE_FUNCTIONS,
  respell,

  // A cast to a text of a length is one to STRING.
  typeNamed: (spelling) => (kindOfType(typeOfCast(spelling)) === "string" ? "varchar" : typeOfCast(spelling)),
  commonType,
  textAs: ({ kind, name }) =>
    kind === "integer"
      ? "bigint"
      : isNumber(kind)
        ? "double"
        : isMoment(kind) || kind === "boolean"
          ? name
          : undefined,
};
