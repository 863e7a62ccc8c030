import { existsSync, mkdirSync, realpathSync, rmdirSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileError } from "./files.js";

/** No edit takes this long, so such a lock was left by a process that was killed. */
const ABANDONED_MS = 30_000;

/** Does `work` while no other costc process works on the file. It makes the file's folder. */
export async function withLock<T>(path: string, work: () => T | Promise<T>): Promise<T> {
  const lock = `${existsSync(path) ? realpathSync(path) : path}.lock`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    while (!take(lock)) {
      // One process at a time looks and removes, or a second could remove the lock that the first went on to take.
      const sweep = `${lock}.sweep`;
      if (isAbandoned(sweep)) release(sweep);
      if (isAbandoned(lock) && take(sweep)) {
        if (isAbandoned(lock)) release(lock);
        release(sweep);
      }
      await setTimeout(20);
    }
  } catch (cause) {
    throw fileError("write", path, cause);
  }
  try {
    return await work();
  } finally {
    release(lock);
  }
}

function take(lock: string): boolean {
  try {
    mkdirSync(lock);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  }
}

function release(lock: string): void {
  if (existsSync(lock)) rmdirSync(lock);
}

function isAbandoned(lock: string): boolean {
  const stats = statSync(lock, { throwIfNoEntry: false });
  return stats !== undefined && Math.abs(Date.now() - stats.mtimeMs) > ABANDONED_MS;
}
