import type { Column, Columns } from "./column.js";
import type { ColumnSet } from "./column-set.js";
import type { Extension, ExtensionType } from "./extension.js";
import { type Call, inputsOf, kindIndexOf, type Operator, type Query, withInputs } from "./operators.js";
import type { Conjuncts, Scalar } from "./scalar.js";
import type { Table } from "./table.js";
import type { SqlType } from "./types.js";

export type Node = Operator<Rel>;

/** Kinds of operator, as in `Rel.kinds`. */
export function kindBits(kinds: readonly Node["kind"][]): number {
  return kinds.reduce((bits, kind) => bits | (1 << kindIndexOf(kind)), 0);
}

/** Hides a standard operator of one input from the rules, and means just that operator. */
export const BARRIER: ExtensionType<Node> = {
  name: "Barrier",
  fields: [{ name: "input", type: { kind: "Rel" } }],
};

/** What an opaque operator declares of its rows. */
export interface DeclaredFacts {
  notNull(): Columns;
  holds(): Conjuncts;
  unique(columns: Columns): boolean;
}

export function isOperator<Fields extends object>(
  node: Node,
  type: ExtensionType<Fields>,
): node is Extension<Fields> {
  return node.kind === "Extension" && node.operator === (type as ExtensionType);
}

/** What a rule may ask of the memo, once there is one. */
export interface MemoQuestions {
  shared(rel: Rel): Rel;
  splits(join: Rel, count: number): readonly Rel[] | undefined;
}

/** The state of planning one query, which all its relations share. */
export interface Planning {
  relCount: number;
  /** The `kinds` of all its relations so far. */
  readonly kinds: number;
  /** The relation that the running rule matched, on which `fresh` keys its columns. */
  matched: Rel | undefined;
  readonly ctes: Map<string, Rel>;
  /** True row counts, which replace the model's estimate. */
  trueRows: { get(rel: Rel): number | undefined } | undefined;
  /** Set when the `explore` rules start. */
  memo: MemoQuestions | undefined;
  /** A relation for a node. A filter with no conjuncts and a projection with no definitions are their input. */
  rel(node: Node, knownInputs?: readonly Rel[]): Rel;
  /** Says whose functions `call` means. */
  query: Pick<Query, "dialect" | "functions" | "clauses">;
  /** A call that a rule builds, with what the query's system knows of its function. */
  call(name: string, operands: readonly Scalar[]): Scalar;
  /** An aggregate call likewise. Its column is the same one each time for this input, name and operands. */
  aggregate(input: Rel, name: string, operands: readonly Scalar[]): Call;
  /** What a declared operator means where it stands. */
  meaningOf(self: Rel, node: Extension<object, Rel>): Rel;
  factsOf(node: Extension<object, Rel>): DeclaredFacts;
  /** Keeps new columns from the ids below a limit. */
  reserveColumns(limit: number): void;
  /** A new column, the same one each time for this column and tag. It has the column's type unless given one. */
  derived(column: Column, tag: string, type?: SqlType): Column;
  /** A new column, the same one each time for the matched relation and this tag. */
  fresh(tag: string, type: SqlType): Column;
  /** What stands for `column` in `r.copy(tag)`: keyed like `fresh`, and with the same statistics. */
  copyOf(column: Column, tag: string): Column;
}

/** A relation as rules and formulas see it: a node of the tree while rewriting, a memo group while searching. */
export abstract class Rel {
  /** Dense within one planning: it indexes the caches of estimates. */
  readonly id: number;
  /** That of its node. Nodes have so many shapes that reading theirs takes a look-up. */
  readonly kind: Node["kind"];
  /** Its place in `KINDS`. */
  readonly kindIndex: number;
  /** Bookkeeping of the rewriter: the phases whose rules have nothing left to do here. */
  settled = 0;
  /** Likewise: what it wants of its inputs in its present place. */
  wantedBelow: ColumnSet | undefined = undefined;
  protected knownNode: Node | undefined;
  protected knownNeeded: Columns | undefined = undefined;
  private placed: ColumnSet | undefined = undefined;
  private knownInputs: readonly Rel[] | undefined;
  private knownMeaning: Rel | undefined = undefined;
  private knownKinds = 0;
  private knownLeafCount = 0;

  /** A group of joins makes its node later. */
  constructor(
    readonly planning: Planning,
    node: Node | undefined,
    inputs: readonly Rel[] | undefined,
  ) {
    this.id = planning.relCount++;
    this.kind = node?.kind ?? "Join";
    this.kindIndex = kindIndexOf(this.kind);
    this.knownNode = node;
    this.knownInputs = inputs;
  }

  is<Kind extends Node["kind"]>(
    kind: Kind,
  ): this is { readonly node: Extract<Node, { readonly kind: Kind }> } {
    return this.kind === kind;
  }

  /** The canonical expression, from which facts and estimates are derived. */
  get node(): Node {
    return this.knownNode as Node;
  }

  /** Itself, or what it `means` if it has a `means`. */
  get meaning(): Rel {
    if (!this.is("Extension") || this.node.operator.isOpaque) return this;
    const { node } = this;
    return (this.knownMeaning ??= isOperator(node, BARRIER)
      ? this.planning.rel(node.fields)
      : this.planning.meaningOf(this, node));
  }

  /** `node`, or what that means: a standard operator, or an opaque one. */
  get standard(): Node {
    return this.kind !== "Extension" || this.meaning === this ? this.node : this.meaning.standard;
  }

  get inputs(): readonly Rel[] {
    return (this.knownInputs ??= inputsOf(this.node));
  }

  /** A bit for the `kindIndex` of each operator from here down. */
  get kinds(): number {
    if (this.knownKinds === 0) this.survey();
    return this.knownKinds;
  }

  get leafCount(): number {
    if (this.knownKinds === 0) this.survey();
    return this.knownLeafCount;
  }

  private survey(): void {
    let kinds = 1 << this.kindIndex;
    let leaves = 0;
    for (const input of this.inputs) {
      kinds |= input.kinds;
      leaves += input.knownLeafCount;
    }
    this.knownKinds = kinds;
    this.knownLeafCount = leaves || 1;
  }

  /** Its columns that anything above reads; all of them until it has a place in a plan. */
  get needed(): Columns {
    const { placed } = this;
    return (this.knownNeeded ??=
      placed && placed !== this.produced ? placed.select(this.columns) : this.columns);
  }

  get neededSet(): ColumnSet {
    return this.placed ?? this.produced;
  }

  /**
   * Gives it a place in a plan, where those of its columns are needed that are `wanted`. Rules get another look if
   * that changed. A caller that has them `listed` may give their order.
   */
  place(wanted: ColumnSet, listed?: Columns): void {
    const needed = this.produced.intersection(wanted);
    if (!this.placed?.equals(needed)) {
      this.placed = needed;
      this.settled = 0;
      this.wantedBelow = undefined;
      this.knownNeeded = undefined;
    }
    if (listed) this.knownNeeded = listed;
  }

  /** The same operator in the same place, over other inputs. */
  over(inputs: readonly Rel[]): Rel {
    const rel = this.planning.rel(withInputs(this.node, inputs), inputs);
    rel.place(this.neededSet);
    // Under `Apply` and `With`, what one input needs depends on the other.
    if (this.kind !== "Apply" && this.kind !== "With") rel.wantedBelow = this.wantedBelow;
    return rel;
  }

  /** The nodes that a pattern may match here: in the memo, every expression of the group. */
  nodesOf(_kind: Node["kind"]): readonly Node[] {
    return [this.node];
  }

  collectAliases(into: string[]): void {
    if (this.is("Scan")) into.push(this.node.alias ?? this.node.table.name);
    else if (this.is("CteScan")) into.push(this.node.alias ?? this.node.name);
    else for (const input of this.inputs) input.collectAliases(into);
  }

  abstract get columns(): Columns;
  /** `columns`, without listing those of its inputs. */
  abstract get produced(): ColumnSet;
  abstract get free(): Columns;
  abstract get notNull(): Columns;
  abstract get holds(): Conjuncts;
  abstract get wholeTable(): Table | undefined;
  abstract unique(columns: Columns): boolean;

  produces(column: Column): boolean {
    return this.produced.has(column);
  }
}

/** `columns within rel.columns`, without listing the latter. */
export function producedBy(columns: Columns, rel: Rel): boolean {
  for (const column of columns) if (!rel.produces(column)) return false;
  return true;
}
