import {
  type ClassDeclarationStructure,
  type FunctionDeclarationStructure,
  type MethodDeclarationStructure,
  type OptionalKind,
  type PropertyDeclarationStructure,
  StructureKind,
} from "ts-morph";
import type { Local } from "../ir/expressions.js";
import type { Scope } from "./scope.js";

// Shorthands for ts-morph's structures.

export type Parameter = readonly [name: string, type: string];
export type Method = OptionalKind<MethodDeclarationStructure>;

export const MODEL: Parameter = ["m", "Context"];

export function parametersOf(locals: readonly Local[], scope: Scope): Parameter[] {
  return locals.map((local) => [scope.name(local), scope.file.type(local.type)]);
}

export function signature(parameters: readonly Parameter[]): string {
  return parameters.map(([name, type]) => `${name}: ${type}`).join(", ");
}

/** A parameter that the body does not read gets an underscore. */
export function method(
  name: string,
  parameters: readonly Parameter[],
  returnType: string,
  statements: readonly string[],
): Method {
  const words = new Set(statements.join("\n").match(/[\p{ID_Continue}$]+/gu));
  const all = new Set([...words, ...parameters.map(([parameter]) => parameter)]);
  return {
    name,
    returnType,
    statements: [...statements],
    parameters: parameters.map(([parameter, type]) => ({
      name: words.has(parameter) || all.has(`_${parameter}`) ? parameter : `_${parameter}`,
      type,
    })),
  };
}

export function exportedFunction(
  docs: string[],
  { name, parameters, returnType, statements }: Method,
): FunctionDeclarationStructure {
  return { kind: StructureKind.Function, isExported: true, docs, name, parameters, returnType, statements };
}

export function exportedClass(
  name: string,
  docs: string[],
  rest: Omit<ClassDeclarationStructure, "kind">,
): ClassDeclarationStructure {
  return { kind: StructureKind.Class, isExported: true, name, docs, ...rest };
}

export function constants(
  values: Readonly<Record<string, string>>,
): OptionalKind<PropertyDeclarationStructure>[] {
  return Object.entries(values).map(([name, initializer]) => ({ name, initializer, isReadonly: true }));
}
