import type { OperatorDeclaration } from "../ir/declarations.js";
import type { Expression, FieldValue } from "../ir/expressions.js";
import type { Type } from "../ir/types.js";
import { fieldPath } from "./file.js";
import type { Emit } from "./operations.js";
import type { Scope } from "./scope.js";
import { property, propertyKey, quote } from "./text.js";

// The object literals of records and of operators' nodes.

export function operatorOf(type: Type): OperatorDeclaration | undefined {
  return type.kind === "rel" ? type.operator : undefined;
}

export function recordFields(fields: readonly FieldValue[], scope: Scope, emit: Emit): string {
  return fields.map(({ name, value }) => property(propertyKey(name), emit(value, scope))).join(", ");
}

/** The node that a constructor or a `with` builds. Every field is spelled out, so that all nodes of a kind share a shape. */
export function nodeOf(
  e: Extract<Expression, { readonly kind: "operator" | "with" }>,
  scope: Scope,
  emit: Emit,
): string {
  const operator = e.kind === "operator" ? e.operator : (operatorOf(e.target.type) as OperatorDeclaration);
  const fields = operator.fields.map(({ name }) => {
    const path = fieldPath(operator, name);
    const given = e.fields.find((field) => field.name === name);
    const code = given
      ? emit(given.value, scope)
      : `${e.kind === "with" && typedNodeOf(e.target, scope, emit)}.${path}`;
    return property(path.replace("fields.", ""), code);
  });
  if (!operator.isDeclared) return `{ kind: ${quote(operator.name)}, ${fields.join(", ")} }`;
  const node = `rt.extension(${scope.file.value(operator)}, { ${fields.join(", ")} })`;
  return e.kind === "with" && !operator.means
    ? `{ ...${node}, carries: ${typedNodeOf(e.target, scope, emit)}.carries }`
    : node;
}

/** The node of a relation whose operator is known. */
export function typedNodeOf(e: Expression, scope: Scope, emit: Emit): string {
  const type = (): string => scope.file.nodeType(operatorOf(e.type) as OperatorDeclaration);
  if (e.kind === "operator" || e.kind === "with") return `(${nodeOf(e, scope, emit)} as ${type()})`;
  const matched = e.kind === "local" ? scope.nodeOf(e.local) : undefined;
  const alias = e.kind === "local" ? scope.frame.lets.get(e.local) : undefined;
  return matched ?? (alias ? typedNodeOf(alias, scope, emit) : `(${emit(e, scope)}.node as ${type()})`);
}
