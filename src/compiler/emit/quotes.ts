import type { CostDeclaration, PhysicalDeclaration } from "../ir/declarations.js";
import type { Local } from "../ir/expressions.js";
import { assignComponents } from "./costs.js";
import { matchedJoin } from "./join-keys.js";
import { bindMatch, layoutOf } from "./match-class.js";
import { RuleBody } from "./matching.js";
import { admit, newMatch } from "./physicals.js";
import type { PlannerFile } from "./planner-file.js";
import { Frame, Scope } from "./scope.js";
import { type Method, method } from "./structures.js";
import { expressionOfClause } from "./walk.js";

// The search prices every pair under every join operator, and spends most of its time there. So the planner
// gets the operators' conditions and costs written out in one method, which reads the figures of the two
// sides in place. The engine would not inline so many calls, and each would box the number that it returns.

const RESERVED = ["self", "node", "goal", "match", "cost", "figures", "leftAt", "rightAt"];

/** Whether the statements use a variable. */
function mentions(statements: readonly string[], name: string): boolean {
  const code = statements.join("\n").replace(/"(?:[^"\\]|\\.)*"/g, "");
  return new RegExp(`(?<![\\w$.#])${name}(?![\\w$])`).test(code);
}

export function quoteMethod(rules: readonly PhysicalDeclaration[], planner: PlannerFile): Method {
  const blocks = rules.flatMap((rule) => quoteBlock(rule, planner));
  const variables = Object.entries({
    self: "goal.group",
    cost: "this.#cost",
    figures: "this.#figures.all()",
    leftAt: `node.left.id * ${planner.slots.size}`,
    rightAt: `node.right.id * ${planner.slots.size}`,
  }).flatMap(([name, value]) => (mentions(blocks, name) ? [`const ${name} = ${value};`] : []));
  const parameters = [
    ["goal", "rt.Quote"],
    ["node", "rt.Join<rt.Rel>"],
  ] as const;
  return method("quotePair", parameters, "void", [...variables, ...blocks]);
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

  const costs = wiring.costsOf(rule);
  const formulas = costs.flatMap((cost) => formulasOf(cost, rule, body.scope, planner));
  if (mentions(formulas, "match")) body.add(`const match = ${newMatch(rule, body)};`);
  body.add("this.#clear();", ...formulas, `goal.note(${planner.instance(rule)}, this.#firstTerm());`);
  const statements = body.finish();
  return [mentions(statements, `break ${label}`) ? `${label}: {` : "{", ...statements, "}"];
}

function formulasOf(
  cost: CostDeclaration,
  rule: PhysicalDeclaration,
  outer: Scope,
  planner: PlannerFile,
): string[] {
  const values = cost.assignments.map(({ value }) => value);
  const scope = new Scope(new Frame(planner.file, values, cost.lets, cost.module), outer.names, undefined);
  const target = cost.target as PhysicalDeclaration;
  bindMatch(target, "match", scope);
  scope.frame.join = matchedJoin(target.pattern, "node");
  scope.bind(target.self, "self");
  // A cost reads the names of the original operator, and an override binds the same ones.
  const sides = rule.inputs.map((input) => {
    const side = target.inputs.find(({ name }) => name === input.name);
    if (side) scope.bind(side, outer.codeOf(input));
    return side;
  });
  readInPlace(scope.frame, sides, planner);
  return assignComponents(cost, scope);
}

function readInPlace(
  frame: Frame,
  [left, right]: readonly (Local | undefined)[],
  { slots }: PlannerFile,
): void {
  frame.m = "this";
  frame.shortcut = (metadata, of, call): string => {
    const slot = slots.get(metadata);
    if (slot === undefined || (of !== left && of !== right)) return call;
    const figure = `figures[${of === left ? "leftAt" : "rightAt"}${slot > 0 ? ` + ${slot}` : ""}]`;
    return metadata.type.kind === "bool" ? `((${figure} || Number(${call})) > 0)` : `(${figure} || ${call})`;
  };
}
