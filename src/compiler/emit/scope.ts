import type { MetadataDeclaration, Module } from "../ir/declarations.js";
import type { Expression, Let, Local } from "../ir/expressions.js";
import type { Type } from "../ir/types.js";
import type { OutputFile } from "./file.js";
import { Identifiers } from "./text.js";
import { localsIn } from "./walk.js";

/** The root `Join` of a physical's pattern, by the names that the pattern gives its parts. */
export interface MatchedJoin {
  readonly node: string;
  readonly on: Local | undefined;
  readonly left: Local | undefined;
  readonly right: Local | undefined;
}

/** What all the blocks of one generated function share. */
export class Frame {
  /** How the function reaches the model. */
  m = "m";
  /** The code for `base`, given its arguments. */
  base: (args: readonly string[]) => string = (args) => `base(${args.join(", ")})`;
  join: MatchedJoin | undefined = undefined;
  /** The variable that tells whether that join has equality keys, if there is one. */
  hasJoinKeys: string | undefined = undefined;
  /** Quicker code for a metadata of a local, given the plain call. */
  shortcut: (metadata: MetadataDeclaration, of: Local, call: string) => string = (_metadata, _of, call) =>
    call;
  /** The inputs of the physical whose `inputs` clause this is. */
  inputs: readonly Local[] = [];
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
    return this.tested.size === this.tested.add(key).size;
  }

  /** The function's outermost block. `reserved` are its fixed parameters. */
  scope(...reserved: string[]): Scope {
    const scope = new Scope(this, new Identifiers(this.file.names.topLevel(this.module)), undefined);
    for (const name of reserved) scope.names.take(name);
    return scope;
  }
}

/** One block: the code that stands for each local in sight. */
export class Scope {
  /** A function stands for a `let` that is written out where it is read. */
  private readonly values = new Map<Local, string | ((scope: Scope) => string)>();
  private readonly nodes = new Map<Local, string>();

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

  codeOf(local: Local, reader: Scope = this): string {
    const code = this.values.get(local);
    if (code !== undefined) return typeof code === "string" ? code : code(reader);
    if (!this.outer) throw new Error(`the local ${local.name} is read before it is bound`);
    return this.outer.codeOf(local, reader);
  }

  /** Records the member that a pattern matched for a relation: in the memo, it need not be the canonical one. */
  bindNode(local: Local, code: string): void {
    this.nodes.set(local, code);
  }

  nodeOf(local: Local): string | undefined {
    return this.nodes.get(local) ?? this.outer?.nodeOf(local);
  }
}
