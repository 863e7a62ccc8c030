import type { Column, Columns } from "../../runtime/algebra/column.js";
import type { Call, Definition, LogicalPlan } from "../../runtime/algebra/operators.js";
import { typeOf } from "../../runtime/algebra/scalars/index.js";
import { isOpaque, kindOfType, type SqlType, UNKNOWN } from "../../runtime/algebra/types.js";
import { cast, compare, filter, integer, join, NULL, project, ref } from "../build.js";
import type { SetOperation, Values } from "../parse/syntax.js";
import { type Binder, field, type Relation, type Scope } from "./context.js";
import { coerced } from "./literals.js";
import { commonTypeOf } from "./operators.js";
import { newScope, NOTHING } from "./stage.js";
import { numbered } from "./windows.js";

interface Branch {
  readonly plan: LogicalPlan;
  readonly columns: Columns;
}

export function distinct(input: LogicalPlan, columns: Columns): LogicalPlan {
  return { kind: "Aggregate", input, keys: [...new Set(columns)], calls: [] };
}

function relationOf({ plan, columns }: Branch, names: readonly string[]): Relation {
  return {
    plan,
    fields: columns.map((column, index) => field(names[index] ?? column.name, () => column)),
    order: [],
  };
}

function zip<T>(left: Columns, right: Columns, combine: (left: Column, right: Column, at: number) => T): T[] {
  return left.map((column, index) => combine(column, right[index] ?? column, index));
}

/** The type of each column over all branches. */
function columnTypes(binder: Binder, branches: readonly Branch[]): SqlType[] {
  return (branches[0]?.columns ?? []).map((_, index) => {
    const columns = branches.flatMap((branch) => branch.columns[index] ?? []);
    return commonTypeOf(
      binder.dialect,
      columns.map((column) => (binder.nulls.has(column) ? NULL : ref(column))),
    );
  });
}

/**
 * Spells out the conversions that change what a value means, so that rules can move expressions into a branch.
 * With `exactly`, it spells out all of them.
 */
function converted(
  binder: Binder,
  { plan, columns }: Branch,
  types: readonly SqlType[],
  exactly: boolean,
): Branch {
  const define: Definition[] = [];
  const outputs = columns.map((old, index) => {
    const type = types[index] ?? UNKNOWN;
    const widens = !exactly && kindOfType(old.type) === kindOfType(type) && old.type !== "float";
    if (isOpaque(type) || old.type === type || widens) return old;
    const column = binder.column(old.name, type);
    define.push({ column, value: cast(binder.nulls.has(old) ? NULL : ref(old), type) });
    return column;
  });
  return { plan: project(plan, define), columns: outputs };
}

/** A balanced tree, so that its depth is logarithmic. */
function unionAll(
  binder: Binder,
  branches: readonly Branch[],
  names: readonly string[],
  types: readonly SqlType[],
): Branch {
  if (branches.length === 1 && branches[0]) return branches[0];
  const half = Math.ceil(branches.length / 2);
  const [left, right] = [
    unionAll(binder, branches.slice(0, half), names, types),
    unionAll(binder, branches.slice(half), names, types),
  ];
  const columns = names.map((name, index) => binder.column(name, types[index] ?? "unknown"));
  const merge = zip(left.columns, right.columns, (a, b, at) => ({
    column: columns[at] as Column,
    left: a,
    right: b,
  }));
  return { plan: { kind: "Union", left: left.plan, right: right.plan, merge }, columns };
}

/** With ALL, the n-th copy of a row meets the n-th copy on the other side. */
function matched(binder: Binder, kind: "Semi" | "Anti", all: boolean, left: Branch, right: Branch): Branch {
  const counted = ({ plan, columns }: Branch): Branch => {
    const [window, copy] = numbered(binder, plan, columns, []);
    return { plan: window, columns: [...columns, copy] };
  };
  const [a, b] = all ? [counted(left), counted(right)] : [left, right];
  const on = zip(a.columns, b.columns, (x, y) => compare("Same", ref(x), ref(y)));
  return { plan: join(kind, a.plan, b.plan, on), columns: left.columns };
}

/**
 * INTERSECT or EXCEPT where only the engine knows how the sides are converted. A union has it convert them,
 * and the rows that are then equal are told apart by their side.
 */
function matchedInUnion(
  binder: Binder,
  kind: "Semi" | "Anti",
  all: boolean,
  left: Branch,
  right: Branch,
): Branch {
  const tagged = [left, right].map(({ plan, columns }, index): Branch => {
    const column = binder.column("side", "integer");
    return { plan: project(plan, [{ column, value: integer(index) }]), columns: [...columns, column] };
  });
  const names = tagged[0]?.columns.map(({ name }) => name) ?? [];
  const both = unionAll(binder, tagged, names, columnTypes(binder, tagged));
  const [columns, side] = [both.columns.slice(0, -1), both.columns.at(-1) as Column];
  const [input, copy] = all ? numbered(binder, both.plan, both.columns, []) : [both.plan, undefined];
  const [first, last] = ["min", "max"].map((name): Call => ({
    column: binder.column(name, "integer"),
    name,
    arguments: [ref(side)],
    distinct: false,
  })) as [Call, Call];
  const groups: LogicalPlan = {
    kind: "Aggregate",
    input,
    keys: columns.concat(copy ?? []),
    calls: [first, last],
  };
  const sides = [
    compare("Eq", ref(first.column), integer(0)),
    compare("Eq", ref(last.column), integer(kind === "Semi" ? 1 : 0)),
  ];
  return { plan: filter(groups, sides), columns };
}

export function bindSetOperation(
  binder: Binder,
  { operator, all, operands }: SetOperation,
  outer: Scope | undefined,
): Relation {
  const relations = operands.map((operand) => binder.query(operand, outer));
  const names = relations[0]?.fields.map(({ name }) => name) ?? [];
  const bound = relations.map(({ plan, fields }, index): Branch => {
    const at = operands[index]?.at;
    if (at && fields.length !== names.length)
      throw binder.source.error(
        at,
        `each side of ${operator.toUpperCase()} must give the same number of columns: the first gives ${names.length}, and this ${fields.length}`,
      );
    return { plan, columns: fields.map((each) => each.column()) };
  });
  const types = columnTypes(binder, bound);
  const branches = bound.map((branch) => converted(binder, branch, types, operator !== "union"));
  const joinable = types.every(
    (type, at) => type !== UNKNOWN && branches.every(({ columns }) => columns[at]?.type === type),
  );
  const { plan, columns } =
    operator === "union"
      ? unionAll(binder, branches, names, types)
      : branches.reduce((left, right) =>
          (joinable ? matched : matchedInUnion)(
            binder,
            operator === "intersect" ? "Semi" : "Anti",
            all,
            left,
            right,
          ),
        );
  return relationOf({ plan: all ? plan : distinct(plan, columns), columns }, names);
}

export function bindValues(binder: Binder, { rows }: Values, outer: Scope | undefined): Relation {
  const { dialect, source } = binder;
  const scope = newScope(binder, outer, NOTHING, "VALUES");
  const width = rows[0]?.items.length ?? 0;
  const cells = rows.map(({ items, at }) => {
    if (items.length !== width)
      throw source.error(
        at,
        `each row of VALUES must have the same number of values: the first has ${width}, and this ${items.length}`,
      );
    const tuple = items.map((item) => binder.expression(scope, item));
    if (scope.stage.steps.length > 0)
      throw source.unsupported(at, "a subquery in VALUES", "use SELECT … UNION ALL");
    return tuple;
  });
  const columns = Array.from({ length: width }, (_, index) => {
    const values = cells.flatMap((tuple) => tuple[index] ?? []);
    return binder.column(dialect.valuesColumn(index), commonTypeOf(dialect, values));
  });
  const tuples = cells.map((tuple) =>
    tuple.map((cell, index) => {
      const type = columns[index]?.type ?? UNKNOWN;
      const value = coerced(dialect, cell, type);
      const kept = value.kind === "Null" || isOpaque(type) || typeOf(value) === type;
      return kept || kindOfType(typeOf(value)) === kindOfType(type) ? value : cast(value, type);
    }),
  );
  return relationOf({ plan: { kind: "Values", names: columns, tuples }, columns }, []);
}
