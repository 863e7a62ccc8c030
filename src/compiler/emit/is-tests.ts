import { isCatchAll } from "../check/coverage.js";
import type { Expression } from "../ir/expressions.js";
import { negation } from "./negation.js";
import type { Emit } from "./operations.js";
import { conjunction, isShallow, nameOf, retests, testOf } from "./patterns.js";
import type { Scope } from "./scope.js";

const LONGEST_NAME = 40;

export function isPath(code: string): boolean {
  return /^[A-Za-z_$][\w$.]*$/.test(code) && !["true", "false", "undefined"].includes(code);
}

/** `subject is pattern`; with `holds` false, the opposite. */
export function isTest(
  e: Extract<Expression, { readonly kind: "is" }>,
  scope: Scope,
  emit: Emit,
  holds = true,
): string {
  const subject = emit(e.subject, scope);
  const type = (): string => scope.file.type(e.subject.type);
  const widened = retests([e.pattern], scope) || !isPath(subject);
  // A test that looks no deeper than the subject's kind needs no narrowing, and so no variable.
  const needsNoName = isShallow(e.pattern) && (isPath(subject) || e.pattern.kind !== "or");
  if (isCatchAll(e.pattern)) return `(${holds} as boolean)`;
  if (!widened || needsNoName) {
    const { conditions } = testOf(e.pattern, widened ? `(${subject} as ${type()})` : subject, scope);
    return `(${holds ? conjunction(conditions) : negation(conditions)})`;
  }
  const body = `return ${conjunction(testOf(e.pattern, "it", scope).conditions)};`;
  const name = `is${nameOf(e.pattern).slice(0, LONGEST_NAME)}`;
  return `${holds ? "" : "!"}${scope.file.helper(name, `(it: ${type()}): boolean`, body)}(${subject})`;
}
