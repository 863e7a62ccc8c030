import type { OperatorDeclaration } from "../ir/declarations.js";
import type { Field, OpaqueName, Type } from "../ir/types.js";

export type NumberType = Extract<Type, { kind: "number" }>;

// Adding 0 turns -0 into 0.
export const quantity = (bytes: number, time: number): NumberType => ({
  kind: "number",
  bytes: bytes + 0,
  time: time + 0,
});
export const listOf = (element: Type): Type => ({ kind: "list", element: widen(element) });
export const relOf = (operator: OperatorDeclaration | undefined): Type => ({ kind: "rel", operator });
export const opaque = (name: OpaqueName): Type => ({ kind: "opaque", name });

export const NUMBER = quantity(0, 0);
export const BOOL: Type = { kind: "bool" };
export const STRING: Type = { kind: "string" };
export const NEVER: Type = { kind: "never" };
export const ERROR: Type = { kind: "error" };
export const REL = relOf(undefined);
export const SCALAR = opaque("Scalar");
export const COST = opaque("Cost");
export const DISTRIBUTION = opaque("Distribution");

export function optionalOf(value: Type): Type {
  return value.kind === "optional" || value.kind === "error"
    ? value
    : { kind: "optional", value: widen(value) };
}

export function presentOf(type: Type): Type {
  return type.kind === "optional" ? type.value : type;
}

/** The type of a node that is built. A `Filter` or `Project` with nothing to do is its input, so it may be any operator. */
export function builtType(type: Type): Type {
  const operator = type.kind === "rel" ? type.operator : undefined;
  return operator && operator.module.standard && ["Filter", "Project"].includes(operator.name) ? REL : type;
}

/** Forgets which operator a `Rel` is. */
export function widen(type: Type): Type {
  return type.kind === "rel" ? REL : type;
}

export function isOpaque(type: Type, name: OpaqueName): boolean {
  return type.kind === "opaque" && type.name === name;
}

/** `a * b`, or with a power of -1, `a / b`. */
export function multiply(a: NumberType, b: NumberType, power = 1): NumberType {
  return quantity(a.bytes + power * b.bytes, a.time + power * b.time);
}

/** Whether the type, or one inside it, passes the test. */
export function mentions(type: Type, test: (part: Type) => boolean): boolean {
  if (test(type)) return true;
  if (type.kind === "list") return mentions(type.element, test);
  if (type.kind === "optional") return mentions(type.value, test);
  return type.kind === "record" && type.fields.some((field) => mentions(field.type, test));
}

export function hasError(type: Type): boolean {
  return mentions(type, ({ kind }) => kind === "error");
}

/** Whether a value of `from` may stand where a `to` is wanted. */
export function fits(from: Type, to: Type): boolean {
  if (from === to || from.kind === "error" || from.kind === "never") return true;
  switch (to.kind) {
    case "error":
      return true;
    case "optional":
      return fits(presentOf(from), to.value);
    case "number":
      return from.kind === "number" && from.bytes === to.bytes && from.time === to.time;
    case "list":
      return from.kind === "list" && fits(from.element, to.element);
    case "record":
      return (
        from.kind === "record" &&
        from.fields.length === to.fields.length &&
        to.fields.every(({ name, type }) => {
          const field = fieldOf(from, name);
          return field !== undefined && fits(field.type, type);
        })
      );
    case "enum":
      return from.kind === "enum" && from.declaration === to.declaration;
    case "rel":
      return from.kind === "rel" && (to.operator === undefined || from.operator === to.operator);
    case "opaque":
      return isOpaque(from, to.name);
    case "bool":
    case "string":
    case "never":
      return from.kind === to.kind;
  }
}

export function sameType(a: Type, b: Type): boolean {
  return fits(a, b) && fits(b, a);
}

/** The narrowest type that both fit. */
export function commonType(a: Type, b: Type): Type | undefined {
  if (a.kind === "error" || b.kind === "error") return ERROR;
  if (a.kind === "rel" && b.kind === "rel") return REL;
  if (b.kind === "record" && b.name !== undefined && fits(a, b)) return b;
  if (fits(b, a)) return widen(a);
  if (fits(a, b)) return widen(b);
  if (a.kind === "optional" || b.kind === "optional") {
    const value = commonType(presentOf(a), presentOf(b));
    return value && optionalOf(value);
  }
  if (a.kind === "list" && b.kind === "list") {
    const element = commonType(a.element, b.element);
    return element && listOf(element);
  }
  if (a.kind !== "record" || b.kind !== "record" || a.fields.length !== b.fields.length) return undefined;
  const fields: Field[] = [];
  for (const { name, type } of a.fields) {
    const other = fieldOf(b, name);
    const both = other && commonType(type, other.type);
    if (!both) return undefined;
    fields.push({ name, type: both });
  }
  return { kind: "record", name: undefined, fields };
}

/** Those of a record, or of a `Rel` whose operator is known. */
export function fieldsOf(type: Type): readonly Field[] {
  return type.kind === "record" ? type.fields : type.kind === "rel" ? (type.operator?.fields ?? []) : [];
}

export function fieldOf(type: Type, name: string): Field | undefined {
  return fieldsOf(type).find((field) => field.name === name);
}

/** As it is written in a `.cost` file. */
export function showType(type: Type): string {
  switch (type.kind) {
    case "number":
      return showDimension(type);
    case "bool":
      return "Bool";
    case "string":
      return "String";
    case "list":
      return type.element.kind === "never" ? "[]" : `[${showType(type.element)}]`;
    case "optional":
      return type.value.kind === "never" ? "none" : `${showType(type.value)}?`;
    case "record":
      return type.name ?? `{ ${showFields(type.fields)} }`;
    case "enum":
      return type.declaration.name;
    case "rel":
      return "Rel";
    case "opaque":
      return type.name;
    case "never":
      return "nothing";
    case "error":
      return "?";
  }
}

export function showFields(fields: readonly Field[]): string {
  return fields.map(({ name, type }) => `${name}: ${showType(type)}`).join(", ");
}

/** "a Time", "an Index", "Bytes". */
export function aType(type: Type): string {
  const shown = showType(type);
  if (type.kind === "list") return shown === "[]" ? "an empty list" : `a list ${shown}`;
  if (type.kind === "optional") return shown === "none" ? "`none`" : `an optional ${shown}`;
  return /^(Bytes|1|nothing)/.test(shown) ? shown : `${/^[AEIO]/.test(shown) ? "an" : "a"} ${shown}`;
}

function showDimension({ bytes, time }: NumberType): string {
  const powers = (sign: number): string[] =>
    (
      [
        ["Time", sign * time],
        ["Bytes", sign * bytes],
      ] as const
    ).flatMap(([name, power]) => (power > 1 ? [`${name}^${power}`] : power === 1 ? [name] : []));
  const [above, below] = [powers(1), powers(-1)];
  return [above.join("*") || (below.length > 0 ? "1" : "Number"), ...below].join("/");
}

export const MAX_TYPE_SIZE = 500;

/** Each `let` can double a type, as in `{ a: x, b: x }`, and every walk over it would take as long. */
export function isTooLarge(type: Type): boolean {
  let parts = 0;
  return mentions(type, () => ++parts > MAX_TYPE_SIZE);
}
