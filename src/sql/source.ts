import { placeAt } from "../catalog/text.js";
import { CostcError } from "../runtime/errors.js";

/** Offsets into the text of a query. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Past these a query is refused, which keeps every later step within its stack and its time. */
export const LIMITS = {
  characters: 10_000_000,
  /** Parentheses, calls and chained operators within each other. AND and OR lists are flat. */
  expressionDepth: 500,
  expressionSize: 1_000_000,
  /** Subqueries and CTEs within each other. */
  queryDepth: 200,
  joinedTables: 1000,
  /** With the CTEs that are inlined. */
  tables: 10_000,
  /** Operators on top of each other. */
  planDepth: 1200,
  groupingSets: 4096,
  aliasExpansions: 10_000,
} as const;

/** A stretch of a text that was put together from a script: by filling in its variables. */
export interface Piece {
  readonly text: string;
  /** Where it begins in the script. */
  readonly at: number;
  /** For the value of a variable that may be kept: `${day}`. */
  readonly variable?: string | undefined;
  /** The script does not have this text. */
  readonly added?: boolean | undefined;
}

export interface Origin {
  readonly script: string;
  readonly pieces: readonly Piece[];
}

export class Source {
  /** The variables that the plan holds as variables. */
  readonly kept = new Set<Piece>();
  readonly variables: readonly (Span & { readonly piece: Piece })[];

  constructor(
    readonly text: string,
    private readonly file: string,
    readonly origin: Origin = { script: text, pieces: [{ text, at: 0 }] },
  ) {
    let end = 0;
    this.variables = origin.pieces.flatMap((piece) => {
      const start = end;
      end += piece.text.length;
      return piece.variable === undefined ? [] : [{ start, end, piece }];
    });
  }

  /** The text of a span as it was typed, with the variables that lie wholly in it. */
  written({ start, end }: Span): string {
    let [text, next] = ["", start];
    for (const variable of this.within({ start, end })) {
      text += this.text.slice(next, variable.start) + variable.piece.variable;
      next = variable.end;
    }
    return text + this.text.slice(next, end);
  }

  /** `written`, for text that goes into the plan. */
  keep(span: Span): string {
    for (const { piece } of this.within(span)) this.kept.add(piece);
    return this.written(span);
  }

  hasVariable(span: Span): boolean {
    return this.within(span).length > 0;
  }

  private within(span: Span): Source["variables"] {
    return this.variables.filter(({ start, end }) => start >= span.start && end <= span.end);
  }

  /** The text of a span, on one line. */
  excerpt(span: Span): string {
    return this.written(span).replace(/\s+/g, " ");
  }

  error(span: Span, message: string, help?: string): CostcError {
    const { script } = this.origin;
    const [start, end] = [this.placeOf(span.start, false), this.placeOf(span.end, true)];

    const length = Math.max(1, script.slice(start, end).search(/[\r\n]|$/));
    const place = placeAt(this.file, script, start, length);
    return new CostcError(message, { place, source: script, help });
  }

  private placeOf(offset: number, isEnd: boolean): number {
    const { pieces } = this.origin;
    let rest = offset;
    for (const piece of pieces) {
      const { text, at, variable = "", added } = piece;
      if (rest < text.length + Number(isEnd) || piece === pieces.at(-1))
        return at + (!added ? rest : isEnd ? variable.length : 0);
      rest -= text.length;
    }
    return 0;
  }

  unsupported(at: Span, what: string, help?: string): CostcError {
    return this.error(at, `${what} is not supported`, help);
  }

  pastLimit(at: Span, what: string, limit: keyof typeof LIMITS): CostcError {
    return this.error(at, `${what}: the limit is ${LIMITS[limit].toLocaleString("en-US")}`);
  }
}
