import type { Cell } from "../../engines/engine.js";
import { type LogicalPlan, scalarsOf } from "../../runtime/algebra/operators.js";
import type { Conjuncts, Scalar } from "../../runtime/algebra/scalar.js";
import { termsOf } from "../../runtime/algebra/scalars/implication.js";
import { operandsOf, scalarColumns } from "../../runtime/algebra/scalars/index.js";
import { operatorsOf } from "../../sql/columns.js";
import { unsupported } from "./cells.js";
import { Machine, unlessFailing } from "./machine.js";

// SQL does not say on which rows a conjunct is tested, so a query may fail in ways that its plan, run to the letter,
// does not. A rule may bring those failures about, and no others.

/** More combinations of values than this are not tried. */
const MAX_COMBINATIONS = 20_000;

/** Whether a conjunct compares the rows of several tables. A computed column may be of any. */
export function spansTables(conjunct: Scalar): "yes" | "perhaps" | "no" {
  const columns = scalarColumns(conjunct);
  if (new Set(columns.flatMap(({ source }) => source?.alias ?? [])).size > 1) return "yes";
  return columns.length > 1 && columns.some(({ source }) => !source) ? "perhaps" : "no";
}

/**
 * Whether an engine could meet a failure in the plan by testing something early. `seen` has the values of each
 * column. A conjunct over several tables counts only with `spanning`, as it does not justify computing a part of it on one table.
 */
export function failsIfEarly(
  root: LogicalPlan,
  seen: ReadonlyMap<number, ReadonlySet<Cell>>,
  spanning: boolean,
): boolean {
  const early = operatorsOf(root).flatMap((node) => {
    const conjuncts = (node.kind === "Filter" ? node.where : "on" in node ? node.on : []).flatMap(termsOf);
    return [
      ...conjuncts.filter((conjunct) => spanning || spansTables(conjunct) !== "yes"),
      ...hashKeys(conjuncts),
      ...scalarsOf(node).flatMap(constantsOf),
    ];
  });
  return early.some((scalar) => failsOnAny(scalar, seen));
}

/** A join hashes its inputs on its only equality. That of NOT IN stands in an OR. */
function hashKeys(conjuncts: Conjuncts): readonly Scalar[] {
  const [only, ...others] = conjuncts
    .flatMap((conjunct) =>
      conjuncts.length === 1 && conjunct.kind === "Or" ? notIn(conjunct.terms) : [conjunct],
    )
    .filter((test) => test.kind === "Compare" && (test.op === "Eq" || test.op === "Same"));
  return only && others.length === 0 ? operandsOf(only) : [];
}

function notIn(terms: Conjuncts): Conjuncts {
  const tests = terms.filter(({ kind }) => kind !== "IsNull");
  return tests.length === 1 ? tests : [];
}

/** An engine computes these while it plans, whether or not there are rows. */
function constantsOf(scalar: Scalar): readonly Scalar[] {
  if (scalarColumns(scalar).length === 0) return [scalar];
  const guards = scalar.kind === "Case" || (scalar.kind === "Function" && scalar.name === "coalesce");
  return guards ? [] : operandsOf(scalar).flatMap(constantsOf);
}

function failsOnAny(scalar: Scalar, seen: ReadonlyMap<number, ReadonlySet<Cell>>): boolean {
  const columns = scalarColumns(scalar);
  const machine = new Machine();
  const compute = machine.compile(scalar, columns, []);
  let rows: Cell[][] = [[]];
  for (const { id } of columns) {
    rows = rows.flatMap((row) => [...new Set(seen.get(id)).add(null)].map((cell) => [...row, cell]));
    if (rows.length > MAX_COMBINATIONS) unsupported();
  }
  return rows.some((row) => {
    machine.load(columns, row);
    return unlessFailing(compute) === undefined;
  });
}
