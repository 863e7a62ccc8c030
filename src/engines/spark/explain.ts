import { inputsOf, type Join, type LogicalPlan } from "../../runtime/plan/operators.js";

type Side = "left" | "right";

/** A join, known by the tables below each input: EXPLAIN shows no aliases. */
interface JoinOf {
  readonly left: readonly string[];
  readonly right: readonly string[];
}

interface SparkJoin extends JoinOf {
  readonly operator: string;
  readonly build: Side | undefined;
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
      ({ left, right }) => `${left} ${right}` === `${planned.left} ${planned.right}`,
    );
    const hinted = hints.length > 0;
    if (same.some(follows)) return { hinted, departure: undefined };

    const tables = (side: Side): string => `(${planned[side].join(", ") || "constants"})`;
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

function plannedJoins(root: LogicalPlan): (JoinOf & { readonly join: Join })[] {
  const joins: (JoinOf & { join: Join })[] = [];
  // Spark inlines a CTE at each use.
  const ctes = new Map<string, string[]>();
  const tablesOf = (node: LogicalPlan): string[] => {
    if (node.kind === "Scan") return [bareName(node.table.name)];
    if (node.kind === "CteScan") return ctes.get(node.name) ?? [];
    if (node.kind === "With") {
      ctes.set(node.name, tablesOf(node.definition));
      return tablesOf(node.body);
    }
    const [left = [], right = []] = inputsOf(node).map(tablesOf);
    if (node.kind === "Join") joins.push({ join: node, left, right });
    return [...left, ...right].sort();
  };
  tablesOf(root);
  return joins;
}

interface Line {
  readonly text: string;
  readonly depth: number;
  readonly children: Line[];
}

function sparkJoins(explained: string): SparkJoin[] {
  const joins: SparkJoin[] = [];
  const tablesOf = ({ text, children }: Line): string[] => {
    const below = children.map((child) => ({ child, tables: tablesOf(child) }));
    const scanned = /^(?:FileScan \w+|BatchScan|Scan hive|Scan In-memory table) ([^\s[]+)/.exec(text)?.[1];
    if (scanned) return [bareName(scanned)];
    // Spark's run-time filters hang below an operator as subqueries, and are not its inputs.
    const inputs = below
      .filter(({ child }) => !/^(Reused)?Subquery/.test(child.text))
      .map(({ tables }) => tables);
    const operator = /^(\w+Join|CartesianProduct)\b/.exec(text)?.[1];
    if (operator) {
      const build = /\bBuild(Left|Right)\b/.exec(text)?.[1]?.toLowerCase() as Side | undefined;
      joins.push({ operator, build, left: inputs[0] ?? [], right: inputs[1] ?? [] });
    }
    return inputs.flat().sort();
  };
  tablesOf(parseTree(explained));
  return joins;
}

function parseTree(explained: string): Line {
  const top: Line = { text: "", depth: -1, children: [] };
  const open = [top];
  for (const row of explained.split("\n")) {
    const [, indent = "", text] = /^([ :]*[+:]- )?(?:\*\(\d+\) )?!?([A-Z].*)/.exec(row) ?? [];
    // Only the root has no branch. Any other such row is the rest of a string with a line break in it.
    if (text === undefined || (indent === "" && open.length > 1)) continue;
    const line: Line = { text, depth: indent.length, children: [] };
    while ((open.at(-1)?.depth ?? -1) >= line.depth) open.pop();
    open.at(-1)?.children.push(line);
    open.push(line);
  }
  return top;
}

function bareName(table: string): string {
  return table.replace(/^.*\.|`/g, "").toLowerCase();
}
