import type { Clause } from "../ir/declarations.js";
import type { Local, Pattern } from "../ir/expressions.js";
import { declareLets, emit } from "./expressions.js";
import { fieldPath } from "./file.js";
import { deciding } from "./operations.js";
import { declareBindings, isOperatorTest, negation, retests, testOf } from "./patterns.js";
import type { Scope } from "./scope.js";
import { quote } from "./text.js";
import { unbind } from "./walk.js";

/** An operator that a pattern matched. */
export interface MatchedNode {
  readonly rel: string;
  readonly node: string;
  readonly type: string;
  /** The names of its relation. */
  readonly locals: readonly Local[];
}

/** The body of a rule: a run of tests and loops, each of which gives up on the match at hand when it fails. */
export class RuleBody {
  private readonly statements: string[] = [];
  private loops = 0;
  readonly matched: MatchedNode[] = [];

  constructor(
    readonly scope: Scope,
    private readonly giveUp: string,
    /** The code that lists a group's members of a kind; `undefined` where a relation has but one node. */
    private readonly members?: (rel: string, kind: string) => string,
  ) {}

  add(...statements: string[]): void {
    this.statements.push(...statements);
  }

  /** Goes on only if `failure` is false. */
  unless(failure: string, before?: string): void {
    const leave = this.loops > 0 ? "continue;" : this.giveUp;
    this.add(before ? `if (${failure}) {\n${before}\n${leave}\n}` : `if (${failure}) ${leave}`);
  }

  private loop(variable: string, source: string): void {
    this.add(`for (const ${variable} of ${source}) {`);
    this.loops++;
  }

  /** Matches the rule's own subject: a scalar, or a relation with its member `node`. */
  matchRoot(self: Local, pattern: Pattern): void {
    retests([pattern], this.scope);
    this.scope.bind(self, "self");
    this.match(pattern, "self", "node", [self]);
  }

  private match(pattern: Pattern, subject: string, given?: string, aliases: readonly Local[] = []): void {
    const { scope } = this;
    const { locals, inner } = unbind(pattern);
    if (inner?.kind !== "operator") {
      const test = testOf(pattern, subject, scope, given);
      if (test.conditions.length > 0) this.unless(negation(test.conditions));
      // A join of the memo lists its conjuncts only if somebody reads them.
      const on = test.bindings.find(([local]) => local === scope.frame.join?.on);
      if (on) scope.bind(...on);
      return this.add(
        ...declareBindings({ ...test, bindings: test.bindings.filter((binding) => binding !== on) }, scope),
      );
    }
    const { operator } = inner;
    const rel = given ? subject : scope.names.take(locals[0]?.name ?? operator.name.toLowerCase());
    const node = given ?? scope.names.take(`${rel}Node`);
    if (!given) {
      this.add(`const ${rel} = ${subject};`);
      if (this.members)
        this.loop(node, this.members(rel, quote(operator.means ? "Extension" : operator.name)));
      else this.add(`const ${node} = ${rel}.node;`);
    }
    this.unless(negation([isOperatorTest(operator, node, scope)]));
    const named = [...aliases, ...locals];
    for (const local of named) {
      scope.bind(local, rel);
      scope.bindNode(local, node);
    }
    this.matched.push({ rel, node, type: scope.file.nodeType(operator), locals: named });
    // The cheap tests come before those that loop over a group.
    const nests = (field: Pattern): number => Number(unbind(field).inner?.kind === "operator");
    for (const field of inner.fields.toSorted((a, b) => nests(a.pattern) - nests(b.pattern))) {
      this.match(field.pattern, `${node}.${fieldPath(operator, field.name)}`);
    }
  }

  /** `refusal` gives a statement to run when the `when` at a position fails. */
  clauses(clauses: readonly Clause[], refusal?: (position: number) => string): void {
    const { scope } = this;
    let position = 0;
    for (const [i, clause] of clauses.entries()) {
      if (clause.kind === "when") {
        this.add(...declareLets(clause.condition, scope));
        const { condition } = clause;
        const test = deciding(condition.kind === "unary" ? condition.operand : condition, scope, emit);
        // Every operator is emitted in parentheses, so a leading `!` negates the whole.
        const failure =
          condition.kind === "unary" ? test : test.startsWith("!") ? test.slice(1) : `!(${test})`;
        this.unless(failure, refusal?.(position++));
      } else if (clause.kind === "for") {
        this.add(...declareLets(clause.source, scope));
        // An earlier `let` is computed once for the whole loop.
        for (const earlier of clauses.slice(0, i)) {
          if (earlier.kind !== "let" || scope.frame.usesOf(earlier.local) === 0) continue;
          const { local } = earlier;
          this.add(
            ...declareLets({ kind: "local", local, type: local.type, span: local.span }, scope, false),
          );
        }
        const source = emit(clause.source, scope);
        const typed =
          clause.source.kind === "list" ? `${source} as ${scope.file.type(clause.source.type)}` : source;
        this.loop(
          scope.name(clause.local),
          clause.source.type.kind === "list" ? typed : `rt.listOf(${source})`,
        );
      }
    }
  }

  /** The statements, with their loops closed. `afterLoops` follows if there were any. */
  finish(afterLoops?: string): string[] {
    const closing = Array<string>(this.loops).fill("}");
    return [...this.statements, ...closing, ...(this.loops > 0 && afterLoops ? [afterLoops] : [])];
  }
}

/** The kinds that a pattern's root may match; `undefined` for any. */
export function rootsOf(pattern: Pattern): readonly string[] | undefined {
  const { inner } = unbind(pattern);
  if (inner?.kind === "operator") return [inner.operator.means ? "Extension" : inner.operator.name];
  if (inner?.kind === "variant") return [inner.name];
  const alternatives = inner?.kind === "or" ? inner.alternatives.map(rootsOf) : [undefined];
  return alternatives.every((roots) => roots !== undefined) ? [...new Set(alternatives.flat())] : undefined;
}
