// What DuckDB inherits from PostgreSQL, whose parser it took.
import { type Dialect, words } from "../../sql/dialect.js";
import { escaping, type Quote } from "../../sql/parse/lexer.js";
import { isWritten } from "../typing.js";

const LETTERS: Readonly<Record<string, string>> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };

/** `E'…'`, which DuckDB reads too, but for `\u`. Its octal and hexadecimal escapes are bytes of UTF-8. */
export function escapeString(unicode: boolean): Quote {
  const escapes = new RegExp(
    `(?:\\\\[0-3]?[0-7]{1,2}|\\\\x[\\da-fA-F]{1,2})+|${unicode ? "\\\\u[\\da-fA-F]{4}|\\\\U[\\da-fA-F]{8}|" : ""}\\\\[^]|''`,
    "g",
  );
  const unescape = (escape: string): string => {
    if (escape === "''") return "'";
    const letter = escape.charAt(1);
    if (escape.length === 2 && !/[0-7]/.test(letter)) return LETTERS[letter] ?? letter;
    if (/u/i.test(letter)) return String.fromCodePoint(parseInt(escape.slice(2), 16));
    const bytes = escape
      .split("\\")
      .slice(1)
      .map((digits) => (digits.startsWith("x") ? parseInt(digits.slice(1), 16) : parseInt(digits, 8)));
    return new TextDecoder("utf-8", { fatal: true }).decode(Uint8Array.from(bytes));
  };
  return {
    kind: "string",
    pattern: escaping("'", "e"),
    read(body) {
      try {
        return body.replace(escapes, unescape);
      } catch {
        return undefined;
      }
    },
  };
}

export const DIALECT = {
  keywordFunctions: words(`current_catalog current_date current_role current_schema current_time
    current_timestamp current_user localtime localtimestamp session_user user`),
  converts: (operand, type, name) =>
    type.kind === "string"
      ? /^(\|\||concat|concat_ws)$/.test(name)
      : isWritten(operand, "string") && /\w/.test(name),
} satisfies Partial<Dialect>;
