import type { RunOptions, Settings } from "../../../engines/engine.js";
import { POSTGRES_HINTS } from "../../../runtime/algebra/hints.js";
import type { PinnedPlan } from "../../../sql/write/pins.js";
import { hintCommentsIn, joinsOf, readHints } from "../hints.js";
import { adviceOf } from "./advice.js";
import { explain } from "./explain.js";
import type { Session } from "./session.js";

/** A statement, and the options under which PostgreSQL runs it as its mode asks. */
export type Prepared = readonly [sql: string, options: RunOptions];

const collapse = (limit: number): Settings => ({
  join_collapse_limit: String(limit),
  from_collapse_limit: String(limit),
});

/** Makes PostgreSQL follow the plan that a statement was written from, by the best means that the server has. */
export class Pinning {
  private means: "pg_plan_advice" | "pg_hint_plan" | "limits" | undefined;
  /** The user's own hints must stay comments if it was costc that loaded their reader. */
  private unpinned: Settings = {};
  /** A measurement runs a statement many times in turn with another. */
  private readonly recent = new Map<string, string>();

  constructor(private readonly session: Session) {}

  /** The optimizer cannot be turned off, so `written` is `pinned`. */
  async prepare(sql: string, options: RunOptions): Promise<Prepared> {
    const under = (settings: Settings, text = sql): Prepared => [
      text,
      { ...options, settings: { ...settings, ...options.settings } },
    ];
    if ((options.mode ?? "optimized") === "optimized") return under(this.unpinned);
    const [comment, second] = hintCommentsIn(sql);
    // Two plans in one statement may use the same aliases.
    if (comment === undefined || second !== undefined) return under({ ...this.unpinned, ...collapse(1) });
    const plan = readHints(comment);
    switch ((this.means ??= await this.findMeans(options))) {
      case "pg_plan_advice": {
        const settings = { ...collapse(1), enable_eager_aggregate: "off" };
        const advice = this.recent.get(sql) ?? (await this.adviceFor(plan, under(settings)));
        if (this.recent.size > 8) this.recent.clear();
        this.recent.set(sql, advice);
        return under({ ...settings, "pg_plan_advice.advice": advice });
      }
      case "pg_hint_plan":
        // It reads only a comment that comes first, and can order only joins that the planner sees together.
        return under(
          { ...collapse(1000), geqo: "off", "pg_hint_plan.enable_hint": "on" },
          `${comment}\n${sql}`,
        );
      case "limits":
        return under({ ...collapse(1), ...unusedMethods(plan) });
    }
  }

  private async findMeans({ signal }: RunOptions): Promise<NonNullable<Pinning["means"]>> {
    const { session } = this;
    for (const library of ["pg_plan_advice", "pg_hint_plan"] as const) {
      const { rows } = await session.read(`SELECT FROM pg_settings WHERE name LIKE '${library}.%'`, {
        signal,
      });
      if (rows.length > 0) return library;
      if (!(await session.load(library, { signal }))) continue;
      if (library === "pg_hint_plan") this.unpinned = { "pg_hint_plan.enable_hint": "off" };
      return library;
    }
    return "limits";
  }

  /** Advice names a relation by its alias and its subquery, so PostgreSQL is first asked what it calls each. */
  private async adviceFor(plan: PinnedPlan, [sql, options]: Prepared): Promise<string> {
    const settings = { ...options.settings, max_parallel_workers_per_gather: "0" };
    const explained = await explain(this.session, "PLAN_ADVICE", sql, { ...options, settings });
    return adviceOf(plan, explained["Generated Plan Advice"] ?? "");
  }
}

const SWITCHES: Readonly<Record<string, readonly string[]>> = {
  enable_hashjoin: ["HashJoin"],
  enable_mergejoin: ["MergeJoin"],
  enable_memoize: ["Memoize"],
  enable_bitmapscan: ["BitmapScan"],
  enable_indexonlyscan: ["IndexOnlyScan"],
  enable_indexscan: ["IndexScan", "IndexOnlyScan"],
  enable_nestloop: ["NestLoop"],
  enable_seqscan: ["SeqScan"],
};

/** Without hints, the most that can be done is to turn off the methods that a plan has nowhere. */
function unusedMethods({ trees, scans }: PinnedPlan): Settings {
  const joins = trees.flatMap(joinsOf);
  const used = new Set([...joins.flatMap(({ hints }) => hints), ...scans.map(({ name }) => name)]);
  const saysAll = (name: string): boolean =>
    POSTGRES_HINTS.get(name)?.on === "scan"
      ? scans.length > joins.length
      : joins.length > 0 && joins.every(({ hints }) => hints.length > 0);
  const unused = Object.entries(SWITCHES).filter(([, names]) =>
    names.every((name) => saysAll(name) && !used.has(name)),
  );
  return Object.fromEntries(unused.map(([setting]) => [setting, "off"]));
}
