import type { ImportDeclarationStructure, StatementStructures, StructureKind } from "ts-morph";
import { unitOf } from "../../runtime/units.js";
import { mentions, sameType } from "../check/types.js";
import type {
  AliasDeclaration,
  Declaration,
  Module,
  OperatorDeclaration,
  Property,
  Span,
} from "../ir/declarations.js";
import type { Field, Type } from "../ir/types.js";
import type { Layout } from "./layout.js";
import type { Names } from "./names.js";
import { commentText, Identifiers, propertyKey, quote, uncapitalized } from "./text.js";

/** ts-morph's tags, which the type checker holds to its own. Importing them would load the TypeScript compiler. */
export const Kind: {
  readonly [
    Name in "Class" | "Function" | "ImportDeclaration" | "Interface" | "TypeAlias" | "VariableStatement"
  ]: (typeof StructureKind)[Name];
} = { Class: 2, Function: 13, ImportDeclaration: 16, Interface: 19, TypeAlias: 38, VariableStatement: 41 };

export type Statement = Extract<StatementStructures, { kind: (typeof Kind)[keyof typeof Kind] }> | string;

interface NamedRecord {
  readonly type: Type;
  /** `undefined` for one of the runtime's. */
  readonly alias: Declaration | undefined;
}

const LONGEST_COMMENT = 100;

/** One TypeScript file in the making: what it imports, and how it spells types and places. */
export class OutputFile {
  private readonly aliases = new Map<string, { readonly alias: string; isValue: boolean }>();
  private readonly aliasNames = new Identifiers();
  /** Functions that its code calls, by their own code. */
  private readonly helpers = new Map<string, string>();
  private knownRecords: readonly NamedRecord[] | undefined = undefined;
  /** Locals must not shadow these. */
  readonly topLevel: Identifiers;
  usesPlaces = false;

  constructor(
    readonly path: string,
    /** `undefined` for a planner. */
    readonly module: Module | undefined,
    readonly names: Names,
    readonly layout: Layout,
  ) {
    this.topLevel = module ? names.topLevel(module) : new Identifiers();
  }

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

  property(property: Property): string {
    return typeof property === "string" ? `rt.${property}` : this.value(property);
  }

  typeName(declaration: Declaration, role?: string): string {
    return this.from(declaration.module, this.names.exported(declaration, role), false);
  }

  extern(path: string, name: string): string {
    return `${this.importAs(this.layout.externSpecifier(path, this.path), true)}.${name}`;
  }

  /** Those that `code` names: an expression may be spelled, and then left out. */
  imports(code: string): ImportDeclarationStructure[] {
    const all = [["costc/runtime", { alias: "rt", isValue: true }] as const, ...this.aliases].filter(
      ([, { alias }]) => new RegExp(`(\\\\n|\\W)${alias}\\.`).test(code),
    );
    return all.map(([moduleSpecifier, { alias, isValue }]) => ({
      kind: Kind.ImportDeclaration,
      moduleSpecifier,
      namespaceImport: alias,
      isTypeOnly: !isValue,
    }));
  }

  /** The name of a function with this signature and body, which the file gets once. */
  helper(wish: string, signature: string, body: string): string {
    const key = `${signature} {\n${body}\n}`;
    let name = this.helpers.get(key);
    if (!name) this.helpers.set(key, (name = this.topLevel.takeUnused(wish)));
    return name;
  }

  helperStatements(): string[] {
    return [...this.helpers].map(([code, name]) => `\nfunction ${name}${code}`);
  }

  /** `rel` is what a relation in it becomes. */
  type(type: Type, rel = "rt.Rel"): string {
    switch (type.kind) {
      case "number":
      case "string":
      case "never":
        return type.kind;
      case "bool":
        return "boolean";
      case "list":
        return `readonly (${this.type(type.element, rel)})[]`;
      case "optional":
        return `${this.type(type.value, rel)} | undefined`;
      case "record":
        return (
          (rel === "rt.Rel" || !holdsRel(type) ? this.recordName(type) : undefined) ??
          this.fieldsType(type.fields, rel)
        );
      case "enum":
        return isBuiltIn(type.declaration) ? `rt.${type.declaration.name}` : this.typeName(type.declaration);
      case "rel":
        return rel;
      case "opaque":
        return `rt.${type.name}`;
      case "error":
        throw new Error("a model with errors cannot be emitted");
    }
  }

  fieldsType(fields: readonly Field[], rel?: string): string {
    return `{ ${fields.map(({ name, type }) => `readonly ${propertyKey(name)}: ${this.type(type, rel)}`).join("; ")} }`;
  }

  /** Records with the same fields are one type, so one without a name takes that of any in sight. */
  private recordName(type: Extract<Type, { readonly kind: "record" }>): string | undefined {
    if (type.name) return `rt.${type.name}`;
    this.knownRecords ??= this.module ? recordsInSight(this.module) : [];
    const named = this.knownRecords.find((record) => sameType(record.type, type));
    return named && (named.alias ? this.typeName(named.alias) : this.type(named.type));
  }

  nodeType(operator: OperatorDeclaration): string {
    if (operator.isDeclared) return `rt.Extension<${this.typeName(operator)}>`;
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
    const parts = [...(doc ? [doc] : []), `From ${file}:${line}.`];
    const isShort = parts.join(" ").length <= LONGEST_COMMENT && !doc?.includes("\n");
    return [commentText(parts.join(isShort ? " " : "\n"))];
  }
}

/** A module and all that it imports, directly or not. */
export function modulesInSight(module: Module): ReadonlySet<Module> {
  const all = new Set([module]);
  for (const each of all) for (const imported of each.imports) all.add(imported);
  return all;
}

/** The records that operators are made of, and those that a `type` names. */
function recordsInSight(module: Module): NamedRecord[] {
  return [...modulesInSight(module)].flatMap(({ declarations }) =>
    declarations.flatMap((declaration): NamedRecord[] => {
      if (declaration.kind === "alias")
        return isRecordAlias(declaration) ? [{ type: declaration.type, alias: declaration }] : [];
      if (declaration.kind !== "operator" || !isBuiltIn(declaration)) return [];
      return declaration.fields.map(({ type }) => ({
        type: type.kind === "list" ? type.element : type,
        alias: undefined,
      }));
    }),
  );
}

export function isRecordAlias({ type }: AliasDeclaration): boolean {
  return type.kind === "record" && type.name === undefined && type.fields.length > 0;
}

export function holdsRel(type: Type): boolean {
  return mentions(type, ({ kind }) => kind === "rel");
}

export function dimensionCode(type: Type): string {
  return `rt.dimensionOf(${quote(type.kind === "number" ? unitOf(type) : "")})`;
}

/** Declared in `std/operators`, and defined by the runtime. */
export function isBuiltIn(declaration: Declaration): boolean {
  return declaration.module.id === "std/operators";
}

/** The path from a node to one of its operator's fields. */
export function fieldPath(operator: OperatorDeclaration, name: string): string {
  return operator.isDeclared ? `fields.${propertyKey(name)}` : name === "kind" ? "joinKind" : name;
}
