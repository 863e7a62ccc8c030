import type * as syntax from "../../../grammar/syntax.js";
import type { Field, Type } from "../ir/types.js";
import { ERROR, listOf, multiply, NUMBER, optionalOf, quantity, showType } from "./types.js";

export interface TypeScope {
  typeNamed(name: syntax.Name): Type;
  error(span: syntax.Span, message: string): void;
}

const MAX_POWER = 9;

/** The type that an annotation names. */
export function resolveType(type: syntax.Type, scope: TypeScope): Type {
  const refuse = (node: syntax.Node, message: string): Type => {
    scope.error(node.span, message);
    return ERROR;
  };
  switch (type.kind) {
    case "named":
      return scope.typeNamed(type.name);
    case "number":
      return type.text === "1" ? NUMBER : refuse(type, "the only number in a type is the 1 of `1/Time`");
    case "group":
      return resolveType(type.inner, scope);
    case "list":
      return listOf(resolveType(type.inner, scope));
    case "optional":
      return optionalOf(resolveType(type.inner, scope));
    case "record":
      return { kind: "record", name: undefined, fields: resolveFields(type.fields, scope) };
    case "product": {
      const factor = (part: syntax.Type): Type => {
        const found = resolveType(part, scope);
        if (found.kind === "number" || found.kind === "error") return found;
        return refuse(
          part,
          `only dimensions combine with \`${type.operator}\`, and ${showType(found)} is not one`,
        );
      };
      const left = factor(type.left);
      if (type.operator === "^") {
        const power = type.right.kind === "number" ? Number(type.right.text) : NaN;
        if (!Number.isInteger(power) || power > MAX_POWER) {
          return refuse(type.right, `the power of a dimension is a whole number up to ${MAX_POWER}`);
        }
        return left.kind === "number" ? quantity(left.bytes * power, left.time * power) : ERROR;
      }
      const right = factor(type.right);
      if (left.kind !== "number" || right.kind !== "number") return ERROR;
      return multiply(left, right, type.operator === "/" ? -1 : 1);
    }
  }
}

export function resolveFields(parameters: readonly syntax.Parameter[], scope: TypeScope): Field[] {
  const seen = new Set<string>();
  return parameters.map(({ name, type }) => {
    if (seen.has(name.text) && name.text !== "_")
      scope.error(name.span, `\`${name.text}\` is declared twice`);
    seen.add(name.text);
    return { name: name.text, type: resolveType(type, scope) };
  });
}
