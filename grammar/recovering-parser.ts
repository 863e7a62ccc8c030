import {
  EmbeddedActionsParser,
  EOF,
  type IRecognitionException,
  isRecognitionException,
  type IToken,
  MismatchedTokenException,
  tokenMatcher,
  type TokenType,
} from "chevrotain";
import { lazyLookahead } from "./lookahead.js";
import { describeProblem, expectations } from "./messages.js";
import type { Name as NameNode, Span, SyntaxProblem } from "./syntax.js";
import { DECLARATION_WORDS, Name, T, TOKENS, Word } from "./tokens.js";

/** How deep brackets, `if`s and `case`s may nest. */
export const MAX_NESTING = 100;

const TOO_DEEP = "too deep";
const declarationWords: ReadonlySet<string> = new Set(DECLARATION_WORDS);

/**
 * What the grammar's rules share. After an error, parsing resumes at the next clause or declaration. Layout means
 * nothing to a correct file, but it is the best guide to where that is: Chevrotain's own recovery, by follow sets,
 * cannot tell a clause's first name from any other.
 */
export abstract class RecoveringParser extends EmbeddedActionsParser {
  protected text = "";
  protected problems: SyntaxProblem[] = [];
  private reportedAt: IToken | undefined = undefined;
  private nesting = 0;

  constructor() {
    // Most keywords are names too, so alternatives overlap by design: the first whose gate passes wins.
    super(TOKENS, {
      maxLookahead: 1,
      lookaheadStrategy: lazyLookahead,
      skipValidations: true,
      errorMessageProvider: expectations,
    });
  }

  protected begin(text: string, tokens: IToken[]): void {
    this.input = tokens;
    this.text = text;
    this.problems = [];
    this.reportedAt = undefined;
    this.nesting = 0;
  }

  protected at(type: TokenType, ahead = 1): boolean {
    return tokenMatcher(this.LA(ahead), type);
  }

  /** From `first` to the last token consumed. */
  protected from(first: IToken): Span {
    const last = this.LA(0);
    const start = first.tokenType === EOF ? this.text.length : first.startOffset;
    return { start, end: Math.max(start, last.startOffset + last.image.length) };
  }

  protected word(type: TokenType = Name): NameNode {
    const token = this.CONSUME(type);
    return { text: token.image, span: this.from(token) };
  }

  /** Items between brackets, with commas between them and perhaps after the last. `index` is unique in the rule. */
  protected bracketed<Item>(index: number, open: "(" | "[" | "{", what: string, item: () => Item): Item[] {
    const close = ({ "(": ")", "[": "]", "{": "}" } as const)[open];
    const items: Item[] = [];
    let separated = true;
    this.CONSUME(T[open]);
    this.many(index, {
      GATE: () => separated,
      DEF: () => {
        items.push(item());
        separated = this.option(index, () => this.CONSUME(T[","])) !== undefined;
      },
    });
    this.ACTION(() => this.at(T[close]) || this.fail(`${separated ? what : "`,`"} or \`${close}\``));
    this.CONSUME(T[close]);
    return items;
  }

  protected nested<Result>(parse: () => Result): Result {
    try {
      if (++this.nesting > MAX_NESTING) this.fail(TOO_DEEP);
      return parse();
    } finally {
      this.nesting--;
    }
  }

  protected fail(expected: string): never {
    throw new MismatchedTokenException(expected, this.LA(1), this.LA(0));
  }

  /** `parse()`; or after an error in it, `instead()`, with the input moved past the item that began at `first`. */
  protected recover<Result>(
    first: IToken,
    inBlock: boolean,
    parse: () => Result,
    instead: () => Result,
  ): Result {
    try {
      return parse();
    } catch (error) {
      if (!(error instanceof Error) || !isRecognitionException(error)) throw error;
      this.report(error.message, (error as IRecognitionException).token);
      this.skipItem(first, inBlock);
      return instead();
    }
  }

  protected report(expected: string, found: IToken): void {
    if (found === this.reportedAt) return;
    this.reportedAt = found;
    const problem = describeProblem(expected, found, this.LA(0), this.text);
    const message = `this is nested more than ${MAX_NESTING} levels deep`;
    this.problems.push(
      expected === TOO_DEEP ? { ...problem, message, help: "name its parts with `let`" } : problem,
    );
  }

  protected startsLine(ahead = 1): boolean {
    return this.LA(ahead).startLine !== this.LA(ahead - 1).startLine;
  }

  /** Whether a declaration surely starts here: its keyword is not being used as a name. */
  protected atDeclaration(): boolean {
    const { image, startColumn } = this.LA(1);
    if (!declarationWords.has(image) || this.at(T["="], 2)) return false;
    return startColumn === 1 && (image === "prefer" || !this.at(T["("], 2));
  }

  private skipItem(first: IToken, inBlock: boolean): void {
    if (this.LA(1) === first && !this.at(EOF)) this.SKIP_TOKEN();
    const braces = (token: IToken): number => Number(token.image === "{") - Number(token.image === "}");
    let depth = 0;
    for (let back = 0; this.LA(back).startOffset >= first.startOffset; back--) depth += braces(this.LA(back));
    for (; !this.at(EOF) && !this.atDeclaration(); this.SKIP_TOKEN()) {
      const token = this.LA(1);
      const outdented = this.startsLine() && (token.startColumn ?? 0) <= (first.startColumn ?? 0);
      if (inBlock && this.at(T["}"]) && (depth <= 0 || token.startColumn === 1)) break;
      if (
        outdented &&
        (inBlock ? this.at(Word) && !this.continuesExpression() : declarationWords.has(token.image))
      ) {
        break;
      }
      depth += braces(token);
    }
    // Whatever else is wrong with this very token follows from the error just reported.
    if (this.at(EOF) || this.atDeclaration()) this.reportedAt = this.LA(1);
  }

  private continuesExpression(): boolean {
    return ["and", "or", "then", "else"].includes(this.LA(1).image);
  }
}
