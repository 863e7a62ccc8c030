import { nearest } from "../../runtime/suggest.js";
import { CostcError, type ErrorDetails } from "../../runtime/errors.js";
import type { ModelInfo, RuleInfo } from "../../runtime/planner.js";

export const KIND_OF_RULE: Readonly<Record<RuleInfo["kind"], string>> = {
  rewrite: "a rewrite",
  explore: "an explore rule",
  physical: "a physical operator",
  enforcer: "an enforcer",
};

export const isOperatorRule = ({ kind }: RuleInfo): boolean => kind === "physical" || kind === "enforcer";

/** The rule or operator that a user names at `where`. */
export function ruleNamed(model: ModelInfo, name: string, where: ErrorDetails = {}): RuleInfo {
  const found = model.rules.find((rule) => rule.name === name);
  if (found) return found;
  const meant = nearest(
    name,
    model.rules.map((rule) => rule.name),
  );
  const operators = model.rules.filter(isOperatorRule).map((rule) => rule.name);
  throw new CostcError(`the model \`${model.name}\` has no rule or physical operator \`${name}\``, {
    ...where,
    help: meant ? `did you mean \`${meant}\`?` : `its operators are ${operators.join(", ")}`,
  });
}
