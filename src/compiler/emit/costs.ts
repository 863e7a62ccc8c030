import type { ComponentDeclaration, CostDeclaration, ObjectiveDeclaration } from "../ir/declarations.js";
import type { Expression } from "../ir/expressions.js";
import { block, declareLets, emit, returning } from "./expressions.js";
import type { OutputFile, Statement } from "./file.js";
import { noteOf } from "./formulas.js";
import { bindMatch } from "./match-class.js";
import { Frame, type Scope } from "./scope.js";
import { exportedClass, type Method, method, MODEL, type Parameter } from "./structures.js";
import { quote } from "./text.js";
import { usesBase } from "./walk.js";

function componentsType(components: Iterable<ComponentDeclaration>, file: OutputFile): string {
  return `{ ${[...components].map((component) => `${file.names.key(component)}: number`).join("; ")} }`;
}

export function costClass(cost: CostDeclaration, file: OutputFile): Statement {
  const methods = [ownMethod(cost, file), ...(cost.inputs ? [inputsMethod(cost, cost.inputs, file)] : [])];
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
      statements
        .join("\n")
        .replace(/"(?:[^"\\]|\\.)*"/g, "")
        .matchAll(/(?<![\w$.])match\.([\p{ID_Continue}$]+)/gu),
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

/** It writes its components into `cost`, where an override finds them as its `base`. */
function ownMethod(cost: CostDeclaration, file: OutputFile): Method {
  const terms = cost.lets.filter(({ local }) => local.type.kind === "number");
  const reads = terms.map(({ local }): Expression => ({
    kind: "local",
    local,
    type: local.type,
    span: local.span,
  }));
  const scope = scopeOf(
    cost,
    [...cost.assignments.map(({ value }) => value), ...reads, ...terms.map(({ value }) => value)],
    file,
  );
  const statements: string[] = [];
  const results = cost.assignments.map(({ component, value }) => {
    const key = file.names.key(component);
    const base = (): string => `cost.${key}`;
    scope.frame.base = base;
    statements.push(...declareLets(value, scope));
    const code = emit(value, scope);
    const variable = scope.names.take(component.name);
    statements.push(`const ${variable} = ${code};`);
    return { component, value, key, variable, base };
  });
  const inner = scope.child();
  const notes = [
    ...terms.flatMap(({ local, value }, i) => [
      ...declareLets(reads[i] as Expression, inner),
      `m.notes.add(${noteOf("match.self", local.name, local.type, inner.codeOf(local), value, inner)});`,
    ]),
    ...results.map(({ component, value, variable, base }) => {
      scope.frame.base = base;
      return `m.notes.add(${noteOf("match.self", component.name, component.type, variable, value, inner)});`;
    }),
  ];
  if (notes.length > 0) statements.push(...block("m.notes", notes));
  statements.push(...results.map(({ key, variable }) => `cost.${key} = ${variable};`));
  const components =
    results.length > 0
      ? componentsType(
          results.map(({ component }) => component),
          file,
        )
      : "object";
  return method(
    "own",
    [MODEL, matchParameter(cost, statements, file), ["cost", components]],
    "void",
    statements,
  );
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
