import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { median } from "simple-statistics";
import { packageRoot } from "../../src/compiler/package-root.js";
import type { Ours } from "./ours.js";
import { figure, printTable, type Targets } from "./report.js";

const ROUNDS = 11;
const RULE_COUNTS = [250, 500, 1000, 2000];

/** `costc plan` from process start to exit, in turn with a bare Node. */
export function coldStart(ours: Ours, targets: Targets): void {
  console.error("cold…");
  const write = (file: string, text: string): void => writeFileSync(join(ours.scratch, file), text);
  const columns = ["id", "next"].map((name) => ({ name, type: "integer", distinct: 1000, nulls: 0 }));
  const tables = ["a", "b", "c"].map((name, i) => ({ name, rows: 1000 * 10 ** i, columns }));
  write("catalog.json", JSON.stringify({ version: 1, tables }));
  write("query.sql", "SELECT count(*) FROM a, b, c WHERE a.next = b.id AND b.next = c.id");
  const plan = (model: string): number =>
    ours.command("plan", "query.sql", "--catalog", "catalog.json", "--model", model);

  let edits = 0;
  const edited = (file: string, text: string): number => {
    write(file, `${text}\nparam _edit = ${edits++}\n`);
    return plan(`./${file}`);
  };
  const override = 'import "std/models/hive"\noverride cost MapJoin { io = base * 2 }';
  const operator = readFileSync(join(packageRoot, "examples/index-join.cost"), "utf8");

  const cases = [
    { name: "none: `node -e 0`", run: bareNode },
    { name: "`hive`", limit: 3, run: () => plan("hive") },
    { name: "`postgres`", limit: 3, run: () => plan("postgres") },
    { name: "`hive` and an override, just edited", limit: 8, run: () => edited("override.cost", override) },
    { name: "the same, unchanged", limit: 3, run: () => plan("./override.cost") },
    { name: "`duckdb` and an operator, just edited", limit: 8, run: () => edited("operator.cost", operator) },
  ];
  // The first round fills the caches.
  const rounds = Array.from({ length: ROUNDS + 1 }, () => cases.map(({ run }) => run())).slice(1);
  const rows = cases.map(({ name, limit }, i) => {
    const ratio = median(rounds.map((round) => (round[i] ?? NaN) / (round[0] ?? NaN)));
    if (limit) targets.atMost(`cold start: ${name}`, ratio, limit, "×");
    return [name, figure(median(rounds.map((round) => round[i] ?? NaN))), `${figure(ratio)}×`];
  });
  printTable("`costc plan` from a cold start", ["model", "median ms", "over `node -e 0`"], rows);
  if (process.env.NODE_EXTRA_CA_CERTS)
    console.log(
      "NODE_EXTRA_CA_CERTS is set. It slows every start of Node alike, and so lowers these ratios.\n",
    );
}

function bareNode(): number {
  const start = performance.now();
  execFileSync(process.execPath, ["-e", "0"], { stdio: "pipe" });
  return performance.now() - start;
}

/** `costc build` into an empty folder, for the hive model with more and more rules added. */
export function compileTime(ours: Ours, targets: Targets): void {
  console.error("compile…");
  const times = RULE_COUNTS.map((count) => {
    const rules = Array.from({ length: count }, (_, i) => rule(i));
    writeFileSync(
      join(ours.scratch, `rules${count}.cost`),
      ['import "std/models/hive"', ...rules].join("\n"),
    );
    return ours.command("build", `./rules${count}.cost`, "--out", `out${count}`);
  });
  const rows = RULE_COUNTS.map((count, i) => [
    String(count),
    figure(times[i]),
    figure((times[i] ?? NaN) / count),
  ]);
  printTable("`costc build`", ["rules", "ms", "ms a rule"], rows);
  const [half = NaN, whole = NaN] = times.slice(-2);
  // Linear growth doubles the time, and quadratic growth would quadruple it.
  targets.atMost("compile time: 2,000 rules over 1,000", whole / half, 2.3, "×");
}

function rule(i: number): string {
  return `rewrite PushWide${i} {
  match Filter(input: join @ Join(left, kind: Inner | Left), where)
  let mine = where.filter(c => c.columns within left.columns)
  when mine.size > ${i + 100}
  to Filter(input: join with { left: Filter(input: left, where: mine) }, where: where - mine)
}`;
}
