import type { PhysicalDeclaration } from "../ir/declarations.js";
import type { Expression, Local, Pattern } from "../ir/expressions.js";
import type { MatchedJoin } from "./scope.js";
import { unbind } from "./walk.js";

// What a physical operator does with the keys of the join that it matches. The memo answers the common
// questions about them from bit masks, where the plain code would build lists for every pair.

export type Lets = ReadonlyMap<Local, Expression>;

/** The `Join` at the root of a pattern. */
export function matchedJoin(pattern: Pattern, node: string): MatchedJoin | undefined {
  const { inner } = unbind(pattern);
  if (inner?.kind !== "operator" || inner.operator.means || inner.operator.name !== "Join") return undefined;
  const bound = (name: string): Local | undefined => {
    const field = inner.fields.find((candidate) => candidate.name === name)?.pattern;
    return field?.kind === "bind" ? field.local : undefined;
  };
  return { node, on: bound("on"), left: bound("left"), right: bound("right") };
}

/** Its inputs are exactly the two sides of a join. */
export function isPairOperator({ pattern, inputs }: PhysicalDeclaration): boolean {
  const join = matchedJoin(pattern, "");
  return join !== undefined && inputs.length === 2 && inputs[0] === join.left && inputs[1] === join.right;
}

function throughLets(e: Expression, lets: Lets): Expression {
  const value = e.kind === "local" ? lets.get(e.local) : undefined;
  return value ? throughLets(value, lets) : e;
}

/** Whether `e` is `on.equiKeys(left, right)` of the matched join, or with `eitherWay`, its mirror image. */
export function isJoinKeys(
  e: Expression,
  join: MatchedJoin | undefined,
  lets: Lets,
  eitherWay: boolean,
): boolean {
  const call = throughLets(e, lets);
  if (!join || call.kind !== "member" || call.member.name !== "equiKeys" || !call.target) return false;
  const [on, a, b] = [call.target, ...call.arguments].map((part) =>
    part.kind === "local" ? part.local : null,
  );
  return (
    on === join.on &&
    ((a === join.left && b === join.right) || (eitherWay && a === join.right && b === join.left))
  );
}

/** An order or distribution over one side of some equality keys: the expression that lists the keys. */
function keysBehind(e: Expression, lets: Lets): Expression | undefined {
  const value = throughLets(e, lets);
  if (value.kind === "member" && value.member.name === "ascending")
    return value.arguments[0] && keysBehind(value.arguments[0], lets);
  if (value.kind === "variant") return value.fields[0] && keysBehind(value.fields[0].value, lets);
  if (value.kind !== "listMethod" || value.method !== "map" || value.argument?.kind !== "lambda")
    return undefined;
  const { body, parameters } = value.argument;
  const picksSide =
    body.kind === "field" && body.target.kind === "local" && body.target.local === parameters[0];
  const element = parameters[0]?.type;
  return picksSide && element?.kind === "record" && element.name === "EquiKey" ? value.target : undefined;
}

/** A property made of all the matched join's keys. */
export function isAllKeys(e: Expression, join: MatchedJoin | undefined, lets: Lets): boolean {
  const keys = keysBehind(e, lets);
  return keys !== undefined && isJoinKeys(keys, join, lets, true);
}

function letsOf({ clauses }: Pick<PhysicalDeclaration, "clauses">): Lets {
  return new Map(
    clauses.flatMap((clause) => (clause.kind === "let" ? [[clause.local, clause.value] as const] : [])),
  );
}

/** Whatever it provides is nothing, or made of equality keys, and it takes no arrangement from an enforcer below it. */
export function providesOnlyKeys(physical: PhysicalDeclaration): boolean {
  const lets = letsOf(physical);
  const onlyKeys = (e: Expression): boolean => {
    const value = throughLets(e, lets);
    if (value.kind === "if") return onlyKeys(value.whenTrue) && onlyKeys(value.whenFalse);
    const isNothing =
      value.kind === "list"
        ? value.elements.length === 0
        : value.kind === "variant" && value.name === "Anywhere";
    return isNothing || keysBehind(value, lets) !== undefined;
  };
  const join = matchedJoin(physical.pattern, "");
  return physical.properties.every((clause) =>
    clause.kind === "provide"
      ? onlyKeys(clause.value)
      : clause.kind === "require" || clause.input === join?.left || clause.input === join?.right,
  );
}
