import { commonType, presentOf } from "../check/types.js";
import type { Expression } from "../ir/expressions.js";
import type { Type } from "../ir/types.js";
import type { Scope } from "./scope.js";

// The binary operators and the list methods, whose code depends on the types of their operands.

export type Emit = (e: Expression, scope: Scope) => string;
type Of<Kind> = Extract<Expression, { readonly kind: Kind }>;

function isOpaque(type: Type, ...names: string[]): boolean {
  return type.kind === "opaque" && names.includes(type.name);
}

function isPrimitive(type: Type): boolean {
  return ["number", "bool", "string", "enum"].includes(presentOf(type).kind);
}

function comparesByIdentity(type: Type): boolean {
  return (
    isPrimitive(type) || presentOf(type).kind === "never" || isOpaque(presentOf(type), "Column", "Table")
  );
}

function elementOf(list: Type | undefined): Type {
  return list?.kind === "list" ? list.element : { kind: "never" };
}

function isLiteral(e: Expression): boolean {
  if (e.kind !== "binary" || e.operator !== "??") return ["list", "record", "with", "if"].includes(e.kind);
  return e.right.kind === "list" ? e.right.elements.length > 0 : isLiteral(e.right);
}

/** The code for a value that is taken apart where it stands. A literal has no type of its own there, so it gets one. */
export function typed(e: Expression, scope: Scope, emit: Emit): string {
  const code = emit(e, scope);
  return isLiteral(e) || scope.frame.comparedWithNone.has(code)
    ? `(${code} as ${scope.file.type(e.type)})`
    : code;
}

/** The code for a Bool that decides what runs next. TypeScript narrows nothing in code that a bare `false` rules out. */
export function deciding(e: Expression, scope: Scope, emit: Emit): string {
  return e.kind === "bool" ? `(${e.value} as boolean)` : emit(e, scope);
}

/** What TypeScript can tell from its syntax. It refuses `??` after what is always present, or never. */
function presenceOf(e: Expression): "always" | "never" | "unknown" {
  if (e.kind === "none") return "never";
  if (e.type.kind !== "optional") return "always";
  if (e.kind === "if")
    return presenceOf(e.whenTrue) === presenceOf(e.whenFalse) ? presenceOf(e.whenTrue) : "unknown";
  if (e.kind !== "binary") return "unknown";
  return e.left.type.kind === "optional" ? presenceOf(e.right) : "always";
}

/** A call of one of the runtime's set functions. */
function setCall(name: string, element: Type, operands: readonly string[], scope: Scope): string {
  const sameness = isOpaque(element, "Scalar")
    ? "byScalar"
    : isOpaque(elementOf(element), "Column")
      ? "byColumns"
      : "byStructure";
  const by = comparesByIdentity(element) ? [] : [`rt.${sameness}`];
  const isObvious = ["opaque", "number", "never"].includes(element.kind) && !by.includes("rt.byStructure");
  return `rt.${name}${isObvious ? "" : `<${scope.file.type(element)}>`}(${[...operands, ...by].join(", ")})`;
}

/** The relation of `r.columns`, which can tell whether it has a column without listing them. */
function columnsOwner(e: Expression, { frame }: Scope): Expression | undefined {
  return !frame.sites && e.kind === "member" && e.member.name === "columns" && e.target?.type.kind === "rel"
    ? e.target
    : undefined;
}

const SET_FUNCTIONS: Readonly<Record<string, string>> = {
  "+": "union",
  "-": "difference",
  "&": "intersection",
  within: "within",
};

export function binary(e: Of<"binary">, scope: Scope, emit: Emit): string {
  const { operator, left, right } = e;
  const owner = operator === "within" ? columnsOwner(right, scope) : undefined;
  if (owner) return `rt.producedBy(${emit(left, scope)}, ${emit(owner, scope)})`;
  const operand = (side: Expression): string =>
    operator === "and" || operator === "or" ? deciding(side, scope, emit) : emit(side, scope);
  const [a, b] = [operand(left), operand(right)];
  switch (operator) {
    case "and":
      return `(${a} && ${b})`;
    case "or":
      return `(${a} || ${b})`;
    case "??":
      if (left.kind === "none" || left.type.kind !== "optional")
        return `(${left.kind === "none" ? b : a} as ${scope.file.type(e.type)})`;
      if (presenceOf(left) !== "unknown")
        return `(rt.whenPresent(${a} as ${scope.file.type(left.type)}, (it) => it) ?? ${b})`;
      return left.kind === "if" || left.kind === "binary"
        ? `((${a} as ${scope.file.type(left.type)}) ?? ${b})`
        : `(${a} ?? ${b})`;
    case "==":
    case "!=":
      return equality(e, a, b, scope);
    case "^":
      return `((${a}) ** ${b})`;
  }
  if (left.type.kind === "list")
    return setCall(
      SET_FUNCTIONS[operator] as string,
      elementOf(commonType(left.type, right.type)),
      [a, b],
      scope,
    );
  if (isOpaque(left.type, "Value")) return `((rt.compareValues(${a}, ${b}) ?? NaN) ${operator} 0)`;
  if (scope.frame.inputTerms && operator === "*" && right.kind === "inputCost")
    return `(${b} && ${a} * ${b})`;
  if (!isOpaque(e.type, "Cost") || scope.frame.inputTerms) return `(${a} ${operator} ${b})`;
  if (operator === "+") return `${scope.frame.m}.costs.add(${a}, ${b})`;
  return `${scope.frame.m}.costs.scale(${isOpaque(left.type, "Cost") ? `${b}, ${a}` : `${a}, ${b}`})`;
}

/** Scalars and columns are compared most, and have tests of their own that are far quicker than the general one. */
function samenessOf(...types: Type[]): string {
  if (types.every((type) => isOpaque(type, "Scalar"))) return "sameScalar";
  if (types.every((type) => isOpaque(elementOf(type), "Scalar"))) return "sameScalars";
  return types.every((type) => isOpaque(elementOf(type), "Column")) ? "isSameList" : "same";
}

function equality({ operator, left, right }: Of<"binary">, a: string, b: string, scope: Scope): string {
  const withNone = left.kind === "none" || right.kind === "none";
  if (withNone && [left, right].some((side) => presenceOf(side) === "always"))
    return `(${operator === "!="} as boolean)`;
  if (!withNone && !(comparesByIdentity(left.type) && comparesByIdentity(right.type)))
    return `${operator === "==" ? "" : "!"}rt.${samenessOf(left.type, right.type)}(${a}, ${b})`;
  if (withNone) scope.frame.comparedWithNone.add(left.kind === "none" ? b : a);
  const mayBeNarrow = ["number", "string", "enum", "if"].includes(left.kind) || left.type.kind === "bool";
  const widens = !withNone && isPrimitive(left.type) && (scope.frame.retests(left.type) || mayBeNarrow);
  return `(${widens ? `(${a} as ${scope.file.type(left.type)})` : a} ${operator}= ${b})`;
}

const ARRAY_METHODS: Readonly<Record<string, string>> = {
  any: "some",
  all: "every",
  find: "find",
};

/** What each does to a `map`, with no list in between. */
const TOTALS: Readonly<Record<string, string>> = {
  sum: "sumOf",
  product: "productOf",
  min: "leastOf",
  max: "greatestOf",
};

export function listMethod(e: Of<"listMethod">, scope: Scope, emit: Emit): string {
  const { method, target, argument } = e;
  const owner =
    method === "has" && argument?.type.kind === "opaque" ? columnsOwner(target, scope) : undefined;
  if (owner && argument) return `${emit(owner, scope)}.produces(${emit(argument, scope)})`;
  const total = elementOf(target.type).kind === "number" ? TOTALS[method] : undefined;
  if (total && target.kind === "listMethod" && target.method === "map" && target.argument)
    return `rt.${total}(${typed(target.target, scope, emit)}, ${emit(target.argument, scope)})`;

  const element = elementOf(target.type);
  const list = typed(target, scope, emit);
  const given = argument ? emit(argument, scope) : "";
  const count = argument?.kind === "number" ? given : `Math.max(${given}, 0)`;
  const result = argument?.kind === "lambda" ? argument.body.type : element;
  switch (method) {
    case "size":
      return `${list}.length`;
    case "isEmpty":
      return `(${list}.length ${scope.frame.comparesSizes || scope.frame.isNested ? "< 1" : "=== 0"})`;
    case "nonEmpty":
      return `(${list}.length > 0)`;
    case "first":
      return `${list}.at(0)`;
    case "last":
      return `${list}.at(-1)`;
    case "at":
      return `${list}[${given}]`;
    case "has":
      return setCall("has", element, [list, given], scope);
    case "distinct":
      return setCall("distinct", element, [list], scope);
    case "drop":
      return `${list}.slice(${count})`;
    case "take":
      return `rt.take(${list}, ${count})`;
    case "filter":
      return `rt.filter(${list}, ${given})`;
    case "map":
      return result.kind === "number" ? `rt.numbersOf(${list}, ${given})` : `${list}.map(${given})`;
    case "flatMap":
      return `rt.${result.kind === "list" ? "flatMap" : "filterMap"}(${list}, ${given})`;
    case "sortBy":
      return `rt.sortBy(${list}, ${given}${isOpaque(result, "Value") ? ", rt.byValue" : ""})`;
    case "min":
    case "max":
      return `rt.${method === "min" ? "least" : "greatest"}(${list}${isOpaque(element, "Value") ? ", rt.byValue" : ""})`;
    case "sum":
    case "product":
    case "permutations":
      return `rt.${method}(${list})`;
    default:
      return `${list}.${ARRAY_METHODS[method]}(${given})`;
  }
}
