import type { Pattern } from "../../compiler/ir/expressions.js";
import { nameOfProperty, unbound } from "../../compiler/ir/tree.js";
import type { TracedRule } from "../../compiler/load/traced.js";
import type { Node, Rel } from "../../runtime/algebra/rel.js";
import { Chains } from "../../runtime/memo/chains.js";
import type { Group } from "../../runtime/memo/group.js";
import type { ChainOperator, Physical } from "../../runtime/model/link.js";
import type { PhysicalOperator } from "../../runtime/model/operator.js";
import type { Match, Matches } from "../../runtime/model/physicals.js";
import type { Demand } from "../../runtime/properties/property.js";
import type { GoalContext } from "../../runtime/search/context.js";
import { goalsOf, isUseOf } from "../../runtime/search/force.js";
import type { Candidate, Goal } from "../../runtime/search/goal.js";
import { quantity } from "../view/quantity.js";
import { byStage, conditionLead, type Lead, patternLead, Sightings } from "./findings.js";
import type { Inquiry } from "./inquiry.js";
import { closeness } from "./pattern.js";

/** Past the groups of the chosen plan, so many expressions are enough to find each way in which a rule fails. */
const MOST_EXPRESSIONS = 5_000;

/** A rule that got as far as a candidate, or an alternative. */
const PRICED: Lead = {
  cause: "cost",
  progress: 0,
  key: "cost",
  word: () => ({ text: "it applies, but costs more" }),
};

/** Tries an `explore` rule, a physical operator or an enforcer on the groups of a finished search. */
export class MemoWatch {
  readonly sightings = new Sightings();
  private readonly operator: PhysicalOperator | undefined;
  private chains: Chains | undefined;
  private expressions = 0;

  constructor(
    private readonly inquiry: Inquiry,
    private readonly rule: TracedRule,
  ) {
    const { binaryJoins, chains, physicals, enforcers } = inquiry.search.linked;
    this.operator = [...binaryJoins, ...chains, ...physicals.all, ...enforcers].find(
      ({ name }) => name === rule.name,
    );
    const goals = goalsOf(inquiry.root);
    const used = goals
      .filter(({ winner }) => isUseOf(rule.name, winner as Candidate))
      .map(({ group }) => group);
    const planned = new Set(goals.map(({ group }) => group));
    for (const group of new Set([...planned, ...inquiry.memo.groups])) {
      const isInPlan = planned.has(group);
      if (used.includes(group) || (!isInPlan && this.expressions > MOST_EXPRESSIONS)) continue;
      const [furthest] = this.leadsIn(group).sort((a, b) => byStage(a.lead, b.lead));
      const goal = furthest?.lead === PRICED ? goals.findLast((each) => each.group === group) : undefined;
      if (furthest)
        this.sightings.add({
          lead: goal ? this.lossIn(goal) : furthest.lead,
          isInPlan,
          at: ({ values }) => values.relation(group, furthest.node),
        });
    }
  }

  /** By how much it loses one goal of the chosen plan. */
  private lossIn(goal: Goal): Lead {
    const word: Lead["word"] = (inquiry) => {
      const { search, traced } = inquiry;
      const [dimension] = traced.planner.model.objective;
      const winner = goal.winner as Candidate;
      const own = search.examine(goal).candidates.filter((candidate) => isUseOf(this.rule.name, candidate));
      const excess = own.reduce((least, { first }) => Math.min(least, first - winner.first), Infinity);
      if (!dimension || !(excess > 0 && excess < Infinity)) return PRICED.word(inquiry);
      return { text: `it applies, but costs ${quantity(excess, dimension)} more than ${winner.name}` };
    };
    return { ...PRICED, word };
  }

  private leadsIn(group: Group): { readonly lead: Lead; readonly node: Node }[] {
    const { rule, inquiry } = this;
    const { goals, linked, model } = inquiry.search;
    const all = goals.of(group);
    const asked = all.length > 0 ? all : [goals.cheapest(group)];
    const over = (node: Node, leads: readonly Lead[]): { lead: Lead; node: Node }[] =>
      leads.map((lead) => ({ lead, node }));

    if (rule.kind === "enforcer") {
      const enforcer = linked.enforcers.find(({ name }) => name === rule.name);
      return asked.flatMap((goal) => {
        const demand = goal.wanted.find(({ property }) => property === enforcer?.enforces);
        if (!demand || demand.existing || demand.property.equals(demand.value, demand.property.byDefault))
          return [];
        const match = (matches: Matches): void =>
          enforcer?.rule.match(model, group, demand.value, matches, goal.context);
        return over(group.node, this.matching([goal], goal.context, match));
      });
    }
    return kindsOf(rule.pattern)
      .flatMap((kind) => group.nodesOf(kind))
      .flatMap((node) => {
        this.expressions++;
        const near = closeness(rule.pattern, group, node);
        if (near.misses.length > 0) return over(node, near.hits > 0 ? [patternLead(rule, near)] : []);
        return over(
          node,
          rule.kind === "physical" ? this.implementing(asked, node) : this.exploring(group, node),
        );
      });
  }

  private exploring(group: Group, node: Node): Lead[] {
    const { traced, search } = this.inquiry;
    const explore = search.linked.explores.all.find(({ name }) => name === this.rule.name);
    let isAdded = false;
    search.model.planning.matched = group;
    const steps = traced.tracer.record(() =>
      explore?.apply(search.model, group, node, {
        nodesOf: (rel, kind) => rel.nodesOf(kind),
        add: () => void (isAdded = true),
      }),
    );
    return isAdded ? [PRICED] : [conditionLead(this.rule.clauses, steps) ?? []].flat();
  }

  private implementing(asked: readonly Goal[], node: Node): Lead[] {
    const { rule, inquiry } = this;
    const { model } = inquiry.search;
    const { group } = asked[0] as Goal;
    const each = (match: (matches: Matches, context: GoalContext) => void): Lead[] =>
      [...new Set(asked.map(({ context }) => context))].flatMap((context) =>
        this.matching(asked, context, (matches) => match(matches, context)),
      );
    if (rule.kind !== "physical" || !rule.repeat)
      return each((matches, context) =>
        (this.operator as Physical).rule.match(model, group, node, matches, context),
      );

    const chained = (this.operator as ChainOperator).rule;
    const unlinked = conditionLead(
      rule.repeat.clauses,
      inquiry.traced.tracer.record(() => chained.link(model, group, node)),
    );
    if (unlinked) return [{ ...unlinked, progress: unlinked.progress - rule.repeat.clauses.length }];
    return (this.chains ??= new Chains(model, chained))
      .of(group)
      .slice(0, 1 + MOST_EXPRESSIONS / 100)
      .flatMap((chain) => each((matches, context) => chained.match(model, group, chain, matches, context)));
  }

  private matching(asked: readonly Goal[], context: GoalContext, run: (matches: Matches) => void): Lead[] {
    const found: (readonly [Match, readonly Rel[]])[] = [];
    const steps = this.inquiry.traced.tracer.record(() =>
      run({ add: (match, inputs) => void found.push([match, inputs]), refuse() {} }),
    );
    if (found.length === 0) return [conditionLead(this.rule.clauses, steps) ?? []].flat();
    const goals = asked.filter((goal) => goal.context === context);
    return found.map(
      ([match, inputs]) =>
        this.unmetRequirement(match, inputs, context) ?? this.unmetDemand(match, goals) ?? PRICED,
    );
  }

  /** What it requires of an input, and no plan for that has. */
  private unmetRequirement(match: Match, inputs: readonly Rel[], context: GoalContext): Lead | undefined {
    const { search } = this.inquiry;
    const operator = this.operator as PhysicalOperator;
    const slots = operator.slotsOf(match);
    for (const [i, input] of inputs.entries()) {
      const demands: Demand[] = [];
      for (const clause of operator.inputClauses[slots?.[i] ?? i] ?? []) {
        if (!clause.value) continue;
        const { property, kind, isImplied } = clause;
        const demand = {
          property,
          value: clause.value(search.model, match, context),
          existing: kind !== "require",
        };
        demands.push(demand);
        const goal = search.goals.request(input as Group, demands);
        if (goal && search.solve(goal)) continue;
        const word: Lead["word"] = ({ values }) => ({
          text:
            `it requires \`${clause.input}\` ${property.describe(demand.value)}${isImplied ? ", the default" : ""}, ` +
            `and no plan for ${values.relation(input)} has that`,
          place: this.placeOf(property.name, clause.input),
          notes: [this.whyNoEnforcer(demand)],
        });
        return { cause: "property", progress: 0, key: clause, word };
      }
    }
    return undefined;
  }

  /** What is wanted of the group, and what neither the operator nor an enforcer above it gives. */
  private unmetDemand(match: Match, goals: readonly Goal[]): Lead | undefined {
    const { linked, model } = this.inquiry.search;
    const operator = this.operator as PhysicalOperator;
    const unmetIn = ({ wanted, group, context }: Goal): Demand | undefined =>
      wanted.find((demand) => {
        const { property, value, existing } = demand;
        if (!existing && linked.enforcers.some(({ enforces }) => enforces === property)) return false;
        const clause = operator.outputClause(property);
        const provided = clause ? clause.value?.(model, match, context) : property.byDefault;
        return clause?.kind !== "keep" && !property.satisfies(provided, value, group, model);
      });
    const unmet = goals.map(unmetIn);
    const [demand] = unmet;
    if (!demand || unmet.includes(undefined)) return undefined;
    const { property, value } = demand;
    const word: Lead["word"] = () => ({
      text: `its rows are wanted ${property.describe(value)}, and ${lacks(operator, property.name)}`,
      place: this.placeOf(property.name, undefined),
      notes: [this.whyNoEnforcer(demand)],
    });
    return { cause: "property", progress: 1, key: property, word };
  }

  private whyNoEnforcer({ property, existing }: Demand): string {
    if (existing) return "It is required `existing`, so no enforcer may supply it";
    const names = this.inquiry.search.linked.enforcers.flatMap(({ name, enforces }) =>
      enforces === property ? name : [],
    );
    return names.length > 0
      ? `No enforcer can supply it there: ask --why-not ${names.join(" or ")}`
      : `The model has no enforcer for \`${property.name}\``;
  }

  private placeOf(property: string, input: string | undefined): ReturnType<Inquiry["traced"]["place"]> {
    const { rule } = this;
    const clause = ("properties" in rule ? rule.properties : []).find(
      (each) =>
        nameOfProperty(each.property) === property &&
        (each.kind === "require" ? each.input.name : undefined) === input,
    );
    return this.inquiry.traced.place(
      rule.module,
      clause && "value" in clause ? clause.value.span : rule.nameSpan,
    );
  }
}

/** Why an operator's rows do not have a property as it is wanted. */
export function lacks(operator: PhysicalOperator, name: string): string {
  const clause = operator.rule.properties?.find(
    ({ kind, property }) => property.name === name && !kind.startsWith("require"),
  );
  if (!clause) return `it neither provides nor keeps \`${name}\``;
  return clause.kind === "keep"
    ? `it only keeps the \`${name}\` of \`${clause.input}\``
    : `it provides another \`${name}\``;
}

function kindsOf(pattern: Pattern): Node["kind"][] {
  const inner = unbound(pattern);
  if (inner.kind === "or") return [...new Set(inner.alternatives.flatMap(kindsOf))];
  return inner.kind === "operator"
    ? [inner.operator.isDeclared ? "Extension" : (inner.operator.name as Node["kind"])]
    : [];
}
