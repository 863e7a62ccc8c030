import { onTestFinished } from "vitest";
import { loadModel } from "../../src/compiler/load/index.js";
import { openEngine } from "../../src/engines/index.js";
import { loadTables } from "../../src/engines/tables.js";
import { bindQuery, writeSql } from "../../src/sql/index.js";
import { folderWith } from "../support/folder.js";

/** A folder with these files, and with `shop.duckdb` made by `sql`. */
export async function withDatabase(sql: string, files = {}) {
  const at = folderWith(files);
  const engine = await openEngine();
  await engine.execute(`ATTACH '${at("shop.duckdb")}'; USE shop; ${sql}`);
  await engine.close();
  return at;
}

/** Plans queries on the tables of `options`, whose paths are in the folder `at`, and runs them on its data. */
export async function planning(at: (name: string) => string, paths: Record<string, string>) {
  const options = Object.fromEntries(Object.entries(paths).map(([name, path]) => [name, at(path)]));
  const warnings: string[] = [];
  const catalog = await loadTables({
    ...options,
    cache: at("cache"),
    onWarning: (text) => warnings.push(text),
  });
  const planner = await loadModel("duckdb");
  const plan = async (text: string) => planner.plan(await bindQuery(text, catalog));
  const sql = async (text: string) => writeSql((await plan(text)).query);
  const rows = async (text: string) => {
    const written = await sql(text);
    const engine = await openEngine(options);
    onTestFinished(() => engine.close());
    return (await engine.query(written, { mode: "pinned" })).rows;
  };
  return { catalog, warnings, plan, sql, rows };
}
