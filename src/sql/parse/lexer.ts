import { type Dialect, isHiveLike } from "../dialect.js";
import { LIMITS, type Source, type Span } from "../source.js";

export interface Token extends Span {
  readonly kind: "word" | "quoted" | "string" | "number" | "symbol" | "end";
  /** Unquoted and unescaped. */
  readonly text: string;
  /** What the grammar matches: a word in lower case, or a symbol. Empty for the rest. */
  readonly key: string;
  /** For `(`: the index of its `)`. */
  closedAt?: number;
}

const BLANK = /\s+|--[^\r\n]*/y;
const COMMENT_EDGE = /\/\*|\*\//g;
const WORD = /[\p{L}_][\p{L}\p{M}\p{N}_$]*/uy;
const NUMBER = /(?:\d+(?:_\d+)*(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?\w*/iy;
const SYMBOL =
  /<=>|->>|!~\*|!~|~\*|<>|!=|<=|>=|==|::|:=|=>|\|\||\/\/|<<|>>|->|\*\*|\$\{?\w+\}?|[-+*/%^&|~!=<>(),.;:?[\]{}]/y;
const DOLLAR_QUOTE = /\$(?:[a-z_]\w*)?\$/iy;
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r", b: "\b", "0": "\0" };

export function tokenize(source: Source, dialect: Dialect): Token[] {
  const { text } = source;
  const hive = isHiveLike(dialect);
  const tokens: Token[] = [];
  const open: Token[] = [];
  let at = 0;
  const match = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = at;
    return pattern.exec(text)?.[0];
  };
  const add = (kind: Token["kind"], value: string, end: number): void => {
    const key = kind === "word" || kind === "symbol" ? value.toLowerCase() : "";
    const token: Token = { kind, text: value, key, start: at, end };
    if (key === "(" && open.push(token) > LIMITS.expressionDepth)
      throw source.pastLimit(token, "parentheses are nested too deeply", "expressionDepth");
    const opening = key === ")" ? open.pop() : undefined;
    if (opening) opening.closedAt = tokens.length;
    tokens.push(token);
    at = end;
  };

  while (at < text.length) {
    const char = text.charAt(at);
    let found: string | undefined;
    if ((found = match(BLANK))) at += found.length;
    else if (text.startsWith("/*", at)) at = endOfComment(source, at);
    else if (char === "'" || (char === '"' && hive))
      add("string", ...quoted(source, at, hive ? "hive" : "none"));
    else if (char === '"' || (char === "`" && hive)) add("quoted", ...quoted(source, at, "none"));
    else if (!hive && /^e'/i.test(text.slice(at, at + 2))) add("string", ...quoted(source, at + 1, "c"));
    else if (!hive && (found = match(DOLLAR_QUOTE))) {
      const close = text.indexOf(found, at + found.length);
      if (close < 0) throw source.error({ start: at, end: at + found.length }, "this string is never closed");
      add("string", text.slice(at + found.length, close), close + found.length);
    } else if ((found = match(WORD))) add("word", found, at + found.length);
    else if ((found = match(NUMBER))) add("number", found, at + found.length);
    else if ((found = match(SYMBOL))) add("symbol", found, at + found.length);
    else throw strayCharacter(source, at);
  }
  const end = tokens.at(-1)?.end ?? 0;
  tokens.push({ kind: "end", text: "", key: "", start: end, end });
  return tokens;
}

function strayCharacter(source: Source, start: number): Error {
  const char = String.fromCodePoint(source.text.codePointAt(start) ?? 0);
  const span = { start, end: start + char.length };
  if (char === "`")
    return source.error(
      span,
      "backticks quote names only in Hive and Spark",
      "use `--dialect hive` or `--dialect spark`",
    );
  if (char === "\0" || char === "\uFFFD")
    return source.error(span, "this is not UTF-8 text", "save the file as UTF-8");
  const help = /[‘’“”]/.test(char) ? "use straight quotes" : undefined;
  return source.error(span, `unexpected character ${JSON.stringify(char)}`, help);
}

/** Comments nest. */
function endOfComment(source: Source, start: number): number {
  COMMENT_EDGE.lastIndex = start;
  for (let depth = 0, edge; (edge = COMMENT_EDGE.exec(source.text));) {
    depth += edge[0] === "/*" ? 1 : -1;
    if (depth === 0) return COMMENT_EDGE.lastIndex;
  }
  throw source.error({ start, end: start + 2 }, "this comment is never closed");
}

/** The text between the quote at `start` and its partner, and the offset after that. */
function quoted(source: Source, start: number, escapes: "none" | "c" | "hive"): [string, number] {
  const { text } = source;
  const quote = text.charAt(start);
  let value = "";
  for (let at = start + 1; at < text.length; at++) {
    const char = text.charAt(at);
    if (char === "\\" && escapes !== "none") {
      const escape =
        /^(?:u[\da-f]{4}|x[\da-f]{2}|[0-3][0-7]{2}|[^]?)/i.exec(text.slice(at + 1, at + 6))?.[0] ?? "";
      value += unescape(escape, escapes === "hive");
      at += escape.length;
    } else if (char !== quote) value += char;
    else if (text.charAt(at + 1) === quote) value += text.charAt(++at);
    else return [value, at + 1];
  }
  throw source.error({ start, end: start + 1 }, `this ${quote} is never closed`);
}

function unescape(escape: string, hive: boolean): string {
  // Hive leaves these for LIKE to read, and has no hexadecimal escape.
  if (hive && (escape === "%" || escape === "_")) return `\\${escape}`;
  if (escape.length <= 1 || (hive && /^x/i.test(escape))) return ESCAPES[escape] ?? escape;
  return String.fromCharCode(/^\d/.test(escape) ? parseInt(escape, 8) : parseInt(escape.slice(1), 16));
}
