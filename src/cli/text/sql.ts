import { printable } from "../../io/printable.js";
import type { PlannedQuery } from "../../lab/plan.js";
import { scriptWith } from "../../lab/scripts.js";
import { caveats } from "../../lab/view/caveats.js";
import { asCostcError } from "../../lab/bugs.js";
import { failed, type FailedQuery } from "../../lab/workload.js";
import type { ScriptQuery } from "../../sql/script/index.js";
import { printVerbatim, warn } from "../terminal.js";

/** Prints each query's plan, and each script whole. In a script, what has no plan stays as it is. Gives the failures. */
export function printSql(entries: readonly (PlannedQuery | FailedQuery)[]): FailedQuery[] {
  const failures: FailedQuery[] = [];
  const files = new Map<object, (PlannedQuery | FailedQuery)[]>();
  for (const entry of entries) {
    const key = entry.part?.goesBack ? entry.part.script : entry;
    files.set(key, [...(files.get(key) ?? []), entry]);
  }
  for (const { name } of new Set(
    entries.flatMap(({ part }) => (part && !part.goesBack ? [part.script] : [])),
  ))
    warn(
      `only the queries of ${printable(name)} are written: for the whole script, give its dialect as --target, and no --run`,
    );
  let printed = 0;
  for (const file of files.values()) {
    const statements = file.flatMap((entry): [ScriptQuery | undefined, string][] => {
      try {
        if (failed(entry)) throw entry.error;
        for (const caveat of caveats(entry.plan)) warn(`${printable(entry.query)} is ${caveat}`);
        return [[entry.part?.query, entry.statement()]];
      } catch (error) {
        failures.push({ query: entry.query, error: asCostcError(error) });
        return [];
      }
    });
    const script = file[0]?.part?.goesBack ? file[0].part.script : undefined;
    const text = script
      ? scriptWith(script, statements as [ScriptQuery, string][]).trimEnd()
      : statements[0]?.[1];
    if (text === undefined) continue;
    const title = `-- ${printable(script?.name ?? file[0]?.query ?? "")}\n`;
    const end = !script ? ";" : text.endsWith(";") ? "" : "\n;";
    printVerbatim((printed++ > 0 ? "\n" : "") + (files.size > 1 ? title + text + end : text));
  }
  return failures;
}
