import type { Type } from "../../compiler/ir/types.js";
import { printable } from "../../io/printable.js";
import { describe } from "../../runtime/algebra/describe.js";
import type { Distribution } from "../../runtime/algebra/column.js";
import type { LogicalPlan } from "../../runtime/algebra/operators.js";
import { BARRIER, isOperator, type Node, type Rel } from "../../runtime/algebra/rel.js";
import type { Describer } from "../view/describe.js";
import { quantity } from "../view/quantity.js";

const LISTED = 6;
const LONGEST = 100;

export const shortened = (text: string, most = LONGEST): string =>
  text.length > most ? `${text.slice(0, most - 1).trimEnd()}…` : text;

/** The operator itself, where the rewriter has hidden it from the rules. */
export const unhidden = (node: Node): Node => (isOperator(node, BARRIER) ? node.fields : node);

/** Values of the language, for people. */
export class Values {
  constructor(readonly describer: Describer) {}

  /** `the Left Join of a, b (on x = u)`. A group of the memo has several nodes. */
  relation(rel: Rel, node: Node = rel.node): string {
    const shown = unhidden(node);
    const detail = ["Scan", "CteScan"].includes(shown.kind)
      ? ""
      : this.describer.operator(shown as LogicalPlan).replace(/^(left|full|single|semi|anti|mark)\b ?/, "");
    return printable(describe(rel, shown) + (detail && ` (${shortened(detail, 60)})`));
  }

  show(value: unknown, type: Type): string {
    return shortened(printable(this.text(value, type)));
  }

  private text(value: unknown, type: Type): string {
    if (value === undefined) return "none";
    switch (type.kind) {
      case "number":
        return quantity(value as number, type);
      case "string":
        return JSON.stringify(value);
      case "optional":
        return this.text(value, type.value);
      case "list": {
        const all = value as readonly unknown[];
        const more = all.length > LISTED ? [`… ${all.length - LISTED} more`] : [];
        return `[${[...all.slice(0, LISTED).map((each) => this.text(each, type.element)), ...more].join(", ")}]`;
      }
      case "rel":
        return describe(value as Rel);
      case "record": {
        if (type.name === "SortKey" || type.name === "Index") break;
        const field = (name: string): unknown => Reflect.get(value as object, name);
        return `{ ${type.fields.map(({ name, type: own }) => `${name}: ${this.text(field(name), own)}`).join(", ")} }`;
      }
      case "opaque":
        if (type.name === "Distribution") return this.distribution(value as Distribution);
        if (["ColumnStats", "Histogram", "Cost"].includes(type.name)) return `a ${type.name}`;
    }
    return this.describer.inWords(value);
  }

  private distribution(value: Distribution): string {
    return value.kind + ("columns" in value ? this.describer.inWords(value.columns) : "");
  }
}
