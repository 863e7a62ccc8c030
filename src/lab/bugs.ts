import { CostcError } from "../runtime/errors.js";

/** `command` is one that meets the bug again. */
export function bugHelp(command?: string): string {
  return `this is a bug in costc; COSTC_DEBUG=1${command ? ` ${command}` : ""} shows where it arose`;
}

/** Words a bug as an error, so that the query that meets it does not cost the others their results. */
export function asCostcError(error: unknown): CostcError {
  if (error instanceof CostcError) return error;
  if (process.env.COSTC_DEBUG) throw error;
  const reason = error instanceof Error ? error.message : String(error);
  return new CostcError(`internal error: ${reason}`, { help: bugHelp() });
}
