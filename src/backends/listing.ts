import { type FunctionRecord, STANDARD, text, type TypeRule } from "../runtime/algebra/scalars/functions.js";
import type { Behaviour } from "../runtime/algebra/traits.js";
import { type SqlType, UNKNOWN } from "../runtime/algebra/types.js";

/** An engine's functions, under what is true of all their overloads: `scalar stable strict: date`. */
export type Listing = Readonly<Record<string, string>>;

/** A fixed result type, but for a call whose operands are all bare NULLs: engines type that in ways of their own. */
function fixed(type: SqlType): TypeRule {
  return (types, operands) => {
    if (types.length === 0) return type;
    if (type === "varchar") return text(types, operands);
    return operands.every(({ kind }) => kind === "Null") ? UNKNOWN : type;
  };
}

/** The records of the listed functions, with what is known of those that the systems share. */
export function listedFunctions(listing: Listing): Map<string, FunctionRecord> {
  const records = new Map<string, FunctionRecord>();
  for (const [key, names] of Object.entries(listing)) {
    const [words = "", type] = key.split(": ");
    const [kind, ...flags] = words.split(" ");
    if (kind === "generator") continue;
    const record: FunctionRecord = {
      kind: kind as Behaviour["kind"],
      ...(flags.includes("volatile")
        ? { volatility: "volatile" }
        : flags.includes("stable") && { volatility: "stable" }),
      ...(flags.includes("strict") && { strict: true }),
      ...(type && { returns: kind === "scalar" ? fixed(type) : type }),
    };
    for (const name of names.trim().split(/\s+/)) records.set(name, record);
  }
  for (const [name, record] of STANDARD) records.set(name, { ...record, ...records.get(name) });
  return records;
}

export function listedGenerators(listing: Listing, more: string): ReadonlySet<string> {
  const lists = Object.entries(listing).flatMap(([key, names]) => (key.startsWith("generator") ? names : []));
  return new Set([...lists, more].join(" ").trim().split(/\s+/));
}
