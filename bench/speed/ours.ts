import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { serialize } from "node:v8";
import { buildSync } from "esbuild";
import { packageRoot } from "../../src/compiler/package-root.js";
import type { Catalog } from "../../src/runtime/plan/table.js";
import type { Timing } from "./timing.js";

export interface Job {
  /** The module that exports `loadModel` and `bindQuery`. */
  readonly api: string;
  readonly queries: readonly {
    readonly name: string;
    readonly sql: string;
    readonly catalog: Catalog;
    readonly budget?: number;
  }[];
  /** 0 plans each query once. */
  readonly roundMs: number;
  /** How many rounds come before the one that counts. */
  readonly warmUps: number;
}

export interface Planned extends Timing {
  readonly exact: boolean;
  readonly pairs: number;
  /** The first term of the objective. */
  readonly cost: number;
}

export interface Report {
  readonly planned: readonly Planned[];
  /** The process's peak resident size after planning each query once. */
  readonly peakBytes: number;
}

/** costc in child processes: the bundled package, or the source through tsx. */
export class Ours {
  private readonly child: string;
  private readonly loader: readonly string[];

  constructor(
    private readonly built: boolean,
    readonly scratch: string,
  ) {
    this.child = join(scratch, "child.mjs");
    this.loader = built ? [] : ["--import", import.meta.resolve("tsx")];
    const entryPoints = [join(packageRoot, "bench/speed/child.ts")];
    buildSync({ entryPoints, outfile: this.child, bundle: true, format: "esm", platform: "node" });
  }

  plan(queries: Job["queries"], roundMs: number, warmUps = 0): Report {
    const api = pathToFileURL(join(packageRoot, this.built ? "dist/index.js" : "src/index.ts")).href;
    const input = serialize({ api, queries, roundMs, warmUps } satisfies Job);
    const output = execFileSync(process.execPath, [...this.loader, this.child], { input, cwd: packageRoot });
    return JSON.parse(output.toString()) as Report;
  }

  /** The milliseconds from starting `costc` in the scratch folder to its exit. */
  command(...words: string[]): number {
    const main = join(packageRoot, this.built ? binPath() : "src/cli/main.ts");
    const env = { ...process.env, TSX_TSCONFIG_PATH: join(packageRoot, "tsconfig.json") };
    const start = performance.now();
    execFileSync(process.execPath, [...this.loader, main, ...words], {
      cwd: this.scratch,
      env,
      stdio: "pipe",
    });
    return performance.now() - start;
  }
}

function binPath(): string {
  const manifest = readFileSync(join(packageRoot, "package.json"), "utf8");
  return (JSON.parse(manifest) as { bin: { costc: string } }).bin.costc;
}
