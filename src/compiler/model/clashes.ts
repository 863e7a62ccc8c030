import { headOf, noteAt } from "../check/declaring.js";
import type { Declaration, Span } from "../ir/declarations.js";
import { isOverride, NAMESPACE_OF, originalOf } from "../resolve/names.js";
import type { Composition } from "./composition.js";

/** Something that only one declaration may define. */
interface Claim {
  readonly declaration: Declaration;
  readonly span: Span;
  readonly key: string;
  readonly what: string;
}

/** Reports what is defined twice, and removes the standard declarations that a user's hide. */
export function checkClashes(model: Composition): void {
  const ids = new Map(model.declarations.map((declaration, index) => [declaration, index]));
  const claimed = new Map<string, Claim>();
  for (const claim of model.declarations.flatMap((declaration) => claimsOf(declaration, ids))) {
    const { declaration, span, what } = claim;
    const overrides = isOverride(declaration);
    const key = overrides ? `${claim.key} in ${declaration.module.id}` : claim.key;
    const first = claimed.get(key);
    if (!first) claimed.set(key, claim);
    else if (first.declaration.module.standard === declaration.module.standard) {
      const canOverride =
        first.declaration.module !== declaration.module && isOverridable(first.declaration, declaration);
      model.report(
        "error",
        declaration.module,
        span,
        `${what} is ${overrides ? "overridden twice in this file" : "defined twice"}`,
        {
          notes: [noteAt(first.declaration, "the first is", first.span)],
          help: canOverride ? "to replace it, import its file and write `override`" : undefined,
        },
      );
    } else {
      const [standard, own] = declaration.module.standard ? [claim, first] : [first, claim];
      claimed.set(key, own);
      if (hide(model, standard.declaration)) continue;
      model.report(
        "warning",
        own.declaration.module,
        own.span,
        `this hides ${what} of ${standard.declaration.module.id}`,
        {
          help: isOverridable(standard.declaration, own.declaration)
            ? "to change it everywhere, write `override`"
            : undefined,
        },
      );
    }
  }
}

/** True if it had been disabled, so that hiding it is no surprise. */
function hide(model: Composition, standard: Declaration): boolean {
  const wasRemoved = model.removed.has(standard);
  // Other standard files still use a hidden param, fn or the like; a `derive` may assign more than what is hidden.
  if (
    ["rewrite", "explore", "physical", "enforcer", "weighting", "cost", "objective"].includes(standard.kind)
  ) {
    model.removed.add(standard);
  }
  return wasRemoved;
}

function isOverridable(first: Declaration, second: Declaration): boolean {
  return first.kind === second.kind && ("overrides" in first || "isOverride" in first);
}

function claimsOf(declaration: Declaration, ids: ReadonlyMap<Declaration, number>): Claim[] {
  const claim = (key: string, what: string, span = headOf(declaration)): Claim => ({
    declaration,
    span,
    key,
    what,
  });
  switch (declaration.kind) {
    case "reorder":
      return [];
    case "objective":
      return [claim("objective", "the objective")];
    case "cost": {
      const { target, assignments, inputs } = declaration;
      if (!declaration.isOverride)
        return [claim(`cost ${ids.get(target)}`, `the cost of \`${target.name}\``)];
      const parts = new Map(assignments.map(({ component, span }) => [component.name, span]));
      if (inputs) parts.set("inputs", inputs.span);
      return [...parts].map(([name, span]) =>
        claim(`cost ${ids.get(target)} ${name}`, `\`${name}\` of ${target.name}`, span),
      );
    }
    case "derive": {
      const { operator, assignments } = declaration;
      return assignments.map(({ metadata, span }) =>
        claim(
          `derive ${ids.get(operator)} ${ids.get(metadata)}`,
          `\`${metadata.name}\` of ${operator.name}`,
          {
            start: span.start,
            end: span.start + metadata.name.length,
          },
        ),
      );
    }
    default:
      return [
        claim(`${NAMESPACE_OF[declaration.kind]} ${originalOf(declaration).name}`, `\`${declaration.name}\``),
      ];
  }
}
