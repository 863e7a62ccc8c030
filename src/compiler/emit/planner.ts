import { basename } from "node:path";
import type { Declaration } from "../ir/declarations.js";
import { usesIn } from "../ir/uses.js";
import { bindingsOf } from "./bindings.js";
import type { Bounds } from "./bounds.js";
import { isFree } from "./costs.js";
import { dimensionCode, type OutputFile, type Statement } from "./file.js";
import { validCost } from "./inlined-joins.js";
import { providesOnlyKeys } from "./join-keys.js";
import type { Implementation } from "./names.js";
import { rootsOf } from "./outline.js";
import { paramUses } from "./param-uses.js";
import { arrowCode, exportedConstant, exportedType } from "./structures.js";
import { listCode, literalKey, objectCode, quote, unionCode } from "./text.js";
import type { Wiring } from "./wiring.js";

/** A model's `planner.ts`: the types of its plans, and what can be known only of all its modules together. */
export function plannerStatements(wiring: Wiring, bounds: Bounds, file: OutputFile): Statement[] {
  const operators = wiring.inForce("physical", "enforcer").map((rule) => {
    const bindings = bindingsOf(rule).length > 0 ? file.typeName(rule, "bindings") : "rt.NoBindings";
    return `${literalKey(rule.name)}: ${bindings};`;
  });
  const names = (kind: "component" | "param"): string =>
    unionCode(wiring.declared(kind).map(({ name }) => name));
  const properties = [
    ...new Map(
      wiring
        .declared("property")
        .map(({ name, type }) => [name, `readonly ${literalKey(name)}?: ${file.type(type)};`]),
    ).values(),
  ];
  const nodeDocs = ["A node of this model's plans. Its `operator` tells the type of its `bindings`."];
  return [
    ...(bounds.inlinesJoins ? ['import { inlinedJoins } from "./planner.inlined.js";'] : []),
    exportedType(
      "Operators",
      ["The model's operators, each with its bindings."],
      `{\n${operators.join("\n")}\n}`,
    ),
    exportedType("Component", [], names("component")),
    exportedType("Setting", [], names("param")),
    ...(properties.length > 0
      ? [
          exportedType(
            "Properties",
            ["The declared properties. A node leaves out those in which it has the default."],
            `{\n${properties.join("\n")}\n}`,
          ),
        ]
      : []),
    exportedType(
      "PhysicalNode",
      nodeDocs,
      `rt.NodeOf<Operators, Component${properties.length > 0 ? ", Properties" : ""}>`,
    ),
    components(wiring, file),
    exportedConstant(
      "planner",
      [],
      "rt.Planner<PhysicalNode, Setting>",
      `rt.createPlanner(${definition(wiring, bounds, file)})`,
    ),
  ];
}

function definition(wiring: Wiring, bounds: Bounds, file: OutputFile): string {
  const { entry } = wiring.model;
  const [rows, bytes] = [wiring.reported("rows"), wiring.reported("bytes")];
  const without = removedOf(wiring).map((declaration) => file.value(declaration));
  const roots = wiring.inForce("physical").flatMap(({ pattern }) => rootsOf(pattern) ?? []);
  const unsupported = wiring
    .declared("operator")
    .filter(({ name, isDeclared }) => !isDeclared && !roots.includes(name))
    .map(({ name }) => quote(name));
  const uses = paramUses(wiring).map(
    ([use, params]) => [use, listCode(params.map((param) => quote(file.names.key(param))))] as const,
  );
  const { contextProperties } = bounds;
  const namesOf = (rules: readonly Implementation[]): string | undefined =>
    rules.length > 0 ? listCode(rules.map(({ name }) => quote(name))) : undefined;
  return objectCode({
    name: quote(basename(entry.path, ".cost")),
    extends: file.from(entry, "declarations", true),
    without: without.length > 0 ? listCode(without) : undefined,
    components: "components",
    objectives: listCode(wiring.objectives().map((objective) => file.value(objective))),
    rows: rows && file.value(rows),
    bytes: bytes && file.value(bytes),
    paramUses: objectCode(Object.fromEntries(uses)),
    unsupported: unsupported.length > 0 ? listCode(unsupported) : undefined,
    readsSamples: readsSamples(wiring) ? "true" : undefined,
    reordersJoins: String(wiring.inForce("reorder").length > 0),
    estimatesFromFirst: wiring.inForce("reorder").some(({ fromFirst }) => fromFirst) ? "true" : undefined,
    joinsProvideOnlyKeys: String(
      contextProperties.length === 0 &&
        wiring.inForce("physical").every((rule) => providesOnlyKeys(rule, wiring)),
    ),
    contextProperties:
      contextProperties.length > 0
        ? listCode(contextProperties.map((each) => file.property(each)))
        : undefined,
    discounts: inputsByOperator(bounds.discounts),
    summands: inputsByOperator(bounds.summands),
    bounded: namesOf(bounds.bounded),
    paysForJoins: namesOf(bounds.paysForJoins),
    inlinedJoins: bounds.inlinesJoins ? "inlinedJoins" : undefined,
  });
}

function inputsByOperator(inputs: Bounds["discounts"]): string | undefined {
  const entries = [...inputs].map(([{ name }, own]) => `${literalKey(name)}: ${listCode(own.map(quote))}`);
  return entries.length > 0 ? `{ ${entries.join(", ")} }` : undefined;
}

function readsSamples({ model }: Wiring): boolean {
  return model.modules.some(({ declarations }) =>
    declarations.some((each) => usesIn(each).some((part) => part.kind === "member" && part.member.sampled)),
  );
}

/** The runtime finds overrides and costs by name, so those of a removed rule go with it. */
function removedOf(wiring: Wiring): Declaration[] {
  const { removed, modules } = wiring.model;
  return modules
    .flatMap(({ declarations }) => declarations)
    .filter((each) => {
      if (each.kind === "cost") return !isFree(each) && (removed.has(each) || removed.has(each.target));
      return "overrides" in each && removed.has(each.overrides ?? each);
    });
}

function components(wiring: Wiring, file: OutputFile): Statement {
  const declared = wiring.declared("component");
  const keys = declared.map((component) => file.names.key(component));
  const each = (value: (key: string) => string): string =>
    `({ ${keys.map((key) => `${key}: ${value(key)}`).join(", ")} })`;
  const list = declared.map((component) => {
    const { name, key } = file.names.labels(component);
    return `{ name: ${name}, ${key ? `key: ${key}, ` : ""}dimension: ${dimensionCode(component.type)}${component.partOf ? `, partOf: ${quote(component.partOf.name)}` : ""} }`;
  });
  const code = objectCode({
    list: listCode(list),
    zero: `() => ${each(() => "0")}`,
    add: arrowCode(
      ["a", "b"],
      each((key) => `a.${key} + b.${key}`),
    ),
    scale: arrowCode(
      ["factor", "cost"],
      each((key) => `factor * cost.${key}`),
    ),
    isValid: arrowCode(["cost"], validCost(keys.map((key) => `cost.${key}`))),
  });
  const hasKeys = declared.some(({ name }, i) => name !== keys[i]);
  return `\nconst components: rt.Components<rt.Cost<${hasKeys ? unionCode(keys) : "Component"}>> = ${code};`;
}
