import { describe } from "../algebra/describe.js";
import { CostcError } from "../errors.js";
import type { Group } from "../memo/group.js";
import { listed } from "../suggest.js";
import type { Wanted } from "./context.js";
import type { Goal } from "./goal.js";
import type { Search } from "./search.js";
import { refusalsOf } from "./why.js";

/** Follows a failure down to the lowest goal that has no plan, and says what stood in its way. */
export function noPlan(search: Search, failed: Goal): CostcError {
  const below = [failed.group, ...failed.group.inputs]
    .map((rel) => search.goals.cheapest(rel as Group))
    .find((goal) => goal !== failed && !search.solve(goal));
  if (below) return noPlan(search, below);

  const wanted = describeWanted(failed.wanted);
  const lacking = wanted ? undefined : unmet(search, failed);
  const refused = [lacking, failed].flatMap((goal) => (goal ? refusalsOf(search.examine(goal)) : []));
  const reasons = refused.map(({ operator, condition }) => `${operator} needs \`${condition}\``);
  if (lacking) reasons.unshift(`nothing gives ${describe(lacking.group)}${describeWanted(lacking.wanted)}`);
  const otherwise = wanted
    ? "no operator provides or keeps that, and no enforcer applies"
    : "no physical operator matches it";
  const { disabled } = search.linked;
  const remedy =
    wanted || lacking ? "declare an `enforcer` for the property" : "add a `physical` for this case";
  return new CostcError(
    `no plan for ${describe(failed.group)}${wanted}: ${reasons.join("; ") || otherwise}`,
    {
      place: refused[0]?.place,
      help:
        disabled.length > 0
          ? `--disable, or \`disable=\` in the variant, has taken away ${listed(disabled)}; without that there may be a plan`
          : `${remedy}, or loosen a \`when\``,
    },
  );
}

/** What the group's inputs were asked for in vain. */
function unmet(search: Search, { group }: Goal): Goal | undefined {
  const goals = group.inputs.flatMap((input) => search.goals.of(input as Group));
  return goals.find(
    ({ winner, wanted }) => !winner && describeWanted(wanted) && !wanted.some(({ existing }) => existing),
  );
}

function describeWanted(wanted: Wanted): string {
  const unusual = wanted.filter(({ property, value }) => !property.equals(value, property.byDefault));
  return unusual.map(({ property, value }) => `, ${property.describe(value)}`).join("");
}
