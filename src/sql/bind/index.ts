import { wholeName } from "../../catalog/lookup.js";
import type { Column, ColumnSource } from "../../runtime/algebra/column.js";
import {
  type Extension,
  inputsOf,
  listedColumns,
  type LogicalPlan,
  type Query,
} from "../../runtime/algebra/operators.js";
import type { Scalar } from "../../runtime/algebra/scalar.js";
import type { Catalog, View } from "../../runtime/algebra/table.js";
import type { SqlType } from "../../runtime/algebra/types.js";
import type { Planner } from "../../runtime/planner.js";
import { operatorsOf } from "../columns.js";
import type { Dialect } from "../dialect.js";
import { parse } from "../parse/query.js";
import type * as syntax from "../parse/syntax.js";
import { LIMITS, Source, type Span } from "../source.js";
import { carry, reasonToCarry } from "./carried.js";
import type { Binder, BinderOptions, Declared, From, Part, Relation, Scope, Truth } from "./context.js";
import { Ctes } from "./ctes.js";
import { bindExpression } from "./expressions.js";
import { layoutText } from "./layout.js";
import { bindBody, selectingAll } from "./query.js";
import { aliased, renamed } from "./tables.js";

/** A view that a script creates keeps its place there, and its variables. */
export interface ScriptView extends View {
  readonly source?: Source;
}

const TOO_MANY = {
  tables: "the query reads too many tables",
  aliasExpansions: "aliases refer to each other too often",
};

export class QueryBinder implements Binder {
  readonly operators: readonly Declared[];
  readonly nulls = new Set<Column>();
  readonly unnamed = new Set<string>();
  /** The definitions of the views that it has read. */
  readonly inlined = new Set<Source>();
  ctes: Ctes;
  private readonly spent = { tables: 0, aliasExpansions: 0 };
  /** The views that are being bound, the innermost last. */
  private readonly views: View[];
  private columns = 0;
  private queryDepth = 0;
  private expressionDepth = 0;

  constructor(
    public source: Source,
    readonly catalog: Catalog,
    readonly dialect: Dialect,
    readonly options: BinderOptions = {},
    /** Set in a binder that only finds the columns of a carried part. */
    private readonly around?: QueryBinder,
  ) {
    this.ctes = new Ctes(this, around?.ctes);
    this.views = [...(around?.views ?? [])];
    this.operators = (options.models ?? []).flatMap((planner) =>
      planner.model.operators
        .toReversed()
        .map((type) => ({ type, meaningOf: (node) => this.meaningOf(planner, node) })),
    );
  }

  /** The syntax of `source`. FROM may call the dialect's table functions and the models' operators. */
  parse(): syntax.Statement {
    const callable = new Set([
      ...this.dialect.tableFunctions.keys(),
      ...this.operators.map(({ type }) => type.name),
    ]);
    return parse(this.source, this.dialect, [...callable]);
  }

  private meaningOf(planner: Planner, node: Extension): LogicalPlan {
    const meaning = planner.meaningOf(node, this.columns);
    for (const { id } of operatorsOf(meaning).flatMap((each) => listedColumns(each)))
      this.columns = Math.max(this.columns, id + 1);
    return meaning;
  }

  bind(query: syntax.Statement): Query {
    const { body, layout, limit, offset, paging, parameters } = query;
    const { plan, fields, order } = this.block(
      layout && !limit && !offset ? { ...query, layout: undefined } : query,
      undefined,
    );
    const output = fields.map(({ name, column }) => ({ name, column: column() }));
    const keepsLayout = layout && this.options.staysHome !== false;
    const text = keepsLayout && !limit && !offset ? layoutText(this, query, output) : undefined;
    if (keepsLayout && text === undefined) {
      this.ctes = new Ctes(this);
      return this.bind(selectingAll(query));
    }
    const clauses = {
      hint: body.kind === "select" ? body.hint : undefined,
      layout: text,
      paging: paging && numbered(this.source.keep(paging), parameters.length),
      variables: [this.source, ...this.inlined].some(({ kept }) => kept.size > 0) || undefined,
      parameters: parameters.length > 0 ? parameters : undefined,
    };
    const root = this.ctes.over(plan);
    let level = [root];
    for (let depth = 0; level.length > 0; depth++, level = level.flatMap((node) => inputsOf(node)))
      if (depth > LIMITS.planDepth)
        throw this.source.pastLimit(query.at, "too many operators stand on top of each other", "planDepth");
    const { functions } = this.catalog;
    return {
      root,
      output,
      order,
      dialect: this.dialect.name,
      ...(Object.values(clauses).some(Boolean) && { clauses }),
      ...(functions?.length && { functions }),
    };
  }

  column(name: string, type: SqlType, source?: ColumnSource): Column {
    return { id: this.columns++, name, type, source };
  }

  expression(scope: Scope, expression: syntax.Expression, truth: Truth = "any"): Scalar {
    // Aliases and inlined CTEs nest more deeply than the text shows.
    if (++this.expressionDepth > LIMITS.expressionDepth)
      throw this.source.pastLimit(expression.at, "this expression is nested too deeply", "expressionDepth");
    const scalar = bindExpression(scope, expression, truth);
    this.expressionDepth--;
    return scalar;
  }

  query(query: syntax.Query, outer: Scope | undefined): Relation {
    const what = this.around ? undefined : reasonToCarry(this, query);
    if (what === undefined) return this.block(query, outer);
    const [at, bind] = [query.at, (probe: Binder): Relation => probe.query(query, outer)];
    return this.carry({
      what,
      at,
      text: this.source.keep(at),
      syntax: query,
      volatile: Boolean(query.paging),
      bind,
    });
  }

  carry(part: Part): From {
    if (this.around) {
      const bound = part.bind(this);
      return "tables" in bound ? bound : aliased(this, bound, undefined);
    }
    return carry(this, new QueryBinder(this.source, this.catalog, this.dialect, this.options, this), part);
  }

  private block(query: syntax.Query, outer: Scope | undefined): Relation {
    if (++this.queryDepth > LIMITS.queryDepth)
      throw this.source.pastLimit(query.at, "subqueries and CTEs are nested too deeply", "queryDepth");
    if (query.body.kind === "values" || (query.body.kind === "select" && query.body.from.length === 0))
      this.spend("tables", query.at);
    for (const cte of query.ctes) this.ctes.declare(cte, outer);
    // SORT BY orders each partition, so one total order is a right result.
    const sorted = query.layout ? { ...query, order: { items: query.layout.sorted, all: false } } : query;
    const relation = bindBody(this, sorted, outer);
    this.queryDepth--;
    return relation;
  }

  get within(): View | undefined {
    return this.views.at(-1);
  }

  view(view: View, at: Span): Relation {
    const [outer, text] = [this.source, wholeName(view)];
    if (this.views.includes(view)) throw outer.error(at, `the view \`${text}\` is defined by itself`);
    this.source = (view as ScriptView).source ?? new Source(view.definition, `<view ${text}>`);
    this.inlined.add(this.source);
    this.views.push(view);
    try {
      const query = this.parse();
      const named = (name: string): syntax.Name => ({ text: name, key: name.toLowerCase(), at: query.at });
      return renamed(this, this.query(query, undefined), named(text), (view.columns ?? []).map(named));
    } finally {
      this.views.pop();
      this.source = outer;
    }
  }

  spend(limit: keyof typeof TOO_MANY, at: Span): void {
    if (++this.spent[limit] > LIMITS[limit]) throw this.source.pastLimit(at, TOO_MANY[limit], limit);
  }
}

/** Each `?` of a statement's last clause as the number that it has among `count` parameters. */
function numbered(text: string, count: number): string {
  let last = count - text.split("?").length + 1;
  return text.replaceAll("?", () => `$${++last}`);
}
