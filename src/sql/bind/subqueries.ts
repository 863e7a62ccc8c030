import { invocation } from "./functions.js";
import { Calls } from "./groups.js";
import type { JoinKind, LogicalPlan } from "../../runtime/algebra/operators.js";
import type { Conjuncts, Scalar } from "../../runtime/algebra/scalar.js";
import { isBarrier } from "../../runtime/algebra/facts/barriers.js";
import { canFail, isVolatile, typeOf } from "../../runtime/algebra/scalars/index.js";
import { connect, FALSE, isNull, NULL, project, ref, TRUE } from "../build.js";
import { columnsIn } from "../columns.js";
import type { Expression, Of } from "../parse/syntax.js";
import { checkBranch, whenReached } from "./branches.js";
import type { Relation, Scope, Truth } from "./context.js";
import { choice, comparison, COMPARISONS } from "./operators.js";
import { joinStep } from "./stage.js";

type Test = Of<"exists"> | Of<"any">;

function atMostOneRow(plan: LogicalPlan): boolean {
  if (isBarrier(plan)) return false;
  if (plan.kind === "Project" || plan.kind === "Filter") return atMostOneRow(plan.input);
  if (plan.kind === "Aggregate") return plan.keys.length === 0 || atMostOneRow(plan.input);
  if (plan.kind === "Limit") return plan.count <= 1 || atMostOneRow(plan.input);
  return plan.kind === "Values" && plan.tuples.length <= 1;
}

function bindSubquery(scope: Scope, query: Of<"subquery">["query"]): Relation {
  const { binder } = scope;
  if (!scope.reached) return binder.query(query, scope);
  // A CTE that was read before has been checked, or is computed anyway.
  const known = binder.ctes.definitions.length;
  const relation = binder.query(query, scope);
  checkBranch(scope, [relation.plan, ...binder.ctes.definitions.slice(known)], query.at);
  return relation;
}

function bindColumns(scope: Scope, { query }: Of<"subquery" | "array" | "any">, count: number): Relation {
  const relation = bindSubquery(scope, query);
  const { length } = relation.fields;
  if (length !== count)
    throw scope.binder.source.error(
      query.at,
      `this subquery must give ${count === 1 ? "one column" : `${count} columns`}, but gives ${length}`,
    );
  return relation;
}

export function bindScalarSubquery(scope: Scope, syntax: Of<"subquery">): Scalar {
  const { plan, fields } = bindColumns(scope, syntax, 1);
  const [value = NULL] = fields.map((field) => ref(field.column()));
  scope.stage.add(
    atMostOneRow(plan) ? joinStep("Left", plan, []) : joinStep("Single", plan, whenReached(scope, syntax.at)),
  );
  return value;
}

/** `ARRAY(query)` has the query's rows in their order. */
export function bindArraySubquery(scope: Scope, syntax: Of<"array">): Scalar {
  const { binder } = scope;
  const { plan, fields, order } = bindColumns(scope, syntax, 1);
  const keys = order.flatMap(({ descending, nullsFirst }, at) => [
    at === 0 ? " ORDER BY " : ", ",
    at + 1,
    `${descending ? " DESC" : ""} NULLS ${nullsFirst ? "FIRST" : "LAST"}`,
  ]);
  const operands = [...fields.map((field) => field.column()), ...order.map((key) => key.column)].map(ref);
  const record = { kind: "aggregate", empty: "null" } as const;
  const calls = new Calls(binder);
  const list = calls.add(
    invocation("array subquery", record, operands, ["array_agg(", 0, ...keys, ")"]),
    false,
  );
  scope.stage.add(joinStep("Left", { kind: "Aggregate", input: plan, keys: [], calls: calls.all }, []));
  return invocation(
    "array or empty",
    { kind: "scalar", safe: true },
    [list],
    ["coalesce(", 0, `, ${binder.dialect.emptyList})`],
  );
}

/** The values on the left of IN. A volatile one is computed once, not for each row of the subquery. */
function bindProbe(scope: Scope, test: Test): Scalar[] {
  if (test.kind === "exists") return [];
  const { binder, stage } = scope;
  const items = test.operand.kind === "row" ? test.operand.items : [test.operand];
  if (items.length > 1 && test.op !== "=") throw binder.source.unsupported(test.at, "ANY or ALL on a row");
  return items.map((item) => {
    const written = stage.restate(binder.expression(scope, item));
    const guard = scope.reached && canFail(written) ? whenReached(scope, test.at) : [];
    const value = guard.length > 0 ? choice(binder.dialect, guard, [written, NULL]) : written;
    if (!isVolatile(value)) return value;
    const column = binder.column("probe", typeOf(value));
    stage.add({ reads: columnsIn([value]), over: (input) => project(input, [{ column, value }]) });
    return ref(column);
  });
}

/** Joins the subquery on the test being true, or with `orUnknown` on its not being false. */
function joinTest(
  scope: Scope,
  test: Test,
  probe: readonly Scalar[],
  kind: JoinKind,
  orUnknown: boolean,
): Scalar {
  const { binder, stage } = scope;
  const { plan, fields } =
    test.kind === "exists" ? bindSubquery(scope, test.query) : bindColumns(scope, test, probe.length);
  const op = (test.kind === "any" && COMPARISONS.get(test.op)) || "Eq";
  const on: Conjuncts = probe.map((value, index) => {
    const field = fields[index];
    const other = field ? ref(field.column()) : NULL;
    // Only there does DuckDB take a union whose member is NULL for NULL, which no comparison of ours can say.
    if (probe.length > 1 && [value, other].some((each) => /\bunion *\(/i.test(typeOf(each))))
      throw binder.source.unsupported(test.at, "a value of a union type in a row before IN");
    const compared = comparison(binder.dialect, op, value, other);
    return orUnknown && compared.kind === "Compare"
      ? connect("Or", [compared, isNull(compared.a), isNull(compared.b)])
      : compared;
  });
  const mark = kind === "Mark" ? binder.column(orUnknown ? "may_match" : "matches", "boolean") : undefined;
  stage.add(joinStep(kind, plan, on, mark));
  return mark ? ref(mark) : TRUE;
}

/** EXISTS or IN as a value. IN needs a second join only where NULL can be told from both true and false. */
export function bindTest(scope: Scope, test: Test, truth: Truth): Scalar {
  const probe = bindProbe(scope, test);
  if (test.kind === "exists" || truth !== "any" || scope.binder.dialect.features.has("twoValuedIn"))
    return joinTest(scope, test, probe, "Mark", test.kind === "any" && truth === "false");
  const conditions = [false, true].map((orUnknown) => joinTest(scope, test, probe, "Mark", orUnknown));
  return { kind: "Case", conditions, results: [TRUE, NULL, FALSE] };
}

/** Binds a whole conjunct that is EXISTS or IN, or the negation of one, as a semi or anti join; false for any other. */
export function bindSemiJoin(scope: Scope, conjunct: Expression, negated = false): boolean {
  if (conjunct.kind === "operator" && conjunct.name === "not" && conjunct.operands[0])
    return bindSemiJoin(scope, conjunct.operands[0], !negated);
  if (conjunct.kind !== "exists" && conjunct.kind !== "any") return false;
  joinTest(scope, conjunct, bindProbe(scope, conjunct), negated ? "Anti" : "Semi", negated);
  return true;
}
