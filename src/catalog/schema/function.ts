import { canonicalType, TYPE_SPELLINGS } from "../../runtime/algebra/spellings.js";
import type { UserFunction } from "../../runtime/algebra/table.js";
import { type SqlType, typeNamed } from "../../runtime/algebra/types.js";
import { plainName } from "../lookup.js";
import type { Cursor } from "./cursor.js";

/** What follows CREATE FUNCTION, MACRO or AGGREGATE. Only what it declares counts: its body is not read. */
export function readFunction(statement: Cursor, what: "aggregate" | "function" | "macro"): UserFunction {
  statement.take("IF NOT EXISTS");
  const declared: { -readonly [Field in keyof UserFunction]: UserFunction[Field] } = {
    name: functionName(statement),
    ...(what === "aggregate" && { kind: "aggregate" }),
  };
  while (what !== "macro" && !statement.done && !statement.sees("BEGIN", "RETURN")) {
    if (statement.take("RETURNS NULL ON NULL INPUT", "STRICT")) declared.strict = true;
    else if (statement.take("RETURNS SETOF", "RETURNS TABLE")) declared.kind = "generator";
    else if (statement.take("RETURNS")) {
      declared.kind ??= "scalar";
      declared.type = resultType(statement);
    } else if (statement.take("WINDOW")) declared.kind = "window";
    else if (statement.take("NOT DETERMINISTIC", "VOLATILE")) declared.volatile = true;
    else if (statement.take("IMMUTABLE", "STABLE", "DETERMINISTIC")) declared.volatile = false;
    // DuckDB's body is an expression. PostgreSQL's is a string, and more clauses may follow it.
    else if (statement.take("AS")) {
      if (statement.peek()?.kind !== "string" || !declared.kind) break;
    } else if (statement.take("COLLATE", "CHARSET", "CHARACTER SET")) declared.type = undefined;
    else statement.next();
  }
  return declared;
}

/**
 * What follows CREATE OPERATOR. It is as volatile as its function. No more is claimed, since the symbol may
 * have overloads that the schema does not show.
 */
export function readOperator(statement: Cursor, functions: readonly UserFunction[]): UserFunction[] {
  let written = "";
  while (!statement.done && statement.peek()?.kind !== "group") written += statement.next()?.text;
  const name = /(?:^|\.)([-+*/<>=~!@#%^&|?]+)$/.exec(written)?.[1];
  if (name === undefined || statement.done) return [];
  const clause = statement.items("the operator's clauses").find((item) => item.take("FUNCTION", "PROCEDURE"));
  clause?.next();
  const own = clause && functionName(clause);
  const overloads = functions.filter((each) => each.name === own);
  const isStable = overloads.length > 0 && overloads.every((each) => each.volatile === false);
  return [{ name, kind: "scalar", volatile: !isStable }];
}

/** What follows CREATE EXTENSION: the distances of pgvector. */
export function readExtension(statement: Cursor): UserFunction[] {
  statement.take("IF NOT EXISTS");
  if (statement.peek()?.text.toLowerCase() !== "vector") return [];
  return ["<->", "<#>", "<=>", "<+>", "<~>", "<%>"].map((name) => ({
    name,
    kind: "scalar",
    volatile: false,
  }));
}

function functionName(statement: Cursor): string {
  return plainName(statement.dottedName("the function's name").parts);
}

/** The longest run of words that spells a known type. Any other, such as `anyelement`, is left unknown. */
function resultType(statement: Cursor): SqlType | undefined {
  let [text, length] = ["", 0];
  let found: SqlType | undefined;
  for (let token = statement.peek(); token && length < 6; token = statement.peek(++length)) {
    if (token.text.startsWith("[") || token.keyword === "ARRAY" || token.text === ".") return undefined;
    if (token.kind === "string" || token.keyword === "AS" || token.keyword === "RETURN") break;
    text += ` ${statement.textOf(token)}`;
    const type = canonicalType(text);
    if (TYPE_SPELLINGS.has(typeNamed(type).base)) found = type;
  }
  return found;
}
