import { toExpanded, toPlan, toRel } from "../algebra/convert.js";
import { outputs } from "../algebra/facts/columns.js";
import { inputsOf, type Query } from "../algebra/operators.js";
import { distinctColumns, withSummaries } from "../algebra/scalars/summary.js";
import { compareKeys } from "../lists/methods.js";
import { concat } from "../lists/short.js";
import type { ModelDefinition } from "../model/definition.js";
import { LinkedModel } from "../model/link.js";
import { type Param, assignedParams, paramsOf, resolveParams } from "../model/params.js";
import type { Rule } from "../model/rules.js";
import type { PhysicalNode, Plan } from "../physical.js";
import type { ModelInfo, ParamValue, Planner, RuleInfo, Variant } from "../planner.js";
import { History } from "../rewrite/history.js";
import { rewrite } from "../rewrite/rewriter.js";
import { inOrder, type RewriteOptions, ruleChooser } from "./choose-rules.js";
import { fire } from "./fire.js";
import { optimize, type Problem } from "./optimize.js";

/** The planner for a generated model, which knows the types of its nodes and the names of its params. */
export function createPlanner<Node extends PhysicalNode, Setting extends string>(
  definition: ModelDefinition,
): Planner<Node, Setting> {
  return plannerOf(new LinkedModel(definition)) as Planner<Node, Setting>;
}

function plannerOf(linked: LinkedModel): Planner {
  const params = paramsOf(linked);
  const info = infoOf(linked, params);
  const rulesOf = ruleChooser(linked, info);
  const operators = linked.operators.map(({ type }) => type);

  let defaults: Record<string, ParamValue> | undefined;
  const valuesOf = (variant: Variant = {}): Record<string, ParamValue> =>
    variant.engineSettings || variant.weightings?.length || Object.keys(variant.settings ?? {}).length > 0
      ? resolveParams(linked, params, variant)
      : (defaults ??= resolveParams(linked, params, {}));

  const byName = (values: Record<string, ParamValue>): Record<string, ParamValue> =>
    Object.fromEntries(params.map(({ name, key }) => [name, values[key] as ParamValue]));

  const pose = (query: Query, variant?: Variant): Problem => {
    const { linked: chosen, phases } = rulesOf(variant);
    const model = chosen.start(valuesOf(variant));
    model.planning.query = query;
    const root = toRel(model.planning, operators, query.root);
    const needed = distinctColumns(concat(outputs(query.output), outputs(query.order)));
    return { linked: chosen, phases, query, root, needed, model };
  };

  return {
    model: info,
    plan: (query, options = {}) => withSummaries(() => optimize(pose(query, options), options)) as Plan,
    price: (query, plan, keep, options = {}) =>
      withSummaries(() => optimize(pose(query, options), options, { plan, keep })),
    params(variant) {
      rulesOf(variant);
      return byName(valuesOf(variant));
    },
    declaredParams() {
      const declared = params.map((param) => ({ ...param, value: param.declared, range: undefined }));
      return byName(resolveParams(linked, declared, {}));
    },
    assignedParams: (variant) => assignedParams(linked, params, variant).map(({ name }) => name),
    objective(variant) {
      const { costs } = linked.start(valuesOf(variant));
      return (cost) =>
        costs.objective(
          Object.fromEntries(costs.components.list.map(({ name, key = name }) => [key, cost[name] ?? 0])),
        );
    },
    rewrite(query, options: RewriteOptions = {}) {
      const { model, phases, root, needed } = pose(query, options);
      const rules = options.rewrites ? inOrder(phases, options.rewrites) : phases;
      const history = new History(root, false, options.observer);
      return { ...query, root: toPlan(withSummaries(() => rewrite(model, rules, history, root, needed))) };
    },
    fire(rule, query, variant) {
      const { model, root, needed } = pose(query, variant);
      return fire(linked, model, rule, root, needed).map((result) => ({ ...query, root: result }));
    },
    expand: (query, variant) => ({ ...query, root: toExpanded(pose(query, variant).root) }),
    meaningOf(node, firstId) {
      const { model, root } = pose({ root: node, output: [], order: [] });
      model.planning.reserveColumns(firstId);
      return toPlan(root.meaning, (part) => inputsOf(node)[root.inputs.indexOf(part)]);
    },
    facts: (root) => pose({ root, output: [], order: [] }).root,
  };
}

function infoOf(linked: LinkedModel, params: readonly Param[]): ModelInfo {
  const listed = (kind: RuleInfo["kind"], ...lists: (readonly Rule[])[]): RuleInfo[] =>
    lists.flat().map(({ name, place }) => ({ name, kind, place }));
  const physicals = [...linked.binaryJoins, ...linked.chains, ...linked.physicals.all].map(
    ({ rule }) => rule,
  );
  // A user's param comes after the standard one that it hides.
  const visible = new Map(
    params.map(({ name, type, readBy, settings, place }) => [name, { name, type, readBy, settings, place }]),
  );
  return {
    name: linked.definition.name,
    params: [...visible.values()],
    operators: linked.operators.map(({ type }) => type),
    weightings: linked.weightings.map(({ name }) => name),
    statistics: linked.statistics,
    readsSamples: linked.definition.readsSamples ?? false,
    components: linked.costModel.components.list.map(({ name, dimension, partOf }) => ({
      name,
      dimension,
      partOf,
    })),
    objective: linked.costModel.dimensions,
    rules: [
      ...listed("rewrite", linked.rewrites, linked.scalarRewrites),
      ...listed("explore", linked.explores.all),
      ...listed(
        "physical",
        physicals.sort((a, b) => compareKeys(a.name, b.name)),
      ),
      ...listed(
        "enforcer",
        linked.enforcers.map(({ rule }) => rule),
      ),
    ],
  };
}
