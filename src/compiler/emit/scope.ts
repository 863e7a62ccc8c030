import type { Module } from "../ir/declarations.js";
import type { Expression, Let, Local, Pattern } from "../ir/expressions.js";
import { descendantsOf, subpatternsOf } from "../ir/tree.js";
import type { Type } from "../ir/types.js";
import type { OutputFile } from "./file.js";
import type { KeyReader } from "./key-meanings.js";
import { Identifiers } from "./text.js";
import { localsIn } from "./walk.js";

/** The `Join` at the root of a physical's pattern. */
export interface MatchedJoin {
  /** The code for its node, and for whether it has equality keys. */
  readonly node: string;
  readonly hasKeys: string;
  readonly keys: KeyReader;
}

/** What all the blocks of one generated function share. */
export class Frame {
  /** How the function reaches the model. */
  m = "m";
  /** And how it reaches what is wanted. */
  goal = "goal";
  /** The code for `base`, given its arguments. */
  base: (args: readonly string[]) => string = (args) => `base(${args.join(", ")})`;
  join: MatchedJoin | undefined = undefined;
  /** Quicker code for a metadata or a call, if there is any. */
  shortcut: ((e: Expression, scope: Scope) => string | undefined) | undefined = undefined;
  /** Its code stands inside that of another frame, whose tests may have narrowed any value. */
  isNested = false;
  /** TypeScript narrows a length that is compared with a number, and then refuses to compare it with another. */
  comparesSizes: boolean;
  /** The inputs of the physical whose `inputs` clause this is. */
  inputs: readonly Local[] = [];
  /** Where a cost stands for its first term, a number: the code for that of each input. */
  inputTerms: readonly string[] | undefined = undefined;
  readonly lets = new Map<Local, Expression>();
  /** The code of the optionals that were compared with `none`: TypeScript may know by now that they are absent. */
  readonly comparedWithNone = new Set<string>();
  private readonly uses = new Map<Local, number>();
  /** The types of which TypeScript may have narrowed a value by now. */
  private readonly tested = new Set<string>();

  /** `body` is every expression of the function, apart from the `lets`. */
  constructor(
    readonly file: OutputFile,
    body: readonly Expression[],
    lets: readonly Let[] = [],
    /** Where its expressions were written. */
    readonly module: Module = file.module as Module,
  ) {
    for (const { local, value } of lets) this.lets.set(local, value);
    for (const local of body.flatMap(localsIn)) this.use(local);
    this.comparesSizes = descendantsOf([...body, ...this.lets.values()]).some(comparesSize);
  }

  /** In a traced copy, the number of each expression. Its code then keeps to the source, and takes no shortcut. */
  get sites(): ReadonlyMap<Expression, number> | undefined {
    return this.file.module && this.file.layout.options.traced;
  }

  use(local: Local): void {
    const count = this.usesOf(local);
    this.uses.set(local, count + 1);
    const value = count === 0 ? this.lets.get(local) : undefined;
    if (value) for (const inner of localsIn(value)) this.use(inner);
  }

  usesOf(local: Local): number {
    return this.uses.get(local) ?? 0;
  }

  /**
   * Notes a test of a value of this type, and says whether there was an earlier one. TypeScript refuses a test
   * that an earlier one has settled, and the language does not, so the later must start from the declared type.
   */
  retests(type: Type): boolean {
    const key = this.file.type(type.kind === "optional" ? type.value : type);
    return this.tested.size === this.tested.add(key).size || this.isNested;
  }

  /** Notes the pattern of the rule that this is the body of. */
  matches(pattern: Pattern): void {
    this.comparesSizes ||= hasList(pattern);
  }

  /** The function's outermost block. `reserved` are its fixed parameters. */
  scope(...reserved: string[]): Scope {
    const scope = new Scope(this, new Identifiers(this.file.topLevel), undefined);
    for (const name of reserved) scope.names.take(name);
    return scope;
  }
}

function comparesSize(e: Expression): boolean {
  if (e.kind === "listMethod") return e.method === "size";
  return (e.kind === "is" ? [e.pattern] : e.kind === "case" ? e.arms.map(({ pattern }) => pattern) : []).some(
    hasList,
  );
}

function hasList(pattern: Pattern): boolean {
  return pattern.kind === "list" || subpatternsOf(pattern).some(hasList);
}

/** One block: the code that stands for each local in sight. */
export class Scope {
  /** A function stands for a `let` that is written out where it is read. */
  private readonly values = new Map<Local, string | ((scope: Scope) => string)>();
  private readonly nodes = new Map<Local, string>();
  /** The local functions that stand for `case`s inside expressions. */
  private readonly helpers = new Map<Expression, string>();

  constructor(
    readonly frame: Frame,
    readonly names: Identifiers,
    private readonly outer: Scope | undefined,
  ) {}

  get file(): OutputFile {
    return this.frame.file;
  }

  child(): Scope {
    return new Scope(this.frame, new Identifiers(this.names), this);
  }

  /** Gives a local a variable of its own. */
  name(local: Local): string {
    const name = this.names.take(local.name);
    this.values.set(local, name);
    return name;
  }

  bind(local: Local, code: string | ((scope: Scope) => string)): void {
    this.values.set(local, code);
  }

  knows(local: Local): boolean {
    return this.values.has(local) || (this.outer?.knows(local) ?? false);
  }

  /** The variable that holds a local's value, if there is one. */
  variableOf(local: Local): string | undefined {
    const code = this.values.get(local);
    if (code === undefined) return this.outer?.variableOf(local);
    return typeof code === "string" && !code.includes("(") ? code : undefined;
  }

  codeOf(local: Local, reader: Scope = this): string {
    const code = this.values.get(local);
    if (code !== undefined) return typeof code === "string" ? code : code(reader);
    if (!this.outer) throw new Error(`the local ${local.name} is read before it is bound`);
    return this.outer.codeOf(local, reader);
  }

  bindHelper(e: Expression, name: string): void {
    this.helpers.set(e, name);
  }

  helperOf(e: Expression): string | undefined {
    return this.helpers.get(e) ?? this.outer?.helperOf(e);
  }

  /** Records the expression that a pattern matched for a relation: in the memo, it need not be the canonical one. */
  bindNode(local: Local, code: string): void {
    this.nodes.set(local, code);
  }

  nodeOf(local: Local): string | undefined {
    return this.nodes.get(local) ?? this.outer?.nodeOf(local);
  }
}
