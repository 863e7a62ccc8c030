import type { Column } from "../runtime/algebra/column.js";
import type { Query } from "../runtime/algebra/operators.js";
import type { Scalar } from "../runtime/algebra/scalar.js";
import { kindOfType } from "../runtime/algebra/types.js";
import { operatorsOf } from "../sql/columns.js";

type Statistic = "rows" | "distinct" | "nulls" | "min and max";

/** Gathers the statistics that queries call for and the catalog lacks, to name each of them once. */
export class MissingStatistics {
  /** Columns, by table. */
  private readonly missing = new Map<Statistic, Map<string, Set<string>>>();

  add(query: Query): void {
    for (const node of operatorsOf(query.root)) {
      if (node.kind === "Scan" && node.table.rows === undefined) this.note("rows", node.table.name);
      else if (node.kind === "Filter") this.predicates(node.where);
      else if (node.kind === "Join" || node.kind === "Apply") this.predicates(node.on);
      else if (node.kind === "Aggregate") for (const key of node.keys) this.need("distinct", key);
    }
  }

  warnings(): string[] {
    return [...this.missing].map(([statistic, tables]) => {
      const names = [...tables].flatMap(([table, columns]) =>
        columns.size === 0 ? [table] : [...columns].map((column) => `${table}.${column}`),
      );
      return `the catalog has no ${statistic} statistic for ${names.sort().join(", ")}; the model's default stands in`;
    });
  }

  private predicates(predicates: readonly Scalar[]): void {
    for (const p of predicates) {
      if (p.kind === "And" || p.kind === "Or") this.predicates(p.terms);
      else if (p.kind === "Not") this.predicates([p.a]);
      else if (p.kind === "IsNull") this.needOf("nulls", p.a);
      else if (p.kind === "In") this.needOf("distinct", p.a);
      else if (p.kind === "Between") this.needOf("min and max", p.a);
      else if (p.kind === "Compare" && ["Eq", "Same", "Ne"].includes(p.op)) this.needOf("distinct", p.a, p.b);
      else if (p.kind === "Compare" && p.b.kind !== "Ref") this.needOf("min and max", p.a);
    }
  }

  private needOf(statistic: Statistic, ...operands: Scalar[]): void {
    for (const operand of operands) if (operand.kind === "Ref") this.need(statistic, operand.column);
  }

  private need(statistic: Statistic, { source }: Column): void {
    if (!source || source.table.rows === 0) return;
    const { stats, nullable, type, name } = source.column;
    const known =
      statistic === "distinct"
        ? stats?.ndv !== undefined
        : statistic === "nulls"
          ? !nullable || stats?.nulls !== undefined
          : kindOfType(type) === "string" ||
            stats?.ndv === 0 ||
            (stats?.histogram ?? (stats?.min && stats.max));
    if (!known) this.note(statistic, source.table.name).add(name);
  }

  private note(statistic: Statistic, table: string): Set<string> {
    const tables = this.missing.get(statistic) ?? new Map<string, Set<string>>();
    const columns = tables.get(table) ?? new Set<string>();
    this.missing.set(statistic, tables.set(table, columns));
    return columns;
  }
}
