import { readdirSync, readFileSync } from "node:fs";
import { toCatalog } from "../../src/catalog/index.js";
import { compareAnswers } from "../../src/engines/answers.js";
import type { Engine, Mode } from "../../src/engines/engine.js";
import { openEngine } from "../../src/engines/index.js";
import type { Query } from "../../src/runtime/plan/operators.js";
import { writeSql } from "../../src/sql/index.js";

export const read = (path: string) => readFileSync(new URL(path, import.meta.url), "utf8");

export const filesIn = (folder: string) => readdirSync(new URL(folder, import.meta.url));

export const corpus = filesIn("corpus").map((file) => ({
  file,
  queries: read(`corpus/${file}`).split(";\n").filter(Boolean),
}));

/** DuckDB with these tables in it, and their catalog. */
export async function openTables(statements = read("tables.sql")) {
  const engine = await openEngine();
  await engine.execute(statements);
  return { engine, catalog: toCatalog({ tables: await engine.analyze() }) };
}

/** How the rows of `written` differ from DuckDB's for the text that `bound` came from; `undefined` if they do not. */
export async function difference(engine: Engine, text: string, bound: Query, written: Query, modes: Mode[]) {
  const expected = await engine.query(text);
  const sql = writeSql(written);
  for (const mode of modes) {
    const actual = await engine.query(sql, { mode });
    const differs = await compareAnswers(bound, expected, actual, (query) => engine.query(writeSql(query)));
    if (differs) return `${differs} (${mode})\n${sql}`;
  }
  return undefined;
}
