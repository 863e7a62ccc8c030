import { execFileSync, spawnSync } from "node:child_process";
import { chownSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { median } from "simple-statistics";
import type { Case } from "../cases.js";
import { pinToCore } from "../core.js";
import { type OpenPeer, type Outcome, type Peer, TIMEOUT_MS, type Timing } from "../timing.js";
import { withTables } from "./duckdb.js";

const DEBIAN = "/usr/lib/postgresql";
const SETTINGS =
  "-c listen_addresses= -c fsync=off -c geqo=off -c join_collapse_limit=64 -c from_collapse_limit=64";
const SLOWEST_REPEATED_MS = 500;
/** The user's own PG* variables could point the tools at another server. */
const env = { PATH: process.env.PATH, LC_ALL: "C" };

export const openPostgres: OpenPeer = async (scratch) => {
  const version = existsSync(DEBIAN) ? Math.max(...readdirSync(DEBIAN).map(Number)) : 0;
  const bin = join(DEBIAN, String(version), "bin");
  return existsSync(join(bin, "initdb")) ? new Cluster(bin, scratch) : "apt install postgresql";
};

/** A temporary cluster, reached only through a socket in its private folder. */
class Cluster implements Peer {
  private readonly folder = mkdtempSync(join(tmpdir(), "costc-pg-"));
  /** PostgreSQL refuses to run as root. */
  private readonly user = process.getuid?.() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : undefined;

  private last: { readonly explain: string; readonly ms: number } | undefined;

  constructor(
    private readonly bin: string,
    private readonly scratch: string,
  ) {
    if (this.user) chownSync(this.folder, this.user.uid, this.user.gid);
    this.server("initdb", "--no-sync", "--username=bench", "--auth=trust", "--encoding=UTF8");
    this.server("pg_ctl", "start", "--wait", "--log=log", "-o", `-k ${this.folder} ${SETTINGS}`);
    pinToCore(parseInt(readFileSync(join(this.folder, "data/postmaster.pid"), "utf8")));
  }

  async measure(subject: Case): Promise<Outcome> {
    await this.load(subject);
    this.last = undefined;
    const timings: Timing[] = [];
    for (const { name, sql } of subject.queries) {
      const explain = `EXPLAIN (SUMMARY) ${sql.trim().replace(/;$/, "")}\n;\n`;
      const [firstMs] = this.planningTimes(explain);
      if (firstMs === Infinity && subject.graph) return "timeout";
      // It does not read every query written for DuckDB; the table says how many it planned.
      if (firstMs === undefined) continue;
      const repeats = Math.min(20, Math.floor((subject.graph ? 2000 : 50) / firstMs));
      const warmMs = repeats > 0 ? this.warmTime(explain, repeats) : firstMs;
      timings.push({ query: name, firstMs, warmMs });
      if (subject.graph && warmMs < SLOWEST_REPEATED_MS) this.last = { explain, ms: warmMs };
    }
    return timings;
  }

  round(ms: number): number | undefined {
    return this.last && this.warmTime(this.last.explain, Math.ceil(ms / this.last.ms));
  }

  close(): void {
    this.server("pg_ctl", "stop", "--mode=immediate");
    rmSync(this.folder, { recursive: true });
  }

  private async load(subject: Case): Promise<void> {
    const script = ["DROP SCHEMA public CASCADE; CREATE SCHEMA public;"];
    await withTables(subject, async (db) => {
      for (const { name, columns, keys } of subject.catalog.tables) {
        const file = join(this.scratch, `${name}.csv`);
        await db.run(`COPY "${name}" TO '${file}' (HEADER false)`);
        const parts = columns.map((c) => `"${c.name}" ${c.type === "double" ? "float8" : c.type}`);
        if (keys[0]) parts.push(`PRIMARY KEY (${keys[0].join(", ")})`);
        script.push(`CREATE TABLE "${name}" (${parts.join(", ")});`, `\\copy "${name}" FROM '${file}' CSV`);
        script.push(`ANALYZE "${name}";`);
      }
    });
    const { status, stderr } = this.psql(script.join("\n"));
    if (status !== 0) throw new Error(`PostgreSQL could not load ${subject.name}: ${stderr}`);
  }

  /** A new connection loads its caches during its first statement. */
  private warmTime(explain: string, repeats: number): number {
    return median(this.planningTimes(explain.repeat(repeats + 1)).slice(1));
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
