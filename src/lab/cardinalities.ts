import { join } from "node:path";
import { isRecord } from "../catalog/shape.js";
import { CostcError } from "../runtime/errors.js";
import { isFolder, readText } from "../io/files.js";
import { operatorsOf } from "../sql/columns.js";
import type { Feedback } from "./variant.js";
import type { BoundQuery } from "./workload.js";

const EXAMPLE = 'true counts are keyed by aliases: {"t": 120, "mc t": 28889}';

/** A query's true counts, from a file or from a folder of `<query>.json`, keyed as the planner wants them. */
export function readCardinalities(
  path: string,
  query: BoundQuery,
  feedback: Feedback,
): Record<string, number> {
  const file = isFolder(path) ? join(path, `${query.name}.json`) : path;
  const aliases = aliasesOf(query);
  const byLowerCase = new Map([...aliases].map((alias) => [alias.toLowerCase(), alias]));
  const unknown = new Set<string>();
  const counts = new Map<string, number>();

  for (const [key, count] of Object.entries(parseObject(file))) {
    if (typeof count !== "number" || count < 0 || !Number.isFinite(count)) {
      const found = typeof count === "number" ? count : JSON.stringify(count);
      throw new CostcError(`${file}: "${key}" must be a number of rows, not ${found}`, { help: EXAMPLE });
    }
    const names = (key.match(/[^\s,]+/g) ?? []).map((name) =>
      aliases.has(name) ? name : (byLowerCase.get(name.toLowerCase()) ?? name),
    );
    for (const name of names) if (!aliases.has(name)) unknown.add(name);
    const sorted = names.sort().join(" ");
    const rows = Math.max(1, count);
    if ((counts.get(sorted) ?? rows) !== rows)
      throw new CostcError(`${file}: "${sorted}" has two different counts`);
    counts.set(sorted, rows);
  }
  if (unknown.size > 0) {
    feedback.onWarning?.(
      `${file}: ${query.name} has no alias ${[...unknown].join(", ")}; those counts go unused`,
    );
  }
  return Object.fromEntries(counts);
}

function parseObject(file: string): object {
  const text = readText(file, "the counts");
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new CostcError(`${file} is not JSON: ${(error as Error).message}`, { help: EXAMPLE });
  }
  if (isRecord(json)) return json;
  throw new CostcError(`${file} must hold a JSON object`, { help: EXAMPLE });
}

function aliasesOf({ bound }: BoundQuery): Set<string> {
  return new Set(
    operatorsOf(bound.root).flatMap((node) =>
      node.kind === "Scan"
        ? (node.alias ?? node.table.name)
        : node.kind === "CteScan"
          ? (node.alias ?? node.name)
          : [],
    ),
  );
}
