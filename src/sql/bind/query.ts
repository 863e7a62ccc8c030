import { queryOf } from "../parse/tables.js";
import { evaluate } from "../../runtime/algebra/scalars/fold.js";
import type { Expression, Query, Select, Statement } from "../parse/syntax.js";
import type { Binder, From, Relation, Scope } from "./context.js";
import { bindFrom } from "./from.js";
import { bindSelect } from "./select.js";
import { bindSetOperation, bindValues } from "./sets.js";
import { newScope, NOTHING } from "./stage.js";
import { aliased } from "./tables.js";

/** The statement as a subquery of one that has no clause. */
export function selectingAll({ parameters, ...query }: Statement): Statement {
  return { ...queryOf({ kind: "nested", query }, query.at), parameters };
}

export function bindBody(binder: Binder, query: Query, outer: Scope | undefined): Relation {
  const { body, order } = query;
  if (body.kind === "select")
    return limited(binder, query, bindSelect(binder, body, bindFrom(binder, body, outer), order, outer));
  const inner =
    body.kind === "set"
      ? bindSetOperation(binder, body, outer)
      : body.kind === "values"
        ? bindValues(binder, body, outer)
        : binder.query(body.query, outer);
  if (order.items.length === 0) return limited(binder, query, inner);
  const everything: Select = {
    kind: "select",
    distinct: false,
    distinctOn: [],
    from: [],
    windows: new Map(),
    items: [{ kind: "star", at: query.at, table: [], exclude: [], replace: [] }],
    where: undefined,
    groupBy: undefined,
    having: undefined,
    qualify: undefined,
  };
  const from: From = aliased(binder, inner, undefined);
  const items = order.items.map((item) => ({
    ...item,
    expression: asOutput(binder, query, item.expression),
  }));
  return limited(binder, query, bindSelect(binder, everything, from, { ...order, items }, outer));
}

/** After a set operation, a key that repeats an item of the first SELECT means that column. */
function asOutput({ source }: Binder, query: Query, key: Expression): Expression {
  let first = query.body;
  while (first.kind === "set" || first.kind === "nested")
    first = (first.kind === "set" ? (first.operands[0] as Query) : first.query).body;
  if (first.kind !== "select" || key.kind === "literal" || first.items.some((item) => item.kind === "star"))
    return key;
  const spelling = (expression: Expression): string => source.excerpt(expression.at).toLowerCase();
  const items = first.items.filter((item) => item.kind === "item");
  if (items.some(({ alias }) => alias?.key === spelling(key))) return key;
  const index = items.findIndex(({ expression }) => spelling(expression) === spelling(key));
  if (index >= 0) return { kind: "literal", type: "integer", text: String(index + 1), at: key.at };
  return key.kind === "name" ? { ...key, parts: key.parts.slice(-1) } : key;
}

function limited(binder: Binder, { limit, offset, paging }: Query, relation: Relation): Relation {
  // A LIMIT with a parameter is written back as text.
  if (paging) return relation;
  const count = rowCount(binder, "LIMIT", limit) ?? Infinity;
  const skipped = rowCount(binder, "OFFSET", offset) ?? 0;
  if (count === Infinity && skipped === 0) return relation;
  return {
    ...relation,
    plan: { kind: "Limit", input: relation.plan, order: relation.order, count, offset: skipped },
  };
}

function rowCount(binder: Binder, clause: string, expression: Expression | undefined): number | undefined {
  if (!expression || expression.kind === "null") return undefined;
  const value = evaluate(
    binder.expression({ ...newScope(binder, undefined, NOTHING, clause), needsValue: true }, expression),
  );
  const count = value && value.kind !== "boolean" && value.text.trim() ? Number(value.text) : NaN;
  if (!Number.isInteger(count) || count < 0)
    throw binder.source.error(expression.at, `${clause} takes a constant whole number, 0 or more`);
  // No table is this long, and past it numbers are not exact.
  return Math.min(count, Number.MAX_SAFE_INTEGER);
}
