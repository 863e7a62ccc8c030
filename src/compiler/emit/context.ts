import type {
  Declaration,
  FunctionDeclaration,
  MetadataDeclaration,
  Module,
  ParamDeclaration,
} from "../ir/declarations.js";
import { returning } from "./expressions.js";
import { Kind, type OutputFile, type Statement } from "./file.js";
import { Frame } from "./scope.js";
import { exportedType, type Method, method, type Parameter, parametersOf } from "./structures.js";
import { commentText, Identifiers, quote } from "./text.js";

// What a module adds to the model `m`: params, functions and metadata. Formulas reach them all through it, so that
// an override holds everywhere.

type Member = FunctionDeclaration | MetadataDeclaration;

/** The standard operators add nothing to a model. */
export function importsOf(module: Module): readonly Module[] {
  return [...new Set(module.imports)].filter(({ id }) => id !== "std/operators");
}

function membersOf({ declarations }: Module): Member[] {
  return declarations.filter(
    (each): each is Member => each.kind === "function" || (each.kind === "metadata" && !each.overrides),
  );
}

function paramsOf({ declarations }: Module): ParamDeclaration[] {
  return declarations.filter((each) => each.kind === "param").filter(({ overrides }) => !overrides);
}

function docsOf({ doc }: Declaration): string[] {
  return doc ? [commentText(doc)] : [];
}

function parametersFor(member: Member, file: OutputFile): Parameter[] {
  const names = new Identifiers();
  const self: Parameter[] = member.kind === "metadata" ? [[names.take("self"), "rt.Rel"]] : [];
  return [
    ...self,
    ...member.parameters.map(({ name, type }): Parameter => [names.take(name), file.type(type)]),
  ];
}

/** The type `Context`, and what it is made of. */
export function contextTypes(module: Module, file: OutputFile): Statement[] {
  const imports =
    importsOf(module)
      .map((imported) => file.from(imported, "Context", false))
      .join(" & ") || "rt.Context";
  const docs = ["What this file's formulas may ask of a model."];
  const params = paramsOf(module);
  const members = membersOf(module);
  if (params.length + members.length === 0) return [exportedType("Context", docs, imports)];
  const paramsInterface: Statement = {
    kind: Kind.Interface,
    isExported: true,
    docs: ["This file's params, in bytes and nanoseconds."],
    name: "Params",
    properties: params.map((param) => ({
      name: file.names.key(param),
      type: file.type(param.type),
      isReadonly: true,
    })),
  };
  const methods = members
    .filter(({ overrides }) => !overrides)
    .map((member) => {
      const key = file.names.key(member);
      return {
        // Unquoted, `new` would declare a constructor.
        name: key === "new" ? quote(key) : key,
        parameters: parametersFor(member, file).map(([name, type]) => ({ name, type })),
        returnType: file.type(member.kind === "function" ? member.returns : member.type),
        docs: docsOf(member),
      };
    });
  const properties =
    params.length > 0 ? [{ name: "params", type: 'Imports["params"] & Params', isReadonly: true }] : [];
  return [
    `\ntype Imports = ${imports};`,
    ...(params.length > 0 ? [paramsInterface] : []),
    properties.length + methods.length === 0
      ? exportedType("Context", docs, "Imports")
      : {
          kind: Kind.Interface,
          isExported: true,
          docs,
          name: "Context",
          extends: ["Imports"],
          properties,
          methods,
        },
  ];
}

/** The function `extend`, if the module has functions or metadata. */
export function extension(module: Module, file: OutputFile): Statement | undefined {
  const members = membersOf(module);
  if (members.length === 0) return undefined;
  const params = { name: "params", type: 'Context["params"]', isReadonly: true, hasDeclareKeyword: true };
  const caches = members
    .filter((member) => member.kind === "metadata")
    .map((metadata) => ({
      name: `#${file.names.key(metadata)}`,
      isReadonly: true,
      initializer: `this.estimates.of(${file.value(metadata)})`,
    }));
  const kinds = new Set(members.map(({ kind }) => (kind === "function" ? "functions" : kind)));
  return {
    kind: Kind.Function,
    name: "extend",
    docs: [`Adds this file's ${[...kinds].join(" and ")} to a model.`],
    parameters: [{ name: "Base", type: "rt.ModelClass<Imports>" }],
    returnType: "rt.ModelClass<Context>",
    statements: [
      {
        kind: Kind.Class,
        name: "Model",
        extends: "Base",
        properties: [...(paramsOf(module).length > 0 ? [params] : []), ...caches],
        methods: members.map((member) =>
          member.kind === "function" ? functionMethod(member, file) : accessor(member, file),
        ),
      },
      "return Model;",
    ],
  };
}

function accessor(metadata: MetadataDeclaration, file: OutputFile): Method {
  const key = file.names.key(metadata);
  const parameters = parametersFor(metadata, file);
  const names = parameters.map(([name]) => name).join(", ");
  return method(key, parameters, file.type(metadata.type), [`return this.#${key}.get(${names});`]);
}

function functionMethod(declaration: FunctionDeclaration, file: OutputFile): Method {
  const { body, overrides } = declaration;
  const key = file.names.key(declaration);
  const frame = body.kind === "expression" ? new Frame(file, [body.value], body.lets) : new Frame(file, []);
  frame.m = "this";
  frame.base = (given): string => `super.${key}(${given.join(", ")})`;
  const scope = frame.scope();
  const parameters = parametersOf(declaration.parameters, scope);
  const statements =
    body.kind === "expression"
      ? returning(body.value, scope)
      : [
          `try { return ${file.extern(body.path, declaration.name)}(${parameters.map(([name]) => name).join(", ")}); }`,
          `catch (error) { throw rt.externFailure("${declaration.name}", error); }`,
        ];
  return {
    ...method(key, parameters, file.type(declaration.returns), statements, true),
    hasOverrideKeyword: overrides !== undefined,
    // An original has its comment in `Context`.
    docs: file.docs(overrides ? declaration : { ...declaration, doc: undefined }),
  };
}
