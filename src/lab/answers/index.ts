import type { Cell, Engine, RunOptions } from "../../engines/engine.js";
import type { Column, Columns } from "../../runtime/algebra/column.js";
import type { Limit, LogicalPlan, Query } from "../../runtime/algebra/operators.js";
import { DEFAULT_DIALECT } from "../../runtime/algebra/scalars/systems.js";
import { count, plural } from "../view/quantity.js";
import { type Bag, Bags, columnNames, describe, digest, numbered, type Part, type Surplus } from "./bags.js";
import { Freedom } from "./freedom.js";
import { Probes, type Scope, type Slack } from "./probes.js";

/** One side's statement, and how it is run. */
export interface Answer {
  readonly sql: string;
  readonly options: RunOptions;
}

export interface Comparison {
  /** Whether the results agree in all that the query determines. Missing if nothing could be compared. */
  readonly sameRows: boolean | undefined;
  readonly difference?: string | undefined;
  /** What was left out of the comparison, and why. */
  readonly notCompared?: readonly string[] | undefined;
}

/** What a message shows of a row. */
const SHOWN = { columns: 8, characters: 60 };

/**
 * Compares two answers to `query`, without fetching them. Each step is dearer than the one before, and most
 * queries end at the first: digests, then the rows themselves, then only what the query determines of them.
 */
export async function compareAnswers(
  engine: Engine,
  query: Query,
  [a, b]: readonly [Answer, Answer],
): Promise<Comparison> {
  const bags = [await describe(engine, a.sql, a.options), await describe(engine, b.sql, b.options)] as const;
  const width = bags[0].types.length;
  if (width !== bags[1].types.length)
    return { sameRows: false, difference: `A has ${plural(width, "column")} and B ${bags[1].types.length}` };

  const all = bags[0].types.map((_, at): Part => ({ at }));
  const keys = shown(
    query,
    query.order.map(({ column }) => column),
  );
  const placed = [numbered(engine, bags[0]), numbered(engine, bags[1])] as const;
  const [sources, lists] = keys.length > 0 ? [placed, [all, [{ at: width }, ...keys]]] : [bags, [all]];
  const [x, y] = [
    await digest(engine, sources[0], lists, a.options),
    await digest(engine, sources[1], lists, b.options),
  ];
  const options = a.options.mode === b.options.mode ? a.options : { ...a.options, mode: undefined };
  let same = true;
  for (const [i, parts] of lists.entries())
    same &&= x.hashes[i] === y.hashes[i] || !(await new Bags(engine, sources, parts, options).differ());
  if (same) return { sameRows: true };

  const closer = new CloserLook(engine, query, bags, options);
  const comparison = await closer.compare();
  if (!comparison.difference || x.rows === y.rows) return comparison;
  return {
    ...comparison,
    difference: `A has ${plural(x.rows, "row")} and B ${count(y.rows)}; ${comparison.difference}`,
  };
}

/** Tells a real difference from two of a query's right answers. */
class CloserLook {
  private readonly probes: Probes;
  private readonly freedom: Freedom;
  /** For statements that hold the query as it was bound, whose joins nobody has ordered. */
  private readonly optimized: RunOptions;

  constructor(
    private readonly engine: Engine,
    private readonly query: Query,
    private readonly bags: readonly [Bag, Bag],
    private readonly options: RunOptions,
  ) {
    const slack = new Map<Column, number>();
    this.optimized = { ...options, mode: undefined };
    this.probes = new Probes(engine, this.optimized, query, slack);
    this.freedom = new Freedom(
      query.root,
      this.probes,
      slack,
      (query.dialect ?? DEFAULT_DIALECT) !== engine.target,
    );
  }

  async compare(): Promise<Comparison> {
    const { query, freedom } = this;
    const { unlimited, limit, scope } = withoutLimit(query.root, []);
    const reason = await freedom.visit(unlimited, []);
    if (reason) return { sameRows: undefined, notCompared: [`the rows, since ${reason}`] };

    const tie = limit && (await freedom.cutTie(limit, scope));
    const differenceWith = async (slack: Slack): Promise<string | undefined> => {
      const fixed = query.output.flatMap(({ column }, at) =>
        freedom.open.has(column) ? [] : [{ at, slack: slack.get(column) }],
      );
      const tied =
        tie && fixed.filter(({ at }) => tie.order.some(({ column }) => column === query.output[at]?.column));
      return (
        (await this.difference(this.bags, tied ?? fixed)) ??
        (tie && (await this.unearned(unlimited, tie, fixed))) ??
        (await this.misordered())
      );
    };
    // Slack is given, and reported, only where it is needed.
    const strict = await differenceWith(new Map());
    const loose = strict !== undefined && query.output.some(({ column }) => freedom.slack.has(column));
    const difference = loose ? await differenceWith(freedom.slack) : strict;
    return { sameRows: difference === undefined, difference, notCompared: this.omissions(loose) };
  }

  private async difference(bags: readonly [Bag, Bag], parts: readonly Part[]): Promise<string | undefined> {
    const surplus = await new Bags(this.engine, bags, parts, this.options).difference();
    return surplus && explain(surplus, this.namesOf(parts));
  }

  /** Where a LIMIT cuts a tie, a result may keep any of its rows, but no row beyond it, and must keep those before it. */
  private async unearned(
    unlimited: LogicalPlan,
    limit: Limit,
    parts: readonly Part[],
  ): Promise<string | undefined> {
    const { engine, probes, optimized } = this;
    const outputs = this.query.output.map(({ column }) => column);
    const rows = probes.table(unlimited, [...outputs, ...limit.order.map(({ column }) => column)]);
    const end = Math.min(limit.offset + limit.count, Number.MAX_SAFE_INTEGER);
    const select = `SELECT ${columnNames(outputs.length).join(", ")} FROM`;
    const within = (condition: string): string =>
      `${select} ${probes.ranked(rows, limit, outputs.length)} WHERE ${condition}`;
    const ordered = limit.order.length > 0;
    const allowed = await describe(
      engine,
      ordered ? within(`last_peer > ${limit.offset} AND first_peer <= ${end}`) : `${select} ${rows}`,
      optimized,
    );
    const required = { ...allowed, sql: within(`first_peer > ${limit.offset} AND last_peer <= ${end}`) };
    for (const [side, bag] of [
      ["A", this.bags[0]],
      ["B", this.bags[1]],
    ] as const) {
      const extra = await new Bags(engine, [bag, allowed], parts, optimized).excess();
      if (extra)
        return `${side} has ${showRow(extra, this.namesOf(parts))}, which no tie at the LIMIT explains`;
      const missing = ordered && (await new Bags(engine, [required, bag], parts, optimized).excess());
      if (missing) return `${side} lacks ${showRow(missing, this.namesOf(parts))}, which is within the LIMIT`;
    }
    return undefined;
  }

  private async misordered(): Promise<string | undefined> {
    const { engine, query, bags, freedom } = this;
    const keys = shown(
      query,
      freedom.firm(query.order).map(({ column }) => column),
      freedom.slack,
    );
    if (keys.length === 0) return undefined;
    const placed = [numbered(engine, bags[0]), numbered(engine, bags[1])] as const;
    const difference = await this.difference(placed, [{ at: query.output.length }, ...keys]);
    return difference && `in their order, ${difference}`;
  }

  private namesOf(parts: readonly Part[]): string[] {
    return parts.map(({ at }) => this.query.output[at]?.name ?? "row");
  }

  private omissions(loose: boolean): string[] {
    const { open, slack } = this.freedom;
    const byReason = new Map<string, string[]>();
    const inexact: string[] = [];
    for (const { name, column } of this.query.output) {
      const [reason, distance] = [open.get(column), slack.get(column)];
      if (reason) byReason.set(reason, [...(byReason.get(reason) ?? []), `\`${name}\``]);
      else if (loose && distance)
        inexact.push(
          `differences of up to ${(2 * distance).toPrecision(2)} in \`${name}\`, which rounding can cause`,
        );
    }
    return [...[...byReason].map(([reason, names]) => `${names.join(", ")}, since ${reason}`), ...inexact];
  }
}

/** The places in the output of the leading sort keys that it shows. */
function shown({ output }: Query, keys: Columns, slack?: Slack): Part[] {
  const parts = keys.map((key) => ({
    at: output.findIndex(({ column }) => column === key),
    slack: slack?.get(key),
  }));
  const hidden = parts.findIndex(({ at }) => at < 0);
  return hidden < 0 ? parts : parts.slice(0, hidden);
}

/** Takes out the LIMIT that ends a query, if there is one. */
function withoutLimit(
  node: LogicalPlan,
  scope: Scope,
): { unlimited: LogicalPlan; limit?: Limit; scope: Scope } {
  if (node.kind === "Limit") return { unlimited: node.input, limit: node, scope };
  if (node.kind !== "Project" && node.kind !== "With") return { unlimited: node, scope };
  const below =
    node.kind === "With" ? withoutLimit(node.body, [node, ...scope]) : withoutLimit(node.input, scope);
  return {
    ...below,
    unlimited:
      node.kind === "With" ? { ...node, body: below.unlimited } : { ...node, input: below.unlimited },
  };
}

function explain({ inFirst, row, partner }: Surplus, names: readonly string[]): string {
  const [more, fewer] = inFirst ? ["A", "B"] : ["B", "A"];
  if (names.length === 0) return `${more} has more rows`;
  if (!partner) return `${more} has ${showRow(row, names)} more often than ${fewer}`;
  const { differing } = partner;
  const columns = differing.slice(0, SHOWN.columns).map((at) => `\`${names[at]}\``);
  return `they differ in ${columns.join(", ")}: A has ${showRow(row, names, differing)} where B has ${showRow(partner.row, names, differing)}`;
}

/** Of a wide row, the `wanted` columns and the first. */
function showRow(row: readonly Cell[], names: readonly string[], wanted: readonly number[] = []): string {
  const places = [...new Set([...wanted, ...row.keys()])].slice(0, SHOWN.columns).sort((x, y) => x - y);
  const cells = places.map((at) => {
    const text = String(row[at] ?? "NULL");
    return `${names[at]} = ${text.length > SHOWN.characters ? `${text.slice(0, SHOWN.characters)}…` : text}`;
  });
  return `(${[...cells, ...(places.length < row.length ? ["…"] : [])].join(", ")})`;
}
