import type { ComponentDeclaration, CostDeclaration, ObjectiveDeclaration } from "../ir/declarations.js";
import type { Expression } from "../ir/expressions.js";
import { declareLets, emit, returning } from "./expressions.js";
import type { OutputFile, Statement } from "./file.js";
import { noteOf } from "./formulas.js";
import { bindMatch } from "./match-class.js";
import { Frame, type Scope } from "./scope.js";
import { exportedClass, type Method, method, MODEL, type Parameter } from "./structures.js";
import { bareCode, quote } from "./text.js";
import { usesBase } from "./walk.js";

function componentsType(components: Iterable<ComponentDeclaration>, file: OutputFile): string {
  return `{ ${[...components].map((component) => `${file.names.key(component)}: number`).join("; ")} }`;
}

export function costClass(cost: CostDeclaration, file: OutputFile): Statement {
  const methods = [
    ownMethod(cost, file),
    explainMethod(cost, file),
    ...(cost.inputs ? [inputsMethod(cost, cost.inputs, file)] : []),
  ];
  return exportedClass(file.names.exported(cost), file.docs(cost), { methods });
}

/** Only the names that it reads, so that it also fits a physical that overrides its own. */
function matchParameter(
  { target }: CostDeclaration,
  statements: readonly string[],
  file: OutputFile,
): Parameter {
  const read = new Set(
    Array.from(
      bareCode(statements).matchAll(/(?<![\w$.])match\.([\p{ID_Continue}$]+)/gu),
      ([, key]) => key as string,
    ),
  );
  return [
    "match",
    read.size > 0
      ? `Pick<${file.typeName(target, "match")}, ${[...read].map(quote).join(" | ")}>`
      : "rt.Match",
  ];
}

function scopeOf(cost: CostDeclaration, body: readonly Expression[], file: OutputFile): Scope {
  const scope = new Frame(file, body, cost.lets).scope("match", "cost", "costs", "base");
  bindMatch(cost.target, "match", scope);
  return scope;
}

function formulaMethod(
  name: string,
  cost: CostDeclaration,
  statements: readonly string[],
  file: OutputFile,
): Method {
  const components = cost.assignments.map(({ component }) => component);
  const type = components.length > 0 ? componentsType(components, file) : "object";
  return method(name, [MODEL, matchParameter(cost, statements, file), ["cost", type]], "void", statements);
}

/** It writes its components into `cost`, where an override finds them as its `base`. */
function ownMethod(cost: CostDeclaration, file: OutputFile): Method {
  const scope = scopeOf(
    cost,
    cost.assignments.map(({ value }) => value),
    file,
  );
  return formulaMethod(
    "own",
    cost,
    assignComponents(cost, scope, (component) => `cost.${file.names.key(component)}`),
    file,
  );
}

export function assignComponents(
  cost: CostDeclaration,
  scope: Scope,
  targetOf: (component: ComponentDeclaration) => string,
): string[] {
  return cost.assignments.flatMap(({ component, value }) => {
    const target = targetOf(component);
    scope.frame.base = (): string => target;
    return [...declareLets(value, scope), `${target} = ${emit(value, scope)};`];
  });
}

/** The same formulas with their numbers, and the named terms. It runs only for a listener. */
function explainMethod(cost: CostDeclaration, file: OutputFile): Method {
  const terms = cost.lets.filter(({ local }) => local.type.kind === "number");
  const formulas = [
    ...terms.map(({ local, value }) => {
      const result: Expression = { kind: "local", local, type: local.type, span: local.span };
      return { name: local.name, type: local.type, value, result, key: "" };
    }),
    ...cost.assignments.map(({ component, value }) => {
      return {
        name: component.name,
        type: component.type,
        value,
        result: value,
        key: file.names.key(component),
      };
    }),
  ];
  const scope = scopeOf(
    cost,
    formulas.flatMap(({ value, result }) => [value, result]),
    file,
  );
  const statements = formulas.flatMap(({ name, type, value, result, key }) => {
    scope.frame.base = (): string => `cost.${key}`;
    const lets = declareLets(result, scope);
    return [...lets, `m.notes?.add(${noteOf("match.self", name, type, emit(result, scope), value, scope)});`];
  });
  return formulaMethod("explain", cost, statements, file);
}

function inputsMethod(cost: CostDeclaration, inputs: Expression, file: OutputFile): Method {
  const scope = scopeOf(cost, [inputs], file);
  scope.frame.inputs = cost.target.kind === "physical" ? cost.target.inputs : [cost.target.input];
  const statements = returning(inputs, scope);
  const parameters: Parameter[] = [
    ["m", "Context & rt.Model"],
    matchParameter(cost, statements, file),
    ["costs", "readonly rt.CostVector[]"],
    ...baseParameter([inputs], "() => rt.CostVector"),
  ];
  return method("inputs", parameters, "rt.CostVector", statements);
}

/** An override takes `base` only if it reads it. */
export function baseParameter(body: readonly Expression[], type: string): Parameter[] {
  return body.some(usesBase) ? [["base", type]] : [];
}

export function objectiveClass(objective: ObjectiveDeclaration, file: OutputFile): Statement {
  const { form } = objective;
  const name = file.names.exported(objective);
  if (form.kind === "prefer") {
    const scope = new Frame(file, [form.value]).scope("base");
    const sides = [form.a, form.b].map((local): Parameter => [scope.name(local), file.type(local.type)]);
    const base = baseParameter([form.value], "(...costs: unknown[]) => boolean");
    return exportedClass(name, file.docs(objective), {
      methods: [method("prefers", [MODEL, ...sides, ...base], "boolean", returning(form.value, scope))],
    });
  }
  const scope = new Frame(file, form.terms).scope("cost", "base");
  for (const [local, component] of form.components) scope.bind(local, `cost.${file.names.key(component)}`);
  const parameters = [
    MODEL,
    ["cost", componentsType(form.components.values(), file)] as const,
    ...baseParameter(form.terms, "() => number"),
  ];
  const terms = form.terms.map((term) => emit(term, scope));
  return exportedClass(name, file.docs(objective), {
    methods: [
      method("first", parameters, "number", [`return ${terms[0]};`]),
      ...(terms[1] ? [method("second", parameters, "number", [`return ${terms[1]};`])] : []),
      method("terms", parameters, "readonly number[]", [`return [${terms.join(", ")}];`]),
    ],
  });
}
