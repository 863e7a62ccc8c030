import type * as syntax from "../../../grammar/syntax.js";
import type { Diagnostic } from "../diagnostics.js";
import type { AliasDeclaration, Declaration, Module, ParamDeclaration, Span } from "../ir/declarations.js";
import type { Expression, Local } from "../ir/expressions.js";
import type { Type } from "../ir/types.js";
import { keywordOf, Names, type Namespace, type Namespaces } from "../resolve/names.js";
import { listed, nearest } from "../../runtime/suggest.js";
import { Builtins } from "./builtins.js";
import type { Hole, Reference, Symbol } from "./symbols.js";
import { ERROR } from "./types.js";

export type Details = Pick<Diagnostic, "label" | "help" | "notes">;

/** A declaration while it is being filled in. */
export type Draft<Value> = { -readonly [Key in keyof Value]: Value[Key] };

/** What is checked at its first use, since its type is known only then. */
type Lazy = ParamDeclaration | AliasDeclaration;

/** Past this many errors in a file, finding suggestions would only slow the rest down. */
const MAX_HOLES = 200;
const MAX_SETTLING = 50;

const FOREIGN_TYPES: readonly (readonly [RegExp, string])[] = [
  [/^(Int|Integer|Float|Double|Rows)$/i, "Number"],
  [/^Boolean$/i, "Bool"],
  [/^Relation$/i, "Rel"],
];

/** The checking of one file: what is in sight, and what has been found. */
export class Context {
  readonly diagnostics: Diagnostic[] = [];
  readonly references: Reference[] = [];
  readonly holes: Hole[] = [];
  /** What the file imports, directly or not, in rising precedence. */
  readonly imported: readonly Context[];
  /** Names that a broken declaration may have declared. Their absence is no further error. */
  readonly excused = new Set<string>();
  /** What misspelt names probably meant. */
  readonly guessed = new Set<string>();
  /** What the file's `disable`s name. */
  readonly disabled = new Set<Declaration | "reorder">();
  /** The physicals and enforcers that the file gives a cost. */
  readonly priced = new Set<Declaration>();
  /** Names that the file binds, and should use. */
  readonly bindings: Local[] = [];
  readonly unsettled = new Map<Lazy, () => void>();
  /** An import failed, so any name at all may be missing for that reason. */
  blind = false;
  /** The declaration being checked lost a clause to a syntax error. */
  damaged = false;
  readonly byKind = new Map<Declaration["kind"], Declaration[]>();
  private readonly settling: Lazy[] = [];
  private ownNames: Names | undefined = undefined;
  private namesOfImports: Names | undefined = undefined;
  private ownBuiltins: Builtins | undefined = undefined;

  constructor(
    readonly module: Module,
    readonly imports: readonly Context[],
  ) {
    this.imported = [...new Set(imports.flatMap((context) => [...context.imported, context]))];
  }

  get names(): Names {
    return (this.ownNames ??= new Names([...this.imported, this].map(({ module }) => module)));
  }

  get importedNames(): Names {
    return (this.namesOfImports ??= new Names(this.imported.map(({ module }) => module)));
  }

  get builtins(): Builtins {
    return this.imported[0]?.builtins ?? (this.ownBuiltins ??= new Builtins(this.names));
  }

  /** The declarations of this kind in the imported files, in rising precedence. */
  importedOf<Kind extends Declaration["kind"]>(kind: Kind): syntax.Of<Declaration, Kind>[] {
    return this.imported.flatMap((context) => context.ownOf(kind));
  }

  ownOf<Kind extends Declaration["kind"]>(kind: Kind): readonly syntax.Of<Declaration, Kind>[] {
    return (this.byKind.get(kind) ?? []) as syntax.Of<Declaration, Kind>[];
  }

  add(declaration: Declaration): void {
    const others = this.byKind.get(declaration.kind);
    if (others) others.push(declaration);
    else this.byKind.set(declaration.kind, [declaration]);
    (this.module.declarations as Declaration[]).push(declaration);
  }

  /** Reports an error, and gives the expression that stands for the mistake. */
  error(span: Span, message: string, details: Details = {}): Expression {
    this.report("error", span, message, details);
    return failed(span);
  }

  warn(span: Span, message: string, details: Details = {}): void {
    this.report("warning", span, message, details);
  }

  private report(severity: Diagnostic["severity"], span: Span, message: string, details: Details): void {
    const { path, text: source } = this.module;
    this.diagnostics.push({ severity, path, source, span, message, ...details });
  }

  refer(name: syntax.Node, symbol: Symbol, declares = false): void {
    this.references.push({ span: name.span, symbol, declares });
  }

  /** Reports a name that is none of the candidates. `help` is preferred to a guess. */
  unknown(
    name: syntax.Name,
    message: string,
    candidates: () => readonly Symbol[],
    help?: string,
  ): Expression {
    const found = this.holes.length < MAX_HOLES ? candidates() : [];
    this.holes.push({ span: name.span, candidates: found });
    if (this.damaged || this.isExcused(name.text)) return failed(name.span);
    const names = [...new Set(found.map((candidate) => candidate.name))];
    const guess = nearest(
      name.text,
      names.filter((each) => each !== name.text),
    );
    if (guess !== undefined) this.guessed.add(guess);
    const choices = names.length > 0 && names.length <= 8 ? `expected ${listed(names, "or")}` : undefined;
    return this.error(name.span, message, { help: help ?? (guess ? `did you mean \`${guess}\`?` : choices) });
  }

  isExcused(name: string): boolean {
    return [this, ...this.imported].some((context) => context.blind || context.excused.has(name));
  }

  /** The declaration of one of these kinds that a name refers to. `what` names them in the error. */
  resolve<Space extends Namespace, Kind extends Namespaces[Space]["kind"]>(
    name: syntax.Name,
    namespace: Space,
    kinds: readonly Kind[],
    what: string,
    help?: string,
  ): syntax.Of<Namespaces[Space], Kind> | undefined {
    const wanted = ({ kind }: Namespaces[Space]): boolean => (kinds as readonly string[]).includes(kind);
    const found = this.names.find(namespace, name.text);
    if (found && wanted(found)) {
      this.refer(name, found);
      return found as syntax.Of<Namespaces[Space], Kind>;
    }
    this.unknown(
      name,
      `there is no ${what} named \`${name.text}\``,
      () => this.names.all(namespace).filter(wanted),
      help,
    );
    return undefined;
  }

  /** The one of a few fixed words that a name is. */
  choose<Choice extends Symbol>(
    name: syntax.Name,
    what: string,
    choices: readonly Choice[],
  ): Choice["name"] | undefined {
    const found = choices.find((choice) => choice.name === name.text);
    if (found) this.refer(name, found);
    else this.unknown(name, `\`${name.text}\` is not ${what}`, () => choices);
    return found?.name;
  }

  typeNamed(name: syntax.Name): Type {
    const declaration = this.names.find("type", name.text);
    if (declaration?.kind === "alias" && !this.settle(declaration, name.span)) return ERROR;
    const type: Type | undefined =
      declaration?.kind === "enum"
        ? { kind: "enum", declaration }
        : (declaration?.type ?? this.builtins.types.get(name.text));
    if (type) {
      this.refer(name, declaration ?? { kind: "type", name: name.text, type });
      return type;
    }
    const candidates = (): Symbol[] => [
      ...[...this.builtins.types].map(([text, known]): Symbol => ({ kind: "type", name: text, type: known })),
      ...this.names.all("type"),
    ];
    const isOperator = this.names.find("value", name.text)?.kind === "operator";
    const usual = isOperator ? "Rel" : FOREIGN_TYPES.find(([pattern]) => pattern.test(name.text))?.[1];
    const help = usual && `did you mean \`${usual}\`?`;
    this.unknown(name, `there is no type named \`${name.text}\``, candidates, help);
    return ERROR;
  }

  /** Checks it now, unless that is done. False if that leads back to it. */
  settle(lazy: Lazy, use: Span): boolean {
    const cycle = this.settling.indexOf(lazy);
    if (cycle >= 0) {
      const names = [...this.settling.slice(cycle), lazy].map(({ name }) => name);
      this.error(use, `the ${keywordOf(lazy)} \`${lazy.name}\` depends on itself: ${names.join(" → ")}`);
      return false;
    }
    const define = this.unsettled.get(lazy);
    if (!define) return true;
    if (this.settling.length >= MAX_SETTLING) {
      const help = "declare each before those that read it";
      this.error(use, `more than ${MAX_SETTLING} declarations in a row read one that is declared later`, {
        help,
      });
      return false;
    }
    this.unsettled.delete(lazy);
    this.settling.push(lazy);
    define();
    this.settling.pop();
    return true;
  }

  textOf({ span }: syntax.Node): string {
    return this.module.text.slice(span.start, span.end).replace(/\s+/g, " ");
  }
}

export function failed(span: Span): Expression {
  return { kind: "error", type: ERROR, span };
}
