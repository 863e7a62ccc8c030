import type { Scalar } from "../../runtime/algebra/scalar.js";
import { type FunctionRecord, UNKNOWN_SCALAR } from "../../runtime/algebra/scalars/functions.js";
import type { Form } from "../../runtime/algebra/traits.js";
import { isPlainName, NULL, ref, TRUE } from "../build.js";
import { childrenOf, hasSubquery } from "../parse/children.js";
import { type Expression, listForm, type Of } from "../parse/syntax.js";
import type { Binder, Invocation, Scope } from "./context.js";
import { type Callee, calleeOf, checkArity, invocation, isGenerator } from "./functions.js";
import { beginsWithColumn, fieldsNamed, fromOuter } from "./names.js";
import { inBranch } from "./branches.js";
import { bindCondition, choice } from "./operators.js";

type Call = Of<"call">;

const GROUPING = /^grouping(_id)?$/;

/** Only an aggregate can have these clauses. */
function hasAggregateClause({ distinct, filter, order, exportsState }: Call): boolean {
  return Boolean(distinct || filter || order || exportsState);
}

export function isAggregate(binder: Binder, expression: Expression): boolean {
  if (expression.kind !== "call" || expression.over) return false;
  return calleeOf(binder, expression).record?.kind === "aggregate" || hasAggregateClause(expression);
}

/** A call that may be an aggregate, for all that costc knows. */
export function isUnknownCall(binder: Binder, expression: Expression): boolean {
  if (expression.kind !== "call" || expression.over || expression.form || isGenerator(binder, expression))
    return false;
  return (calleeOf(binder, expression).record?.kind ?? "unknown") === "unknown";
}

/** The column names in an expression, its subqueries aside. */
function namesIn(expression: Expression): Of<"name">[] {
  return expression.kind === "name" ? [expression] : childrenOf(expression).flatMap(namesIn);
}

/** An aggregate that names only the columns of an enclosing query belongs to that query. */
export function aggregatesHere(scope: Pick<Scope, "outer" | "from" | "aliases">, call: Expression): boolean {
  const names = scope.outer ? namesIn(call) : [];
  const isLocal = ({ parts }: Of<"name">): boolean =>
    fieldsNamed(scope, parts).length > 0 ||
    fieldsNamed(scope, parts.slice(0, 1)).length > 0 ||
    (parts.length === 1 && scope.aliases.some(({ alias }) => alias?.key === parts[0]?.key));
  return names.length === 0 || names.some(isLocal);
}

export function bindCall(scope: Scope, call: Call): Scalar {
  const { binder } = scope;
  const { source } = binder;
  const callee = calleeOf(binder, call);
  const { name, record } = callee;
  if (isGenerator(binder, call)) {
    if (!scope.generators)
      throw source.unsupported(
        call.at,
        `the row-generating function \`${call.name}\` in ${scope.clause}`,
        "call it in FROM",
      );
    const [only, other] = scope.generators.call(scope, call);
    if (only && !other) return ref(only.column());
    throw source.error(
      call.at,
      `\`${call.name}\` gives several columns, so it must be a whole item of the select list`,
    );
  }
  checkCall(scope, call, callee);
  // In a translation's template, an aggregate stays a plain call. The writer gives it the DISTINCT and OVER of the original.
  if (scope.operands && record) return bindInvocation(scope, call, name, record);
  if (call.over) {
    const { windows } = scope;
    if (!windows) throw source.error(call.at, `a window function cannot stand in ${scope.clause}`);
    if (record?.kind === "scalar") throw source.error(call.at, `\`${call.name}\` is no window function`);
    const known =
      record && record.kind !== "unknown"
        ? record
        : { ...UNKNOWN_SCALAR, ...record, kind: "aggregate" as const };
    return windows.call(bindInvocation(windows.below, call, name, known), call.distinct ?? false, call.over);
  }
  if (record?.kind === "window")
    throw source.error(call.at, `the window function \`${call.name}\` needs OVER (…)`);
  if (isAggregate(binder, call)) return bindAggregate(scope, call, callee);
  if (record?.kind === "scalar") return bindScalar(scope, call, name, record);

  // A function of unknown kind can be an aggregate or make rows only where those may stand.
  const kind = !call.form && !scope.lambda && (scope.windows ?? scope.groups) ? "unknown" : "scalar";
  const scalar = bindInvocation(scope, call, name, { ...UNKNOWN_SCALAR, ...record, kind });
  return scope.groups?.mention(scalar, call.at) ?? scalar;
}

function checkCall(scope: Scope, call: Call, { name, record }: Callee): void {
  const { source, dialect } = scope.binder;
  if (dialect.generators.has(name) && !record?.declared)
    throw source.unsupported(call.at, `the row-generating function \`${call.name}\``);
  if (dialect.readsNames?.has(name))
    throw source.unsupported(call.at, `\`${call.name}\`, which reads a name of the query,`);
  const isOpaque = !call.form && (record?.kind ?? "unknown") === "unknown" && !dialect.functions.has(name);
  const cte = isOpaque && dialect.features.has("macros") && scope.binder.ctes.mayBeReadBy(call);
  if (cte)
    throw source.unsupported(
      call.at,
      `\`${call.name}\`, which may be a macro that reads the CTE \`${cte.name.text}\`,`,
      "rename the CTE, or give the function a `kind` in the catalog if it reads none",
    );
  const { qualifier = [] } = call;
  if (!record && beginsWithColumn(scope, qualifier))
    throw source.unsupported(call.at, "a function called after a dot", `write ${call.name}(…)`);
  if (record?.kind === "scalar" && hasAggregateClause(call))
    throw source.error(call.at, `\`${call.name}\` is no aggregate`);
  // Engines happen to keep a subquery's order, and queries count on it; a plan keeps none.
  if (
    record?.showsOrder &&
    scope.from.order.length > 0 &&
    !call.order &&
    !call.over?.base &&
    !call.over?.order.length
  )
    throw source.unsupported(
      call.at,
      `\`${call.name}\` in the order of a subquery`,
      call.over ? "put the ORDER BY in OVER (…)" : "put the ORDER BY in the call",
    );

  // But for a list's, these arguments are computed once for a group, and a join would give them to each row.
  if (call.order?.withinGroup && !/^(listagg|string_agg)$/.test(name) && call.arguments.some(hasSubquery))
    throw source.unsupported(call.at, "a subquery in an argument before WITHIN GROUP");

  checkArity(source, call.at, call.name, record?.arity ?? [0, Infinity], call.arguments.length);
}

function bindScalar(scope: Scope, call: Call, name: string, record: FunctionRecord): Scalar {
  const [condition, ...results] = call.arguments;
  if (name !== "if" || !condition) return bindInvocation(scope, call, name, record);
  const { binder } = scope;
  const values = results.map((result) => binder.expression(scope, result));
  return choice(binder.dialect, [bindCondition(scope, condition, "true")], values);
}

function bindAggregate(scope: Scope, call: Call, { name, record }: Callee): Scalar {
  const { binder, groups, outer } = scope;
  if (outer && !aggregatesHere(scope, call)) {
    // Binding the names first reports one that no query has.
    if (!outer.groups) for (const each of namesIn(call)) binder.expression(scope, each);
    return fromOuter(scope, outer, bindCall(outer, call));
  }
  if (!groups) {
    const help = scope.clause === "WHERE" ? "filter on an aggregate with HAVING" : undefined;
    throw binder.source.error(call.at, `an aggregate cannot stand in ${scope.clause}`, help);
  }
  const rows = { ...groups.rows, aliases: scope.aliases };
  // An exported state is a value of its own, of which the function's record says nothing.
  const known = {
    ...(call.exportsState && record ? {} : (record ?? UNKNOWN_SCALAR)),
    kind: "aggregate" as const,
  };
  if (!GROUPING.test(name))
    return groups.call(bindInvocation(rows, call, name, known), call.distinct ?? false);
  const keys = call.arguments.map((argument) => ({
    scalar: binder.expression(rows, argument),
    at: argument.at,
  }));
  return groups.mask(keys, invocation(name, known, []).traits.type);
}

/** Each operand is reached only where those before it are NULL. */
function bindInTurn(scope: Scope, operands: Call["arguments"]): Scalar[] {
  const found: Scalar[] = [];
  return operands.map((operand) => {
    const value = scope.binder.expression(inBranch(scope, operand, found), operand);
    found.push({ kind: "Not", a: { kind: "IsNull", a: value } });
    return value;
  });
}

export function bindInvocation(scope: Scope, call: Call, name: string, record: FunctionRecord): Invocation {
  const { binder } = scope;
  const { source, dialect } = binder;
  let filter = call.filter && bindCondition(scope, call.filter, "true");
  const condition = filter;
  const bind = (part: Expression): Scalar => binder.expression(inBranch(scope, part, [], condition), part);
  let operands = name === "coalesce" ? bindInTurn(scope, call.arguments) : call.arguments.map(bind);
  if (
    name === "count" &&
    !call.distinct &&
    !call.order &&
    operands.length === 1 &&
    !call.exportsState &&
    operands[0]?.kind === "Literal"
  )
    operands = [];
  if (filter && record.skipsNulls && !call.order) {
    const [first = TRUE, ...rest] = operands;
    operands = [choice(dialect, [filter], [first, NULL]), ...rest];
    filter = undefined;
  }
  const { order, ignoreNulls, distinct, labels, exportsState } = call;
  const typedName = (): string => source.text.slice(call.at.start, call.opensAt);
  if (!filter && !order && !ignoreNulls && !labels && !exportsState && !(distinct && scope.operands)) {
    const keepsName = call.form || (isPlainName(name) && !source.text.startsWith('"', call.at.start));
    const form = keepsName
      ? call.form
      : [typedName(), distinct ? "(DISTINCT " : "(", ...listForm(operands.length), ")"];
    return invocation(name, record, operands, form);
  }

  // Each clause becomes part of the name, so that no rule or translation mistakes it for the plain function.
  const keys = order?.items.map(({ expression }) => bind(expression)) ?? [];
  const all = order?.withinGroup ? [...keys, ...operands] : [...operands, ...keys];
  const [firstKey, firstOperand] = order?.withinGroup ? [0, keys.length] : [operands.length, 0];
  const sorted = (order?.items ?? []).flatMap(({ descending, nullsFirst }, at): Form => {
    const nulls =
      nullsFirst === dialect.nullsFirst(descending) ? "" : nullsFirst ? " NULLS FIRST" : " NULLS LAST";
    return [at === 0 ? "ORDER BY " : ", ", firstKey + at, (descending ? " DESC" : "") + nulls];
  });
  const form: Form = [
    typedName(),
    distinct ? "(DISTINCT " : "(",
    ...operands.flatMap((_, at) => [`${at > 0 ? ", " : ""}${labels?.[at] ?? ""}`, firstOperand + at]),
    operands.length === 0 && name === "count" ? "*" : "",
    ...(order && !order.withinGroup ? [" ", ...sorted] : []),
    ignoreNulls === "inside" ? " IGNORE NULLS)" : ")",
    ...(order?.withinGroup ? [" WITHIN GROUP (", ...sorted, ")"] : []),
    ...(filter ? [" FILTER (WHERE ", all.length, ")"] : []),
    ignoreNulls === "after" ? " IGNORE NULLS" : "",
    exportsState ? " EXPORT_STATE" : "",
  ];
  const clauses = [
    order && (order.withinGroup ? "within group" : "order by"),
    order?.items.some(({ descending }) => descending) && "desc",
    filter && "filter",
    ignoreNulls && "ignore nulls",
    labels && "named",
    exportsState && "state",
  ];
  const whole = [name, ...clauses.filter(Boolean)].join(" ");
  // Names may put the operands in any order.
  const known = labels
    ? { ...record, returns: undefined, safe: false, folds: false, skipsNulls: false }
    : record;
  const { traits } = invocation(whole, known, order?.withinGroup ? all : operands, form);
  return {
    kind: "Function",
    name: whole,
    arguments: filter ? [...all, filter] : all,
    traits: {
      ...traits,
      split: undefined,
      notNull: traits.notNull === "always" ? "always" : undefined,
      // With an order of its own, a ranking function ranks the rows of its frame.
      ...(order && traits.kind === "window" && { framed: true, notNull: undefined, orderless: false }),
    },
  };
}
