import type { Column, Columns, Ordering } from "../../runtime/algebra/column.js";
import {
  type Aggregate,
  type Apply,
  type Call,
  type Definition,
  type GroupingSets,
  type Join,
  type Limit,
  type LogicalPlan,
  type Window,
  scalarsOf,
} from "../../runtime/algebra/operators.js";
import type { Conjuncts, Scalar } from "../../runtime/algebra/scalar.js";
import {
  conjunctColumns,
  operandsOf,
  scalarColumns,
  traitsOf,
  typeOf,
} from "../../runtime/algebra/scalars/index.js";
import { kindOfType, typeNamed } from "../../runtime/algebra/types.js";
import { filter, join, project, ref } from "../../sql/build.js";
import { operatorsOf, producedBy } from "../../sql/columns.js";
import { isNumeric } from "./bags.js";
import type { Probes, Scope } from "./probes.js";

/** Why something has several right values; `undefined` if it has one. */
type Reason = string | undefined;

const ROUNDING = "the rounding of a sum or a quotient can change the outcome";
/** Spark and Hive keep at least this many decimals of a quotient. */
const QUOTIENT_DECIMALS = 6;

/**
 * Finds what SQL leaves to the engine in a query's answer, on the data at hand. After `visit`, a relation whose
 * rows are determined is one bag on the columns that are not `open`, up to their `slack`.
 */
export class Freedom {
  readonly open = new Map<Column, string>();
  private readonly ctes = new Map<string, Reason>();
  private readonly tested: ReadonlySet<Column>;

  /** `translated` says that the query was written for another system than the one that runs it. */
  constructor(
    root: LogicalPlan,
    private readonly probes: Probes,
    readonly slack: Map<Column, number>,
    private readonly translated: boolean,
  ) {
    this.tested = testedColumns(root);
  }

  /** Returns why even the number of rows is open. */
  async visit(node: LogicalPlan, scope: Scope): Promise<Reason> {
    switch (node.kind) {
      case "Scan":
        return node.table.volatile ? `the view \`${node.table.name}\` may differ from run to run` : undefined;
      case "Values":
        for (const tuple of node.tuples)
          for (const [at, column] of node.names.entries())
            this.leave([column], this.reasonIn(tuple.slice(at, at + 1)));
        return undefined;
      case "With":
        this.ctes.set(node.name, await this.visit(node.definition, scope));
        return this.visit(node.body, [node, ...scope]);
      case "CteScan":
        for (const { column, source } of node.reads) this.inherit(column, [source]);
        return this.ctes.get(node.name);
      case "Union": {
        const [left, right] = [await this.visit(node.left, scope), await this.visit(node.right, scope)];
        for (const merge of node.merge) this.inherit(merge.column, [merge.left, merge.right]);
        return left ?? right;
      }
      case "Join":
      case "Apply":
        return this.join(node, scope);
      case "Extension":
        if (node.meaning) return this.visit(node.meaning, scope);
        return `${node.operator.name} has no \`means\` to say which rows are right`;
    }
    const rows = await this.visit(node.input, scope);
    if (node.kind === "Aggregate" && node.keys.length === 0 && rows)
      return this.leave(producedBy(node), rows);
    if (rows) return rows;
    switch (node.kind) {
      case "Filter":
        return this.test(node.input, scope, node.where);
      case "Project":
        return this.define(node.input, scope, node.define);
      case "Aggregate":
      case "GroupingSets":
        return this.aggregate(node, scope);
      case "Generate":
        return (
          this.reasonIn(scalarsOf(node)) ??
          (this.hasSlack(conjunctColumns(scalarsOf(node))) ? ROUNDING : undefined)
        );
      case "Window":
        return this.window(node, scope);
      case "Limit": {
        const tie = await this.cutTie(node, scope);
        const reason = this.reasonIn(node.order.map(({ column }) => ref(column)));
        if (tie)
          this.leaveAllBut(
            node.input,
            keysOf(tie.order),
            reason ?? "a LIMIT in a subquery may keep any of several rows",
          );
        return undefined;
      }
    }
  }

  /** The limit in the part of its order that is determined, if it then has a choice among rows. */
  async cutTie(limit: Limit, scope: Scope): Promise<Limit | undefined> {
    const firm = { ...limit, order: this.firm(limit.order) };
    return (await this.probes.cutsTie(firm, scope)) ? firm : undefined;
  }

  /** The leading keys that sort alike in every run. After an inexact key, the next breaks ties that come and go. */
  firm(order: Ordering): Ordering {
    const end = order.findIndex(
      ({ column }, at) => this.open.has(column) || this.slack.has(order[at - 1]?.column as Column),
    );
    return end < 0 ? order : order.slice(0, end);
  }

  private async join(node: Join | Apply, scope: Scope): Promise<Reason> {
    const left = await this.visit(node.left, scope);
    const pairs = { ...node, ...join("Inner", node.left, node.right, []), kind: node.kind } as LogicalPlan;
    const matches =
      (await this.visit(node.right, node.kind === "Apply" ? [node, ...scope] : scope)) ??
      (await this.test(pairs, scope, node.on));
    if (node.joinKind !== "Single" && node.joinKind !== "Mark") return left ?? matches;
    this.leave(node.mark ? [node.mark] : producedBy(node.right), matches);
    return left;
  }

  private async test(input: LogicalPlan, scope: Scope, conjuncts: Conjuncts): Promise<Reason> {
    const reason = this.reasonIn(conjuncts);
    if (reason) return reason;
    const exact = conjuncts.filter((conjunct) => !this.hasSlack(scalarColumns(conjunct)));
    for (const conjunct of conjuncts.filter((each) => !exact.includes(each)))
      if (await this.probes.slackOfScalar(filter(input, exact), scope, conjunct)) return ROUNDING;
    return undefined;
  }

  private async define(
    input: LogicalPlan,
    scope: Scope,
    definitions: readonly Definition[],
  ): Promise<undefined> {
    for (const { column, value } of definitions) {
      const reason = this.reasonIn([value]);
      if (reason) this.leave([column], reason);
      else if (value.kind === "Ref") this.inherit(column, [value.column]);
      else if (this.hasSlack(scalarColumns(value)))
        this.loosen(column, await this.probes.slackOfScalar(input, scope, value));
      if (partsOf(value).some((part) => part.kind === "Function" && part.name === "/")) this.quotient(column);
    }
  }

  private async aggregate(node: Aggregate | GroupingSets, scope: Scope): Promise<Reason> {
    const define = node.kind === "GroupingSets" ? node.keys : [];
    await this.define(node.input, scope, define);
    const input = project(node.input, define);
    const keys = node.kind === "Aggregate" ? node.keys : keysOf(node.keys);
    const reason = await this.grouping(input, scope, keys);
    if (reason) return reason;
    // The groups of every grouping set are parts of these.
    const widest =
      node.kind === "Aggregate" ? keys : keys.filter((key) => node.sets.every((set) => set.includes(key)));
    for (const call of node.calls) {
      await this.call(input, scope, widest, call);
      if (!traitsOf(call).orderless && (await this.probes.ties(input, scope, widest, call.arguments)))
        this.leave([call.column], `${call.name}() depends on the order of rows`);
    }
    return undefined;
  }

  private async window(node: Window, scope: Scope): Promise<undefined> {
    const { input, partition, order, frame, calls } = node;
    const sorted = keysOf(order);
    const reason = (await this.grouping(input, scope, partition)) ?? this.reasonIn(sorted.map(ref));
    if (reason) return this.leave(keysOf(calls), reason);
    for (const call of calls) await this.call(input, scope, partition, call);

    const inexact = this.hasSlack(sorted);
    const byRows = frame.byRows && (frame.start !== undefined || frame.end !== undefined);
    const touchy = calls.filter(
      (call) =>
        inexact ||
        !traitsOf(call).orderless ||
        (byRows && call.arguments.length > 0) ||
        (byRows && call.name === "count"),
    );
    const keys = [...partition, ...keysOf(this.firm(order))];
    if (touchy.length === 0 || !(await this.probes.ties(input, scope, keys))) return undefined;
    // Under ties, either the row numbers are open, or the columns other than the keys are. If a condition reads the
    // number, take the latter, which keeps the count of rows determined.
    const number = touchy.find(({ name, column }) => name === "row_number" && this.tested.has(column));
    if (number) this.leaveAllBut(input, keys, "rows tie in row_number() or DISTINCT ON");
    for (const call of touchy)
      if (call !== number) this.leave([call.column], `rows tie in the order of ${call.name}()`);
    return undefined;
  }

  /** Why the groups are open. */
  private async grouping(input: LogicalPlan, scope: Scope, keys: Columns): Promise<Reason> {
    const reason = this.reasonIn(keys.map(ref));
    return (
      reason ?? (this.hasSlack(keys) && (await this.probes.ties(input, scope, keys)) ? ROUNDING : undefined)
    );
  }

  private async call(input: LogicalPlan, scope: Scope, keys: Columns, call: Call): Promise<void> {
    const { column } = call;
    const define = call.arguments.map((value) => ({ column: this.probes.column(typeOf(value)), value }));
    await this.define(input, scope, define);
    const operands = keysOf(define);
    this.leave([column], this.reasonIn(operands.map(ref)));
    if (this.open.has(column)) return;
    const rounds = traitsOf(call).rounds === true && kindOfType(column.type) === "double";
    const inherits = this.hasSlack(operands);
    if (inherits && (call.distinct || !isNumeric(column.type))) this.leave([column], ROUNDING);
    else if (inherits && !traitsOf(call).rounds)
      this.inherit(column, kindOfType(column.type) === "integer" ? [] : operands);
    else if (inherits || rounds) {
      const direct = { ...call, arguments: operands.map(ref) };
      this.loosen(column, await this.probes.slackOfCall(project(input, define), scope, keys, direct));
    }
    if (call.name === "avg") this.quotient(column);
  }

  /** Each system gives a decimal quotient a scale of its own. */
  private quotient(column: Column): void {
    if (!this.translated || kindOfType(column.type) !== "decimal") return;
    const decimals = Math.min(typeNamed(column.type).scale ?? Infinity, QUOTIENT_DECIMALS);
    this.loosen(column, 10 ** -decimals);
  }

  private reasonIn(scalars: readonly Scalar[]): Reason {
    const volatile = scalars
      .flatMap(partsOf)
      .find((part) => part.kind === "Function" && traitsOf(part).volatility === "volatile");
    if (volatile?.kind === "Function") return `${volatile.name}() may differ from run to run`;
    return conjunctColumns(scalars).flatMap((column) => this.open.get(column) ?? [])[0];
  }

  private hasSlack(columns: Columns): boolean {
    return columns.some((column) => this.slack.has(column));
  }

  private inherit(column: Column, sources: Columns): void {
    this.leave([column], this.reasonIn(sources.map(ref)));
    for (const source of sources) this.loosen(column, this.slack.get(source) ?? 0);
  }

  private loosen(column: Column, slack: number): void {
    if (!Number.isFinite(slack)) this.leave([column], ROUNDING);
    else if (slack > (this.slack.get(column) ?? 0)) this.slack.set(column, slack);
  }

  private leave(columns: Iterable<Column>, reason: Reason): undefined {
    for (const column of columns) if (reason && !this.open.has(column)) this.open.set(column, reason);
  }

  private leaveAllBut(input: LogicalPlan, keys: Columns, reason: string): void {
    this.leave(
      [...producedBy(input)].filter((column) => !keys.includes(column)),
      reason,
    );
  }
}

const keysOf = (items: readonly { readonly column: Column }[]): Columns => items.map(({ column }) => column);

const partsOf = (scalar: Scalar): Scalar[] => [scalar, ...operandsOf(scalar).flatMap(partsOf)];

/** The columns that a condition reads, under their own names or a CTE's. */
function testedColumns(root: LogicalPlan): Set<Column> {
  const operators = operatorsOf(root);
  const conditions = operators.flatMap((node) =>
    node.kind === "Filter" || "on" in node ? scalarsOf(node) : [],
  );
  const renames = operators.flatMap((node) => (node.kind === "CteScan" ? node.reads : []));
  const tested = new Set(conjunctColumns(conditions));
  for (const read of tested)
    for (const { column, source } of renames) if (column === read) tested.add(source);
  return tested;
}
