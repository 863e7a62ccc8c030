import type { EnumDeclaration, Span } from "../ir/declarations.js";
import type { Local } from "../ir/expressions.js";
import type { Type } from "../ir/types.js";
import type { NamedDeclaration } from "../resolve/names.js";
import type { BuiltinMember, Constructor } from "./builtins.js";

/** What a name in the source can stand for. */
export type Symbol =
  | NamedDeclaration
  | BuiltinMember
  | Constructor
  | { readonly kind: "local"; readonly name: string; readonly local: Local }
  | { readonly kind: "field"; readonly name: string; readonly type: Type; readonly owner: Type }
  | { readonly kind: "enumMember"; readonly name: string; readonly owner: EnumDeclaration }
  | { readonly kind: "type"; readonly name: string; readonly type: Type }
  /** A list method, a mathematical function, or a word such as `order`. */
  | { readonly kind: "word"; readonly name: string; readonly signature: string; readonly doc: string };

/** One occurrence of a name. */
export interface Reference {
  readonly span: Span;
  readonly symbol: Symbol;
  readonly declares: boolean;
}

/** An unknown name, with all that could have stood there: suggestions and completions both come from it. */
export interface Hole {
  readonly span: Span;
  readonly candidates: readonly Symbol[];
}

export const localSymbol = (local: Local): Symbol => ({ kind: "local", name: local.name, local });

export function word(name: string, signature: string, doc: string): Extract<Symbol, { kind: "word" }> {
  return { kind: "word", name, signature, doc };
}

export function memberSymbols(owner: EnumDeclaration): Symbol[] {
  return owner.members.map((name) => ({ kind: "enumMember", name, owner }));
}
