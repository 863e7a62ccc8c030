import { canonicalType } from "../../runtime/algebra/spellings.js";
import { type SqlType, typeNamed } from "../../runtime/algebra/types.js";
import { plainName } from "../lookup.js";
import { existingType, isTypeName, typeMeant } from "../types.js";
import type { Cursor, Token } from "./cursor.js";

/** The words that end a column's type. */
const AFTER_TYPE = (
  "NOT,NULL,PRIMARY,UNIQUE,REFERENCES,FOREIGN,DEFAULT,CHECK,CONSTRAINT,COMMENT,COLLATE,GENERATED,AS,IDENTITY," +
  "AUTO_INCREMENT,AUTOINCREMENT,CHARACTER SET,CHARSET,ENCODE,DISTKEY,SORTKEY,ON,USING,ZEROFILL"
).split(",");

/** The types and domains that a schema creates, and the reading of a type's name. */
export class Types {
  /** A type that costc cannot see into stands for itself. */
  private readonly created = new Map<string, SqlType>();

  /** What follows CREATE TYPE or CREATE DOMAIN. A domain's constraints are passed over. */
  create(statement: Cursor, isDomain: boolean): void {
    statement.take("IF NOT EXISTS");
    const key = plainName(statement.dottedName("the type's name").parts);
    const isDefined = (statement.take("AS", "FROM") || isDomain) && !statement.sees("(", "RANGE", "TABLE");
    // DuckDB can take an enum's labels from a query.
    const isListed = !statement.sees("ENUM") || (statement.peek(1)?.inner[0]?.kind ?? "string") === "string";
    const labels = statement.sees("ENUM")
      ? statement.peek(1)?.inner.filter(({ kind }) => kind === "string")
      : undefined;
    let type = existingType(key);
    if (isDefined && isListed)
      type = labels ? `enum(${labels.map(({ text }) => text).join(", ")})` : this.read(statement);
    while (!statement.done && !statement.sees("COLLATE")) statement.next();
    this.created.set(key, statement.take("COLLATE") ? collated(type, readCollation(statement)) : type);
  }

  /** What follows ALTER TYPE. If an enum's labels change, gives its type so far and the opaque one that replaces it. */
  alter(statement: Cursor): readonly [SqlType | undefined, SqlType] | undefined {
    const key = plainName(statement.dottedName("the type's name").parts);
    if (!statement.sees("ADD VALUE", "RENAME VALUE")) return undefined;
    const before = this.created.get(key);
    this.created.set(key, existingType(key));
    return [before, existingType(key)];
  }

  read(item: Cursor): SqlType {
    if (item.done || item.sees(...AFTER_TYPE)) throw item.error("expected the column's type");
    const { parts, token: first } = item.dottedName("the column's type");
    let rest = "";
    for (let token = item.peek(); token && !item.sees(...AFTER_TYPE); token = item.peek()) {
      if (token.kind === "word" && startsColumn(item)) throw item.error("expected `,` before this column");
      rest += `${token.kind === "word" && !rest.endsWith("[") ? " " : ""}${item.textOf(token)}`;
      item.next();
    }
    return this.named(parts, rest) ?? builtin(first, rest, item, parts.length > 1);
  }

  /** `rest` is what follows the name, such as `[]`. */
  named(parts: readonly string[], rest = ""): SqlType | undefined {
    const type =
      parts.length === 1 && isTypeName(parts[0] ?? "") ? undefined : this.created.get(plainName(parts));
    return type && type + rest;
  }
}

function builtin(name: Token, rest: string, item: Cursor, isQualified: boolean): SqlType {
  const type = canonicalType(name.text + rest);
  const meant = typeMeant(type);
  if (!meant || isQualified || name.kind === "quoted") return existingType(type);
  throw item.error(`there is no type \`${name.text}${rest}\``, name, `did you mean \`${meant}\`?`);
}

export function startsColumn(item: Cursor): boolean {
  const [name, type] = [item.peek(), item.peek(1)];
  return (
    name?.kind !== "symbol" &&
    !item.sees("WITH", "WITHOUT", "LOCAL") &&
    type?.kind === "word" &&
    isTypeName(type.text)
  );
}

/** What follows COLLATE. DuckDB joins several with dots, and PostgreSQL puts a schema first. */
export function readCollation(cursor: Cursor): string {
  cursor.take("=");
  if (cursor.peek()?.kind === "string") return cursor.next()?.text.replaceAll("'", "") ?? "";
  const { parts } = cursor.dottedName("a collation's name");
  return parts
    .filter((part) => part !== "pg_catalog")
    .map((part) =>
      /^[a-z_]\w*$/i.test(part) && !/^(C|POSIX)$/.test(part) ? part : `"${part.replaceAll('"', '""')}"`,
    )
    .join(".");
}

/** Text under a collation, in place of any that it had. So too the text within a list, a map or a struct. */
export function collated(type: SqlType, collation: string): SqlType {
  const plain = type.replace(/^([\w ]+?(?:\(\d+\))?) collate .*/s, "$1");
  // That is Spark's name for none.
  if (/^utf8_binary$/i.test(collation)) return plain;
  const { kind, parts } = typeNamed(plain);
  if (kind === "string") return canonicalType(`${plain} collate ${collation}`);
  return parts ? canonicalType(type.replace(INNER_TEXT, `$& collate ${collation}`)) : type;
}

const INNER_TEXT = /\b(string|text|(var)?char(\(\d+\))?|character varying(\(\d+\))?)(?= ?[,>)[])/g;
