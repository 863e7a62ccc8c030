import { filterMap, flatMap } from "../../lists/methods.js";
import { within } from "../../lists/sets.js";
import { concat, emptyList, grown } from "../../lists/short.js";
import type { Column, Columns } from "../column.js";
import type { Definition } from "../operators.js";
import type { Conjuncts, Scalar } from "../scalar.js";
import type { Rel } from "../rel.js";
import { sameScalar } from "../scalars/equality.js";
import { renaming, restate } from "../scalars/substitute.js";
import { isVolatile, readsAny, readsFrom, readsOnly, scalarColumns } from "../scalars/summary.js";
import { isBarrier } from "./barriers.js";
import { outputs } from "./columns.js";

const NONE: Conjuncts = [];

function stable(conjuncts: Conjuncts): Conjuncts {
  return conjuncts.some(isVolatile) ? conjuncts.filter((conjunct) => !isVolatile(conjunct)) : conjuncts;
}

function about(conjuncts: Conjuncts, columns: Columns): Conjuncts {
  return conjuncts.filter(
    (conjunct) => readsAny(conjunct, columns) && within(scalarColumns(conjunct), columns),
  );
}

/** A column defined as a constant or as another column is the same as that. */
function defined({ column, value }: Definition): Conjuncts {
  if (value.kind !== "Literal" && value.kind !== "Ref") return NONE;
  return [
    { kind: "Compare", op: value.kind === "Ref" ? "Same" : "Eq", a: { kind: "Ref", column }, b: value },
  ];
}

/** What holds of an input, said of the columns `to` that carry the values of its columns `from`. */
function carried(input: Rel, from: Columns, to: Columns): Conjuncts {
  return filterMap(about(input.holds, from), (conjunct) => restate(conjunct, from, to));
}

export function holdsOf(rel: Rel): Conjuncts {
  const node = rel.standard;
  if (isBarrier(node)) return NONE;
  switch (node.kind) {
    case "Scan":
    case "Values":
    case "GroupingSets":
      return NONE;
    case "Filter":
      return concat(node.input.holds, stable(node.where));
    case "Project":
      return concat(node.input.holds, flatMap(node.define, defined));
    case "Join":
    case "Apply":
      if (node.joinKind === "Inner")
        return concat(node.left.holds, concat(node.right.holds, stable(node.on)));
      if (node.joinKind !== "Semi") return node.joinKind === "Full" ? NONE : node.left.holds;
      return node.left.holds.concat(stable(node.on).filter((conjunct) => !readsFrom(conjunct, node.right)));
    case "Aggregate":
      return about(node.input.holds, node.keys);
    case "Window":
    case "Generate":
    case "Limit":
      return node.input.holds;
    case "Extension":
      return about(stable(rel.planning.factsOf(node).holds()), rel.columns);
    case "Union": {
      const merged = outputs(node.merge);
      const [left, right] = (["left", "right"] as const).map((side) =>
        carried(
          node[side],
          node.merge.map((merge) => merge[side]),
          merged,
        ),
      ) as [Conjuncts, Conjuncts];
      return left.filter((conjunct) => right.some((other) => sameScalar(conjunct, other)));
    }
    case "With":
      return node.body.holds;
    case "CteScan": {
      const sources = node.reads.map(({ source }) => source);
      const holds = rel.planning.ctes.get(node.name)?.holds ?? NONE;
      return about(holds, sources).map(renaming(sources, outputs(node.reads)));
    }
  }
}

function withTestsOf(known: Conjuncts, conjuncts: Conjuncts, column: Column): Conjuncts {
  let tests = emptyList<Scalar>();
  for (const conjunct of conjuncts)
    if (readsOnly(conjunct, column) && !isVolatile(conjunct)) tests = grown(tests, conjunct);
  return concat(known, tests);
}

/**
 * What holds of one column alone, from the lowest operator up. It follows the column down, and so costs the
 * depth of a tree, not its size.
 */
export function holdsOn(rel: Rel, column: Column): Conjuncts {
  if (rel.is("Scan")) return NONE;
  if (rel.is("Filter")) return withTestsOf(holdsOn(rel.node.input, column), rel.node.where, column);
  if (!rel.is("Join")) return holdsOnOther(rel, column);
  const { left, right, joinKind, on, mark } = rel.node;
  const onRight = right.produces(column);
  if (joinKind === "Inner") return withTestsOf(holdsOn(onRight ? right : left, column), on, column);
  return joinKind === "Full" || onRight || column === mark ? NONE : holdsOn(left, column);
}

function holdsOnOther(rel: Rel, column: Column): Conjuncts {
  if (rel.meaning !== rel) return holdsOn(rel.meaning, column);
  const { node } = rel;
  switch (node.kind) {
    case "Project": {
      if (isBarrier(node)) return NONE;
      const definition = node.define.find((each) => each.column === column);
      if (!definition) return holdsOn(node.input, column);
      if (definition.value.kind !== "Ref") return defined(definition);
      const source = definition.value.column;
      return node.input.produces(source)
        ? holdsOn(node.input, source).map(renaming([source], [column]))
        : NONE;
    }
    case "Aggregate":
      return node.keys.includes(column) && !isBarrier(node) ? holdsOn(node.input, column) : NONE;
    default:
      return withTestsOf(NONE, rel.holds, column);
  }
}
