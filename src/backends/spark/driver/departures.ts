import { inputsOf, type Join, type LogicalPlan } from "../../../runtime/algebra/operators.js";
import { type Line, parseTree, tableIn } from "./explain.js";

type Side = "left" | "right";

/** A join, known by the tables below each input: EXPLAIN shows no aliases. */
interface SparkJoin extends Record<Side, readonly string[]> {
  readonly operator: string;
  readonly build: Side | undefined;
}

interface PlannedJoin extends Record<Side, readonly PlannedTable[]> {
  readonly join: Join;
}

interface PlannedTable {
  readonly name: string;
  /** Below a union, where Spark drops the branches that a filter empties. */
  readonly optional: boolean;
}

export interface JoinCheck {
  /** Whether the join carries a hint that chooses an algorithm. */
  readonly hinted: boolean;
  /** How Spark departs from it, if it does. */
  readonly departure: string | undefined;
}

/** The operators that honour each hint. */
const HINTS: readonly (readonly [RegExp, RegExp])[] = [
  [/^(BROADCAST|BROADCASTJOIN|MAPJOIN)$/i, /^Broadcast/],
  [/^(MERGE|SHUFFLE_MERGE|MERGEJOIN)$/i, /^SortMergeJoin$/],
  [/^SHUFFLE_HASH$/i, /^ShuffledHashJoin$/],
  [/^SHUFFLE_REPLICATE_NL$/i, /^CartesianProduct$/],
];

/** Checks each join of a plan against the text of Spark's EXPLAIN, in which no exchange may be reused. */
export function checkJoins(root: LogicalPlan, explained: string): JoinCheck[] {
  const actual = sparkJoins(explained);
  return plannedJoins(root).map(({ join, ...planned }) => {
    const hints = (join.pin?.hints ?? []).flatMap(({ target, name, side }) => {
      const operator = target === "spark" && HINTS.find(([hint]) => hint.test(name))?.[1];
      return operator ? [{ name, side, operator }] : [];
    });
    const follows = ({ operator, build }: SparkJoin): boolean =>
      hints.length === 0 ||
      hints.some((hint) => hint.operator.test(operator) && (build ?? hint.side) === hint.side);
    const same = actual.filter(
      ({ left, right }) => matches(planned.left, left) && matches(planned.right, right),
    );
    const hinted = hints.length > 0;
    if (same.some(follows)) return { hinted, departure: undefined };

    const tables = (side: Side): string => listed(planned[side]);
    const subject = `${tables("left")} with ${tables("right")}`;
    const [other] = same;
    if (!other)
      return { hinted, departure: `Spark does not join ${subject}: it has moved or removed that join` };
    const asked = hints.map(({ name, side }) => `${name} of ${tables(side)}`).join(" or ");
    const building = other.build ? `, building ${tables(other.build)}` : "";
    return {
      hinted,
      departure: `Spark joins ${subject} by ${other.operator}${building}; the plan asks for ${asked}`,
    };
  });
}

function matches(planned: readonly PlannedTable[], actual: readonly string[]): boolean {
  const unmatched = [...actual];
  // A name with more parts fits fewer tables, so it chooses first.
  const order = (a: PlannedTable, b: PlannedTable): number =>
    Number(a.optional) - Number(b.optional) || b.name.length - a.name.length;
  for (const { name, optional } of planned.toSorted(order)) {
    const at = unmatched.findIndex((other) => `.${other}`.endsWith(`.${name}`) || name.endsWith(`.${other}`));
    if (at >= 0) unmatched.splice(at, 1);
    else if (!optional) return false;
  }
  return unmatched.length === 0;
}

function listed(tables: readonly PlannedTable[]): string {
  const counts = new Map<string, number>();
  for (const { name } of tables) counts.set(name, (counts.get(name) ?? 0) + 1);
  const names = [...counts].map(([name, count]) => (count > 1 ? `${name} ×${count}` : name));
  return `(${names.sort().join(", ") || "constants"})`;
}

function plannedJoins(root: LogicalPlan): PlannedJoin[] {
  const joins: PlannedJoin[] = [];
  // Spark inlines a CTE at each use.
  const ctes = new Map<string, PlannedTable[]>();
  const tablesOf = (node: LogicalPlan): PlannedTable[] => {
    if (node.kind === "Scan")
      return [{ name: (node.table.parts ?? [node.table.name]).join(".").toLowerCase(), optional: false }];
    if (node.kind === "CteScan") return ctes.get(node.name) ?? [];
    if (node.kind === "With") {
      ctes.set(node.name, tablesOf(node.definition));
      return tablesOf(node.body);
    }
    const [left = [], right = []] = inputsOf(node).map(tablesOf);
    if (node.kind === "Join") joins.push({ join: node, left, right });
    const tables = [...left, ...right];
    return node.kind === "Union" ? tables.map(({ name }) => ({ name, optional: true })) : tables;
  };
  tablesOf(root);
  return joins;
}

function sparkJoins(explained: string): SparkJoin[] {
  const joins: SparkJoin[] = [];
  const tablesOf = ({ text, children }: Line): string[] => {
    const below = children.map((child) => ({ child, tables: tablesOf(child) }));
    const scanned = tableIn(text);
    if (scanned) return [scanned];
    // Spark's run-time filters hang below an operator as subqueries, and are not its inputs.
    const inputs = below
      .filter(({ child }) => !/^(Reused)?Subquery/.test(child.text))
      .map(({ tables }) => tables);
    const operator = /^(\w+Join|CartesianProduct)\b/.exec(text)?.[1];
    if (operator) {
      const build = /\bBuild(Left|Right)\b/.exec(text)?.[1]?.toLowerCase() as Side | undefined;
      joins.push({ operator, build, left: inputs[0] ?? [], right: inputs[1] ?? [] });
    }
    return inputs.flat();
  };
  tablesOf(parseTree(explained));
  return joins;
}
