import { filterMap, flatMap } from "../../lists/methods.js";
import { within } from "../../lists/sets.js";
import { concat, emptyList, grown } from "../../lists/short.js";
import type { Column, Columns } from "../column.js";
import type { Conjuncts, Scalar } from "../scalar.js";
import { sameScalar } from "./equality.js";
import { keepFromNull, scalarRejectsNulls } from "./nulls.js";
import { type Bound, boundImplies, boundsOf, choicesOf, MOST_COMPARED, rangesConflict } from "./ranges.js";
import { restate } from "./substitute.js";
import {
  canFail,
  isVolatile,
  overlapping,
  readsAny,
  readsOnly,
  scalarColumns,
  summarize,
} from "./summary.js";
import { asBool } from "./values.js";

/** The steps that one proof may spend on splitting an `Or` into cases; past them the answer is "not proven". */
const CASE_BUDGET = 5000;

export function termsOf(scalar: Scalar): Conjuncts {
  return scalar.kind === "And" ? flatMap(scalar.terms, termsOf) : [scalar];
}

/** `goal` is provably true wherever the conjuncts are. */
export function implies(conjuncts: Conjuncts, goal: Scalar): boolean {
  if (goal.kind === "Not" && goal.a.kind === "IsNull" && goal.a.a.kind === "Ref")
    return keepFromNull(conjuncts, goal.a.a.column);
  return !isVolatile(goal) && proves(conjuncts, goal, { steps: CASE_BUDGET });
}

function proves(known: Conjuncts, goal: Scalar, budget: { steps: number }): boolean {
  if (provesDirectly(known, goal)) return true;
  if (goal.kind === "And") return goal.terms.every((term) => proves(known, term, budget));
  const columns = scalarColumns(goal);
  const split = known.find((fact) => fact.kind === "Or" && readsAny(fact, columns));
  if (split?.kind !== "Or") return false;
  const rest = known.filter((fact) => fact !== split);
  const cost = rest.length + (goal.kind === "Or" ? goal.terms.length : 1);
  const provesWith = (facts: Conjuncts): boolean => (budget.steps -= cost) > 0 && proves(facts, goal, budget);
  return split.terms.every((term) => provesWith([...termsOf(term), ...rest]));
}

function provesDirectly(known: Conjuncts, goal: Scalar): boolean {
  if (known.some((fact) => sameScalar(fact, goal))) return true;
  switch (goal.kind) {
    case "Literal":
      return asBool(goal.value) === true;
    case "And":
      return goal.terms.every((term) => provesDirectly(known, term));
    case "Or":
      return goal.terms.some((term) => provesDirectly(known, term));
    case "Not":
      return goal.a.kind === "IsNull" && goal.a.a.kind === "Ref" && keepFromNull(known, goal.a.a.column);
    case "In":
      return goal.a.kind === "Ref" && provesChoice(known, goal, goal.a.column);
    default:
      return boundsOf(goal)?.every((wanted) => known.some((fact) => provesBound(fact, wanted))) ?? false;
  }
}

function provesBound(fact: Scalar, wanted: Bound): boolean {
  if (!readsOnly(fact, wanted.column)) return false;
  const isInside = (bound: Bound): boolean => boundImplies(bound, wanted);
  return boundsOf(fact)?.some(isInside) ?? choicesOf(fact)?.every(isInside) ?? false;
}

function provesChoice(known: Conjuncts, goal: Scalar, column: Column): boolean {
  return known.some((fact) => {
    if (!readsOnly(fact, column)) return false;
    const possible = choicesOf(fact) ?? boundsOf(fact);
    if (!possible?.every(({ op }) => op === "Eq")) return false;
    const allowed = new Set(choicesOf(goal)?.map(({ value }) => value.text));
    return possible.every(({ value }) => allowed.has(value.text));
  });
}

/** The conjuncts are provably never all true. */
export function contradictory(conjuncts: Conjuncts): boolean {
  for (const conjunct of conjuncts) {
    if (summarize(conjunct).hasDecider && scalarRejectsNulls(conjunct, emptyList())) return true;
    if (conjunct.kind === "IsNull" && conjunct.a.kind === "Ref" && keepFromNull(conjuncts, conjunct.a.column))
      return true;
  }
  return rangesConflict(conjuncts);
}

/** The conjuncts less those that the rest imply. Of two that are equivalent, the first stays. */
export function withoutImplied(conjuncts: Conjuncts): Conjuncts {
  if (conjuncts.length > MOST_COMPARED || overlapping(conjuncts).length === 0) return conjuncts;
  let kept = conjuncts;
  for (let i = kept.length - 1; i >= 0 && kept.length > 1; i--) {
    const conjunct = kept[i] as Scalar;
    const columns = scalarColumns(conjunct);
    // An `Or` does not displace what it implies: that was taken out of it on purpose, to filter earlier.
    let others = emptyList<Scalar>();
    for (let j = 0; j < kept.length; j++) {
      const other = kept[j] as Scalar;
      if (j === i || !readsAny(other, columns)) continue;
      if (other.kind !== "Or" || scalarColumns(other).length <= columns.length) others = grown(others, other);
    }
    if (others.length > 0 && implies(others, conjunct)) kept = kept.toSpliced(i, 1);
  }
  return kept;
}

/** What one predicate says about the columns alone, in terms that are safe to evaluate on any row. */
function restrict(predicate: Scalar, columns: Columns): Conjuncts {
  if (!readsAny(predicate, columns)) return emptyList();
  if (predicate.kind === "And") return restrictAll(predicate.terms, columns);
  if (within(scalarColumns(predicate), columns) && !isVolatile(predicate) && !canFail(predicate))
    return [predicate];
  if (predicate.kind !== "Or") return emptyList();
  const terms: Scalar[] = [];
  for (const term of predicate.terms) {
    const parts = restrict(term, columns);
    if (parts.length === 0) return parts;
    terms.push(parts.length === 1 ? (parts[0] as Scalar) : { kind: "And", terms: parts });
  }
  return [{ kind: "Or", terms }];
}

function restrictAll(conjuncts: Conjuncts, columns: Columns): Conjuncts {
  return flatMap(conjuncts, (conjunct) => restrict(conjunct, columns));
}

/** The two columns of `a = b`. */
export function equatedColumns(conjunct: Scalar): readonly [Column, Column] | undefined {
  return conjunct.kind === "Compare" && conjunct.op === "Eq" ? keyColumns(conjunct) : undefined;
}

/** The two columns of `a = b` or `a IS NOT DISTINCT FROM b`. */
export function keyColumns(conjunct: Scalar): readonly [Column, Column] | undefined {
  if (conjunct.kind !== "Compare" || (conjunct.op !== "Eq" && conjunct.op !== "Same")) return undefined;
  const { a, b } = conjunct;
  return a.kind === "Ref" && b.kind === "Ref" ? [a.column, b.column] : undefined;
}

/** What follows from the conjuncts about these columns alone: out of `Or`, and through equalities. */
export function implied(conjuncts: Conjuncts, columns: Columns): Conjuncts {
  if (!conjuncts.some((conjunct) => readsAny(conjunct, columns))) return emptyList();
  let found = restrictAll(conjuncts, columns);
  const pairs = filterMap(conjuncts, keyColumns);
  if (pairs.length === 0) return found;
  for (const column of columns) {
    // A set's iteration reaches what is added on the way.
    const equal = new Set([column]);
    for (const member of equal) {
      for (const [a, b] of pairs) {
        const other = a === member ? b : b === member ? a : undefined;
        if (other && other.type === column.type) equal.add(other);
      }
      if (member === column) continue;
      for (const predicate of restrictAll(conjuncts, [member])) {
        const carried = restate(predicate, [member], [column]);
        if (carried && !found.some((other) => sameScalar(other, carried))) found = concat(found, [carried]);
      }
    }
  }
  return found;
}
