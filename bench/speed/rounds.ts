import { median } from "simple-statistics";
import type { Case } from "./cases.js";
import type { Report, Run } from "./ours.js";
import type { Outcome, Peer } from "./timing.js";

interface Schedule {
  /** The JIT takes seconds to settle on so much code, as the JVM does for Calcite. */
  readonly warmUpMs: number;
  readonly rounds: number;
  readonly roundMs: number;
}

export function scheduleOf({ graph }: Case, hasPeers: boolean): Schedule {
  if (!graph) return { warmUpMs: 20_000, rounds: 9, roundMs: 300 };
  return hasPeers ? { warmUpMs: 2500, rounds: 15, roundMs: 60 } : { warmUpMs: 300, rounds: 3, roundMs: 100 };
}

/**
 * A shared machine changes its speed from second to second, by more than a close race is won by. So costc and the
 * peers that can do so run in alternate rounds, and each gets the median of its own.
 */
export async function takeTurns<Name>(
  run: Run,
  { warmUpMs, rounds, roundMs }: Schedule,
  peers: ReadonlyMap<Name, Peer>,
  outcomes: Map<Name, Outcome>,
): Promise<Report> {
  for (const end = performance.now() + warmUpMs; performance.now() < end;) await run.warmUp(roundMs);
  const ours: (readonly number[])[] = [];
  const theirs = new Map([...peers.keys()].map((name) => [name, [] as (readonly (number | undefined)[])[]]));
  for (let round = 0; round < rounds; round++) {
    ours.push(await run.round(roundMs));
    for (const [name, times] of theirs) {
      const ms = typeof outcomes.get(name) === "object" ? peers.get(name)?.round?.(roundMs) : undefined;
      if (ms !== undefined) times.push(ms);
    }
  }
  for (const [name, times] of theirs) {
    const outcome = outcomes.get(name);
    if (typeof outcome !== "object") continue;
    const warm = outcome.map((timing, i) => {
      const own = times.flatMap((round) => round[i] ?? []);
      return own.length > 0 ? { ...timing, warmMs: median(own) } : timing;
    });
    outcomes.set(name, warm);
  }
  const planned = run.first.planned.map((query, i) => ({
    ...query,
    warmMs: median(ours.map((times) => times[i] as number)),
  }));
  return { ...run.first, planned };
}
