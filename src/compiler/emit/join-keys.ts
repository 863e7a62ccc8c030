import type { Clause, PhysicalDeclaration } from "../ir/declarations.js";
import type { Local, Pattern } from "../ir/expressions.js";
import { subpatternsOf } from "../ir/tree.js";
import { KeyReader, type Meaning } from "./key-meanings.js";
import type { Implementation } from "./names.js";
import { unbind } from "./walk.js";
import type { Wiring } from "./wiring.js";

// What a physical operator does with the keys of the join that it matches. The memo answers the common
// questions about them from bit masks, where the plain code would build lists for every pair.

type JoinNames = Readonly<Record<"left" | "right" | "on", Local | undefined>>;

function namesOf(pattern: Pattern | undefined): JoinNames | undefined {
  if (pattern?.kind !== "operator" || pattern.operator.isDeclared || pattern.operator.name !== "Join")
    return undefined;
  const bound = (name: string): Local | undefined => {
    const field = pattern.fields.find((candidate) => candidate.name === name)?.pattern;
    return field?.kind === "bind" ? field.local : undefined;
  };
  return { on: bound("on"), left: bound("left"), right: bound("right") };
}

/** The names that a pattern gives the fields of the `Join` at its root. */
export function matchedJoin(pattern: Pattern): JoinNames | undefined {
  return namesOf(unbind(pattern).inner);
}

/** What the names of a rule whose root is a join mean to it. `clauses` are the `let`s and `for`s in sight. */
export function keysOf(
  rule: Implementation,
  clauses: readonly Clause[],
  wiring?: Wiring,
): KeyReader | undefined {
  const join = rule.kind === "physical" ? matchedJoin(rule.pattern) : undefined;
  if (rule.kind !== "physical" || !join || rule.repeat) return undefined;
  const bound = new Map<Local, () => Meaning>(
    conditionsIn(rule.pattern).map((local) => [local, () => "conjuncts"]),
  );
  for (const field of ["left", "right", "on"] as const) if (join[field]) bound.set(join[field], () => field);
  return new KeyReader(bound, wiring).with(clauses);
}

/** The names that a pattern gives the conditions of its joins. */
function conditionsIn(pattern: Pattern): Local[] {
  const on = namesOf(pattern)?.on;
  return [...(on ? [on] : []), ...subpatternsOf(pattern).flatMap(conditionsIn)];
}

/** Whatever it provides is nothing, or made of equality keys, and it keeps nothing from below a side of its join. */
export function providesOnlyKeys(physical: PhysicalDeclaration, wiring: Wiring): boolean {
  const join = matchedJoin(physical.pattern);
  const keys = keysOf(physical, physical.clauses, wiring);
  const clauses = physical.properties.filter(({ property }) => typeof property === "string");
  if (!join) return true;
  if (!keys) return clauses.every(({ kind }) => kind !== "provide");
  return clauses.every((clause) =>
    clause.kind === "provide"
      ? keys.isOnlyKeys(clause.value)
      : clause.kind === "require" || clause.input === join.left || clause.input === join.right,
  );
}
