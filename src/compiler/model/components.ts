import { descendantsOf, isWhole } from "../ir/tree.js";
import type { Composition } from "./composition.js";

/** The search bounds a plan's first term by its parts', so that term must add up. */
export function checkWholeComponents(model: Composition): void {
  const first = model
    .all("objective")
    .flatMap(({ form }) =>
      form.kind === "minimize"
        ? descendantsOf(form.terms.slice(0, 1)).flatMap(
            (part) => (part.kind === "local" && form.components.get(part.local)) || [],
          )
        : [],
    );
  for (const cost of model.all("cost")) {
    for (const { component, span } of cost.assignments.filter(isWhole)) {
      if (!first.includes(component) && !component.partOf && component.parts.length === 0) continue;
      const message = `\`${component.name}\` must add up, so it cannot read the costs of inputs`;
      model.report("error", cost.module, span, message, {
        help: "only a component that breaks ties, and is no part of another, may; combine whole costs in `inputs`",
      });
    }
  }
}
