import { CostcError } from "../errors.js";
import type { Column, ColumnSource } from "./column.js";
import type { Scalar } from "./scalar.js";
import { scalarKey } from "./scalars/equality.js";
import { recordIn } from "./scalars/systems.js";
import { traitsFrom, traitsOf } from "./scalars/typing.js";
import type { SqlType } from "./types.js";
import type { Extension } from "./extension.js";
import { type Call, inputsOf } from "./operators.js";
import type { DeclaredFacts, MemoQuestions, Node, Planning, Rel } from "./rel.js";
import { Relation } from "./relation.js";

/** What a model says of its declared operators. */
interface Declarations {
  expand(node: Extension<object, Rel>): Rel;
  factsOf(node: Extension<object, Rel>): DeclaredFacts;
}

export class QueryPlanning implements Planning {
  relCount = 0;
  kinds = 0;
  matched: Rel | undefined = undefined;
  readonly ctes = new Map<string, Rel>();
  model: Declarations | undefined = undefined;
  trueRows: { get(rel: Rel): number | undefined } | undefined = undefined;
  memo: MemoQuestions | undefined = undefined;
  query: Planning["query"] = {};
  private made: Map<string, Column> | undefined = undefined;
  private calls: Map<string, Call> | undefined = undefined;

  constructor(private nextColumnId: number) {}

  rel(node: Node, knownInputs?: readonly Rel[]): Rel {
    const { kind } = node;
    if (kind === "Filter" && node.where.length === 0) return node.input;
    if (kind === "Project" && node.define.length === 0) return node.input;
    const rel = new Relation(
      this,
      kind === "Extension" && node.operator.isOpaque ? carrying(node) : node,
      knownInputs,
    );
    this.kinds |= 1 << rel.kindIndex;
    return rel;
  }

  call(name: string, operands: readonly Scalar[]): Scalar {
    const record = recordIn(this.query, name, "scalar");
    return {
      kind: "Function",
      name,
      arguments: operands,
      traits: record && traitsFrom(name, record, operands),
    };
  }

  aggregate(input: Rel, name: string, operands: readonly Scalar[]): Call {
    const key = `r${input.id}:${name}(${operands.map(scalarKey).join()})`;
    let call = (this.calls ??= new Map<string, Call>()).get(key);
    if (!call) {
      const record = recordIn(this.query, name, "aggregate");
      const traits = record && traitsFrom(name, record, operands);
      const { type } = traits ?? traitsOf({ name, arguments: operands });
      const [first] = operands;
      const column = this.column(
        key,
        first?.kind === "Ref" ? `${name}_${first.column.name}` : name,
        type,
        undefined,
      );
      this.calls.set(key, (call = { column, name, arguments: operands, distinct: false, traits }));
    }
    return call;
  }

  meaningOf(self: Rel, node: Extension<object, Rel>): Rel {
    const outer = this.matched;
    this.matched = self;
    const meaning = this.declaring(node).expand(node);
    this.matched = outer;
    return meaning;
  }

  factsOf(node: Extension<object, Rel>): DeclaredFacts {
    return this.declaring(node).factsOf(node);
  }

  private declaring({ operator }: Extension<object, Rel>): Declarations {
    if (!this.model) throw new CostcError(`the model does not declare the operator ${operator.name}`);
    return this.model;
  }

  reserveColumns(limit: number): void {
    this.nextColumnId = Math.max(this.nextColumnId, limit);
  }

  derived(column: Column, tag: string, type: SqlType = column.type): Column {
    return this.column(`c${column.id} ${tag}`, `${column.name}_${tag}`, type, undefined);
  }

  fresh(tag: string, type: SqlType): Column {
    return this.column(`r${this.matched?.id} ${tag}`, tag, type, undefined);
  }

  copyOf(column: Column, tag: string): Column {
    return this.column(`r${this.matched?.id}c${column.id} ${tag}`, column.name, column.type, column.source);
  }

  private column(key: string, name: string, type: SqlType, source: ColumnSource | undefined): Column {
    let column = (this.made ??= new Map<string, Column>()).get(key);
    if (!column) this.made.set(key, (column = { id: this.nextColumnId++, name, type, source }));
    return column;
  }
}

/** An opaque operator keeps the columns that it saw first, for as long as its inputs have them. */
function carrying(node: Extension<object, Rel>): Node {
  const offered = inputsOf(node).flatMap((input) => input.columns);
  return node.carries?.every((column) => offered.includes(column)) ? node : { ...node, carries: offered };
}
