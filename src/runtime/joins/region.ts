import { relationsOf } from "../algebra/describe.js";
import { compareKeys } from "../lists/methods.js";
import { sort } from "../lists/short.js";
import type { Join } from "../algebra/operators.js";
import type { Rel } from "../algebra/rel.js";
import { isVolatile } from "../algebra/scalars/index.js";

/** The written tree of a region. A number is a leaf, counted from the left. */
export type JoinTree =
  number | { readonly join: Join<Rel>; readonly left: JoinTree; readonly right: JoinTree };

/** Adjacent joins that are reordered together, and the relations under them. */
export interface Region {
  /** Ordered by content, so that nothing later depends on the order in which the query names them. */
  readonly leaves: readonly Rel[];
  readonly tree: JoinTree;
  /** For each leaf of the tree, its place in `leaves`. */
  readonly positions: readonly number[];
  /** The model wants that order, of the leaves and of equal columns, since its engine's estimates follow it. */
  readonly isAsWritten: boolean;
}

export function isReorderable(rel: Rel): boolean {
  return rel.is("Join") && !rel.node.on.some(isVolatile);
}

export function regionOf(root: Rel, isBoundary: (rel: Rel) => boolean, isAsWritten = false): Region {
  const written: Rel[] = [];
  const tree = treeOf(root, isBoundary, written);
  const positions = written.map((_, at) => at);
  const region = { leaves: written, tree, positions, isAsWritten };
  if (isAsWritten) return region;

  // The largest table comes first: estimates start from it, and reach the others through their keys.
  const sizes = written.map(largestTable);
  const order = sort(
    positions.slice(),
    (a, b) =>
      (sizes[b] as number) - (sizes[a] as number) ||
      compareKeys(nameOf(written[a] as Rel), nameOf(written[b] as Rel)),
  );
  return reordered(region, order);
}

function treeOf(rel: Rel, isBoundary: (rel: Rel) => boolean, leaves: Rel[]): JoinTree {
  if (!isReorderable(rel) || isBoundary(rel)) return leaves.push(rel) - 1;
  const join = rel.node as Join<Rel>;
  return { join, left: treeOf(join.left, isBoundary, leaves), right: treeOf(join.right, isBoundary, leaves) };
}

function nameOf(rel: Rel): string {
  const aliases = relationsOf(rel);
  return aliases.length === 1 ? (aliases[0] as string) : aliases.join(" ");
}

/** The same region with its leaves in the given order. */
export function reordered(
  { leaves, tree, positions, isAsWritten }: Region,
  order: readonly number[],
): Region {
  const moved = order.slice();
  for (let leaf = 0; leaf < order.length; leaf++) moved[order[leaf] as number] = leaf;
  return {
    leaves: order.map((at) => leaves[at] as Rel),
    tree,
    positions: positions.map((at) => moved[at] as number),
    isAsWritten,
  };
}

/** Remembered, since CTEs that read each other twice would be walked exponentially often. */
const largestOfDefinition = new WeakMap<Rel, number>();

function largestTable(rel: Rel): number {
  if (rel.is("Filter")) return largestTable(rel.node.input);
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
