import type { ObjectiveDeclaration } from "../ir/declarations.js";
import type { Members } from "./model-metadata.js";
import type { Implementation } from "./names.js";
import type { Link, PlannerFile } from "./planner-file.js";
import { type Method, method } from "./structures.js";
import { propertyKey, quote } from "./text.js";

/** The cost model in the model's class: each operator's formulas with their overrides, and the objective. */
export function costMembers(planner: PlannerFile): Members {
  const { file, wiring } = planner;
  const keys = wiring.declared("component").map((component) => file.names.key(component));
  const components = keys.map((key) => `cost.${key}`);
  const inForce = new Map(
    wiring.inForce("physical", "enforcer").map((rule) => [rule.overrides ?? rule, rule]),
  );
  const objectives = wiring.declared("objective");
  const form = objectives.at(-1)?.form;
  const minimizes = form?.kind === "minimize";
  const hasSecond = minimizes && form.terms.length > 1;
  return {
    // Doubles from the start: the object keeps one shape, and no call allocates.
    properties: [
      { name: "#cost", isReadonly: true, initializer: `{ ${keys.map((key) => `${key}: NaN`).join(", ")} }` },
    ],
    methods: [
      ...wiring
        .declared("physical", "enforcer")
        .map((original) => priceMethod(original, inForce.get(original), planner)),
      method("#clear", [], "void", [
        "const cost = this.#cost;",
        ...components.map((component) => `${component} = 0;`),
      ]),
      method("#firstTerm", [], "number", [
        "const cost = this.#cost;",
        `return ${validCost(components)} ? ${minimizes ? minimizeCall(objectives, "first", planner) : "0"} : NaN;`,
      ]),
      method(
        "secondTerm",
        [],
        "number",
        hasSecond
          ? ["const cost = this.#cost;", `return ${minimizeCall(objectives, "second", planner)};`]
          : ["return 0;"],
      ),
      method("lastCost", [], "rt.CostVector", [
        "const cost = this.#cost;",
        `return [${components.join(", ")}];`,
      ]),
      method("namedCost", [["vector", "rt.CostVector"]], "rt.Cost", [
        `return ${recordOf(
          "vector",
          wiring
            .declared("component")
            .map(({ name }) => (name === "__proto__" ? `[${quote(name)}]` : quote(name))),
        )};`,
      ]),
      inputsMethod([...inForce.values()], planner),
      method(
        "objective",
        [["vector", "rt.CostVector"]],
        "readonly number[]",
        minimizes
          ? [
              `const cost = ${recordOf("vector", keys)};`,
              `return ${minimizeCall(objectives, "terms", planner)};`,
            ]
          : ["return [];"],
      ),
      prefersMethod(objectives, planner),
    ],
  };
}

/** The test that no component is negative, infinite or NaN. */
export function validCost(components: readonly string[]): string {
  return [
    ...components.map((component) => `${component} >= 0`),
    `${components.join(" + ") || "0"} < Infinity`,
  ].join(" && ");
}

function recordOf(vector: string, keys: readonly string[]): string {
  return `{ ${[...new Map(keys.map((key, i) => [key, `${key}: ${vector}[${i}] ?? 0`])).values()].join(", ")} }`;
}

function priceMethod(
  original: Implementation,
  rule: Implementation | undefined,
  planner: PlannerFile,
): Method {
  const { file, wiring } = planner;
  const name = file.names.key(original);
  if (!rule) return method(name, [], "number", ["return rt.unreachable();"]);
  const calls = wiring
    .costsOf(rule)
    .flatMap((cost) => [
      `if (this.notes) ${planner.instance(cost)}.explain(this, match, this.#cost);`,
      `${planner.instance(cost)}.own(this, match, this.#cost);`,
    ]);
  return method(name, [["match", file.typeName(rule, "match")]], "number", [
    "this.#clear();",
    ...calls,
    "return this.#firstTerm();",
  ]);
}

function inputsMethod(rules: readonly Implementation[], planner: PlannerFile): Method {
  const { file, wiring } = planner;
  const sum: Link = { body: [], call: () => "costs.reduce(rt.addCosts)" };
  const arms = rules.flatMap((rule) => {
    const match = (): string => `match as ${file.typeName(rule, "match")}`;
    const links = wiring.costsOf(rule).flatMap((cost): Link[] =>
      cost.inputs
        ? [
            {
              body: [cost.inputs],
              call: (base) => `${planner.instance(cost)}.inputs(this, ${match()}, costs${base})`,
            },
          ]
        : [],
    );
    return links.length > 0
      ? [`if (operator === ${quote(rule.name)}) return ${planner.callChain([sum, ...links])};`]
      : [];
  });
  const parameters = [
    ["operator", "string"],
    ["match", "rt.Match"],
    ["costs", "readonly rt.CostVector[]"],
  ] as const;
  return method("costOfInputs", parameters, "rt.CostVector | undefined", [...arms, "return undefined;"]);
}

function minimizeCall(
  objectives: readonly ObjectiveDeclaration[],
  last: "first" | "second" | "terms",
  planner: PlannerFile,
): string {
  const links = objectives.flatMap((objective): Link[] => {
    if (objective.form.kind !== "minimize") return [];
    const name = objective === objectives.at(-1) ? last : "first";
    return [
      {
        body: objective.form.terms,
        call: (base) => `${planner.instance(objective)}.${name}(this, cost${base})`,
      },
    ];
  });
  return planner.callChain(links);
}

function prefersMethod(objectives: readonly ObjectiveDeclaration[], planner: PlannerFile): Method {
  const fields = planner.wiring.declared("component").map(({ name }) => propertyKey(name));
  const links = objectives.flatMap((objective): Link[] =>
    objective.form.kind === "prefer"
      ? [
          {
            body: [objective.form.value],
            call: (base) => `${planner.instance(objective)}.prefers(this, costA, costB${base})`,
          },
        ]
      : [],
  );
  const statements =
    objectives.at(-1)?.form.kind === "prefer"
      ? [
          `const costA = ${recordOf("a", fields)};`,
          `const costB = ${recordOf("b", fields)};`,
          `return ${planner.callChain(links)};`,
        ]
      : ["return false;"];
  return method(
    "prefers",
    [
      ["a", "rt.CostVector"],
      ["b", "rt.CostVector"],
    ],
    "boolean",
    statements,
  );
}
