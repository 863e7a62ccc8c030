import { CostcError } from "../errors.js";
import { LinkedModel } from "../model/link.js";
import type { Rule } from "../model/rules.js";
import type { ModelInfo, Variant } from "../planner.js";
import type { RuleObserver } from "../rewrite/history.js";
import { type PhaseRules, phasesOf } from "../rewrite/rewriter.js";
import { RelationShortlists, ScalarShortlists } from "../rewrite/shortlist.js";

/** Each name that is forced doubles the goals. */
const MOST_FORCED = 4;

/** A model without the rules that a variant disables. */
export interface ChosenRules {
  readonly linked: LinkedModel;
  readonly phases: readonly PhaseRules[];
}

/** Checks a variant's `force` and `disable`, and links the model anew for each set of disabled rules. */
export function ruleChooser(all: LinkedModel, info: ModelInfo): (variant?: Variant) => ChosenRules {
  const chosen = (linked: LinkedModel): ChosenRules => ({ linked, phases: phasesOf(linked) });
  const whole = chosen(all);
  const known = new Map<string, ChosenRules>([["", whole]]);
  return (variant) => {
    if (!variant?.force && !variant?.disable) return whole;
    const { force = [], disable = [] } = variant;
    for (const name of [...force, ...disable]) {
      const rule = info.rules.find((each) => each.name === name);
      if (!rule)
        throw new CostcError(`the model \`${info.name}\` has no rule or physical operator \`${name}\``);
      if (!force.includes(name)) continue;
      if (disable.includes(name)) throw new CostcError(`${name} is both forced and disabled`);
      if (rule.kind === "rewrite")
        throw new CostcError(`${name} is a rewrite, which fires wherever it applies, and cannot be forced`);
    }
    if (force.length > MOST_FORCED)
      throw new CostcError(`at most ${MOST_FORCED} names can be forced at once`);
    const key = disable.toSorted().join();
    if (!known.has(key)) known.set(key, chosen(new LinkedModel(all.definition, disable)));
    return known.get(key) as ChosenRules;
  };
}

/** What `verify` may add to the variant of `Planner.rewrite`. */
export interface RewriteOptions extends Variant {
  /** Only these rewrites, which within a phase are tried in this order and not by name. */
  readonly rewrites?: readonly string[] | undefined;
  readonly observer?: RuleObserver | undefined;
}

export function inOrder(phases: readonly PhaseRules[], names: readonly string[]): PhaseRules[] {
  const ordered = <R extends Rule>(rules: readonly R[]): R[] => {
    const byName = new Map(rules.map((rule) => [rule.name, rule]));
    return names.flatMap((name) => byName.get(name) ?? []);
  };
  return phases.map((phase) => ({
    ...phase,
    relational: new RelationShortlists(ordered(phase.relational.all)),
    scalar: new ScalarShortlists(ordered(phase.scalar.all)),
  }));
}
