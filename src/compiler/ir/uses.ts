import type { Declaration } from "./declarations.js";
import type { Expression, Local } from "./expressions.js";
import { descendantsOf, expressionsOf } from "./tree.js";

// Whatever looks at a whole model asks only what each formula names. The library has thousands of expressions, so each
// formula is walked once, and those that name nothing are left behind.

const NAMING = [
  "param",
  "call",
  "metadata",
  "statistic",
  "operator",
  "member",
  "base",
  "wanted",
  "inputCost",
] as const;
const naming: ReadonlySet<string> = new Set(NAMING);

/** A part of a formula that names a declaration or a builtin. */
export type Use = Extract<Expression, { readonly kind: (typeof NAMING)[number] }>;

export interface Uses {
  /** Each before those inside it. */
  readonly parts: readonly Use[];
  readonly locals: ReadonlySet<Local>;
}

const known = new WeakMap<Expression, Uses>();

export function usesOf(formula: Expression): Uses {
  let uses = known.get(formula);
  if (uses) return uses;
  const [parts, locals]: [Use[], Set<Local>] = [[], new Set()];
  for (const part of descendantsOf([formula])) {
    if (part.kind === "local") locals.add(part.local);
    else if (naming.has(part.kind)) parts.push(part as Use);
  }
  known.set(formula, (uses = { parts, locals }));
  return uses;
}

export function usesIn(declaration: Declaration): Use[] {
  return expressionsOf(declaration).flatMap((formula) => usesOf(formula).parts);
}
