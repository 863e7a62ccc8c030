import type * as syntax from "../../../grammar/syntax.js";
import type { Declaration } from "../ir/declarations.js";
import type { Source } from "../resolve/imports.js";
import { isOverride, originalOf } from "../resolve/names.js";
import { Context } from "./context.js";
import { checkCost } from "./costs.js";
import type { Header, Pending } from "./declaring.js";
import {
  declareAlias,
  declareComponent,
  declareEnum,
  declareFunction,
  declareMetadata,
} from "./definitions.js";
import { checkDerive } from "./derives.js";
import { declareEnforcer } from "./enforcers.js";
import { openScope } from "./expressions.js";
import { checkObjective } from "./objectives.js";
import { declareParam, declareWeighting } from "./params.js";
import { declarePhysical } from "./physicals.js";
import { declareProperty } from "./properties.js";
import { declareOperator } from "./logicals.js";
import { declareRule } from "./rules.js";
import { declareStatistic } from "./statistics.js";
import { word } from "./symbols.js";

const STARTS = [
  word(
    "largest",
    "from largest",
    "A join's estimate starts from its largest table, whatever the order of FROM.",
  ),
  word("first", "from first", "A join's estimate follows the order in which the query names its tables."),
];

const NO_OVERRIDE = ["import", "enum", "type", "logical", "component", "property", "reorder", "disable"];

/** Checks one file against the files that it imports. */
export function checkModule(source: Source, imports: readonly Context[]): Context {
  const { id, path, standard, text, tree } = source;
  const declarations: Declaration[] = [];
  const modules = [...new Set(imports.map(({ module }) => module))];
  const context = new Context({ id, path, standard, text, imports: modules, declarations }, imports);
  context.diagnostics.push(...source.diagnostics);
  context.blind = source.diagnostics.length > 0;
  for (const { span, message, help } of tree.problems) context.error(span, message, { help });
  for (const node of tree.declarations) {
    if (node.kind === "broken") node.words.forEach((name) => context.excused.add(name));
    context.blind ||= node.kind === "broken" && /^(import|[\w]+\s*")/.test(context.textOf(node));
    if (node.isOverride && NO_OVERRIDE.includes(node.kind)) {
      const span = { start: node.span.start, end: node.span.start + "override".length };
      context.error(span, `\`${node.kind}\` cannot be overridden`);
    }
  }

  const docs = docComments(tree, text);
  const header = ({ span }: syntax.Node): Header => ({
    module: context.module,
    span,
    doc: docs.get(span.start),
  });
  // Types and properties come first, since signatures name them, and an override of a name in this very file deserves to be told so.
  const rank = (node: syntax.Declaration): number =>
    node.kind === "enum" || node.kind === "type" ? 0 : node.kind === "property" ? 1 : node.isOverride ? 3 : 2;
  const pending = tree.declarations
    .toSorted((a, b) => rank(a) - rank(b))
    .flatMap((node) => {
      const found = declare(context, node, header(node));
      for (const each of found ? [found.declaration, ...(found.parts ?? [])] : [])
        register(context, each, node);
      return found?.define ? [{ node, define: found.define }] : [];
    });
  for (const { node, define } of pending) {
    context.damaged = node.damaged;
    define();
  }
  for (const node of tree.declarations) {
    context.damaged = node.damaged;
    const declaration = checkUnnamed(context, node, header(node));
    if (declaration) context.add(declaration);
  }
  context.damaged = false;
  declarations.sort((a, b) => a.span.start - b.span.start);
  return context;
}

function declare(context: Context, node: syntax.Declaration, header: Header): Pending | undefined {
  switch (node.kind) {
    case "enum":
      return declareEnum(context, node, header);
    case "type":
      return declareAlias(context, node, header);
    case "component":
      return declareComponent(context, node, header);
    case "property":
      return declareProperty(openScope(context), node, header);
    case "logical":
      return declareOperator(context, node, header);
    case "fn":
      return declareFunction(context, node, header);
    case "metadata":
      return declareMetadata(context, node, header);
    case "statistic":
      return declareStatistic(context, node, header);
    case "param":
      return declareParam(context, node, header);
    case "weighting":
      return declareWeighting(context, node, header);
    case "rewrite":
    case "explore":
      return declareRule(context, node, node.kind, header);
    case "physical":
      return declarePhysical(context, node, header);
    case "enforcer":
      return declareEnforcer(context, node, header);
    default:
      return undefined;
  }
}

function register(context: Context, declaration: Declaration, node: syntax.Declaration): void {
  if (!("name" in declaration)) return;
  // An override of nothing is checked for its own mistakes, but declares no name.
  if (node.isOverride && !isOverride(declaration) && !NO_OVERRIDE.includes(node.kind)) return;
  context.add(declaration);
  context.refer({ span: declaration.nameSpan }, originalOf(declaration), true);
  if (!isOverride(declaration)) context.names.add(declaration);
}

/** What refers to other declarations, once they are complete. */
function checkUnnamed(context: Context, node: syntax.Declaration, header: Header): Declaration | undefined {
  switch (node.kind) {
    case "derive":
      return checkDerive(context, node, header);
    case "cost":
      return checkCost(context, node, header);
    case "minimize":
    case "prefer":
      return checkObjective(context, node, header);
    case "reorder": {
      const start = node.from && context.choose(node.from, "a table that estimates start from", STARTS);
      return namesJoin(context, node.name)
        ? { kind: "reorder", ...header, fromFirst: start === "first" }
        : undefined;
    }
    case "disable": {
      if (node.what === "logical") {
        const standard = context.imported[0]?.ownOf("operator") ?? [];
        const name = context.choose(node.name, "a standard operator", standard);
        for (const operator of standard) if (operator.name === name) context.disabled.add(operator);
        return undefined;
      }
      const isReorder =
        node.what === "reorder" || (node.name.text === "Join" && !context.names.find("rule", "Join"));
      const kinds = ["rewrite", "explore", "physical", "enforcer"] as const;
      const found = isReorder
        ? namesJoin(context, node.name) && "reorder"
        : context.resolve(node.name, "rule", kinds, "rule, physical or enforcer");
      if (found) context.disabled.add(found);
      return undefined;
    }
    default:
      return undefined;
  }
}

function namesJoin(context: Context, name: syntax.Name): boolean {
  const join = context.imported[0]?.names.find("value", "Join");
  return context.choose(name, "an operator that can be reordered", join ? [join] : []) !== undefined;
}

/** The `///` lines directly above each declaration, by where the declaration starts. */
function docComments({ comments }: syntax.File, text: string): Map<number, string> {
  const docs = new Map<number, string>();
  const gap = /[ \t]*\r?\n[ \t]*/y;
  for (const { text: comment, span } of comments) {
    gap.lastIndex = span.end;
    if (!gap.test(text)) continue;
    const above = docs.get(span.start);
    const line = /^\/\/\/(?!\/)/.test(comment) ? comment.replace(/^\/\/\/ ?/, "") : undefined;
    const doc = above === undefined || line === undefined ? (above ?? line) : `${above}\n${line}`;
    if (doc !== undefined) docs.set(gap.lastIndex, doc);
  }
  return docs;
}
