import { median } from "simple-statistics";
import type { Case } from "./cases.js";

export const TIMEOUT_MS = 20_000;
/** A query of a workload that takes longer to plan is not timed again in each round. */
export const LONG_QUERY_MS = 50;

export interface Timing {
  readonly query: string;
  readonly firstMs: number;
  readonly warmMs: number;
}

/** One timing for each query that was planned, or why there are none. */
export type Outcome = readonly Timing[] | "timeout" | "not run";

export interface Peer {
  measure(subject: Case): Promise<Outcome>;
  /** For each query last measured, its warm time over about this long in all; `undefined` for one that takes too long. */
  round?(ms: number): readonly (number | undefined)[];
  close(): void;
}

/** A peer ready to measure, or how to install it. */
export type OpenPeer<P extends Peer = Peer> = (scratch: string) => Promise<P | string>;

/** The median of what `sample` reports over about `budgetMs`. */
export async function sampled(budgetMs: number, sample: () => Promise<number>): Promise<number> {
  const end = performance.now() + budgetMs;
  const times: number[] = [];
  do times.push(await sample());
  while (performance.now() < end);
  return median(times);
}

/** The median query's time; the time-out itself, a lower bound, for a peer that met it. */
export function typical(
  outcome: Outcome | undefined,
  key: "firstMs" | "warmMs" = "warmMs",
): number | undefined {
  if (outcome === "timeout") return TIMEOUT_MS;
  if (outcome === undefined || outcome === "not run" || outcome.length === 0) return undefined;
  return median(outcome.map((timing) => timing[key]));
}
