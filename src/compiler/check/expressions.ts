import type * as syntax from "../../../grammar/syntax.js";
import { readQuantity } from "../../../grammar/units.js";
import { UNITS } from "../../runtime/units.js";
import type { Arm, Expression, FieldValue, Pattern } from "../ir/expressions.js";
import type { Type } from "../ir/types.js";
import { unquote } from "../resolve/imports.js";
import { listed, nearest } from "../../runtime/suggest.js";
import { checkAllFields, checkGivenFields, discard, labelOf } from "./arguments.js";
import { type Context, failed } from "./context.js";
import { findUncovered, isCatchAll } from "./coverage.js";
import { adapt, expectType, unify } from "./expect.js";
import { inferAccess, isAccess } from "./members.js";
import { inferBinary, inferUnary } from "./operators.js";
import { admitsNone, PatternChecker } from "./patterns.js";
import { Scope, type Setting } from "./scope.js";
import {
  aType,
  BOOL,
  builtType,
  ERROR,
  fits,
  hasError,
  isTooLarge,
  listOf,
  MAX_TYPE_SIZE,
  NEVER,
  optionalOf,
  presentOf,
  quantity,
  STRING,
  widen,
} from "./types.js";
import { inferName } from "./values.js";

/** The scope of a declaration, with nothing bound yet. */
export function openScope(context: Context, setting?: Setting): Scope {
  return new Scope(context, infer, setting);
}

function infer(scope: Scope, node: syntax.Expression, hint?: Type): Expression {
  const value = inferForm(scope, node, hint);
  if (!isTooLarge(value.type)) return value;
  return scope.context.error(node.span, `the type of this value has more than ${MAX_TYPE_SIZE} parts`);
}

function inferForm(scope: Scope, node: syntax.Expression, hint: Type | undefined): Expression {
  const { context } = scope;
  const { span } = node;
  const wanted = hint && presentOf(hint);
  switch (node.kind) {
    case "number":
      return adapt(inferQuantity(context, node.text, span), hint);
    case "string":
      return { kind: "string", value: unquote(node.text), type: STRING, span };
    case "true":
    case "false":
      return { kind: "bool", value: node.kind === "true", type: BOOL, span };
    case "none":
      return { kind: "none", type: optionalOf(NEVER), span };
    case "name":
      return inferName(scope, { name: node.name, given: undefined, span, hint });
    case "group":
      return { ...scope.infer(node.inner, hint), span };
    case "member":
      return inferAccess(scope, node, hint);
    case "call": {
      if (isAccess(node)) return inferAccess(scope, node, hint);
      const { callee, arguments: given } = node as syntax.Of<syntax.Expression, "call">;
      if (callee.kind === "name") return inferName(scope, { name: callee.name, given, span, hint });
      discard(scope, given);
      return hasError(scope.infer(callee).type)
        ? failed(span)
        : context.error(callee.span, "this is a value, not a function");
    }
    case "list": {
      const element = wanted?.kind === "list" ? wanted.element : undefined;
      const found = node.elements.map((each) => scope.infer(each, element));
      const { values, type } = unify(context, found, element, "the elements of a list");
      return {
        kind: "list",
        elements: values,
        type: listOf(values.length === 0 && element ? element : type),
        span,
      };
    }
    case "record":
      return inferRecord(scope, node, wanted);
    case "with":
      return inferWith(scope, node);
    case "lambda": {
      const inner = scope.child();
      for (const name of node.parameters) inner.declare(name, ERROR, "optional");
      inner.infer(node.body, ERROR);
      return hint?.kind === "error"
        ? failed(span)
        : context.error(span, "only list methods such as `map` and `filter` take a function");
    }
    case "unary":
      return inferUnary(scope, node, hint);
    case "binary":
      return inferBinary(scope, node, hint);
    case "is": {
      const subject = scope.infer(node.subject);
      return {
        kind: "is",
        subject,
        pattern: new PatternChecker(scope.child(), "nothing").check(node.pattern, subject.type),
        type: BOOL,
        span,
      };
    }
    case "if": {
      const condition = expectType(scope, node.condition, BOOL, "the condition of `if`");
      const first = scope.infer(node.whenTrue, hint);
      const branches = [first, scope.infer(node.whenFalse, hint ?? guide(first))];
      const { values, type } = unify(context, branches, hint, "the branches of `if`");
      const [whenTrue = first, whenFalse = first] = values;
      return { kind: "if", condition, whenTrue, whenFalse, type, span };
    }
    case "case":
      return inferCase(scope, node, hint);
    case "block":
      return inferBlock(scope.child(), node, hint);
    case "error":
      return failed(span);
  }
}

/** What an earlier branch says of the later ones, where nothing else does. */
function guide(branch: Expression | undefined): Type | undefined {
  return branch && presentOf(branch.type).kind === "enum" ? branch.type : undefined;
}

function inferQuantity(context: Context, text: string, span: syntax.Span): Expression {
  const read = readQuantity(text);
  if ("unknownUnit" in read) {
    const guess = nearest(read.unknownUnit, UNITS.keys());
    const help = guess ? `did you mean \`${guess}\`?` : `the units are ${listed([...UNITS.keys()])}`;
    return context.error(span, `\`${read.unknownUnit}\` is not a unit`, { help });
  }
  if (!Number.isFinite(read.value)) return context.error(span, "this number is too large");
  return {
    kind: "number",
    value: read.value,
    type: quantity(read.dimension.bytes, read.dimension.time),
    span,
  };
}

function inferRecord(
  scope: Scope,
  { fields: given, span }: syntax.Of<syntax.Expression, "record">,
  wanted: Type | undefined,
): Expression {
  // A hint that came from another literal, such as `{ a: none }`, says too little to be a requirement.
  if (
    wanted?.kind === "record" &&
    (wanted.name !== undefined ||
      !wanted.fields.some(({ type }) => fits(presentOf(type), NEVER) || fits(type, listOf(NEVER))))
  ) {
    return { kind: "record", fields: checkAllFields(scope, wanted, given, span), type: wanted, span };
  }
  const fields = new Map<string, FieldValue>();
  let isSound = true;
  for (const argument of given) {
    const [label, value] = [labelOf(argument), scope.infer(argument.value)];
    if (!label)
      scope.context.error(argument.span, "this value needs the name of its field", {
        help: "write `name: value`",
      });
    else if (fields.has(label.text))
      scope.context.error(label.span, `the field \`${label.text}\` is given twice`);
    else fields.set(label.text, { name: label.text, value });
    isSound &&= label !== undefined;
  }
  const types = [...fields.values()].map(({ name, value }) => ({ name, type: widen(value.type) }));
  return {
    kind: "record",
    fields: [...fields.values()],
    type: isSound ? { kind: "record", name: undefined, fields: types } : ERROR,
    span,
  };
}

function inferWith(scope: Scope, node: syntax.Of<syntax.Expression, "with">): Expression {
  const target = scope.infer(node.target);
  const { type } = target;
  if (type.kind === "record" || (type.kind === "rel" && type.operator)) {
    return {
      kind: "with",
      target,
      fields: checkGivenFields(scope, type, node.fields) ?? [],
      type: builtType(type),
      span: node.span,
    };
  }
  discard(scope, node.fields);
  if (hasError(type)) return failed(node.span);
  if (type.kind !== "rel")
    return scope.context.error(
      target.span,
      `\`with\` copies a record or an operator, but this is ${aType(type)}`,
    );
  const help = "bind it with a pattern, as in `join @ Join()`";
  return scope.context.error(target.span, "`with` needs to know which operator this is", { help });
}

/** `{ let x = a return b }` is `case a { x => b }`, where `x` does not know which member of a group `a` matched. */
function inferBlock(scope: Scope, { clauses, span }: syntax.Block, hint: Type | undefined): Expression {
  const lets = clauses.flatMap((clause) => {
    if (clause.kind !== "let") return [];
    const value = scope.infer(clause.value);
    return {
      value,
      local: scope.declare(clause.name, value.kind === "local" ? widen(value.type) : value.type),
    };
  });
  const last = clauses.at(-1);
  const result = last?.kind === "return" ? scope.infer(last.value, hint) : failed(span);
  return lets.reduceRight<Expression>((body, { local, value }) => {
    const pattern: Pattern = { kind: "bind", local, pattern: undefined, type: value.type, span: local.span };
    return {
      kind: "case",
      subject: value,
      arms: [{ pattern, guard: undefined, body }],
      type: widen(body.type),
      span,
    };
  }, result);
}

function inferCase(
  scope: Scope,
  node: syntax.Of<syntax.Expression, "case">,
  hint: Type | undefined,
): Expression {
  const { context } = scope;
  const subject = scope.infer(node.subject);
  const arms: Arm[] = [];
  let [isPresent, isCovered, isSound] = [false, false, !hasError(subject.type)];
  for (const arm of node.arms) {
    const inner = scope.child();
    const reported = context.diagnostics.length + context.holes.length;
    const pattern = new PatternChecker(inner, "expected").check(arm.pattern, subject.type, isPresent);
    isSound &&= context.diagnostics.length + context.holes.length === reported;
    if (isCovered && isSound)
      context.warn(pattern.span, "this arm is never reached: one above it matches everything");
    const guard = arm.guard && expectType(inner, arm.guard, BOOL, "a guard");
    arms.push({ pattern, guard, body: inner.infer(arm.body, hint ?? guide(arms[0]?.body)) });
    isPresent ||= !guard && admitsNone(pattern);
    isCovered ||= !guard && isCatchAll(pattern);
  }
  const unguarded = arms.filter(({ guard }) => !guard).map(({ pattern }) => pattern);
  const missing = isSound ? findUncovered(unguarded, subject.type, context.builtins) : undefined;
  if (missing !== undefined) {
    const head = { start: node.span.start, end: node.subject.span.end };
    const message =
      missing === "_"
        ? "this `case` does not cover every value"
        : `this \`case\` does not cover \`${missing}\``;
    context.error(head, message, {
      help: missing === "_" ? "end it with `_ => …`" : "add an arm for it, or end with `_ => …`",
    });
  }
  const { values, type } = unify(
    context,
    arms.map(({ body }) => body),
    hint,
    "the arms of `case`",
  );
  const adapted = arms.map((arm, index) => ({ ...arm, body: values[index] ?? arm.body }));
  return { kind: "case", subject, arms: adapted, type: arms.length === 0 ? ERROR : type, span: node.span };
}
