import { createTokenInstance, EOF, type IOrAlt } from "chevrotain";
import { ExpressionParser } from "./expression-parser.js";
import type { Block, Clause, Expression, Name } from "./syntax.js";
import { Name as NameToken, T } from "./tokens.js";

export type Unplaced<Union> = Union extends unknown ? Omit<Union, "span"> : never;

/** The grammar of blocks and their clauses. */
export abstract class ClauseParser extends ExpressionParser {
  /** The first token of the clause or declaration being parsed. */
  protected item = createTokenInstance(EOF, "", 0, 0, 0, 0, 0, 0);
  protected inBlock = false;
  /** The declaration being parsed has lost a clause. */
  protected damaged = false;

  protected readonly block = this.RULE("block", (): Block => {
    const open = this.CONSUME(T["{"]);
    const clauses: Clause[] = [];
    this.ACTION(() => {
      this.inBlock = true;
      while (!this.at(T["}"]) && !this.at(EOF) && !this.atDeclaration()) {
        this.item = this.LA(1);
        const clause = this.recover<Clause | undefined>(
          this.item,
          true,
          () => this.SUBRULE(this.clause),
          () => undefined,
        );
        if (clause) clauses.push(clause);
        else this.damaged = true;
      }
      if (this.at(T["}"])) this.SKIP_TOKEN();
      else this.report("`}`", this.LA(1));
    });
    return { kind: "block", clauses, span: this.from(open) };
  });

  private readonly clause = this.RULE("clause", (): Clause => {
    const first = this.LA(1);
    const assigns = this.at(T["="], 2) || (this.at(T["("], 2) && !this.at(T.to));
    const clause = this.OR({
      ERR_MSG: "a clause such as `let`, `when` or `name = value`",
      DEF: [
        {
          GATE: () => assigns,
          ALT: () => {
            const name = this.word();
            const parameters = this.OPTION(() => this.bracketed(1, "(", "a name", () => this.word()));
            return { kind: "assign", name, parameters, value: this.value("=") };
          },
        },
        {
          ALT: () => {
            this.CONSUME(T.match);
            return { kind: "match", pattern: this.SUBRULE(this.pattern) };
          },
        },
        { ALT: () => ({ kind: "let", name: this.named("let"), value: this.value("=") }) },
        { ALT: () => ({ kind: "for", name: this.named("for"), value: this.value("in") }) },
        { ALT: () => ({ kind: "when", value: this.value("when") }) },
        { ALT: () => ({ kind: "to", value: this.value("to") }) },
        { ALT: () => ({ kind: "return", value: this.value("return") }) },
        { ALT: () => ({ kind: "provide", property: this.named("provide"), value: this.value("=") }) },
        {
          ALT: () => {
            this.CONSUME(T.keep);
            const existing = this.OPTION5({
              GATE: () => this.LA(2).tokenType !== T.from,
              DEF: () => this.CONSUME5(T.existing),
            });
            return {
              kind: "keep",
              existing: existing !== undefined,
              property: this.word(),
              input: this.named("from"),
            };
          },
        },
        { ALT: () => ({ kind: "build", input: this.named("build") }) },
        {
          ALT: () => {
            this.CONSUME(T.repeat);
            const input = this.named("in");
            const lists = [{ name: this.named("collect"), value: this.value("=") }];
            this.MANY3(() => lists.push({ name: this.named(","), value: this.value("=") }));
            return { kind: "repeat", input, lists };
          },
        },
        {
          ALT: () => {
            this.CONSUME(T.require);
            const existing = this.OPTION2({
              GATE: () => !this.at(T["."], 2),
              DEF: () => this.CONSUME(T.existing),
            });
            const [input, property] = [this.word(), this.named(".")];
            return {
              kind: "require",
              existing: existing !== undefined,
              input,
              property,
              value: this.value("="),
            };
          },
        },
        {
          ALT: () => {
            const [target, name, input] = [this.named("hint"), this.word(), this.named("(")];
            this.CONSUME(T[")"]);
            return { kind: "hint", target, name, input };
          },
        },
      ] satisfies IOrAlt<Unplaced<Clause>>[],
    }) as Unplaced<Clause>;
    return { ...clause, span: this.from(first) };
  });

  /** A keyword or symbol, and the name after it. */
  protected named(spelling: keyof typeof T, type = NameToken): Name {
    this.CONSUME(T[spelling]);
    return this.word(type);
  }

  /** Like `after`, but an error in the expression spares its clause, so that the name which it binds stays known. */
  protected value(spelling: keyof typeof T): Expression {
    const keyword = this.CONSUME(T[spelling]);
    const instead = (): Expression => ({ kind: "error", span: this.from(keyword) });
    return this.recover(this.item, this.inBlock, () => this.SUBRULE(this.expression), instead);
  }
}
