import type { Declaration } from "../ir/declarations.js";
import type { Local } from "../ir/expressions.js";
import { expressionsOf } from "../ir/tree.js";
import { usesOf } from "../ir/uses.js";
import type { Composition } from "./composition.js";

/** Warns of names that nothing reads. A library's params and functions are there for the files that import it. */
export function checkUnused(model: Composition, isLibrary: boolean): void {
  const entry = model.contexts.at(-1);
  const own = model.contexts.filter((context) => !context.module.standard || entry?.module.standard);
  const used = new Set<Local | Declaration>();
  for (const declaration of own.flatMap(({ module }) => module.declarations)) {
    for (const formula of expressionsOf(declaration))
      for (const local of usesOf(formula).locals) used.add(local);
    for (const part of model.within(declaration)) {
      if (part.kind === "param") used.add(part.param);
      else if (part.kind === "call" && part.callee !== declaration) used.add(part.callee);
    }
  }
  // An override's names are read by the cost of the original, and a library may leave the cost to its importer.
  const priced = new Set(model.all("cost").map(({ target }) => target));
  for (const each of own.flatMap((context) => [...context.ownOf("physical"), ...context.ownOf("enforcer")])) {
    if (each.overrides || !priced.has(each)) for (const local of each.visible) used.add(local);
  }
  for (const { module, bindings } of own) {
    for (const { name, span } of bindings.filter(
      (local) => !used.has(local) && !local.name.startsWith("_"),
    )) {
      model.report("warning", module, span, `\`${name}\` is never used`, {
        help: "remove it, or start its name with `_`",
      });
    }
  }
  for (const each of isLibrary ? [] : model.originals("param", "function")) {
    if (each.module.standard || used.has(each) || each.name.startsWith("_")) continue;
    const message =
      each.kind === "param"
        ? `no formula or rule reads the param \`${each.name}\``
        : each.statistic
          ? `no formula reads the statistic \`${each.name}\``
          : `the fn \`${each.name}\` is never called`;
    model.report("warning", each.module, each.nameSpan, message);
  }
}
