import { spawnSync } from "node:child_process";

/**
 * Keeps a process's main thread, and the processes that it starts from now on, on the first core that this one may
 * use. A virtual core runs at half speed for seconds at a time, each on its own, so a close race needs both runners
 * on one. Without Linux's `taskset` it does nothing.
 */
export function pinToCore(pid: number): void {
  const allowed = spawnSync("taskset", ["-pc", String(process.pid)], { encoding: "utf8" });
  const core = /: (\d+)/.exec(allowed.stdout ?? "")?.[1];
  if (core) spawnSync("taskset", ["-pc", core, String(pid)]);
}
