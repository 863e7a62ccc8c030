import { isColumn } from "../../runtime/algebra/column.js";
import { make } from "../../runtime/algebra/constructors.js";
import type { LogicalPlan } from "../../runtime/algebra/operators.js";
import type { SortKey } from "../../runtime/index.js";
import type { Dialect } from "../../sql/dialect.js";

/** A field that each standard operator has. */
const OPERATOR_FIELDS: Readonly<Record<LogicalPlan["kind"], string>> = {
  Scan: "table",
  Values: "tuples",
  Filter: "where",
  Project: "define",
  Join: "joinKind",
  Apply: "joinKind",
  Aggregate: "calls",
  GroupingSets: "sets",
  Window: "frame",
  Generate: "generators",
  Extension: "operator",
  Union: "merge",
  Limit: "offset",
  With: "body",
  CteScan: "reads",
};

const DISTRIBUTIONS = ["Anywhere", "Gathered", "Hashed", "Clustered"];

/** What sort of value of the language an object in a node's bindings is. They carry no type. */
export function sortOf(value: object): "Column" | "Table" | "Value" | "Scalar" | "Rel" | "record" {
  const has = (...fields: string[]): boolean => fields.every((field) => field in value);
  if (isColumn(value)) return "Column";
  if (has("name", "foreignKeys")) return "Table";
  const { kind } = value as { readonly kind?: unknown };
  if (typeof kind !== "string" || DISTRIBUTIONS.includes(kind)) return "record";
  if (Object.hasOwn(OPERATOR_FIELDS, kind) && has(OPERATOR_FIELDS[kind as LogicalPlan["kind"]])) return "Rel";
  if (Object.hasOwn(make, kind)) return "Scalar";
  return /^[a-z]/.test(kind) && has("text") ? "Value" : "record";
}

/** A binding, once it is small data, on one line: `by_day (day, shop) unique`, `{left: a, right: b}`. */
export function inWords(value: unknown, dialect: Dialect): string {
  const inner = (part: unknown): string => inWords(part, dialect);
  if (Array.isArray(value)) return `(${value.map(inner).join(", ")})`;
  if (typeof value === "number" && !Number.isInteger(value)) return String(Number(value.toPrecision(3)));
  if (typeof value !== "object" || value === null) return String(value ?? "none");
  const { name, columns, unique, column, descending } = value as Readonly<Record<string, unknown>>;
  if (columns && typeof unique === "boolean")
    return [name, inner(columns), unique && "unique"].filter(Boolean).join(" ");
  if (column && typeof descending === "boolean") return inner(column) + direction(value as SortKey, dialect);
  return `{${Object.entries(value)
    .map(([field, part]) => `${field}: ${inner(part)}`)
    .join(", ")}}`;
}

/** What follows a sort key's column, as far as it is not the dialect's default. */
export function direction({ descending, nullsFirst }: SortKey, dialect: Dialect): string {
  const isUsual = nullsFirst === undefined || nullsFirst === dialect.nullsFirst(descending);
  return (descending ? " desc" : "") + (isUsual ? "" : ` nulls ${nullsFirst ? "first" : "last"}`);
}
