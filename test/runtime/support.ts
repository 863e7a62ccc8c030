import { toCatalog } from "../../src/catalog/index.js";
import { loadModel } from "../../src/compiler/load/index.js";
import { folderWith } from "../support/folder.js";

/** Tables t0, t1… of the given sizes, each with the integer columns c0, c1… */
export function tables(sizes: readonly number[], columns = 8, more?: (table: number) => object) {
  return toCatalog({
    version: 1,
    tables: sizes.map((rows, i) => ({
      name: `t${i}`,
      rows,
      columns: Array.from({ length: columns }, (_, c) => ({
        name: `c${c}`,
        type: "integer",
        distinct: Math.ceil(rows / (1 + ((i + c) % 4))),
        nulls: 0,
      })),
      ...more?.(i),
    })),
  });
}

export const modelOf = (text: string, others: Record<string, string> = {}) =>
  loadModel(folderWith({ "mine.cost": text, ...others })("mine.cost"));

export const nodesOf = (node) => [node, ...node.inputs.flatMap(nodesOf)];

/** A plan's joins as nested aliases, the left side first. */
export function shapeOf(node): string {
  if (node.inputs.length === 0) return node.relations.join();
  return node.inputs.length === 1 ? shapeOf(node.inputs[0]) : `(${node.inputs.map(shapeOf).join(" ")})`;
}
