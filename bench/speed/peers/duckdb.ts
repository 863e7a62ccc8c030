import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type DuckDBConnection, DuckDBInstance } from "@duckdb/node-api";
import type { Case } from "../cases.js";
import { type OpenPeer, sampled, type Timing } from "../timing.js";

/** Runs `work` on a database in memory that holds the case's tables. */
export async function withTables<T>(subject: Case, work: (db: DuckDBConnection) => Promise<T>): Promise<T> {
  const instance = await DuckDBInstance.create(":memory:", { autoinstall_known_extensions: "false" });
  const db = await instance.connect();
  try {
    for (const table of subject.catalog.tables) {
      await db.run(`CREATE TABLE "${table.name}" AS ${subject.rowsOf(table)}`);
    }
    return await work(db);
  } finally {
    db.closeSync();
    instance.closeSync();
  }
}

export const openDuckDb: OpenPeer = async (scratch) => ({
  measure: (subject) =>
    withTables(subject, async (db) => {
      const file = join(scratch, "profile.json");
      await db.run(`SET enable_profiling = 'json'; SET profiling_output = '${file}';
        SET profiling_coverage = 'ALL'; SET profiling_mode = 'detailed'`);
      const timings: Timing[] = [];
      for (const { name, sql } of subject.queries) {
        const optimizerMs = async (): Promise<number> => {
          // AT is a reserved word in DuckDB, and an alias in JOB.
          await db.run(`EXPLAIN ${sql.replace(/\bat\b(?=[.,])/g, '"at"')}`);
          const profile = JSON.parse(readFileSync(file, "utf8")) as { optimizer: { total_time: number } };
          return profile.optimizer.total_time * 1000;
        };
        const firstMs = await optimizerMs();
        timings.push({ query: name, firstMs, warmMs: await sampled(subject.graph ? 300 : 25, optimizerMs) });
      }
      return timings;
    }),
  close() {},
});
