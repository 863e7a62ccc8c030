import type { Columns } from "../algebra/column.js";
import { relationsOf } from "../algebra/describe.js";
import type { Query } from "../algebra/operators.js";
import type { Planning, Rel } from "../algebra/rel.js";
import { CostcError } from "../errors.js";
import { JoinsToFollow } from "../joins/follow.js";
import { distinct } from "../lists/sets.js";
import { concat } from "../lists/short.js";
import { Explorer } from "../memo/explore.js";
import { Group } from "../memo/group.js";
import { Memo } from "../memo/memo.js";
import { signatureOf } from "../memo/signature.js";
import type { LinkedModel } from "../model/link.js";
import type { Model } from "../model/model.js";
import type { PhysicalNode, Plan } from "../physical.js";
import type { PlanOptions } from "../planner.js";
import { distribution, GATHERED } from "../properties/distribution.js";
import { order } from "../properties/order.js";
import { History, type RuleObserver } from "../rewrite/history.js";
import { rewrite } from "../rewrite/rewriter.js";
import { refuseUnsupported } from "../rewrite/unsupported.js";
import type { Wanted } from "../search/context.js";
import { extractPlan } from "../search/extract.js";
import { Forcing } from "../search/force.js";
import type { Goal } from "../search/goal.js";
import { noPlan } from "../search/no-plan.js";
import { Search } from "../search/search.js";
import type { ChosenRules } from "./choose-rules.js";

/** Under a second of search: enough for a clique of 12 tables or a star of 16, and not for one table more. */
const DEFAULT_BUDGET = 500_000;

/** A query, brought into a model's planning. */
export interface Problem extends ChosenRules {
  readonly query: Query;
  readonly root: Rel;
  readonly needed: Columns;
  readonly model: Model;
}

/** Another variant's plan, and how much of it to keep. */
export interface Guide {
  readonly plan: Plan;
  readonly keep: "operators" | "joinTree";
}

/** Watches one planning, for the tools that explain it. */
export interface Observer extends RuleObserver {
  starts?(linked: LinkedModel, model: Model): void;
  /** `root` is the goal that the plan won. */
  searched?(search: Search, memo: Memo, root: Goal): void;
}

export interface ObservedOptions extends PlanOptions {
  readonly observer?: Observer;
}

/** Rewrite, fill the memo, explore, search. `undefined` only for a guide that cannot be followed. */
export function optimize(problem: Problem, options: ObservedOptions, guide?: Guide): Plan | undefined {
  const { linked, phases, query, model, needed } = problem;
  const { definition } = linked;
  const lost = needed.find((column) => !problem.root.columns.includes(column));
  if (lost) {
    throw new CostcError(`nothing in the query produces its column \`${lost.name}\``, {
      help: "one object stands for a column throughout a query; `toJson` and `fromJson` keep it so",
    });
  }
  options.observer?.starts?.(linked, model);
  const history = new History(problem.root, options.trace ?? false, options.observer);
  const rewritten = rewrite(model, phases, history, problem.root, needed);
  refuseUnsupported(definition.unsupported ?? [], definition.name, rewritten);
  const rewrites = history.fired.length;

  if (options.cardinalities ?? options.counts?.size) model.planning.trueRows = trueRowsOf(options);
  const follow = guide && new JoinsToFollow(guide.plan.query.root);
  const memo = new Memo(model, {
    reordersJoins: definition.reordersJoins,
    estimatesFromFirst: definition.estimatesFromFirst ?? false,
    // Properties that formulas read multiply the goals that a pair serves.
    budget: options.budget ?? DEFAULT_BUDGET >> Math.min(2, linked.contextProperties.length),
    follow,
  });
  const root = memo.insertRoot(rewritten, needed);
  if (guide?.keep === "joinTree" && memo.strayed) return undefined;
  if (linked.explores.all.length > 0 && options.explore !== false) {
    new Explorer(model, memo, linked.explores, history).run();
  }

  const search = new Search(linked, model, options.prune ?? true);
  const free = search.goals.request(root, wantedOf(linked, query)) as Goal;
  const best = guide?.keep === "operators" ? search.guided.following(free, guide.plan.root) : free;
  if (!search.solve(best)) {
    if (guide) return undefined;
    throw noPlan(search, best);
  }
  const { force = [] } = options;
  const forced = force.length > 0 ? new Forcing(search, force).force(best) : best;
  if (guide?.keep === "operators" && forced !== best) return undefined;
  const goal = forced ?? best;

  const work = {
    rewrites,
    groups: memo.groups.length,
    pairs: memo.pairCount,
    goals: search.tried,
    candidates: search.candidates,
  };
  const cutShortBy = concat(distinct(memo.cutShortBy), search.cutShortBy());
  const pricing = options.actualRows ? withActualRows(search, goal, options.actualRows) : model;
  const { node, objective } = extractPlan(search, pricing, goal, options.why ?? false);
  options.observer?.searched?.(search, memo, goal);
  return {
    root: node,
    query: { ...query, root: node.expression },
    cost: node.total,
    objective,
    exact: cutShortBy.length === 0,
    cutShortBy,
    heuristic: model.costs.termCount === 0,
    unforced: forced ? [] : force,
    work,
    trace: history.trace,
  };
}

/** A query's rows are wanted in one place and in its order, and otherwise as the properties are by default. */
function wantedOf({ properties }: LinkedModel, query: Query): Wanted {
  return properties.map((property) => {
    const value =
      property === order ? query.order : property === distribution ? GATHERED : property.byDefault;
    return { property, value, existing: false };
  });
}

function trueRowsOf({ cardinalities, counts }: PlanOptions): Planning["trueRows"] {
  const byAliases = cardinalities && new Map(Object.entries(cardinalities));
  return {
    get: (rel) => {
      const given =
        rel instanceof Group && rel.isCounted ? byAliases?.get(relationsOf(rel).join(" ")) : undefined;
      return atLeastOne(given ?? counts?.get(signatureOf(rel)));
    },
  };
}

function atLeastOne(count: number | undefined): number | undefined {
  return count === undefined ? undefined : Math.max(count, 1);
}

/** The plan was admitted on its estimates. It is priced on the rows that it gave. */
function withActualRows(
  { linked, model }: Search,
  root: Goal,
  actual: ReadonlyMap<PhysicalNode, number>,
): Model {
  const rows = new Map<Rel, number>();
  const collect = ({ group, guide, winner }: Goal): void => {
    const count = atLeastOne(guide && actual.get(guide));
    if (count !== undefined) rows.set(group, count);
    winner?.inputs.forEach(collect);
  };
  collect(root);
  model.planning.trueRows = rows;
  return linked.restart(model.planning, model.params);
}
