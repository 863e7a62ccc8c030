// A file of the workload as a script: its queries on the way in, and its text with their plans on the way out.
import { systemNamed } from "../backends/index.js";
import type { Query } from "../runtime/algebra/operators.js";
import { CostcError, orNothing } from "../runtime/errors.js";
import type { Planner } from "../runtime/planner.js";
import { type ScriptOptions, type ScriptQuery, ScriptReader } from "../sql/script/index.js";
import { writeScript, writeStatement } from "../sql/script/write.js";
import { parse } from "../sql/parse/query.js";
import { Source } from "../sql/source.js";
import type { BoundQuery, FailedQuery, QueryText, Workload } from "./workload.js";

/** The script that a query, or a statement that failed, is part of. */
export interface Part {
  readonly script: QueryText;
  /** False if the plans are run or translated, and so cannot stand in it. */
  readonly goesBack: boolean;
  readonly query?: ScriptQuery;
}

function readerOf(
  { name, sql, file }: QueryText,
  workload: Workload,
  more: Partial<ScriptOptions> = {},
): ScriptReader {
  const engine = workload.run?.engine.target;
  const dialect = workload.dialect ?? engine;
  const system = systemNamed(dialect, "dialect");
  const staysHome = systemNamed(engine ?? workload.target ?? dialect, "target") === system;
  return new ScriptReader(sql.replace(/^\uFEFF/, ""), {
    system,
    catalog: workload.catalog,
    file: file ?? name,
    define: new Map(Object.entries(workload.define ?? {})),
    staysHome,
    goesBack: staysHome && engine === undefined && (workload.keepsVariables ?? false),
    ...more,
  });
}

/** The parts of the name of each stored table that a script reads. */
export function tablesReadBy(source: QueryText, workload: Omit<Workload, "catalog">): (readonly string[])[] {
  // A mistake is reported when the script is read with its tables.
  const reader = orNothing(() => readerOf(source, { ...workload, catalog: { tables: [] } }));
  return reader && orNothing(() => reader.read()) ? reader.mentioned : [];
}

/** Several queries of one file are numbered from 1. A statement that cannot be read does not stop the rest. */
export function queriesOf(
  source: QueryText,
  workload: Workload,
  models: readonly Planner[],
): (BoundQuery | FailedQuery)[] {
  const estimate = (query: Query): number | undefined => models[0]?.plan(query).root.rows;
  const reader = readerOf(source, workload, { models, estimate });
  const found = reader.read();
  const { length } = reader.statements;
  if (found.length === 0) {
    // This says what a lone statement is, if it is no query.
    if (length <= 1) parse(new Source(source.sql, source.file ?? source.name), reader.options.system.dialect);
    workload.onWarning?.(`${source.file ?? source.name} holds no query`);
  }
  const numbered = found.filter((item) => !("error" in item) || item.isQuery);
  const numbers = new Map(numbered.map((item, at) => [item, at + 1]));
  return found.map((item) => {
    const name =
      numbered.length > 1 && numbers.has(item) ? `${source.name}#${numbers.get(item)}` : source.name;
    const isScript = length > 1 || ("around" in item && Object.values(item.around).some(Boolean));
    const { goesBack } = reader.options;
    const part = isScript ? { script: source, goesBack } : undefined;
    if ("error" in item) return { query: name, error: item.error, ...(part && { part }) };
    const [parameter] = item.bound.clauses?.parameters ?? [];
    if (workload.run && parameter !== undefined) {
      const error = new CostcError(`it cannot be run, since its parameter \`${parameter}\` has no value`, {
        help: "write a typical value in its place",
      });
      return { query: name, error, ...(part && { part }) };
    }
    for (const variable of new Set(item.filled.map((piece) => piece.variable)))
      workload.onWarning?.(
        `${name}: ${variable} is filled in, since it holds more than a constant or a table's name`,
      );
    return {
      ...source,
      name,
      sql: item.sql,
      bound: item.bound,
      part: part && goesBack ? { ...part, query: item } : part,
    };
  });
}

/** The statement of a script's query, with a plan in the query's place. */
export function statementWith(query: ScriptQuery, plan: Query): string {
  return writeStatement(query, plan, systemNamed(plan.dialect, "dialect"));
}

/** A script with some of its statements replaced. */
export function scriptWith(
  { sql }: QueryText,
  statements: readonly (readonly [ScriptQuery, string])[],
): string {
  return writeScript(sql.replace(/^\uFEFF/, ""), statements);
}
