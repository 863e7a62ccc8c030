import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { median } from "simple-statistics";
import type { Ours } from "./ours.js";
import { figure, printTable, type Targets } from "./report.js";

const RUNS = [1, 2, 3, 4, 5];
const RULE_COUNTS = [250, 500, 1000, 2000];

/** `costc plan` from process start to exit. */
export function coldStart(ours: Ours, targets: Targets): void {
  console.error("cold…");
  const write = (file: string, text: string): void => writeFileSync(join(ours.scratch, file), text);
  const columns = ["id", "next"].map((name) => ({ name, type: "integer", distinct: 1000, nulls: 0 }));
  const tables = ["a", "b", "c"].map((name, i) => ({ name, rows: 1000 * 10 ** i, columns }));
  write("catalog.json", JSON.stringify({ version: 1, tables }));
  write("query.sql", "SELECT count(*) FROM a, b, c WHERE a.next = b.id AND b.next = c.id");
  const plan = (model: string): number =>
    ours.command("plan", "query.sql", "--catalog", "catalog.json", "--model", model);

  const shipped = median(RUNS.map(() => plan("hive")));
  const edited = median(
    RUNS.map((run) => {
      write("mine.cost", `import "std/models/hive"\noverride cost MapJoin { io = base * ${run + 1} }\n`);
      return plan("./mine.cost");
    }),
  );
  const unchanged = median(RUNS.map(() => plan("./mine.cost")));
  printTable(
    "`costc plan` from a cold start",
    ["model", "median ms"],
    [
      ["shipped", figure(shipped)],
      ["the user's, just edited", figure(edited)],
      ["the user's, unchanged", figure(unchanged)],
    ],
  );
  targets.atMost("cold start: shipped model", shipped, 500, " ms");
  targets.atMost("cold start: edited model", edited, 2000, " ms");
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
