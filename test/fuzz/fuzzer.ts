import { type Engine, EngineError, type Mode, type Result } from "../../src/engines/engine.js";
import { compareResults, showRow } from "../../src/engines/rows.js";
import {
  type Database,
  domainWith,
  randomDatabase,
  smallerDatabases,
} from "../../src/lab/verify/database.js";
import { Program } from "../../src/lab/verify/evaluate/program.js";
import { selectRows } from "../../src/lab/verify/oracle.js";
import { Random, seedFor } from "../../src/lab/verify/random.js";
import { shrink } from "../../src/lab/verify/shrink.js";
import { randomTables } from "../../src/lab/verify/tables.js";
import { screen } from "../../src/lab/verify/trial.js";
import type { Query } from "../../src/runtime/plan/operators.js";
import type { Table } from "../../src/runtime/plan/table.js";
import type { ParamValue, Planner, PlanOptions } from "../../src/runtime/planner.js";
import { bindQuery, writeSql } from "../../src/sql/index.js";
import { type Piece, render, simplerPieces } from "./piece.js";
import { QueryWriter } from "./queries.js";

export interface Case {
  piece: Piece;
  mayFail: boolean;
  tables: readonly Table[];
  database: Database;
  planner: Planner;
  options: PlanOptions;
}

/**
 * - `same`: the plan gave DuckDB's rows for the text.
 * - `skipped`: DuckDB cannot run the text, or a scalar subquery gave two rows.
 * - `refused`: costc says that it does not support the text.
 * - `engine`: the rows differ, but DuckDB gives other rows with its optimizer on, and then they agree.
 * - `crash`, `wrong`: a bug.
 */
export interface Finding {
  kind: "same" | "skipped" | "refused" | "engine" | "crash" | "wrong";
  detail: string;
  rows?: number;
}

/** Cases share a database in runs of this many, since loading one costs as much as a query. */
const RUN = 10;
const EXTRA_DATABASES = 6;
const DOMAIN = domainWith([], []);

export class Fuzzer {
  private loaded: Database = new Map();
  private shared: { run: number; databases: Database[] } | undefined;

  constructor(
    private readonly engine: Engine,
    private readonly planners: readonly Planner[],
  ) {}

  /** Tests the case of this number. */
  async test(seed: number): Promise<Finding & { case: Case }> {
    const random = new Random(seedFor(seed, "query"));
    const tables = randomTables(random);
    const run = Math.floor(seed / RUN);
    if (this.shared?.run !== run) {
      const rows = new Random(seedFor(run, "rows"));
      const databases = rows.times(EXTRA_DATABASES + 1, () => randomDatabase(rows, tables, DOMAIN));
      // DuckDB gets a full one, since a join with an empty table shows little.
      const size = (database: Database) =>
        [...database.values()].reduce((sum, { length }) => sum + Math.sqrt(length), 0);
      this.shared = {
        run,
        databases: run % 4 === 0 ? databases : databases.toSorted((a, b) => size(b) - size(a)),
      };
    }
    const [database, ...others] = this.shared.databases as [Database, ...Database[]];
    const writer = new QueryWriter(random, tables);
    const piece = writer.statement();
    const planner = random.pick(this.planners);
    return this.check(
      { piece, mayFail: writer.mayFail, tables, database, planner, options: randomOptions(random, planner) },
      others,
    );
  }

  /** If the evaluator sees the plan go wrong on one of `others`, DuckDB gets that database instead. */
  async check(given: Case, others: Database[] = []): Promise<Finding & { case: Case }> {
    const text = render(given.piece);
    let bound: Query | undefined;
    let planned: Query;
    let written: string;
    let suspect: Database | undefined;
    try {
      bound = await bindQuery(text, { tables: given.tables });
      planned = given.planner.plan(bound, given.options).query;
      written = writeSql(planned);
      const pair = { before: new Program(bound), after: new Program(planned), statement: undefined };
      suspect = others.find((database) => screen(pair, database, new Random(0)) === "differ");
    } catch (error) {
      await this.load(given);
      const detail = (error as Error).message;
      if (typeof (await this.run(text, "written")) === "string")
        return { kind: "skipped", detail, case: given };
      return { kind: !bound && /support/.test(detail) ? "refused" : "crash", detail, case: given };
    }
    const tried = { ...given, database: suspect ?? given.database };
    await this.load(tried);
    const sortedBy = bound.order.map((key) => bound.output.findIndex(({ column }) => column === key.column));
    return { ...(await this.compare(text, written, sortedBy, tried.mayFail)), case: tried };
  }

  async shrink(found: Finding & { case: Case }): Promise<Finding & { case: Case }> {
    function* smaller(current: typeof found): Generator<typeof found> {
      const { case: now } = current;
      const changes: Partial<Case>[] = [
        ...(Object.keys(now.options).length > 0 ? [{ options: {} }] : []),
        ...[...simplerPieces(now.piece)].map((piece) => ({ piece })),
        ...[...smallerDatabases(now.database, now.tables)].map((database) => ({ database })),
      ];
      for (const change of changes) yield { ...current, case: { ...now, ...change } };
    }
    const cause = ({ kind, detail }: Finding) => (kind === "crash" ? detail.slice(0, 15) : kind);
    return shrink(found, smaller, async (candidate) => {
      const again = await this.check(candidate.case);
      return cause(again) === cause(found) ? again : undefined;
    });
  }

  private async compare(
    text: string,
    written: string,
    sortedBy: number[],
    mayFail: boolean,
  ): Promise<Finding> {
    const expected = await this.run(text, "written");
    if (typeof expected === "string") return { kind: "skipped", detail: expected };
    const actual = await this.run(written, "written");
    const same = (a: Result | string, b: Result | string) =>
      typeof a !== "string" && typeof b !== "string" && compareResults(a, b, { sortedBy }) === undefined;
    if (same(expected, actual)) return { kind: "same", detail: "", rows: expected.rows.length };
    if (typeof actual === "string" && mayFail && /more than one row/i.test(actual))
      return { kind: "skipped", detail: actual };
    const show = (result: Result | string) =>
      typeof result === "string" ? result : result.rows.map(showRow).join(" ") || "no rows";
    const detail = `expected: ${show(expected)}\nactual: ${show(actual)}\nthe plan:\n${written}`;
    const [optimized, optimizedPlan] = [
      await this.run(text, "optimized"),
      await this.run(written, "optimized"),
    ];
    if (same(optimized, actual) || same(expected, optimizedPlan)) return { kind: "engine", detail };
    return typeof actual === "string"
      ? { kind: "crash", detail: `${actual}\n${written}` }
      : { kind: "wrong", detail };
  }

  private async run(sql: string, mode: Mode): Promise<Result | string> {
    try {
      return await this.engine.query(sql, { mode });
    } catch (error) {
      if (!(error instanceof EngineError) || error.failure !== "failed") throw error;
      return error.message.split("\n", 1).join("");
    }
  }

  private async load({ tables, database }: Case) {
    const changed = tables.filter(({ name }) => this.loaded.get(name) !== database.get(name));
    if (changed.length > 0)
      await this.engine.execute(changed.map((table) => creation(table, database)).join("\n"));
    this.loaded = database;
  }
}

function creation(table: Table, database: Database): string {
  const names = table.columns.map(({ name }) => name).join(", ");
  return `CREATE OR REPLACE TABLE ${table.name} (${names}) AS ${selectRows(table, database.get(table.name) ?? [])};`;
}

/** Weights up to a thousand times off their defaults, and now and then a search that is cut short. */
function randomOptions(random: Random, planner: Planner): PlanOptions {
  let settings: Record<string, ParamValue> = {};
  const defaults = planner.params();
  for (const { name, type } of planner.model.params.filter(() => random.chance(0.3))) {
    const scaled = Number(defaults[name]) * 10 ** (random.below(7) - 3);
    const value =
      type.kind === "enum" ? random.pick(type.members) : type.kind === "bool" ? random.chance(0.5) : scaled;
    try {
      planner.params({ settings: { ...settings, [name]: value } });
      settings = { ...settings, [name]: value };
    } catch {
      // Out of the param's range.
    }
  }
  return { settings, ...(random.chance(0.1) ? { budget: 1 + random.below(5) } : {}) };
}

export function describeFinding(
  seed: number,
  { kind, detail, case: found }: Finding & { case: Case },
): string {
  const text = render(found.piece);
  const tables = found.tables
    .filter(({ name }) => new RegExp(`\\b${name}\\b`).test(text))
    .map(
      ({ name, columns }) =>
        `${name}(${columns.map((c) => c.name).join(", ")}): ${found.database.get(name)?.map(showRow).join(" ")}`,
    );
  const heading = `${kind}: case ${seed}, model ${found.planner.model.name}, options ${JSON.stringify(found.options)}`;
  return [heading, text, ...tables, detail].join("\n");
}
