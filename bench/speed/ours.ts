import { type ChildProcess, execFileSync, fork } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { packageRoot } from "../../src/compiler/package-root.js";
import type { Catalog } from "../../src/runtime/algebra/table.js";
import { pinToCore } from "./core.js";
import type { Timing } from "./timing.js";

export interface Job {
  /** The module that exports `loadModel` and `bindQuery`. */
  readonly api: string;
  readonly model: string;
  readonly queries: readonly {
    readonly name: string;
    readonly sql: string;
    readonly catalog: Catalog;
    readonly budget?: number;
  }[];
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

/** The child times its queries for about this long. A warm-up does the same work, so that the JIT compiles all of it. */
export interface Round {
  readonly ms: number;
  readonly warmsUp: boolean;
}

/** A child process that has planned each query once, and waits for more rounds. */
export interface Run {
  readonly first: Report;
  /** Each query's median time, over about this long in all. */
  round(ms: number): Promise<readonly number[]>;
  warmUp(ms: number): Promise<unknown>;
  /** Keeps it on the core that close races are run on. */
  pin(): void;
  close(): void;
}

function ask<Answer>(child: ChildProcess, message: Job | Round): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const fail = (): void => reject(new Error("the process that runs costc has ended"));
    child.once("exit", fail).once("message", (answer) => {
      child.off("exit", fail);
      resolve(answer as Answer);
    });
    child.send(message);
  });
}

/** costc in child processes: the bundled package, or the source through tsx. */
export class Ours {
  private readonly child: string;
  private readonly loader: readonly string[];

  constructor(
    private readonly built: boolean,
    readonly scratch: string,
    /** The checkout to measure. */
    private readonly root = packageRoot,
  ) {
    this.child = join(scratch, "child.mjs");
    this.loader = built ? [] : ["--import", import.meta.resolve("tsx")];
    const entryPoints = [join(packageRoot, "bench/speed/child.ts")];
    buildSync({ entryPoints, outfile: this.child, bundle: true, format: "esm", platform: "node" });
  }

  /** With `pins`, it shares a core with the others from the start. */
  async start(queries: Job["queries"], { model = "hive", pins = true } = {}): Promise<Run> {
    const api = pathToFileURL(join(this.root, this.built ? "dist/index.js" : "src/index.ts")).href;
    const child = fork(this.child, {
      execArgv: [...this.loader],
      cwd: packageRoot,
      serialization: "advanced",
    });
    const first = await ask<Report>(child, { api, model, queries });
    const pin = (): void => void (child.pid && pinToCore(child.pid));
    if (pins) pin();
    return {
      first,
      pin,
      round: (ms) => ask(child, { ms, warmsUp: false }),
      warmUp: (ms) => ask(child, { ms, warmsUp: true }),
      close: () => void child.kill(),
    };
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
