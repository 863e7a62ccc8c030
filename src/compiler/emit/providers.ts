import type { DeriveDeclaration, MetadataDeclaration } from "../ir/declarations.js";
import type { Expression, Local } from "../ir/expressions.js";
import { baseParameter } from "./costs.js";
import { emit, type Finish, returning } from "./expressions.js";
import { fieldPath, type OutputFile, type Statement } from "./file.js";
import { noteOf } from "./formulas.js";
import { Frame, type Scope } from "./scope.js";
import {
  exportedClass,
  type Method,
  method,
  MODEL,
  type Parameter,
  parametersOf,
  signature,
} from "./structures.js";

/** A `derive`: one method for each metadata that it assigns. */
export function providerClass(derive: DeriveDeclaration, file: OutputFile): Statement {
  const { operator } = derive;
  const methods = derive.assignments.map(({ metadata, parameters, value }) => {
    const frame = new Frame(file, [value], derive.lets);
    const scope = frame.scope("self", "node", "base");
    scope.bind(derive.self, "self");
    scope.bindNode(derive.self, "node");
    const own = parametersOf(parameters, scope);
    const fields = derive.fields.flatMap((local, i) =>
      frame.usesOf(local) > 0
        ? [`const ${scope.name(local)} = node.${fieldPath(operator, operator.fields[i]?.name as string)};`]
        : [],
    );
    const node: Parameter = ["node", file.nodeType(operator)];
    return answer(file.names.key(metadata), metadata, [node, ...own], own, value, scope, fields);
  });
  return exportedClass(file.names.exported(derive), file.docs(derive), { methods });
}

/** A `metadata` declaration's answer for every operator, and its floor. */
export function defaultsClass(metadata: MetadataDeclaration, file: OutputFile): Statement[] {
  const start = (value: Expression, parameters: readonly Local[]): [Scope, Parameter[]] => {
    const scope = new Frame(file, [value]).scope("self", "base");
    scope.bind(metadata.self, "self");
    return [scope, parametersOf(parameters, scope)];
  };
  const methods: Method[] = [];
  if (metadata.fallback) {
    const [scope, own] = start(metadata.fallback, metadata.parameters);
    methods.push(answer("value", metadata, own, own, metadata.fallback, scope, []));
  }
  if (metadata.atLeast) {
    const [scope, own] = start(metadata.atLeast, metadata.parameters);
    methods.push(
      method("atLeast", [MODEL, ["self", "rt.Rel"], ...own], "number", returning(metadata.atLeast, scope)),
    );
  }
  return methods.length > 0
    ? [exportedClass(file.names.exported(metadata), file.docs(metadata), { methods })]
    : [];
}

function answer(
  name: string,
  metadata: MetadataDeclaration,
  parameters: readonly Parameter[],
  own: readonly Parameter[],
  value: Expression,
  scope: Scope,
  preamble: readonly string[],
): Method {
  const type = scope.file.type(metadata.type);
  const base = baseParameter([value, ...scope.frame.lets.values()], `(${signature(own)}) => ${type}`);
  const statements = [...preamble, ...returning(value, scope, noting(metadata))];
  return method(name, [MODEL, ["self", "rt.Rel"], ...parameters, ...base], type, statements);
}

/** A number leaves a note of its formula, for `--why` and for blaming an invalid one. */
function noting({ name, type }: MetadataDeclaration): Finish {
  return (value, scope) => {
    const code = emit(value, scope);
    const isCopy = value.kind === "metadata" && name !== "rows";
    if (type.kind !== "number" || isCopy) return [`return ${code};`];
    const variable = scope.names.take(name);
    return [
      `const ${variable} = ${code};`,
      `m.notes?.add(${noteOf("self", name, type, variable, value, scope)});`,
      `return ${variable};`,
    ];
  };
}
