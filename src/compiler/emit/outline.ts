import type { RuleDeclaration } from "../ir/declarations.js";
import type { Expression, Local, Pattern } from "../ir/expressions.js";
import { unbind } from "./walk.js";

// What a rule's text shows of the relations that it can match, so that the rewriter need not try it on others.

/** `undefined` stands for any. */
type Kinds = readonly string[] | undefined;

function anyOf(alternatives: readonly Kinds[]): Kinds {
  return alternatives.every((kinds) => kinds !== undefined) ? [...new Set(alternatives.flat())] : undefined;
}

/** What `read` finds in each alternative of a pattern. */
function across(pattern: Pattern, read: (alternative: Pattern) => Kinds): Kinds {
  const { inner } = unbind(pattern);
  if (inner?.kind === "or") return anyOf(inner.alternatives.map((each) => across(each, read)));
  return inner && read(inner);
}

/** The kinds that a pattern's root may match. */
export function rootsOf(pattern: Pattern): Kinds {
  return across(pattern, (root) => {
    if (root.kind === "operator") return [root.operator.isDeclared ? "Extension" : root.operator.name];
    return root.kind === "variant" ? [root.name] : undefined;
  });
}

export function joinKindsOf({ pattern }: Pick<RuleDeclaration, "pattern">): Kinds {
  return across(pattern, (root) => {
    const isJoin = root.kind === "operator" && !root.operator.isDeclared && root.operator.name === "Join";
    const field = isJoin ? root.fields.find(({ name }) => name === "kind") : undefined;
    return (
      field &&
      across(field.pattern, (kind) =>
        kind.kind === "constant" && kind.value.kind === "enum" ? [kind.value.member] : undefined,
      )
    );
  });
}

/** Some input of the root must have one of these kinds, by the pattern or by a `when` that comes first. */
export function inputKindsOf({ pattern, clauses }: RuleDeclaration): Kinds {
  const first = clauses.find(({ kind }) => kind !== "let");
  return across(pattern, (root) => {
    if (root.kind !== "operator" || root.operator.isDeclared) return undefined;
    const inputs = root.fields.map((field) => field.pattern).filter(({ type }) => type.kind === "rel");
    const names = inputs.flatMap((input) => unbind(input).locals);
    return (
      inputs.map(rootsOf).find(Boolean) ??
      (first?.kind === "when" ? demanded(first.condition, names) : undefined)
    );
  });
}

function demanded(e: Expression, inputs: readonly Local[]): Kinds {
  if (e.kind === "is")
    return e.subject.kind === "local" && inputs.includes(e.subject.local) ? rootsOf(e.pattern) : undefined;
  if (e.kind !== "binary") return undefined;
  if (e.operator === "or") return anyOf([demanded(e.left, inputs), demanded(e.right, inputs)]);
  return e.operator === "and" ? demanded(e.left, inputs) : undefined;
}
