import { systemNamed } from "../../backends/index.js";
import type { Column, Columns, Ordering } from "../../runtime/algebra/column.js";
import type { Call, Definition, LogicalPlan } from "../../runtime/algebra/operators.js";
import type { Bindings, PhysicalNode, Plan } from "../../runtime/physical.js";
import type { CompareOp, Scalar } from "../../runtime/algebra/scalar.js";
import type { Value } from "../../runtime/algebra/value.js";
import type { Table } from "../../runtime/algebra/table.js";
import type { Dialect } from "../../sql/dialect.js";
import { ownOperators, preorder } from "../nodes.js";
import { direction, inWords, sortOf } from "./bindings.js";

const COMPARE: Record<CompareOp, string> = {
  Eq: "=",
  Same: "<=>",
  Ne: "<>",
  Lt: "<",
  Le: "<=",
  Gt: ">",
  Ge: ">=",
};

/** How tightly each form binds. */
const [OR, AND, TEST, SUM, PRODUCT, ATOM] = [1, 2, 3, 4, 5, 6];
const INFIX = new Map(
  Object.entries({ "+": SUM, "-": SUM, "||": SUM, "*": PRODUCT, "/": PRODUCT, "%": PRODUCT }),
);
const LISTED_ITEMS = 6;

/** Says in a line, for people, what each operator of one plan does. */
export class Describer {
  /** Names of columns that more than one table of the plan has. */
  private readonly ambiguous = new Set<string>();
  private readonly cteAliases = new Map<Column, string>();

  private readonly dialect: Dialect;

  constructor({ root, query }: Pick<Plan, "root" | "query">) {
    this.dialect = systemNamed(query.dialect, "dialect").dialect;
    const seen = new Map<string, string>();
    for (const operator of preorder(root).flatMap(ownOperators)) {
      if (operator.kind === "CteScan") {
        for (const { column } of operator.reads) this.cteAliases.set(column, operator.alias ?? operator.name);
      }
      if (operator.kind !== "Scan") continue;
      for (const { name } of operator.table.columns) {
        if ((seen.get(name) ?? operator.table.name) !== operator.table.name) this.ambiguous.add(name);
        seen.set(name, operator.table.name);
      }
    }
  }

  node(node: PhysicalNode): string {
    const values = [...Object.entries(this.bindings(node)), ...Object.entries(this.properties(node))];
    // A `for` that chooses a property's value would say it twice.
    const named = new Set(values.map(([name, value]) => `${name} = ${inWords(value, this.dialect)}`));
    return [...this.work(node), ...named].filter(Boolean).join("; ");
  }

  private work(node: PhysicalNode): string[] {
    if (node.logical !== null) {
      const own = ownOperators(node);
      // A chain's conditions go from the lowest up, as its inputs do.
      if (own.every(({ kind }) => kind === "Join") && node.inputs.length > 2) own.reverse();
      // A declared operator's fields are among the bindings.
      return own.map((operator) => (operator.kind === "Extension" ? "" : this.operator(operator)));
    }
    if (node.enforces === "order") return [this.order(node.order)];
    if (node.enforces !== "distribution") return [];
    const { distribution } = node;
    return ["columns" in distribution ? `by ${this.columns(distribution.columns)}` : "to one partition"];
  }

  /** Its declared properties, in the form of its bindings. */
  properties(node: PhysicalNode): Bindings {
    return this.fields(node.properties);
  }

  /** A node's bindings as small data: columns and tables by their names, and expressions as text. */
  bindings(node: PhysicalNode): Bindings {
    return this.fields(node.bindings);
  }

  private fields(record: object): Bindings {
    return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, this.value(value)]));
  }

  inWords(value: unknown): string {
    return inWords(this.value(value), this.dialect);
  }

  private value(value: unknown): unknown {
    if (typeof value !== "object" || value === null) return value ?? null;
    if (Array.isArray(value)) return value.map((element) => this.value(element));
    switch (sortOf(value)) {
      case "Column":
        return (value as Column).name;
      case "Table":
        return (value as Table).name;
      case "Value":
        return constant(value as Value);
      case "Scalar":
        return this.scalar(value as Scalar);
      case "Rel":
        return words((value as LogicalPlan).kind, this.operator(value as LogicalPlan));
      case "record":
        return this.fields(value);
    }
  }

  operator(node: LogicalPlan): string {
    switch (node.kind) {
      case "Scan":
        return aliased(node.table.name, node.alias);
      case "CteScan":
        return aliased(node.name, node.alias);
      case "With":
        return node.name;
      case "Values":
        return node.tuples.length === 0 ? "no rows" : "";
      case "Union":
        return "";
      case "Filter":
        return this.scalar({ kind: "And", terms: node.where });
      case "Project":
        return this.definitions(node.define);
      case "Join":
      case "Apply": {
        const kind = node.joinKind === "Inner" ? "" : node.joinKind.toLowerCase();
        if (node.on.length === 0) return kind || "cross product";
        return words(kind, "on", this.scalar({ kind: "And", terms: node.on }));
      }
      case "Aggregate":
        return words(this.calls(node.calls), node.keys.length > 0 && `by ${this.columns(node.keys)}`);
      case "GroupingSets":
        return words(
          this.calls(node.calls),
          "by",
          node.sets.map((set) => `(${this.columns(set)})`).join(", "),
        );
      case "Window": {
        const partition = node.partition.length > 0 && `per ${this.columns(node.partition)}`;
        return words(this.calls(node.calls), partition, this.order(node.order));
      }
      case "Generate": {
        const calls = node.generators.map((call) => `${call.name}(${this.list(call.arguments)})`);
        return words(
          node.outer && "outer",
          calls.join(", "),
          node.position !== undefined && `with ${node.position.name}`,
        );
      }
      case "Extension": {
        const fields = node.operator.fields.filter(
          ({ type }) => (type.kind === "list" ? type.of : type).kind !== "Rel",
        );
        return fields
          .map(({ name, key = name }) => `${name} = ${this.inWords(Reflect.get(node.fields, key))}`)
          .join("; ");
      }
      case "Limit": {
        const count = Number.isFinite(node.count) && String(node.count);
        return words(count, node.offset > 0 && `offset ${node.offset}`, this.order(node.order));
      }
    }
  }

  private column(column: Column): string {
    const { source, name } = column;
    const qualified = source && (source.alias !== source.table.name || this.ambiguous.has(name));
    const alias = qualified ? source.alias : this.cteAliases.get(column);
    return alias === undefined ? name : `${alias}.${name}`;
  }

  private columns(columns: Columns): string {
    return columns.map((column) => this.column(column)).join(", ");
  }

  private order(order: Ordering): string {
    const keys = order.map((key) => this.column(key.column) + direction(key, this.dialect));
    return keys.length > 0 ? `by ${keys.join(", ")}` : "";
  }

  private definitions(definitions: readonly Definition[]): string {
    return definitions.map(({ column, value }) => aliased(this.scalar(value), column.name)).join(", ");
  }

  private calls(calls: readonly Call[]): string {
    const call = (c: Call): string => {
      const inner = this.list(c.arguments) || (c.name === "count" ? "*" : "");
      return `${c.name}(${words(c.distinct && "distinct", inner)})`;
    };
    return calls.map(call).join(", ");
  }

  private list(items: readonly Scalar[]): string {
    const shown = items.slice(0, LISTED_ITEMS).map((item) => this.scalar(item));
    return [...shown, ...(items.length > shown.length ? [`… ${items.length - shown.length} more`] : [])].join(
      ", ",
    );
  }

  /** In parentheses if it binds less tightly than `least`. */
  scalar(scalar: Scalar, least = OR): string {
    const [binding, text] = this.form(scalar);
    return binding < least ? `(${text})` : text;
  }

  private form(s: Scalar, not = ""): readonly [binding: number, text: string] {
    const operand = (scalar: Scalar): string => this.scalar(scalar, SUM);
    switch (s.kind) {
      case "Ref":
        return [ATOM, this.column(s.column)];
      case "Literal":
        return [ATOM, constant(s.value)];
      case "Null":
        return [ATOM, "null"];
      case "And":
      case "Or": {
        const [first, second] = s.terms;
        if (!first) return [ATOM, String(s.kind === "And")];
        if (!second) return this.form(first);
        const text = s.terms.map((term) => this.scalar(term, TEST)).join(` ${s.kind.toLowerCase()} `);
        return [s.kind === "And" ? AND : OR, text];
      }
      case "Not":
        if (["IsNull", "In", "Between", "Like"].includes(s.a.kind)) return this.form(s.a, "not ");
        return [TEST, `not ${this.scalar(s.a, ATOM)}`];
      case "IsNull":
        return [TEST, `${operand(s.a)} is ${not}null`];
      case "In":
        return [TEST, `${operand(s.a)} ${not}in (${this.list(s.items)})`];
      case "Between":
        return [TEST, `${operand(s.a)} ${not}between ${operand(s.low)} and ${operand(s.high)}`];
      case "Like":
        return [TEST, `${operand(s.a)} ${not}like ${operand(s.b)}`];
      case "Compare":
        return [TEST, `${operand(s.a)} ${COMPARE[s.op]} ${operand(s.b)}`];
      case "Case": {
        const arms = s.results.map((result, i) => {
          const condition = s.conditions[i];
          return `${condition ? `when ${this.scalar(condition)} then` : "else"} ${this.scalar(result)}`;
        });
        return [ATOM, `case ${arms.join(" ")} end`];
      }
      case "Cast":
        return [ATOM, `${this.scalar(s.a, ATOM)}::${s.type}`];
      case "Function": {
        const binding = INFIX.get(s.name);
        const [a, b] = s.arguments;
        if (binding === undefined || !a) return [ATOM, `${s.name}(${this.list(s.arguments)})`];
        if (!b) return [PRODUCT, s.name + this.scalar(a, ATOM)];
        return [
          binding,
          s.arguments.map((x, i) => this.scalar(x, binding + Math.min(i, 1))).join(` ${s.name} `),
        ];
      }
    }
  }
}

const words = (...parts: (string | false)[]): string => parts.filter(Boolean).join(" ");

const aliased = (name: string, alias: string | undefined): string =>
  alias === undefined || alias === name ? name : `${name} as ${alias}`;

function constant({ kind, text }: Value): string {
  if (kind === "interval") return `interval ${text}`;
  return ["string", "date", "time", "timestamp"].includes(kind) ? `'${text.replaceAll("'", "''")}'` : text;
}
