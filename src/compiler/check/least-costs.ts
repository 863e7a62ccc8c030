import type * as syntax from "../../../grammar/syntax.js";
import type { CostDeclaration, LeastCost } from "../ir/declarations.js";
import type { Expression } from "../ir/expressions.js";
import { fieldNamesOf, isBinaryJoin } from "../ir/tree.js";
import type { Context } from "./context.js";
import { onlyOnce } from "./declaring.js";
import { expectType } from "./expect.js";
import { openScope } from "./expressions.js";
import { COST, ERROR } from "./types.js";

type Assignment = Extract<syntax.Clause, { readonly kind: "assign" }>;

export function isLeast({ name, parameters }: Assignment): boolean {
  return name.text === "atLeast" && parameters !== undefined;
}

/** A cost's `atLeast(component) = …` and `atLeast(inputs) = …`. They hold for every match, and so see no `let` or `for`. */
export function checkLeast(
  context: Context,
  target: CostDeclaration["target"],
  clauses: readonly Assignment[],
  checkInputs: (inputs: Expression) => void,
): LeastCost | undefined {
  const [first] = clauses;
  if (!first) return undefined;
  if (target.kind !== "physical" || !isBinaryJoin(target)) {
    context.error(first.name.span, "only a join of two inputs has `atLeast`");
    return undefined;
  }
  const scope = openScope(context, { readsWanted: true });
  for (const local of [target.self, ...fieldNamesOf(target.pattern).keys()]) scope.add(local);
  const isNew = onlyOnce(context, (text) => `\`atLeast(${text})\` is assigned twice`);
  const assignments: LeastCost["assignments"][number][] = [];
  let inputs: Expression | undefined;
  for (const { name, parameters = [], value, span } of clauses) {
    const [subject, other] = parameters;
    if (!subject || other) {
      context.error(name.span, "`atLeast` takes one component, or `inputs`");
      continue;
    }
    isNew(subject);
    const what = `\`atLeast(${subject.text})\``;
    if (subject.text === "inputs") {
      const reported = context.diagnostics.length;
      inputs = expectType(scope.child({ readsWanted: true, inputs: target.inputs }), value, COST, what);
      if (context.diagnostics.length === reported && !context.damaged) checkInputs(inputs);
      continue;
    }
    const component = context.resolve(subject, "component", ["component"], "component");
    const least = expectType(scope, value, component?.type ?? ERROR, what);
    if (component) assignments.push({ component, value: least, span });
  }
  return { assignments, inputs };
}
