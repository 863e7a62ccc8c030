import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { digest as libraryDigest } from "../../../generated/index.js";
import { packageRoot } from "../package-root.js";
import { locate, readSource } from "../resolve/sources.js";

/** One script that requires only costc's own modules. */
export interface Script {
  readonly code: string;
  /** The standard modules that it imports. */
  readonly requires: readonly string[];
}

/** A user's model, compiled. */
export interface Compiled {
  /** A model with `extern` files keeps its TypeScript, and is bundled on each run: only esbuild knows what they import. */
  readonly output: Script | { readonly files: Readonly<Record<string, string>> };
  /** The files that it was made from, with their digests. */
  readonly sources: readonly (readonly [path: string, digest: string])[];
  /** Where each import led. A symbolic link on the way may point elsewhere later. */
  readonly imports: readonly (readonly [specifier: string, folder: string, path: string])[];
  /** Its `extern` files. Only the checker can say where a missing one is named. */
  readonly externs: readonly string[];
  readonly warnings: string;
}

export function digestOf(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 24);
}

/** One entry for each model and compiler. The working folder counts too, as messages name files relative to it. */
function entryFor(model: string): string {
  const compiler = readFileSync(join(packageRoot, "package.json"), "utf8") + libraryDigest;
  return join(".costc", "models", digestOf([compiler, process.cwd(), model].join("\0")));
}

// The cache only saves time, so a damaged, missing or read-only one is no error. An entry is a digest and its JSON.

export function cached(model: string): Compiled | undefined {
  try {
    const [digest, json = ""] = readFileSync(entryFor(model), "utf8").split("\n");
    if (digest !== digestOf(json)) return undefined;
    const compiled = JSON.parse(json) as Compiled;
    const isCurrent =
      compiled.imports.every(([specifier, folder, path]) => locate(specifier, folder).path === path) &&
      compiled.externs.every((path) => existsSync(path)) &&
      compiled.sources.every(([path, known]) => digestOf(readSource(path)) === known);
    return isCurrent ? compiled : undefined;
  } catch {
    return undefined;
  }
}

export async function remember(model: string, compiled: Compiled): Promise<void> {
  const { default: writeFileAtomic } = await import("write-file-atomic");
  try {
    const [entry, json] = [entryFor(model), JSON.stringify(compiled)];
    mkdirSync(dirname(entry), { recursive: true });
    writeFileAtomic.sync(entry, `${digestOf(json)}\n${json}`, { fsync: false });
  } catch {
    // The next run compiles again.
  }
}
