import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { Command, Option } from "commander";
import { packageRoot } from "../../src/compiler/package-root.js";
import { LARGE_GRAPHS, type Lazy, SMALL_GRAPHS, WORKLOADS } from "./cases.js";
import { coldStart, compileTime } from "./commands.js";
import { compare, type PeerName } from "./compare.js";
import { fallback } from "./fallback.js";
import { MODELS, timeModels } from "./models.js";
import { Ours } from "./ours.js";
import { openCalcite } from "./peers/calcite.js";
import { openDuckDb } from "./peers/duckdb.js";
import { Cluster, openPostgres } from "./peers/postgres.js";
import { race } from "./race.js";
import { Targets } from "./report.js";
import type { Peer } from "./timing.js";

const PEERS = { calcite: openCalcite, postgres: openPostgres, duckdb: openDuckDb };
const SECTIONS = { fallback, cold: coldStart, compile: compileTime };

const program = new Command("npm run bench --")
  .description("Times the generated planners beside other optimizers, and prints Markdown.")
  .option(
    "--only <names...>",
    "cases (star, star12, job), or graphs, large, workloads, models, race, fallback, cold, compile",
  )
  .addOption(
    new Option("--models <names...>", "those of the table of models; all by default").choices(MODELS),
  )
  .addOption(new Option("--peers <names...>", "all by default").choices([...Object.keys(PEERS), "none"]))
  .option("--built", "measure the bundled package (the default when dist/ exists)")
  .option("--source", "measure the source, through tsx")
  .parse();
const options = program.opts<{
  only?: string[];
  peers?: string[];
  models?: string[];
  built?: true;
  source?: true;
}>();

const wanted = (...names: string[]): boolean => options.only?.some((name) => names.includes(name)) ?? true;
const pick = (group: string, cases: readonly Lazy[]): Lazy[] =>
  cases.filter(({ name }) =>
    wanted(group, name.replace(" ", ""), group === "large" ? "" : name.replace(/ .*/, "")),
  );
const [small, large] = [pick("graphs", SMALL_GRAPHS), pick("large", LARGE_GRAPHS)];
const hasSection = options.only?.some((name) => ["workloads", "models", "race"].includes(name));
/** A workload that is named beside a section narrows that section. Alone, it is timed in all three. */
const workloadsOf = (section: string): readonly Lazy[] => {
  if (hasSection && !wanted(section)) return [];
  const own = WORKLOADS.filter(({ name }) => wanted(name));
  return own.length > 0 || !hasSection ? own : WORKLOADS;
};
let [workloads = [], modelled = [], raced = []] = ["workloads", "models", "race"].map(workloadsOf);
const workloadCount = (): number => workloads.length + modelled.length + raced.length;
const sections = Object.entries(SECTIONS).filter(([name]) => wanted(name));
if (small.length + large.length + workloadCount() + sections.length === 0)
  program.error("--only names no case");

const hasBundle = existsSync(join(packageRoot, "dist/index.js"));
if (options.built && !hasBundle) program.error("dist/ is missing: run `npm run build` first");
const built = options.built ?? (hasBundle && !options.source);
console.log(
  `# Planning speed\n\n${built ? "The bundled package" : "The source, through tsx"}, Node ${process.version},`,
);
console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}.\n`);
if (workloadCount() > 0 && !process.env.COSTC_SHARED) {
  console.log("JOB, TPC-H and TPC-DS are absent: set COSTC_SHARED to the folder that holds workloads/.\n");
  workloads = modelled = raced = [];
}

const scratch = mkdtempSync(join(tmpdir(), "costc-bench-"));
const peers = new Map<PeerName, Peer>();
process.on("SIGINT", () => process.exit(130)).on("SIGTERM", () => process.exit(143));
process.on("exit", () => {
  for (const peer of peers.values()) peer.close();
  rmSync(scratch, { recursive: true });
});
for (const name of Object.keys(PEERS) as PeerName[]) {
  const cases = small.length + workloads.length + (name === "postgres" ? raced.length : 0);
  if (cases === 0 || options.peers?.includes(name) === false) continue;
  const peer = await PEERS[name](scratch);
  if (typeof peer === "string") console.log(`${name} is absent. To get it: \`${peer}\`\n`);
  else peers.set(name, peer);
}

const ours = new Ours(built, scratch);
const targets = new Targets();
await compare("Join graphs", small, { ours, peers, targets });
await compare("Workloads", workloads, { ours, peers, targets });
const server = peers.get("postgres");
if (server instanceof Cluster) await race(raced, { ours, server, targets });
await timeModels(ours, options.models ?? MODELS, modelled);
await compare("Large joins", large, { ours, peers: new Map(), targets });
for (const [, section] of sections) await section(ours, targets);
targets.print();
