import type { Expression, Pattern } from "../../compiler/ir/expressions.js";
import { operatorOf } from "../../runtime/algebra/describe.js";
import type { Node, Rel } from "../../runtime/algebra/rel.js";
import { unhidden } from "./values.js";

// How close a pattern comes to a value. The generated code only says whether it matches.

/** A part of a pattern, and the value that it does not match. */
export interface Miss {
  readonly pattern: Pattern;
  readonly value: unknown;
  /** The names of the fields that lead to it. */
  readonly path: readonly string[];
  /** For a relation: the pattern matches what is below it, or it has the operator but is hidden from the rules. */
  readonly obstacle?: "in the way" | "hidden" | undefined;
}

export interface Closeness {
  /** How many of the pattern's tests pass. */
  readonly hits: number;
  readonly misses: readonly Miss[];
}

/** How many operators may lie between two that a pattern wants together, and still count as being in its way. */
const DEEPEST_OBSTACLE = 3;
const ANYTHING: Closeness = { hits: 0, misses: [] };

/** Negative if `a` is the closer. */
const byCloseness = (a: Closeness, b: Closeness): number =>
  a.misses.length - b.misses.length || b.hits - a.hits;

const closest = (all: Closeness[]): Closeness | undefined => all.sort(byCloseness)[0];

/** For a relation, `node` is the expression to look at. By default it is the closest of them. */
export function closeness(
  pattern: Pattern,
  value: unknown,
  node?: Node,
  path: readonly string[] = [],
): Closeness {
  const miss = { hits: 0, misses: [{ pattern, value, path }] };
  const all = (parts: readonly Closeness[]): Closeness => ({
    hits: parts.reduce((sum, { hits }) => sum + hits, 1),
    misses: parts.flatMap(({ misses }) => misses),
  });
  switch (pattern.kind) {
    case "any":
      return ANYTHING;
    case "bind":
      if (pattern.pattern) return closeness(pattern.pattern, value, node, path);
      return value === undefined && pattern.local.type.kind !== "optional" ? miss : ANYTHING;
    case "constant":
      return value === constantOf(pattern.value) ? all([]) : miss;
    case "or": {
      const best = closest(pattern.alternatives.map((each) => closeness(each, value, node, path)));
      return best && (best.hits > 0 || best.misses.length === 0) ? best : miss;
    }
    case "list": {
      if (!Array.isArray(value) || value.length !== pattern.elements.length) return miss;
      return all(pattern.elements.map((each, i) => closeness(each, value[i], undefined, path)));
    }
    case "variant":
      if (at(value, "kind") !== pattern.name) return miss;
      return all(
        pattern.fields.map((field) => closeness(field.pattern, at(value, field.name), undefined, path)),
      );
    case "operator": {
      if (value === undefined) return miss;
      const { operator } = pattern;
      const rel = value as Rel;
      const nodes = node
        ? [node]
        : [rel.node, ...rel.nodesOf(operator.isDeclared ? "Extension" : (operator.name as Node["kind"]))];
      const best = closest(
        nodes
          .filter((each) => operatorOf(each) === operator.name)
          .map((each) =>
            all(
              pattern.fields.map((field) =>
                closeness(field.pattern, fieldOf(each, field.name), undefined, [...path, field.name]),
              ),
            ),
          ),
      );
      if (best) return best;
      const isHidden = operatorOf(unhidden(node ?? rel.node)) === operator.name;
      const below = path.length > 0 && !isHidden ? matchBelow(pattern, rel) : undefined;
      const obstacle = isHidden ? "hidden" : below && "in the way";
      return { hits: isHidden ? 1 : (below?.hits ?? 0), misses: [{ pattern, value, path, obstacle }] };
    }
  }
}

function matchBelow(pattern: Pattern, top: Rel): Closeness | undefined {
  for (let depth = 0, rel = top; depth < DEEPEST_OBSTACLE && rel.inputs.length === 1; depth++) {
    rel = rel.inputs[0] as Rel;
    const found = closeness(pattern, rel, rel.node);
    if (found.misses.length === 0) return found;
  }
  return undefined;
}

function at(value: unknown, key: string): unknown {
  return (value as Record<string, unknown> | undefined)?.[key];
}

function fieldOf(node: Node, name: string): unknown {
  if (node.kind !== "Extension") return at(node, name === "kind" ? "joinKind" : name);
  return at(node.fields, node.operator.fields.find((field) => field.name === name)?.key ?? name);
}

function constantOf(e: Expression): unknown {
  if (e.kind === "unary") return -Number(constantOf(e.operand));
  return e.kind === "enum" ? e.member : "value" in e ? e.value : undefined;
}
