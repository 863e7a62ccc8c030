import type { Clause, PhysicalDeclaration } from "../ir/declarations.js";
import type { Local, Pattern } from "../ir/expressions.js";
import { subpatternsOf, unbound } from "../ir/tree.js";
import { listed } from "../../runtime/suggest.js";
import type { Context, Draft } from "./context.js";
import {
  clausesOf,
  findOverridden,
  type Header,
  keywordSpan,
  named,
  noteAt,
  type Pending,
  type Syntax,
  theClause,
} from "./declaring.js";
import { openScope } from "./expressions.js";
import { isInput } from "./logicals.js";
import { checkOwnClause } from "./physical-clauses.js";
import { checkRepeat } from "./repeat.js";
import { checkClause, checkMatch } from "./rules.js";
import { ERROR, REL } from "./types.js";

export function declarePhysical(context: Context, node: Syntax<"physical">, header: Header): Pending {
  const overrides = findOverridden(context, node, "physical");
  const declaration: Draft<PhysicalDeclaration> = {
    kind: "physical",
    ...named(header, node.name),
    overrides,
    self: { name: "self", type: ERROR, span: node.name.span },
    pattern: { kind: "any", type: ERROR, span: node.span },
    inputs: [],
    repeat: undefined,
    visible: [],
    clauses: [],
    properties: [],
    build: undefined,
    hints: [],
  };
  const define = (): void => {
    const kinds = [
      "match",
      "let",
      "when",
      "for",
      "repeat",
      "require",
      "provide",
      "keep",
      "build",
      "hint",
    ] as const;
    const written = clausesOf(context, node.body, "a physical", kinds);
    const repeat = written.find((clause) => clause.kind === "repeat");
    let scope = openScope(context, {
      readsWanted: !repeat,
      base: node.isOverride ? "a physical is replaced whole" : undefined,
    });
    const reported = context.diagnostics.length;
    const { self, pattern } = checkMatch(
      scope,
      node.name,
      theClause(context, node.name, written, "match"),
      REL,
      "optional",
    );
    const inputs: Local[] = [];
    Object.assign(declaration, { self, pattern: openInputs(context, pattern, undefined, inputs), inputs });
    // Which names are inputs is not known after a mistake in the pattern.
    if (context.diagnostics.length > reported || pattern.type === ERROR) context.excused.add(node.name.text);
    let clauses: Clause[] = [];
    for (const clause of written) {
      const common = checkClause(scope, clause);
      const keyword = keywordSpan(clause);
      if (common) clauses.push(common);
      else if (clause === repeat) [scope, clauses] = [checkRepeat(scope, declaration, clauses, repeat), []];
      else if (clause.kind === "repeat") context.error(keyword, `${node.name.text} has a second \`repeat\``);
      else if (repeat && clause.kind !== "match" && clause.span.start < repeat.span.start)
        context.error(
          keyword,
          `\`${clause.kind}\` is about the whole chain, so it goes below the \`repeat\``,
        );
      else checkOwnClause(scope, declaration, clause);
    }
    Object.assign(declaration, { clauses, visible: scope.all() });
    if (context.damaged) context.excused.add(node.name.text);
    const names = (physical: PhysicalDeclaration): string[] =>
      physical.inputs.map(({ name, type }) => (type.kind === "list" ? `[${name}]` : name));
    if (
      overrides &&
      !context.isExcused(node.name.text) &&
      names(overrides).join() !== names(declaration).join()
    ) {
      context.error(node.name.span, `an override keeps its inputs: ${listed(names(overrides)) || "none"}`, {
        notes: [noteAt(overrides, "it is declared")],
      });
    }
  };
  return { declaration, define };
}

/** Collects the `Rel`s that a pattern leaves open, and gives a local to those that it does not name. */
function openInputs(context: Context, pattern: Pattern, field: string | undefined, inputs: Local[]): Pattern {
  const { span } = pattern;
  if (pattern.kind === "bind" && unbound(pattern).kind === "operator" && pattern.pattern) {
    return { ...pattern, pattern: openInputs(context, pattern.pattern, field, inputs) };
  }
  if (pattern.kind === "operator") {
    const fields = pattern.operator.fields.flatMap(({ name, type }) => {
      const given = pattern.fields.find((each) => each.name === name);
      if (!isInput(type)) return given ?? [];
      return {
        name,
        pattern: openInputs(context, given?.pattern ?? { kind: "any", type, span }, name, inputs),
      };
    });
    return { ...pattern, fields };
  }
  if (pattern.type === ERROR) return pattern;
  if (field === undefined || hasOperator(pattern) || subpatternsOf(pattern).length > 0) {
    const message = hasOperator(pattern)
      ? "a physical cannot match a choice of operators"
      : field
        ? "an input has one name"
        : "a physical must match an operator";
    context.error(span, message, hasOperator(pattern) ? { help: "declare one physical for each" } : {});
    return pattern;
  }
  const local = pattern.kind === "bind" ? pattern.local : { name: field, type: pattern.type, span };
  inputs.push(local);
  return { kind: "bind", local, pattern: undefined, type: pattern.type, span };
}

function hasOperator(pattern: Pattern): boolean {
  return pattern.kind === "operator" || subpatternsOf(pattern).some(hasOperator);
}
