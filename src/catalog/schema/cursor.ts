import { CostcError, orNothing } from "../../runtime/errors.js";
import {
  DOLLAR_QUOTE,
  doubling,
  escaping,
  type Lexis,
  type Quote,
  type Token as Lexeme,
  tokenize as lex,
} from "../../sql/parse/lexer.js";
import { Source } from "../../sql/source.js";
import { placeAt } from "../text.js";

export interface Token {
  readonly kind: "word" | "quoted" | "string" | "symbol" | "group";
  /** Without quotes. For a group, its opening bracket. */
  readonly text: string;
  /** In upper case; empty for a quoted name, which is never a keyword. */
  readonly keyword: string;
  readonly start: number;
  end: number;
  /** What a group's brackets hold. */
  readonly inner: Token[];
}

export interface DottedName {
  readonly parts: readonly string[];
  /** The last part, for messages. */
  readonly token: Token;
}

export interface SqlFile {
  readonly path: string;
  readonly text: string;
}

/** A schema may be a dump of any database, so this takes the quotes of all, and steps over psql's commands. */
function lexisWith(...quotes: Quote[]): Lexis {
  return {
    blank: /\s+|--[^\r\n]*|\/\*[^]*?\*\/|^[\\#].*|^COPY .* FROM stdin;[^]*?^\\\./my,
    quotes: [
      ...quotes,
      DOLLAR_QUOTE,
      doubling("quoted", "`"),
      { kind: "quoted", pattern: /\[(?<body>\p{L}[^\],\n]*)\]/uy, read: (body) => body },
    ],
    word: /[\p{L}\p{N}\p{M}_$]+/uy,
    symbol: /[^'"`]/uy,
  };
}

const backslashed = (kind: Quote["kind"], mark: string, prefix?: string): Quote => ({
  kind,
  pattern: escaping(mark, prefix),
  read: (body) => body.replaceAll(mark + mark, mark),
});
const STANDARD = lexisWith(backslashed("string", "'", "e"), doubling("string", "'"), doubling("quoted", '"'));
/** In Hive, Spark and MySQL a backslash escapes a quote. */
const ESCAPING = lexisWith(backslashed("string", "'"), backslashed("quoted", '"'));

/** A file does not say which it has. Read the wrong way, its quotes run into words, or backslashes stand outside them. */
function lexemesOf({ text, path }: SqlFile): Lexeme[] {
  const source = new Source(text, path);
  if (!/\\['"]/.test(text)) return lex(source, STANDARD);
  const isOdd = ({ kind, key, end }: Lexeme): boolean =>
    key === "\\" || ((kind === "string" || kind === "quoted") && /\w/.test(text.charAt(end)));
  const oddities = (lexemes: Lexeme[] | undefined): number => lexemes?.filter(isOdd).length ?? Infinity;
  const [standard, escaped] = [STANDARD, ESCAPING].map((lexis) => orNothing(() => lex(source, lexis)));
  return (oddities(standard) < oddities(escaped) ? standard : escaped) ?? lex(source, ESCAPING);
}

/** The tokens of a file, with brackets as nested groups, so that a clause can be stepped over unread. */
export function tokenize(file: SqlFile): Cursor {
  const top: Token[] = [];
  const open: Token[] = [];
  for (const { kind, text, start, end } of lexemesOf(file)) {
    if (kind === "end") break;
    const raw = file.text.slice(start, end);
    const group = open.at(-1);
    const siblings = group?.inner ?? top;
    const opens =
      raw === "(" || (raw === "<" && /^(array|map|struct|uniontype)$/i.test(siblings.at(-1)?.text ?? ""));
    const token: Token = {
      kind: opens ? "group" : kind === "number" ? "word" : kind,
      text: kind === "quoted" ? text : raw,
      keyword: kind === "quoted" ? "" : raw.toUpperCase(),
      start,
      end,
      inner: [],
    };
    if (raw === ";" && group) break;
    if (group && raw === (group.text === "(" ? ")" : ">")) {
      group.end = token.end;
      open.pop();
    } else if (raw === ")") {
      throw errorAt(file, group ?? token, group ? "this < is never closed" : "this ) closes nothing");
    } else {
      siblings.push(token);
      if (opens) open.push(token);
    }
  }
  const unclosed = open.at(-1);
  if (unclosed) throw errorAt(file, unclosed, `this ${unclosed.text} is never closed`);
  return new Cursor(file, top, undefined);
}

function errorAt(file: SqlFile, token: Token | undefined, message: string, help?: string): CostcError {
  const length = token && token.kind !== "group" ? token.end - token.start : 1;
  const place = placeAt(file.path, file.text, token?.start ?? 0, length);
  return new CostcError(message, { place, source: file.text, help });
}

/** Reads one run of tokens. Keywords are given in upper case, and match unquoted words in any. */
export class Cursor {
  private at = 0;

  constructor(
    private readonly file: SqlFile,
    private readonly tokens: readonly Token[],
    /** Where to point when the run is empty. */
    private readonly anchor: Token | undefined,
  ) {}

  get done(): boolean {
    return this.at >= this.tokens.length;
  }

  peek(ahead = 0): Token | undefined {
    return this.tokens[this.at + ahead];
  }

  next(): Token | undefined {
    return this.tokens[this.at++];
  }

  /** Whether one of the phrases comes next. */
  sees(...phrases: string[]): boolean {
    return phrases.some((phrase) => this.matches(phrase, this.at));
  }

  /** Whether one of the phrases comes anywhere in the rest. */
  holds(...phrases: string[]): boolean {
    return this.tokens.some((_, at) => at >= this.at && phrases.some((phrase) => this.matches(phrase, at)));
  }

  /** Steps over the first of the phrases that comes next. */
  take(...phrases: string[]): boolean {
    const phrase = phrases.find((one) => this.sees(one));
    this.at += phrase?.split(" ").length ?? 0;
    return phrase !== undefined;
  }

  /** The last part of a name that may be qualified. */
  name(what: string): Token {
    return this.dottedName(what).token;
  }

  dottedName(what: string): DottedName {
    const token = this.peek();
    if (token?.kind !== "word" && token?.kind !== "quoted") throw this.error(`expected ${what}`);
    this.at++;
    const rest = this.take(".") ? this.dottedName(what) : { parts: [], token };
    return { ...rest, parts: [token.text, ...rest.parts] };
  }

  /** The comma-separated items in the brackets that come next. */
  items(what: string): Cursor[] {
    const group = this.peek();
    if (group?.kind !== "group") throw this.error(`expected ${what} in brackets`);
    this.at++;
    return new Cursor(this.file, group.inner, group).split(",");
  }

  /** The rest, cut at a separator and before each of `starters`. Empty pieces are dropped. */
  split(separator: string, ...starters: string[]): Cursor[] {
    const pieces: Token[][] = [[]];
    while (!this.done) {
      if (this.sees(separator, ...starters)) pieces.push([]);
      if (!this.take(separator)) pieces.at(-1)?.push(...this.tokens.slice(this.at, ++this.at));
    }
    return pieces
      .filter((piece) => piece.length > 0)
      .map((piece) => new Cursor(this.file, piece, this.anchor));
  }

  /** What is written from a token up to here, comments included. */
  textSince(first: Token | undefined): string {
    return this.file.text.slice(first?.start, this.peek(-1)?.end);
  }

  textOf(token: Token): string {
    return token.kind === "group" ? this.file.text.slice(token.start, token.end) : token.text;
  }

  error(
    message: string,
    token = this.peek() ?? this.tokens.at(-1) ?? this.anchor,
    help?: string,
  ): CostcError {
    return errorAt(this.file, token, message, help);
  }

  private matches(phrase: string, from: number): boolean {
    const first = this.tokens[from]?.keyword;
    if (!first || !phrase.startsWith(first)) return false;
    return phrase.split(" ").every((word, ahead) => this.tokens[from + ahead]?.keyword === word);
  }
}
