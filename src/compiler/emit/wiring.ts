import type {
  CostDeclaration,
  Declaration,
  DeriveDeclaration,
  MetadataDeclaration,
  Model,
  ObjectiveDeclaration,
  OperatorDeclaration,
} from "../ir/declarations.js";
import { expressionsOf } from "../ir/tree.js";
import type { Implementation } from "./names.js";
import { usesBase } from "./walk.js";

type OfKind<Kind> = Declaration & { readonly kind: Kind };
export type Assignment = DeriveDeclaration["assignments"][number] & { readonly derive: DeriveDeclaration };

function append<K, V>(map: Map<K, V[]>, key: K, value: V): void {
  const list = map.get(key);
  if (list) list.push(value);
  else map.set(key, [value]);
}

/** Which declarations are in force in a model, and what overrides what. Each chain starts at the original. */
export class Wiring {
  private readonly all: readonly Declaration[];
  private readonly overrides = new Map<Declaration, Declaration[]>();
  private readonly costs = new Map<Implementation, CostDeclaration[]>();
  private readonly assignments = new Map<MetadataDeclaration, Assignment[]>();

  constructor(readonly model: Model) {
    const isOverride = (declaration: Declaration): number =>
      Number("isOverride" in declaration && declaration.isOverride);
    this.all = model.modules
      .flatMap(({ declarations }) => declarations)
      .sort((a, b) => isOverride(a) - isOverride(b));
    for (const declaration of this.all) {
      if ("overrides" in declaration && declaration.overrides)
        append(this.overrides, declaration.overrides, declaration);
      if (declaration.kind === "cost" && !model.removed.has(declaration))
        append(this.costs, declaration.target, declaration);
      if (declaration.kind !== "derive") continue;
      for (const assignment of declaration.assignments)
        append(this.assignments, assignment.metadata, { ...assignment, derive: declaration });
    }
  }

  /** The originals of a kind, disabled ones included. */
  declared<Kind extends Declaration["kind"]>(...kinds: Kind[]): OfKind<Kind>[] {
    return this.all.filter(
      (declaration): declaration is OfKind<Kind> =>
        (kinds as string[]).includes(declaration.kind) &&
        !("overrides" in declaration && declaration.overrides),
    );
  }

  /** The last override of each original that is not disabled. */
  inForce<Kind extends Declaration["kind"]>(...kinds: Kind[]): OfKind<Kind>[] {
    const kept = this.declared(...kinds).filter((original) => !this.model.removed.has(original));
    return kept.map((original) => this.chain(original).at(-1) as OfKind<Kind>);
  }

  chain<D extends Declaration>(original: D): D[] {
    return [original, ...((this.overrides.get(original) ?? []) as D[])];
  }

  costsOf(rule: Implementation): readonly CostDeclaration[] {
    return this.costs.get(rule.overrides ?? rule) ?? [];
  }

  derivations(metadata: MetadataDeclaration): ReadonlyMap<OperatorDeclaration, readonly Assignment[]> {
    const byOperator = new Map<OperatorDeclaration, Assignment[]>();
    for (const assignment of this.assignments.get(metadata) ?? [])
      append(byOperator, assignment.derive.operator, assignment);
    return byOperator;
  }

  /** The objective in force, after those that it reaches through `base`. A hidden one takes its overrides with it. */
  objectives(): ObjectiveDeclaration[] {
    const all = this.declared("objective");
    const isHidden = all.some((objective) => this.model.removed.has(objective));
    const kept = all.filter(({ module }) => !isHidden || !module.standard);
    const ofOneForm = kept.filter(({ form }) => form.kind === kept.at(-1)?.form.kind);
    return live(ofOneForm, (objective) => expressionsOf(objective).some(usesBase));
  }

  get minimizes(): boolean {
    return this.objectives().at(-1)?.form.kind === "minimize";
  }

  /** The metadata of this name that plans report: the standard one, even if a user's hides it. */
  reported(name: string): MetadataDeclaration | undefined {
    const named = this.declared("metadata").filter(
      (metadata) => metadata.name === name && metadata.parameters.length === 0,
    );
    return named.find(({ type }) => type.kind === "number");
  }
}

/** The end of a chain that matters: each link but the last only if the next reads its `base`. */
export function live<T>(chain: readonly T[], readsBase: (link: T) => boolean): T[] {
  return chain.slice(chain.findLastIndex((link, index) => index === 0 || !readsBase(link)));
}
