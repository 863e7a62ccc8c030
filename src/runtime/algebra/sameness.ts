import type { Sameness } from "../lists/sets.js";
import { isSameList } from "../lists/short.js";
import { type Columns, isColumn } from "./column.js";
import { Rel } from "./rel.js";
import type { Scalar } from "./scalar.js";
import { compareValues, sameScalar, scalarKey } from "./scalars/index.js";
import type { Value } from "./value.js";

export const byScalar: Sameness<Scalar> = { same: sameScalar, key: scalarKey };

export const byColumns: Sameness<Columns> = { same: isSameList, key: structuralKey };

export const byStructure: Sameness<unknown> = { same, key: structuralKey };

/** Values that have no order, such as a number and a string, tie. */
export function byValue(a: Value, b: Value): number {
  return compareValues(a, b) ?? 0;
}

/** `==` of the language: by structure. Two columns differ in their ids, and two tables in their names. */
export function same(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (!isObject(a) || !isObject(b)) return false;
  if (Array.isArray(a)) {
    if (!Array.isArray(b) || a.length !== b.length) return false;
    for (let i = 0; i < a.length; i++) if (a[i] !== b[i] && !same(a[i], b[i])) return false;
    return true;
  }
  if (a instanceof Rel) return b instanceof Rel && a.kind === b.kind && same(a.node, b.node);
  if (a.kind !== b.kind && !isObject(a.kind)) return false;
  for (const field in a) if (!same(a[field], b[field])) return false;
  return true;
}

/** Equal for values that are the `same`, and seldom for others. It is far quicker than a key, and tells less. */
export function hashOf(value: unknown): number {
  if (typeof value === "number") return (value * 1021) | 0;
  if (typeof value === "string") return (value.length + value.charCodeAt(value.length - 1)) | 0;
  if (!isObject(value) || value instanceof Rel || "foreignKeys" in value) return 0;
  if (typeof value.id === "number") return Math.imul(value.id + 1, value.id + 7919);
  let hash = 0;
  if (Array.isArray(value)) for (const element of value) hash = (31 * hash + hashOf(element)) | 0;
  else for (const field in value) hash = (hash + hashOf(value[field])) | 0;
  return hash >> 1;
}

function structuralKey(value: unknown): string {
  if (!isObject(value)) return typeof value === "string" ? JSON.stringify(value) : String(value);
  if (Array.isArray(value)) return `[${value.map(structuralKey).join()}]`;
  if (value instanceof Rel) return structuralKey(value.node);
  // A column or a table leads to all of the table's statistics.
  if (isColumn(value)) return `#${value.id}`;
  if ("foreignKeys" in value) return structuralKey(value.name);
  const fields = Object.keys(value).sort();
  return `{${fields.map((field) => structuralKey(value[field])).join()}}`;
}

type Fields = Readonly<Record<string, unknown>>;

function isObject(value: unknown): value is Fields {
  return typeof value === "object" && value !== null;
}
