import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { readCatalog } from "../../src/catalog/index.js";
import { loadTables } from "../../src/engines/tables.js";
import type { Catalog, Table } from "../../src/runtime/algebra/table.js";
import { catalogOf, type Graph, graph, type Shape, sqlOf } from "./graphs.js";

/** Queries that every planner gets, over the same tables. */
export interface Case {
  readonly name: string;
  readonly graph: Graph | undefined;
  readonly catalog: Catalog;
  readonly queries: readonly { readonly name: string; readonly sql: string }[];
  /** A DuckDB query that gives a table's rows, for the peers that take statistics from data. */
  rowsOf(table: Table): string;
  /** The columns that the workload's own setup indexes, besides the primary keys. */
  readonly indexedColumns?: RegExp;
}

/** JOB indexes its foreign keys. Those are the columns that end in `_id`, but for these four. */
const JOB_FOREIGN_KEYS = /(?<!imdb|episode_of|subject|status)_id$/;

/** Its queries, as costc is given them. */
export function jobOf({ queries, catalog }: Case): (Case["queries"][number] & { catalog: Catalog })[] {
  return queries.map((query) => ({ ...query, catalog }));
}

export interface Lazy {
  readonly name: string;
  load(): Promise<Case>;
}

const graphs = (shape: Shape, sizes: readonly number[]): Lazy[] =>
  sizes.map((size) => ({ name: `${shape} ${size}`, load: async () => graphCase(graph(shape, size)) }));

export const SMALL_GRAPHS = [
  ...graphs("chain", [8, 10, 12, 16]),
  ...graphs("cycle", [8, 12]),
  ...graphs("star", [8, 10, 12, 14, 16]),
  ...graphs("clique", [6, 8, 10, 12]),
];

export const LARGE_GRAPHS = (["chain", "star", "snowflake"] as const).flatMap((shape) =>
  graphs(shape, [31, 32, 33, 64, 65, 200, 1000]),
);

export const WORKLOADS: readonly Lazy[] = ["job", "tpch", "tpcds"].map((name) => ({
  name,
  load: () => workload(name),
}));

export function graphCase(joins: Graph): Case {
  const name = `${joins.shape} ${joins.rows.length}`;
  const queries = [{ name, sql: sqlOf(joins) }];
  return { name, graph: joins, catalog: catalogOf(joins), queries, rowsOf: filler };
}

async function workload(name: string): Promise<Case> {
  const folder = join(process.env.COSTC_SHARED ?? "", "workloads", name);
  const queries = readdirSync(join(folder, "queries")).map((file) => ({
    name: basename(file, ".sql"),
    sql: readFileSync(join(folder, "queries", file), "utf8"),
  }));
  if (name === "job") {
    const catalog = await readCatalog(join(folder, "catalog.json"));
    return { name, graph: undefined, catalog, queries, rowsOf: filler, indexedColumns: JOB_FOREIGN_KEYS };
  }
  const data = join(folder, "data");
  const catalog = await loadTables({ data, schema: join(folder, "schema.sql") });
  const rowsOf = (table: Table): string => `FROM '${join(data, table.name).replaceAll("'", "''")}.parquet'`;
  return { name, graph: undefined, catalog, queries, rowsOf };
}

/** Up to 10,000 made-up rows with the catalog's distinct counts: a planner gives up early on empty tables. */
function filler(table: Table): string {
  const rows = Math.min(table.rows ?? 1, 10_000);
  const columns = table.columns.map(
    ({ name, type, stats }) => `CAST(1 + i % ${Math.max(1, stats?.ndv ?? rows)} AS ${type}) AS "${name}"`,
  );
  return `SELECT ${columns.join(", ")} FROM range(${rows}) r(i)`;
}
