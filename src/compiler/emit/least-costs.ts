import type { CostDeclaration } from "../ir/declarations.js";
import type { Expression } from "../ir/expressions.js";
import { fieldNamesOf } from "../ir/tree.js";
import { emit, prepare, returning } from "./expressions.js";
import type { OutputFile } from "./file.js";
import { Frame, type Scope } from "./scope.js";
import { GOAL, type Method, method, MODEL, type Parameter } from "./structures.js";

const JOIN: readonly Parameter[] = [MODEL, ["self", "rt.Rel"], ["node", "rt.Join<rt.Rel>"]];

/** A cost's `atLeast`. The search asks it of every join, before any match is made. */
export function leastMethods({ target, least }: CostDeclaration, file: OutputFile): Method[] {
  if (!least || target.kind !== "physical") return [];
  const { assignments, inputs } = least;
  const bodyOf = (values: readonly Expression[], statementsOf: (scope: Scope) => string[]): string[] => {
    const frame = new Frame(file, values);
    frame.inputs = target.inputs;
    frame.inputTerms = ["leftCost", "rightCost"];
    const scope = frame.scope("self", "node", "cost", ...frame.inputTerms);
    scope.bind(target.self, "self");
    const fields = [...fieldNamesOf(target.pattern)].flatMap(([local, field]) =>
      frame.usesOf(local) > 0
        ? `const ${scope.name(local)} = node.${field === "kind" ? "joinKind" : field};`
        : [],
    );
    return [...fields, ...statementsOf(scope)];
  };
  const methods: Method[] = [];
  if (assignments.length > 0) {
    const body = bodyOf(
      assignments.map(({ value }) => value),
      (scope) =>
        assignments.flatMap(({ component, value }) => [
          ...prepare(value, scope),
          `cost.${file.names.key(component)} = ${emit(value, scope)};`,
        ]),
    );
    methods.push(method("leastOwn", [...JOIN, ["cost", "Cost"], GOAL], "void", body));
  }
  if (inputs) {
    const sides: Parameter[] = [
      ["leftCost", "number"],
      ["rightCost", "number"],
    ];
    const body = bodyOf([inputs], (scope) => returning(inputs, scope));
    methods.push(method("leastInputs", [...JOIN, ...sides, GOAL], "number", body));
  }
  return methods;
}
