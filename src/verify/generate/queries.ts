import type { Pattern } from "../../compiler/ir/expressions.js";
import type { Columns } from "../../runtime/algebra/column.js";
import type { LogicalPlan, Query } from "../../runtime/algebra/operators.js";
import { counting } from "../../sql/build.js";
import type { Built, Context } from "./context.js";
import { conjuncts, definition, focus, someColumns } from "./fields.js";
import { isScalar } from "./hints.js";
import { type Kind, operator, relation, scan } from "./relations.js";

/** A query with a match for the pattern in it, or with no pattern any query. Throws `DeadEnd`. */
export function queryFor(context: Context, pattern: Pattern | undefined): Query {
  const { random } = context;
  const depth = pattern ? random.pick([0, 1, 1, 1, 2]) : random.pick([0, 1, 1, 2]);
  const core = (outer: Columns): Built => {
    const slot = { depth, outer, correlated: outer.length > 0 };
    if (pattern)
      return isScalar(pattern)
        ? holder(context, scalarInput(context, outer), pattern)
        : relation(context, slot, pattern);
    return operator(context, anyRoot(context), slot, (_, inner = slot) => relation(context, inner));
  };
  const top = pattern ? placed(context, core) : core([]);
  const root = context.hoisted.reduceRight<LogicalPlan>(
    (body, cte) => ({ kind: "With", name: cte.name, definition: cte.definition.plan, body }),
    top.plan,
  );
  const columns = {
    all: () => top.columns,
    group: () => focus(context, top).columns,
    few: () => someColumns(context, top, undefined, 0),
  }[random.weighted({ all: 4, group: 4, few: 2 })]();
  return selecting(root, columns.length > 0 ? columns : [context.pick(top.columns)]);
}

export function selecting(root: LogicalPlan, columns: Columns): Query {
  return { root, output: columns.map((column) => ({ name: column.name, column })), order: [] };
}

function anyRoot(context: Context): Kind {
  return context.random.weighted({
    Join: 10,
    Apply: 3,
    Filter: 3,
    Project: 3,
    Aggregate: 3,
    GroupingSets: 2,
    Window: 2,
    Generate: 2,
    Union: 2,
    Limit: 2,
    With: 1,
    Values: 1,
    Scan: 0.3,
  });
}

/** The relation alone; or under a count, which needs none of its columns; or where it may read an outer row. */
function placed(context: Context, core: (outer: Columns) => Built): Built {
  const { random } = context;
  const place = random.weighted({ alone: 8, counted: 0.7, correlated: 1.3 });
  if (place === "correlated") {
    const left = relation(context, { depth: -1, outer: [] });
    const right = random.nested(() => core(left.columns));
    const plan = {
      kind: "Apply",
      left: left.plan,
      right: right.plan,
      joinKind: "Inner",
      on: [],
      mark: undefined,
    } as const;
    return { ...right, plan, columns: [...left.columns, ...right.columns], outer: [] };
  }
  const input = random.nested(() => core([]));
  if (place === "alone" && input.columns.length > 0) return input;
  const column = context.column("count", "bigint");
  const calls = [counting(column)];
  return {
    plan: { kind: "Aggregate", input: input.plan, keys: [], calls },
    columns: [column],
    groups: [],
    outer: [],
  };
}

/** Often one with columns of a type that the rule names, since it may ask for that type where no literal has it. */
function scalarInput(context: Context, outer: Columns): Built {
  const { strings } = context.setting.hints;
  const named = ({ type }: { readonly type: string }): boolean => strings.includes(type);
  const tables = context.tables.filter(({ columns }) => columns.some(named));
  if (tables.length === 0 || context.random.chance(0.5)) return relation(context, { depth: 0, outer });
  const input = scan(context, context.pick(tables), outer);
  context.hot.push(...input.columns.filter(named));
  return input;
}

/** An operator with a scalar that matches. A projection shows its value, where a filter takes NULL for false. */
function holder(context: Context, input: Built, pattern: Pattern): Built {
  const { column, value } = definition(context, input, pattern);
  if (column.type === "boolean" && context.random.chance(0.2)) {
    const where = [value, ...conjuncts(context, input, undefined, context.random.below(2))];
    return { ...input, plan: { kind: "Filter", input: input.plan, where } };
  }
  const plan = { kind: "Project", input: input.plan, define: [{ column, value }] } as const;
  return { ...input, plan, columns: [...input.columns, column], groups: [[column]] };
}
