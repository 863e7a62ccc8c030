import type { OptionalKind, PropertyDeclarationStructure } from "ts-morph";
import type { MetadataDeclaration, OperatorDeclaration } from "../ir/declarations.js";
import { memberParameters } from "./module.js";
import type { Link, PlannerFile } from "./planner-file.js";
import { type Method, method } from "./structures.js";
import { quote } from "./text.js";

export interface Members {
  readonly properties: OptionalKind<PropertyDeclarationStructure>[];
  readonly methods: Method[];
}

export function deriverOf(metadata: MetadataDeclaration, { file }: PlannerFile): string {
  return `#${file.names.key(metadata)}Derived`;
}

/** A metadata in the model's class: its cache, its accessor, and the dispatch to providers. */
export function metadataMembers(metadata: MetadataDeclaration, planner: PlannerFile): Members {
  const { file, wiring } = planner;
  const key = file.names.key(metadata);
  const parameters = memberParameters(metadata, file);
  const own = parameters.slice(1);
  const [names, ownNames] = [parameters, own].map((list) => list.map(([name]) => name).join(", "));
  const type = file.type(metadata.type);
  const derive = deriverOf(metadata, planner);

  const floor = wiring.chain(metadata).findLast(({ atLeast }) => atLeast);
  const head = own.length > 1 ? `(self, [${ownNames}])` : `(${names})`;
  const functions = [
    `${head} => this.${derive}(${names})`,
    ...(floor ? [`${head} => ${planner.instance(floor)}.atLeast(this, ${names})`] : []),
  ];
  const isPlain = own.length === 0 && metadata.type.kind !== "optional";
  const isAttribute = isPlain && metadata.type.kind !== "number";
  const keyType =
    own.length > 1 ? `[${own.map(([, ownType]) => ownType).join(", ")}]` : (own[0]?.[1] ?? "undefined");
  const cache = isAttribute
    ? `rt.Attribute<${type}>`
    : isPlain
      ? "rt.Estimate"
      : `rt.Metadata<${type}, ${keyType}>`;
  // A list or a scalar is built anew for each call, so it would never be found again.
  const recurs =
    own.length < 2 &&
    metadata.parameters.every(
      ({ type: t }) => !["list", "record"].includes(t.kind) && file.type(t) !== "rt.Scalar",
    );
  const keyCode = own.length > 1 ? `[${ownNames}]` : ownNames || "undefined";
  const lookup = isPlain ? "of(self)" : `${recurs ? "of" : "compute"}(self, ${keyCode})`;
  return {
    properties: [
      {
        name: `#${key}Cache`,
        isReadonly: true,
        type: cache,
        initializer: `new ${cache}(${isAttribute ? "" : `this, ${quote(metadata.name)}, `}${functions.join(", ")})`,
      },
    ],
    methods: [
      method(key, parameters, type, [`return this.#${key}Cache.${lookup};`]),
      method(
        derive,
        parameters,
        type,
        dispatch(
          metadata,
          own.map(([name]) => name),
          planner,
        ),
      ),
    ],
  };
}

function dispatch(metadata: MetadataDeclaration, own: readonly string[], planner: PlannerFile): string[] {
  const { file, wiring } = planner;
  const key = file.names.key(metadata);
  const rest = own.map((name) => `, ${name}`).join("");
  const derivations = wiring.derivations(metadata);
  const defaults = wiring.chain(metadata).flatMap((link): Link[] =>
    link.fallback
      ? [
          {
            body: [link.fallback],
            call: (base) => `${planner.instance(link)}.value(this, self${rest}${base})`,
          },
        ]
      : [],
  );
  // A declared operator answers as its meaning does, unless one formula serves every operator.
  const byMeaning = defaults.length === 0 || [...derivations.keys()].some(({ means }) => !means);
  const meaning: Link[] = byMeaning
    ? [{ body: [], call: () => `this.${key}(self.meaning${rest})` }]
    : defaults;
  const answer = (operator: OperatorDeclaration): string => {
    const links = (derivations.get(operator) ?? []).map(({ derive, value }): Link => ({
      body: [value, ...derive.lets.map((binding) => binding.value)],
      call: (base) => `${planner.instance(derive)}.${key}(this, self, node${rest}${base})`,
    }));
    return `return ${planner.callChain([...(operator.means ? meaning : defaults), ...links], own.join(", "))};`;
  };
  const operators = [...derivations.keys()];
  const standard = operators
    .filter(({ means }) => !means)
    .map((operator) => `case ${quote(operator.name)}: ${answer(operator)}`);
  const declared = operators
    .filter(({ means }) => means)
    .map((operator) => `if (rt.isOperator(node, ${file.value(operator)})) ${answer(operator)}`);
  const statements = [
    ...declared,
    ...(standard.length > 0 ? ["switch (node.kind) {", ...standard, "}"] : []),
    ...(byMeaning && defaults.length > 0
      ? [`if (node.kind === "Extension") return ${planner.callChain(meaning)};`]
      : []),
    `return ${planner.callChain(defaults.length > 0 ? defaults : meaning, own.join(", "))};`,
  ];
  const known =
    metadata === wiring.reported("rows")
      ? ["const known = this.planning.trueRows?.(self);", "if (known !== undefined) return known;"]
      : [];
  return [...known, ...(operators.length > 0 ? ["const node = self.node;"] : []), ...statements];
}
