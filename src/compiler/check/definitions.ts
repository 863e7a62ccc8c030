import { dirname, resolve } from "node:path";
import type * as syntax from "../../../grammar/syntax.js";
import type * as ir from "../ir/declarations.js";
import type { Local } from "../ir/expressions.js";
import type { Type } from "../ir/types.js";
import { unquote } from "../resolve/imports.js";
import { resolveFields, resolveType } from "./annotations.js";
import { type Context, type Draft, failed } from "./context.js";
import {
  checkLets,
  clausesOf,
  findOverridden,
  type Header,
  named,
  noteAt,
  onlyOnce,
  type Pending,
  type Syntax,
  theClause,
} from "./declaring.js";
import { expectType } from "./expect.js";
import { openScope } from "./expressions.js";
import type { Scope } from "./scope.js";
import { aType, ERROR, isTooLarge, MAX_TYPE_SIZE, REL, sameType, showFields, showType } from "./types.js";

// Enums, aliases, components, functions and metadata: the declarations that give names their types.

export function declareEnum(context: Context, node: Syntax<"enum">, header: Header): Pending {
  const members = node.members.filter(onlyOnce(context, (name) => `\`${name}\` is declared twice`));
  const owner: ir.EnumDeclaration = {
    kind: "enum",
    ...named(header, node.name),
    members: members.map(({ text }) => text),
  };
  if (members.length === 0) context.error(node.name.span, "an enum needs a member");
  requireCapital(context, node.name, "an enum");
  for (const member of members) {
    requireCapital(context, member, "an enum's member");
    context.refer(member, { kind: "enumMember", name: member.text, owner }, true);
  }
  const define = (): void => {
    if (context.builtins.types.has(owner.name))
      context.warn(node.name.span, `this hides the built-in type \`${owner.name}\``);
  };
  return { declaration: owner, define };
}

export function declareAlias(context: Context, node: Syntax<"type">, header: Header): Pending {
  const declaration: Draft<ir.AliasDeclaration> = { kind: "alias", ...named(header, node.name), type: ERROR };
  requireCapital(context, node.name, "a type");
  context.unsettled.set(declaration, () => {
    const type = resolveType(node.type, context);
    if (isTooLarge(type)) context.error(node.name.span, `this type has more than ${MAX_TYPE_SIZE} parts`);
    else declaration.type = type;
  });
  return { declaration, define: () => context.settle(declaration, node.name.span) };
}

export function declareComponent(context: Context, node: Syntax<"component">, header: Header): Pending {
  let type = resolveType(node.type, context);
  if (type.kind !== "number" && type.kind !== "error") {
    type = context.error(
      node.type.span,
      `a component is a number such as Time or Bytes, but this is ${aType(type)}`,
    ).type;
  }
  for (const { text, span } of [node.name, ...node.parts])
    if (text === "inputs")
      context.error(span, "a component cannot be named `inputs`, which every `cost` already has");
  const parts: ir.ComponentDeclaration[] = [];
  const declaration: ir.ComponentDeclaration = {
    kind: "component",
    ...named(header, node.name),
    type,
    parts,
    partOf: undefined,
  };
  for (const part of node.parts)
    parts.push({
      ...declaration,
      ...named(header, part),
      doc: `A part of \`${node.name.text}\`.`,
      parts: [],
      partOf: declaration,
    });
  return { declaration, parts };
}

export function declareFunction(context: Context, node: Syntax<"fn">, header: Header): Pending {
  const overrides = findOverridden(context, node, "function");
  const returns = resolveType(node.type, context);
  const { body } = node;
  const outer = openScope(context);
  const parameters = declareParameters(
    outer,
    node.parameters,
    node.isOverride || body.kind === "extern" ? "optional" : "expected",
  );
  const declaration: Draft<ir.FunctionDeclaration> = {
    kind: "function",
    ...named(header, node.name),
    overrides,
    parameters,
    returns,
    body:
      body.kind === "extern"
        ? { kind: "extern", path: resolve(dirname(context.module.path), unquote(body.path.text)) }
        : { kind: "expression", lets: [], value: failed(node.span) },
  };
  if (overrides) requireSignature(context, declaration, returns, overrides, overrides.returns);
  if (body.kind === "extern") return { declaration };
  const define = (): void => {
    const scope = outer.child({ base: node.isOverride ? { type: returns, parameters } : undefined });
    const clauses = body.kind === "block" ? clausesOf(context, body, "a fn", ["let", "return"]) : [];
    const lets = checkLets(scope, clauses);
    const result = body.kind === "block" ? theClause(context, node.name, clauses, "return")?.value : body;
    const value = result
      ? expectType(scope, result, returns, `the result of \`${node.name.text}\``)
      : failed(node.span);
    declaration.body = { kind: "expression", lets, value };
  };
  return { declaration, define };
}

export function declareMetadata(context: Context, node: Syntax<"metadata">, header: Header): Pending {
  const overrides = findOverridden(context, node, "metadata");
  const type = resolveType(node.type, context);
  const outer = openScope(context);
  const self = outer.add({ name: "self", type: REL, span: node.name.span });
  const parameters = declareParameters(outer, node.parameters, "optional");
  const declaration: Draft<ir.MetadataDeclaration> = {
    kind: "metadata",
    ...named(header, node.name),
    overrides,
    self,
    parameters,
    type,
    atLeast: undefined,
    fallback: undefined,
  };
  if (overrides) requireSignature(context, declaration, type, overrides, overrides.type);
  const define = (): void => {
    const name = `\`${node.name.text}\``;
    if (node.name.text === "cost")
      context.error(node.name.span, "metadata cannot be named `cost`, which is what an input's plan costs");
    else if (context.builtins.member(node.name.text, REL))
      context.warn(node.name.span, `this hides the built-in ${name} of a relation`);
    if (node.atLeast && type.kind !== "number" && type.kind !== "error")
      context.error(node.atLeast.span, "only a number has `atLeast`");
    else
      declaration.atLeast =
        node.atLeast && expectType(openScope(context), node.atLeast, type, `the least value of ${name}`);
    const hasBase = !overrides || hasFallback(context, overrides);
    const base = hasBase ? { type, parameters, implied: parameters } : `${name} has no default to replace`;
    const scope = outer.child({ base: node.isOverride ? base : undefined });
    declaration.fallback = node.fallback && expectType(scope, node.fallback, type, name);
  };
  return { declaration, define };
}

/** Whether the imported files leave this metadata with a default. */
export function hasFallback(context: Context, metadata: ir.MetadataDeclaration): boolean {
  const latest =
    context.importedOf("metadata").findLast(({ overrides }) => overrides === metadata) ?? metadata;
  return latest.fallback !== undefined;
}

function declareParameters(
  scope: Scope,
  parameters: readonly syntax.Parameter[],
  use: "expected" | "optional",
): Local[] {
  const fields = resolveFields(parameters, scope.context);
  return parameters.map(({ name }, index) => scope.declare(name, fields[index]?.type ?? ERROR, use));
}

function requireSignature<Declaration extends ir.FunctionDeclaration | ir.MetadataDeclaration>(
  context: Context,
  override: Declaration,
  type: Type,
  original: Declaration,
  originalType: Type,
): void {
  const [mine, theirs] = [override.parameters, original.parameters];
  const agrees =
    mine.length === theirs.length &&
    mine.every((each, index) => sameType(each.type, theirs[index]?.type ?? ERROR));
  if (agrees && sameType(type, originalType)) return;
  const list = theirs.length > 0 || original.kind === "function" ? `(${showFields(theirs)})` : "";
  context.error(
    override.nameSpan,
    `an override keeps its type: \`${original.name}${list}: ${showType(originalType)}\``,
    {
      notes: [noteAt(original, "it is declared")],
    },
  );
}

export function requireCapital(context: Context, { text, span }: syntax.Name, what: string): void {
  if (/^[A-Z]/.test(text)) return;
  context.error(span, `the name of ${what} starts with a capital letter`, {
    help: "in a pattern, any other name binds a value",
  });
}
