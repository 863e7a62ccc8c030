import type { ExtensionType } from "../algebra/extension.js";
import { QueryPlanning } from "../algebra/planning.js";
import type { Node, Planning, Rel } from "../algebra/rel.js";
import { compareKeys } from "../lists/methods.js";
import { distribution } from "../properties/distribution.js";
import { order } from "../properties/order.js";
import type { Property } from "../properties/property.js";
import type { Statistic } from "../statistics/declared.js";
import { CostModel } from "./costs.js";
import type {
  Classes,
  DeclaredOperator,
  ModelDefinition,
  ModuleDefinition,
  Param,
  Weighting,
} from "./definition.js";
import { Derivation, type Derivations } from "./derivation.js";
import { type AnyMetadata, type AnyProvider, keyOf } from "./metadata.js";
import { Model, type ModelClass } from "./model.js";
import { PhysicalOperator } from "./operator.js";
import type {
  ChainRule,
  CostFormula,
  Enforcer,
  Implementation,
  InlinedJoins,
  PhysicalRule,
} from "./physicals.js";
import { type ExploreRule, type RewriteRule, RuleIndex, type ScalarRule } from "./rules.js";

export type Physical = PhysicalOperator<PhysicalRule<Model>>;
export type LinkedEnforcer = PhysicalOperator<Enforcer<Model>>;
export type ChainOperator = PhysicalOperator<ChainRule<Model>>;

/** A model's modules as one, with every override in place. It is made once, and serves all the model's queries. */
export class LinkedModel {
  /** Each param with its overrides, the original first. */
  readonly params: readonly (readonly Param<Model>[])[];
  readonly weightings: readonly Weighting<Model>[];
  readonly statistics: readonly Statistic[];
  readonly operators: readonly DeclaredOperator<Model>[];
  readonly properties: readonly Property[];
  /** Those that make a goal's context, in the same order. */
  readonly contextProperties: readonly Property[];
  /** Rules are sorted by name. */
  readonly rewrites: readonly RewriteRule<Model>[];
  readonly scalarRewrites: readonly ScalarRule<Model>[];
  readonly explores: RuleIndex<ExploreRule<Model>>;
  readonly enforcers: readonly LinkedEnforcer[];
  /** What enforcers provide besides a property that makes no context, as a sort lets its rows rewind. */
  readonly byProducts: readonly Property[];
  /** An enforcer may ask its input for what another enforcer gives. */
  readonly stacksEnforcers: boolean;
  /** The operators whose inputs are the two sides of a join, those with a `repeat`, and the others. */
  readonly binaryJoins: readonly Physical[];
  readonly chains: readonly ChainOperator[];
  readonly physicals: RuleIndex<Physical>;
  /** Those of the others that match a join, and absorb a side of it. */
  readonly absorbingJoins: readonly Physical[];
  /** The properties in which a plan for a group of joins may differ from the default. */
  readonly givenByJoins: readonly Property[];
  readonly inlinedJoins: InlinedJoins<Model> | undefined;
  readonly costModel: CostModel;
  /** No operator has an `inputs` clause. */
  readonly addsInputs: boolean;
  private readonly joins: readonly Physical[];
  private readonly derivations: Derivations;
  private readonly modelClass: ModelClass;

  /** `disabled` names rules and operators to leave out. */
  constructor(
    readonly definition: ModelDefinition,
    readonly disabled: readonly string[] = [],
  ) {
    const modules = inOrder(definition.extends) as readonly ModuleDefinition<Model>[];
    const all = <T extends object>(
      list: (module: ModuleDefinition<Model>) => readonly T[] | undefined,
    ): T[] =>
      modules.flatMap((module) => list(module) ?? []).filter((each) => !definition.without?.includes(each));
    const instances = <T>(list: (module: ModuleDefinition<Model>) => Classes<T> | undefined): T[] =>
      all(list).map((Class) => new Class());
    const inForce = <T extends Named>(rules: readonly T[]): T[] =>
      latest(rules)
        .filter(({ name }) => !disabled.includes(name))
        .sort((a, b) => compareKeys(a.name, b.name));

    this.modelClass = modules.reduce<ModelClass>(
      (Base, module) => module.extend?.(Base as never) ?? Base,
      Model,
    );
    this.params = byKey(all(({ params }) => params));
    this.weightings = latest(all(({ weightings }) => weightings));
    this.statistics = all(({ statistics }) => statistics);
    this.operators = all(({ operators }) => operators);
    this.properties = [order, distribution, ...all(({ properties }) => properties)];
    this.contextProperties = this.properties.filter((property) =>
      definition.contextProperties?.includes(property),
    );
    this.derivations = derivationsOf(
      definition,
      all(({ metadata }) => metadata),
      overridesLast(instances(({ providers }) => providers)),
    );
    this.rewrites = inForce(instances(({ rewrites }) => rewrites));
    this.scalarRewrites = inForce(instances(({ scalarRewrites }) => scalarRewrites));
    this.explores = new RuleIndex(inForce(instances(({ explores }) => explores)));

    const costs = overridesLast(instances(({ costs }) => costs)) as CostFormula<Model>[];
    const discounts = new Map(Object.entries(definition.discounts ?? {}));
    const summands = new Map(Object.entries(definition.summands ?? {}));
    const operatorOf = <R extends Implementation<Model>>(
      rule: R,
      enforces?: Property,
    ): PhysicalOperator<R> => {
      const formulas = costs.filter(({ operator }) => operator === rule.name);
      const { properties, contextProperties } = this;
      const discounted = discounts.get(rule.name) ?? [];
      const summed = summands.get(rule.name) ?? [];
      const isBounded = definition.bounded?.includes(rule.name) ?? false;
      return new PhysicalOperator(
        rule,
        formulas,
        { properties, contextProperties, discounted, summed, isBounded },
        enforces,
      );
    };
    const rules = inForce(instances(({ physicals }) => physicals));
    const physicals = rules
      .flatMap((rule) => ("link" in rule ? [] : operatorOf(rule)))
      .sort(undemandingFirst);
    this.binaryJoins = physicals.filter(({ rule }) => rule.isBinaryJoin);
    this.chains = rules.flatMap((rule) => ("link" in rule ? operatorOf(rule) : []));
    this.physicals = new RuleIndex(physicals.filter(({ rule }) => !rule.isBinaryJoin));
    this.absorbingJoins = this.physicals.for("Join");
    this.joins = [...this.binaryJoins, ...this.absorbingJoins];
    this.enforcers = inForce(instances(({ enforcers }) => enforcers))
      .map((rule) => operatorOf(rule, rule.enforces))
      .sort(undemandingFirst);
    this.givenByJoins = this.properties.filter(
      (property) =>
        [...this.joins, ...this.chains].some((operator) => operator.outputClause(property)) ||
        this.enforcers.some(({ supplies }) => supplies & this.bitOf(property)),
    );
    this.byProducts = this.enforcers
      .filter(({ rule }) => !this.contextProperties.includes(rule.enforces))
      .flatMap(({ provisions }) => provisions.map(({ property }) => property));
    this.stacksEnforcers = this.enforcers.some(({ constrainsInputs }) => constrainsInputs);
    this.addsInputs = [...physicals, ...this.chains, ...this.enforcers].every(({ addsInputs }) => addsInputs);
    // That code has every join operator written into it.
    this.inlinedJoins = disabled.length === 0 ? definition.inlinedJoins : undefined;
    this.costModel = new CostModel(definition.components, definition.objectives);
  }

  /** The operators, but for those with a `repeat`, whose pattern starts with this kind. */
  operatorsFor(kind: Node["kind"]): readonly Physical[] {
    return kind === "Join" ? this.joins : this.physicals.for(kind);
  }

  bitOf(property: Property): number {
    return 1 << this.properties.indexOf(property);
  }

  /** The model for a new query. */
  start(params: object): Model {
    const planning = new QueryPlanning(0);
    const model = this.restart(planning, params);
    planning.model = {
      expand: ({ operator, fields }) => this.declared(operator).means?.(model, fields) as Rel,
      factsOf: ({ operator, fields }) => {
        const { notNull, holds, unique } = this.declared(operator);
        return {
          notNull: () => notNull?.(model, fields) ?? [],
          holds: () => holds?.(model, fields) ?? [],
          unique: (columns) => unique?.(model, fields, columns) ?? false,
        };
      },
    };
    return model;
  }

  /** Another model for a query that is being planned, with no estimates cached. */
  restart(planning: Planning, params: object): Model {
    return new this.modelClass(planning, params, this.derivations, this.costModel);
  }

  private declared(operator: ExtensionType): DeclaredOperator<Model> {
    return this.operators.find(({ type }) => type === operator) as DeclaredOperator<Model>;
  }
}

/** A plan that requires nothing of its inputs goes first, and sets the bound for the others. */
function undemandingFirst(a: PhysicalOperator, b: PhysicalOperator): number {
  return Number(a.hasRequirements) - Number(b.hasRequirements);
}

/** Each module once, after its imports: the order of rising precedence. */
function inOrder(entry: ModuleDefinition): ModuleDefinition[] {
  const ordered = new Set<ModuleDefinition>();
  const visit = (module: ModuleDefinition): void => {
    if (ordered.has(module)) return;
    module.imports?.forEach(visit);
    ordered.add(module);
  };
  visit(entry);
  return [...ordered];
}

type Named = Parameters<typeof keyOf>[0];

/** Each original, followed by its overrides. */
function byKey<T extends Named>(all: readonly T[]): T[][] {
  const chains = new Map<string, T[]>();
  for (const each of all) chains.set(keyOf(each), [...(chains.get(keyOf(each)) ?? []), each]);
  return [...chains.values()];
}

function latest<T extends Named>(all: readonly T[]): T[] {
  return byKey(all).map((chain) => chain.at(-1) as T);
}

function overridesLast<T extends { readonly isOverride?: boolean }>(all: T[]): T[] {
  return all.sort((a, b) => Number(a.isOverride ?? false) - Number(b.isOverride ?? false));
}

function derivationsOf(
  { rows, bytes, inlinedJoins }: ModelDefinition,
  metadata: readonly AnyMetadata[],
  providers: readonly AnyProvider[],
): Derivations {
  const all = new Map(
    byKey(metadata).map((chain) => [keyOf(chain[0] as Named), new Derivation(chain, providers)]),
  );
  const find = (declared: Named): Derivation => all.get(keyOf(declared)) as Derivation;
  const packable = [...all.values()].filter(({ cache }) => cache === "number" || cache === "bool");
  const packed = [...new Set([...(inlinedJoins?.reads.map(find) ?? []), ...packable])];
  packed.forEach((derivation, slot) => (derivation.slot = slot));
  const byDeclaration = new Map(metadata.map((declared) => [declared, find(declared)]));
  return { byKey: all, byDeclaration, packed, rows: find(rows), bytes: bytes && find(bytes) };
}
