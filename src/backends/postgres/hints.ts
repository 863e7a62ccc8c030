import { POSTGRES_HINTS } from "../../runtime/algebra/hints.js";
import type { JoinTree, PinnedPlan, ScanHint } from "../../sql/write/pins.js";
import { doubleQuoted } from "../../sql/write/standard.js";

// A plan's SQL carries its pins as a comment of pg_hint_plan. The driver reads that back for a server without it.

export function aliasesOf(tree: JoinTree): string[] {
  return "alias" in tree ? [tree.alias] : [...aliasesOf(tree.outer), ...aliasesOf(tree.inner)];
}

export type JoinOfTree = Exclude<JoinTree, { alias: string }>;

export function joinsOf(tree: JoinTree): JoinOfTree[] {
  return "alias" in tree ? [] : [...joinsOf(tree.outer), ...joinsOf(tree.inner), tree];
}

const hintName = (text: string): string => (/^[a-z_][a-z\d_]*$/.test(text) ? text : doubleQuoted(text));

export function hintComment({ trees, scans }: PinnedPlan): string | undefined {
  const leading = (tree: JoinTree): string =>
    "alias" in tree ? hintName(tree.alias) : `(${leading(tree.outer)} ${leading(tree.inner)})`;
  const hints = [
    ...trees.flatMap((tree) => [
      `Leading(${leading(tree)})`,
      ...joinsOf(tree).flatMap((join) =>
        join.hints.map((name) => `${name}(${aliasesOf(join).map(hintName).join(" ")})`),
      ),
    ]),
    // A name that could end the comment, or open another, is left out.
    ...scans.map(({ name, alias, index }) => {
      const named = index === undefined || /[*\n\r]/.test(index) ? [alias] : [alias, index];
      return `${name}(${named.map(hintName).join(" ")})`;
    }),
  ];
  return hints.length > 0 ? `/*+\n${hints.map((hint) => `  ${hint}\n`).join("")}*/` : undefined;
}

/** The comments that `hintComment` wrote in a statement. */
export function hintCommentsIn(sql: string): string[] {
  return sql.match(/^\/\*\+\n(?: {2}\w+\([^*\n]*\)\n)+\*\/$/gm) ?? [];
}

export function readHints(comment: string): PinnedPlan {
  const hints = [...comment.matchAll(/^ {2}(\w+)\((.*)\)$/gm)].map(([, name = "", inside = ""]) => ({
    name,
    words: inside.match(/"(?:[^"]|"")*"|\w+|[()]/g) ?? [],
  }));
  const unquoted = (word: string): string => word.replace(/^"(.*)"$/s, "$1").replaceAll('""', '"');
  const byAliases = new Map<string, string[]>();
  for (const { name, words } of hints) {
    const key = words.map(unquoted).join(" ");
    byAliases.set(key, [...(byAliases.get(key) ?? []), name]);
  }
  const read = (words: string[]): JoinTree => {
    const word = words.shift() ?? "";
    if (word !== "(") return { alias: unquoted(word) };
    const [outer, inner] = [read(words), read(words), words.shift()];
    return { outer, inner, hints: byAliases.get([outer, inner].flatMap(aliasesOf).join(" ")) ?? [] };
  };
  return {
    trees: hints.filter(({ name }) => name === "Leading").map(({ words }) => read([...words])),
    scans: hints
      .filter(({ name }) => POSTGRES_HINTS.get(name)?.on === "scan")
      .map(({ name, words: [alias = "", index] }): ScanHint => ({
        name,
        alias: unquoted(alias),
        index: index && unquoted(index),
      })),
  };
}
