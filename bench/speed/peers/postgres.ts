import { execFileSync, spawnSync } from "node:child_process";
import { chownSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { median } from "simple-statistics";
import { loadTables } from "../../../src/engines/tables.js";
import type { Catalog } from "../../../src/runtime/algebra/table.js";
import type { Case } from "../cases.js";
import { pinToCore } from "../core.js";
import { LONG_QUERY_MS, type OpenPeer, type Outcome, type Peer, TIMEOUT_MS, type Timing } from "../timing.js";
import { withTables } from "./duckdb.js";

const DEBIAN = "/usr/lib/postgresql";
const SETTINGS =
  "-c listen_addresses= -c fsync=off -c geqo=off -c join_collapse_limit=64 -c from_collapse_limit=64";
const LONG_GRAPH_MS = 500;
/** The user's own PG* variables could point the tools at another server. */
const env = { PATH: process.env.PATH, LC_ALL: "C" };

export const openPostgres: OpenPeer<Cluster> = async (scratch) => {
  const version = existsSync(DEBIAN) ? Math.max(...readdirSync(DEBIAN).map(Number)) : 0;
  const bin = join(DEBIAN, String(version), "bin");
  return existsSync(join(bin, "initdb")) ? new Cluster(bin, scratch) : "apt install postgresql";
};

/** A temporary cluster, reached only through a socket in its private folder. */
export class Cluster implements Peer {
  private readonly folder = mkdtempSync(join(tmpdir(), "costc-pg-"));
  /** PostgreSQL refuses to run as root. */
  private readonly user = process.getuid?.() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : undefined;

  /** The queries last measured, each with its latest time; `undefined` for one that is too long to repeat. */
  private last: ({ readonly explain: string; ms: number } | undefined)[] = [];

  constructor(
    private readonly bin: string,
    private readonly scratch: string,
  ) {
    if (this.user) chownSync(this.folder, this.user.uid, this.user.gid);
    this.server("initdb", "--no-sync", "--username=bench", "--auth=trust", "--encoding=UTF8");
    this.server("pg_ctl", "start", "--wait", "--log=log", "-o", `-k ${this.folder} ${SETTINGS}`);
    pinToCore(parseInt(readFileSync(join(this.folder, "data/postmaster.pid"), "utf8")));
  }

  /** The tables have their primary keys, and an index on each column that `indexed` matches. */
  async measure(subject: Case, indexed?: RegExp): Promise<Outcome> {
    await this.load(subject, indexed);
    this.last = [];
    const timings: Timing[] = [];
    for (const { name, sql } of subject.queries) {
      const explain = `EXPLAIN (SUMMARY) ${sql.trim().replace(/;$/, "")}\n;\n`;
      const [firstMs] = this.planningTimes(explain);
      if (firstMs === Infinity && subject.graph) return "timeout";
      // It does not read every query written for DuckDB; the table says how many it planned.
      if (firstMs === undefined) continue;
      const ms = Math.min(firstMs, TIMEOUT_MS);
      timings.push({ query: name, firstMs: ms, warmMs: ms });
      this.last.push(ms < (subject.graph ? LONG_GRAPH_MS : LONG_QUERY_MS) ? { explain, ms } : undefined);
    }
    return timings;
  }

  /** A new connection loads its caches as it goes, so each query's first time does not count. */
  round(ms: number): readonly (number | undefined)[] {
    const repeats = this.last.map((query) => (query ? 1 + Math.ceil(ms / this.last.length / query.ms) : 0));
    const times = this.planningTimes(
      this.last.map((query, i) => query?.explain.repeat(repeats[i] ?? 0)).join(""),
    );
    return this.last.map((query, i) => query && (query.ms = median(times.splice(0, repeats[i]).slice(1))));
  }

  /** The tables last measured, as costc reads them from the server. */
  catalog(): Promise<Catalog> {
    return loadTables({ engine: `postgres:///postgres?host=${this.folder}&port=5432&user=bench` });
  }

  close(): void {
    this.server("pg_ctl", "stop", "--mode=immediate");
    rmSync(this.folder, { recursive: true });
  }

  private async load(subject: Case, indexed: RegExp | undefined): Promise<void> {
    const script = ["DROP SCHEMA public CASCADE; CREATE SCHEMA public;"];
    await withTables(subject, async (db) => {
      for (const { name, columns, keys } of subject.catalog.tables) {
        const file = join(this.scratch, `${name}.csv`);
        await db.run(`COPY "${name}" TO '${file}' (HEADER false)`);
        const parts = columns.map((c) => `"${c.name}" ${c.type === "double" ? "float8" : c.type}`);
        if (keys[0]) parts.push(`PRIMARY KEY (${keys[0].join(", ")})`);
        script.push(`CREATE TABLE "${name}" (${parts.join(", ")});`, `\\copy "${name}" FROM '${file}' CSV`);
        for (const column of columns)
          if (indexed?.test(column.name)) script.push(`CREATE INDEX ON "${name}" ("${column.name}");`);
        script.push(`VACUUM ANALYZE "${name}";`);
      }
    });
    const { status, stderr } = this.psql(script.join("\n"));
    if (status !== 0) throw new Error(`PostgreSQL could not load ${subject.name}: ${stderr}`);
  }

  /** `Infinity` stands for a time-out. */
  private planningTimes(script: string): number[] {
    const { stdout, stderr } = this.psql(`SET statement_timeout = ${TIMEOUT_MS};\n${script}`);
    if (stderr.includes("statement timeout")) return [Infinity];
    return [...stdout.matchAll(/Planning Time: ([\d.]+) ms/g)].map((match) => Number(match[1]));
  }

  private psql(input: string): { status: number | null; stdout: string; stderr: string } {
    const words = ["-XqAt", "-v", "ON_ERROR_STOP=1", "-h", this.folder, "-U", "bench", "postgres"];
    return spawnSync(join(this.bin, "psql"), words, { input, env, encoding: "utf8", maxBuffer: 2 ** 26 });
  }

  private server(program: string, ...words: string[]): void {
    const options = { ...this.user, cwd: this.folder, env, stdio: "pipe" } as const;
    execFileSync(join(this.bin, program), ["-D", join(this.folder, "data"), ...words], options);
  }
}

function idOf(flag: "-u" | "-g"): number {
  return Number(execFileSync("id", [flag, "postgres"], { encoding: "utf8" }));
}
