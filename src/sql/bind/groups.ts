import type { Column, Columns } from "../../runtime/algebra/column.js";
import type { Call, LogicalPlan } from "../../runtime/algebra/operators.js";
import type { Scalar } from "../../runtime/algebra/scalar.js";
import {
  isVolatile,
  mapOperands,
  operandsOf,
  scalarKey,
  traitsOf,
} from "../../runtime/algebra/scalars/index.js";
import type { SqlType } from "../../runtime/algebra/types.js";
import { cast, compare, integer, ref } from "../build.js";
import { groupingMasks } from "../columns.js";
import type { Expression } from "../parse/syntax.js";
import type { Span } from "../source.js";
import type { Binder, Groups, Invocation, Scope } from "./context.js";
import type { Output } from "./items.js";

/** Aggregate or window calls, each computed once however often it is written. */
export class Calls {
  readonly all: Call[] = [];
  private readonly known = new Map<string, Column>();

  constructor(private readonly binder: Binder) {}

  add(invocation: Invocation, distinct: boolean): Scalar {
    const { name, arguments: operands, traits } = invocation;
    const key = `${distinct} ${scalarKey(invocation)}`;
    let column = isVolatile(invocation) ? undefined : this.known.get(key);
    if (!column) {
      column = this.binder.column(name, traits.type);
      this.known.set(key, column);
      this.all.push({ column, name, arguments: operands, distinct, traits });
    }
    return ref(column);
  }
}

export type Sets = readonly (readonly Expression[])[];

export interface BoundKey {
  readonly scalar: Scalar;
  readonly name: string;
  /** What an ordinal or alias stands for, or else the key itself. */
  readonly written?: Expression;
  /** The output that an ordinal or alias names. */
  readonly output?: Output;
}

/** `GROUPING` is computed as a 64-bit mask. */
const MAX_SET_KEYS = 63;

/** The grouping of one SELECT: its keys, the aggregates that it computes, and the check that nothing else gets through. */
export class Aggregation implements Groups {
  private readonly calls: Calls;
  /** For each key above the grouping, its column below. */
  private readonly inputs = new Map<Column, Column>();
  private readonly firstKeys = new Map<Column, Column>();
  private readonly keysByOutput = new Map<Output, Column>();
  /** The results of calls of unknown kind, by their place in the text. */
  private readonly carried = new Map<number, Scalar>();
  private readonly keysByScalar = new Map<string, Column>();
  private readonly keysByText = new Map<string, Column>();
  private readonly mentions = new WeakMap<Scalar, Span>();
  private readonly sets: readonly Columns[];
  /** The number of a row's set, when there are several. */
  private readonly set: Column | undefined;

  constructor(
    readonly rows: Scope,
    sets: Sets,
    bindKey: (key: Expression) => BoundKey,
    listed: readonly Expression[] = [],
  ) {
    const { binder, stage } = rows;
    this.calls = new Calls(binder);
    this.set = sets.length > 1 || listed.length > 0 ? binder.column("grouping_set", "integer") : undefined;
    const bound = new Map<Expression, Column>();
    const twins = this.set && binder.dialect.features.has("twinKeys");
    for (const key of new Set([...listed, ...sets.flat()])) {
      const { scalar, name, written, output: item } = bindKey(key);
      const input = stage.column(scalar, name);
      const first = this.firstKeys.get(input);
      const taken = twins && item && first && [...this.keysByOutput.values()].includes(first);
      const known = (item && this.keysByOutput.get(item)) ?? (taken ? undefined : first);
      const output = known ?? (this.set ? binder.column(input.name, input.type) : input);
      if (this.inputs.set(output, input).size > MAX_SET_KEYS && this.set)
        throw binder.source.error(key.at, `grouping sets have too many keys: the limit is ${MAX_SET_KEYS}`);
      bound.set(key, output);
      if (item) this.keysByOutput.set(item, output);
      if (!first) this.firstKeys.set(input, output);
      else if (output !== first) continue;
      this.keysByScalar.set(scalarKey(scalar), output);
      if (written && written.kind !== "name") this.keysByText.set(binder.source.excerpt(written.at), output);
    }
    this.sets = sets.map((set) => [...new Set(set.flatMap((key) => bound.get(key) ?? []))]);
  }

  /** The key with the same text as this expression. It finds the constants, subqueries and volatile keys that `restate` does not. */
  keyWritten(expression: Expression): Column | undefined {
    return this.keysByText.get(this.rows.binder.source.excerpt(expression.at));
  }

  /** The key that names this output by its position or its alias. */
  keyOf(output: Output): Column | undefined {
    return this.keysByOutput.get(output);
  }

  call(invocation: Invocation, distinct: boolean): Scalar {
    return this.calls.add(invocation, distinct);
  }

  mask(operands: readonly { readonly scalar: Scalar; readonly at: Span }[], type: SqlType): Scalar {
    const given = operands.map(({ scalar, at }) => {
      const key = this.keysByScalar.get(scalarKey(scalar));
      if (!key)
        throw this.rows.binder.source.error(at, "GROUPING takes keys of GROUP BY, and this is not one");
      return key;
    });
    const keys = given.length > 0 ? given : [...this.inputs.keys()];
    const masks = groupingMasks(this.sets, keys);
    const { set } = this;
    if (!set) return cast(integer(0), type);
    const conditions = masks.slice(1).map((_, index) => compare("Eq", ref(set), integer(index)));
    const mask: Scalar = { kind: "Case", conditions, results: masks.map(integer) };
    return type === "integer" ? mask : cast(mask, type);
  }

  isKey(column: Column): boolean {
    return this.firstKeys.has(column);
  }

  mention(scalar: Scalar, at: Span): Scalar {
    this.mentions.set(scalar, at);
    return scalar;
  }

  restate(scalar: Scalar): Scalar {
    if (scalar.kind === "Literal" || scalar.kind === "Null") return scalar;
    const key = this.keysByScalar.get(scalarKey(scalar));
    if (key) return ref(key);
    const at = this.mentions.get(scalar);
    if (at && scalar.kind === "Ref" && this.followsFromKeys(scalar.column)) {
      this.inputs.set(scalar.column, scalar.column);
      return ref(scalar.column);
    }
    if (at && scalar.kind === "Ref")
      throw this.rows.binder.source.error(
        at,
        `the column \`${scalar.column.name}\` must be in GROUP BY or inside an aggregate`,
      );
    if (at && scalar.kind === "Function" && this.readsRows(scalar)) return this.carry(scalar, at);
    return mapOperands(scalar, (operand) => this.restate(operand));
  }

  /** PostgreSQL takes such a column only if its table's primary key is among the keys, so it splits no group. */
  private followsFromKeys({ source }: Column): boolean {
    if (!source || this.set || !this.rows.binder.dialect.features.has("dependentColumns")) return false;
    const { table, alias } = source;
    const names = [...this.inputs.keys()].flatMap((key) =>
      key.source?.table === table && key.source.alias === alias ? key.source.column.name : [],
    );
    return table.keys.some((key) => key.every((name) => names.includes(name)));
  }

  /** Whether a scalar reads only columns from below the grouping. */
  private readsRows(scalar: Scalar): boolean {
    return scalar.kind === "Ref"
      ? this.mentions.has(scalar)
      : operandsOf(scalar).every((operand) => this.readsRows(operand));
  }

  /** A call of unknown kind is written beside the GROUP BY, where it is valid as a scalar and as an aggregate. */
  private carry(call: Extract<Scalar, { kind: "Function" }>, at: Span): Scalar {
    const below = (scalar: Scalar): Scalar => {
      const input =
        scalar.kind !== "Literal" && this.inputs.get(this.keysByScalar.get(scalarKey(scalar)) as Column);
      return input ? ref(input) : mapOperands(scalar, below);
    };
    const result =
      this.carried.get(at.start) ??
      this.calls.add({ ...call, arguments: call.arguments.map(below), traits: traitsOf(call) }, false);
    this.carried.set(at.start, result);
    return result;
  }

  over(input: LogicalPlan): LogicalPlan {
    const { set, sets, inputs } = this;
    const calls = this.calls.all;
    if (!set) return { kind: "Aggregate", input, keys: [...inputs.keys()], calls };
    const keys = [...inputs].map(([column, below]) => ({ column, value: ref(below) }));
    return { kind: "GroupingSets", input, keys, sets, calls, set };
  }
}
