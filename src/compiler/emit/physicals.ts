import type { EnforcerDeclaration, PhysicalDeclaration, Property } from "../ir/declarations.js";
import type { Local } from "../ir/expressions.js";
import { block, declareLets, emit } from "./expressions.js";
import type { OutputFile, Statement } from "./file.js";
import { isAllKeys, matchedJoin } from "./join-keys.js";
import { bindMatch, layoutOf, matchClass } from "./match-class.js";
import { rootsOf, RuleBody } from "./matching.js";
import type { Implementation } from "./names.js";
import { Frame, type Scope } from "./scope.js";
import { constants, exportedClass, type Method, method, MODEL } from "./structures.js";
import { capitalized, quote, sourceText } from "./text.js";
import { expressionOfClause } from "./walk.js";

const PROPERTIES: readonly Property[] = ["order", "distribution"];

/** A `physical` or an `enforcer`: the class of its matches, and its rule. */
export function implementationClasses(rule: Implementation, file: OutputFile): Statement[] {
  const match = file.names.exported(rule, "match");
  const conditions = rule.clauses.flatMap((clause) => {
    if (clause.kind !== "when") return [];
    const { span } = clause.condition;
    return [
      `{ text: ${quote(sourceText(rule.module.text, span))}, place: ${file.place(rule.module, span)} }`,
    ];
  });
  const statements = rule.kind === "physical" ? implementPhysical(rule, file) : implementEnforcer(rule, file);
  return [
    matchClass(rule, file),
    exportedClass(file.names.exported(rule), file.docs(rule), {
      implements: [`rt.PhysicalRule<Context, ${match}>`],
      properties: constants({
        name: quote(rule.name),
        place: file.place(rule.module, rule.nameSpan),
        roots: rule.kind === "physical" ? JSON.stringify(rootsOf(rule.pattern)) : "undefined",
        conditions: `[${conditions.join(", ")}]`,
        requires: String(requires(rule)),
      }),
      methods: [
        method("implement", [MODEL, ["goal", "rt.Goal"], ["node", "rt.Node"]], "void", statements),
        method("cost", [MODEL, ["match", match]], "number", [`return m.${file.names.key(rule)}(match);`]),
        shapeMethod(rule, file),
      ],
    }),
  ];
}

/** An operator without a `require` runs first: its plan sets the limit for the inputs of those with one. */
export function requires(rule: Implementation): boolean {
  return rule.kind === "physical" && rule.properties.some(({ kind }) => kind === "require");
}

function bodyOf(rule: Implementation, file: OutputFile): RuleBody {
  const tests = rule.clauses.filter(({ kind }) => kind !== "let").map(expressionOfClause);
  const values =
    rule.kind === "physical"
      ? rule.properties.flatMap((clause) => ("value" in clause ? [clause.value] : []))
      : [];
  const frame = new Frame(
    file,
    [...tests, ...values],
    rule.clauses.filter((clause) => clause.kind === "let"),
  );
  for (const local of layoutOf(rule).stored) frame.use(local);
  const scope = frame.scope("self", "node", "goal", "match", "cost");
  return new RuleBody(scope, "return;", (rel, kind) => `${rel}.members(${kind})`);
}

const refusal = (position: number): string => `goal.refuse(this, ${position});`;

/** The tests that do not depend on what a goal wants. */
export function admit(rule: PhysicalDeclaration, body: RuleBody, refuse?: typeof refusal): void {
  const { scope } = body;
  const join = (scope.frame.join = matchedJoin(rule.pattern, "node"));
  body.matchRoot(rule.self, rule.pattern);
  body.clauses(rule.clauses, refuse);
  const reused = rule.properties.flatMap((clause) =>
    clause.kind === "require" && clause.existing && isAllKeys(clause.value, join, scope.frame.lets)
      ? [clause.input]
      : [],
  );
  for (const input of new Set(reused)) {
    if (input === join?.left || input === join?.right)
      body.unless(`!rt.mayReuseKeys(node, ${scope.codeOf(input)})`);
  }
}

function implementPhysical(rule: PhysicalDeclaration, file: OutputFile): string[] {
  const body = bodyOf(rule, file);
  const { scope } = body;
  const unmet = PROPERTIES.filter(
    (p) => !rule.properties.some(({ kind, property }) => kind !== "require" && property === p),
  );
  if (unmet.length > 0)
    body.unless(unmet.map((property) => `goal.wants${capitalized(property)}`).join(" || "));
  body.add("const self = goal.group;");
  admit(rule, body, refusal);

  // The cost comes first: most candidates lose on it, before any list of columns is built.
  const offer = new RuleBody(scope, "");
  const provisions = rule.properties.flatMap((clause) => {
    if (clause.kind !== "provide") return [];
    const property = capitalized(clause.property);
    offer.add(...declareLets(clause.value, scope, false));
    return [`(!goal.wants${property} || goal.accepts${property}(${emit(clause.value, scope)}))`];
  });
  const inner = scope.child();
  const lets = rule.properties.flatMap((clause) =>
    clause.kind === "require" ? declareLets(clause.value, inner) : [],
  );
  const asks = rule.inputs.map((input) => ask(rule, input, inner));
  body.add(...offer.finish(), ...offering(rule, body, provisions, lets, asks));
  return body.finish();
}

function ask(rule: PhysicalDeclaration, input: Local, scope: Scope): string {
  const fields = rule.properties.flatMap((clause) => {
    if (clause.kind === "provide" || clause.input !== input) return [];
    if (clause.kind === "keep") return [`${clause.property}: "keep"`];
    return [
      `${clause.property}: ${emit(clause.value, scope)}`,
      ...(clause.existing ? [`${clause.property}Exists: true`] : []),
    ];
  });
  return `goal.ask(${scope.codeOf(input)}${fields.length > 0 ? `, { ${fields.join(", ")} }` : ""})`;
}

function implementEnforcer(rule: EnforcerDeclaration, file: OutputFile): string[] {
  const body = bodyOf(rule, file);
  const { scope } = body;
  const other = rule.property === "order" ? "distribution" : "order";
  if (!rule.keepsOther) body.unless(`goal.wants${capitalized(other)}`);
  body.add("const self = goal.group;", `const ${scope.name(rule.wanted)} = goal.wanted.${rule.property};`);
  for (const local of [rule.self, rule.input]) scope.bind(local, "self");
  body.clauses(rule.clauses, refusal);
  body.add(
    ...offering(
      rule,
      body,
      [],
      [],
      [rule.keepsOther ? `goal.ask(self, { ${other}: "keep" })` : "goal.ask(self)"],
    ),
  );
  return body.finish();
}

export function newMatch(rule: Implementation, { scope, matched }: RuleBody): string {
  const nodes = matched.flatMap(({ rel, node }, i) => (i > 0 ? [rel, node] : [node]));
  const bound = [
    scope.frame.m,
    "self",
    ...nodes,
    ...layoutOf(rule).stored.map((local) => scope.codeOf(local)),
  ];
  return `new ${scope.file.value(rule, "match")}(${bound.join(", ")})`;
}

function offering(
  rule: Implementation,
  body: RuleBody,
  provisions: string[],
  lets: string[],
  asks: string[],
): string[] {
  return [
    `const match = ${newMatch(rule, body)};`,
    `const cost = m.${body.scope.file.names.key(rule)}(match);`,
    ...block(["goal.mayImprove(cost)", ...provisions].join(" && "), [
      ...lets,
      `goal.offer(this, match, cost, [${asks.join(", ")}]);`,
    ]),
  ];
}

function shapeMethod(rule: Implementation, file: OutputFile): Method {
  const scope = new Frame(file, []).scope("match");
  bindMatch(rule, "match", scope);
  const absorbed = layoutOf(rule).absorbed.map(({ rel, node }) => `[match.${rel}, match.${node}]`);
  const inputs = (rule.kind === "physical" ? rule.inputs : [rule.input]).map(
    (input) => `[${quote(input.name)}, ${scope.codeOf(input)}]`,
  );
  const fields = [`absorbed: [${absorbed.join(", ")}]`, `inputs: [${inputs.join(", ")}]`];
  if (rule.kind === "physical" && rule.build) fields.push(`build: ${scope.codeOf(rule.build)}`);
  if (rule.kind === "physical" && rule.hints.length > 0) {
    const hints = rule.hints.map(
      ({ target, name, input }) =>
        `{ target: ${quote(target)}, name: ${quote(name)}, input: ${scope.codeOf(input)} }`,
    );
    fields.push(`hints: [${hints.join(", ")}]`);
  }
  return method("shape", [["match", file.names.exported(rule, "match")]], "rt.Shape", [
    `return { ${fields.join(", ")} };`,
  ]);
}
