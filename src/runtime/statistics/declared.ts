import type { Column } from "../algebra/column.js";
import type { EntryFields, Table } from "../algebra/table.js";
import { CostcError } from "../errors.js";
import { parseQuantity, sameDimension, unitOf } from "../units.js";
import type { StatisticInfo, StatisticType } from "../planner.js";
import type { Index } from "./storage.js";

/** A `statistic` of a model: a field that it reads from the catalog's entries. */
export class Statistic<T = unknown> implements StatisticInfo {
  private readonly known = new WeakMap<EntryFields, T>();

  constructor(
    readonly owner: StatisticInfo["owner"],
    readonly name: string,
    readonly type: StatisticType,
  ) {}

  get expected(): string {
    return expected(this.type);
  }

  read(json: unknown): T | undefined {
    return read(json, this.type) as T | undefined;
  }

  /** `undefined` if the catalog does not say. */
  of(subject: Table | Column | Index): T | undefined {
    const fields = "source" in subject ? subject.source?.column.fields : subject.fields;
    if (!fields) return undefined;
    let value = this.known.get(fields);
    if (value !== undefined || !Object.hasOwn(fields, this.name)) return value;
    value = this.read(fields[this.name]);
    if (value === undefined) {
      const name = "source" in subject ? `${subject.source?.table.name}.${subject.name}` : subject.name;
      const place = `in the catalog, \`${this.name}\` of the ${this.owner.toLowerCase()} \`${name}\``;
      throw new CostcError(`${place} must be ${this.expected}, not ${JSON.stringify(fields[this.name])}`);
    }
    this.known.set(fields, value);
    return value;
  }
}

function read(json: unknown, type: StatisticType): unknown {
  switch (type.kind) {
    case "bool":
      return typeof json === "boolean" ? json : undefined;
    case "string":
      return typeof json === "string" ? json : undefined;
    case "enum":
      return typeof json !== "string" || type.members.includes(json)
        ? read(json, { kind: "string" })
        : type.members.find((member) => member.toLowerCase() === json.toLowerCase());
    case "number": {
      if (json === 0 || unitOf(type.dimension) === "") return Number.isFinite(json) ? json : undefined;
      const { value, dimension } = (typeof json === "string" && parseQuantity(json)) || {};
      return dimension && sameDimension(dimension, type.dimension) && Number.isFinite(value)
        ? value
        : undefined;
    }
    case "list": {
      const items = Array.isArray(json) ? json.map((item) => read(item, type.element)) : undefined;
      return items?.includes(undefined) ? undefined : items;
    }
  }
}

function expected(type: StatisticType): string {
  switch (type.kind) {
    case "bool":
      return "true or false";
    case "string":
      return "text";
    case "enum":
      return `one of ${type.members.map((member) => `"${member}"`).join(", ")}`;
    case "number":
      return unitOf(type.dimension) ? `a quantity such as "100${unitOf(type.dimension)}"` : "a plain number";
    case "list":
      return `a list in which each item is ${expected(type.element)}`;
  }
}
