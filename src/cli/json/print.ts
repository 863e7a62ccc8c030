import { type FailedQuery } from "../../lab/workload.js";
import { print } from "../terminal.js";

// The shapes of `--format json`. An undefined field is left out, and an infinite number becomes null.

/** Deeper than this, the indentation of a plan would run to hundreds of megabytes. */
const DEEPEST_INDENTED = 200;

export function printJson(value: unknown): void {
  const json = JSON.stringify(value, undefined, isDeeper(value, DEEPEST_INDENTED) ? 0 : 2);
  // JSON.stringify leaves the upper control characters as they are.
  print(json.replace(/[\x7f-\x9f]/g, (control) => `\\u00${control.charCodeAt(0).toString(16)}`));
}

function isDeeper(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth === 0 || Object.values(value).some((part) => isDeeper(part, depth - 1));
}

export function failureJson({ query, error }: FailedQuery): object {
  const { place, message } = error;
  return { query, error: place ? `${place.file}:${place.line}:${place.column}: ${message}` : message };
}
