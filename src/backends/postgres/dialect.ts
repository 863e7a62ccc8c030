import type { Expression } from "../../sql/parse/syntax.js";
import { type Dialect, synonyms, words } from "../../sql/dialect.js";
import { LEVEL, operatorLevels } from "../../sql/parse/levels.js";
import { DOLLAR_QUOTE, doubling } from "../../sql/parse/lexer.js";
import { listedGenerators } from "../listing.js";
import { FUNCTIONS } from "./functions.js";
import { TABLE_FUNCTIONS } from "./generators.js";
import { LISTING } from "./listing.js";
import { DIALECT, escapeString } from "./family.js";
import { commonType, literal, NUMERIC, typeOfCast } from "./types.js";

/** An operator holds no comment, and ends in `+` or `-` only if it has a character that standard SQL's lack. */
const PART = String.raw`(?:(?!--|/\*)[-+*/<>=~!@#%^&|?])`;
const OPERATOR = `(?=${PART}{0,62}?[~!@#%^&|?])${PART}{1,63}|${PART}{0,62}(?![-+])${PART}`;
const SYMBOL = new RegExp(String.raw`${OPERATOR}|::|:=|\$\{?\w+\}?|[-+(),.;:[\]{}]`, "y");

/** A call is named after its function, and a cast after its operand. */
function outputName(expression: Expression): string | undefined {
  if (expression.kind === "name") return expression.parts.at(-1)?.text;
  if (expression.kind === "cast") return outputName(expression.operand);
  if (expression.kind !== "call" || (expression.form && !/^(extract|position)$/.test(expression.name)))
    return undefined;
  return expression.name === "trim" ? "btrim" : expression.name;
}

export const dialect: Dialect = {
  ...DIALECT,
  name: "postgres",
  title: "PostgreSQL",
  lexis: {
    quotes: [doubling("string", "'"), doubling("quoted", '"'), escapeString(true), DOLLAR_QUOTE],
    foldsNames: true,
    symbol: SYMBOL,
  },
  assumes: synonyms({ standard_conforming_strings: "on", transform_null_equals: "off" }),
  features: new Set([
    "aliasNamesColumn",
    "anyOperator",
    "dependentColumns",
    "lazySubqueries",
    "lockstep",
    "nestedWith",
    "rowsByField",
    "twinKeys",
    "untypedStrings",
  ]),
  operators: operatorLevels(
    [LEVEL.is, "isnull notnull"],
    [LEVEL.predicate, "similar"],
    [
      LEVEL.other,
      "|| & | # << >> -> ->> ~ !~ ~* !~* ~~ !~~ ~~* !~~* @> <@ && <-> <#> <+> ^@ #> #>> #- ? ?| ?& @@ @?",
    ],
    [LEVEL.power, "^"],
  ),
  // Any other word after an interval's text is an alias, `days` too.
  units: new Map([...words("year month day hour minute second")].map((unit) => [unit, unit])),
  nullsFirst: (descending) => descending,
  emptyList: "'{}'",
  valuesColumn: (index) => `column${index + 1}`,

  functions: FUNCTIONS,
  synonyms: synonyms({
    "^, power": "pow",
    "~": "regexp_like",
    "similar to, similar to escape": "similar",
    "like escape": "like_escape",
    "ilike escape": "ilike_escape",
    "trim, trim both": "btrim",
    "trim leading": "ltrim",
    "trim trailing": "rtrim",
    ceiling: "ceil",
    "char_length, character_length": "length",
    stddev: "stddev_samp",
    variance: "var_samp",
    every: "bool_and",
  }),
  systemColumns: words("cmax cmin ctid tableoid xmax xmin"),
  generators: listedGenerators(LISTING, ""),
  tableFunctions: TABLE_FUNCTIONS,

  outputName,
  typeNamed: typeOfCast,
  literal,
  commonType,
  textAs: ({ kind, name }) => (kind === "decimal" ? NUMERIC : kind && kind !== "string" ? name : undefined),
};
