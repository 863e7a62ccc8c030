import { fieldsOf } from "../check/types.js";
import type {
  ComponentDeclaration,
  CostDeclaration,
  Module,
  ObjectiveDeclaration,
} from "../ir/declarations.js";
import type { Expression } from "../ir/expressions.js";
import type { Type } from "../ir/types.js";
import { inputsOf as inputNames, isWhole } from "../ir/tree.js";
import { emit, functionBody, prepare, returning } from "./expressions.js";
import { dimensionCode, modulesInSight, type OutputFile, type Statement } from "./file.js";
import { inputsOf, noteOf } from "./formulas.js";
import { leastMethods } from "./least-costs.js";
import { matchReader } from "./match-class.js";
import { settleParts } from "./parts.js";
import { Frame, type Scope } from "./scope.js";
import {
  arrowCode,
  constants,
  exportedClass,
  exportedConstant,
  GOAL,
  memberCode,
  type Method,
  method,
  MODEL,
  type Parameter,
} from "./structures.js";
import { listCode, objectCode, propertyKey, quote, unionCode } from "./text.js";

/** It leaves every component at 0, and names no term. */
export function isFree({ assignments, lets, inputs, least }: CostDeclaration): boolean {
  return (
    assignments.length === 0 && !inputs && !least && !lets.some(({ local }) => local.type.kind === "number")
  );
}

function writesCost({ assignments, least }: CostDeclaration): boolean {
  return assignments.length + (least?.assignments.length ?? 0) > 0;
}

function componentsInSight(module: Module): ComponentDeclaration[] {
  return [...modulesInSight(module)].flatMap(({ declarations }) =>
    declarations.filter((each) => each.kind === "component"),
  );
}

/** The type `Cost`, if the module has formulas over it. */
export function costType(module: Module, file: OutputFile): Statement[] {
  const isUsed = module.declarations.some(
    (each) => each.kind === "objective" || (each.kind === "cost" && writesCost(each)),
  );
  const keys = isUsed ? componentsInSight(module).map((component) => file.names.key(component)) : undefined;
  return keys ? [`\ntype Cost = Record<${unionCode(keys)}, number>;`] : [];
}

export function costClass(declared: CostDeclaration, file: OutputFile): Statement {
  const { target, assignments, inputs } = declared;
  const cost = { ...declared, assignments: assignments.filter((each) => !isWhole(each)) };
  const whole = { ...declared, assignments: assignments.filter(isWhole) };
  const explain = explainMethod(cost, file);
  return exportedClass(file.names.exported(declared), file.docs(declared), {
    implements: [
      `rt.CostFormula<Context, ${file.typeName(target, "match")}${writesCost(declared) ? ", Cost" : ""}>`,
    ],
    properties: constants({ operator: quote(target.name), isOverride: cost.isOverride ? "true" : undefined }),
    methods: [
      ...(cost.assignments.length > 0 ? [ownMethod(cost, file)] : []),
      ...(whole.assignments.length > 0 ? [wholeMethod(whole, file)] : []),
      ...(inputs ? [inputsMethod(cost, inputs, file)] : []),
      ...leastMethods(declared, file),
      ...(explain ? [explain] : []),
    ],
  });
}

/** A method that reads a match, and then has the further parameters. */
function costMethod(
  {
    name,
    further,
    returns,
  }: { readonly name: string; readonly further: readonly Parameter[]; readonly returns: string },
  cost: CostDeclaration,
  body: readonly Expression[],
  file: OutputFile,
  statementsOf: (scope: Scope) => string[],
): Method {
  const scope = new Frame(file, body, cost.lets).scope("match", "cost", "costs", "base");
  const match = matchReader(cost.target, scope, cost.lets);
  const statements = statementsOf(scope);
  const [parameter, unpacking] = match(statements);
  return method(name, [MODEL, [parameter, file.typeName(cost.target, "match")], ...further, GOAL], returns, [
    ...unpacking,
    ...statements,
  ]);
}

const OWN = { name: "own", further: [["cost", "Cost"]], returns: "void" } as const;
const EXPLAIN = { name: "explain", further: [...OWN.further, ["base", "Cost"]], returns: "void" } as const;
const INPUTS = {
  name: "inputs",
  further: [
    ["costs", "readonly rt.Cost[]"],
    ["base", "rt.Cost"],
  ],
  returns: "rt.Cost",
} as const;

/** It writes its components into `cost`, where an override finds them as its `base`. */
function ownMethod(cost: CostDeclaration, file: OutputFile): Method {
  const values = cost.assignments.map(({ value }) => value);
  const fieldOf = (component: ComponentDeclaration): string => `cost.${file.names.key(component)}`;
  return costMethod(OWN, cost, values, file, (scope) => {
    const formulas = cost.assignments.flatMap(({ component, value }) => {
      scope.frame.base = (): string => fieldOf(component);
      return [...prepare(value, scope), `${fieldOf(component)} = ${emit(value, scope)};`];
    });
    const isSet = (component: ComponentDeclaration): boolean =>
      cost.isOverride || cost.assignments.some((each) => each.component === component);
    const { statements, settlements } = settleParts(
      cost,
      (each) => (isSet(each) ? fieldOf(each) : undefined),
      scope.names,
    );
    return [
      ...formulas,
      ...statements,
      ...settlements.map(([component, code]) => `${fieldOf(component)} = ${code};`),
    ];
  });
}

const WHOLE = {
  name: "whole",
  further: [["costs", "readonly Cost[]"], ...OWN.further],
  returns: "void",
} as const;

function wholeMethod(cost: CostDeclaration, file: OutputFile): Method {
  const values = cost.assignments.map(({ value }) => value);
  return costMethod(WHOLE, cost, values, file, (scope) => {
    scope.frame.inputs = inputNames(cost.target);
    return cost.assignments.flatMap(({ component, value }) => {
      const field = `cost.${file.names.key(component)}`;
      scope.frame.base = (): string => field;
      return [...prepare(value, scope), `${field} = ${emit(value, scope)};`];
    });
  });
}

/** The formulas with their numbers, and the named terms. It runs only for a listener. */
function explainMethod(cost: CostDeclaration, file: OutputFile): Method | undefined {
  const terms = cost.lets.filter(({ local }) => local.type.kind === "number");
  const reads = terms.map(({ local }): Expression => ({
    kind: "local",
    local,
    type: local.type,
    span: local.span,
  }));
  const partsOf = (value: Expression): Expression[] => inputsOf(value).filter((input) => input !== value);
  const parts = [...terms, ...cost.assignments].flatMap(({ value }) => partsOf(value));
  if (terms.length + cost.assignments.length === 0) return undefined;
  return costMethod(EXPLAIN, cost, [...reads, ...parts], file, (scope) => {
    const note = (name: string, type: Type, result: string, value: Expression): string[] => [
      ...partsOf(value).flatMap((part) => prepare(part, scope)),
      `m.notes?.add(${noteOf(scope.codeOf(cost.target.self), name, type, result, value, scope)});`,
    ];
    return [
      ...terms.flatMap(({ local, value }, i) => [
        ...prepare(reads[i] as Expression, scope),
        ...note(local.name, local.type, scope.codeOf(local), value),
      ]),
      ...cost.assignments.flatMap(({ component, value }) => {
        const key = file.names.key(component);
        scope.frame.base = (): string => `base.${key}`;
        return note(component.name, component.type, `cost.${key}`, value);
      }),
    ];
  });
}

function inputsMethod(cost: CostDeclaration, inputs: Expression, file: OutputFile): Method {
  return costMethod(INPUTS, cost, [inputs], file, (scope) => {
    scope.frame.inputs = inputNames(cost.target);
    scope.frame.base = (): string => "base";
    return returning(inputs, scope);
  });
}

export function objectiveConstant(objective: ObjectiveDeclaration, file: OutputFile): Statement {
  const { form } = objective;
  const constant = (type: string, code: string): Statement =>
    exportedConstant(file.names.exported(objective), file.docs(objective), `rt.${type}<Context, Cost>`, code);
  if (form.kind === "prefer") {
    const scope = new Frame(file, [form.value]).scope();
    const sides = [form.a, form.b].map((local) => {
      const name = scope.name(local);
      scope.bind(local, recordOf(name, local.type, objective.module, file));
      return name;
    });
    return constant(
      "Prefer",
      objectCode({}, memberCode("prefers", ["m", ...sides], returning(form.value, scope))),
    );
  }
  const terms = form.terms.map((term) => {
    const scope = new Frame(file, [term]).scope("cost", "base");
    scope.frame.base = (): string => "base";
    for (const [local, component] of form.components) scope.bind(local, `cost.${file.names.key(component)}`);
    return arrowCode(["m", "cost", "base"], functionBody(term, scope));
  });
  const dimensions = listCode(form.terms.map(({ type }) => dimensionCode(type)));
  const tolerance =
    form.tolerance &&
    arrowCode(["m"], functionBody(form.tolerance, new Frame(file, [form.tolerance]).scope()));
  return constant("Minimize", objectCode({ dimensions, terms: listCode(terms), tolerance }));
}

/** A cost as the record that `prefer` sees. They differ only where a user's component hides a standard one. */
function recordOf(cost: string, type: Type, module: Module, file: OutputFile): string {
  const components = componentsInSight(module).sort(
    (a, b) => Number(a.module.standard) - Number(b.module.standard),
  );
  const keys = fieldsOf(type).map(({ name }) => {
    const component = components.find((each) => each.name === name) as ComponentDeclaration;
    return [propertyKey(name), file.names.key(component)] as const;
  });
  if (keys.every(([field, key]) => field === key)) return cost;
  return `({ ${keys.map(([field, key]) => `${field}: ${cost}.${key}`).join(", ")} })`;
}
