import { basename } from "node:path";
import { StructureKind } from "ts-morph";
import type { Declaration, FunctionDeclaration, Model, ParamDeclaration } from "../ir/declarations.js";
import type { Type } from "../ir/types.js";
import type { OutputFile, Statement } from "./file.js";
import { isPairOperator, matchedJoin, providesOnlyKeys } from "./join-keys.js";
import { costMembers } from "./model-costs.js";
import { deriverOf, metadataMembers } from "./model-metadata.js";
import { memberParameters } from "./module.js";
import { paramUses } from "./param-uses.js";
import { requires } from "./physicals.js";
import { type Link, PlannerFile } from "./planner-file.js";
import { quoteMethod } from "./quotes.js";
import { isScalarRule } from "./rules.js";
import { type Method, method } from "./structures.js";
import { quote } from "./text.js";
import { Wiring } from "./wiring.js";

/** A model's `planner.ts`: the class that wires its overrides, and the lists of its rules. */
export function plannerStatements(model: Model, file: OutputFile): Statement[] {
  const planner = new PlannerFile(file, new Wiring(model));
  const statements = [modelClass(planner), definition(planner)];
  const params = `\nexport type Params = ${file.from(model.entry, "Params", false)};\n`;
  return [params, planner.instanceStatements().join("\n"), ...statements];
}

function byName<D extends Declaration & { readonly name: string }>(rules: readonly D[]): D[] {
  return rules.toSorted((a, b) => (a.name < b.name ? -1 : 1));
}

function modelClass(planner: PlannerFile): Statement {
  const { file, wiring } = planner;
  const members = [metadataMembers(planner), costMembers(planner)];
  const [rows, bytes] = [wiring.reported("rows"), wiring.reported("bytes")];
  const rel = [["rel", "rt.Rel"]] as const;
  const expansions = wiring
    .declared("operator")
    .filter(({ means }) => means)
    .map(
      (operator) =>
        `if (rt.isOperator(node, ${file.value(operator)})) return ${file.value(operator, "means")}(this, node.fields);`,
    );
  const pairs = byName(wiring.inForce("physical")).filter(isPairOperator);
  return {
    kind: StructureKind.Class,
    name: "Model",
    docs: [
      "The model at work on one query. Every formula calls through it, so an override holds everywhere.",
    ],
    extends: "rt.Model",
    implements: [file.from(wiring.model.entry, "Context", false)],
    properties: members.flatMap(({ properties }) => properties),
    ctors: [
      {
        parameters: [
          { name: "planning", type: "rt.Planning" },
          { name: "params", type: "Params", isReadonly: true },
        ],
        statements: ["super(planning);"],
      },
    ],
    methods: [
      ...wiring.declared("function").map((original) => functionMethod(original, planner)),
      ...members.flatMap(({ methods }) => methods),
      method("rowsOf", rel, "number", [`return ${rows ? `this.${file.names.key(rows)}(rel)` : "0"};`]),
      method("deriveRowsOf", rel, "number", [
        `return ${rows ? `this.${deriverOf(rows, planner)}(rel)` : "0"};`,
      ]),
      method("bytesOf", rel, "number", [`return ${bytes ? `this.${file.names.key(bytes)}(rel)` : "0"};`]),
      method("expand", [["node", "rt.Node"]], "rt.Rel", [...expansions, "return rt.unreachable();"]),
      method(
        "implementPair",
        [
          ["goal", "rt.Goal"],
          ["node", "rt.Join<rt.Rel>"],
        ],
        "void",
        pairs
          .toSorted((a, b) => Number(requires(a)) - Number(requires(b)))
          .map((rule) => `${planner.instance(rule)}.implement(this, goal, node);`),
      ),
      quoteMethod(pairs, planner),
    ],
  };
}

function functionMethod(original: FunctionDeclaration, planner: PlannerFile): Method {
  const { file, wiring } = planner;
  const parameters = memberParameters(original, file);
  const names = parameters.map(([name]) => name);
  const links = wiring.chain(original).map((link): Link => ({
    body:
      link.body.kind === "expression" ? [link.body.value, ...link.body.lets.map(({ value }) => value)] : [],
    call: (base) => `${file.value(link)}(${["this", ...names].join(", ")}${base})`,
  }));
  return method(file.names.key(original), parameters, file.type(original.returns), [
    `return ${planner.callChain(links, names.join(", "))};`,
  ]);
}

function dimensionOf(type: Type): string {
  return type.kind === "number" ? `{ bytes: ${type.bytes}, time: ${type.time} }` : "{ bytes: 0, time: 0 }";
}

function paramEntry(param: ParamDeclaration, readBy: readonly string[], planner: PlannerFile): string {
  const { file, wiring } = planner;
  const { type } = param;
  const chain = wiring.chain(param);
  const links = chain.map((link): Link => ({
    body: [link.value],
    call: (base) => `${file.value(link)}.value(m${base})`,
  }));
  const ranged = chain.findLast(({ range }) => range);
  const detail =
    type.kind === "enum"
      ? `, members: ${JSON.stringify(type.declaration.members)}`
      : type.kind === "number"
        ? `, dimension: ${dimensionOf(type)}`
        : "";
  return `{
    name: ${quote(param.name)}, key: ${quote(file.names.key(param))}, type: { kind: ${quote(type.kind)}${detail} },
    readBy: ${JSON.stringify(readBy)}, place: ${file.place(param.module, param.nameSpan)},
    value: (m) => ${planner.callChain(links)}${ranged ? `, range: ${file.value(ranged)}.range` : ""} }`;
}

function definition(planner: PlannerFile): string {
  const { file, wiring } = planner;
  const list = (items: readonly string[]): string => `[${items.join(", ")}]`;
  const rules = (declarations: readonly (Declaration & { readonly name: string })[]): string =>
    list(byName(declarations).map((rule) => planner.instance(rule)));
  const uses = paramUses(wiring);
  const objective = wiring.declared("objective").at(-1)?.form;
  const [rewrites, physicals, enforcers] = [
    wiring.inForce("rewrite"),
    wiring.inForce("physical"),
    wiring.inForce("enforcer"),
  ];
  const pairs = physicals.filter(isPairOperator);
  const fields = {
    name: quote(basename(wiring.model.entry.path, ".cost")),
    create: "(planning, params) => new Model(planning, params)",
    components: list(
      wiring
        .declared("component")
        .map(({ name, type }) => `{ name: ${quote(name)}, dimension: ${dimensionOf(type)} }`),
    ),
    objective: list(
      objective?.kind === "minimize" ? objective.terms.map(({ type }) => dimensionOf(type)) : [],
    ),
    params: list(wiring.declared("param").map((param) => paramEntry(param, uses(param), planner))),
    weightings: list(wiring.inForce("weighting").map((weighting) => file.value(weighting))),
    operators: list(
      wiring.declared("operator").flatMap((operator) => (operator.means ? file.value(operator) : [])),
    ),
    rewrites: rules(rewrites.filter((rule) => !isScalarRule(rule))),
    scalarRewrites: rules(rewrites.filter(isScalarRule)),
    explores: rules(wiring.inForce("explore")),
    reordersJoins: wiring.inForce("reorder").length > 0,
    pairPhysicals: rules(pairs),
    physicals: rules(physicals.filter((rule) => !isPairOperator(rule))),
    orderEnforcers: rules(enforcers.filter(({ property }) => property === "order")),
    distributionEnforcers: rules(enforcers.filter(({ property }) => property === "distribution")),
    withInputsClause: rules(
      [...physicals, ...enforcers].filter((rule) => wiring.costsOf(rule).some(({ inputs }) => inputs)),
    ),
    joinsProvideOnlyKeys: physicals.every((rule) => !matchedJoin(rule.pattern, "") || providesOnlyKeys(rule)),
  };
  const entries = Object.entries(fields).map(([key, value]) => `${key}: ${value},`);
  return `\nexport const planner: rt.Planner = rt.createPlanner<Model, Params>({\n${entries.join("\n")}\n});`;
}
