import { readdirSync } from "node:fs";
import { join } from "node:path";
import { nearest } from "../../runtime/suggest.js";
import { isFolder, readText } from "../../io/files.js";
import { CostcError, type Place } from "../../runtime/errors.js";
import type { QueryText } from "../workload.js";

// The format of `.plans` files.

const LABELS = ["fires", "never", "uses", "with"] as const;

export type Label = (typeof LABELS)[number];
export type Stage = "rewritten" | "physical";

const RULERS: Readonly<Record<Stage, string>> = { rewritten: "----", physical: "---- physical" };

export interface Word {
  readonly text: string;
  readonly place: Place;
}

export interface Case extends QueryText {
  readonly place: Place;
  /** The names after each label. `with:` has its whole line as one. */
  readonly words: Readonly<Record<Label, readonly Word[]>>;
  /** The plans that it pins, line by line. */
  readonly plans: ReadonlyMap<Stage, readonly string[]>;
  /** The lines of the file that those take, from 0. */
  readonly span: readonly [start: number, end: number];
}

export interface PlansFile {
  readonly path: string;
  readonly text: string;
  readonly cases: readonly Case[];
}

/** The file itself, or the `.plans` files in a folder and below it. */
export function findPlansFiles(path: string): string[] {
  if (!isFolder(path)) return [path];
  return readdirSync(path, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith(".") && name !== "node_modules")
    .sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }))
    .flatMap((entry) => {
      const below = join(path, entry.name);
      return entry.isDirectory() ? findPlansFiles(below) : /\.plans$/i.test(entry.name) ? [below] : [];
    });
}

const linesOf = (text: string): string[] => text.split(/\r\n?|\n/);
const isTitle = (line: string | undefined): boolean => /^#(\s|$)|^#+ ?\p{L}/u.test(line ?? "");
const isBlank = (line: string | undefined): boolean => line?.trim() === "";

/** A plan has one root. An operator may be named `Values` or `Select`, but SQL is mostly written in one case. */
function continues([root]: readonly string[], line: string): boolean {
  if (/^\s*(--|#|\/\*|\(|(SELECT|select|WITH|with|FROM|from|VALUES|values|INSERT|insert)\b)/.test(line))
    return false;
  return root === undefined || line.search(/\S/) > root.search(/\S/);
}

export function readPlansFile(path: string): PlansFile {
  const text = readText(path, "the tests");
  const lines = linesOf(text);
  const starts = [...lines.keys()].filter((i) => i === 0 || (isTitle(lines[i]) && !isTitle(lines[i - 1])));
  const cases = starts.flatMap((start, i) => {
    let end = starts[i + 1] ?? lines.length;
    while (end > start && isBlank(lines[end - 1])) end--;
    return readCase({ path, text, lines }, start, end) ?? [];
  });
  if (cases.length === 0)
    throw new CostcError(`${path} holds no case`, { help: "a case is a line `# title`, and then a query" });
  return { path, text, cases };
}

/** `undefined` for lines that are all comments. */
function readCase(
  { path, text, lines }: { readonly path: string; readonly text: string; readonly lines: readonly string[] },
  start: number,
  end: number,
): Case | undefined {
  const placeOf = (at: number, offset = 0, length = lines[at]?.length ?? 0): Place => ({
    file: path,
    line: at + 1,
    column: offset + 1,
    length,
  });
  const wrong = (message: string, place: Place, help: string): CostcError =>
    new CostcError(message, { place, source: text, help });

  const words: Record<Label, Word[]> = { fires: [], never: [], uses: [], with: [] };
  const plans = new Map<Stage, string[]>();
  const sql: string[] = [];
  let plan: string[] | undefined;
  let plansStart = end;
  let hasQuery = false;
  for (let at = start; at < end; at++) {
    const line = lines[at] as string;
    const ruler = /^----\s*(physical)?\s*$/i.exec(line);
    const [head, name = ""] = /^\s*(\w+)\s*:(?!:)\s*/.exec(line) ?? [];
    const label = LABELS.find((each) => each === name.toLowerCase());
    if (ruler) {
      const stage = ruler[1] ? "physical" : "rewritten";
      if (plans.has(stage))
        throw wrong(`this case has its ${stage} plan already`, placeOf(at), "begin each case with `# title`");
      plans.set(stage, (plan = []));
      plansStart = Math.min(plansStart, at);
    } else if (plan) {
      if (isBlank(line)) continue;
      // An update would delete it.
      if (label || !continues(plan, line)) {
        const help = "begin each case with `# title`, and put its other lines above `----`";
        throw wrong("this line is no part of the plan above it", placeOf(at), help);
      }
      plan.push(line.trimEnd());
    } else if (head && label) {
      for (const word of line.slice(head.length).matchAll(label === "with" ? /\S.*/g : /[^\s,;]+/g))
        words[label].push({ text: word[0], place: placeOf(at, head.length + word.index, word[0].length) });
      sql.push("");
    } else if (head && !hasQuery) {
      const meant = nearest(name, LABELS);
      const help = meant ? `did you mean \`${meant}:\`?` : "write `fires:`, `never:`, `uses:` or `with:`";
      throw wrong(`a case has no line \`${name}:\``, placeOf(at, line.indexOf(name), name.length), help);
    } else {
      sql.push(isTitle(line) ? "" : line);
      hasQuery ||= !/^\s*(#|--|$)/.test(line);
    }
  }
  if (!hasQuery) {
    if (plans.size === 0 && Object.values(words).flat().length === 0) return undefined;
    throw wrong("this case has no query", placeOf(start), "write one below its title");
  }
  return {
    name: (isTitle(lines[start]) && lines[start]?.replace(/^#+/, "").trim()) || `line ${start + 1}`,
    // Errors in the query get their lines in the file.
    sql: "\n".repeat(start) + sql.join("\n"),
    file: path,
    place: placeOf(start),
    words,
    plans,
    span: [plansStart, end],
  };
}

/** The file's text with new plans for some cases, and all else as it was. */
export function withPlans({ text, cases }: PlansFile, changed: ReadonlyMap<Case, Case["plans"]>): string {
  const lines = linesOf(text);
  for (const each of cases.toReversed()) {
    const plans = changed.get(each);
    const [start, end] = each.span;
    if (plans)
      lines.splice(start, end - start, ...[...plans].flatMap(([stage, plan]) => [RULERS[stage], ...plan]));
  }
  return lines.join(/\r\n?/.exec(text)?.[0] ?? "\n");
}
