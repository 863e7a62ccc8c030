import type {
  ClassDeclarationStructure,
  MethodDeclarationStructure,
  OptionalKind,
  PropertyDeclarationStructure,
  VariableDeclarationKind,
} from "ts-morph";
import type { Local } from "../ir/expressions.js";
import { Kind, type Statement } from "./file.js";
import type { Scope } from "./scope.js";
import { property, variablesIn } from "./text.js";

// Shorthands for ts-morph's structures, and for the functions inside them.

export type Parameter = readonly [name: string, type: string];
export type Method = OptionalKind<MethodDeclarationStructure>;

export const MODEL: Parameter = ["m", "Context"];
export const GOAL: Parameter = ["goal", "rt.Wants"];

export function parametersOf(locals: readonly Local[], scope: Scope): Parameter[] {
  return locals.map((local) => [scope.name(local), scope.file.type(local.type)]);
}

export function signature(parameters: readonly Parameter[]): string {
  return parameters.map(([name, type]) => `${name}: ${type}`).join(", ");
}

/** Parameters as a body needs them: those at the end that it does not read go, and others get an underscore. */
export function usedParameters(
  parameters: readonly Parameter[],
  statements: readonly string[],
  keepsAll = false,
): Parameter[] {
  const words = variablesIn(statements);
  const isRead = ([name]: Parameter): boolean => words.has(name) || name.startsWith("{");
  const taken = new Set([...words, ...parameters.map(([name]) => name)]);
  return parameters
    .slice(0, keepsAll ? undefined : parameters.findLastIndex(isRead) + 1)
    .map((each) => (isRead(each) || taken.has(`_${each[0]}`) ? each : [`_${each[0]}`, each[1]]));
}

/** `keepsAll` is for a method that is called through its own class. */
export function method(
  name: string,
  parameters: readonly Parameter[],
  returnType: string,
  statements: readonly string[],
  keepsAll = false,
): Method {
  return {
    name,
    returnType,
    statements: [tidy(statements).join("\n")].filter(Boolean),
    parameters: usedParameters(parameters, statements, keepsAll).map(([name, type]) => ({ name, type })),
  };
}

/** A member of an object literal whose type gives the types of its parameters. */
export function memberCode(
  name: string,
  parameters: readonly string[],
  statements: readonly string[],
): string {
  const only = statements.length === 1 ? /^return (.*);$/s.exec(statements[0] as string)?.[1] : undefined;
  return only
    ? `${name}: ${arrowCode(parameters, only)}`
    : `${name}(${namesOf(parameters, statements)}) ${blockCode(statements)}`;
}

/** A function whose place gives the types of its parameters. */
export function arrowCode(parameters: readonly string[], body: string, returns?: string): string {
  return `(${namesOf(parameters, [body])})${returns ? `: ${returns}` : ""} => ${body}`;
}

function namesOf(parameters: readonly string[], statements: readonly string[]): string {
  const untyped = parameters.map((name): Parameter => [name, ""]);
  return usedParameters(untyped, statements)
    .map(([name]) => name)
    .join(", ");
}

export function blockCode(statements: readonly string[]): string {
  return `{\n${tidy(statements).join("\n")}\n}`;
}

/** Constants in a row that are fields of one object become one destructuring. */
function tidy(statements: readonly string[]): string[] {
  const tidied: string[] = [];
  let run = { of: "", fields: [] as string[] };
  for (const statement of statements) {
    const [, name, of, field] = /^const ([\w$]+) = ([\w$.]+)\.([\w$]+);$/.exec(statement) ?? [];
    if (!name || !of || !field) {
      tidied.push(statement);
      run = { of: "", fields: [] };
      continue;
    }
    if (of === run.of) tidied.pop();
    else run = { of, fields: [] };
    run.fields.push(property(field, name));
    tidied.push(
      run.fields.length > 1 || name === field ? `const { ${run.fields.join(", ")} } = ${of};` : statement,
    );
  }
  return tidied;
}

export function exportedConstant(
  name: string,
  docs: string[],
  type: string | undefined,
  initializer: string,
): Statement {
  return {
    kind: Kind.VariableStatement,
    declarationKind: "const" as VariableDeclarationKind,
    isExported: true,
    leadingTrivia: (writer) => writer.blankLineIfLastNot(),
    docs,
    declarations: [{ name, type, initializer }],
  };
}

export function exportedType(name: string, docs: string[], type: string): Statement {
  return {
    kind: Kind.TypeAlias,
    isExported: true,
    leadingTrivia: (writer) => writer.blankLineIfLastNot(),
    docs,
    name,
    type,
  };
}

export function exportedClass(
  name: string,
  docs: string[],
  rest: Omit<ClassDeclarationStructure, "kind">,
): ClassDeclarationStructure {
  return { kind: Kind.Class, isExported: true, name, docs, ...rest };
}

/** Readonly properties, but for those without a value. */
export function constants(
  values: Readonly<Record<string, string | undefined>>,
): OptionalKind<PropertyDeclarationStructure>[] {
  return Object.entries(values).flatMap(([name, initializer]) =>
    initializer === undefined ? [] : { name, initializer, isReadonly: true },
  );
}
