import { plainExtension } from "../algebra/convert.js";
import { type Join, type JoinPin, type LogicalPlan, mapInputs, type Scan } from "../algebra/operators.js";
import { isScanHint } from "../algebra/hints.js";
import type { Index } from "../statistics/storage.js";
import type { Node, Rel } from "../algebra/rel.js";
import { emptyList, grown } from "../lists/short.js";
import type { Details, Match } from "../model/physicals.js";

/** How one match of a physical operator lies in the logical plan. */
export class Cover {
  constructor(
    private readonly match: Match,
    private readonly inputs: readonly Rel[],
    private readonly details: Details,
  ) {}

  /** What it computes: the operators that it absorbed, over the expressions of its inputs. */
  expression(inputs: readonly LogicalPlan[]): LogicalPlan {
    const express = (rel: Rel): LogicalPlan => {
      const open = this.inputs.indexOf(rel);
      if (open >= 0) return inputs[open] as LogicalPlan;
      const node = this.nodeOf(rel);
      const { kind } = node;
      if (kind === "Extension") return plainExtension(rel, node, express);
      if (kind === "Scan" && this.details.hints) return this.hinted(rel, node);
      if (kind !== "Join") return mapInputs(node, express) as LogicalPlan;
      const { joinKind, on, mark } = node;
      return {
        kind,
        left: express(node.left),
        right: express(node.right),
        joinKind,
        on,
        mark,
        pin: this.pinOf(node),
      };
    };
    return express(this.match.self);
  }

  private nodeOf(rel: Rel): Node {
    const { self, node } = this.match;
    if (rel === self && node) return node;
    const link = this.match.chain?.links.find((each) => each.self === rel);
    return link?.node ?? this.details.absorbed?.find(([absorbed]) => absorbed === rel)?.[1] ?? rel.node;
  }

  /** Whether `target`, or one of a list, is the side itself, or lies under it with no join in between. */
  private leadsTo(side: Rel, target: Details["build"]): boolean {
    if (side === target || (Array.isArray(target) && target.includes(side))) return true;
    if (this.inputs.includes(side)) return false;
    const node = this.nodeOf(side);
    return "input" in node && this.leadsTo(node.input, target);
  }

  /** A hint names the index of this scan that the operator's `for` chose, if it chose one. */
  private hinted(rel: Rel, scan: Scan): Scan {
    const chosen = Object.values(this.details.bindings ?? {}).flat() as Partial<Index>[];
    const own = chosen.filter(
      (value) => value?.unique !== undefined && value.columns?.every((column) => rel.produces(column)),
    );
    const index = own.length === 1 ? own[0]?.name : undefined;
    const hints = (this.details.hints ?? [])
      .filter((hint) => isScanHint(hint) && this.leadsTo(hint.input as Rel, rel))
      .map(({ target, name }) => (name === "SeqScan" ? { target, name } : { target, name, index }));
    return hints.length > 0 ? { ...scan, hints } : scan;
  }

  private pinOf({ left, right }: Join<Rel>): JoinPin {
    let hints = emptyList<JoinPin["hints"][number]>();
    for (const hint of this.details.hints ?? []) {
      if (isScanHint(hint)) continue;
      const side = this.leadsTo(left, hint.input)
        ? "left"
        : this.leadsTo(right, hint.input)
          ? "right"
          : undefined;
      if (side) hints = grown(hints, { target: hint.target, name: hint.name, side });
    }
    return { build: this.leadsTo(left, this.details.build) ? "left" : "right", hints };
  }
}
