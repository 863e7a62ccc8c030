import type { IOrAlt } from "chevrotain";
import { RecoveringParser } from "./recovering-parser.js";
import type { Argument, Arm, Expression, Labelled, Parameter, Pattern, Type } from "./syntax.js";
import {
  CLAUSE_WORDS,
  DECLARATION_WORDS,
  Infix,
  Name,
  PRECEDENCE,
  Quantity,
  T,
  Text,
  Word,
} from "./tokens.js";

const level = (operator: string): number => PRECEDENCE.get(operator) ?? 0;
const itemWords: ReadonlySet<string> = new Set([...CLAUSE_WORDS, ...DECLARATION_WORDS]);

/** The grammar of types, patterns and expressions. */
export abstract class ExpressionParser extends RecoveringParser {
  protected readonly type: () => Type = this.RULE("type", (): Type => {
    const first = this.LA(1);
    let left = this.nested(() => this.SUBRULE(this.typePower));
    this.MANY(() => {
      const operator = this.OR([
        { ALT: () => this.CONSUME(T["*"]) },
        { ALT: () => this.CONSUME(T["/"]) },
      ]).image;
      left = { kind: "product", operator, left, right: this.SUBRULE(this.typePower), span: this.from(first) };
    });
    const optional = this.OPTION(() => this.CONSUME(T["?"]));
    return optional ? { kind: "optional", inner: left, span: this.from(first) } : left;
  });

  private readonly typePower = this.RULE("typePower", (): Type => {
    const first = this.LA(1);
    const enclosed = (kind: "list" | "group", open: "[" | "(", close: "]" | ")"): Type => {
      this.CONSUME(T[open]);
      const inner = this.SUBRULE(this.type);
      this.CONSUME(T[close]);
      return { kind, inner, span: this.from(first) };
    };
    const left = this.OR<Type>({
      ERR_MSG: "a type",
      DEF: [
        { ALT: () => ({ kind: "named", name: this.word(), span: this.from(first) }) },
        { ALT: () => ({ kind: "number", ...this.word(Quantity) }) },
        { ALT: () => enclosed("list", "[", "]") },
        { ALT: () => enclosed("group", "(", ")") },
        {
          ALT: () => {
            const fields = this.bracketed(1, "{", "a field", () => this.SUBRULE(this.parameter));
            return { kind: "record", fields, span: this.from(first) };
          },
        },
      ],
    });
    const right = this.OPTION((): Type => {
      this.CONSUME(T["^"]);
      return { kind: "number", ...this.word(Quantity) };
    });
    return right ? { kind: "product", operator: "^", left, right, span: this.from(first) } : left;
  });

  protected readonly parameter = this.RULE("parameter", (): Parameter => {
    const first = this.LA(1);
    const name = this.word();
    this.CONSUME(T[":"]);
    return { name, type: this.SUBRULE(this.type), span: this.from(first) };
  });

  protected readonly pattern: () => Pattern = this.RULE("pattern", (): Pattern => {
    const first = this.LA(1);
    const head = this.nested(() => this.SUBRULE(this.simplePattern));
    const alternatives = [head];
    this.MANY(() => {
      this.CONSUME(T["|"]);
      alternatives.push(this.SUBRULE(this.simplePattern));
    });
    return alternatives.length > 1 ? { kind: "or", alternatives, span: this.from(first) } : head;
  });

  private readonly simplePattern = this.RULE("simplePattern", (): Pattern => {
    const first = this.LA(1);
    const constant = (value: Expression): Pattern => ({ kind: "constant", value, span: this.from(first) });
    return this.OR<Pattern>({
      ERR_MSG: "a pattern",
      DEF: [
        {
          GATE: () => /^[A-Z]/.test(first.image),
          ALT: () => {
            const name = this.word();
            const field = (): Labelled<Pattern> => this.labelled(2, () => this.SUBRULE(this.pattern));
            const fields = this.OPTION(() => this.bracketed(1, "(", "a pattern", field));
            return { kind: "constructor", name, fields, span: this.from(first) };
          },
        },
        {
          ALT: () => {
            const name = this.word();
            const pattern = this.OPTION3(() => {
              this.CONSUME(T["@"]);
              return this.SUBRULE(this.pattern);
            });
            return { kind: "bind", name, pattern, span: this.from(first) };
          },
        },
        { ALT: () => constant(this.SUBRULE(this.literal)) },
        {
          ALT: () => {
            this.CONSUME(T["-"]);
            const operand: Expression = { kind: "number", ...this.word(Quantity) };
            return constant({ kind: "unary", operator: "-", operand, span: this.from(first) });
          },
        },
        {
          ALT: () => {
            const elements = this.bracketed(4, "[", "a pattern", () => this.SUBRULE(this.pattern));
            return { kind: "list", elements, span: this.from(first) };
          },
        },
        {
          ALT: () => {
            this.CONSUME(T["("]);
            const inner = this.SUBRULE(this.pattern);
            this.CONSUME(T[")"]);
            return { kind: "group", inner, span: this.from(first) };
          },
        },
      ],
    });
  });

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

  private readonly literal = this.RULE("literal", (): Expression => {
    const words = (["true", "false", "none"] as const).map((kind): IOrAlt<Expression> => ({
      ALT: () => ({ kind, span: this.word(T[kind]).span }),
    }));
    return this.OR<Expression>([
      { ALT: () => ({ kind: "number", ...this.word(Quantity) }) },
      { ALT: () => ({ kind: "string", ...this.word(Text) }) },
      ...words,
    ]);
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

  private labelled<Value>(index: number, value: () => Value): Labelled<Value> {
    const first = this.LA(1);
    const label = this.option(index, {
      GATE: () => this.at(T[":"], 2),
      DEF: () => {
        const name = this.word();
        this.CONSUME(T[":"]);
        return name;
      },
    });
    return { label, value: value(), span: this.from(first) };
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
