import { formatError } from "../compiler/diagnostics.js";
import { asCostcError } from "../lab/bugs.js";
import type { FailedQuery } from "../lab/workload.js";
import { CostcError } from "../runtime/errors.js";
import { tell } from "./terminal.js";

/** Arguments that make no sense together, whatever the files hold. The exit status is 2. */
export class UsageError extends CostcError {}

/** Prints an error on stderr, without a stack trace, and sets the exit status. */
export function reportError(error: unknown): void {
  process.exitCode = error instanceof UsageError ? 2 : 1;
  tell(describe(error).trimEnd());
}

/** Prints each error, naming its query unless the error's place does. A lost engine fails many, and is said once. */
export function reportFailures(failures: readonly FailedQuery[]): void {
  const seen = new Set<CostcError>();
  for (const { query, error } of failures) {
    const named =
      error.place?.file.includes(query.replace(/#\d+$/, "")) ?? error.message.includes(`${query}.sql`);
    if (!seen.has(error)) reportError(named ? error : new CostcError(`${query}: ${error.message}`, error));
    seen.add(error);
  }
}

function describe(error: unknown): string {
  if (error instanceof CostcError) return formatError(error);
  if (!(error instanceof Error)) return `error: ${String(error)}`;
  if (process.env.COSTC_DEBUG) return error.stack ?? error.message;
  // The system's own messages name the call and the path.
  if ("syscall" in error) return `error: ${error.message}`;
  return formatError(asCostcError(error));
}
