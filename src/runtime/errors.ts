/** A position in a user's file. Lines and columns count from 1. */
export interface Place {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  /** How many characters to underline. */
  readonly length?: number;
}

export interface ErrorDetails {
  readonly place?: Place | undefined;
  /** The text of the file, when the thrower has it: it gives the message a code frame. */
  readonly source?: string | undefined;
  /** What to do about it. */
  readonly help?: string | undefined;
}

/** A mistake in the user's input. It is shown as a message, never as a stack trace. */
export class CostcError extends Error {
  override readonly name: string = "CostcError";
  readonly place: Place | undefined;
  readonly source: string | undefined;
  readonly help: string | undefined;

  constructor(message: string, details: ErrorDetails = {}) {
    super(message);
    this.place = details.place;
    this.source = details.source;
    this.help = details.help;
  }
}

/** The end of a `case` whose arms the compiler has shown to cover everything. */
export function unreachable(): never {
  throw new Error("no arm of an exhaustive case matched");
}

/** What an `extern fn` threw is the user's mistake, and no bug in costc. */
export function externFailure(name: string, cause: unknown): CostcError {
  const reason = cause instanceof Error ? cause.message : String(cause);
  return Object.assign(new CostcError(`the extern function \`${name}\` failed: ${reason}`), { cause });
}

/** `undefined` if the work ends in a `CostcError`. A bug is still thrown. */
export function orNothing<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof CostcError) return undefined;
    throw error;
  }
}
