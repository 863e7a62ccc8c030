import type { Expression, Local, Pattern } from "../ir/expressions.js";
import { childrenOf, descendantsOf } from "../ir/tree.js";
import { usesOf } from "../ir/uses.js";

/** One entry for each use. */
export function localsIn(e: Expression): Local[] {
  return descendantsOf([e]).flatMap((part) => (part.kind === "local" ? [part.local] : []));
}

/** The locals that evaluating an expression is sure to read. */
export function strictLocals(e: Expression): Local[] {
  switch (e.kind) {
    case "local":
      return [e.local];
    case "lambda":
      return [];
    case "chain":
      return strictLocals(e.target);
    case "case": {
      const [first = [], ...others] = e.arms.map(({ body }) => strictLocals(body));
      return [
        ...strictLocals(e.subject),
        ...first.filter((local) => others.every((each) => each.includes(local))),
      ];
    }
    case "if": {
      const otherwise = strictLocals(e.whenFalse);
      return [
        ...strictLocals(e.condition),
        ...strictLocals(e.whenTrue).filter((local) => otherwise.includes(local)),
      ];
    }
    case "binary":
      return ["and", "or", "??"].includes(e.operator)
        ? strictLocals(e.left)
        : childrenOf(e).flatMap(strictLocals);
    default:
      return childrenOf(e).flatMap(strictLocals);
  }
}

export function usesBase(e: Expression): boolean {
  return usesOf(e).parts.some(({ kind }) => kind === "base");
}

export function readsWanted(e: Expression): boolean {
  return descendantsOf([e]).some(({ kind }) => kind === "wanted");
}

/** A pattern under its `name @`s, and those names. */
export function unbind(pattern: Pattern): {
  readonly locals: readonly Local[];
  readonly inner: Pattern | undefined;
} {
  if (pattern.kind !== "bind") return { locals: [], inner: pattern };
  const { locals, inner } = pattern.pattern ? unbind(pattern.pattern) : { locals: [], inner: undefined };
  return { locals: [pattern.local, ...locals], inner };
}
