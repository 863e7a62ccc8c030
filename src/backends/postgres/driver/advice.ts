import { POSTGRES_HINTS } from "../../../runtime/algebra/hints.js";
import type { JoinTree, PinnedPlan } from "../../../sql/write/pins.js";
import { doubleQuoted } from "../../../sql/write/standard.js";
import { aliasesOf, joinsOf } from "../hints.js";

const ADVICE: Readonly<Record<string, string>> = {
  SeqScan: "SEQ_SCAN",
  IndexScan: "INDEX_SCAN",
  IndexOnlyScan: "INDEX_ONLY_SCAN",
  BitmapScan: "BITMAP_HEAP_SCAN",
  HashJoin: "HASH_JOIN",
  NestLoop: "NESTED_LOOP",
  MergeJoin: "MERGE_JOIN",
};

/** `alias#2/schema.partition@subquery` */
const IDENTIFIER =
  /(?:"((?:[^"]|"")*)"|([\w$]+))(?:#\d+)?(\/(?:"[^"]*"|[^\s@()"])+)?(@(?:"(?:[^"]|"")*"|[\w$]+))?/g;

/** A plan in the words of pg_plan_advice. `generated` is its advice for any plan of the same statement. */
export function adviceOf({ trees, scans }: PinnedPlan, generated: string): string {
  const targets = (tag: string): string =>
    [...generated.matchAll(new RegExp(`^${tag}\\(((?:.|\\n )*)\\)$`, "gm"))]
      .map(([, inside]) => inside)
      .join(" ");
  const relations = [...targets("NO_GATHER").matchAll(IDENTIFIER)].map(
    ([text, quoted, bare, partition, subquery]) => ({
      text,
      alias: quoted?.replaceAll('""', '"') ?? bare,
      partition,
      subquery,
    }),
  );
  const whole = new Map(relations.filter(({ partition }) => !partition).map((one) => [one.alias, one]));

  /** The largest parts of a tree that PostgreSQL plans in one piece, without the relations that it has removed. */
  const pieces = (tree: JoinTree): JoinTree[] => {
    if ("alias" in tree) return whole.has(tree.alias) ? [tree] : [];
    const parts = [...pieces(tree.outer), ...pieces(tree.inner)];
    const [outer, inner, third] = parts;
    const subqueries = new Set(parts.flatMap(aliasesOf).map((alias) => whole.get(alias)?.subquery));
    return outer && inner && !third && subqueries.size === 1 ? [{ ...tree, outer, inner }] : parts;
  };
  const named = (alias: string): string => whole.get(alias)?.text ?? "";
  const order = (tree: JoinTree): string =>
    "alias" in tree
      ? named(tree.alias)
      : `${order(tree.outer)} ${"alias" in tree.inner ? order(tree.inner) : `(${order(tree.inner)})`}`;

  const joined = trees.flatMap(pieces).filter((tree) => "inner" in tree);
  const methods = joined.flatMap(joinsOf).flatMap(({ inner, hints }) => {
    const [method, between] = (["join", "inner"] as const).map((on) =>
      hints.find((name) => POSTGRES_HINTS.get(name)?.on === on),
    );
    const variant = method === "HashJoin" ? "" : `_${between?.toUpperCase() ?? "PLAIN"}`;
    const side = aliasesOf(inner).map(named);
    return method
      ? [`${ADVICE[method]}${variant}(${side.length > 1 ? `(${side.join(" ")})` : side[0]})`]
      : [];
  });
  const scanned = scans.flatMap(({ name, alias, index }) => {
    const takesIndex = name.startsWith("Index");
    if (takesIndex && index === undefined) return [];
    // The partitions' indexes have names of their own.
    const parts = relations.filter((one) => one.alias === alias && !(takesIndex && one.partition));
    return parts.map(
      ({ text }) => `${ADVICE[name]}(${text}${takesIndex ? ` ${doubleQuoted(index ?? "")}` : ""})`,
    );
  });
  // A plan that removes the duplicates of a semi join's inner side says so with an aggregate.
  const semi = targets("SEMIJOIN_(?:NON_)?UNIQUE");
  const joins = [...joined.map((tree) => `JOIN_ORDER(${order(tree)})`), ...methods];
  return [...joins, ...(semi ? [`SEMIJOIN_NON_UNIQUE(${semi})`] : []), ...scanned].join(" ");
}
