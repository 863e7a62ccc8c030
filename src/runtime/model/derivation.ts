import type { Column } from "../algebra/column.js";
import { describe } from "../algebra/describe.js";
import type { ExtensionType } from "../algebra/extension.js";
import { KINDS } from "../algebra/operators.js";
import type { Node, Rel } from "../algebra/rel.js";
import { CostcError } from "../errors.js";
import { type AnyMetadata, type AnyProvider, keyOf } from "./metadata.js";

/** A formula as a module has it. */
type Written = (...parts: unknown[]) => unknown;
/** The same with one `argument` in place of its own: that one alone, or a list of several. */
type Default = (m: object, self: Rel, argument: unknown) => unknown;
type Provided = (m: object, self: Rel, node: Node, argument: unknown) => unknown;

/** How a model derives one metadata: the formula in force for each operator. */
export class Derivation {
  readonly name: string;
  readonly cache: AnyMetadata["cache"];
  readonly arity: number;
  /** Its `atLeast`: a formula, or else a constant. */
  readonly atLeast: Default | undefined = undefined;
  readonly floor: number = -Infinity;
  /** If its values are packed, its place among a relation's. */
  slot = -1;
  private readonly key: string;
  private readonly byDefault: Default | undefined = undefined;
  private readonly provided = new Map<string | ExtensionType, Provided>();
  /** Those of the standard operators once more, by `kindIndex`. */
  private readonly byKind: readonly (Provided | undefined)[];
  /** A declared operator answers as its meaning does, unless one formula serves every operator. */
  private readonly followsMeaning: boolean;

  /** Both lists are in rising precedence. */
  constructor(declarations: readonly AnyMetadata[], providers: readonly AnyProvider[]) {
    const original = declarations[0] as AnyMetadata;
    this.name = original.name;
    this.key = keyOf(original);
    this.cache = original.cache;
    this.arity = original.parameters?.length ?? 0;
    for (const { byDefault, atLeast } of declarations) {
      if (byDefault) this.byDefault = linkDefault(byDefault as Written, this.arity, this.byDefault);
      if (typeof atLeast === "number") [this.atLeast, this.floor] = [undefined, atLeast];
      else if (atLeast) this.atLeast = linkDefault(atLeast as Written, this.arity, undefined);
    }
    const own = providers.filter((provider) => this.key in provider);
    this.followsMeaning = !this.byDefault || own.some(({ operator }) => typeof operator === "string");
    const otherwise: Provided = (m, self, _node, argument) => this.otherwise(m, self, argument);
    for (const provider of own) {
      const { operator, isOverride } = provider;
      const base = isOverride ? (this.provided.get(operator) ?? otherwise) : undefined;
      this.provided.set(operator, linkProvided(Reflect.get(provider, this.key) as Written, this.arity, base));
    }
    this.byKind = KINDS.map((kind) => this.provided.get(kind));
  }

  evaluate(m: object, self: Rel, argument: unknown): unknown {
    const formula = self.is("Extension")
      ? this.provided.get(self.node.operator)
      : this.byKind[self.kindIndex];
    // A group of joins builds its node only for those who read it.
    return formula ? formula(m, self, self.node, argument) : this.otherwise(m, self, argument);
  }

  /** For an operator with no formula of its own. */
  private otherwise(m: object, self: Rel, argument: unknown): unknown {
    const hasMeaning = this.followsMeaning && self.meaning !== self;
    if (this.byDefault && !hasMeaning) return this.byDefault(m, self, argument);
    return this.fromBelow(m, self, argument, hasMeaning);
  }

  private fromBelow(m: object, self: Rel, argument: unknown, hasMeaning: boolean): unknown {
    const { inputs } = self;
    // Of several inputs, the one that has a column knows about it.
    const source = hasMeaning
      ? self.meaning
      : (inputs.find((input) => input.columns.includes(argument as Column)) ?? inputs[0]);
    if (!source)
      throw new CostcError(
        `\`${this.name}\` is not derived for ${describe(self)}, which has no input to ask`,
      );
    return (Reflect.get(m, this.key) as Written).call(m, source, ...unpack(argument, this.arity));
  }
}

function unpack(argument: unknown, arity: number): readonly unknown[] {
  return arity > 1 ? (argument as unknown[]) : arity === 1 ? [argument] : [];
}

function linkDefault(formula: Written, arity: number, base: Default | undefined): Default {
  if (!base && arity < 2) return formula;
  return (m, self, argument) =>
    formula(m, self, ...unpack(argument, arity), (...own: unknown[]) =>
      base?.(m, self, arity > 1 ? own : own[0]),
    );
}

/** Most estimates come through here, so the common arities spread no list. */
function linkProvided(formula: Written, arity: number, base: Provided | undefined): Provided {
  if (arity > 1) {
    return (m, self, node, argument) =>
      formula(m, self, node, ...unpack(argument, arity), (...own: unknown[]) => base?.(m, self, node, own));
  }
  // Generated code leaves out a `base` that it does not read.
  if (!base || formula.length <= 3 + arity) return formula;
  if (arity === 0) return (m, self, node) => formula(m, self, node, () => base(m, self, node, undefined));
  return (m, self, node, argument) =>
    formula(m, self, node, argument, (own: unknown) => base(m, self, node, own));
}

/** All the metadata of a model. */
export interface Derivations {
  readonly byKey: ReadonlyMap<string, Derivation>;
  readonly byDeclaration: ReadonlyMap<object, Derivation>;
  /** Those whose values are packed into one array, in the order of their slots. */
  readonly packed: readonly Derivation[];
  /** The two that a plan reports. */
  readonly rows: Derivation;
  readonly bytes: Derivation | undefined;
}
