import { EOF, type IOrAlt } from "chevrotain";
import { ClauseParser, type Unplaced } from "./clause-parser.js";
import type { BlockKind, Declaration, File, Form, Name, OperatorClause, Parameter, Type } from "./syntax.js";
import { DECLARATION_WORDS, lexer, T, Text, Word } from "./tokens.js";

/** How tall a declaration's tree may be: a chain of operators or calls adds a level with each link. */
const MAX_HEIGHT = 400;

/** The grammar of declarations. */
class Parser extends ClauseParser {
  constructor() {
    super();
    this.performSelfAnalysis();
  }

  parse(text: string): File {
    const { tokens, groups } = lexer.tokenize(text);
    this.begin(text, tokens);
    const declarations = this.file();
    const comments = (groups.comments ?? []).map(({ image, startOffset: start }) => ({
      text: image.trimEnd(),
      span: { start, end: start + image.length },
    }));
    return { declarations, comments, problems: this.problems };
  }

  private readonly file = this.RULE("file", (): Declaration[] => {
    const declarations: Declaration[] = [];
    // Not MANY, which would stop at the first token that starts no declaration.
    this.ACTION(() => {
      while (!this.at(EOF)) declarations.push(this.declarationOrBroken());
    });
    return declarations;
  });

  private declarationOrBroken(): Declaration {
    const first = (this.item = this.LA(1));
    this.inBlock = this.damaged = false;
    const isOverride = this.at(T.override);
    const broken = (): Form => {
      const words: string[] = [];
      for (let back = 0; this.LA(back).startOffset >= first.startOffset; back--) {
        if (this.at(Word, back)) words.push(this.LA(back).image);
      }
      return { kind: "broken", words };
    };
    let form = this.recover(first, false, () => this.SUBRULE(this.declaration), broken);
    const span = this.from(first);
    if (span.end - span.start > MAX_HEIGHT && isTallerThan(MAX_HEIGHT, form)) {
      this.problems.push({
        span: { start: span.start, end: span.start + first.image.length },
        message: `this declaration chains more than ${MAX_HEIGHT} operations`,
        help: "name its parts with `let`",
      });
      form = broken();
    }
    return { ...form, isOverride, damaged: this.damaged, span };
  }

  private readonly declaration = this.RULE("declaration", (): Form => {
    this.OPTION(() => this.CONSUME(T.override));
    const block = (kind: BlockKind, qualifier?: () => Name | undefined): IOrAlt<Form> => ({
      ALT: () => ({ kind, name: this.named(kind), qualifier: qualifier?.(), body: this.SUBRULE(this.block) }),
    });
    return this.OR<Form>({
      ERR_MSG: "a declaration such as `param`, `rewrite`, `physical` or `cost`",
      DEF: [
        { ALT: () => ({ kind: "import", path: this.named("import", Text) }) },
        { ALT: () => this.SUBRULE(this.param) },
        { ALT: () => this.SUBRULE(this.fn) },
        { ALT: () => this.SUBRULE(this.metadata) },
        { ALT: () => this.SUBRULE(this.statistic) },
        { ALT: () => this.SUBRULE(this.objective) },
        { ALT: () => this.SUBRULE(this.component) },
        { ALT: () => this.SUBRULE(this.property) },
        { ALT: () => ({ kind: "type", name: this.named("type"), type: this.annotation("=") }) },
        {
          ALT: () => ({
            kind: "reorder",
            name: this.named("reorder"),
            from: this.OPTION6(() => this.named("from")),
          }),
        },
        {
          ALT: () => {
            const name = this.named("enum");
            return { kind: "enum", name, members: this.bracketed(1, "{", "a name", () => this.word()) };
          },
        },
        {
          ALT: () => {
            const [name, parameters] = [this.named("logical"), this.SUBRULE(this.parameters)];
            const clauses: OperatorClause[] = [];
            this.MANY(() => clauses.push(this.SUBRULE(this.operatorClause)));
            return { kind: "logical", name, parameters, clauses };
          },
        },
        {
          ALT: () => {
            this.CONSUME(T.disable);
            const what = this.OPTION3(() => this.CONSUME(T.reorder)) ? "reorder" : undefined;
            const isOperator = this.OPTION2({
              // Otherwise it is the name of a rule.
              GATE: () => !this.at(EOF, 2) && !DECLARATION_WORDS.some((word) => this.at(T[word], 2)),
              DEF: () => this.CONSUME2(T.logical),
            });
            return { kind: "disable", what: isOperator ? "logical" : what, name: this.word() };
          },
        },
        block("rewrite", () => this.OPTION4(() => this.named("in"))),
        block("enforcer", () => this.named("for")),
        block("explore"),
        block("physical"),
        block("cost"),
        block("derive"),
        block("weighting"),
      ],
    });
  });

  private readonly operatorClause = this.RULE("operatorClause", (): OperatorClause => {
    const first = this.LA(1);
    const clause = this.OR<Unplaced<OperatorClause>>([
      { ALT: () => ({ kind: "means", value: this.value("means") }) },
      {
        ALT: () => ({
          kind: "adds",
          name: this.named("adds"),
          type: this.OPTION(() => this.named(":", Text)),
        }),
      },
      {
        ALT: () => {
          const target = this.named("sql");
          const texts: Name[] = [];
          this.AT_LEAST_ONE({ ERR_MSG: "the SQL, in quotes", DEF: () => texts.push(this.word(Text)) });
          return { kind: "sql", target, texts };
        },
      },
      {
        ALT: () => {
          const name = this.named("fact");
          const parameters = this.OPTION2(() => this.bracketed(1, "(", "a name", () => this.word()));
          return { kind: "fact", name, parameters, value: this.value("=") };
        },
      },
    ]);
    return { ...clause, span: this.from(first) };
  });

  private readonly param = this.RULE("param", (): Form => {
    const name = this.named("param");
    const type = this.OPTION(() => this.annotation());
    const value = this.value("=");
    const range = this.OPTION1(() => ({ low: this.after("in"), high: this.after("..") }));
    const settings: Extract<Form, { kind: "param" }>["settings"][number][] = [];
    this.MANY(() => {
      const engine = this.named("setting");
      settings.push({ engine, name: this.OPTION2(() => this.word(Text)) });
    });
    return { kind: "param", name, type, value, range, settings };
  });

  private readonly fn = this.RULE("fn", (): Form => {
    const isExtern = this.OPTION(() => this.CONSUME(T.extern)) !== undefined;
    const [name, parameters, type] = [this.named("fn"), this.SUBRULE(this.parameters), this.annotation()];
    const first = this.LA(1);
    const body = this.OR<Extract<Form, { kind: "fn" }>["body"]>({
      ERR_MSG: isExtern ? "`from`" : "`=` or `{`",
      DEF: [
        {
          GATE: () => isExtern,
          ALT: () => ({ kind: "extern", path: this.named("from", Text), span: this.from(first) }),
        },
        { GATE: () => !isExtern, ALT: () => this.value("=") },
        { GATE: () => !isExtern, ALT: () => this.SUBRULE(this.block) },
      ],
    });
    return { kind: "fn", name, parameters, type, body };
  });

  private readonly metadata = this.RULE("metadata", (): Form => {
    const name = this.named("metadata");
    const parameters = this.OPTION(() => this.SUBRULE(this.parameters)) ?? [];
    const type = this.annotation();
    const atLeast = this.OPTION1(() => this.after("atLeast"));
    return {
      kind: "metadata",
      name,
      parameters,
      type,
      atLeast,
      fallback: this.OPTION2(() => this.value("=")),
    };
  });

  private readonly statistic = this.RULE("statistic", (): Form => {
    const owner = this.named("statistic");
    this.CONSUME(T["."]);
    const [name, type] = [this.word(Word), this.annotation()];
    return { kind: "statistic", owner, name, type, fallback: this.OPTION(() => this.value("=")) };
  });

  private readonly component = this.RULE("component", (): Form => {
    const [name, type] = [this.named("component"), this.annotation()];
    const parts = this.OPTION2(() => this.bracketed(1, "{", "a name", () => this.word())) ?? [];
    return { kind: "component", name, type, parts };
  });

  private readonly property = this.RULE("property", (): Form => {
    const [name, type, value] = [this.named("property"), this.annotation(), this.value("=")];
    const satisfies = this.OPTION(() => {
      this.CONSUME(T.satisfies);
      const [have, want] = [this.named("("), this.named(",")];
      this.CONSUME(T[")"]);
      return { have, want, value: this.value("=>") };
    });
    return { kind: "property", name, type, value, satisfies };
  });

  private readonly objective = this.RULE("objective", (): Form =>
    this.OR<Form>([
      {
        ALT: () => {
          const terms = [this.value("minimize")];
          this.MANY(() => terms.push(this.value("then")));
          return { kind: "minimize", terms, tolerance: this.OPTION(() => this.value("tolerance")) };
        },
      },
      {
        ALT: () => {
          this.CONSUME(T.prefer);
          const [a, b] = [this.named("("), this.named(",")];
          this.CONSUME(T[")"]);
          return { kind: "prefer", a, b, value: this.value("=") };
        },
      },
    ]),
  );

  private readonly parameters = this.RULE("parameters", (): Parameter[] =>
    this.bracketed(1, "(", "a name", () => this.SUBRULE(this.parameter)),
  );

  private annotation(sign: ":" | "=" = ":"): Type {
    this.CONSUME(T[sign]);
    return this.SUBRULE(this.type);
  }
}

/** A list adds no level. */
function isTallerThan(limit: number, node: unknown): boolean {
  if (Array.isArray(node)) return node.some((item) => isTallerThan(limit, item));
  if (limit < 0 || typeof node !== "object" || !node) return limit < 0;
  return Object.values(node).some((child) => isTallerThan(limit - 1, child));
}

let parser: Parser | undefined;

/** Parses a `.cost` file. It never throws: what it cannot read is in `problems`, and the rest is in the tree. */
export function parse(text: string): File {
  return (parser ??= new Parser()).parse(text);
}
