import type { Column } from "../algebra/column.js";
import type { Extension, Field } from "../algebra/extension.js";
import { isBarrier } from "../algebra/facts/barriers.js";
import { mapInputs } from "../algebra/operators.js";
import type { Node, Rel } from "../algebra/rel.js";
import { same } from "../algebra/sameness.js";
import { placeMeaning } from "./needed.js";

type Element = Column | { readonly column: Column };

/** The list of each operator whose elements only make a column, so that an unread one can go. */
const PRUNABLE: Readonly<Partial<Record<Node["kind"], string>>> = {
  Scan: "reads",
  CteScan: "reads",
  Project: "define",
  Aggregate: "calls",
  GroupingSets: "calls",
  Window: "calls",
  Union: "merge",
};

/**
 * A declared operator without the elements of its lists that make a column which nothing reads. A meaning may
 * use a list in any way, so this is done only if it loses those columns and changes in nothing else.
 */
export function pruneFields(rel: Rel, node: Extension<object, Rel>): Rel | undefined {
  const { operator } = node;
  const lists = operator.fields.filter(listsColumns).map(({ name, key = name }) => key);
  if (operator.isOpaque || lists.length === 0) return undefined;
  const unread = new Set<Column>();
  placeMeaning(rel, (part) => {
    const list = isBarrier(part.node) ? undefined : PRUNABLE[part.node.kind];
    for (const element of list ? elementsOf(part.node, list) : [])
      if (!part.needed.includes(columnOf(element))) unread.add(columnOf(element));
  });
  for (const list of lists) {
    const dropped = new Set(
      elementsOf(node.fields, list)
        .map(columnOf)
        .filter((column) => unread.has(column)),
    );
    const without = <T extends object>(holder: T, key: string): T => ({
      ...holder,
      [key]: elementsOf(holder, key).filter((element) => !dropped.has(columnOf(element))),
    });
    // SQL has no empty lists.
    if (dropped.size === 0 || (operator.sql && dropped.size === elementsOf(node.fields, list).length))
      continue;
    const narrowed = (part: Rel): Rel => {
      if (rel.inputs.includes(part)) return part;
      const [own, key] = [mapInputs(part.node, narrowed), PRUNABLE[part.node.kind]];
      return rel.planning.rel(key ? without(own, key) : own);
    };
    const pruned = { ...node, fields: without(node.fields, list) };
    if (same(narrowed(rel.meaning), rel.planning.meaningOf(rel, pruned))) return rel.planning.rel(pruned);
  }
  return undefined;
}

function listsColumns({ type }: Field): boolean {
  if (type.kind !== "list") return false;
  const { of } = type;
  return of.kind === "record"
    ? of.fields[0]?.type.kind === "NewColumn"
    : of.kind === "Column" || of.kind === "NewColumn";
}

function elementsOf(holder: object, key: string): readonly Element[] {
  return Reflect.get(holder, key) as readonly Element[];
}

function columnOf(element: Element): Column {
  return "column" in element ? element.column : element;
}
