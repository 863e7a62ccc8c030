import { max, sum } from "simple-statistics";
import { jobOf, type Lazy } from "./cases.js";
import type { Ours } from "./ours.js";
import type { Cluster } from "./peers/postgres.js";
import { figure, printTable, type Targets } from "./report.js";
import { takeTurns } from "./rounds.js";
import { type Outcome, type Timing, typical } from "./timing.js";

/** The most that the model may take, as a multiple of PostgreSQL's time. */
const TARGETS: Readonly<Record<string, number>> = { job: 1, tpch: 2, tpcds: 2 };

/** The model has many formulas, which the JIT takes long to compile. */
const SCHEDULE = { warmUpMs: 25_000, rounds: 9, roundMs: 300 };

/** The `postgres` model against PostgreSQL. The model's tables, indexes and statistics are read from the server. */
export async function race(
  workloads: readonly Lazy[],
  { ours, server, targets }: { ours: Ours; server: Cluster; targets: Targets },
): Promise<void> {
  const rows: string[][] = [];
  for (const { name, load } of workloads) {
    console.error(`${name}, the postgres model…`);
    const subject = await load();
    const first = (await server.measure(subject, subject.indexedColumns)) as readonly Timing[];
    const queries = subject.queries.filter((query) => first.some((timing) => timing.query === query.name));
    const job = jobOf({ ...subject, queries, catalog: await server.catalog() });
    const run = await ours.start(job, { model: "postgres" });
    const outcomes = new Map<string, Outcome>([["postgres", first]]);
    const { planned } = await takeTurns(run, SCHEDULE, new Map([["postgres", server]]), outcomes);
    run.close();
    const sides = [planned, outcomes.get("postgres") as readonly Timing[]];
    const ratio = (typical(sides[0]) ?? NaN) / (typical(sides[1]) ?? NaN);
    const times = sides.map((timings) => timings.map(({ warmMs }) => warmMs));
    rows.push([
      name,
      `${planned.filter(({ exact }) => exact).length} of ${queries.length}`,
      ...sides.map((timings) => figure(typical(timings))),
      `${figure(ratio)}×`,
      ...times.map((all) => figure(max(all))),
      ...times.map((all) => figure(sum(all))),
    ]);
    targets.atMost(
      `${name}: the postgres model's median time over PostgreSQL's`,
      ratio,
      TARGETS[name] ?? 1,
      "×",
    );
  }
  const both = (what: string): string[] => [`${what}: model`, "PostgreSQL"];
  const header = ["case", "exact", ...both("median"), "ratio", ...both("slowest"), ...both("all queries")];
  printTable("The postgres model beside PostgreSQL: ms, warm", header, rows);
}
