import { bugHelp } from "../../lab/bugs.js";
import { isAbsolute, relative } from "node:path";
import type { Row } from "../../engines/engine.js";
import type { Table } from "../../runtime/algebra/table.js";
import type { Place } from "../../runtime/errors.js";
import type { Counterexample, Side } from "../../verify/counterexample.js";
import type { Copies } from "../../verify/database.js";
import type { Verdict } from "../../verify/examine.js";
import { type Outcome, spell } from "../../verify/execute.js";
import type { Rival } from "../../verify/rivals.js";
import { table } from "./layout.js";

/** One line, under the heading of `formatVerdicts`, for each rule and fact. */
export function formatVerdicts(
  verdicts: readonly Verdict[],
  paint: (status: Verdict["status"], text: string) => string,
): string {
  const heading = ["rule or fact", "kind", "fired", "screened", "in DuckDB", "result"];
  const cells = verdicts.map((v) => [
    v.name,
    v.kind,
    ...[v.fired, v.screened, v.executed].map(String),
    paint(v.status, v.status),
  ]);
  return table(heading, cells, "llrrrl").join("\n");
}

/** Why a rule or fact did not pass. `repeat` is the command that shows it again. */
export function formatProblem(verdict: Verdict, repeat: string): string {
  const { name, kind, place, counterexample, refusal, crash } = verdict;
  const where = place ? `${at(place)} ` : "";
  if (counterexample) {
    const lines = [...describe(counterexample, TITLES[kind] ?? ["before", "after"]), `to repeat: ${repeat}`];
    return [`${where}failed: ${kind} ${name}: ${counterexample.problem}`, "", ...indent(lines)].join("\n");
  }
  if (crash !== undefined)
    return `${where}unverified: ${kind} ${name}: its test stopped on an internal error: ${crash}\n  help: ${bugHelp(repeat)}`;
  const why =
    verdict.fired === 0
      ? `never fired on ${verdict.inputs} inputs`
      : `fired on ${verdict.fired} inputs, but DuckDB could run none of them${refusal ? `: ${refusal}` : ""}`;
  return `${where}unverified: ${kind} ${name} ${why}`;
}

/** A warning for each two rewrites that compete. */
export function formatRivals(verdicts: readonly Verdict[]): string[] {
  return competing(verdicts).map(([{ name, place }, rival]) => {
    const [winner, loser] = rival.wins ? [rival.name, name] : [name, rival.name];
    const block = (title: string, sql: string): string[] => [title, ...indent(sql.split("\n")), ""];
    const lines = [
      ...block("on the input", rival.sql),
      ...block(`with ${winner} first, as its name decides`, rival.wins ? rival.rivalFirst : rival.ownFirst),
      ...block(`with ${loser} first`, rival.wins ? rival.ownFirst : rival.rivalFirst),
      "help: give one a `when` that excludes the other's inputs, move it to another phase, or `disable` it",
    ];
    const heading = `${name} and ${rival.name} (${at(rival.place)}) apply to one input, and settle on different plans`;
    return [`${place ? `${at(place)} ` : ""}warning: ${heading}`, "", ...indent(lines)].join("\n");
  });
}

/** Two of the user's rules may each have found the other. */
function competing(verdicts: readonly Verdict[]): (readonly [Verdict, Rival])[] {
  const all = verdicts.flatMap((verdict) => verdict.rivals.map((rival) => [verdict, rival] as const));
  return all.filter(
    ([own, rival], i) => !all.slice(0, i).some(([a, b]) => a.name === rival.name && b.name === own.name),
  );
}

export function formatSummary(verdicts: readonly Verdict[], seed: number): string {
  const count = (status: Verdict["status"]): string =>
    `${verdicts.filter((v) => v.status === status).length} ${status}`;
  const pairs = competing(verdicts).length;
  const warnings = pairs === 0 ? "" : `, ${pairs} ${pairs === 1 ? "warning" : "warnings"}`;
  return `${count("passed")}, ${count("failed")}, ${count("unverified")}${warnings} (seed ${seed})`;
}

type Titles = readonly [before: string, after: string];

const TITLES: Readonly<Partial<Record<Verdict["kind"], Titles>>> = {
  fact: ["the query", "by that claim equals"],
  operator: ["what it means", "its own SQL"],
};

function describe(
  { query, settings, tables, columns, before, after }: Counterexample,
  titles: Titles,
): string[] {
  const set = Object.entries(settings).map(([name, value]) => `${name}=${value}`);
  const side = (title: string, { sql, outcome }: Side): string[] => [
    title,
    ...indent(sql.split("\n")),
    ...(outcome ? result(columns, outcome) : []),
    "",
  ];
  return [
    ...(query === undefined ? [] : [`in a part of ${query}`, ""]),
    ...(set.length > 0 ? [`with ${set.join(", ")}`, ""] : []),
    ...(after ? tables : []).flatMap(({ table: stored, columns: names, rows, copies }) => [
      `table ${stored.name}${declarations(stored, names)}`,
      ...indent([...grid(names, rows), ...(copies && rows.length > 0 ? [repeated(copies, names)] : [])]),
      "",
    ]),
    ...side(after ? titles[0] : "on the input", before),
    ...(after ? side(titles[1], after) : []),
  ];
}

function result(columns: readonly string[], outcome: Outcome): string[] {
  if ("error" in outcome) return ["fails", `  ${outcome.error}`];
  const { rows, chance } = outcome;
  const verb =
    chance === undefined || chance === 1
      ? "gives"
      : chance === "some"
        ? "can give"
        : chance === 0
          ? "never gives"
          : `gives, in ${Number((chance * 100).toPrecision(3))}% of its runs`;
  return [verb, ...indent(grid(columns, rows))];
}

function repeated({ count, rising }: Copies, shown: readonly string[]): string {
  const names = rising.filter((name) => shown.includes(name));
  return `… ${count.toLocaleString("en")} times${names.length > 0 ? `, each with 1 more in ${names.join(", ")}` : ""}`;
}

/** What is declared of the columns shown, which a rule may have relied on. */
function declarations(table: Table, shown: readonly string[]): string {
  const visible = (names: readonly string[]): boolean => names.every((name) => shown.includes(name));
  const keys = table.keys.filter(visible);
  const notNull = table.columns.filter(
    ({ name, nullable }) => !nullable && visible([name]) && !keys.flat().includes(name),
  );
  const parts = [
    ...keys.map((key) => `key ${key.join(", ")}`),
    ...notNull.map(({ name }) => `${name} not null`),
    ...table.foreignKeys
      .filter((key) => visible(key.columns))
      .map((key) => `${key.columns.join(", ")} references ${key.table}`),
  ];
  return parts.length > 0 ? ` (${parts.join("; ")})` : "";
}

const MAX_ROWS_SHOWN = 12;

function grid(columns: readonly string[], rows: readonly Row[]): string[] {
  const long = rows.length > MAX_ROWS_SHOWN;
  const shown = (long ? rows.slice(0, 3) : rows).map((row) => row.map(spell));
  const body = shown.toSorted((a, b) => a.join().localeCompare(b.join(), "en"));
  const last = long
    ? [`… ${rows.length.toLocaleString("en")} rows in all`]
    : rows.length === 0
      ? ["(no rows)"]
      : [];
  return [...table(columns, body, ""), ...last];
}

function indent(lines: readonly string[]): string[] {
  return lines.map((line) => (line === "" ? line : `  ${line}`));
}

function at({ file, line, column }: Place): string {
  const path = isAbsolute(file) ? relative(process.cwd(), file) : file;
  return `${path.startsWith("..") ? file : path}:${line}:${column}`;
}
