import { PatternParser } from "./pattern-parser.js";
import { MAX_NESTING } from "./recovering-parser.js";
import type { Argument, Arm, Clause, Expression } from "./syntax.js";
import { CLAUSE_WORDS, DECLARATION_WORDS, Infix, Name, PRECEDENCE, T, Word } from "./tokens.js";

const level = (operator: string): number => PRECEDENCE.get(operator) ?? 0;
const itemWords: ReadonlySet<string> = new Set([...CLAUSE_WORDS, ...DECLARATION_WORDS]);

/** The grammar of expressions. */
export abstract class ExpressionParser extends PatternParser {
  /** An expression whose operators bind at least as tightly as `loosest`. */
  protected readonly expression: (loosest?: number) => Expression = this.RULE("expression", (loosest = 0) => {
    const first = this.LA(1);
    return this.nested(() => {
      let left = this.SUBRULE(this.operand);
      this.MANY({
        GATE: () => level(this.LA(1).image) >= loosest,
        DEF: () => {
          const operator = this.word(Infix);
          const tighter = level(operator.text) + (operator.text === "^" ? 0 : 1);
          if (operator.text === "is") {
            left = { kind: "is", subject: left, pattern: this.SUBRULE(this.pattern), span: this.from(first) };
          } else {
            const right = this.SUBRULE(this.expression, { ARGS: [tighter] });
            left = { kind: "binary", operator, left, right, span: this.from(first) };
          }
        },
      });
      return left;
    });
  });

  private readonly operand = this.RULE("operand", (): Expression => {
    const first = this.LA(1);
    const prefix = (operator: "-" | "not", loosest: number): Expression => {
      this.CONSUME(T[operator]);
      const operand = this.SUBRULE(this.expression, { ARGS: [loosest] });
      return { kind: "unary", operator, operand, span: this.from(first) };
    };
    return this.OR<Expression>({
      ERR_MSG: "an expression",
      DEF: [
        { GATE: () => !this.atNextItem(), ALT: () => this.SUBRULE(this.postfix) },
        { ALT: () => prefix("-", level("^")) },
        { ALT: () => prefix("not", level("not")) },
        {
          ALT: () => {
            const [condition, whenTrue, whenFalse] = [
              this.after("if"),
              this.after("then"),
              this.after("else"),
            ];
            return { kind: "if", condition, whenTrue, whenFalse, span: this.from(first) };
          },
        },
      ],
    });
  });

  private readonly postfix = this.RULE("postfix", (): Expression => {
    const first = this.LA(1);
    let target = this.SUBRULE(this.primary);
    const member = (dot: "." | "?."): Expression => {
      this.CONSUME(T[dot]);
      this.ACTION(() => this.atNextItem() && this.fail("a name"));
      return {
        kind: "member",
        target,
        optional: dot === "?.",
        name: this.word(Word),
        span: this.from(first),
      };
    };
    this.MANY(() => {
      target = this.OR<Expression>([
        { ALT: () => member(".") },
        { ALT: () => member("?.") },
        {
          ALT: () => {
            const values = this.bracketed(1, "(", "an argument", () => this.SUBRULE(this.argument));
            return { kind: "call", callee: target, arguments: values, span: this.from(first) };
          },
        },
        {
          ALT: () => {
            this.CONSUME(T.with);
            return { kind: "with", target, fields: this.SUBRULE(this.fields), span: this.from(first) };
          },
        },
      ]);
    });
    return target;
  });

  private readonly primary = this.RULE("primary", (): Expression => {
    const first = this.LA(1);
    return this.OR<Expression>([
      { ALT: () => ({ kind: "name", name: this.word(), span: this.from(first) }) },
      { ALT: () => this.SUBRULE(this.literal) },
      { GATE: () => this.at(T.let, 2), ALT: () => this.SUBRULE(this.lets) },
      { ALT: () => ({ kind: "record", fields: this.SUBRULE(this.fields), span: this.from(first) }) },
      {
        ALT: () => {
          const inner = this.after("(");
          this.CONSUME(T[")"]);
          return { kind: "group", inner, span: this.from(first) };
        },
      },
      {
        ALT: () => {
          const elements = this.bracketed(1, "[", "an expression", () => this.SUBRULE(this.expression));
          return { kind: "list", elements, span: this.from(first) };
        },
      },
      {
        ALT: () => {
          const subject = this.after("case");
          const arms = this.bracketed(2, "{", "a pattern", () => this.SUBRULE(this.arm));
          return { kind: "case", subject, arms, span: this.from(first) };
        },
      },
    ]);
  });

  private readonly lets = this.RULE("lets", (): Expression => {
    const open = this.CONSUME(T["{"]);
    const clauses: Clause[] = [];
    this.AT_LEAST_ONE(() => {
      const first = this.CONSUME(T.let);
      this.ACTION(() => clauses.length < MAX_NESTING || this.fail("`return` after this many names"));
      clauses.push({ kind: "let", name: this.word(), value: this.after("="), span: this.from(first) });
    });
    const last = this.LA(1);
    clauses.push({ kind: "return", value: this.after("return"), span: this.from(last) });
    this.CONSUME(T["}"]);
    return { kind: "block", clauses, span: this.from(open) };
  });

  private readonly arm = this.RULE("arm", (): Arm => {
    const first = this.LA(1);
    const pattern = this.SUBRULE(this.pattern);
    const guard = this.OPTION(() => this.after("if"));
    return { pattern, guard, body: this.after("=>"), span: this.from(first) };
  });

  private readonly fields = this.RULE("fields", (): Argument[] =>
    this.bracketed(1, "{", "a field", () => this.labelled(2, () => this.SUBRULE(this.expression))),
  );

  private readonly argument = this.RULE("argument", (): Argument =>
    this.labelled(1, () =>
      this.OR<Expression>({
        ERR_MSG: "an expression",
        DEF: [
          { GATE: () => this.atLambda(), ALT: () => this.SUBRULE(this.lambda) },
          { ALT: () => this.SUBRULE(this.expression) },
        ],
      }),
    ),
  );

  private readonly lambda = this.RULE("lambda", (): Expression => {
    const first = this.LA(1);
    const parameters = this.OR([
      { ALT: () => [this.word()] },
      { ALT: () => this.bracketed(1, "(", "a name", () => this.word()) },
    ]);
    return { kind: "lambda", parameters, body: this.after("=>"), span: this.from(first) };
  });

  /** A keyword or symbol, and the expression after it. */
  protected after(spelling: keyof typeof T): Expression {
    this.CONSUME(T[spelling]);
    return this.SUBRULE(this.expression);
  }

  private atLambda(): boolean {
    if (!this.at(T["("])) return this.at(T["=>"], 2);
    let ahead = 2;
    while (this.at(Name, ahead) || this.at(T[","], ahead)) ahead++;
    return this.at(T[")"], ahead) && this.at(T["=>"], ahead + 1);
  }

  /** Whether the line before was left unfinished: this one starts like a clause or a declaration. */
  private atNextItem(): boolean {
    if (!this.startsLine() || this.startsLine(2)) return false;
    if (this.at(T["="], 2)) return this.LA(0).image !== "atLeast" && !this.at(T["."], 0);
    const starts =
      itemWords.has(this.LA(1).image) || ["let", "when", "for", "return"].includes(this.LA(1).image);
    return starts && this.at(Name, 2) && !this.at(T.in, 2);
  }
}
