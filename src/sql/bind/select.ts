import type { Column } from "../../runtime/algebra/column.js";
import { isVolatile, scalarColumns } from "../../runtime/algebra/scalars/index.js";
import { compare, filter, integer, ref } from "../build.js";
import type { Expression, Query, Select } from "../parse/syntax.js";
import {
  type Binder,
  type Field,
  field,
  type From,
  type Generators,
  type Relation,
  type Scope,
} from "./context.js";
import { bindFilter } from "./expressions.js";
import { isGenerator } from "./functions.js";
import { SelectGenerators } from "./generators.js";
import { bindGroupBy } from "./group-by.js";
import type { Aggregation } from "./groups.js";
import { byOrdinal, listOutputs, type Output } from "./items.js";
import { mention } from "./names.js";
import { distinct } from "./sets.js";
import { newScope, Steps } from "./stage.js";
import { numbered, WindowCalls, withoutRepeats } from "./windows.js";

/** A SELECT with its ORDER BY. It is evaluated in three stages: on rows, on groups, and above the windows. */
export function bindSelect(
  binder: Binder,
  select: Select,
  from: From,
  sort: Query["order"],
  outer: Scope | undefined,
): Relation {
  const aliases = select.items.filter((item) => item.kind === "item").filter((item) => item.alias);
  const rows = { ...newScope(binder, outer, from, "WHERE"), aliases };
  const outputs = listOutputs(rows, select.items);
  bindFilter(rows, select.where);

  const groups = bindGroupBy(rows, select, sort, outputs);
  const nextStage = (): Steps => new Steps(binder, rows.foreign, groups?.restate.bind(groups));
  const grouped = { ...rows, stage: nextStage(), groups };
  bindFilter({ ...grouped, clause: "HAVING", aliasHides: "ungrouped" }, select.having);

  const windows = new WindowCalls({ ...grouped, clause: "a window" }, select.windows);
  const qualified = { ...grouped, stage: nextStage(), windows };
  bindFilter({ ...qualified, clause: "QUALIFY", aliasHides: "ungrouped" }, select.qualify);
  const generators = new SelectGenerators(qualified.stage);
  const top = { ...qualified, generators, clause: "the select list" };
  const fieldsOfOutputs = outputs.map(
    (output) => generatedOutputs(top, output) ?? [bindOutput(top, groups, output)],
  );
  const fields = fieldsOfOutputs.flat();

  const aliasHides = binder.dialect.features.has("aliasFirstInOrder") ? "always" : "ungrouped";
  const keyOf = (clause: string, expression: Expression): Column => {
    const { source } = binder;
    // A call that is written twice is computed once, even if it is volatile.
    const repeated = outputs.findIndex(
      (output) =>
        "expression" in output &&
        output.expression.kind === "call" &&
        source.excerpt(output.at) === source.excerpt(expression.at),
    );
    const column = fieldsOfOutputs[repeated]?.[0]?.column();
    return column && top.stage.isVolatile(column)
      ? column
      : bindSortKey({ ...top, clause, aliasHides }, groups, fields, expression, select.distinct);
  };
  const order = withoutRepeats(
    sort.items.flatMap(({ expression, ...direction }) =>
      (sort.all ? fields.map((each) => each.column()) : [keyOf("ORDER BY", expression)]).map((column) => ({
        column,
        ...direction,
      })),
    ),
  );
  const firstOf = select.distinctOn.map((expression) => keyOf("DISTINCT ON", expression));
  generators.finish(binder, firstOf.length > 0);

  const below = rows.stage.over(from.plan);
  let plan = top.stage.over(windows.over(grouped.stage.over(groups?.over(below) ?? below)));
  if (select.distinct)
    plan = distinct(plan, [...fields.map((each) => each.column()), ...order.map((key) => key.column)]);
  if (firstOf.length > 0) {
    const among = order.filter(({ column }) => !firstOf.includes(column));
    const [window, position] = numbered(binder, plan, firstOf, among);
    plan = filter(window, [compare("Eq", ref(position), integer(1))]);
  }
  const keepsOrder =
    order.length === 0 && !groups && !windows.used && !select.distinct && firstOf.length === 0;
  return { plan, fields, order: keepsOrder ? from.order : order };
}

/** In Hive and Spark an item that is a generator may give several columns, which it names unless the query does. */
function generatedOutputs(
  top: Scope & { readonly generators: Generators },
  output: Output,
): readonly Field[] | undefined {
  const { binder } = top;
  if ("field" in output || !binder.dialect.features.has("hiveClauses")) return undefined;
  const { expression, aliased, name, at, columns } = output;
  if (expression.kind !== "call" || !isGenerator(binder, expression)) {
    if (columns)
      throw binder.source.unsupported(
        at,
        "a list of names after this item",
        "only explode and posexplode take one",
      );
    return undefined;
  }
  const names = columns ?? (aliased ? [{ text: name, key: name.toLowerCase(), at }] : []);
  const fields = top.generators.call(
    { ...top, aliases: top.aliases.slice(0, output.before) },
    expression,
    names,
  );
  return fields.map((each, index) => field(names[index]?.text ?? each.name, each.column));
}

function bindOutput(top: Scope, groups: Aggregation | undefined, output: Output): Field {
  const { binder, stage } = top;
  // A `*` mentions no column until something reads it, so EXISTS (SELECT * …) reads none.
  if ("field" in output && !groups)
    return output.field.formerKey ? field(output.name, output.field.column) : output.field;
  const column =
    groups?.keyOf(output) ??
    ("field" in output
      ? stage.column(mention(top, output.field, output.at), output.name)
      : (groups?.keyWritten(output.expression) ??
        stage.column(
          binder.expression({ ...top, aliases: top.aliases.slice(0, output.before) }, output.expression),
          output.aliased ? output.name : "value",
        )));
  return field(output.name, () => column);
}

/** An ordinal, the name of an output, or else an expression. */
function bindSortKey(
  scope: Scope,
  groups: Aggregation | undefined,
  fields: readonly Field[],
  expression: Expression,
  isDistinct: boolean,
): Column {
  const { binder, stage } = scope;
  const ordinal = byOrdinal(scope, fields, expression);
  if (ordinal) return ordinal.column();
  if (expression.kind === "name" && expression.parts.length === 1) {
    const [named, ...others] = new Set(
      fields.filter(({ key }) => key === expression.parts[0]?.key).map((each) => each.column()),
    );
    if (others.length > 0)
      throw binder.source.error(
        expression.at,
        `\`${binder.source.excerpt(expression.at)}\` in ${scope.clause} is ambiguous`,
        "write its position in the select list",
      );
    if (named) return named;
  }
  const written = groups?.keyWritten(expression);
  const scalar = written ? ref(written) : stage.restate(binder.expression(scope, expression));
  const column = stage.column(scalar, "key");
  if (!isDistinct) return column;
  // A key that follows from the outputs can join them in DISTINCT without changing its rows.
  const selected = new Set(fields.map((each) => each.column()));
  if (
    selected.has(column) ||
    (!isVolatile(scalar) && scalarColumns(scalar).every((read) => selected.has(read)))
  )
    return column;
  throw binder.source.error(expression.at, "with SELECT DISTINCT, ORDER BY can only use what is selected");
}
