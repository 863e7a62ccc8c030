import { join } from "node:path";
import { describe } from "vitest";

const folder = process.env.COSTC_SHARED;

/** A path inside the folder of public workloads and cases. */
export const shared = (...parts: string[]) => join(folder ?? "", ...parts);

/** A suite that reads `shared(...)`. Without the folder its body never runs, and it reports a skip. */
export function describeShared(name: string, body: () => void) {
  if (folder) describe(name, body);
  else describe(name, (test) => test.skip("skipped: COSTC_SHARED is unset", () => {}));
}
