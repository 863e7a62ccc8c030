import type {
  ComponentDeclaration,
  CostDeclaration,
  ObjectiveDeclaration,
  PhysicalDeclaration,
} from "../ir/declarations.js";
import type { Local } from "../ir/expressions.js";
import { assignComponents } from "./costs.js";
import { emit } from "./expressions.js";
import { matchedJoin } from "./join-keys.js";
import { bindMatch, layoutOf } from "./match-class.js";
import { RuleBody } from "./matching.js";
import { validCost } from "./model-costs.js";
import { admit, newMatch } from "./physicals.js";
import type { PlannerFile } from "./planner-file.js";
import { Frame, Scope } from "./scope.js";
import { type Method, method } from "./structures.js";
import { bareCode } from "./text.js";
import { expressionOfClause } from "./walk.js";

// The search prices every pair under every join operator, and spends most of its time there. So the planner
// gets the operators' conditions and costs written out in one method, which reads the figures of the two
// sides in place. The engine would not inline so many calls, and each would box the number that it returns.

const RESERVED =
  "self node quote match figures leftAt rightAt hasKeys floor secondFloor first second rule least tieBreak".split(
    " ",
  );

type Components = ReadonlyMap<ComponentDeclaration, string>;

/** The words of the statements, but for those that name a property. */
function variablesIn(statements: readonly string[]): ReadonlySet<string> {
  return new Set(bareCode(statements).match(/(?<![\p{ID_Continue}$#]|[^.]\.)[\p{ID_Continue}$]+/gu));
}

export function quoteMethod(rules: readonly PhysicalDeclaration[], planner: PlannerFile): Method {
  // Under `prefer` nothing is pruned, and so nothing is quoted.
  const minimizes = planner.wiring.declared("objective").at(-1)?.form.kind === "minimize";
  const blocks = minimizes ? rules.flatMap((rule) => quoteBlock(rule, planner)) : [];
  const used = variablesIn(blocks);
  const variables = Object.entries({
    self: "quote.group",
    figures: "this.#figures.all()",
    leftAt: `node.left.id * ${planner.slots.size}`,
    rightAt: `node.right.id * ${planner.slots.size}`,
    hasKeys: "rt.hasJoinKeys(node)",
  }).flatMap(([name, value]) => (used.has(name) ? [`const ${name} = ${value};`] : []));
  const parameters = [
    ["quote", "rt.Quote"],
    ["node", "rt.Join<rt.Rel>"],
  ] as const;
  if (blocks.length === 0) return method("quotePair", parameters, "void", []);
  return method("quotePair", parameters, "void", [
    ...variables,
    "const { floor, secondFloor } = quote;",
    "let rule: rt.Quote['rule'];",
    "let least = Infinity;",
    "let tieBreak = Infinity;",
    ...blocks,
    "quote.rule = rule;",
    "quote.least = least;",
    "quote.second = tieBreak;",
  ]);
}

function quoteBlock(rule: PhysicalDeclaration, planner: PlannerFile): string[] {
  const { file, wiring } = planner;
  const tests = rule.clauses.filter(({ kind }) => kind !== "let").map(expressionOfClause);
  const lets = rule.clauses.filter((clause) => clause.kind === "let");
  const frame = new Frame(file, tests, lets, rule.module);
  for (const local of layoutOf(rule).stored) frame.use(local);
  readInPlace(frame, rule.inputs, planner);
  const label = file.names.exported(rule);
  const body = new RuleBody(frame.scope(...RESERVED), `break ${label};`);
  admit(rule, body);

  const { scope } = body;
  const costs = wiring.costsOf(rule);
  const assigned = new Set(costs.flatMap(({ assignments }) => assignments.map(({ component }) => component)));
  const components = new Map([...assigned].map((c) => [c, scope.names.take(file.names.key(c))]));
  const variables = [...components.values()];
  const formulas = costs.flatMap((cost) => formulasOf(cost, rule, components, scope, planner));
  if (variablesIn(formulas).has("match")) body.add(`const match = ${newMatch(rule, body)};`);
  const [first, second] = termsOf(wiring.declared("objective"), components, scope);
  body.add(
    ...variables.map((name) => `let ${name} = 0;`),
    ...formulas,
    `const first = ${first} + floor;`,
    `const second = ${second ? `${second} + ` : ""}secondFloor;`,
    `if (!(first >= floor && ${validCost(variables)})) return quote.fail();`,
    "if (first < least || (first === least && second < tieBreak)) {",
    `rule = ${planner.instance(rule)};`,
    "least = first;",
    "tieBreak = second;",
    "}",
  );
  const statements = withoutIdleNames(body.finish());
  return [variablesIn(statements).has(label) ? `${label}: {` : "{", ...statements, "}"];
}

/** The pattern binds every name that a match holds, and most blocks make no match. */
function withoutIdleNames(statements: readonly string[]): string[] {
  return statements.filter((statement, at) => {
    const name = /^const ([\w$]+) = node\.\w+;$/.exec(statement)?.[1];
    return !name || variablesIn(statements.slice(at + 1)).has(name);
  });
}

function formulasOf(
  cost: CostDeclaration,
  rule: PhysicalDeclaration,
  components: Components,
  outer: Scope,
  planner: PlannerFile,
): string[] {
  const values = cost.assignments.map(({ value }) => value);
  const scope = new Scope(new Frame(planner.file, values, cost.lets, cost.module), outer.names, undefined);
  const target = cost.target as PhysicalDeclaration;
  bindMatch(target, "match", scope);
  scope.frame.join = matchedJoin(target.pattern, "node");
  scope.bind(target.self, "self");
  // A cost reads the names of the original operator, whose inputs an override keeps.
  target.inputs.forEach((input, i) => scope.bind(input, outer.codeOf(rule.inputs[i] as Local)));
  readInPlace(scope.frame, target.inputs, planner);
  return assignComponents(cost, scope, (component) => components.get(component) as string);
}

/** The first two terms of the last objective, in which `base` is the first term of the one before. */
function termsOf(
  objectives: readonly ObjectiveDeclaration[],
  components: Components,
  outer: Scope,
): string[] {
  const at = objectives.findLastIndex(({ form }) => form.kind === "minimize");
  const objective = objectives[at];
  if (objective?.form.kind !== "minimize") return ["rt.unreachable()"];
  const { form, module } = objective;
  const frame = new Frame(outer.file, form.terms, [], module);
  const scope = new Scope(frame, outer.names, undefined);
  frame.m = "this";
  frame.base = (): string => `(${termsOf(objectives.slice(0, at), components, outer)[0]})`;
  for (const [local, component] of form.components) scope.bind(local, components.get(component) ?? "0");
  return form.terms.slice(0, 2).map((term) => emit(term, scope));
}

function readInPlace(frame: Frame, [left, right]: readonly Local[], { slots }: PlannerFile): void {
  frame.m = "this";
  frame.hasJoinKeys = "hasKeys";
  frame.shortcut = (metadata, of, call): string => {
    const slot = slots.get(metadata);
    if (slot === undefined || (of !== left && of !== right)) return call;
    // `+` tells the engine that both branches are numbers, so that it boxes neither.
    const figure = `(figures[${of === left ? "leftAt" : "rightAt"}${slot > 0 ? ` + ${slot}` : ""}] || +${call})`;
    return metadata.type.kind === "bool" ? `(${figure} > 0)` : figure;
  };
}
