import { isMoment, isNumber } from "../../runtime/algebra/types.js";
import { type Dialect, synonyms, words } from "../../sql/dialect.js";
import { LEVEL, operatorLevels } from "../../sql/parse/levels.js";
import { DIALECT, OPERATORS, SYNONYMS, unitsOf } from "./family.js";
import { commonType, FUNCTIONS } from "./functions.js";
import { TABLE_FUNCTIONS } from "./generators.js";
import { lexisWith } from "./lexis.js";
import { typeOfCast } from "./types.js";

export const dialect: Dialect = {
  ...DIALECT,
  name: "hive",
  title: "Hive",
  lexis: lexisWith(false),
  assumes: synonyms({
    "hive.orderby.position.alias, hive.groupby.position.alias": "true",
    "hive.default.nulls.last": "false",
  }),
  features: new Set([
    "adjacentStrings",
    "aliasFirstInOrder",
    "fieldsByDot",
    "hiveClauses",
    "lenientCasts",
    "unitAfterNumber",
  ]),
  // Its exclusive or binds more tightly than a product, and `||` more loosely than a sum.
  operators: operatorLevels(
    ...OPERATORS,
    [LEVEL.predicate, "rlike regexp"],
    [LEVEL.power, "^"],
    [LEVEL.sum - 1, "||"],
  ),
  units: unitsOf("year month day hour minute second"),

  functions: FUNCTIONS,
  synonyms: synonyms({
    ...SYNONYMS,
    "std, stddev": "stddev_pop",
    variance: "var_pop",
    grouping__id: "grouping_id",
  }),
  keywordFunctions: words("current_date current_timestamp grouping__id"),
  systemColumns: words("block__offset__inside__file input__file__name row__id"),
  generators: words("explode inline json_tuple parse_url_tuple posexplode replicate_rows stack"),
  tableFunctions: TABLE_FUNCTIONS,

  outputName: (expression, index) =>
    expression.kind === "call" && expression.name === "struct_extract" ? undefined : `_c${index}`,
  typeNamed: typeOfCast,
  commonType,
  textAs: ({ kind, name }) => (isNumber(kind) ? "double" : isMoment(kind) ? name : undefined),
};
