import { isSameList } from "../lists/short.js";
import type { Column, Columns } from "./column.js";
import type { Extension, ExtensionType } from "./extension.js";
import { type Call, inputsOf, KINDS, type Operator, type Query } from "./operators.js";
import type { Conjuncts, Scalar } from "./scalar.js";
import type { Table } from "./table.js";
import type { SqlType } from "./types.js";

export type Node = Operator<Rel>;

const JOIN = KINDS.indexOf("Join");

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
  /** A bit for the `kindIndex` of each relation so far. */
  readonly kinds: number;
  /** Above the id of every column so far. */
  columnCount: number;
  /** The relation that the running rule matched, on which `fresh` keys its columns. */
  matched: Rel | undefined;
  readonly ctes: Map<string, Rel>;
  /** True row counts, which replace the model's estimate. */
  trueRows: { get(rel: Rel): number | undefined } | undefined;
  /** Set when the `explore` rules start. */
  memo: MemoQuestions | undefined;
  /** A relation for a node. A filter with no conjuncts and a projection with no definitions are their input. */
  rel(node: Node): Rel;
  /** Says whose functions `call` means. */
  query: Pick<Query, "dialect" | "functions" | "clauses">;
  /** A call that a rule builds, with what the query's system knows of its function. */
  call(name: string, operands: readonly Scalar[]): Scalar;
  /** An aggregate call likewise. Its column is the same one each time for this input, name and operands. */
  aggregate(input: Rel, name: string, operands: readonly Scalar[]): Call;
  /** What a declared operator means where it stands. */
  meaningOf(self: Rel, node: Extension<object, Rel>): Rel;
  factsOf(node: Extension<object, Rel>): DeclaredFacts;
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
  /** Likewise: what its inputs must supply for the present `needed`. */
  inputNeeds: readonly Columns[] | undefined = undefined;
  protected knownNode: Node | undefined;
  protected knownNeeded: Columns | undefined = undefined;
  private knownInputs: readonly Rel[] | undefined = undefined;
  private knownJoinDepth = 0;
  private knownMeaning: Rel | undefined = undefined;

  /** A group of joins makes its node later. */
  constructor(
    readonly planning: Planning,
    node: Node | undefined,
  ) {
    this.id = planning.relCount++;
    this.kind = node?.kind ?? "Join";
    this.kindIndex = node ? KINDS.indexOf(this.kind) : JOIN;
    this.knownNode = node;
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

  /** How many joins lie directly on top of each other, from here down. */
  get joinDepth(): number {
    if (!this.is("Join")) return 0;
    return (this.knownJoinDepth ||= 1 + Math.max(this.node.left.joinDepth, this.node.right.joinDepth));
  }

  /** Its columns that anything above reads; all of them until it has a place in a plan. */
  get needed(): Columns {
    return this.knownNeeded ?? this.columns;
  }

  /** Gives it a place in a plan. Rules that read `needed` get another look if that changed. */
  place(needed: Columns): void {
    const before = this.knownNeeded;
    if (before && isSameList(before, needed)) return;
    this.knownNeeded = needed;
    this.settled = 0;
    this.inputNeeds = undefined;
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
  abstract get free(): Columns;
  abstract get notNull(): Columns;
  abstract get holds(): Conjuncts;
  abstract get wholeTable(): Table | undefined;
  abstract unique(columns: Columns): boolean;

  /** `columns.includes(column)`, which a group of joins answers without listing its columns. */
  produces(column: Column): boolean {
    return this.columns.includes(column);
  }
}

/** `columns within rel.columns`, without listing the latter. */
export function producedBy(columns: Columns, rel: Rel): boolean {
  for (const column of columns) if (!rel.produces(column)) return false;
  return true;
}
