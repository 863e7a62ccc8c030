import type {
  ComponentDeclaration,
  CostDeclaration,
  MetadataDeclaration,
  PhysicalDeclaration,
} from "../ir/declarations.js";
import type { Expression } from "../ir/expressions.js";
import { isBinaryJoin } from "../ir/tree.js";
import { emit, prepare } from "./expressions.js";
import type { OutputFile, Statement } from "./file.js";
import { inlineCall } from "./inlined-calls.js";
import { keysOf } from "./join-keys.js";
import type { KeyReader } from "./key-meanings.js";
import { bindMatch, layoutOf } from "./match-class.js";
import { RuleBody } from "./matching.js";
import { settleParts } from "./parts.js";
import { frameOf, newMatch } from "./physicals.js";
import { cacheOf } from "./providers.js";
import { Frame, Scope } from "./scope.js";
import { exportedConstant, memberCode } from "./structures.js";
import { capitalized, listCode, objectCode, quote, variablesIn } from "./text.js";
import type { Wiring } from "./wiring.js";

const PURPOSE = `This file exists only for speed, and says nothing that the modules do not. The search prices every join
under every operator, so their conditions and costs are written out here in one function, which reads the
estimates of the two sides in place. The engine would not inline so many calls, and each would box its number.`;

/** What the function may start with. */
const VARIABLES = {
  left: "node.left",
  right: "node.right",
  hasKeys: "rt.hasJoinKeys(node)",
  known: "m.estimates.reserve()",
  slots: "m.estimates.slots",
};
const PARAMETERS = ["m", "self", "node", "prices"];
const IN_PLACE = new Map([
  ["node.left", "left"],
  ["node.right", "right"],
  ["node.on", "node.on"],
  ["node.joinKind", "node.joinKind"],
]);

type Components = ReadonlyMap<ComponentDeclaration, string>;

/** A model's `planner.inlined.ts`. */
export function inlinedJoinStatements(wiring: Wiring, file: OutputFile): Statement[] {
  for (const name of [...PARAMETERS, ...Object.keys(VARIABLES), "match", "isValid"]) file.topLevel.take(name);
  return new JoinInliner(wiring, file).statements();
}

/** The test that no component is negative, infinite or NaN. */
export function validCost(components: readonly string[]): string {
  return [
    ...components.map((component) => `${component} >= 0`),
    `${components.join(" + ") || "0"} < Infinity`,
  ].join(" && ");
}

class JoinInliner {
  /** The metadata that is read in place, in the order of its slots, with its variable for each side. */
  private readonly reads = new Map<MetadataDeclaration, Partial<Record<"left" | "right", string>>>();

  constructor(
    private readonly wiring: Wiring,
    private readonly file: OutputFile,
  ) {}

  statements(): Statement[] {
    const { wiring, file } = this;
    const rules = wiring.inForce("physical").filter(isBinaryJoin);
    const blocks = rules.flatMap((rule) => ["", `// ${rule.name}`, ...this.block(rule)]);
    const estimates = [...this.reads.values()].flatMap((variables, slot) =>
      Object.entries(variables).map(
        ([side, name]) => `let ${name} = known[${side}.id * slots${slot > 0 ? ` + ${slot}` : ""}];`,
      ),
    );
    const used = variablesIn([...estimates, ...blocks]);
    const variables = Object.entries(VARIABLES).flatMap(([name, value]) =>
      used.has(name) ? `const ${name} = ${value};` : [],
    );
    const code = objectCode(
      { reads: listCode([...this.reads.keys()].map((metadata) => file.value(metadata))) },
      memberCode("price", PARAMETERS, [...variables, ...estimates, ...blocks]),
    );
    const type = `rt.InlinedJoins<${file.from(wiring.model.entry, "Context", false)}>`;
    return [exportedConstant("inlinedJoins", [PURPOSE], type, code), ...file.helperStatements()];
  }

  private block(rule: PhysicalDeclaration): string[] {
    const { wiring, file } = this;
    const keys = keysOf(rule, rule.clauses, wiring) as KeyReader;
    const body = new RuleBody(this.atJoin(frameOf(rule, file), keys).scope(), {
      knowsRoot: true,
      inPlace: IN_PLACE,
    });
    const { scope } = body;
    body.matchRoot(rule.self, rule.pattern);
    body.clauses(rule.clauses);
    const reused = rule.properties.flatMap((clause) =>
      clause.kind === "require" &&
      clause.existing &&
      typeof clause.property === "string" &&
      keys.read(clause.value) === "allKeys"
        ? scope.codeOf(clause.input)
        : [],
    );
    for (const side of new Set(reused)) body.when(`prices.mayReuseKeys(${quote(side)})`);

    const components = this.components(rule, body);
    const [first, second = "0"] = this.terms(components, body);
    const assigned = new Set(
      wiring
        .costsOf(rule)
        .flatMap(({ assignments }) =>
          assignments.map(({ component }) => components.get(component) as string),
        ),
    );
    if (assigned.size > 0) body.add(`const isValid = ${validCost([...assigned])};`);
    body.add(
      `prices.add(${quote(rule.name)}, ${components.size > 0 ? `isValid ? ${first} : NaN` : first}, ${second});`,
    );
    const statements = withoutIdleNames(body.finish());
    return /^(if|for) /.test(statements[0] ?? "") ? statements : ["{", ...statements, "}"];
  }

  /** Computes the components that the operator's costs assign, each into a variable. */
  private components(rule: PhysicalDeclaration, body: RuleBody): Components {
    const costs = this.wiring.costsOf(rule);
    const variables = new Map<ComponentDeclaration, string>();
    const formulas = costs.flatMap((cost) => {
      const scope = this.costScope(cost, rule, body.scope);
      // Each value is a constant of its own, also one that replaces another.
      const declare = (component: ComponentDeclaration, code: string): string => {
        variables.set(component, scope.names.take(this.file.names.key(component)));
        return `const ${variables.get(component)} = ${code};`;
      };
      const own = cost.assignments.flatMap(({ component, value }) => {
        const earlier = variables.get(component);
        scope.frame.base = (): string => earlier ?? "(0 as number)";
        return [...prepare(value, scope), declare(component, emit(value, scope))];
      });
      const { statements, settlements } = settleParts(cost, (each) => variables.get(each), scope.names);
      return [...own, ...statements, ...settlements.map(([component, code]) => declare(component, code))];
    });
    if (variablesIn(formulas).has("match")) body.add(`const match = ${newMatch(rule, body)};`);
    body.add(...formulas);
    return variables;
  }

  /** A cost reads the names of the original operator, which an override binds too. */
  private costScope(cost: CostDeclaration, rule: PhysicalDeclaration, outer: Scope): Scope {
    const target = cost.target as PhysicalDeclaration;
    const values = cost.assignments.map(({ value }) => value);
    const frame = new Frame(this.file, values, cost.lets, cost.module);
    frame.isNested = true;
    const scope = new Scope(frame, outer.names, undefined);
    bindMatch(target, "match", scope, undefined);
    this.atJoin(
      frame,
      keysOf(target, [...(rule === target ? rule.clauses : []), ...cost.lets], this.wiring) as KeyReader,
    );
    scope.bind(target.self, "self");
    const { stored } = layoutOf(rule);
    for (const local of layoutOf(target).stored) {
      const own = rule.inputs[target.inputs.indexOf(local)] ?? stored.find(({ name }) => name === local.name);
      if (own) scope.bind(local, outer.codeOf(own));
    }
    return scope;
  }

  /** The first two terms of the objective in force. The first term of each one before it becomes a constant. */
  private terms(components: Components, body: RuleBody): string[] {
    const { names } = body.scope;
    const objectives = this.wiring.objectives();
    let terms: string[] = [];
    for (const objective of objectives) {
      const { form, module } = objective;
      if (form.kind !== "minimize") continue;
      const used = form.terms.slice(0, objective === objectives.at(-1) ? 2 : 1);
      const scope = new Scope(new Frame(this.file, used, [], module), names, undefined);
      scope.frame.isNested = true;
      if (terms[0]) {
        const base = names.take("base");
        body.add(`const ${base} = ${terms[0]};`);
        scope.frame.base = (): string => base;
      }
      for (const [local, component] of form.components) scope.bind(local, components.get(component) ?? "0");
      body.add(...used.flatMap((term) => prepare(term, scope)));
      terms = used.map((term) => emit(term, scope));
    }
    return terms;
  }

  /** `depth` counts the calls that are being written out around the frame. */
  private atJoin(frame: Frame, keys: KeyReader, depth = 0): Frame {
    frame.join = { node: "node", hasKeys: "hasKeys", keys };
    frame.shortcut = (e, scope): string | undefined => {
      if (e.kind === "metadata") return this.estimate(e, keys);
      if (e.kind !== "call") return undefined;
      return inlineCall(e, scope, keys, this.wiring, depth, (inner, reader) =>
        this.atJoin(inner, reader, depth + 1),
      );
    };
    return frame;
  }

  private estimate(
    { metadata, target }: Extract<Expression, { readonly kind: "metadata" }>,
    keys: KeyReader,
  ): string | undefined {
    const side = keys.read(target);
    const cache = cacheOf(metadata);
    if ((side !== "left" && side !== "right") || (cache !== "number" && cache !== "bool")) return undefined;
    const key = this.file.names.key(metadata);
    const variables = this.reads.get(metadata) ?? {};
    this.reads.set(metadata, variables);
    variables[side] ??= this.file.topLevel.takeUnused(`${side}${capitalized(key)}`);
    // `+` tells the engine that both branches are numbers, so that it boxes neither.
    const value = `(${variables[side]} ||= +m.${key}(${side}))`;
    return cache === "bool" ? `(${value} > 0)` : value;
  }
}

/** The pattern binds every name that a match holds, and most blocks make no match. Few objectives read a part. */
function withoutIdleNames(statements: readonly string[]): string[] {
  return statements.filter((statement, at) => {
    const name = /^const ([\w$]+) = (node\.)?\w+;$/.exec(statement)?.[1];
    return !name || variablesIn(statements.slice(at + 1)).has(name);
  });
}
