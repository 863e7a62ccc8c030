import { relationsOf } from "../algebra/describe.js";
import { compareKeys } from "../lists/methods.js";
import { sort } from "../lists/short.js";
import type { Join } from "../algebra/operators.js";
import type { Rel } from "../algebra/rel.js";
import { isVolatile } from "../algebra/scalars/index.js";

/** The written tree of a region. A number is a leaf. */
export type JoinTree =
  number | { readonly join: Join<Rel>; readonly left: JoinTree; readonly right: JoinTree };

/** Adjacent joins that are reordered together, and the relations under them. */
export interface Region {
  /** Ordered by content, so that nothing later depends on the order in which the query names them. */
  readonly leaves: readonly Rel[];
  readonly tree: JoinTree;
  /** The model wants that order, of the leaves and of equal columns, since its engine's estimates follow it. */
  readonly isAsWritten?: boolean;
}

export function isReorderable(rel: Rel): boolean {
  return rel.is("Join") && !rel.node.on.some(isVolatile);
}

export function regionOf(root: Rel, isBoundary: (rel: Rel) => boolean, isAsWritten = false): Region {
  const written: Rel[] = [];
  const collect = (rel: Rel): JoinTree => {
    if (rel !== root && (isBoundary(rel) || !isReorderable(rel))) return written.push(rel) - 1;
    const join = rel.node as Join<Rel>;
    return { join, left: collect(join.left), right: collect(join.right) };
  };
  const tree = collect(root);
  if (isAsWritten) return { leaves: written, tree, isAsWritten };

  // The largest table comes first: estimates start from it, and reach the others through their keys.
  const sorted = sort(
    written.map((rel, at) => ({ rel, at, size: largestTable(rel) })),
    (a, b) => b.size - a.size || compareKeys(nameOf(a.rel), nameOf(b.rel)),
  );
  return reordered(
    { leaves: written, tree },
    sorted.map(({ at }) => at),
  );
}

function nameOf(rel: Rel): string {
  return relationsOf(rel).join(" ");
}

/** The same region with its leaves in the given order. */
export function reordered({ leaves, tree, isAsWritten }: Region, order: readonly number[]): Region {
  const position = Array<number>(order.length);
  order.forEach((at, leaf) => (position[at] = leaf));
  const renumber = (part: JoinTree): JoinTree =>
    typeof part === "number"
      ? (position[part] as number)
      : { join: part.join, left: renumber(part.left), right: renumber(part.right) };
  return { leaves: order.map((at) => leaves[at] as Rel), tree: renumber(tree), isAsWritten };
}

/** Remembered, since CTEs that read each other twice would be walked exponentially often. */
const largestOfDefinition = new WeakMap<Rel, number>();

function largestTable(rel: Rel): number {
  if (rel.is("Scan")) return rel.node.table.rows ?? 0;
  const definition = rel.is("CteScan") ? rel.planning.ctes.get(rel.node.name) : undefined;
  if (!definition) {
    let most = 0;
    for (const input of rel.inputs) most = Math.max(most, largestTable(input));
    return most;
  }
  if (!largestOfDefinition.has(definition)) largestOfDefinition.set(definition, largestTable(definition));
  return largestOfDefinition.get(definition) as number;
}
