import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { packageRoot } from "../../../src/compiler/package-root.js";
import { type OpenPeer, TIMEOUT_MS } from "../timing.js";

const PREFIX = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "costc/calcite");
const LIB = join(PREFIX, "pyflink/lib");
/** Flink's planner holds Calcite 1.36. */
const LOADER = join(LIB, "flink-table-planner-loader-2.2.0.jar");

type Answer = { timedOut: true } | { firstMs: number; warmMs: number; missedSets: number };

export const openCalcite: OpenPeer = async (scratch) => {
  if (spawnSync("javac", ["-version"]).error) return "apt install openjdk-17-jdk-headless";
  if (!existsSync(LOADER)) {
    return `micromamba create -y -p ${PREFIX} -c conda-forge --no-deps apache-flink-libraries=2.2.0`;
  }
  execFileSync("jar", ["xf", LOADER, "flink-table-planner.jar"], { cwd: scratch });
  const path = [scratch, join(scratch, "flink-table-planner.jar"), join(LIB, "*")].join(delimiter);
  const source = join(packageRoot, "bench/speed/peers/Volcano.java");
  execFileSync("javac", ["-proc:none", "-cp", path, "-d", scratch, source], { stdio: "pipe" });

  return {
    async measure({ name, graph }) {
      if (!graph) return "not run";
      // Without cross products its rules reach every connected set of a chain, and of no other shape.
      const crossProducts = graph.shape !== "chain";
      if (graph.rows.length > (crossProducts ? 10 : 12)) return "not run";
      const edges = graph.edges.map((edge) => edge.join("-"));
      const words = [graph.rows, edges, crossProducts, TIMEOUT_MS].map(String);
      const output = execFileSync("java", ["-cp", path, "Volcano", ...words], { stdio: "pipe" });
      const answer = JSON.parse(output.toString()) as Answer;
      if ("timedOut" in answer) return "timeout";
      if (answer.missedSets > 0)
        throw new Error(`Calcite missed ${answer.missedSets} connected sets of ${name}`);
      return [{ query: name, firstMs: answer.firstMs, warmMs: answer.warmMs }];
    },
    close() {},
  };
};
