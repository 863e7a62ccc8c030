import type { Column, Columns, Ordering, SortKey } from "../../runtime/algebra/column.js";
import type { Frame, LogicalPlan, Window } from "../../runtime/algebra/operators.js";
import type { Scalar } from "../../runtime/algebra/scalar.js";
import { evaluate } from "../../runtime/algebra/scalars/fold.js";
import { isNumber } from "../../runtime/algebra/types.js";
import type { Expression, FrameBound, FrameSpec, WindowSpec } from "../parse/syntax.js";
import type { Binder, Invocation, Scope, Windows } from "./context.js";
import { Calls } from "./groups.js";

const WHOLE: Frame = { byRows: false, start: undefined, end: undefined };
const SO_FAR: Frame = { byRows: false, start: undefined, end: 0 };

/** A later key on the same column can break no tie. */
export function withoutRepeats(keys: readonly SortKey[]): Ordering {
  const seen = new Set<Column>();
  return keys.filter(({ column }) => !seen.has(column) && seen.add(column));
}

/** Numbers the rows of each partition from 1. */
export function numbered(
  binder: Binder,
  input: LogicalPlan,
  partition: Columns,
  order: Ordering,
): [LogicalPlan, Column] {
  const column = binder.column("row_number", "bigint");
  const calls = [{ column, name: "row_number", arguments: [], distinct: false }];
  const frame = order.length > 0 ? SO_FAR : WHOLE;
  return [{ kind: "Window", input, partition: [...new Set(partition)], order, frame, calls }, column];
}

/** The window calls of one SELECT, with one operator for each different window. */
export class WindowCalls implements Windows {
  private readonly windows = new Map<
    string,
    { spec: Pick<Window, "partition" | "order" | "frame">; calls: Calls }
  >();

  constructor(
    readonly below: Scope,
    private readonly named: ReadonlyMap<string, WindowSpec>,
  ) {}

  get used(): boolean {
    return this.windows.size > 0;
  }

  call(invocation: Invocation, distinct: boolean, written: WindowSpec): Scalar {
    const { binder, stage } = this.below;
    const column = (key: Expression): Column => stage.column(binder.expression(this.below, key), "key");
    const whole = this.inherit(written, []);
    const partition = [...new Set(whole.partition.map(column))];
    const order = withoutRepeats(
      whole.order.map(({ expression, ...direction }) => ({ column: column(expression), ...direction })),
    );
    const frame = whole.frame ? this.frame(whole.frame, order) : order.length > 0 ? SO_FAR : WHOLE;
    const key = JSON.stringify([
      partition.map(({ id }) => id),
      order.map((sort) => ({ ...sort, column: sort.column.id })),
      frame,
    ]);
    const window = this.windows.get(key) ?? { spec: { partition, order, frame }, calls: new Calls(binder) };
    this.windows.set(key, window);
    return window.calls.add({ ...invocation, arguments: invocation.arguments.map(stage.restate) }, distinct);
  }

  over(input: LogicalPlan): LogicalPlan {
    let plan = input;
    for (const { spec, calls } of this.windows.values())
      plan = { kind: "Window", input: plan, ...spec, calls: calls.all };
    return plan;
  }

  private inherit(spec: WindowSpec, path: readonly string[]): WindowSpec {
    if (!spec.base) return spec;
    const { source } = this.below.binder;
    const { key, text, at } = spec.base;
    const named = this.named.get(key);
    if (!named) throw source.error(at, `unknown window \`${text}\``);
    if (path.includes(key)) throw source.error(at, `the window \`${text}\` is defined by itself`);
    const base = this.inherit(named, [...path, key]);
    const clash = (["partition", "order"] as const).find(
      (clause) => spec[clause].length > 0 && base[clause].length > 0,
    );
    if (clash) throw source.error(at, `the window \`${text}\` has its own ${clash.toUpperCase()} BY`);
    return {
      base: undefined,
      partition: [...base.partition, ...spec.partition],
      order: [...base.order, ...spec.order],
      frame: spec.frame ?? base.frame,
    };
  }

  private frame({ byRows, start, end, at }: FrameSpec, order: Ordering): Frame {
    const { binder } = this.below;
    const offsetOf = ({ direction, offset }: FrameBound): number | undefined => {
      if (!offset) return direction === 0 ? 0 : undefined;
      const [key, ...others] = order;
      if (!byRows && (!key || others.length > 0))
        throw binder.source.error(at, "RANGE with an offset needs exactly one ORDER BY key");
      const value = evaluate(binder.expression({ ...this.below, needsValue: true }, offset));
      const days =
        !byRows && key?.column.type === "date" && value?.kind === "interval"
          ? /^(\d+) day$/.exec(value.text)?.[1]
          : undefined;
      if (value?.kind === "interval" && days === undefined)
        throw binder.source.unsupported(
          offset.at,
          "a frame given by an interval, other than days over a date,",
        );
      const size = days ? Number(days) : value && isNumber(value.kind) ? value.number : undefined;
      if (size === undefined || size < 0 || (byRows && !Number.isSafeInteger(size)))
        throw binder.source.error(
          offset.at,
          `a frame's offset must be a constant ${byRows ? "whole " : ""}number, 0 or more`,
        );
      return size === 0 ? 0 : direction * size;
    };
    return { byRows, start: offsetOf(start), end: offsetOf(end) };
  }
}
