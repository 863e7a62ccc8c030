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

export class Source {
  constructor(
    readonly text: string,
    private readonly file: string,
  ) {}

  /** The text of a span, on one line. */
  excerpt({ start, end }: Span): string {
    return this.text.slice(start, end).replace(/\s+/g, " ");
  }

  error({ start, end }: Span, message: string, help?: string): CostcError {
    const before = this.text.slice(0, start).split("\n");
    const length = Math.max(1, this.text.slice(start, end).search(/[\r\n]|$/));
    const place = { file: this.file, line: before.length, column: (before.at(-1)?.length ?? 0) + 1, length };
    return new CostcError(message, { place, source: this.text, help });
  }

  unsupported(at: Span, what: string, help?: string): CostcError {
    return this.error(at, `${what} is not supported`, help);
  }

  pastLimit(at: Span, what: string, limit: keyof typeof LIMITS): CostcError {
    return this.error(at, `${what}: the limit is ${LIMITS[limit].toLocaleString("en-US")}`);
  }
}
