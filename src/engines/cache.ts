import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { TableEntry } from "../catalog/file.js";
import type { DataFile } from "./files.js";

/** Raise it whenever the same files would give other findings. */
const REVISION = 3;

/** How many variants of one path's findings are kept. */
const MOST_VARIANTS = 8;

/** One of several findings of the same files, such as a sample for some join keys. */
export interface CacheVariant {
  readonly name: string;
  /** The stamp of the path's own files. Variants with another stamp are out of date, and are deleted. */
  readonly stamp: string;
}

/** Changes when the files do, or the declaration by which they are read. */
export function stampOf(files: readonly DataFile[], declared?: TableEntry): string {
  return hash(JSON.stringify([REVISION, files, declared?.columns]));
}

/** What was found of one table's files, or of one database. */
export class CacheSlot<Findings> {
  private readonly file: string;
  private readonly prefix: string;

  constructor(
    private readonly folder: string,
    path: string,
    private readonly stamp: string,
    private readonly variant?: CacheVariant,
  ) {
    this.prefix = hash(resolve(path));
    const suffix = variant ? `-${variant.stamp}-${hash(variant.name)}` : "";
    this.file = join(folder, `${this.prefix}${suffix}.stats`);
  }

  /** The first line is a hash of the stamp and of the rest, so a stale, half-written or edited file is a miss. */
  async read(): Promise<Findings | undefined> {
    const [seal, text = ""] = (await readFile(this.file, "utf8").catch(() => "")).split("\n");
    return seal === hash(this.stamp + text) ? (JSON.parse(text) as Findings) : undefined;
  }

  /** Even statistics hold users' values, so findings are for their owner alone, and are kept out of Git. */
  async write(findings: Findings): Promise<void> {
    const text = JSON.stringify(findings);
    try {
      await keepOutOfGit(this.folder);
      if (this.variant) await this.makeRoom(this.variant);
      await writeFile(this.file, `${hash(this.stamp + text)}\n${text}`, { mode: 0o600 });
    } catch {
      // In a read-only folder, the next run only takes longer.
    }
  }

  /** Deletes the variants of files that have changed since, and the oldest of the rest. */
  private async makeRoom({ stamp }: CacheVariant): Promise<void> {
    const current: { file: string; time: number }[] = [];
    for (const name of await readdir(this.folder)) {
      const file = join(this.folder, name);
      if (!name.startsWith(this.prefix) || file === this.file) continue;
      if (name.startsWith(`${this.prefix}-${stamp}-`))
        current.push({ file, time: (await stat(file)).mtimeMs });
      else await rm(file, { force: true });
    }
    for (const { file } of current.sort((a, b) => b.time - a.time).slice(MOST_VARIANTS - 1))
      await rm(file, { force: true });
  }
}

/** Makes a folder for copies of users' values. */
export async function keepOutOfGit(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, ".gitignore"), "*\n");
}

export function hash(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 32);
}
