import type { ProfileKind, ProfileNode } from "../../../engines/engine.js";

export interface Line {
  readonly text: string;
  readonly depth: number;
  readonly children: Line[];
}

export function tableIn(text: string): string | undefined {
  const scanned = /^(?:FileScan \w+|BatchScan|Scan hive|Scan In-memory table) ([^\s[]+)/.exec(text)?.[1];
  return scanned?.replaceAll("`", "").toLowerCase();
}

const KINDS: readonly (readonly [RegExp, ProfileKind])[] = [
  [/Join$|^CartesianProduct$/, "join"],
  [/^Filter$/, "filter"],
  [/^(Project|ColumnarToRow|AdaptiveSparkPlan)$/, "project"],
  [/Aggregate$/, "aggregate"],
  [/^Window/, "window"],
  [/^(Sort|TakeOrderedAndProject)$/, "sort"],
  [/Limit$/, "limit"],
  [/^Union$/, "union"],
];

export const COUNTERPARTS = {
  HashAggregate: /HashAggregate$/,
  ShuffleAggregate: /Aggregate$/,
  Shuffle: /^Exchange$/,
  SortExec: /^(Sort|TakeOrderedAndProject)$/,
};

/** The text of EXPLAIN as a tree. It has no row counts. */
export function treeOf(explained: string): ProfileNode {
  const convert = ({ text, children }: Line): ProfileNode => {
    const [, name = "", rest = ""] = /^(\w*) ?(.*)/.exec(text) ?? [];
    const table = tableIn(text)?.split(".").at(-1);
    const inputs = children.map(convert);
    return {
      kind: table ? "scan" : (KINDS.find(([pattern]) => pattern.test(name))?.[1] ?? "other"),
      name,
      table,
      rows: undefined,
      estimatedRows: undefined,
      ms: undefined,
      details: table ? {} : { Expressions: rest.replace(/#\d+L?|,? ?\[(plan_)?id=#?\d+\]/g, "") },
      inputs: /\bBuildLeft\b/.test(rest) ? inputs.toReversed() : inputs,
    };
  };
  const top = parseTree(explained);
  return convert(top.children[0] ?? top);
}

export function parseTree(explained: string): Line {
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
