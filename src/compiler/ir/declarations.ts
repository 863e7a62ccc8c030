import type { SqlTemplate } from "../../runtime/algebra/extension.js";
import type { Expression, Let, Local, Pattern } from "./expressions.js";
import type { Field, Type } from "./types.js";

/** Offsets into a module's text; `end` is exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** One checked file. It checks alike in every model that imports it. */
export interface Module {
  /** As an import names it (`std/models/hive`) if it is standard, else its absolute path. */
  readonly id: string;
  /** Where it was read from. */
  readonly path: string;
  readonly standard: boolean;
  readonly text: string;
  /** Direct imports, the implicit `std/operators` included. */
  readonly imports: readonly Module[];
  readonly declarations: readonly Declaration[];
}

interface Declared {
  readonly module: Module;
  readonly span: Span;
  readonly doc: string | undefined;
}

interface Named extends Declared {
  readonly name: string;
  readonly nameSpan: Span;
}

/** An `override` is a declaration of the same kind whose `overrides` is the original. References are to originals. */
interface Overridable<Original> extends Named {
  readonly overrides: Original | undefined;
}

export interface ParamDeclaration extends Overridable<ParamDeclaration> {
  readonly kind: "param";
  readonly type: Type;
  readonly value: Expression;
  readonly range: { readonly low: Expression; readonly high: Expression } | undefined;
  /** By engine, the setting that it stands for. */
  readonly settings: Readonly<Record<string, string>>;
}

export interface WeightingDeclaration extends Overridable<WeightingDeclaration> {
  readonly kind: "weighting";
  readonly settings: readonly { readonly param: ParamDeclaration; readonly value: Expression }[];
}

export interface EnumDeclaration extends Named {
  readonly kind: "enum";
  readonly members: readonly string[];
}

/** `type Name = …`. Its uses are already replaced by `type`. */
export interface AliasDeclaration extends Named {
  readonly kind: "alias";
  readonly type: Type;
}

export interface OperatorDeclaration extends Named {
  readonly kind: "operator";
  readonly fields: readonly Field[];
  /** False in `std/operators`: the runtime defines those, and they have none of what follows. */
  readonly isDeclared: boolean;
  /** The fields that are written as `Conjuncts`. */
  readonly conjunctions: readonly string[];
  /** One for each field, for `means` and `facts`. */
  readonly locals: readonly Local[];
  readonly means: Expression | undefined;
  /** The fields whose columns it defines, with their SQL types. */
  readonly adds: ReadonlyMap<string, string | undefined>;
  /** By target. */
  readonly sql: ReadonlyMap<string, SqlTemplate>;
  readonly facts: readonly {
    readonly name: FactName;
    readonly parameters: readonly Local[];
    readonly value: Expression;
  }[];
}

export type FactName = "notNull" | "holds" | "unique";

export interface FunctionDeclaration extends Overridable<FunctionDeclaration> {
  readonly kind: "function";
  /** Set for a `statistic`, which is a function of its owner. */
  readonly statistic?: { readonly owner: "Table" | "Column" | "Index"; readonly field: string };
  readonly parameters: readonly Local[];
  readonly returns: Type;
  readonly body:
    | { readonly kind: "expression"; readonly lets: readonly Let[]; readonly value: Expression }
    /** `path` is absolute. */
    | { readonly kind: "extern"; readonly path: string };
}

export interface MetadataDeclaration extends Overridable<MetadataDeclaration> {
  readonly kind: "metadata";
  readonly self: Local;
  readonly parameters: readonly Local[];
  readonly type: Type;
  readonly atLeast: Expression | undefined;
  /** For every operator with no `derive` of it. */
  readonly fallback: Expression | undefined;
}

/** Several may serve one operator, each assigning other metadata. */
export interface DeriveDeclaration extends Declared {
  readonly kind: "derive";
  readonly isOverride: boolean;
  readonly operator: OperatorDeclaration;
  readonly self: Local;
  /** One for each of the operator's fields. */
  readonly fields: readonly Local[];
  readonly lets: readonly Let[];
  readonly assignments: readonly {
    readonly metadata: MetadataDeclaration;
    readonly parameters: readonly Local[];
    readonly value: Expression;
    readonly span: Span;
  }[];
}

export type Clause =
  | Let
  | { readonly kind: "when"; readonly condition: Expression }
  /** Over a list or an optional. */
  | { readonly kind: "for"; readonly local: Local; readonly source: Expression };

export type Phase = "Unnest" | "Simplify" | "Prune";

export interface RuleDeclaration extends Overridable<RuleDeclaration> {
  readonly kind: "rewrite" | "explore";
  readonly phase: Phase;
  /** A `Rel`, or in a `rewrite` a `Scalar`. */
  readonly self: Local;
  readonly pattern: Pattern;
  readonly clauses: readonly Clause[];
  readonly to: Expression;
}

export interface PropertyDeclaration extends Named {
  readonly kind: "property";
  readonly type: Type;
  /** A constant. */
  readonly byDefault: Expression;
  readonly satisfies: { readonly have: Local; readonly want: Local; readonly value: Expression } | undefined;
}

export type Property = "order" | "distribution" | PropertyDeclaration;

export type PropertyClause =
  | {
      readonly kind: "require";
      readonly existing: boolean;
      readonly input: Local;
      readonly property: Property;
      readonly value: Expression;
    }
  | { readonly kind: "provide"; readonly property: Property; readonly value: Expression }
  | { readonly kind: "keep"; readonly existing: boolean; readonly property: Property; readonly input: Local };

/** An override keeps the costs, so it binds each name that they read, with the same type, and the same inputs. */
export interface PhysicalDeclaration extends Overridable<PhysicalDeclaration> {
  readonly kind: "physical";
  readonly self: Local;
  /** Its root is an `operator` pattern, perhaps under `bind`s. No `or` in it holds an operator. */
  readonly pattern: Pattern;
  /** The `Rel`s that the pattern leaves open, in the declared order of their fields. Some may be lists. */
  readonly inputs: readonly Local[];
  /** With it, the pattern is that of one link, and `clauses` are those below the `repeat`. */
  readonly repeat: Repeat | undefined;
  /** The names that its cost can read. */
  readonly visible: readonly Local[];
  readonly clauses: readonly Clause[];
  readonly properties: readonly PropertyClause[];
  readonly build: Local | undefined;
  /** `input` is any `Rel` that the pattern binds. */
  readonly hints: readonly { readonly target: string; readonly name: string; readonly input: Local }[];
}

/** The links of a chain. */
export interface Repeat {
  readonly clauses: readonly Clause[];
  /** The input in which the chain goes on, and the other one. */
  readonly below: Local;
  readonly input: Local;
  readonly lists: readonly { readonly local: Local; readonly value: Expression }[];
}

export interface EnforcerDeclaration extends Overridable<EnforcerDeclaration> {
  readonly kind: "enforcer";
  readonly property: Property;
  readonly self: Local;
  readonly input: Local;
  readonly wanted: Local;
  /** The names that its cost can read. */
  readonly visible: readonly Local[];
  readonly clauses: readonly Clause[];
  readonly properties: readonly PropertyClause[];
  /** They pass to the join above it. */
  readonly hints: PhysicalDeclaration["hints"];
}

/** Its expressions read the `Local`s of the original `target`. */
export interface CostDeclaration extends Declared {
  readonly kind: "cost";
  readonly isOverride: boolean;
  readonly target: PhysicalDeclaration | EnforcerDeclaration;
  readonly lets: readonly Let[];
  readonly assignments: readonly {
    readonly component: ComponentDeclaration;
    readonly value: Expression;
    readonly span: Span;
  }[];
  /** Every branch of it names every input. */
  readonly inputs: Expression | undefined;
  readonly least: LeastCost | undefined;
}

/** What a cost says with `atLeast`. */
export type LeastCost = Pick<CostDeclaration, "assignments" | "inputs">;

export interface ComponentDeclaration extends Named {
  readonly kind: "component";
  readonly type: Type;
  /** It is their sum. The first takes what a cost assigns to it without saying where. */
  readonly parts: readonly ComponentDeclaration[];
  readonly partOf: ComponentDeclaration | undefined;
}

/** An override of either form replaces either form. */
export interface ObjectiveDeclaration extends Declared {
  readonly kind: "objective";
  readonly isOverride: boolean;
  readonly form:
    /** `components` has a local for each component in sight. `base` is the replaced objective's first term. */
    | {
        readonly kind: "minimize";
        readonly components: ReadonlyMap<Local, ComponentDeclaration>;
        readonly terms: readonly Expression[];
        readonly tolerance: Expression | undefined;
      }
    /** `a` and `b` are records of the components in sight. */
    | { readonly kind: "prefer"; readonly a: Local; readonly b: Local; readonly value: Expression };
}

export interface ReorderDeclaration extends Declared {
  readonly kind: "reorder";
  /** Estimates start from the first table that the query names, and not from the largest. */
  readonly fromFirst: boolean;
}

export type Declaration =
  | ParamDeclaration
  | WeightingDeclaration
  | EnumDeclaration
  | AliasDeclaration
  | OperatorDeclaration
  | FunctionDeclaration
  | MetadataDeclaration
  | DeriveDeclaration
  | RuleDeclaration
  | PhysicalDeclaration
  | EnforcerDeclaration
  | PropertyDeclaration
  | CostDeclaration
  | ComponentDeclaration
  | ObjectiveDeclaration
  | ReorderDeclaration;

/** An entry file with all that it imports. */
export interface Model {
  readonly entry: Module;
  /** In rising precedence: each after its imports, the entry last. Overrides apply in this order. */
  readonly modules: readonly Module[];
  /** Originals that `disable` removes, and the standard rules, physicals, enforcers, weightings, costs and objectives that a user's hide. */
  readonly removed: ReadonlySet<Declaration>;
}
