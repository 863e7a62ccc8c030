import type { Declaration, MetadataDeclaration } from "../ir/declarations.js";
import type { Expression } from "../ir/expressions.js";
import type { OutputFile } from "./file.js";
import { Identifiers, uncapitalized } from "./text.js";
import { usesBase } from "./walk.js";
import type { Wiring } from "./wiring.js";

/** One link of a chain of overrides. */
export interface Link {
  /** Its call, given the code for its `base` as a further argument, or nothing. */
  call(base: string): string;
  readonly body: readonly Expression[];
}

/** What the parts of a model's `planner.ts` share. */
export class PlannerFile {
  private readonly instances = new Map<Declaration, string>();
  private readonly names = new Identifiers();
  /** The place in `rt.Figures` of each number and Bool that a relation has just one of. */
  readonly slots: ReadonlyMap<MetadataDeclaration, number>;

  constructor(
    readonly file: OutputFile,
    readonly wiring: Wiring,
  ) {
    const figures = wiring
      .declared("metadata")
      .filter(
        ({ parameters, type }) => parameters.length === 0 && (type.kind === "number" || type.kind === "bool"),
      );
    this.slots = new Map(figures.map((metadata, slot) => [metadata, slot]));
    // The model's methods have locals of these names.
    for (const name of ["known", "value", "least"]) this.names.take(name);
  }

  /** The one instance of a declaration's class. A constant, so that the engine can inline calls to it. */
  instance(declaration: Declaration): string {
    let name = this.instances.get(declaration);
    if (!name) {
      const stem = this.names.take(uncapitalized(this.file.names.exported(declaration)));
      this.instances.set(declaration, (name = `$${stem}`));
    }
    return name;
  }

  instanceStatements(): string[] {
    return [...this.instances].map(
      ([declaration, name]) => `const ${name} = new ${this.file.value(declaration)}();`,
    );
  }

  /** The last link's call, with the earlier ones as its `base`, a function of `parameters`. */
  callChain(links: readonly Link[], parameters = ""): string {
    const last = links.at(-1);
    if (!last) return "rt.unreachable()";
    return last.call(
      last.body.some(usesBase)
        ? `, (${parameters}) => ${this.callChain(links.slice(0, -1), parameters)}`
        : "",
    );
  }
}
