import { StructureKind, VariableDeclarationKind } from "ts-morph";
import type {
  EnumDeclaration,
  FunctionDeclaration,
  OperatorDeclaration,
  ParamDeclaration,
  WeightingDeclaration,
} from "../ir/declarations.js";
import type { Expression } from "../ir/expressions.js";
import { baseParameter } from "./costs.js";
import { emit, returning } from "./expressions.js";
import { isBuiltIn, type OutputFile, type Statement } from "./file.js";
import { Frame } from "./scope.js";
import { exportedFunction, method, MODEL, parametersOf, signature } from "./structures.js";
import { propertyKey, quote } from "./text.js";

// The declarations that are neither rules, estimates nor costs.

function exportedConstant(name: string, docs: string[], initializer: string): Statement {
  return {
    kind: StructureKind.VariableStatement,
    declarationKind: VariableDeclarationKind.Const,
    isExported: true,
    docs,
    declarations: [{ name, initializer }],
  };
}

function arrow(values: readonly Expression[], type: string, file: OutputFile): string {
  const scope = new Frame(file, values).scope("base");
  const codes = values.map((value) => emit(value, scope)).join(", ");
  const base = baseParameter(values, `() => ${type}`);
  const model = /\bm\./.test(codes) ? "m" : "_m";
  return `(${signature([[model, "Context"], ...base])}): ${type} => ${values.length > 1 ? `[${codes}]` : codes}`;
}

export function paramConstant(param: ParamDeclaration, file: OutputFile): Statement {
  const range = param.range
    ? `, range: ${arrow([param.range.low, param.range.high], "readonly [number, number]", file)}`
    : "";
  return exportedConstant(
    file.names.exported(param),
    file.docs(param),
    `{ value: ${arrow([param.value], file.type(param.type), file)}${range} }`,
  );
}

export function weightingConstant(weighting: WeightingDeclaration, file: OutputFile): Statement {
  const settings = weighting.settings.map(
    ({ param, value }) => `${file.names.key(param)}: ${arrow([value], file.type(param.type), file)}`,
  );
  const initializer = `{ name: ${quote(weighting.name)}, settings: { ${settings.join(", ")} } }`;
  return exportedConstant(file.names.exported(weighting), file.docs(weighting), initializer);
}

export function enumType(declaration: EnumDeclaration, file: OutputFile): Statement {
  const type = isBuiltIn(declaration)
    ? `rt.${declaration.name}`
    : declaration.members.map(quote).join(" | ") || "never";
  return {
    kind: StructureKind.TypeAlias,
    isExported: true,
    docs: file.docs(declaration),
    name: file.names.exported(declaration),
    type,
  };
}

export function functionOf(declaration: FunctionDeclaration, file: OutputFile): Statement {
  const { body } = declaration;
  const [values, lets] = body.kind === "expression" ? [[body.value], body.lets] : [[], []];
  const scope = new Frame(file, values, lets).scope("base");
  const parameters = parametersOf(declaration.parameters, scope);
  const returns = file.type(declaration.returns);
  const base = baseParameter(
    [...values, ...lets.map(({ value }) => value)],
    `(${signature(parameters)}) => ${returns}`,
  );
  const statements =
    body.kind === "expression"
      ? returning(body.value, scope)
      : [
          `return ${file.extern(body.path, declaration.name)}(${parameters.map(([name]) => name).join(", ")});`,
        ];
  return exportedFunction(
    file.docs(declaration),
    method(file.names.exported(declaration), [MODEL, ...parameters, ...base], returns, statements),
  );
}

/** A standard operator is the runtime's. Any other is its fields, the object that identifies it, and its meaning. */
export function operatorStatements(operator: OperatorDeclaration, file: OutputFile): Statement[] {
  const name = file.names.exported(operator);
  const docs = file.docs(operator);
  if (!operator.means)
    return [{ kind: StructureKind.TypeAlias, isExported: true, docs, name, type: file.nodeType(operator) }];

  const { locals, value } = operator.means;
  const keys = operator.fields.map((field) => propertyKey(field.name));
  const scope = new Frame(file, [value]).scope("fields");
  locals.forEach((local, i) => scope.bind(local, `fields.${keys[i]}`));
  const inputs = keys.filter((_, i) => operator.fields[i]?.type.kind === "rel");
  return [
    {
      kind: StructureKind.TypeAlias,
      isExported: true,
      docs,
      name,
      type: `{\n${operator.fields.map(({ type }, i) => `readonly ${keys[i]}: ${file.type(type)};`).join("\n")}\n}`,
    },
    exportedConstant(
      name,
      [],
      `new rt.ExtensionType<${name}>(${quote(operator.name)}, [${inputs.map(quote).join(", ")}])`,
    ),
    exportedFunction(
      [`What ${operator.name} means.`],
      method(
        file.names.exported(operator, "means"),
        [MODEL, ["fields", name]],
        "rt.Rel",
        returning(value, scope),
      ),
    ),
  ];
}
