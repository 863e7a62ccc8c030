import { noteAt } from "../check/declaring.js";
import { sameType, showType } from "../check/types.js";
import type { CostDeclaration } from "../ir/declarations.js";
import { descendantsOf, expressionsOf } from "../ir/tree.js";
import type { Composition } from "./composition.js";

/** What an override takes away may be something that another file relies on. */
export function checkOverrides(model: Composition): void {
  const costs = new Map<CostDeclaration["target"], CostDeclaration[]>();
  for (const cost of model.all("cost")) costs.set(cost.target, [...(costs.get(cost.target) ?? []), cost]);
  for (const original of model.originals("physical", "enforcer")) {
    const latest = model.latest(original);
    if (latest === original || model.isExcused(original.name)) continue;
    for (const local of original.visible) {
      const own = latest.visible.find(({ name }) => name === local.name);
      if (own && sameType(own.type, local.type)) continue;
      const reads = (costs.get(original) ?? []).flatMap((cost) =>
        descendantsOf(expressionsOf(cost))
          .filter((part) => part.kind === "local" && part.local === local)
          .map(({ span }) => noteAt(cost, "it is read", span)),
      );
      if (reads.length === 0) continue;
      const type =
        local.type.kind === "rel" && local.type.operator ? local.type.operator.name : showType(local.type);
      model.error(latest, `an override keeps its cost, so it must bind \`${local.name}\` (${type})`, {
        notes: reads.slice(0, 1),
      });
    }
  }
  model.all("objective").forEach((objective, index, all) => {
    const replaced = all[index - 1];
    const base = model.within(objective).find(({ kind }) => kind === "base");
    const first = replaced?.form.kind === "minimize" ? replaced.form.terms[0] : undefined;
    if (base && replaced && !(first && sameType(first.type, base.type))) {
      model.report(
        "error",
        objective.module,
        base.span,
        "`base` is not what this file expects: another import overrides the objective first",
        {
          notes: [noteAt(replaced, "it does so")],
        },
      );
    }
  });
}
