import { ownName } from "../../catalog/lookup.js";
import { sameName } from "../../catalog/names.js";
import type { Column } from "../../runtime/algebra/column.js";
import type { LogicalPlan, Rename } from "../../runtime/algebra/operators.js";
import { join } from "../build.js";
import { freeIn } from "../columns.js";
import { tablesIn } from "../parse/children.js";
import type { Cte, Of } from "../parse/syntax.js";
import type { Binder, Relation, Scope } from "./context.js";
import { lazyField, renamed } from "./tables.js";

/** A CTE that is computed once for all its readers. */
interface Shared {
  readonly name: string;
  readonly definition: Relation;
}

/** The CTEs of one statement. Each is bound when it is first read. */
export class Ctes {
  private readonly declared: Map<Cte, { outer: Scope | undefined; inline: boolean; shared?: Shared }>;
  /** Each comes after those that it reads. */
  private readonly shared: Shared[] = [];
  /** The recursive CTEs whose later branches are being bound. */
  private readonly open = new Set<Cte>();

  /** `around` is set in a binder that only finds the columns of a carried part. */
  constructor(
    private readonly binder: Binder,
    private readonly around?: Ctes,
  ) {
    this.declared = new Map(around?.declared);
  }

  declare(cte: Cte, outer: Scope | undefined): void {
    this.declared.set(cte, { outer, inline: !(cte.materialized ?? cte.uses > 1) });
  }

  read(cte: Cte, alias: string): Relation {
    const state = this.declared.get(cte) ?? { outer: undefined, inline: true };
    if (this.around) return this.definition(cte, state.outer);
    if (!state.shared) {
      const definition = this.definition(cte, state.outer);
      state.inline ||= freeIn(definition.plan).size > 0;
      if (state.inline) return definition;
      let name = cte.name.key;
      while (this.shared.some((other) => other.name === name)) name += "_";
      this.shared.push((state.shared = { name, definition }));
    }
    return this.scan(state.shared, alias);
  }

  /**
   * A macro sees the CTEs around its call, which a plan inlines or renames. Its text is not known, so this gives
   * one that it is likely meant to read: one that hides a table, that an argument names, or that nothing else reads.
   */
  mayBeReadBy(call: Of<"call">): Cte | undefined {
    const { tables, views = [] } = this.binder.catalog;
    const given = call.arguments.map((each) => (each.kind === "literal" ? each.text : ""));
    const names = (): string[] => [...given, ...[...tables, ...views].map(ownName)];
    return [...this.declared.keys()].find(
      ({ name, at, uses, recursive }) =>
        (recursive ? at.start : at.end) <= call.at.start &&
        (uses === 0 || names().some((other) => sameName(other, name.key))),
    );
  }

  /** The definitions of the shared CTEs, in the order in which they were first read. */
  get definitions(): LogicalPlan[] {
    return this.shared.map(({ definition }) => definition.plan);
  }

  /** Shared CTEs read no outer column, so all of them can stand above the whole query. */
  over(plan: LogicalPlan): LogicalPlan {
    return this.shared.reduceRight(
      (body, { name, definition }) => ({ kind: "With", name, definition: definition.plan, body }),
      plan,
    );
  }

  private scan({ name, definition }: Shared, alias: string): Relation {
    const { binder } = this;
    const reads: Rename[] = [];
    // Two outputs of one column are one column to the scan too.
    const read = (source: Column, called = source.name): Column => {
      const known = reads.find((each) => each.source === source);
      if (known) return known.column;
      const column = binder.column(called, source.type);
      if (binder.nulls.has(source)) binder.nulls.add(column);
      reads.push({ column, source });
      return column;
    };
    return {
      plan: { kind: "CteScan", name, reads, alias },
      fields: definition.fields.map((field) => lazyField(field.name, () => read(field.column(), field.name))),
      order: definition.order.map((key) => ({ ...key, column: read(key.column) })),
    };
  }

  private definition(cte: Cte, outer: Scope | undefined): Relation {
    const { binder } = this;
    const { name, columns, query, at } = cte;
    if (!cte.recursive) return renamed(binder, binder.query(query, outer), name, columns);
    if (!this.around) {
      const text = `WITH RECURSIVE ${binder.source.keep(at)}\nSELECT * FROM ${binder.source.keep(name.at)}`;
      const bind = (probe: Binder): Relation => probe.ctes.definition(cte, outer);
      return binder.carry({ what: `the recursive CTE \`${name.text}\``, at, text, syntax: cte, bind });
    }
    // Its first branch gives the columns. The others are bound to find their mistakes, and what they read.
    const [anchor, ...others] = query.body.kind === "set" ? query.body.operands : [];
    if (!anchor || tablesIn(anchor).some((table) => table.cte === cte))
      throw binder.source.error(at, `\`${name.text}\` must be a UNION whose first branch does not read it`);
    const first = renamed(binder, binder.query(anchor, outer), name, columns);
    if (this.open.has(cte)) return first;
    this.open.add(cte);
    const plan = others.reduce(
      (left, other) => join("Semi", left, binder.query(other, outer).plan, []),
      first.plan,
    );
    this.open.delete(cte);
    return { ...first, plan, order: [] };
  }
}
