import { fieldsOf, listOf, presentOf } from "../check/types.js";
import type {
  AliasDeclaration,
  EnumDeclaration,
  FunctionDeclaration,
  ParamDeclaration,
  PropertyDeclaration,
  WeightingDeclaration,
} from "../ir/declarations.js";
import type { Expression } from "../ir/expressions.js";
import type { Type } from "../ir/types.js";
import { emit, functionBody } from "./expressions.js";
import { dimensionCode, isBuiltIn, isRecordAlias, Kind, type OutputFile, type Statement } from "./file.js";
import { fold } from "./folding.js";
import { Frame } from "./scope.js";
import { arrowCode, exportedConstant, exportedType } from "./structures.js";
import { objectCode, propertyKey, quote, unionCode } from "./text.js";

// The declarations that are neither functions, rules, estimates nor costs.

function formula(value: Expression, file: OutputFile): string {
  return arrowCode(["m", "base"], functionBody(value, new Frame(file, [value]).scope("base")));
}

/** How the runtime is told the type of a value that it reads from users' text. */
function typeCode(type: Type): string {
  const detail =
    type.kind === "enum"
      ? `, members: ${JSON.stringify(type.declaration.members)}`
      : type.kind === "number"
        ? `, dimension: ${dimensionCode(type)}`
        : type.kind === "list"
          ? `, element: ${typeCode(type.element)}`
          : "";
  return `{ kind: ${quote(type.kind)}${detail} }`;
}

/** What reads a statistic's field. Its default is in the model's method. */
export function statisticConstants(declaration: FunctionDeclaration, file: OutputFile): Statement[] {
  const { statistic, overrides, returns } = declaration;
  if (!statistic || overrides) return [];
  const type = presentOf(returns);
  const code = `new rt.Statistic<${file.type(type)}>(${quote(statistic.owner)}, ${quote(statistic.field)}, ${typeCode(type)})`;
  return [exportedConstant(file.names.exported(declaration), file.docs(declaration), undefined, code)];
}

export function paramConstant(param: ParamDeclaration, file: OutputFile): Statement {
  const { type, value, range, span } = param;
  const settings = Object.entries(param.settings).map(([engine, name]) => [engine, JSON.stringify(name)]);
  const fields = {
    ...file.names.labels(param),
    place: file.place(param.module, param.nameSpan),
    type: typeCode(type),
    value: formula(value, file),
    range:
      range && formula({ kind: "list", elements: [range.low, range.high], type: listOf(type), span }, file),
    settings: settings.length > 0 ? objectCode(Object.fromEntries(settings)) : undefined,
  };
  return exportedConstant(
    file.names.exported(param),
    file.docs(param),
    `rt.Param<Context, ${file.type(type)}>`,
    objectCode(fields),
  );
}

export function propertyConstant(property: PropertyDeclaration, file: OutputFile): Statement {
  const { name, module, nameSpan, type, byDefault, satisfies } = property;
  const scope = new Frame(file, satisfies ? [satisfies.value] : []).scope();
  const sides = satisfies ? [scope.name(satisfies.have), scope.name(satisfies.want)] : [];
  const fields = {
    name: quote(name),
    place: file.place(module, nameSpan),
    byDefault: emit(byDefault, new Frame(file, [byDefault]).scope()),
    satisfies: satisfies && arrowCode(["m", ...sides], functionBody(satisfies.value, scope)),
    defaultAsksNothing: defaultAsksNothing(property) ? "true" : undefined,
  };
  const code = `rt.declareProperty<Context, ${file.type(type)}>(${objectCode(fields)})`;
  return exportedConstant(file.names.exported(property), file.docs(property), undefined, code);
}

/** Whether it is a Bool that an operator only ever asks for, as `have or not want` says. */
export function defaultAsksNothing({ byDefault, satisfies }: PropertyDeclaration): boolean {
  if (byDefault.kind !== "bool" || !satisfies) return false;
  const holds = (have: boolean): unknown =>
    fold(satisfies.value, (e) => (e.kind === "local" ? (e.local === satisfies.have) === have : undefined));
  return holds(!byDefault.value) === true && holds(byDefault.value) === false;
}

export function weightingConstant(weighting: WeightingDeclaration, file: OutputFile): Statement {
  const settings = weighting.settings.map(
    ({ param, value }) => `${file.names.key(param)}: ${formula(value, file)}`,
  );
  const initializer = `{ name: ${quote(weighting.name)}, settings: { ${settings.join(", ")} } }`;
  return exportedConstant(
    file.names.exported(weighting),
    file.docs(weighting),
    "rt.Weighting<Context>",
    initializer,
  );
}

export function enumType(declaration: EnumDeclaration, file: OutputFile): Statement {
  const type = isBuiltIn(declaration) ? `rt.${declaration.name}` : unionCode(declaration.members);
  return exportedType(file.names.exported(declaration), file.docs(declaration), type);
}

/** Only a record is worth its name. */
export function aliasInterface(alias: AliasDeclaration, file: OutputFile): Statement[] {
  if (!isRecordAlias(alias)) return [];
  const properties = fieldsOf(alias.type).map(({ name, type }) => ({
    name: propertyKey(name),
    type: file.type(type),
    isReadonly: true,
  }));
  return [
    {
      kind: Kind.Interface,
      isExported: true,
      docs: file.docs(alias),
      name: file.names.exported(alias),
      properties,
    },
  ];
}
