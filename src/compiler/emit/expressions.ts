import { presentOf } from "../check/types.js";
import type { Expression, Local } from "../ir/expressions.js";
import { childrenOf, descendantsOf } from "../ir/tree.js";
import { isInferred, needsType } from "./annotations.js";
import { fieldPath } from "./file.js";
import { isPath, isTest } from "./is-tests.js";
import { negate } from "./negation.js";
import { nodeOf, operatorOf, recordFields, typedNodeOf } from "./nodes.js";
import { binary, deciding, type Emit, listMethod, typed } from "./operations.js";
import { conjunction, constantOf, declareBindings, retests, tagsOf, type Test, testOf } from "./patterns.js";
import type { Scope } from "./scope.js";
import { blockCode } from "./structures.js";
import { capitalized, propertyKey, sourceText } from "./text.js";
import { localsIn, strictLocals } from "./walk.js";

// Expressions, and the statements that return one. Parentheses are generous; the formatter drops the idle ones.

type Of<Kind> = Extract<Expression, { readonly kind: Kind }>;
type Arm = Of<"case">["arms"][number];

const UNPLAIN = ["lambda", "chain", "case", "is", "if"];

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
      return `({ ${recordFields(e.fields, scope, emit)} })`;
    case "variant":
      // A call gets what the query's system knows of its function.
      if (e.name === "Function")
        return `${frame.m}.planning.call(${each(e.fields.map(({ value }) => value)).join(", ")})`;
      return `rt.make.${e.name}(${each(e.fields.map(({ value }) => value)).join(", ")})`;
    case "operator":
      return `${frame.m}.planning.rel(${nodeOf(e, scope, emit)})`;
    case "with":
      return e.type.kind === "rel"
        ? `${frame.m}.planning.rel(${nodeOf(e, scope, emit)})`
        : `({ ...${typed(e.target, scope, emit)}, ${recordFields(e.fields, scope, emit)} })`;
    case "field": {
      const operator = operatorOf(e.target.type);
      return operator
        ? `${typedNodeOf(e.target, scope, emit)}.${fieldPath(operator, e.name)}`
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
      const isObvious =
        ["number", "bool", "string", "opaque", "rel"].includes(e.body.type.kind) ||
        e.body.kind === "local" ||
        (isInferred(e.body) && e.body.kind !== "case");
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
      return isTest(e, scope, emit);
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
  if (operand.kind === "is" && !scope.frame.sites) return isTest(operand, scope, emit, false);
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

/**
 * Declares the `let`s that an expression reads and that are not declared yet. A `let` is lazy: it is a constant
 * where it is sure to be read, is written out in place if it is read once, and is otherwise computed on demand.
 */
export function declareLets(
  e: Expression,
  scope: Scope,
  isEvaluated = true,
  alsoRead: readonly Local[] = [],
): string[] {
  const { frame, file } = scope;
  const isPending = (local: Local): boolean => frame.lets.has(local) && !scope.knows(local);
  const pending = new Set(localsIn(e).filter(isPending));
  if (pending.size === 0) return [];
  const strict = new Set([...(isEvaluated ? strictLocals(e) : []), ...alsoRead]);
  // A set's iteration reaches what is added on the way.
  for (const local of strict)
    if (isPending(local))
      for (const inner of strictLocals(frame.lets.get(local) as Expression)) strict.add(inner);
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
    for (const statement of declareLets(value, scope, strict.has(local), [...strict]))
      statements.push(statement);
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
  return [...helpers, `const ${name}${isInferred(value) ? "" : `: ${type()}`} = ${code};`];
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
  const settled = new Set<string>();
  let subject = given;
  /** An earlier arm has taken `none`, and TypeScript knows it. */
  let isPresent = false;
  const widen = (): void => {
    const name = scope.names.take(e.arms.map(nameIn).find(Boolean) ?? "subject");
    const isDeclared = !isPath(subject) && ["call", "metadata"].includes(e.subject.kind);
    statements.push(
      `const ${name} = ${subject}${isDeclared ? "" : ` as ${scope.file.type(e.subject.type)}`};`,
    );
    [subject, isPresent] = [name, false];
    settled.clear();
  };
  if (widensFirst) widen();
  for (const arm of e.arms) {
    const { pattern, guard, body } = arm;
    if (tagsOf(pattern, false).some((tag) => settled.has(tag))) widen();
    if (!guard) for (const tag of tagsOf(pattern, true)) settled.add(tag);
    const test = testOf(pattern, subject, scope);
    // The checker has seen that some arm matches, so the last needs a test only to narrow what it binds.
    const isSure = arm === e.arms.at(-1) && !guard && test.bindings.length === 0;
    const conditions = isSure
      ? []
      : test.conditions.filter((each) => !isPresent || each !== `${subject} !== undefined`);
    const isLast = conditions.length === 0 && !guard;
    const inner = isLast ? scope : scope.child();
    const code = bindNames(test, arm, subject === given ? undefined : subject, inner);
    if (guard)
      code.push(
        ...prepare(guard, inner),
        ...block(deciding(guard, inner, emit), returning(body, inner.child(), finish)),
      );
    else code.push(...returning(body, inner, finish));
    if (isLast) return [...statements, ...code];
    statements.push(...(conditions.length > 0 ? block(conjunction(conditions), code) : ["{", ...code, "}"]));
    // A guard that is the subject, under any name, narrows it.
    if (guard && presentOf(e.subject.type).kind === "bool") widen();
    isPresent ||= !guard && pattern.kind === "constant" && pattern.value.kind === "none";
  }
  return [...statements, "return rt.unreachable();"];
}

/** The name that an arm gives to whatever is left of the subject. */
function nameIn({ pattern, guard }: Arm): string | undefined {
  return pattern.kind === "bind" && !pattern.pattern && !guard ? pattern.local.name : undefined;
}

/**
 * A name needs no constant if it stands for the constant `subject`, or if an arm of one plain expression reads each
 * name once. In a closure, TypeScript would forget what the pattern has tested.
 */
function bindNames(test: Test, { guard, body }: Arm, subject: string | undefined, scope: Scope): string[] {
  const isPlain =
    !guard &&
    !descendantsOf([body]).some(({ kind }) => UNPLAIN.includes(kind)) &&
    test.bindings.every(([local, code]) => isPath(code) && scope.frame.usesOf(local) <= 1);
  const bindings = test.bindings.filter(([local, code]) => {
    const staysInPlace = (code === subject && !guard) || isPlain;
    if (staysInPlace) scope.bind(local, code);
    return !staysInPlace;
  });
  return declareBindings({ conditions: [], bindings }, scope);
}
