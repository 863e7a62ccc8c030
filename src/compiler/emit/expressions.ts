import { isCatchAll } from "../check/coverage.js";
import type { OperatorDeclaration } from "../ir/declarations.js";
import type { Expression, FieldValue, Local } from "../ir/expressions.js";
import type { Type } from "../ir/types.js";
import { childrenOf, descendantsOf } from "../ir/tree.js";
import { fieldPath } from "./file.js";
import { negate, negation } from "./negation.js";
import { binary, deciding, type Emit, listMethod, typed } from "./operations.js";
import {
  conjunction,
  constantOf,
  declareBindings,
  isShallow,
  nameOf,
  retests,
  tagsOf,
  testOf,
} from "./patterns.js";
import type { Scope } from "./scope.js";
import { blockCode } from "./structures.js";
import { capitalized, property, propertyKey, quote, sourceText } from "./text.js";
import { localsIn, strictLocals } from "./walk.js";

// Expressions, and the statements that return one. Parentheses are generous; the formatter drops the idle ones.

type Of<Kind> = Extract<Expression, { readonly kind: Kind }>;

const LONGEST_NAME = 40;

export const emit: Emit = (e, scope) => {
  const site = scope.frame.sites?.get(e);
  const code = codeOf(e, scope);
  return site === undefined ? code : `$trace.leave($trace.enter(${site}), ${code})`;
};

const codeOf: Emit = (e, scope) => {
  const { file, frame } = scope;
  const each = (list: readonly Expression[]): string[] => list.map((item) => emit(item, scope));
  const quicker = quickerCode(e, scope);
  if (quicker) return quicker;
  switch (e.kind) {
    case "number": {
      const written = sourceText(frame.module.text, e.span);
      // The comment comes first, since the formatter moves a trailing one each time that it runs.
      return /^[\d.]+[A-Za-z][\w/*]*$/.test(written)
        ? `(/* ${written.replaceAll("*/", "")} */ ${e.value})`
        : `(${e.value})`;
    }
    case "string":
    case "bool":
    case "none":
    case "enum":
      return constantOf(e);
    case "local":
      return scope.codeOf(e.local);
    case "param":
      return `${frame.m}.params.${file.names.key(e.param)}`;
    case "list":
      return `[${each(e.elements).join(", ")}]`;
    case "record":
      return `({ ${recordFields(e.fields, scope)} })`;
    case "variant":
      // A call gets what the query's system knows of its function.
      if (e.name === "Function")
        return `${frame.m}.planning.call(${each(e.fields.map(({ value }) => value)).join(", ")})`;
      return `rt.make.${e.name}(${each(e.fields.map(({ value }) => value)).join(", ")})`;
    case "operator":
      return `${frame.m}.planning.rel(${nodeOf(e, scope)})`;
    case "with":
      return e.type.kind === "rel"
        ? `${frame.m}.planning.rel(${nodeOf(e, scope)})`
        : `({ ...${typed(e.target, scope, emit)}, ${recordFields(e.fields, scope)} })`;
    case "field": {
      const operator = operatorOf(e.target.type);
      return operator
        ? `${typedNodeOf(e.target, scope)}.${fieldPath(operator, e.name)}`
        : `${typed(e.target, scope, emit)}.${propertyKey(e.name)}`;
    }
    case "chain":
      return chain(e, scope);
    case "member":
      return member(e, scope);
    case "listMethod":
      return listMethod(e, scope, emit);
    case "lambda": {
      const inner = scope.child();
      const parameters = e.parameters.map((parameter) => inner.name(parameter));
      const isObvious = ["number", "bool", "string", "opaque", "rel"].includes(e.body.type.kind);
      return `(${parameters.join(", ")})${isObvious ? "" : `: ${file.type(e.body.type)}`} => ${functionBody(e.body, inner)}`;
    }
    case "math":
      return e.type.kind === "opaque" && !frame.inputTerms
        ? each(e.arguments).reduce((a, b) => `${frame.m}.costs.dearer(${a}, ${b})`)
        : `Math.${e.name === "ln" ? "log" : e.name}(${each(e.arguments).join(", ")})`;
    case "metadata":
      return `${frame.m}.${file.names.key(e.metadata)}(${each([e.target, ...e.arguments]).join(", ")})`;
    case "statistic":
      return `${file.value(e.statistic)}.of(${emit(e.target, scope)})`;
    case "call":
      return `${frame.m}.${file.names.key(e.callee)}(${each(e.arguments).join(", ")})`;
    case "base":
      return frame.base(each(e.arguments));
    case "wanted":
      return `${frame.goal}.wants(${file.property(e.property)})`;
    case "inputCost":
      return (
        frame.inputTerms?.[frame.inputs.indexOf(e.input)] ??
        `(costs[${frame.inputs.indexOf(e.input)}] ?? rt.unreachable())`
      );
    case "unary":
      return e.operator === "not" ? not(e.operand, scope) : `(-(${emit(e.operand, scope)}))`;
    case "binary":
      return binary(e, scope, emit);
    case "if":
      return `(${deciding(e.condition, scope, emit)} ? ${emit(e.whenTrue, scope)} : ${emit(e.whenFalse, scope)})`;
    case "case":
      return `${scope.helperOf(e) ?? `(${helperFor(e, scope)})`}(${isBlock(e) ? "" : emit(e.subject, scope)})`;
    case "is":
      return is(e, scope);
    case "error":
      throw new Error("a model with errors cannot be emitted");
  }
};

/** The matched join knows whether it has keys, and keeps them, without a list being made here. */
function quickerCode(e: Expression, scope: Scope): string | undefined {
  const { join, shortcut } = scope.frame;
  if (!join || scope.frame.sites) return undefined;
  const meaning = e.type.kind === "bool" ? join.keys.read(e) : undefined;
  if (meaning === "hasKeys" || meaning === "hasNoKeys")
    return `${meaning === "hasKeys" ? "" : "!"}${join.hasKeys}`;
  return join.keys.isJoinKeys(e) ? `rt.joinKeys(${join.node})` : shortcut?.(e, scope);
}

function not(operand: Expression, scope: Scope): string {
  if (operand.kind === "is" && !scope.frame.sites) return is(operand, scope, false);
  const opposite = negate(operand, scope.frame);
  const isStuck = opposite.kind === "unary" && opposite.operand === operand;
  return isStuck ? `(!(${deciding(operand, scope, emit)}))` : deciding(opposite, scope, emit);
}

/** What follows `=>`. */
export function functionBody(e: Expression, scope: Scope): string {
  return casesIn(e).length > 0 ? blockCode(returning(e, scope)) : emit(e, scope);
}

/** The `case`s of an expression that lie in no function or `case` of its own. */
function casesIn(e: Expression): Of<"case">[] {
  if (e.kind === "case") return [...(isBlock(e) ? [] : casesIn(e.subject)), e];
  return e.kind === "lambda" ? [] : (e.kind === "chain" ? [e.target] : childrenOf(e)).flatMap(casesIn);
}

/** `{ let name = … }` is a `case` with one arm, which only names its subject. */
function isBlock({ arms: [arm, other] }: Of<"case">): boolean {
  return !other && !arm?.guard && arm?.pattern.kind === "bind" && !arm.pattern.pattern;
}

/** A `case` as a function of its subject. */
function helperFor(e: Of<"case">, scope: Scope): string {
  const inner = scope.child();
  const type = scope.file.type(e.type);
  if (isBlock(e)) return `(): ${type} => ${blockCode(returning(e, inner))}`;
  const subject = inner.names.take("it");
  retests(
    e.arms.map(({ pattern }) => pattern),
    scope,
  );
  return `(${subject}: ${scope.file.type(e.subject.type)}): ${type} => ${blockCode(arms(e, subject, inner, plainReturn))}`;
}

/** TypeScript has no `case` inside an expression, so each becomes a local function. `about` is what it computes. */
function declareHelpers(e: Expression, scope: Scope, about = "value"): string[] {
  return casesIn(e).flatMap((each) => {
    if (scope.helperOf(each)) return [];
    const name = scope.names.take(isBlock(each) ? `compute${capitalized(about)}` : `${about}For`);
    scope.bindHelper(each, name);
    return `const ${name} = ${helperFor(each, scope)};`;
  });
}

function operatorOf(type: Type): OperatorDeclaration | undefined {
  return type.kind === "rel" ? type.operator : undefined;
}

function recordFields(fields: readonly FieldValue[], scope: Scope): string {
  return fields.map(({ name, value }) => property(propertyKey(name), emit(value, scope))).join(", ");
}

/** The node that a constructor or a `with` builds. Every field is spelled out, so that all nodes of a kind share a shape. */
function nodeOf(e: Of<"operator" | "with">, scope: Scope): string {
  const operator = e.kind === "operator" ? e.operator : (operatorOf(e.target.type) as OperatorDeclaration);
  const fields = operator.fields.map(({ name }) => {
    const path = fieldPath(operator, name);
    const given = e.fields.find((field) => field.name === name);
    const code = given
      ? emit(given.value, scope)
      : `${e.kind === "with" && typedNodeOf(e.target, scope)}.${path}`;
    return property(path.replace("fields.", ""), code);
  });
  if (!operator.isDeclared) return `{ kind: ${quote(operator.name)}, ${fields.join(", ")} }`;
  const node = `rt.extension(${scope.file.value(operator)}, { ${fields.join(", ")} })`;
  return e.kind === "with" && !operator.means
    ? `{ ...${node}, carries: ${typedNodeOf(e.target, scope)}.carries }`
    : node;
}

/** The node of a relation whose operator is known. */
function typedNodeOf(e: Expression, scope: Scope): string {
  const type = (): string => scope.file.nodeType(operatorOf(e.type) as OperatorDeclaration);
  if (e.kind === "operator" || e.kind === "with") return `(${nodeOf(e, scope)} as ${type()})`;
  const matched = e.kind === "local" ? scope.nodeOf(e.local) : undefined;
  const alias = e.kind === "local" ? scope.frame.lets.get(e.local) : undefined;
  return matched ?? (alias ? typedNodeOf(alias, scope) : `(${emit(e, scope)}.node as ${type()})`);
}

function member(e: Of<"member">, scope: Scope): string {
  const { frame } = scope;
  const operands = [e.target, ...e.arguments];
  return e.member.code.replace(/\$(planning|\d)/g, (_, slot: string) =>
    slot === "planning" ? `${frame.m}.planning` : emit(operands[Number(slot)] as Expression, scope),
  );
}

function chain(e: Of<"chain">, scope: Scope): string {
  const target = typed(e.target, scope, emit);
  const inner = scope.child();
  const name = inner.names.take("present");
  inner.bind(e.present, name);
  const body = functionBody(e.body, inner);
  const path = body.startsWith(`${name}.`) ? body.slice(name.length) : "";
  return /^[\w.$]+$/.test(path) && e.target.kind !== "none"
    ? `${target}?${path}`
    : `rt.whenPresent(${target}, (${name}) => ${body})`;
}

function isPath(code: string): boolean {
  return /^[A-Za-z_$][\w$.]*$/.test(code) && !["true", "false", "undefined"].includes(code);
}

/** With `holds` false, the opposite. */
function is(e: Of<"is">, scope: Scope, holds = true): string {
  const subject = emit(e.subject, scope);
  const type = (): string => scope.file.type(e.subject.type);
  const widened = retests([e.pattern], scope) || !isPath(subject);
  // A test that looks no deeper than the subject's kind needs no narrowing, and so no variable.
  const needsNoName = isShallow(e.pattern) && (isPath(subject) || e.pattern.kind !== "or");
  if (isCatchAll(e.pattern)) return `(${holds} as boolean)`;
  if (!widened || needsNoName) {
    const { conditions } = testOf(e.pattern, widened ? `(${subject} as ${type()})` : subject, scope);
    return `(${holds ? conjunction(conditions) : negation(conditions)})`;
  }
  const body = `return ${conjunction(testOf(e.pattern, "it", scope).conditions)};`;
  const name = `is${nameOf(e.pattern).slice(0, LONGEST_NAME)}`;
  return `${holds ? "" : "!"}${scope.file.helper(name, `(it: ${type()}): boolean`, body)}(${subject})`;
}

/**
 * Declares the `let`s that an expression reads and that are not declared yet. A `let` is lazy: it is a constant
 * where it is sure to be read, is written out in place if it is read once, and is otherwise computed on demand.
 */
export function declareLets(e: Expression, scope: Scope, isEvaluated = true): string[] {
  const { frame, file } = scope;
  const isPending = (local: Local): boolean => frame.lets.has(local) && !scope.knows(local);
  const pending = new Set(localsIn(e).filter(isPending));
  if (pending.size === 0) return [];
  const strict = new Set(isEvaluated ? strictLocals(e) : []);
  const repeated = new Set(
    descendantsOf([e]).flatMap((part) => (part.kind === "lambda" ? localsIn(part) : [])),
  );
  const statements: string[] = [];
  for (const local of [...pending].sort((a, b) => Number(strict.has(b)) - Number(strict.has(a)))) {
    if (!isPending(local)) continue;
    const value = frame.lets.get(local) as Expression;
    // Most readers of the matched join's keys only ask whether there are any.
    const isKeys =
      frame.join?.keys.read(value) === "allKeys" && !needsType(value) && casesIn(value).length === 0;
    for (const statement of declareLets(value, scope, strict.has(local))) statements.push(statement);
    if (isKeys) {
      scope.bind(local, (reader) => emit(value, reader));
    } else if (strict.has(local)) {
      statements.push(...constant(local, value, scope));
    } else if (isEvaluated && frame.usesOf(local) === 1 && !repeated.has(local) && !needsType(value)) {
      statements.push(...declareHelpers(value, scope, local.name));
      scope.bind(local, (reader) => emit(value, reader));
    } else {
      const code = `rt.lazy((): ${file.type(local.type)} => ${functionBody(value, scope.child())})`;
      const name = scope.names.take(local.name);
      scope.bind(local, `${name}()`);
      statements.push(`const ${name} = ${code};`);
    }
  }
  return statements;
}

/** Written out in place, it would have a narrower type than its `let`. */
export function needsType(value: Expression): boolean {
  return (
    ["none", "enum", "bool", "string", "number", "list", "record", "with", "if"].includes(value.kind) ||
    (value.kind === "binary" && value.type.kind === "optional")
  );
}

/** The statements that must come before an expression's code. */
export function prepare(e: Expression, scope: Scope): string[] {
  return [...declareLets(e, scope), ...declareHelpers(e, scope)];
}

/** `const name = value`. It has a type wherever TypeScript might infer another. */
function constant(local: Local, value: Expression, scope: Scope): string[] {
  const helpers = declareHelpers(value, scope, local.name);
  const code = emit(value, scope);
  const type = (): string => scope.file.type(local.type);
  const name = scope.name(local);
  // An annotation would not stop TypeScript from narrowing a union to the value at hand.
  const isUnion = ["enum", "bool", "optional", "opaque"].includes(local.type.kind);
  if (isUnion && (needsType(value) || ["local", "field"].includes(value.kind)))
    return [...helpers, `const ${name} = ${code} as ${type()};`];
  const isInferred =
    ["call", "metadata", "operator", "variant", "case"].includes(value.kind) ||
    (local.type.kind === "rel" && value.kind !== "if") ||
    (local.type.kind === "number" &&
      (value.kind === "math" || (value.kind === "binary" && value.operator !== "??")));
  return [...helpers, `const ${name}${isInferred ? "" : `: ${type()}`} = ${code};`];
}

export type Finish = (value: Expression, scope: Scope) => string[];

const plainReturn: Finish = (value, scope) => [`return ${emit(value, scope)};`];

/** Statements that return an expression. Its branches become blocks, and each declares only the `let`s that it reads. */
export function returning(e: Expression, scope: Scope, finish: Finish = plainReturn): string[] {
  if (e.kind === "case") return cases(e, scope, finish);
  if (e.kind !== "if") return [...prepare(e, scope), ...finish(e, scope)];
  const staged = inStages(e, scope);
  if (staged) return returning(staged, scope, finish);
  return [
    ...prepare(e.condition, scope),
    ...block(deciding(e.condition, scope, emit), returning(e.whenTrue, scope.child(), finish)),
    ...returning(e.whenFalse, scope, finish),
  ];
}

/** An `and` or `or` as two tests, so that the `let`s of the second become constants and need no closure. */
function inStages(e: Of<"if">, scope: Scope): Expression | undefined {
  const { condition, whenTrue, whenFalse } = e;
  if (condition.kind !== "binary") return undefined;
  const { operator, left, right } = condition;
  if (!localsIn(right).some((local) => scope.frame.lets.has(local) && !scope.knows(local))) return undefined;
  const isConstant = ({ kind }: Expression): boolean => ["number", "bool", "none"].includes(kind);
  const second = { ...e, condition: right };
  if (operator === "or" && isConstant(whenTrue)) return { ...e, condition: left, whenFalse: second };
  if (operator === "and" && isConstant(whenFalse)) return { ...e, condition: left, whenTrue: second };
  return undefined;
}

export function block(condition: string, statements: readonly string[]): string[] {
  const isOneLiner = statements.length === 1 && statements[0]?.startsWith("return");
  return isOneLiner ? [`if (${condition}) ${statements[0]}`] : [`if (${condition}) {`, ...statements, "}"];
}

function cases(e: Of<"case">, scope: Scope, finish: Finish): string[] {
  const [arm] = e.arms;
  if (isBlock(e) && arm?.pattern.kind === "bind") {
    const { local } = arm.pattern;
    const named =
      scope.frame.usesOf(local) > 0
        ? [...declareLets(e.subject, scope), ...constant(local, e.subject, scope)]
        : [];
    return [...named, ...returning(arm.body, scope, finish)];
  }
  const statements = prepare(e.subject, scope);
  const subject = emit(e.subject, scope);
  const isNarrowed =
    retests(
      e.arms.map(({ pattern }) => pattern),
      scope,
    ) || scope.frame.comparedWithNone.has(subject);
  return [...statements, ...arms(e, subject, scope, finish, isNarrowed || !isPath(subject))];
}

function arms(e: Of<"case">, given: string, scope: Scope, finish: Finish, widensFirst = false): string[] {
  const statements: string[] = [];
  let subject = given;
  const widen = (): void => {
    const name = scope.names.take("subject");
    const isDeclared = !isPath(subject) && ["call", "metadata"].includes(e.subject.kind);
    statements.push(
      `const ${name} = ${subject}${isDeclared ? "" : ` as ${scope.file.type(e.subject.type)}`};`,
    );
    subject = name;
  };
  if (widensFirst) widen();
  const settled = new Set<string>();
  for (const { pattern, guard, body } of e.arms) {
    if (tagsOf(pattern, false).some((tag) => settled.has(tag))) {
      widen();
      settled.clear();
    }
    if (!guard) for (const tag of tagsOf(pattern, true)) settled.add(tag);
    const test = testOf(pattern, subject, scope);
    const isLast = test.conditions.length === 0 && !guard;
    const inner = isLast ? scope : scope.child();
    const arm = declareBindings(test, inner);
    if (guard)
      arm.push(
        ...prepare(guard, inner),
        ...block(deciding(guard, inner, emit), returning(body, inner.child(), finish)),
      );
    else arm.push(...returning(body, inner, finish));
    if (isLast) return [...statements, ...arm];
    statements.push(
      ...(test.conditions.length > 0 ? block(conjunction(test.conditions), arm) : ["{", ...arm, "}"]),
    );
  }
  return [...statements, "return rt.unreachable();"];
}
