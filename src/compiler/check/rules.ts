import type * as syntax from "../../../grammar/syntax.js";
import type { Clause, Phase, RuleDeclaration } from "../ir/declarations.js";
import type { Local, Pattern } from "../ir/expressions.js";
import { unbound } from "../ir/tree.js";
import type { Type } from "../ir/types.js";
import { type Context, type Draft, failed } from "./context.js";
import {
  checkLet,
  clausesOf,
  findOverridden,
  type Header,
  named,
  type Pending,
  type Syntax,
  theClause,
} from "./declaring.js";
import { expectType } from "./expect.js";
import { openScope } from "./expressions.js";
import { PatternChecker } from "./patterns.js";
import type { Scope } from "./scope.js";
import { word } from "./symbols.js";
import { aType, BOOL, ERROR, hasError, REL, relOf, SCALAR } from "./types.js";

const PHASES = [
  word("Unnest", "in Unnest", "The first phase: it turns subqueries into joins."),
  word("Simplify", "in Simplify", "The second phase, and the default."),
  word("Prune", "in Prune", "The last phase: it drops what nothing above reads."),
];

export function declareRule(
  context: Context,
  node: Syntax<"rewrite">,
  kind: "rewrite" | "explore",
  header: Header,
): Pending {
  const overrides = findOverridden(context, node, kind);
  const phase = (node.qualifier && context.choose(node.qualifier, "a phase", PHASES)) as Phase | undefined;
  const declaration: Draft<RuleDeclaration> = {
    kind,
    ...named(header, node.name),
    overrides,
    phase: phase ?? "Simplify",
    self: { name: "self", type: ERROR, span: node.name.span },
    pattern: { kind: "any", type: ERROR, span: node.span },
    clauses: [],
    to: failed(node.span),
  };
  const define = (): void => {
    const scope = openScope(context, { base: node.isOverride ? "a rule is replaced whole" : undefined });
    const clauses = clausesOf(context, node.body, kind === "rewrite" ? "a rewrite" : "an explore rule", [
      "match",
      "let",
      "when",
      "for",
      "to",
    ]);
    const match = theClause(context, node.name, clauses, "match");
    const subject = match ? subjectOf(context, match.pattern) : ERROR;
    if (match && subject === SCALAR && kind === "explore") {
      context.error(match.pattern.span, "an explore rule matches an operator", {
        help: "only a `rewrite` can match a scalar",
      });
    }
    Object.assign(declaration, checkMatch(scope, node.name, match, subject, "expected"));
    declaration.clauses = clauses.flatMap((clause) => checkClause(scope, clause) ?? []);
    const to = theClause(context, node.name, clauses, "to");
    if (to)
      declaration.to = expectType(
        scope,
        to.value,
        hasError(declaration.self.type) ? ERROR : subject,
        "the result of this rule",
      );
  };
  return { declaration, define };
}

/** Binds `self` and the names of the pattern. */
export function checkMatch(
  scope: Scope,
  owner: syntax.Name,
  match: syntax.Of<syntax.Clause, "match"> | undefined,
  subject: Type,
  use: "expected" | "optional",
): { readonly self: Local; readonly pattern: Pattern } {
  const self: Draft<Local> = scope.add({ name: "self", type: subject, span: owner.span });
  const pattern: Pattern = match
    ? new PatternChecker(scope, use).check(match.pattern, subject)
    : { kind: "any", type: ERROR, span: owner.span };
  const root = unbound(pattern);
  const [first, ...others] = root.kind === "or" ? root.alternatives.map(unbound) : [root];
  const isOne =
    first?.kind === "operator" &&
    others.every((other) => other.kind === "operator" && other.operator === first.operator);
  self.type = isOne ? relOf(first.operator) : root.type;
  return { self, pattern };
}

/** A `let`, `when` or `for`, whose name it binds. */
export function checkClause(scope: Scope, clause: syntax.Clause): Clause | undefined {
  if (clause.kind === "let") return checkLet(scope, clause);
  if (clause.kind === "when")
    return { kind: "when", condition: expectType(scope, clause.value, BOOL, "the condition of `when`") };
  if (clause.kind !== "for") return undefined;
  const source = scope.infer(clause.value);
  const { type } = source;
  const element = type.kind === "list" ? type.element : type.kind === "optional" ? type.value : ERROR;
  if (element === ERROR && !hasError(type)) {
    scope.context.error(source.span, `\`for\` needs a list or an optional, but this is ${aType(type)}`, {
      help: "did you mean `let`?",
    });
  }
  return { kind: "for", local: scope.declare(clause.name, element), source };
}

/** A rule matches relations, unless its pattern starts with a scalar's constructor. */
function subjectOf(context: Context, pattern: syntax.Pattern | undefined): Type {
  switch (pattern?.kind) {
    case "bind":
      return subjectOf(context, pattern.pattern);
    case "group":
      return subjectOf(context, pattern.inner);
    case "or":
      return subjectOf(context, pattern.alternatives[0]);
    case "constructor": {
      const isOperator = context.names.find("value", pattern.name.text)?.kind === "operator";
      return !isOperator && context.builtins.constructors.get(pattern.name.text)?.type === SCALAR
        ? SCALAR
        : REL;
    }
    default:
      return REL;
  }
}
