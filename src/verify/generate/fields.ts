import type { Pattern } from "../../compiler/ir/expressions.js";
import type { Column, Columns, Ordering } from "../../runtime/algebra/column.js";
import type { Call, Definition, Frame } from "../../runtime/algebra/operators.js";
import type { CompareOp, Conjuncts, Scalar } from "../../runtime/algebra/scalar.js";
import { canFail, conjunctColumns, isVolatile, typeOf } from "../../runtime/algebra/scalars/index.js";
import { type SqlType, UNKNOWN } from "../../runtime/algebra/types.js";
import type { Context, Reach } from "./context.js";
import { Scalars } from "./scalars.js";
import { called, type Sort, sortOf, TYPES } from "./signatures.js";

// The fields of operators other than their inputs. Each leans towards what guards ask for.

type Shape = Pattern | undefined;

/** All of the reach, or one of its groups, or one column, or those with the hazard. */
export function focus(context: Context, reach: Reach): Reach {
  const { random } = context;
  const hot = reach.columns.filter((column) => context.hot.includes(column));
  switch (
    random.weighted({ all: 3, group: reach.groups.length > 0 ? 6 : 0, one: 1, hot: hot.length > 0 ? 6 : 0 })
  ) {
    case "hot":
      return {
        ...reach,
        columns: [...new Set([...hot.slice(random.pick([0, -1])), ...random.sample(reach.columns, 1)])],
      };
    case "all":
      return reach;
    case "group":
      return { ...reach, columns: random.pick(reach.groups) };
    case "one":
      return { ...reach, columns: random.sample(reach.columns, 1) };
  }
}

export function someColumns(context: Context, reach: Reach, pattern: Shape, noneChance: number): Columns {
  const { random } = context;
  return random.nested(() => {
    const length = context.length(pattern);
    const { columns } = focus(context, reach);
    if (length !== undefined) return random.sample(columns.length < length ? reach.columns : columns, length);
    if (random.chance(noneChance)) return [];
    const chosen =
      columns.length < 3 || random.chance(0.15) ? columns : random.sample(columns, random.pick([1, 1, 2]));
    return random.chance(0.2) ? [...new Set([...chosen, ...random.sample(reach.columns, 1)])] : chosen;
  });
}

export function conjuncts(context: Context, reach: Reach, pattern: Shape, size?: number): Conjuncts {
  const { random } = context;
  return random.nested(() => {
    const common = random.chance(0.5) ? focus(context, reach) : undefined;
    return context.list(pattern, size ?? random.pick([1, 1, 1, 2, 2, 3]), (form) => {
      const within = common ?? focus(context, reach);
      const link = !context.narrow(form) && reach.outer.length > 0 && random.chance(0.5);
      const scalars = new Scalars(context, within);
      const linked = link ? comparison(context, scalars, within.columns, reach.outer) : undefined;
      return linked ?? scalars.make("boolean", random.pick([1, 1, 2, 3]), form);
    });
  });
}

function comparison(context: Context, scalars: Scalars, left: Columns, right: Columns): Scalar | undefined {
  const { random } = context;
  const sortIn = ({ type }: Column): Sort | undefined => {
    const sort = sortOf(type);
    return sort === "decimal" || sort === "double" ? "integer" : sort;
  };
  const pairs = left.flatMap((a) => right.filter((b) => sortIn(a) === sortIn(b)).map((b) => [a, b] as const));
  if (pairs.length === 0) return undefined;
  const op = random.weighted({ Eq: 12, Same: 4, Lt: 1, Ge: 1, Ne: 1 });
  return compare(context, scalars, op, ...random.pick(pairs));
}

function compare(context: Context, scalars: Scalars, op: CompareOp, left: Column, right: Column): Scalar {
  const [a, b] = context.random.chance(0.7) ? [left, right] : [right, left];
  return { kind: "Compare", op, a: scalars.ref(a), b: scalars.ref(b) };
}

export function joinCondition(
  context: Context,
  left: Reach,
  right: Reach,
  both: Reach,
  pattern: Shape,
): Conjuncts {
  const { random } = context;
  if (context.length(pattern) !== undefined && random.chance(0.6)) return conjuncts(context, both, pattern);
  const [only, ...more] = pattern?.kind === "list" ? pattern.elements : [];
  const asksNotIn = only?.kind === "variant" && only.name === "Or" && more.length === 0;
  return random.nested(() => {
    const scalars = new Scalars(context, both);
    const foreign = [
      ...foreignKeys(left.columns, right.columns),
      ...foreignKeys(right.columns, left.columns),
    ];
    const across = (a: Columns, b: Columns): Scalar[] => [comparison(context, scalars, a, b) ?? []].flat();
    const keyed = (side: Reach, other: Reach): Scalar[] => {
      const key = random.pick(side.groups.filter((group) => group.length < 3)) ?? [];
      return key.flatMap((column) => across(focus(context, other).columns, [column]));
    };
    // Text under a collation sorts otherwise than the plain text that it is compared with.
    const [collated, plain] = [
      left.columns.find(({ type }) => sortOf(type) === "collated"),
      right.columns.find(({ type }) => sortOf(type) === "string"),
    ];
    const styles = {
      unlike: (): Scalar[] => [
        compare(context, scalars, random.pick(["Lt", "Ge"]), collated as Column, plain as Column),
      ],
      foreign: (): Scalar[] => {
        const pairs = random.pick(foreign);
        const op = random.chance(0.1) ? "Same" : "Eq";
        return pairs.slice(random.chance(0.15) ? -1 : 0).map(([a, b]) => compare(context, scalars, op, a, b));
      },
      rightKey: () => keyed(right, left),
      leftKey: () => keyed(left, right),
      any: () => random.times(random.pick([1, 1, 2]), () => across(left.columns, right.columns)).flat(),
      notIn: () => across(left.columns, right.columns).map(orEitherNull),
      computed: (): Scalar[] => {
        const [a, b] = [left, right].map((side) => new Scalars(context, side).make("integer", 1)) as [
          Scalar,
          Scalar,
        ];
        const test: Scalar = { kind: "Compare", op: "Eq", a, b };
        if (asksNotIn || random.chance(0.2)) return [orEitherNull(test)];
        return random.chance(0.5) ? [test] : [...across(left.columns, right.columns), test];
      },
      none: (): Scalar[] => [],
    };
    const weights = {
      foreign: foreign.length > 0 ? 6 : 0,
      rightKey: 4,
      leftKey: 1,
      unlike: collated && plain ? 12 : 0,
      any: 4,
      notIn: 0.5,
      computed: context.hazard === "none" ? 0.5 : 2,
      none: 2,
    };
    if (asksNotIn) return random.nested(random.pick([styles.notIn, styles.computed]));
    const links = random.nested(styles[random.weighted(weights)]);
    return context.rich() || (context.hazard !== "none" && random.chance(0.4))
      ? [...links, ...conjuncts(context, both, undefined, random.pick([1, 1, 2]))]
      : links;
  });
}

function orEitherNull(test: Scalar): Scalar {
  if (test.kind !== "Compare") return test;
  return { kind: "Or", terms: [test, { kind: "IsNull", a: test.a }, { kind: "IsNull", a: test.b }] };
}

/** For each foreign key from a table of `from` to one of `to`, its pairs of columns. */
function foreignKeys(from: Columns, to: Columns): (readonly [Column, Column])[][] {
  const find = (columns: Columns, table: string, name: string | undefined): Column | undefined =>
    columns.find(({ source }) => source?.table.name === table && source.column.name === name);
  const tables = new Set(from.flatMap(({ source }) => source?.table ?? []));
  return [...tables].flatMap((table) =>
    table.foreignKeys.flatMap((key) => {
      const pairs = key.columns.flatMap((name, i) => {
        const [a, b] = [find(from, table.name, name), find(to, key.table, key.references[i])];
        return a && b ? [[a, b] as const] : [];
      });
      return pairs.length > 0 ? [pairs] : [];
    }),
  );
}

export function definition(context: Context, reach: Reach, pattern?: Pattern): Definition {
  const scalars = new Scalars(context, focus(context, reach));
  const isList = context.hazard === "opaque" && !pattern && context.random.chance(0.2);
  const sort = isList ? "list" : scalars.sortFor(pattern);
  const value = scalars.make(sort, context.pick([1, 1, 2]), pattern);
  const column = context.column("v", typeFor(value, sort));
  if (carriesHazard(context, [value])) context.hot.push(column);
  return { column, value };
}

function carriesHazard({ hazard, hot }: Context, scalars: readonly Scalar[]): boolean {
  if (hazard !== "volatile") return hazard === "failing" && scalars.some(canFail);
  return scalars.some(isVolatile) || conjunctColumns(scalars).some((column) => hot.includes(column));
}

/** The type that the binder would give its column. A bare NULL has none, and takes the sort's. */
function typeFor(value: Scalar, sort: Sort): SqlType {
  return typeOf(value) === UNKNOWN ? TYPES[sort] : typeOf(value);
}

export function calls(
  context: Context,
  reach: Reach,
  pattern: Shape,
  role: "aggregate" | "window",
  some = role === "window",
): Call[] {
  const { random } = context;
  return random.nested(() => {
    const common = random.chance(0.7) ? focus(context, reach) : undefined;
    const allDistinct = random.chance(0.1);
    const size = random.pick(some ? [1, 1, 2] : [0, 1, 1, 1, 2, 2, 3]);
    return context.list(pattern, size, () => {
      const scalars = new Scalars(context, common ?? focus(context, reach));
      const signature = scalars.signature([random.chance(0.5) ? role : "aggregate"], () => true);
      const { name, parameters, returns } = signature;
      const canBeDistinct = role === "aggregate" && parameters.length === 1;
      const operands = parameters.map((sort) => scalars.make(sort, random.pick([-1, 0, 1, 1])));
      const call = called(name, operands);
      const column = context.column(name.replaceAll(/\W/g, "_"), typeFor(call, returns));
      if (carriesHazard(context, operands)) context.hot.push(column);
      return {
        column,
        name,
        arguments: operands,
        traits: call.traits,
        distinct: canBeDistinct && (allDistinct || random.chance(0.12)),
      };
    });
  });
}

export function ordering(context: Context, reach: Reach, pattern: Shape): Ordering {
  const { random } = context;
  return random.nested(() => {
    const total = context.length(pattern) === undefined && random.chance(0.25);
    const columns = total
      ? random.sample(reach.columns, Infinity)
      : someColumns(context, reach, pattern, 0.15);
    return columns.map((column) => ({
      column,
      descending: random.chance(0.3),
      nullsFirst: random.chance(0.3),
    }));
  });
}

export function frame(context: Context): Frame {
  const { random } = context;
  const byRows = random.chance(0.4);
  const start = random.pick(
    byRows ? [undefined, undefined, -1, 0, -2] : [undefined, undefined, undefined, 0],
  );
  const end = random.pick(byRows ? [undefined, 0, 0, 1, -1] : [undefined, 0, 0]);
  return { byRows, start, end: start === 0 && end === -1 ? 0 : end };
}

/** A count of rows: a small one, or one near a number that the rule names. */
export function rowCount(context: Context, pattern: Shape, usual: readonly number[]): number {
  const { random, setting } = context;
  const named = setting.hints.numbers.filter((n) => Number.isSafeInteger(n) && n > 1);
  return context.constant(pattern, () =>
    named.length > 0 && random.chance(0.25) ? random.pick(named) + random.below(3) - 1 : random.pick(usual),
  );
}
