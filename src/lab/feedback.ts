import { existsSync } from "node:fs";
import { isRecord } from "../catalog/shape.js";
import { TextSource } from "../catalog/source.js";
import { readText } from "../io/files.js";
import { withLock } from "../io/lock.js";
import { writeText } from "../io/output.js";
import { CostcError } from "../runtime/errors.js";
import type { ActualRows } from "./actual-rows.js";

// The file of `--feedback`: the rows that operators gave when they ran, by their signatures.

const VERSION = 1;
/** Past this many, those that were counted longest ago are dropped. */
const MOST_COUNTS = 100_000;

interface Count {
  readonly rows: number;
  /** For people: the operator and its tables. */
  readonly of?: unknown;
}

export function readCounts(path: string): ReadonlyMap<string, number> {
  return new Map([...entriesOf(path)].map(([signature, { rows }]) => [signature, rows]));
}

/** Adds to the file, or makes it. A file that holds anything else is left as it is. */
export async function saveCounts(path: string, runs: readonly ActualRows[]): Promise<void> {
  await withLock(path, () => {
    const counts = existsSync(path) ? entriesOf(path) : new Map<string, Count>();
    // A node comes after its inputs, so of those that share their rows the lowest names the count.
    for (const [{ signature, logical, relations }, rows] of runs.flatMap((run) => [...run].reverse())) {
      if (signature === undefined || logical === null) continue;
      counts.delete(signature);
      counts.set(signature, { rows, of: `${logical} of ${relations.join(" ")}` });
    }
    const lines = [...counts]
      .slice(-MOST_COUNTS)
      .map(([signature, count]) => `\n    ${JSON.stringify(signature)}: ${JSON.stringify(count)}`);
    return writeText(path, `{\n  "version": ${VERSION},\n  "counts": {${lines.join(",")}\n  }\n}\n`);
  });
}

function entriesOf(path: string): Map<string, Count> {
  const text = readText(path, "the feedback");
  if (text.trim() === "") return new Map();
  const source = /"counts"\s*:/.test(text) ? new TextSource(text, path) : undefined;
  const { version, counts, ...others } = isRecord(source?.json) ? source.json : {};
  if (!source || !isRecord(counts) || typeof version !== "number" || Object.keys(others).length > 0) {
    throw new CostcError(`${path} is not a file of feedback`, {
      help: "`costc plan --run --feedback FILE` makes one; counts by aliases go to --cardinalities",
    });
  }
  if (version > VERSION)
    throw source.error(
      ["version"],
      `this feedback is version ${version}, and this costc reads ${VERSION}`,
      "upgrade costc",
    );
  for (const [signature, count] of Object.entries(counts)) {
    if (!isRecord(count) || typeof count.rows !== "number" || !(count.rows >= 0 && count.rows < Infinity))
      throw source.error(["counts", signature], "a count's `rows` must be a number, 0 or more");
  }
  return new Map(Object.entries(counts as Record<string, Count>));
}
