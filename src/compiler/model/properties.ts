import { noteAt } from "../check/declaring.js";
import type {
  EnforcerDeclaration,
  PhysicalDeclaration,
  PropertyClause,
  PropertyDeclaration,
} from "../ir/declarations.js";
import type { Expression } from "../ir/expressions.js";
import { childrenOf } from "../ir/tree.js";
import type { Composition } from "./composition.js";
import { cyclesOf, cycleThrough, showPath } from "./graph.js";

/** The search keeps a set of properties, with order and distribution, in the bits of one integer. */
const MOST_PROPERTIES = 30;

type Operator = PhysicalDeclaration | EnforcerDeclaration;

/** A `require` of a declared property, for a value that is not plainly its default. */
interface Need {
  readonly operator: Operator;
  readonly property: PropertyDeclaration;
  readonly value: Expression;
}

/**
 * Reports the `require`s that no plan can meet. A property is available if an operator gives it whose own needs are
 * available. Disabled operators count, since disabling one is a way to see the plans without it.
 */
export function checkProperties(model: Composition): void {
  const excess = model.all("property")[MOST_PROPERTIES];
  if (excess)
    model.report(
      "error",
      excess.module,
      excess.nameSpan,
      `a model may have at most ${MOST_PROPERTIES} properties`,
    );
  const all = model.declarations.filter((each) => each.kind === "physical" || each.kind === "enforcer");
  const inForce = model.originals("physical", "enforcer").map((each) => model.latest(each));
  // The default may satisfy other values, which only planning can tell. It surely does if the costs read them.
  const isRead = (property: PropertyDeclaration): boolean =>
    model.declarations.some((each) =>
      model.within(each).some((part) => part.kind === "wanted" && part.property === property),
    );
  const available = new Set(
    model
      .all("property")
      .filter((property) => property.satisfies && (property.module.standard || isRead(property))),
  );
  const unmet = (operator: Operator): Need[] =>
    needsOf(operator).filter(({ property }) => !available.has(property));
  for (let size = -1; size < available.size;) {
    size = available.size;
    for (const operator of all)
      if (unmet(operator).length === 0) for (const each of givenBy(operator)) available.add(each);
  }

  const stuck = inForce.flatMap(unmet);
  const enforcers = inForce.filter((each) => each.kind === "enforcer");
  const edges = stuck.flatMap((need) =>
    enforcers
      .filter(({ property }) => property === need.property)
      .map((to) => ({ from: need.operator, to, need })),
  );
  const explained = new Set<PropertyDeclaration>();
  for (const cycle of cyclesOf(edges)) {
    const edge = cycle.find(({ from }) => !from.module.standard) ?? cycle[0];
    if (!edge) continue;
    const { from, to, need } = edge;
    for (const each of cycle) explained.add(each.need.property);
    const message =
      from === to
        ? `the enforcer ${from.name} needs a \`${need.property.name}\` that only it gives`
        : `these enforcers feed each other, and nothing else gives what they need: ${showPath(cycleThrough<Operator>(edge, cycle).map(({ name }) => name))}`;
    const help = "let one of them take the default, or let a physical `provide` the property";
    model.report("error", from.module, need.value.span, message, { help });
  }
  for (const { operator, property, value } of stuck) {
    if (explained.size === explained.add(property).size) continue;
    model.report(
      property.satisfies ? "warning" : "error",
      operator.module,
      value.span,
      `nothing can provide the \`${property.name}\` that ${operator.name} requires`,
      {
        notes: [noteAt(property, "the property is declared")],
        help: `add an \`enforcer … for ${property.name}\` whose input has the default, or let a physical \`provide ${property.name}\``,
      },
    );
  }
}

function needsOf(operator: Operator): Need[] {
  return operator.properties.flatMap((clause) => {
    const { property } = clause;
    if (clause.kind !== "require" || typeof property === "string" || !isSpecial(clause)) return [];
    // To ask for what is wanted, as `keep` does, needs nothing of its own.
    const { value } = clause;
    return value.kind === "wanted" && value.property === property ? [] : { operator, property, value };
  });
}

function givenBy(operator: Operator): PropertyDeclaration[] {
  const provided = operator.properties.filter((clause) => clause.kind === "provide" && isSpecial(clause));
  return [...provided, ...(operator.kind === "enforcer" ? [operator] : [])].flatMap(({ property }) =>
    typeof property === "string" ? [] : property,
  );
}

function isSpecial(clause: PropertyClause): boolean {
  return (
    clause.kind === "keep" ||
    typeof clause.property === "string" ||
    !isSameConstant(clause.value, clause.property.byDefault)
  );
}

function isSameConstant(value: Expression, constant: Expression): boolean {
  const detail = (e: Expression): unknown =>
    e.kind === "enum"
      ? e.member
      : "value" in e
        ? e.value
        : "name" in e
          ? e.name
          : "operator" in e
            ? e.operator
            : undefined;
  const [ours, theirs] = [childrenOf(value), childrenOf(constant)];
  return (
    value.kind === constant.kind &&
    detail(value) === detail(constant) &&
    ours.length === theirs.length &&
    ours.every((part, i) => isSameConstant(part, theirs[i] as Expression))
  );
}
