import { mentions } from "../check/types.js";
import type { EnforcerDeclaration, PhysicalDeclaration, PropertyClause, Repeat } from "../ir/declarations.js";
import type { Expression } from "../ir/expressions.js";
import { expressionOfClause, inputsOf, isBinaryJoin } from "../ir/tree.js";
import { bindingsCode, bindingsOf, bindingsType } from "./bindings.js";
import { emit, functionBody, prepare } from "./expressions.js";
import type { OutputFile, Statement } from "./file.js";
import { keysOf } from "./join-keys.js";
import {
  type Absorbed,
  bindMatch,
  heldBy,
  knownLets,
  layoutOf,
  matchClass,
  matchKey,
} from "./match-class.js";
import { RuleBody } from "./matching.js";
import { joinKindsOf, rootsOf } from "./outline.js";
import type { Implementation } from "./names.js";
import { Frame } from "./scope.js";
import {
  arrowCode,
  constants,
  exportedClass,
  exportedType,
  GOAL,
  type Method,
  method,
  MODEL,
  type Parameter,
} from "./structures.js";
import { listCode, property, propertyKey, quote, sourceText } from "./text.js";

/** A `physical` or an `enforcer`: the class of its matches, the type of its bindings, and its rule. */
export function implementationStatements(rule: Implementation, file: OutputFile): Statement[] {
  const match = file.names.exported(rule, "match");
  const conditions = rule.clauses.flatMap((clause) => {
    if (clause.kind !== "when") return [];
    const { span } = clause.condition;
    return `{ text: ${quote(sourceText(rule.module.text, span))}, place: ${file.place(rule.module, span)} }`;
  });
  const isPhysical = rule.kind === "physical";
  const properties = constants({
    name: quote(rule.name),
    place: file.place(rule.module, rule.nameSpan),
    roots: isPhysical ? JSON.stringify(rootsOf(rule.pattern)) : undefined,
    enforces: isPhysical ? undefined : file.property(rule.property),
    inputs: listCode(inputsOf(rule).map(({ name }) => quote(name))),
    isBinaryJoin: isPhysical && isBinaryJoin(rule) ? "true" : undefined,
    joinKinds: isPhysical && isBinaryJoin(rule) ? JSON.stringify(joinKindsOf(rule)) : undefined,
    conditions: conditions.length > 0 ? listCode(conditions) : undefined,
  });
  const clauses = rule.properties.map((clause) => clauseCode(rule, clause, file));
  const type = `rt.PropertyClause<Context, ${match}>[]`;
  if (clauses.length > 0)
    properties.push({ name: "properties", isReadonly: true, type, initializer: listCode(clauses) });
  const bindings = bindingsOf(rule);
  const docs = [`What a plan tells of one ${rule.name}.`];
  const repeat = isPhysical ? rule.repeat : undefined;
  const values = repeat?.lists.map(({ local, value }) => ({ name: local.name, type: value.type }));
  return [
    ...(values
      ? [
          exportedType(
            file.names.exported(rule, "link"),
            [`What ${rule.name} collects of each link.`],
            file.fieldsType(values),
          ),
        ]
      : []),
    matchClass(rule, file),
    ...(bindings.length > 0
      ? [exportedType(file.names.exported(rule, "bindings"), docs, bindingsType(bindings, file))]
      : []),
    exportedClass(file.names.exported(rule), file.docs(rule), {
      implements: [
        isPhysical
          ? `rt.${repeat ? "ChainRule" : "PhysicalRule"}<Context, ${match}>`
          : `rt.Enforcer<Context, ${match}, ${file.type(rule.wanted.type)}>`,
      ],
      properties,
      methods: isPhysical
        ? [
            ...(repeat ? chainMethods(rule, repeat, file) : [matchPhysical(rule, file)]),
            ...aritiesMethod(rule, file),
            ...physicalDetails(rule, file),
          ]
        : [matchEnforcer(rule, file), ...enforcerDetails(rule, file)],
    }),
  ];
}

function clauseCode(rule: Implementation, clause: PropertyClause, file: OutputFile): string {
  const property = file.property(clause.property);
  if (clause.kind === "keep")
    return `rt.keeps(${property}, ${quote(clause.input.name)}${clause.existing ? ", true" : ""})`;
  const value = formulaOf(rule, clause, file);
  if (clause.kind === "provide") return `rt.provides(${property}, ${value})`;
  return `rt.${clause.existing ? "requiresExisting" : "requires"}(${quote(clause.input.name)}, ${property}, ${value})`;
}

function formulaOf(
  rule: Implementation,
  { property: of, value }: Exclude<PropertyClause, { kind: "keep" }>,
  file: OutputFile,
): string {
  const scope = new Frame(file, [value]).scope("match");
  bindMatch(rule, "match", scope, keysOf(rule, rule.clauses));
  // Without its type, an enum's member would pass for any string.
  const isVague = typeof of !== "string" && mentions(of.type, ({ kind }) => kind === "enum");
  return arrowCode(
    ["m", "match", "goal"],
    functionBody(value, scope),
    isVague ? file.type(of.type) : undefined,
  );
}

/** The frame of a rule's `when` and `for` clauses. */
export function frameOf(rule: Implementation, file: OutputFile, results: readonly Expression[] = []): Frame {
  const tests = rule.clauses.filter(({ kind }) => kind !== "let").map(expressionOfClause);
  const lets = rule.clauses.filter((clause) => clause.kind === "let");
  const frame = new Frame(file, [...tests, ...results], lets, rule.module);
  for (const local of results.length > 0 ? [] : layoutOf(rule).stored) frame.use(local);
  return frame;
}

/** `results` is what it computes in place of a match. */
function bodyOf(
  rule: Implementation,
  file: OutputFile,
  giveUp = "return;",
  results?: readonly Expression[],
): RuleBody {
  const frame = frameOf(rule, file, results);
  const keys = keysOf(rule, rule.clauses);
  frame.join = keys && { node: "node", hasKeys: "rt.hasJoinKeys(node)", keys };
  return new RuleBody(frame.scope("self", "node", "matches"), {
    giveUp,
    nodesOf: (rel, kind) => `${rel}.nodesOf(${kind})`,
    // A join of the memo lists its conjuncts only if somebody reads them.
    inPlace: new Map(keys ? [["node.on", "node.on"]] : []),
  });
}

function matchPhysical(rule: PhysicalDeclaration, file: OutputFile): Method {
  const body = bodyOf(rule, file);
  body.matchRoot(rule.self, rule.pattern);
  return matchMethod(rule, body, ["node", "rt.Node"]);
}

/** `link` has the clauses above the `repeat`, and `match` those below it. */
function chainMethods(rule: PhysicalDeclaration, repeat: Repeat, file: OutputFile): Method[] {
  const { clauses, below, input, lists } = repeat;
  const [{ pattern }] = layoutOf(rule).absorbed as [Absorbed];
  const types = `<${file.nodeType(pattern.operator)}, ${file.names.exported(rule, "link")}>`;

  const single = { ...rule, repeat: undefined, clauses };
  const link = bodyOf(
    single,
    file,
    "return undefined;",
    lists.map(({ value }) => value),
  );
  link.scope.frame.use(below);
  link.matchRoot(rule.self, rule.pattern);
  link.clauses(clauses);
  const { scope } = link;
  link.add(...lists.flatMap(({ value }) => prepare(value, scope)));
  const values = lists.map(({ local, value }) => property(propertyKey(local.name), emit(value, scope)));
  const inputs = [property("below", scope.codeOf(below)), property("input", scope.codeOf(input))];
  link.add(`return { self, node, ${inputs.join(", ")}, values: { ${values.join(", ")} } };`);

  const body = bodyOf(rule, file);
  body.scope.names.take("chain");
  body.scope.bind(rule.self, "self");
  body.scope.bindNode(rule.self, "chain.node");
  body.matched.push({ rel: "self", node: "chain.node" });
  body.add(
    `const ${body.scope.name(below)} = chain.base;`,
    ...lists.map(
      ({ local }) => `const ${body.scope.name(local)} = chain.collect(${quote(propertyKey(local.name))});`,
    ),
  );
  return [
    method(
      "link",
      [MODEL, ["self", "rt.Rel"], ["node", "rt.Node"]],
      `rt.Link${types} | undefined`,
      link.finish("return undefined;"),
    ),
    matchMethod(rule, body, ["chain", `rt.Chain${types}`]),
  ];
}

function aritiesMethod(rule: PhysicalDeclaration, file: OutputFile): Method[] {
  if (rule.inputs.every(({ type }) => type.kind !== "list")) return [];
  const arities = rule.inputs.map((input) =>
    input.type.kind === "list" ? `match.${matchKey(input)}.length` : "1",
  );
  return [
    method("arities", [["match", file.names.exported(rule, "match")]], "readonly number[]", [
      `return ${listCode(arities)};`,
    ]),
  ];
}

function matchEnforcer(rule: EnforcerDeclaration, file: OutputFile): Method {
  const body = bodyOf(rule, file);
  for (const local of [rule.self, rule.input]) body.scope.bind(local, "self");
  return matchMethod(rule, body, [body.scope.name(rule.wanted), file.type(rule.wanted.type)]);
}

function matchMethod(rule: Implementation, body: RuleBody, subject: Parameter): Method {
  const { scope } = body;
  body.clauses(rule.clauses, (position) => `matches.refuse(${position})`);
  body.add(
    `matches.add(${newMatch(rule, body)}, ${listCode(inputsOf(rule).map((input) => `${input.type.kind === "list" ? "..." : ""}${scope.codeOf(input)}`))});`,
  );
  const matches = `rt.Matches<${scope.file.names.exported(rule, "match")}>`;
  return method(
    "match",
    [MODEL, ["self", "rt.Rel"], subject, ["matches", matches], GOAL],
    "void",
    body.finish(),
  );
}

export function newMatch(rule: Implementation, { scope, matched }: RuleBody): string {
  const nodes = matched.flatMap(({ rel, node }, i) => (i > 0 ? [rel, node] : [node]));
  const stored = layoutOf(rule).stored.map((local) => scope.codeOf(local));
  const bound = [
    ...heldBy(rule).map(([name]) => name),
    "self",
    ...nodes,
    ...stored,
    ...knownLets(rule, scope),
  ];
  return `new ${scope.file.value(rule, "match")}(${bound.join(", ")})`;
}

function enforcerDetails(rule: EnforcerDeclaration, file: OutputFile): Method[] {
  const hints = rule.hints.map(({ target, name }) => `{ target: ${quote(target)}, name: ${quote(name)} }`);
  return detailsMethod(rule, file, hints.length > 0 ? [`hints: ${listCode(hints)}`] : []);
}

function physicalDetails(rule: PhysicalDeclaration, file: OutputFile): Method[] {
  const scope = new Frame(file, []).scope("match");
  bindMatch(rule, "match", scope, undefined);
  const absorbed = layoutOf(rule)
    .absorbed.slice(1)
    .map(({ rel, node }) => `[match.${rel}, match.${node}]`);
  const hints = rule.hints.map(
    ({ target, name, input }) =>
      `{ target: ${quote(target)}, name: ${quote(name)}, input: ${scope.codeOf(input)} }`,
  );
  return detailsMethod(rule, file, [
    ...(absorbed.length > 0 ? [`absorbed: ${listCode(absorbed)}`] : []),
    ...(rule.build ? [`build: ${scope.codeOf(rule.build)}`] : []),
    ...(hints.length > 0 ? [`hints: ${listCode(hints)}`] : []),
  ]);
}

/** `others` are the fields of its details besides the bindings. */
function detailsMethod(rule: Implementation, file: OutputFile, others: readonly string[]): Method[] {
  const bindings = bindingsOf(rule);
  const fields = [...others];
  if (bindings.length > 0)
    fields.push(`bindings: ${bindingsCode(bindings)} satisfies ${file.names.exported(rule, "bindings")}`);
  if (fields.length === 0) return [];
  return [
    method("details", [["match", file.names.exported(rule, "match")]], "rt.Details", [
      `return { ${fields.join(", ")} };`,
    ]),
  ];
}
