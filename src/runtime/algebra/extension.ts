import { mapShared } from "../lists/short.js";
import type { Column, Columns, Distribution } from "./column.js";
import type { Scalar } from "./scalar.js";
import type { Table } from "./table.js";
import type { SqlType } from "./types.js";

// The operators that `.cost` files declare. Their traversals follow the types of their fields.

export type FieldType =
  | { readonly kind: "Rel" | "Scalar" | "Column" | "Table" | "Value" | "Distribution" | "Bool" | "String" }
  /** A column that the operator defines. In a record such as a `Definition`, its type follows from the rest. */
  | { readonly kind: "NewColumn"; readonly type?: SqlType }
  /** `unit` is its dimension in base units, as `ns/B`. */
  | { readonly kind: "Number"; readonly unit?: string }
  | { readonly kind: "enum"; readonly members: readonly string[] }
  | { readonly kind: "list"; readonly of: FieldType; readonly isConjunction?: true }
  | { readonly kind: "optional"; readonly of: FieldType }
  /** `name` is set for a built-in record. */
  | { readonly kind: "record"; readonly name?: string; readonly fields: readonly Field[] }
  /** No plan is made of it, and SQL cannot say it. */
  | { readonly kind: "other" };

export interface Field {
  readonly name: string;
  /** Its property, where that cannot have its name. */
  readonly key?: string;
  readonly type: FieldType;
}

/** SQL text, with a hole where a field stands. */
export type SqlTemplate = readonly (string | { readonly field: string; readonly separator?: string })[];

declare const FIELDS: unique symbol;

/** A declared operator, as plain data. Within one planner, one object stands for it. */
export interface ExtensionType<Fields = object> {
  readonly name: string;
  readonly fields: readonly Field[];
  /** It has no `means`. */
  readonly isOpaque?: boolean;
  /** By target. */
  readonly sql?: Readonly<Record<string, SqlTemplate>>;
  readonly [FIELDS]?: Fields;
}

/** A use of a declared operator. `R` is the type of the inputs among its fields. */
export interface Extension<Fields = object, R = never> {
  readonly kind: "Extension";
  readonly operator: ExtensionType<Fields>;
  readonly fields: Fields;
  /** Only an opaque operator has it: the columns of its inputs that it sees and hands on. Rules may give them more. By default, all. */
  readonly carries?: Columns | undefined;
  /** Only outside the planner: what it means, over the very objects that are its inputs. */
  readonly meaning?: R | undefined;
}

export function extension<Fields>(
  operator: ExtensionType<Fields>,
  fields: NoInfer<Fields>,
): Extension<Fields> {
  return { kind: "Extension", operator, fields };
}

type Use<R> = Extension<object, R>;
type Change<T> = (part: T) => T;
/** Gets each part that is no list, optional or record. */
type Visit = (part: never, type: FieldType) => unknown;

function mapValue(value: unknown, type: FieldType, visit: Visit): unknown {
  if (value === undefined) return value;
  if (type.kind === "optional") return mapValue(value, type.of, visit);
  if (type.kind === "list") return mapShared(value as unknown[], (each) => mapValue(each, type.of, visit));
  return type.kind === "record"
    ? mapFields(value as object, type.fields, visit)
    : visit(value as never, type);
}

/** The same object if no part changes. */
function mapFields(record: object, fields: readonly Field[], visit: Visit): object {
  return fields.reduce((mapped, { name, key = name, type }) => {
    const before: unknown = Reflect.get(record, key);
    const after = mapValue(before, type, visit);
    return after === before ? mapped : { ...mapped, [key]: after };
  }, record);
}

function mapParts<A, B>(node: Use<unknown>, kind: FieldType["kind"], change: (part: A) => B): object {
  return mapFields(node.fields, node.operator.fields, (part, type) =>
    type.kind === kind ? change(part) : part,
  );
}

function collect<T>(map: (note: Change<T>) => unknown): T[] {
  const parts: T[] = [];
  map((part) => (parts.push(part), part));
  return parts;
}

export function inputsOf<R>(node: Use<R>): readonly R[] {
  return collect((note) => mapParts(node, "Rel", note));
}

export function withInputs<R>(node: Use<unknown>, inputs: readonly R[]): Use<R> {
  const { kind, operator, carries } = node;
  let next = 0;
  return { kind, operator, fields: mapParts(node, "Rel", () => inputs[next++]), carries };
}

export function scalarsOf<R>(node: Use<R>): readonly Scalar[] {
  return collect((note) => mapParts(node, "Scalar", note));
}

export function mapScalars<R>(node: Use<R>, change: Change<Scalar>): Use<R> {
  const fields = mapParts(node, "Scalar", change);
  return fields === node.fields ? node : { ...node, fields, meaning: undefined };
}

export function listedColumns<R>(node: Use<R>): Columns {
  return collect((note) => mapColumns(node, note));
}

export function mapColumns<R>(node: Use<R>, change: Change<Column>): Use<R> {
  const fields = mapFields(node.fields, node.operator.fields, (part, { kind }) => {
    if (kind === "Column" || kind === "NewColumn") return change(part);
    const spread: Distribution = part;
    if (kind !== "Distribution" || !("columns" in spread)) return part;
    return mapDistribution(spread, change);
  });
  const carries = node.carries && mapShared(node.carries, change);
  return fields === node.fields && carries === node.carries
    ? node
    : { ...node, fields, carries, meaning: undefined };
}

function mapDistribution(
  spread: Extract<Distribution, { columns: Columns }>,
  change: Change<Column>,
): Distribution {
  const columns = mapShared(spread.columns, change);
  return columns === spread.columns ? spread : { ...spread, columns };
}

/** The columns that its fields define. */
export function addedColumns<R>(node: Use<R>): Columns {
  return collect((note) => mapParts(node, "NewColumn", note));
}

export function tablesOf<R>(node: Use<R>): readonly Table[] {
  return collect((note) => mapParts(node, "Table", note));
}
