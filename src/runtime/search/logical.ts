import { plainExtension } from "../algebra/convert.js";
import { isScanHint } from "../algebra/hints.js";
import { type Join, type JoinPin, type LogicalPlan, mapInputs, type Scan } from "../algebra/operators.js";
import type { Node, Rel } from "../algebra/rel.js";
import { flatMap } from "../lists/methods.js";
import { emptyList, grown } from "../lists/short.js";
import type { Details, Match } from "../model/physicals.js";
import type { Index } from "../statistics/storage.js";

/** How one match of a physical operator lies in the logical plan. */
export class Cover {
  /** The root of the pattern. An enforcer has none. */
  readonly root: Node | undefined;
  private readonly self: Rel;

  /** `plans` has the plan for each of `inputs`. */
  constructor(
    private readonly match: Match,
    private readonly details: Details | undefined,
    private readonly inputs: readonly { readonly group: Rel }[],
    private readonly plans: readonly { readonly expression: LogicalPlan }[],
  ) {
    this.root = match.node;
    this.self = match.self;
  }

  /** What it computes: the operators that it absorbed, over the expressions of its inputs. */
  get expression(): LogicalPlan {
    return this.express(this.self);
  }

  private planOf(rel: Rel): LogicalPlan | undefined {
    const { inputs } = this;
    for (let at = 0; at < inputs.length; at++)
      if (inputs[at]?.group === rel) return this.plans[at]?.expression;
    return undefined;
  }

  private express(rel: Rel): LogicalPlan {
    const plan = this.planOf(rel);
    if (plan) return plan;
    const node = this.nodeOf(rel);
    const { kind } = node;
    if (kind === "Scan") return this.details?.hints ? this.hinted(rel, node) : node;
    if (kind === "Join") {
      const { joinKind, on, mark } = node;
      const left = this.express(node.left);
      return { kind, left, right: this.express(node.right), joinKind, on, mark, pin: this.pinOf(node) };
    }
    return this.overInputs(rel, node);
  }

  /** Apart, since every call of a method with a closure pays for that. */
  private overInputs(rel: Rel, node: Node): LogicalPlan {
    const express = (input: Rel): LogicalPlan => this.express(input);
    return node.kind === "Extension"
      ? plainExtension(rel, node, express)
      : (mapInputs(node, express) as LogicalPlan);
  }

  private nodeOf(rel: Rel): Node {
    return rel === this.self && this.root ? this.root : this.absorbedAt(rel);
  }

  private absorbedAt(rel: Rel): Node {
    const link = this.match.chain?.links.find((each) => each.self === rel);
    return link?.node ?? this.details?.absorbed?.find(([absorbed]) => absorbed === rel)?.[1] ?? rel.node;
  }

  /** Whether `target`, or one of a list, is the side itself, or lies under it with no join in between. */
  private leadsTo(side: Rel, target: Details["build"]): boolean {
    if (side === target || (Array.isArray(target) && target.includes(side))) return true;
    if (this.planOf(side)) return false;
    const node = this.nodeOf(side);
    return "input" in node && this.leadsTo(node.input, target);
  }

  /** A hint names the index of this scan that the operator's `for` chose, if it chose one. */
  private hinted(rel: Rel, scan: Scan): Scan {
    const values = Object.values(this.details?.bindings ?? {});
    const chosen = flatMap(values, (value) =>
      Array.isArray(value) ? value : [value],
    ) as readonly Partial<Index>[];
    const own = chosen.filter(
      (value) => value?.unique !== undefined && value.columns?.every((column) => rel.produces(column)),
    );
    const index = own.length === 1 ? own[0]?.name : undefined;
    const hints = (this.details?.hints ?? [])
      .filter((hint) => isScanHint(hint) && this.leadsTo(hint.input as Rel, rel))
      .map(({ target, name }) => (name === "SeqScan" ? { target, name } : { target, name, index }));
    const { kind, table, reads, alias } = scan;
    return hints.length > 0 ? { kind, table, reads, alias, hints } : scan;
  }

  private pinOf({ left, right }: Join<Rel>): JoinPin {
    let hints = emptyList<JoinPin["hints"][number]>();
    for (const hint of this.details?.hints ?? []) {
      if (isScanHint(hint)) continue;
      const side = this.leadsTo(left, hint.input)
        ? "left"
        : this.leadsTo(right, hint.input)
          ? "right"
          : undefined;
      if (side) hints = grown(hints, { target: hint.target, name: hint.name, side });
    }
    return { build: this.leadsTo(left, this.details?.build) ? "left" : "right", hints };
  }
}
