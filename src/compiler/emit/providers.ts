import type { AnyMetadata } from "../../runtime/model/metadata.js";
import { isOpaque } from "../check/types.js";
import type { DeriveDeclaration, MetadataDeclaration } from "../ir/declarations.js";
import type { Expression } from "../ir/expressions.js";
import type { Type } from "../ir/types.js";
import { emit, type Finish, returning } from "./expressions.js";
import { fieldPath, type OutputFile, type Statement } from "./file.js";
import { noteOf } from "./formulas.js";
import { Frame } from "./scope.js";
import {
  constants,
  exportedClass,
  exportedConstant,
  memberCode,
  method,
  MODEL,
  type Parameter,
  parametersOf,
  signature,
} from "./structures.js";
import { listCode, objectCode, quote, unionCode } from "./text.js";

/** A `derive`: one method for each metadata that it assigns. */
export function providerClass(derive: DeriveDeclaration, file: OutputFile): Statement {
  const { operator, assignments } = derive;
  const methods = assignments.map(({ metadata, parameters, value }) => {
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
    const type = file.type(metadata.type);
    const base: Parameter = ["base", `(${signature(own)}) => ${type}`];
    const all: Parameter[] = [MODEL, ["self", "rt.Rel"], ["node", file.nodeType(operator)], ...own, base];
    return method(file.names.key(metadata), all, type, [
      ...fields,
      ...returning(value, scope, noting(metadata)),
    ]);
  });
  const keys = unionCode(assignments.map(({ metadata }) => file.names.key(metadata)));
  return exportedClass(file.names.exported(derive), file.docs(derive), {
    implements: [`rt.MetadataProvider<Context, ${file.nodeType(operator)}, ${keys}>`],
    properties: constants({
      operator: operator.isDeclared ? file.value(operator) : quote(operator.name),
      isOverride: derive.isOverride ? "true" : undefined,
    }),
    methods,
  });
}

/** A `metadata` declaration, with its answer for every operator and its floor. */
export function metadataConstant(metadata: MetadataDeclaration, file: OutputFile): Statement {
  const { parameters, fallback, atLeast, overrides } = metadata;
  const member = (name: string, value: Expression | undefined, finish?: Finish): string[] => {
    if (!value) return [];
    if (value.kind === "number" && name === "atLeast") return [`atLeast: ${value.value}`];
    const scope = new Frame(file, [value]).scope("self", "base");
    scope.bind(metadata.self, "self");
    const own = parameters.map((local) => scope.name(local));
    return [memberCode(name, ["m", "self", ...own, "base"], returning(value, scope, finish))];
  };
  const cache = cacheOf(metadata);
  const fields = {
    ...file.names.labels(metadata),
    parameters:
      parameters.length > 0 && !overrides ? listCode(parameters.map(({ name }) => quote(name))) : undefined,
    cache: cache && !overrides ? quote(cache) : undefined,
  };
  const own = parameters.length > 0 ? [listCode(parameters.map(({ type }) => file.type(type)))] : [];
  return exportedConstant(
    file.names.exported(metadata),
    // An original has its comment in `Context`.
    file.docs(overrides ? metadata : { ...metadata, doc: undefined }),
    `rt.Metadata<${["Context", file.type(metadata.type), ...own].join(", ")}>`,
    objectCode(fields, ...member("atLeast", atLeast), ...member("byDefault", fallback, noting(metadata))),
  );
}

export function cacheOf({ parameters, type }: MetadataDeclaration): AnyMetadata["cache"] {
  if (parameters.length === 0) {
    if (type.kind === "number" || type.kind === "bool") return type.kind;
    return type.kind === "optional" ? "byArgument" : "byRelation";
  }
  const types = parameters.map((local) => local.type);
  // An index comes from the catalog, and conjuncts from the query. Other records and lists are built anew.
  const isBuilt = (own: Type): boolean =>
    own.kind === "record" ? own.name !== "Index" : own.kind === "list" && !isOpaque(own.element, "Scalar");
  if (types.some(isBuilt)) return undefined;
  if (types.length > 1 || types[0]?.kind === "list") return "byArguments";
  return parameters.some(({ type }) => isOpaque(type, "Scalar")) ? "byConjunct" : "byArgument";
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
