import type { CostDeclaration } from "../ir/declarations.js";
import type { Expression, Local } from "../ir/expressions.js";
import { descendantsOf, inputsOf } from "../ir/tree.js";
import { listed } from "../../runtime/suggest.js";
import type { Context } from "./context.js";
import { checkLets, clausesOf, type Header, onlyOnce, type Syntax } from "./declaring.js";
import { expectType } from "./expect.js";
import { openScope } from "./expressions.js";
import { checkLeast, isLeast } from "./least-costs.js";
import { componentRecord } from "./objectives.js";
import { literalOf } from "./params.js";
import { COST, ERROR, isOpaque } from "./types.js";

const INPUTS_FORM = "`inputs` combines the inputs' costs with `+`, `max`, `if` and `n * cost`";

export function checkCost(
  context: Context,
  node: Syntax<"cost">,
  header: Header,
): CostDeclaration | undefined {
  const { name, isOverride } = node;
  const isLogical = context.names.find("value", name.text)?.kind === "operator";
  const help = isLogical
    ? `\`${name.text}\` is logical: costs belong to the physicals that implement it`
    : undefined;
  const target = context.resolve(name, "rule", ["physical", "enforcer"], "physical or enforcer", help);
  if (!target) return undefined;
  context.damaged ||= context.isExcused(name.text);
  if (isOverride && !context.damaged && !context.imported.some((other) => other.priced.has(target))) {
    context.error(name.span, `this file imports no cost of \`${name.text}\` to override`, {
      help: "remove `override`",
    });
  }
  context.priced.add(target);
  const readsWanted = target.kind === "enforcer" ? target.wanted : true;
  const scope = openScope(context, {
    readsWanted,
    base: isOverride ? "only an assignment replaces a value" : undefined,
  });
  for (const local of target.visible) scope.add(local);
  const clauses = clausesOf(context, node.body, "a cost", ["let", "assign"]);
  const lets = checkLets(scope, clauses);
  const isNew = onlyOnce(context, (text) => `\`${text}\` is assigned twice`);
  const assignments: CostDeclaration["assignments"][number][] = [];
  let inputs: Expression | undefined;
  for (const clause of clauses) {
    if (clause.kind !== "assign" || isLeast(clause)) continue;
    if (clause.parameters) context.error(clause.name.span, "a component has no parameters");
    isNew(clause.name);
    if (clause.name.text === "inputs") {
      const open = inputsOf(target);
      const inner = scope.child({
        readsWanted,
        inputs: open,
        base: isOverride ? { type: COST, parameters: [] } : undefined,
      });
      const reported = context.diagnostics.length;
      inputs = expectType(inner, clause.value, COST, "`inputs`");
      if (context.diagnostics.length === reported && !context.damaged)
        checkInputs(context, inputs, open, target.visible);
      continue;
    }
    const component = context.resolve(clause.name, "component", ["component"], "component");
    const type = component?.type ?? ERROR;
    const readsParts = /\.\s*cost\s*\./.test(context.textOf(clause.value));
    const inner = scope.child({
      readsWanted,
      base: isOverride ? { type, parameters: [] } : undefined,
      ...(readsParts && { inputs: inputsOf(target), inputCost: componentRecord(context) }),
    });
    const value = expectType(inner, clause.value, type, `\`${clause.name.text}\``);
    const overlap = assignments.find(
      (each) => each.component === component?.partOf || (component && each.component.partOf === component),
    );
    if (component && overlap) {
      const { name: whole, parts } = component.partOf ?? component;
      context.error(
        clause.name.span,
        `\`${whole}\` is the sum of ${listed(parts.map((part) => part.name))}`,
        {
          help: "assign either it or its parts",
        },
      );
    }
    if (component) assignments.push({ component, value, span: clause.span });
  }
  const bounds = clauses.filter((clause) => clause.kind === "assign").filter(isLeast);
  const least = checkLeast(context, target, bounds, (value) => checkInputs(context, value, [], []));
  return { kind: "cost", ...header, isOverride, target, lets, assignments, inputs, least };
}

/** The total must never fall as an input's cost rises: the best plan is then made of the best parts. */
function checkInputs(
  context: Context,
  whole: Expression,
  inputs: readonly Local[],
  visible: readonly Local[],
): void {
  let isSound = true;
  const refuse = (part: Expression, message: string, help?: string): readonly Local[] => {
    if (isSound && part.kind !== "error") context.error(part.span, message, { help });
    isSound = false;
    return [];
  };
  const requirePlain = (part: Expression): void => {
    const cost = descendantsOf([part]).find(({ type }) => isOpaque(type, "Cost"));
    if (cost) refuse(cost, INPUTS_FORM);
  };
  /** The inputs that it counts, whichever way its conditions go. */
  const counted = (part: Expression): readonly Local[] => {
    if (part.kind === "inputCost") return [part.input];
    if (part.kind === "base") return inputs;
    if (part.kind === "math") return part.arguments.flatMap(counted);
    if (part.kind === "if") {
      requirePlain(part.condition);
      const otherwise = counted(part.whenFalse);
      return counted(part.whenTrue).filter((input) => otherwise.includes(input));
    }
    if (part.kind === "binary" && part.operator === "+")
      return [...counted(part.left), ...counted(part.right)];
    if (part.kind !== "binary" || part.operator !== "*") return refuse(part, INPUTS_FORM);
    const [times, cost] = isOpaque(part.left.type, "Cost")
      ? [part.right, part.left]
      : [part.left, part.right];
    requirePlain(times);
    if ((literalOf(times) ?? 1) < 0) refuse(times, "what multiplies an input's cost cannot be negative");
    return counted(cost);
  };
  const named = counted(whole);
  const missing = inputs.filter((input) => !named.includes(input));
  if (missing.length === 0) return;
  const help = missing.every((input) => visible.includes(input))
    ? undefined
    : "name each input in the physical's pattern";
  refuse(
    whole,
    `\`inputs\` must count every input in every case, but leaves out ${listed(missing.map(({ name }) => name))}`,
    help,
  );
}
