import { type Engine, isFinal, type Row, type RunOptions } from "../../engines/engine.js";
import type { Column, Columns } from "../../runtime/algebra/column.js";
import type { Apply, Call, Limit, LogicalPlan, Query, With } from "../../runtime/algebra/operators.js";
import type { Scalar } from "../../runtime/algebra/scalar.js";
import { scalarColumns, typeOf } from "../../runtime/algebra/scalars/index.js";
import { replacing } from "../../runtime/algebra/scalars/substitute.js";
import type { SqlType } from "../../runtime/algebra/types.js";
import { CostcError } from "../../runtime/errors.js";
import { apply, cast, literal, project, ref } from "../../sql/build.js";
import { freeIn, operatorsOf, producedBy } from "../../sql/columns.js";
import { writeSql } from "../../sql/index.js";
import { columnNames, isNumeric, table } from "./bags.js";

/** What encloses a part of a query, innermost first: the CTEs that it may read, and the rows that it runs for. */
export type Scope = readonly (With | Apply)[];

/** How far the numbers in a column may be from their true values. Exact columns are missing. */
export type Slack = ReadonlyMap<Column, number>;

/** Numbers this many times their slack apart are taken to sort alike in every run. */
const CLEAR = 1000;
/** What is left of a variance that should be 0. */
const LEAST_SLACK = 1e-10;

/**
 * Asks the engine whether the data really leaves a choice at some operator of a query. A question that gets no
 * answer is taken to leave one.
 */
export class Probes {
  private nextId: number;

  constructor(
    private readonly engine: Engine,
    private readonly options: RunOptions,
    private readonly query: Query,
    private readonly slack: Slack,
  ) {
    const columns = operatorsOf(query.root).flatMap((node) => [...producedBy(node)]);
    this.nextId = columns.reduce((next, { id }) => Math.max(next, id + 1), 0);
  }

  /** Whether two rows agree on `keys`. With `values`, they must also differ in one of those. */
  async ties(input: LogicalPlan, scope: Scope, keys: Columns, values?: readonly Scalar[]): Promise<boolean> {
    const define = (values ?? []).map((value) => ({ column: this.column(typeOf(value)), value }));
    const columns = [...keys, ...define.map(({ column }) => column)];
    const rows = await this.ask(project(input, define), scope, columns, (from, names, outer) => {
      const groups = [...outer, ...keys.map((key, at) => this.coarse(key, `c${at}`))];
      const distinct = `(SELECT DISTINCT ${[...names, ...outer, "1"].join(", ")} FROM ${from}) AS kinds`;
      return `SELECT count(*) FROM ${values ? distinct : from} ${by("GROUP", groups)} HAVING count(*) > 1 LIMIT 1`;
    });
    return rows?.length !== 0;
  }

  /** Whether a limit keeps some, but not all, of the rows that tie in its order. */
  async cutsTie(limit: Limit, scope: Scope): Promise<boolean> {
    const edges = [limit.offset, limit.offset + limit.count].filter(Number.isFinite);
    const cut = edges.map((edge) => `first_peer <= ${edge} AND last_peer > ${edge}`).join(" OR ");
    const keys = limit.order.map(({ column }) => column);
    const rows = await this.ask(
      limit.input,
      scope,
      keys,
      (from, _, outer) => `SELECT 1 FROM ${this.ranked(from, limit, 0, outer)} WHERE ${cut} LIMIT 1`,
    );
    return rows?.length !== 0;
  }

  /** Adds to each row the first and the last place that it can take in the order, whose keys begin at column `at`. */
  ranked(from: string, { order }: Limit, at: number, partition: readonly string[] = []): string {
    const keys = order.map(
      ({ column, descending, nullsFirst }, i) =>
        `${this.coarse(column, `c${at + i}`)} ${descending ? "DESC" : "ASC"} NULLS ${nullsFirst ? "FIRST" : "LAST"}`,
    );
    const over = `OVER (${by("PARTITION", partition)} ${by("ORDER", keys)})`;
    const first = keys.length > 0 ? `rank() ${over}` : "1";
    return `(SELECT *, ${first} AS first_peer, count(*) ${over} AS last_peer FROM ${from}) AS ranked`;
  }

  /**
   * The slack of an aggregate that rounds: what it inherits from its arguments, and the classic bound of n
   * roundings on the same aggregate of absolute values. That bound also holds where the values cancel.
   */
  async slackOfCall(input: LogicalPlan, scope: Scope, keys: Columns, call: Call): Promise<number> {
    const again = (name: Call, operands: readonly Scalar[], type: SqlType = "double"): Call => ({
      ...name,
      column: this.column(type),
      arguments: operands,
    });
    const numeric = (change: (operand: Scalar) => Scalar): Scalar[] =>
      call.arguments.map((operand) => (isNumeric(typeOf(operand)) ? change(operand) : operand));
    const size = (operand: Scalar): Scalar => apply("abs", cast(operand, "double"));
    const plain = (name: string, ...operands: Scalar[]): Call =>
      again({ column: call.column, name, arguments: [], distinct: false }, operands);
    const fractions = numeric((x) => apply("-", size(x), apply("floor", size(x)))).filter((x) =>
      isNumeric(typeOf(x)),
    );
    const slackOf = (operand: Scalar): number =>
      (operand.kind === "Ref" && this.slack.get(operand.column)) || 0;
    const calls = [
      again(call, numeric(size)),
      again(
        call,
        numeric((x) => apply("+", size(x), number(slackOf(x)))),
      ),
      plain("count"),
      ...fractions.map((fraction) => plain("max", fraction)),
    ];
    const rows = await this.ask(
      { kind: "Aggregate", input, keys, calls },
      scope,
      calls.map(({ column }) => column),
      (from, names) => {
        // Whole numbers add up exactly, and so do two of any kind in either order.
        const inexact = ["abs(c0) > 9e15", ...names.slice(3).map((name) => `${name} > 0`)].join(" OR ");
        const rounding = `CASE WHEN c2 > 2 AND (${inexact}) THEN c2 * abs(c0) * ${Number.EPSILON} + ${LEAST_SLACK} ELSE 0 END`;
        return `SELECT max(abs(c1 - c0) + ${rounding}) FROM ${from} WHERE abs(c0) < 1e308`;
      },
    );
    return rows ? Number(rows[0]?.[0] ?? 0) : Infinity;
  }

  /** How far a scalar moves when each of its columns moves by its slack; infinite if what moves is no number. */
  async slackOfScalar(input: LogicalPlan, scope: Scope, scalar: Scalar): Promise<number> {
    const type = typeOf(scalar);
    const nudged = scalarColumns(scalar).flatMap((column) => {
      const slack = this.slack.get(column);
      const moved = (sign: string): Scalar => cast(apply(sign, ref(column), number(slack ?? 0)), column.type);
      return slack
        ? ["+", "-"].map((sign) => replacing((read) => (read === column ? moved(sign) : undefined))(scalar))
        : [];
    });
    const define = [scalar, ...nudged].map((value) => ({ column: this.column(type), value }));
    const columns = define.map(({ column }) => column);
    const rows = await this.ask(project(input, define), scope, columns, (from, [, ...moved]) => {
      const distance = (name: string): string =>
        isNumeric(type) ? `coalesce(abs(${name} - c0), 1e308)` : "1e308";
      const moves = moved.map(
        (name) => `CASE WHEN ${name} IS DISTINCT FROM c0 THEN ${distance(name)} ELSE 0 END`,
      );
      return `SELECT ${moves.map((move) => `max(${move})`).join(", ")} FROM ${from}`;
    });
    const moves = rows?.[0]?.map(Number) ?? [Infinity];
    const total = moves.reduce((sum, move, at) => sum + (at % 2 ? Math.max(move, moves[at - 1] ?? 0) : 0), 0);
    return moves.every((move) => move < 1e308) ? total : Infinity;
  }

  column(type: SqlType): Column {
    return { id: this.nextId++, name: "probe", type, source: undefined };
  }

  /** The plan's columns as the table `c0`, `c1` and so on. */
  table(root: LogicalPlan, columns: Columns): string {
    const output = columns.map((column, at) => ({ name: `c${at}`, column }));
    const sql = writeSql({ ...this.query, root, output, order: [] }, { target: this.engine.target });
    return table(sql, columns.length);
  }

  /** A sort key in steps that are wide enough to hold its slack. */
  private coarse(key: Column, name: string): string {
    const slack = this.slack.get(key);
    return slack ? `round(${name} / ${(CLEAR * slack).toExponential()})` : name;
  }

  /** A correlated part runs once for each value of the outer columns that it reads, which `outer` names. */
  private async ask(
    part: LogicalPlan,
    scope: Scope,
    columns: Columns,
    question: (from: string, names: readonly string[], outer: readonly string[]) => string,
  ): Promise<readonly Row[] | undefined> {
    const one = this.column("integer");
    const outer: Column[] = [];
    let root = project(part, [{ column: one, value: literal("integer", "1") }]);
    for (const above of scope) {
      if (above.kind === "With") {
        root = { ...above, body: root };
        continue;
      }
      const produced = producedBy(above.left);
      const keys = [...freeIn(root)].filter((column) => produced.has(column));
      const left: LogicalPlan = { kind: "Aggregate", input: above.left, keys, calls: [] };
      if (keys.length > 0)
        root = { kind: "Apply", left, right: root, joinKind: "Inner", on: [], mark: undefined };
      outer.push(...keys);
    }
    const names = columnNames(columns.length + outer.length);
    try {
      const from = this.table(root, [...columns, ...outer, one]);
      const sql = question(from, names.slice(0, columns.length), names.slice(columns.length));
      return (await this.engine.query(sql, this.options)).rows;
    } catch (error) {
      if (isFinal(error) || !(error instanceof CostcError)) throw error;
      return undefined;
    }
  }
}

const number = (value: number): Scalar => literal("double", value.toExponential());

const by = (clause: string, keys: readonly string[]): string =>
  keys.length > 0 ? `${clause} BY ${keys.join(", ")}` : "";
