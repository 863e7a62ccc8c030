import type { Scope as Visibility } from "ts-morph";
import type { Clause } from "../ir/declarations.js";
import type { Expression, Local, Pattern } from "../ir/expressions.js";
import { descendantsOf, subpatternsOf } from "../ir/tree.js";
import { emit, prepare, returning } from "./expressions.js";
import type { OutputFile, Statement } from "./file.js";
import { keysOf, matchedJoin } from "./join-keys.js";
import type { KeyReader } from "./key-meanings.js";
import type { Implementation } from "./names.js";
import { Frame, type Scope } from "./scope.js";
import { exportedClass, GOAL, MODEL, type Parameter } from "./structures.js";
import { capitalized, property, variablesIn } from "./text.js";
import { readsWanted, unbind } from "./walk.js";

// A physical's match carries its bound names to its costs, which other files may declare or override.

/** An operator that the pattern absorbs, by its properties in the match. */
export interface Absorbed {
  readonly rel: string;
  readonly node: string;
  readonly pattern: Extract<Pattern, { readonly kind: "operator" }>;
  readonly locals: readonly Local[];
}

export interface MatchLayout {
  /** In the order in which `RuleBody` matches them. */
  readonly absorbed: readonly Absorbed[];
  /** The other names that the pattern and the `for` clauses bind. */
  readonly stored: readonly Local[];
  /** The `let`s, and a root join's `on`: computed when they are read. */
  readonly computed: readonly Local[];
}

/** The property for a name. It depends on the name alone, so that an overriding physical fits the same costs. */
export function matchKey(local: Local): string {
  const word = local.name.replace(/[^\p{ID_Continue}]/gu, "");
  const isTaken =
    /^(m|goal|chain|node|constructor|__proto__|.*Node|absorbed\d+|known[A-Z].*)$/.test(word) ||
    word !== local.name;
  return isTaken ? `${word}$${word === local.name ? "" : local.span.start}` : word;
}

export function layoutOf(rule: Implementation): MatchLayout {
  const lets = rule.clauses.flatMap((clause) => (clause.kind === "let" ? [clause.local] : []));
  const loops = rule.clauses.flatMap((clause) => (clause.kind === "for" ? [clause.local] : []));
  if (rule.kind === "enforcer")
    return { absorbed: [], stored: [rule.input, rule.wanted, ...loops], computed: lets };
  const absorbed: Absorbed[] = [];
  const bound = new Set<Local>();
  const collect = (pattern: Pattern): void => {
    if (pattern.kind === "bind") bound.add(pattern.local);
    subpatternsOf(pattern).forEach(collect);
  };
  const visit = (pattern: Pattern): void => {
    const { locals, inner } = unbind(pattern);
    if (inner?.kind !== "operator") return collect(pattern);
    const isRoot = absorbed.length === 0;
    const rel = isRoot ? "self" : locals[0] ? matchKey(locals[0]) : `absorbed${absorbed.length}`;
    absorbed.push({
      rel,
      node: isRoot ? "node" : `${rel}Node`,
      pattern: inner,
      locals: isRoot ? [rule.self, ...locals] : locals,
    });
    for (const field of inner.fields) visit(field.pattern);
  };
  visit(rule.pattern);
  const on = matchedJoin(rule.pattern)?.on;
  if (rule.repeat) {
    const { below, lists } = rule.repeat;
    return { absorbed, stored: [below, ...lists.map(({ local }) => local), ...loops], computed: lets };
  }
  return {
    absorbed,
    stored: [...bound, ...loops].filter((local) => local !== on),
    computed: on ? [on, ...lets] : lets,
  };
}

/** Makes every name of a match readable. `fieldOf` gives the code for a property that is stored in it. */
export function bindMatch(
  rule: Implementation,
  holder: string,
  scope: Scope,
  keys: KeyReader | undefined,
  fieldOf = (key: string): string => `${holder}.${key}`,
): void {
  const { absorbed, stored, computed } = layoutOf(rule);
  scope.bind(rule.self, fieldOf("self"));
  for (const local of stored) scope.bind(local, fieldOf(matchKey(local)));
  for (const local of computed) scope.bind(local, `${holder}.${matchKey(local)}`);
  for (const { rel, node, locals } of absorbed) {
    for (const local of locals) {
      scope.bind(local, fieldOf(rel));
      scope.bindNode(local, `${holder}.${node}`);
    }
  }
  scope.frame.join = keys && { node: `${holder}.node`, hasKeys: `rt.hasJoinKeys(${holder}.node)`, keys };
}

/**
 * Lets a function read a match by its bare names. Given the function's code, the result has its parameter, and the
 * statements that take that apart if the parameter itself cannot.
 */
export function matchReader(
  rule: Implementation,
  scope: Scope,
  lets: readonly Clause[],
): (code: readonly string[]) => readonly [parameter: string, statements: string[]] {
  const { absorbed, stored } = layoutOf(rule);
  const fields = ["self", ...absorbed.slice(1).map(({ rel }) => rel), ...stored.map(matchKey)];
  const names = new Map(fields.map((key) => [key, scope.names.take(key)]));
  bindMatch(rule, "match", scope, keysOf(rule, lets), (key) => names.get(key) as string);
  return (code) => {
    const words = variablesIn(code);
    const read = [...names].filter(([, name]) => words.has(name)).map(([key, name]) => property(key, name));
    const pattern = `{ ${read.join(", ")} }`;
    if (read.length === 0) return ["match", []];
    return words.has("match") ? ["match", [`const ${pattern} = match;`]] : [pattern, []];
  };
}

/** What a match holds before `self`, with their types: only a `let` needs the model, or what is wanted. */
export function heldBy(rule: Implementation): Parameter[] {
  const lets = rule.clauses.filter((clause) => clause.kind === "let");
  return [
    ...(lets.length > 0 ? [MODEL] : []),
    ...(lets.some(({ value }) => readsWanted(value)) ? [GOAL] : []),
    ...(rule.kind === "physical" && rule.repeat ? [["chain", "rt.Chain"] as const] : []),
  ];
}

/** The `let`s that a match computes only once. A traced copy must show its workings each time. */
function rememberedLets(rule: Implementation, file: OutputFile): Local[] {
  if (file.layout.options.traced) return [];
  const keys = keysOf(rule, rule.clauses);
  const isWork = (part: Expression): boolean =>
    part.kind === "call" || part.kind === "lambda" || (part.kind === "metadata" && part.arguments.length > 0);
  return rule.clauses.flatMap((clause) =>
    clause.kind === "let" && !keys?.isJoinKeys(clause.value) && descendantsOf([clause.value]).some(isWork)
      ? clause.local
      : [],
  );
}

/** The last arguments for a match: the values of those `let`s, where the rule has computed them already. */
export function knownLets(rule: Implementation, scope: Scope): string[] {
  const known = rememberedLets(rule, scope.file).map((local) => scope.variableOf(local));
  return known.slice(0, known.findLastIndex(Boolean) + 1).map((code) => code ?? "undefined");
}

export function matchClass(rule: Implementation, file: OutputFile): Statement {
  const { absorbed, stored, computed } = layoutOf(rule);
  const values = new Map(
    rule.clauses.flatMap((clause) => (clause.kind === "let" ? [[clause.local, clause.value] as const] : [])),
  );
  const fields = [
    ...heldBy(rule),
    ["self", "rt.Rel"],
    ...absorbed.flatMap(({ rel, node, pattern }, i) => [
      ...(i > 0 ? [[rel, "rt.Rel"]] : []),
      [node, file.nodeType(pattern.operator)],
    ]),
    ...stored.map((local) => [matchKey(local), file.type(local.type)]),
  ] as [string, string][];
  const scopeFor = (local: Local): Scope => {
    const value = values.get(local);
    const scope = new Frame(file, value ? [value] : []).scope();
    scope.frame.m = "this.m";
    scope.frame.goal = "this.goal";
    bindMatch(rule, "this", scope, keysOf(rule, rule.clauses));
    return scope;
  };
  // A name such as `class` may be a property, but not a parameter.
  const parameters = new Frame(file, []).scope().names;
  const named = fields.map(([key, type]) => ({
    key,
    type,
    name: key === "m" || key === "goal" ? key : parameters.take(key),
  }));
  const remembered = new Map(
    rememberedLets(rule, file).map((local) => [local, `known${capitalized(matchKey(local))}`]),
  );
  const renamed = named.filter(({ key, name }) => key !== name);
  return exportedClass(
    file.names.exported(rule, "match"),
    [`The names that one match of ${rule.name} binds.`],
    {
      implements: ["rt.Match"],
      properties: renamed.map(({ key, type }) => ({ name: key, type, isReadonly: true })),
      ctors: [
        {
          parameters: [
            ...named.map(({ key, name, type }) => ({ name, type, isReadonly: key === name })),
            ...[...remembered].map(([{ type }, name]) => ({
              name,
              scope: "private" as Visibility,
              type: file.type(type),
              hasQuestionToken: true,
            })),
          ],
          statements: renamed.map(({ key, name }) => `this.${key} = ${name};`),
        },
      ],
      getAccessors: computed.map((local) => {
        const value = values.get(local);
        const [scope, field] = [scopeFor(local), remembered.get(local)];
        const statements = !value
          ? ["return this.node.on;"]
          : field
            ? [...prepare(value, scope), `return (this.${field} ??= ${emit(value, scope)});`]
            : returning(value, scope);
        return { name: matchKey(local), returnType: file.type(local.type), statements };
      }),
    },
  );
}
