import type { ParamUse } from "../../runtime/planner.js";
import type {
  CostDeclaration,
  Declaration,
  FunctionDeclaration,
  ParamDeclaration,
} from "../ir/declarations.js";
import type { Expression, Let } from "../ir/expressions.js";
import { expressionOfClause, expressionsOf } from "../ir/tree.js";
import { usesOf } from "../ir/uses.js";
import { usesBase } from "./walk.js";
import { live, type Wiring } from "./wiring.js";

/** An expression with the `let`s in its sight. */
interface Formula {
  readonly value: Expression;
  readonly lets: readonly Let[];
}

/** The params that each kind of formula reads, directly or not. A formula that an override replaces reads nothing. */
export function paramUses(wiring: Wiring): (readonly [ParamUse, ParamDeclaration[]])[] {
  const implementations = wiring.inForce("physical", "enforcer");
  const estimates = ["rows", "bytes"].flatMap((name) => wiring.reported(name) ?? []);
  const roots: Record<ParamUse, readonly Formula[]> = {
    cost: implementations.flatMap((rule) =>
      costFormulas(
        wiring.costsOf(rule),
        rule.clauses.filter((clause) => clause.kind === "let"),
      ),
    ),
    objective: wiring.objectives().flatMap(expressionsOf).map(bare),
    estimate: estimates.flatMap((metadata) => formulasOf(metadata, wiring)),
    rule: [
      ...wiring.declared("property").flatMap(expressionsOf).map(bare),
      ...[...wiring.inForce("rewrite", "explore"), ...implementations].flatMap((rule) => {
        const clauses = [...(rule.kind === "physical" ? (rule.repeat?.clauses ?? []) : []), ...rule.clauses];
        const lets = clauses.filter((clause) => clause.kind === "let");
        const named = new Set(lets.map(expressionOfClause));
        return expressionsOf(rule).flatMap((value) => (named.has(value) ? [] : { value, lets }));
      }),
    ],
  };
  return Object.entries(roots).map(([use, formulas]) => {
    const reached = reach(formulas, wiring);
    return [use as ParamUse, wiring.declared("param").filter((param) => reached.has(param))];
  });
}

/** What these expressions use, directly or not. */
export function reachedFrom(values: readonly Expression[], wiring: Wiring): ReadonlySet<Declaration> {
  return reach(values.map(bare), wiring);
}

function bare(value: Expression): Formula {
  return { value, lets: [] };
}

function inForce(chain: readonly Formula[]): Formula[] {
  return live(chain, ({ value, lets }) => usesBase(value) || lets.some((binding) => usesBase(binding.value)));
}

function costFormulas(costs: readonly CostDeclaration[], outer: readonly Let[]): Formula[] {
  const chains = new Map<Declaration | "inputs", Formula[]>();
  for (const { assignments, inputs, lets } of costs) {
    for (const { component, value } of [
      ...assignments,
      ...(inputs ? [{ component: "inputs" as const, value: inputs }] : []),
    ]) {
      // Parts that are scaled to a new sum no longer bear on it.
      if (component !== "inputs" && !usesBase(value)) for (const part of component.parts) chains.delete(part);
      chains.set(component, [...(chains.get(component) ?? []), { value, lets: [...outer, ...lets] }]);
    }
  }
  return [...chains.values()].flatMap(inForce);
}

function formulasOf(declaration: Declaration, wiring: Wiring): Formula[] {
  switch (declaration.kind) {
    case "param":
      return inForce(wiring.chain(declaration).map(({ value }) => bare(value)));
    case "function":
      return inForce(
        wiring
          .chain<FunctionDeclaration>(declaration)
          .flatMap(({ body }) => (body.kind === "expression" ? body : [])),
      );
    case "metadata":
      return [
        ...wiring
          .chain(declaration)
          .flatMap(({ fallback, atLeast }) => [fallback ?? [], atLeast ?? []].flat().map(bare)),
        ...[...wiring.derivations(declaration).values()].flatMap((chain) =>
          inForce(chain.map(({ value, derive }) => ({ value, lets: derive.lets }))),
        ),
      ];
    case "operator":
      return expressionsOf(declaration).map(bare);
    default:
      return [];
  }
}

function reach(roots: readonly Formula[], wiring: Wiring): ReadonlySet<Declaration> {
  const reached = new Set<Declaration>();
  const seen = new Set<Expression>();
  const queue = [...roots];
  for (const { value, lets } of queue) {
    if (seen.size === seen.add(value).size) continue;
    const { parts, locals } = usesOf(value);
    for (const binding of lets) if (locals.has(binding.local)) queue.push({ value: binding.value, lets });
    for (const part of parts) {
      const declaration = referent(part);
      if (declaration && reached.size < reached.add(declaration).size)
        queue.push(...formulasOf(declaration, wiring));
    }
  }
  return reached;
}

function referent(e: Expression): Declaration | undefined {
  switch (e.kind) {
    case "param":
      return e.param;
    case "call":
      return e.callee;
    case "metadata":
      return e.metadata;
    case "operator":
      return e.operator;
    default:
      return undefined;
  }
}
