import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { Command, Option } from "commander";
import { packageRoot } from "../../src/compiler/package-root.js";
import { LARGE_GRAPHS, type Lazy, SMALL_GRAPHS, WORKLOADS } from "./cases.js";
import { coldStart, compileTime } from "./commands.js";
import { compare, type PeerName } from "./compare.js";
import { fallback } from "./fallback.js";
import { Ours } from "./ours.js";
import { openCalcite } from "./peers/calcite.js";
import { openDuckDb } from "./peers/duckdb.js";
import { openPostgres } from "./peers/postgres.js";
import { Targets } from "./report.js";
import type { Peer } from "./timing.js";

const PEERS = { calcite: openCalcite, postgres: openPostgres, duckdb: openDuckDb };
const SECTIONS = { fallback, cold: coldStart, compile: compileTime };

const program = new Command("npm run bench --")
  .description("Times the generated hive planner beside other optimizers, and prints Markdown.")
  .option(
    "--only <names...>",
    "cases (star, star12, job), or graphs, large, workloads, fallback, cold, compile",
  )
  .addOption(new Option("--peers <names...>", "all by default").choices([...Object.keys(PEERS), "none"]))
  .option("--built", "measure the bundled package (the default when dist/ exists)")
  .option("--source", "measure the source, through tsx")
  .parse();
const options = program.opts<{ only?: string[]; peers?: string[]; built?: true; source?: true }>();

const wanted = (...names: string[]): boolean => options.only?.some((name) => names.includes(name)) ?? true;
const pick = (group: string, cases: readonly Lazy[]): Lazy[] =>
  cases.filter(({ name }) =>
    wanted(group, name.replace(" ", ""), group === "large" ? "" : name.replace(/ .*/, "")),
  );
const [small, large] = [pick("graphs", SMALL_GRAPHS), pick("large", LARGE_GRAPHS)];
const workloads = pick("workloads", WORKLOADS);
const sections = Object.entries(SECTIONS).filter(([name]) => wanted(name));
if (small.length + large.length + workloads.length + sections.length === 0)
  program.error("--only names no case");

const hasBundle = existsSync(join(packageRoot, "dist/index.js"));
if (options.built && !hasBundle) program.error("dist/ is missing: run `npm run build` first");
const built = options.built ?? (hasBundle && !options.source);
console.log(
  `# Planning speed\n\n${built ? "The bundled package" : "The source, through tsx"}, Node ${process.version},`,
);
console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}.\n`);
if (workloads.length > 0 && !process.env.COSTC_SHARED) {
  console.log("JOB, TPC-H and TPC-DS are absent: set COSTC_SHARED to the folder that holds workloads/.\n");
  workloads.length = 0;
}

const scratch = mkdtempSync(join(tmpdir(), "costc-bench-"));
const peers = new Map<PeerName, Peer>();
process.on("SIGINT", () => process.exit(130)).on("SIGTERM", () => process.exit(143));
process.on("exit", () => {
  for (const peer of peers.values()) peer.close();
  rmSync(scratch, { recursive: true });
});
for (const name of Object.keys(PEERS) as PeerName[]) {
  if (small.length + workloads.length === 0 || options.peers?.includes(name) === false) continue;
  const peer = await PEERS[name](scratch);
  if (typeof peer === "string") console.log(`${name} is absent. To get it: \`${peer}\`\n`);
  else peers.set(name, peer);
}

const ours = new Ours(built, scratch);
const targets = new Targets();
await compare("Join graphs", small, { ours, peers, targets });
await compare("Workloads", workloads, { ours, peers, targets });
await compare("Large joins", large, { ours, peers: new Map(), targets });
for (const [, section] of sections) await section(ours, targets);
targets.print();
