import type { Clause } from "../ir/declarations.js";
import type { Expression, Local, Pattern } from "../ir/expressions.js";
import { declareLets, emit, prepare } from "./expressions.js";
import { fieldPath } from "./file.js";
import { deniesOrdering, negate, negation } from "./negation.js";
import { deciding } from "./operations.js";
import {
  conjunction,
  declareBindings,
  firstTestOf,
  isOperatorTest,
  retests,
  type Test,
  testOf,
} from "./patterns.js";
import type { Scope } from "./scope.js";
import { quote, uncapitalized } from "./text.js";
import { unbind } from "./walk.js";

export interface BodyOptions {
  /** The statement that gives up on the rule. Without one, each test opens a block, and the code goes on after it. */
  readonly giveUp?: string;
  /** The code that lists a group's expressions of a kind; absent where a relation has but one node. */
  readonly nodesOf?: (rel: string, kind: string) => string;
  /** The root's kind needs no test. */
  readonly knowsRoot?: boolean;
  /** The fields of the root that get no constant, with the code that reads each. */
  readonly inPlace?: ReadonlyMap<string, string>;
}

/** The body of a rule: a run of tests and loops, each of which gives up on the match at hand when it fails. */
export class RuleBody {
  private readonly statements: string[] = [];
  /** What closes each open block, the outermost first. */
  private readonly closers: string[] = [];
  private isInLoop = false;
  /** The condition of the block that the last statement opened, to which another can be added. */
  private opened: string | undefined = undefined;
  /** The code for each operator that the pattern matched. */
  readonly matched: { readonly rel: string; readonly node: string }[] = [];

  constructor(
    readonly scope: Scope,
    private readonly options: BodyOptions,
  ) {}

  add(...statements: string[]): void {
    if (statements.length > 0) this.opened = undefined;
    this.statements.push(...statements);
  }

  /** Goes on in a block of its own if `condition` holds. Otherwise it makes the call `refusal`. */
  when(condition: string, refusal?: string): void {
    const both = this.opened && !refusal ? `${this.opened} && ${condition}` : undefined;
    if (both) this.statements.pop();
    else this.closers.push(refusal ? `} else ${refusal};` : "}");
    this.add(`if (${both ?? condition}) {`);
    this.opened = refusal ? undefined : (both ?? condition);
  }

  private unless(failure: string, refusal?: string): void {
    if (!refusal) this.add(`if (${failure}) ${this.isInLoop ? "continue;" : this.options.giveUp}`);
    else if (this.isInLoop) this.add(`if (${failure}) {`, `${refusal};`, "continue;", "}");
    else this.add(`if (${failure}) return ${refusal};`);
  }

  private require(conditions: readonly string[]): void {
    if (conditions.length === 0) return;
    if (this.options.giveUp) this.unless(negation(conditions));
    else this.when(conjunction(conditions));
  }

  private loop(variable: string, source: string): void {
    this.add(`for (const ${variable} of ${source}) {`);
    this.closers.push("}");
    this.isInLoop = true;
  }

  /** Matches the rule's own subject: a scalar, or a relation with its expression `node`. */
  matchRoot(self: Local, pattern: Pattern): void {
    retests([pattern], this.scope);
    this.scope.frame.matches(pattern);
    this.scope.bind(self, "self");
    if (operatorIn(pattern)) this.matchOperator(pattern, "self", "node", [self]);
    else this.pass([testOf(pattern, "self", this.scope, "node")]);
  }

  private pass(tests: readonly Test[], first: readonly string[] = []): void {
    const { scope } = this;
    this.require([...first, ...tests.flatMap(({ conditions }) => conditions)]);
    for (const [local, code] of tests.flatMap(({ bindings }) => bindings)) {
      const inPlace = this.options.inPlace?.get(code);
      if (inPlace) scope.bind(local, inPlace);
      else this.add(...declareBindings({ conditions: [], bindings: [[local, code]] }, scope));
    }
  }

  private matchOperator(pattern: Pattern, rel: string, node: string, aliases: readonly Local[]): void {
    const { scope, options } = this;
    const { operator, fields } = operatorIn(pattern) as OperatorPattern;
    for (const local of [...aliases, ...unbind(pattern).locals]) {
      scope.bind(local, rel);
      scope.bindNode(local, node);
    }
    this.matched.push({ rel, node });
    const pathOf = (name: string): string => `${node}.${fieldPath(operator, name)}`;
    // The cheap tests come before those that loop over a group.
    this.pass(
      fields.flatMap((field) =>
        operatorIn(field.pattern) ? [] : firstTestOf(field.pattern, pathOf(field.name), scope),
      ),
      node === "node" && options.knowsRoot ? [] : [isOperatorTest(operator, node, scope)],
    );
    for (const field of fields) {
      const inner = operatorIn(field.pattern)?.operator;
      if (!inner) continue;
      const input = scope.names.take(unbind(field.pattern).locals[0]?.name ?? uncapitalized(inner.name));
      const inputNode = scope.names.take(`${input}Node`);
      this.add(`const ${input} = ${pathOf(field.name)};`);
      if (options.nodesOf)
        this.loop(inputNode, options.nodesOf(input, quote(inner.isDeclared ? "Extension" : inner.name)));
      else this.add(`const ${inputNode} = ${input}.node;`);
      this.matchOperator(field.pattern, input, inputNode, []);
    }
  }

  /** `refusal` gives a call to make when the `when` at a position fails. */
  clauses(clauses: readonly Clause[], refusal?: (position: number) => string): void {
    let position = 0;
    for (const [i, clause] of clauses.entries()) {
      if (clause.kind === "when") this.test(clause.condition, refusal?.(position++));
      else if (clause.kind === "for") this.choose(clause.local, clause.source, clauses.slice(0, i));
    }
  }

  private test(condition: Expression, refusal: string | undefined): void {
    const { scope } = this;
    this.add(...prepare(condition, scope));
    const failure = negate(condition, scope.frame);
    if (this.options.giveUp && !deniesOrdering(failure)) this.unless(deciding(failure, scope, emit), refusal);
    else this.when(deciding(condition, scope, emit), refusal);
  }

  private choose(local: Local, source: Expression, earlier: readonly Clause[]): void {
    const { scope } = this;
    this.add(...prepare(source, scope));
    if (
      source.type.kind === "optional" &&
      ["call", "metadata", "member", "listMethod"].includes(source.kind)
    ) {
      const code = emit(source, scope);
      const name = scope.name(local);
      this.add(`const ${name} = ${code};`);
      return this.require([`${name} !== undefined`]);
    }
    // An earlier `let` is computed once for the whole loop.
    for (const clause of earlier) {
      if (clause.kind !== "let" || scope.frame.usesOf(clause.local) === 0) continue;
      const { type, span } = clause.local;
      this.add(...declareLets({ kind: "local", local: clause.local, type, span }, scope, false));
    }
    const code = emit(source, scope);
    const list =
      source.kind === "list" || (source.kind === "if" && source.type.kind === "list")
        ? `(${code}) as ${scope.file.type(source.type)}`
        : code;
    this.loop(scope.name(local), source.type.kind === "list" ? list : `rt.listOf(${code})`);
  }

  /** The statements, with their blocks closed. `afterBlocks` follows if there were any. */
  finish(afterBlocks?: string): string[] {
    const end = this.closers.length > 0 && afterBlocks ? [afterBlocks] : [];
    return [...this.statements, ...this.closers.toReversed(), ...end];
  }
}

type OperatorPattern = Extract<Pattern, { readonly kind: "operator" }>;

function operatorIn(pattern: Pattern): OperatorPattern | undefined {
  const { inner } = unbind(pattern);
  return inner?.kind === "operator" ? inner : undefined;
}
