import { max, sum } from "simple-statistics";
import { type Case, jobOf, type Lazy } from "./cases.js";
import type { Ours, Report } from "./ours.js";
import { figure, printTable, type Targets } from "./report.js";
import { scheduleOf, takeTurns } from "./rounds.js";
import { type Outcome, type Peer, TIMEOUT_MS, typical } from "./timing.js";

export type PeerName = "calcite" | "postgres" | "duckdb";
type Outcomes = ReadonlyMap<PeerName, Outcome>;

const CALCITE_TARGETS: Readonly<Record<string, number>> = {
  "star 8": 100,
  "star 10": 100,
  "clique 6": 100,
  "chain 10": 50,
  "chain 12": 50,
};

/** Measures each case on each peer and on costc before the next, so that all see the same load. */
export async function compare(
  title: string,
  cases: readonly Lazy[],
  context: { ours: Ours; peers: ReadonlyMap<PeerName, Peer>; targets: Targets },
): Promise<void> {
  const { ours, peers, targets } = context;
  const rows: string[][] = [];
  const timedOut = new Set<string>();
  for (const lazy of cases) {
    console.error(`${lazy.name}…`);
    const subject = await lazy.load();
    const run = await ours.start(jobOf(subject));
    const outcomes = new Map<PeerName, Outcome>();
    for (const [name, peer] of peers) {
      // Sizes ascend within a shape, so after one time-out the rest would only wait for theirs.
      const series = `${name} ${subject.graph?.shape}`;
      outcomes.set(name, timedOut.has(series) ? "not run" : await peer.measure(subject));
      if (outcomes.get(name) === "timeout") timedOut.add(series);
    }
    const report = await takeTurns(run, scheduleOf(subject, peers.size > 0), peers, outcomes);
    run.close();
    rows.push(row(subject, report, outcomes));
    judge(subject, report, outcomes, targets);
  }
  const header = ["case", "pairs", "exact", "peak MB", "slowest", "costc", ...peers.keys()];
  printTable(`${title}: median ms, warm (first call)`, header, rows);
}

function row({ name, queries }: Case, { planned, peakBytes }: Report, outcomes: Outcomes): string[] {
  const cell = (outcome: Outcome): string => {
    if (outcome === "not run") return outcome;
    if (outcome === "timeout") return `over ${figure(TIMEOUT_MS)}`;
    const part = outcome.length < queries.length ? `, ${outcome.length} queries` : "";
    return `${figure(typical(outcome))} (${figure(typical(outcome, "firstMs"))})${part}`;
  };
  const slowest = planned.reduce((a, b) => (b.warmMs > a.warmMs ? b : a));
  const exact = planned.filter((query) => query.exact).length;
  return [
    name,
    sum(planned.map((query) => query.pairs)).toLocaleString("en-US"),
    queries.length > 1 ? `${exact} of ${queries.length}` : exact ? "yes" : "no",
    figure(peakBytes / 1e6),
    queries.length > 1 ? `${figure(slowest.warmMs)} (${slowest.query})` : "–",
    ...[planned, ...outcomes.values()].map(cell),
  ];
}

function judge(
  { name, graph }: Case,
  { planned, peakBytes }: Report,
  outcomes: Outcomes,
  targets: Targets,
): void {
  const ms = typical(planned) ?? NaN;
  const lead = (peer: PeerName, wanted: number | undefined): void => {
    const theirs = typical(outcomes.get(peer));
    if (wanted && theirs) targets.atLeast(`${name}: speed over ${peer}`, theirs / ms, wanted, "×");
  };
  if (!graph) {
    lead("postgres", name === "job" ? 3 : 1.25);
    if (name === "tpch") return;
    const theirs = typical(outcomes.get("duckdb"));
    targets.atMost(`${name}: median time over duckdb's`, theirs && ms / theirs, 2, "×");
    targets.atLeast(
      `${name}: solved exactly`,
      planned.filter(({ exact }) => exact).length,
      planned.length,
      "",
    );
    targets.atMost(`${name}: slowest query`, max(planned.map((query) => query.warmMs)), 300, " ms");
    return;
  }
  const { shape, rows } = graph;
  lead("calcite", CALCITE_TARGETS[name]);
  if (shape === "clique" && rows.length >= 10) lead("postgres", 20);
  else if (shape === "star" && rows.length >= 12) lead("postgres", 2);
  else if (shape !== "cycle" && rows.length >= 8) lead("postgres", 1);
  if (name === "clique 12" || name === "star 16") {
    const exact = planned.every((query) => query.exact);
    targets.add(`${name}: solved exactly`, "yes", exact ? "yes" : "no", exact);
    targets.atMost(`${name}: peak memory`, peakBytes / 1e6, 300, " MB");
  }
  if (rows.length === 200) targets.atMost(`${name}: planning time`, ms, 1000, " ms");
}
