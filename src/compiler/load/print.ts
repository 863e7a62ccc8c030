import type { ClassDeclarationStructure } from "ts-morph";
import { Kind, type Statement } from "../emit/file.js";

// `build` prints the emitter's structures with ts-morph, which takes longer to load than all the rest of an edit takes.
// To run them, it is enough to print what is no type and no comment. A test holds the two to the same JavaScript.

/** TypeScript still, since the bodies have types in them. */
export function print(statements: readonly Statement[]): string {
  return statements.map(printStatement).join("\n");
}

function printStatement(statement: Statement): string {
  if (typeof statement === "string") return statement;
  const exported = "isExported" in statement && statement.isExported ? "export " : "";
  switch (statement.kind) {
    case Kind.Interface:
    case Kind.TypeAlias:
      return "";
    case Kind.ImportDeclaration:
      return statement.isTypeOnly
        ? ""
        : `import * as ${statement.namespaceImport} from ${JSON.stringify(statement.moduleSpecifier)};`;
    case Kind.VariableStatement:
      return `${exported}const ${statement.declarations.map(({ name, initializer }) => `${name} = ${initializer}`)};`;
    case Kind.Function:
      return `${exported}function ${routine(statement.name, statement)}`;
    case Kind.Class:
      return `${exported}class ${statement.name} ${statement.extends ? `extends ${statement.extends}` : ""} {\n${members(statement).join("\n")}\n}`;
  }
}

function members({
  properties = [],
  ctors = [],
  getAccessors = [],
  methods = [],
}: ClassDeclarationStructure): string[] {
  return [
    ...properties.flatMap(({ name, initializer }) => (initializer ? `${name} = ${initializer};` : [])),
    ...ctors.map((each) => routine("constructor", each)),
    ...getAccessors.map((each) => routine(`get ${each.name}`, each)),
    ...methods.map((each) => routine(each.name, each)),
  ];
}

interface Routine {
  readonly parameters?: readonly {
    readonly name: string;
    readonly isReadonly?: boolean;
    readonly scope?: string;
  }[];
  readonly statements?: unknown;
}

function routine(name: string | undefined, { parameters = [], statements = [] }: Routine): string {
  const names = parameters.map((each) => `${each.scope ?? (each.isReadonly ? "readonly" : "")} ${each.name}`);
  return `${name}(${names.join(", ")}) {\n${print(statements as Statement[])}\n}`;
}
