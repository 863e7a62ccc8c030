// PostgreSQL runs a subquery in a CASE, in a COALESCE or under a FILTER only for the rows that reach it. A plan joins
// it to every row.
import { type LogicalPlan, scalarsOf } from "../../runtime/algebra/operators.js";
import type { Conjuncts, Scalar } from "../../runtime/algebra/scalar.js";
import { canFail, isVolatile } from "../../runtime/algebra/scalars/index.js";
import { FALSE, TRUE } from "../build.js";
import { operatorsOf } from "../columns.js";
import { hasSubquery } from "../parse/children.js";
import type { Expression } from "../parse/syntax.js";
import type { Span } from "../source.js";
import type { Scope } from "./context.js";

const HELP = "if it is safe to run for every row, join it in FROM";

/** The scope of a part that is reached if none of `passed` is true, and `taken` is. */
export function inBranch(scope: Scope, part: Expression, passed: Conjuncts, taken?: Scalar): Scope {
  const isFirst = passed.length === 0 && !taken;
  if (isFirst || !scope.binder.dialect.features.has("lazySubqueries") || !hasSubquery(part)) return scope;
  // A CASE, and not conjuncts, since each condition may guard the next against an error.
  const choice = (conditions: Conjuncts, results: Conjuncts): Scalar => ({
    kind: "Case",
    conditions: [...conditions],
    results,
    type: "boolean",
  });
  const skips = passed.map(() => FALSE);
  const own = taken ? choice([...passed, taken], [...skips, TRUE, FALSE]) : choice(passed, [...skips, TRUE]);
  return { ...scope, reached: scope.reached ? choice([scope.reached], [own, FALSE]) : own };
}

/** Refuses a subquery whose parts could raise an error for a row that does not reach it. */
export function checkBranch({ reached, binder }: Scope, parts: readonly LogicalPlan[], at: Span): void {
  const mayFail = (node: LogicalPlan): boolean =>
    ("joinKind" in node && node.joinKind === "Single") || scalarsOf(node).some(canFail);
  if (reached && parts.flatMap(operatorsOf).some(mayFail))
    throw binder.source.unsupported(
      at,
      "a subquery that can fail in a branch of CASE, COALESCE or FILTER",
      HELP,
    );
}

/** The condition on which a subquery of several rows, or a failing value before IN, is an error. */
export function whenReached({ reached, binder, stage }: Scope, at: Span): Conjuncts {
  if (reached && isVolatile(reached))
    throw binder.source.unsupported(at, "a subquery in a branch with a volatile condition", HELP);
  return reached ? [stage.restate(reached)] : [];
}
