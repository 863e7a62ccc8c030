import { type InterfaceDeclarationStructure, StructureKind } from "ts-morph";
import type { Declaration, FunctionDeclaration, MetadataDeclaration, Module } from "../ir/declarations.js";
import { costClass, objectiveClass } from "./costs.js";
import {
  enumType,
  functionOf,
  operatorStatements,
  paramConstant,
  weightingConstant,
} from "./declarations.js";
import type { OutputFile, Statement } from "./file.js";
import { implementationClasses } from "./physicals.js";
import { defaultsClass, providerClass } from "./providers.js";
import { ruleClass } from "./rules.js";
import type { Parameter } from "./structures.js";
import { commentText, Identifiers, quote } from "./text.js";

/** One `.cost` file as TypeScript. It reaches every name through the model `m`, where overrides are wired. */
export function moduleStatements(module: Module, file: OutputFile): Statement[] {
  const interfaces = [paramsInterface(module, file), contextInterface(module, file)];
  const declarations = module.declarations.flatMap((declaration) => statementsOf(declaration, file));
  const at = `\nconst at = (line: number, column: number): rt.Place => ({ file: ${quote(file.layout.fileName(module))}, line, column });\n`;
  return [...(file.usesPlaces ? [at] : []), ...interfaces, ...declarations];
}

function statementsOf(declaration: Declaration, file: OutputFile): Statement[] {
  switch (declaration.kind) {
    case "param":
      return [paramConstant(declaration, file)];
    case "weighting":
      return [weightingConstant(declaration, file)];
    case "enum":
      return [enumType(declaration, file)];
    case "operator":
      return operatorStatements(declaration, file);
    case "function":
      return [functionOf(declaration, file)];
    case "metadata":
      return defaultsClass(declaration, file);
    case "derive":
      return [providerClass(declaration, file)];
    case "rewrite":
    case "explore":
      return [ruleClass(declaration, file)];
    case "physical":
    case "enforcer":
      return implementationClasses(declaration, file);
    case "cost":
      return [costClass(declaration, file)];
    case "objective":
      return [objectiveClass(declaration, file)];
    case "alias":
    case "component":
    case "reorder":
      return [];
  }
}

function docsOf({ doc }: Declaration): string[] {
  return doc ? [commentText(doc)] : [];
}

function originals(module: Module): readonly Declaration[] {
  return module.declarations.filter((declaration) => "overrides" in declaration && !declaration.overrides);
}

function paramsInterface(module: Module, file: OutputFile): InterfaceDeclarationStructure {
  return {
    kind: StructureKind.Interface,
    isExported: true,
    docs: ["The params in sight, in bytes and nanoseconds."],
    name: "Params",
    extends: module.imports.map((imported) => file.from(imported, "Params", false)),
    properties: originals(module).flatMap((param) =>
      param.kind === "param"
        ? [
            {
              name: file.names.key(param),
              type: file.type(param.type),
              isReadonly: true,
              docs: docsOf(param),
            },
          ]
        : [],
    ),
  };
}

/** The parameters of the model's method for a function or a metadata. */
export function memberParameters(
  declaration: FunctionDeclaration | MetadataDeclaration,
  file: OutputFile,
): Parameter[] {
  const names = new Identifiers();
  const self: Parameter[] = declaration.kind === "metadata" ? [[names.take("self"), "rt.Rel"]] : [];
  names.take("node");
  return [
    ...self,
    ...declaration.parameters.map(({ name, type }): Parameter => [names.take(name), file.type(type)]),
  ];
}

function contextInterface(module: Module, file: OutputFile): InterfaceDeclarationStructure {
  const methods = originals(module).flatMap((declaration) => {
    if (declaration.kind === "physical" || declaration.kind === "enforcer") {
      return [
        {
          name: file.names.key(declaration),
          parameters: [{ name: "match", type: "rt.Match" }],
          returnType: "number",
          docs: [],
        },
      ];
    }
    if (declaration.kind !== "function" && declaration.kind !== "metadata") return [];
    const key = file.names.key(declaration);
    return {
      // Unquoted, `new` would declare a constructor.
      name: key === "new" ? quote(key) : key,
      parameters: memberParameters(declaration, file).map(([name, type]) => ({ name, type })),
      returnType: file.type(declaration.kind === "function" ? declaration.returns : declaration.type),
      docs: docsOf(declaration),
    };
  });
  return {
    kind: StructureKind.Interface,
    isExported: true,
    docs: ["What this file's formulas may ask of a model."],
    name: "Context",
    extends:
      module.imports.length > 0
        ? module.imports.map((imported) => file.from(imported, "Context", false))
        : ["rt.Context"],
    properties: [{ name: "params", type: "Params", isReadonly: true }],
    methods,
  };
}
