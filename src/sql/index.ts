import { type DialectName, systemNamed, translatorBetween } from "../backends/index.js";
import type { Query } from "../runtime/algebra/operators.js";
import type { Catalog } from "../runtime/algebra/table.js";
import { orNothing } from "../runtime/errors.js";
import type { Planner } from "../runtime/planner.js";
import { QueryBinder } from "./bind/index.js";
import { tablesIn } from "./parse/children.js";
import { tokenize } from "./parse/lexer.js";
import { parse } from "./parse/query.js";
import { Source } from "./source.js";
import { writeQuery } from "./write/index.js";

export interface BindOptions {
  /** Default: `duckdb`. */
  readonly dialect?: DialectName | undefined;
  /** The planner, or planners, whose declared operators FROM may call. */
  readonly model?: Planner | readonly Planner[] | undefined;
  /** The name that messages give the text. */
  readonly file?: string | undefined;
}

export interface WriteOptions {
  /** Default: `duckdb`. */
  readonly target?: DialectName | undefined;
}

/** The logical plan of one query. Rejects with a `CostcError` that has the place of the mistake. */
export async function bindQuery(sql: string, catalog: Catalog, options: BindOptions = {}): Promise<Query> {
  const { dialect } = systemNamed(options.dialect, "dialect");
  const source = new Source(sql.replace(/^\uFEFF/, ""), options.file ?? "query");
  const binder = new QueryBinder(source, catalog, dialect, { models: [options.model ?? []].flat() });
  return binder.bind(binder.parse());
}

/** One statement that gives the query's rows, and keeps its join tree and the build sides that it pins. */
export function writeSql(query: Query, options: WriteOptions = {}): string {
  const source = systemNamed(query.dialect, "dialect");
  const target = systemNamed(options.target, "target");
  return writeQuery(query, target, translatorBetween(source, target));
}

/** The text of one query without the semicolons around it, so that it can stand as a subquery. */
export function bareQuery(sql: string, dialect: DialectName): string {
  const tokens = tokenize(new Source(sql, "query"), systemNamed(dialect, "dialect").dialect.lexis).filter(
    ({ kind, key }) => kind !== "end" && key !== ";",
  );
  return sql.slice(tokens[0]?.start, tokens.at(-1)?.end);
}

/** The parts of each table's name in a query. None if it cannot be parsed, which binding it will report. */
export function tablesNamedIn(sql: string, dialect?: DialectName): string[][] {
  const source = new Source(sql.replace(/^\uFEFF/, ""), "query");
  const query = orNothing(() => parse(source, systemNamed(dialect, "dialect").dialect));
  return tablesIn(query ?? {}).flatMap(({ cte, parts }) => (cte ? [] : [parts.map(({ key }) => key)]));
}
