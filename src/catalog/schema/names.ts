import { isDefaultSchema, placeOf } from "../lookup.js";
import type { Cursor, Token } from "./cursor.js";

export interface DottedName {
  readonly parts: readonly string[];
  /** The last part, for messages. */
  readonly token: Token;
}

export function readName(cursor: Cursor, what: string): DottedName {
  const parts: string[] = [];
  for (;;) {
    const token = cursor.peek();
    if (token?.kind !== "word" && token?.kind !== "quoted") throw cursor.error(`expected ${what}`);
    cursor.next();
    parts.push(token.text);
    if (!cursor.take(".")) return { parts, token };
  }
}

/** What a type or a function is known by: its name in lower case, without a schema that goes without saying. */
export function plainName(parts: readonly string[]): string {
  const { name, schema = "" } = placeOf(parts);
  return (isDefaultSchema(schema) ? name : parts.join(".")).toLowerCase();
}
