import { type ImportDeclarationStructure, type StatementStructures, StructureKind } from "ts-morph";
import type { Declaration, Module, OperatorDeclaration, Span } from "../ir/declarations.js";
import type { Type } from "../ir/types.js";
import type { Layout } from "./layout.js";
import type { Names } from "./names.js";
import { commentText, Identifiers, propertyKey, quote, uncapitalized } from "./text.js";

export type Statement = StatementStructures | string;

/** One TypeScript file in the making: what it imports, and how it spells types and places. */
export class OutputFile {
  private readonly aliases = new Map<string, { readonly alias: string; isValue: boolean }>();
  private readonly aliasNames = new Identifiers();
  usesPlaces = false;

  constructor(
    readonly path: string,
    /** `undefined` for a planner. */
    readonly module: Module | undefined,
    readonly names: Names,
    readonly layout: Layout,
  ) {}

  private importAs(specifier: string, isValue: boolean): string {
    let entry = this.aliases.get(specifier);
    if (!entry) {
      const words = specifier
        .replace(/(\.cost)?\.[cm]?js$/, "")
        .split("/")
        .filter((part) => !/^(\.+|costc|std)$/.test(part));
      const wish = words
        .slice(-2)
        .join("-")
        .replace(/[^A-Za-z0-9]+(.?)/g, (_, next: string) => next.toUpperCase());
      this.aliases.set(
        specifier,
        (entry = { alias: `${this.aliasNames.take(uncapitalized(wish))}Module`, isValue }),
      );
    }
    entry.isValue ||= isValue;
    return entry.alias;
  }

  /** A name that a module exports, as this file must spell it. */
  from(module: Module, name: string, isValue: boolean): string {
    return module === this.module
      ? name
      : `${this.importAs(this.layout.specifier(module, this.path), isValue)}.${name}`;
  }

  value(declaration: Declaration, role?: string): string {
    return this.from(declaration.module, this.names.exported(declaration, role), true);
  }

  typeName(declaration: Declaration, role?: string): string {
    return this.from(declaration.module, this.names.exported(declaration, role), false);
  }

  extern(path: string, name: string): string {
    return `${this.importAs(this.layout.externSpecifier(path, this.path), true)}.${name}`;
  }

  imports(usesRuntime: boolean): ImportDeclarationStructure[] {
    const runtime = usesRuntime ? [["costc/runtime", { alias: "rt", isValue: true }] as const] : [];
    const all = [...runtime, ...this.aliases];
    return all.map(([moduleSpecifier, { alias, isValue }]) => ({
      kind: StructureKind.ImportDeclaration,
      moduleSpecifier,
      namespaceImport: alias,
      isTypeOnly: !isValue,
    }));
  }

  type(type: Type): string {
    switch (type.kind) {
      case "number":
      case "string":
      case "never":
        return type.kind;
      case "bool":
        return "boolean";
      case "list":
        return `readonly (${this.type(type.element)})[]`;
      case "optional":
        return `${this.type(type.value)} | undefined`;
      case "record":
        return type.name
          ? `rt.${type.name}`
          : `{ ${type.fields.map((field) => `readonly ${propertyKey(field.name)}: ${this.type(field.type)}`).join("; ")} }`;
      case "enum":
        return isBuiltIn(type.declaration) ? `rt.${type.declaration.name}` : this.typeName(type.declaration);
      case "rel":
        return "rt.Rel";
      case "opaque":
        return type.name === "Cost" ? "rt.CostVector" : `rt.${type.name}`;
      case "error":
        throw new Error("a model with errors cannot be emitted");
    }
  }

  nodeType(operator: OperatorDeclaration): string {
    if (operator.means) return `rt.Extension<${this.typeName(operator)}>`;
    return operator.fields.some(({ type }) => type.kind === "rel")
      ? `rt.${operator.name}<rt.Rel>`
      : `rt.${operator.name}`;
  }

  /** An `rt.Place`. */
  place(module: Module, span: Span): string {
    const { file, line, column } = this.layout.locate(module, span);
    if (module !== this.module) return `{ file: ${quote(file)}, line: ${line}, column: ${column} }`;
    this.usesPlaces = true;
    return `at(${line}, ${column})`;
  }

  /** A declaration's doc comment, and the line that it comes from. */
  docs({ module, span, doc }: Pick<Declaration, "module" | "span" | "doc">): string[] {
    const { file, line } = this.layout.locate(module, span);
    return [commentText(doc ? `${doc}\n\nFrom ${file}:${line}.` : `From ${file}:${line}.`)];
  }
}

/** Declared in `std/operators`, and defined by the runtime. */
export function isBuiltIn(declaration: Declaration): boolean {
  return declaration.module.id === "std/operators";
}

/** The path from a node to one of its operator's fields. */
export function fieldPath(operator: OperatorDeclaration, name: string): string {
  return operator.means ? `fields.${propertyKey(name)}` : name === "kind" ? "joinKind" : name;
}
