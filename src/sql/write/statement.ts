import type { Scalar } from "../../runtime/algebra/scalar.js";
import { operandsOf } from "../../runtime/algebra/scalars/index.js";
import type { Column } from "../../runtime/algebra/column.js";
import { type Call, type LogicalPlan, scalarsOf } from "../../runtime/algebra/operators.js";
import { operatorsOf } from "../columns.js";
import type { Dialect } from "../dialect.js";
import type { System } from "../system.js";
import type { Translator } from "../translate/index.js";
import { Names, ownAliases, plain, tableNames } from "./names.js";
import { Pins } from "./pins.js";
import { findRepeats } from "./repeats.js";
import { ScalarWriter } from "./scalar.js";
import { type Bindings, Select } from "./select.js";
import type { Target } from "./target.js";
import { list, NEWLINE, parenthesized, separated, type Text } from "./text.js";

export type Needed = ReadonlySet<Column>;

/** A query with the quoted names of its columns. */
export interface Exported {
  readonly text: Text;
  readonly names: ReadonlyMap<Column, string>;
}

export type Cte = Omit<Exported, "text"> & { readonly name: string };

/** What nests more deeply moves into a CTE: DuckDB takes cubic time to bind nested joins, and refuses 200. */
const MAX_DEPTH = 24;

/** The state of one statement being written. Names are handed out in order of appearance, never from ids. */
export class Statement {
  readonly target: Target;
  /** The definitions of the `With`s in scope. */
  readonly ctes = new Map<string, Cte>();
  readonly operators: readonly LogicalPlan[];
  /** Empty for a target that takes hints: each occurrence has its own, or the engine reuses equal subplans itself. */
  readonly repeats: ReadonlyMap<LogicalPlan, LogicalPlan>;
  /** The CTE of each repeated aggregation, by its first occurrence, with the names of its columns in order. */
  readonly repeated = new Map<LogicalPlan, { readonly name: string; readonly columns: readonly string[] }>();
  readonly pins: Pins | undefined;
  private readonly aliases: Names;
  private readonly cteNames: Names;
  private readonly hoisted: Text[] = [];
  /** The bindings of the enclosing queries, within a correlated subquery. */
  private readonly outer: Bindings[] = [];
  /** Ends each alias and CTE name if the plan may call a macro, whose own tables and aliases must not meet them. */
  private readonly suffix: string;
  private subqueries = 0;

  constructor(
    readonly system: System,
    /** Set for a plan of another dialect. */
    readonly translator: Translator | undefined,
    root: LogicalPlan,
    private readonly writeOperator: (out: Statement, node: LogicalPlan, needed: Needed) => Select,
  ) {
    this.target = system.target;
    this.operators = operatorsOf(root);
    this.suffix = this.operators.some((node) => mayCallMacro(system.dialect, node)) ? "_of_plan" : "";
    this.pins = this.target.hintComment && new Pins(root, system.dialect.name);
    this.aliases = new Names([...(this.pins?.aliases.values() ?? []), ...this.operators.flatMap(ownAliases)]);
    this.repeats = this.target.takesHints || this.pins ? new Map() : findRepeats(root);
    this.cteNames = new Names(this.operators.flatMap(tableNames));
  }

  /** A SELECT that binds those of `needed` that `node` produces. */
  write(node: LogicalPlan, needed: Needed): Select {
    const select = this.writeOperator(this, node, needed);
    for (const column of select.bindings.keys()) if (!needed.has(column)) select.bindings.delete(column);
    if (select.depth <= MAX_DEPTH || this.correlated) return select;
    const { cte, declaration } = this.declare("part", select, "AS");
    this.hoist(declaration);
    return this.scan(cte.name, "part", cte.names);
  }

  within<T>(outer: Select, write: () => T): T {
    this.outer.push(outer.bindings);
    const result = write();
    this.outer.pop();
    return result;
  }

  scalars(...selects: readonly Select[]): ScalarWriter {
    const scopes = [...selects.map((select) => select.bindings), ...this.outer.toReversed()];
    return new ScalarWriter(this.system, this.translator, (column) => {
      const binding = scopes.find((scope) => scope.has(column))?.get(column);
      if (binding && binding.kind !== "once") return binding.text;
      throw new Error(`The plan reads the column ${column.name} where nothing produces it.`);
    });
  }

  /** Columns are named in the order of `columns`. */
  nameColumns(columns: Iterable<Column>): Map<Column, string> {
    const names = new Names();
    return new Map(
      [...columns].map((column) => [column, this.target.quote(names.fresh(plain(column.name)))]),
    );
  }

  export(select: Select, names: Exported["names"] = this.nameColumns(select.bindings.keys())): Exported {
    return { text: select.text([...names].map(([column, name]) => ({ name, column }))), names };
  }

  alias(wish?: string): string {
    const name = wish === undefined ? `s${++this.subqueries}` : plain(wish);
    return this.target.quote(this.aliases.fresh(name + this.suffix));
  }

  /** A SELECT from one named relation. */
  from(from: Text, alias: string, names: ReadonlyMap<Column, string>): Select {
    const bindings: Bindings = new Map();
    for (const [column, name] of names) bindings.set(column, { kind: "stored", text: `${alias}.${name}` });
    const select = new Select(from, bindings, alias);
    // Aliases are plain words, in quotes.
    if (this.pins) select.tree = { alias: alias.slice(1, -1) };
    return select;
  }

  /** A SELECT from a table or a CTE, whose `name` is quoted. */
  scan(name: string, wish: string, names: ReadonlyMap<Column, string>, node?: LogicalPlan): Select {
    const given = node && this.pins?.aliases.get(node);
    const alias = given === undefined ? this.alias(wish) : this.target.quote(given);
    return this.from(alias === name ? name : `${name} AS ${alias}`, alias, names);
  }

  /** Rows of constants, as an item of FROM. */
  constantRows(rows: readonly (readonly string[])[], header: readonly string[], alias: string): Text {
    const tuples = rows.map((cells) => `(${cells.join(", ")})`);
    if (this.target.hasLateral) return ["(VALUES ", list(tuples, ","), `) AS ${alias}(${header.join(", ")})`];
    const selects = rows.map(
      (cells) => `SELECT ${cells.map((cell, at) => `${cell} AS ${header[at]}`).join(", ")}`,
    );
    return [parenthesized(separated(selects, [NEWLINE, "UNION ALL "])), " AS ", alias];
  }

  subquery({ text, names }: Exported, alias = this.alias()): Select {
    return this.from([parenthesized(text), " AS ", alias], alias, names);
  }

  /** Starts a new SELECT over this one. */
  nest(select: Select): Select {
    const outer = this.subquery(this.export(select), this.pins ? undefined : select.alias);
    // The engine merges a subquery that only filters and projects into the query above it.
    if (select.stage === "from") outer.tree = select.tree;
    outer.depth = select.depth + 1;
    outer.wish = select.wish;
    return outer;
  }

  /** This SELECT if it has not passed `stage` and can read the columns; else a new one over it. */
  open(select: Select, columns: Iterable<Column>, ...stages: readonly Select["stage"][]): Select {
    return stages.includes(select.stage) && select.exposes(columns) ? select : this.nest(select);
  }

  /** Declares a CTE. The caller places `declaration`, or gives it to `hoist`. */
  declare(
    wish: string,
    select: Select,
    keyword = this.target.computedOnce,
    given?: Exported["names"],
  ): { cte: Cte; declaration: Text } {
    const { text, names } = this.export(select, given);
    const name = this.target.quote(this.cteNames.fresh(plain(wish) + this.suffix));
    return {
      cte: { name, names },
      declaration: [name, " ", keyword, " ", parenthesized(text)],
    };
  }

  /** Whether what is being written may read an enclosing query. A CTE cannot be hoisted out of that. */
  get correlated(): boolean {
    return this.outer.length > 0;
  }

  hoist(declaration: Text): void {
    this.hoisted.push(declaration);
  }

  /** The WITH clause of the whole statement, with its line break. */
  get withClause(): Text {
    return this.hoisted.length === 0 ? [] : ["WITH ", separated(this.hoisted, [",", NEWLINE]), NEWLINE];
  }
}

export function including(needed: Needed, more: Iterable<Column>): Set<Column> {
  const all = new Set(needed);
  for (const column of more) all.add(column);
  return all;
}

function mayCallMacro({ features, functions }: Dialect, node: LogicalPlan): boolean {
  // A function without a record is volatile.
  const isUsers = ({ name, traits }: Pick<Call, "name" | "traits">): boolean =>
    traits !== undefined && (traits.declared || (traits.volatility === "volatile" && !functions.has(name)));
  const has = (scalar: Scalar): boolean =>
    (scalar.kind === "Function" && isUsers(scalar)) || operandsOf(scalar).some(has);
  return (
    features.has("macros") && (("calls" in node && node.calls.some(isUsers)) || scalarsOf(node).some(has))
  );
}
