import { toPlan } from "../algebra/convert.js";
import { CostcError } from "../errors.js";
import { same } from "../algebra/sameness.js";
import type { ChainOperator, LinkedModel, Physical } from "../model/link.js";
import type { Model } from "../model/model.js";
import type { Implementation, Match, Matches } from "../model/physicals.js";
import type { ScalarRule } from "../model/rules.js";
import type { Columns } from "../algebra/column.js";
import { ColumnSet } from "../algebra/column-set.js";
import { type LogicalPlan, mapScalars } from "../algebra/operators.js";
import type { Scalar } from "../algebra/scalar.js";
import type { Rel } from "../algebra/rel.js";
import { checkProduces } from "../rewrite/history.js";
import { wantedOfInput } from "../rewrite/needed.js";
import { mapOperands, sameScalar } from "../algebra/scalars/index.js";
import { Chains } from "../memo/chains.js";
import type { Wants } from "../properties/property.js";
import { GoalContext } from "../search/context.js";
import { Cover } from "../search/logical.js";

/** What one rule makes of one relation. */
type Firing = (model: Model, rel: Rel, all: readonly Rel[]) => readonly LogicalPlan[];

/** Every tree that one firing of the rule gives, for testing the rule alone. */
export function fire(
  linked: LinkedModel,
  model: Model,
  name: string,
  root: Rel,
  needed: Columns,
): LogicalPlan[] {
  const firing = firingOf(linked, name);
  const all: Rel[] = [];
  const place = (rel: Rel, wanted: ColumnSet): void => {
    rel.place(wanted);
    all.push(rel);
    rel.inputs.forEach((input, at) => place(input, wantedOfInput(rel, at)));
  };
  place(root, ColumnSet.of(needed));
  return all.flatMap((rel) => {
    model.planning.matched = rel;
    return firing(model, rel, all).map((result) =>
      toPlan(root, (part) => (part === rel ? result : undefined)),
    );
  });
}

function firingOf(linked: LinkedModel, name: string): Firing {
  const named = <R extends { readonly name: string }>(rules: readonly R[]): R | undefined =>
    rules.find((rule) => rule.name === name);
  const rewrite = named(linked.rewrites);
  if (rewrite) {
    return (model, rel) => {
      const result = rewrite.apply(model, rel, rel.node);
      if (!result || same(result, rel)) return [];
      checkProduces(rewrite, rel, result);
      return [toPlan(result)];
    };
  }
  const scalar = named(linked.scalarRewrites);
  if (scalar) return (model, rel) => fireOnScalars(model, scalar, rel);
  const explore = named(linked.explores.all);
  if (explore) {
    return (model, rel) => {
      const results: Rel[] = [];
      explore.apply(model, rel, rel.node, {
        nodesOf: (input, kind) => input.nodesOf(kind),
        add: (to) => results.push(to),
      });
      for (const result of results) checkProduces(explore, rel, result);
      return results.map((result) => toPlan(result));
    };
  }
  const physical = named(linked.binaryJoins) ?? named(linked.physicals.all) ?? named(linked.chains);
  if (physical) {
    let contexts: readonly Wants[] | undefined;
    return (model, rel, all) => {
      // The operator may apply only where something is wanted of it.
      for (const goal of (contexts ??= contextsIn(linked, model, all))) {
        const results = firePhysical(model, physical, rel, goal);
        if (results.length > 0) return results;
      }
      return [];
    };
  }
  if (named(linked.enforcers)) return (_, rel) => [toPlan(rel)];
  throw new CostcError(`the model \`${linked.definition.name}\` has no rule \`${name}\``);
}

function fireOnScalars(model: Model, rule: ScalarRule<Model>, rel: Rel): readonly LogicalPlan[] {
  const node = rel.node;
  const once = (start: Scalar): Scalar => {
    const scalar = mapOperands(start, once);
    const result = rule.apply(model, scalar);
    return result && !sameScalar(result, scalar) ? result : scalar;
  };
  const changed = mapScalars(node, once);
  return changed === node ? [] : [toPlan(rel.planning.rel(changed))];
}

function firePhysical(
  model: Model,
  operator: Physical | ChainOperator,
  rel: Rel,
  goal: Wants,
): readonly LogicalPlan[] {
  const results: LogicalPlan[] = [];
  matchAt(model, operator, rel, goal, (match, inputs) => {
    const open = inputs.map((group) => ({ group, expression: toPlan(group) }));
    results.push(new Cover(match, operator.details?.(match), open, open).expression);
  });
  return results;
}

function matchAt(
  model: Model,
  { rule }: Physical | ChainOperator,
  rel: Rel,
  goal: Wants,
  add: Matches["add"],
): void {
  const matches = { add, refuse(): void {} };
  if (!("link" in rule)) return rule.match(model, rel, rel.node, matches, goal);
  for (const chain of new Chains(model, rule).of(rel)) rule.match(model, rel, chain, matches, goal);
}

/** The plain context, and one for each value that some operator would require somewhere in the tree. */
function contextsIn(linked: LinkedModel, model: Model, all: readonly Rel[]): Wants[] {
  const plain = new GoalContext([]);
  const contexts = [plain];
  const collect =
    ({ properties = [] }: Implementation<Model>) =>
    (match: Match): void => {
      for (const { kind, property, value } of properties) {
        if (value && kind !== "provide" && linked.contextProperties.includes(property))
          contexts.push(new GoalContext([{ property, value: value(model, match, plain), existing: false }]));
      }
    };
  for (const rel of linked.contextProperties.length > 0 ? all : []) {
    for (const operator of [...linked.binaryJoins, ...linked.physicals.all, ...linked.chains])
      matchAt(model, operator, rel, plain, collect(operator.rule));
    for (const { rule } of linked.enforcers)
      rule.match(model, rel, rule.enforces.byDefault, { add: collect(rule), refuse(): void {} }, plain);
  }
  return contexts;
}
