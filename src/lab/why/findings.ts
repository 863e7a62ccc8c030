import type { Clause } from "../../compiler/ir/declarations.js";
import type { Pattern } from "../../compiler/ir/expressions.js";
import { expressionOfClause, unbound } from "../../compiler/ir/tree.js";
import type { TracedRule } from "../../compiler/load/traced.js";
import type { Step } from "../../compiler/load/tracer.js";
import type { Rel } from "../../runtime/algebra/rel.js";
import type { Place } from "../../runtime/errors.js";
import type { Inquiry } from "./inquiry.js";
import type { Closeness, Miss } from "./pattern.js";
import { shortened } from "./values.js";
import type { Working } from "./workings.js";

/** What stopped a rule, from the earliest stage to the latest. */
const CAUSES = ["pattern", "condition", "unchanged", "preempted", "property", "cost"] as const;

export type Cause = (typeof CAUSES)[number];

/** What became of a rule at one place in a query. */
export interface Finding {
  readonly cause: Cause;
  /** A sentence without its full stop. */
  readonly text: string;
  /** The operator or the scalar that the rule looked at. */
  readonly at?: string | undefined;
  /** The part of the rule that it is about. */
  readonly place?: Place | undefined;
  readonly notes?: readonly string[];
  readonly workings?: readonly Working[];
}

/** A finding that is not worded yet: a rule is tried in thousands of places, and a few are shown. */
export interface Lead {
  readonly cause: Cause;
  /** How far the rule got within that stage. */
  readonly progress: number;
  /** Leads with the same key fail alike. */
  readonly key: unknown;
  /** Words it, given the description of its place. */
  word(inquiry: Inquiry): Omit<Finding, "cause" | "at">;
}

export function patternLead(rule: TracedRule, { hits, misses }: Closeness): Lead {
  const [first] = misses as [Miss];
  return {
    cause: "pattern",
    progress: hits - 1000 * misses.length,
    key: first.pattern,
    word: (inquiry) => ({
      text: (first.obstacle ? "" : "its pattern does not match: ") + missText(rule, first, inquiry),
      place: inquiry.traced.place(rule.module, first.pattern.span),
      notes: misses.slice(1).map((miss) => `Also, ${missText(rule, miss, inquiry)}`),
    }),
  };
}

function missText(
  rule: TracedRule,
  { pattern, value, path, obstacle }: Miss,
  { traced, values }: Inquiry,
): string {
  const wanted = `\`${shortened(traced.text(rule.module, pattern.span), 60)}\``;
  const found =
    pattern.type.kind === "rel" ? values.relation(value as Rel) : values.show(value, pattern.type);
  const field = `\`${path.join(".")}\``;
  if (obstacle === "hidden")
    return `${found} is hidden from all rewrites, since it calls a function that costc has no record of`;
  if (obstacle) return `${found} is in the way: ${field} must be ${wanted}, which lies below that`;
  const isPart = path.length === 0 || (pattern.type.kind === "opaque" && pattern.type.name === "Scalar");
  return isPart
    ? `it wants ${wanted} where there is \`${found}\``
    : `${field} is ${found}, and it wants ${wanted}`;
}

/** What the root of a pattern stands for: `Join`, or `Compare | In`. */
export function rootNames(pattern: Pattern): string {
  const inner = unbound(pattern);
  if (inner.kind === "or") return [...new Set(inner.alternatives.map(rootNames))].join(" | ");
  return inner.kind === "operator" ? inner.operator.name : inner.kind === "variant" ? inner.name : "match";
}

/** The last of the clauses that any attempt among these steps failed. */
export function conditionLead(clauses: readonly Clause[], steps: readonly Step[]): Lead | undefined {
  const fails = ({ value }: Step): boolean =>
    value === false || value === undefined || (Array.isArray(value) && value.length === 0);
  for (const [progress, clause] of [...clauses.entries()].reverse()) {
    const step =
      clause.kind !== "let" &&
      steps.find((each) => each.expression === expressionOfClause(clause) && fails(each));
    if (!step) continue;
    const word: Lead["word"] = (inquiry) => {
      const workings = inquiry.workings();
      const decisive = workings.decisive(step);
      const working = workings.of(decisive);
      const source = shortened(workings.source(decisive));
      const numbers = working.filled && !working.formula ? `: ${working.filled}` : "";
      return {
        text:
          clause.kind === "for"
            ? `\`for ${clause.local.name} in ${source}\` has nothing to choose from`
            : `its condition \`${source}\` is false${numbers}`,
        place: workings.place(decisive),
        workings: working.formula ? [working] : working.steps,
      };
    };
    return { cause: "condition", progress, key: clause, word };
  }
  return undefined;
}

/** A lead, and where it was found. */
export interface Sighting {
  readonly lead: Lead;
  /** It is a place of the plan that was chosen. */
  readonly isInPlan: boolean;
  at(inquiry: Inquiry): string;
}

const MOST_FINDINGS = 3;

/** Keeps the best sighting of each way to fail. */
export class Sightings {
  private readonly best = new Map<unknown, Sighting>();

  add(sighting: Sighting): void {
    const rival = this.best.get(sighting.lead.key);
    if (!rival || byProgress(sighting, rival) < 0) this.best.set(sighting.lead.key, sighting);
  }

  /** The furthest first. A mismatch of the pattern is shown only if nothing got further, or in the chosen plan. */
  findings(inquiry: Inquiry, onlyInPlan = false): Finding[] {
    const all = [...this.best.values()].filter(({ isInPlan }) => isInPlan || !onlyInPlan).sort(byProgress);
    return all
      .filter(
        ({ lead, isInPlan }) => isInPlan || lead.cause !== "pattern" || all[0]?.lead.cause === "pattern",
      )
      .slice(0, MOST_FINDINGS)
      .map(({ lead, at }) => ({ cause: lead.cause, at: at(inquiry), ...lead.word(inquiry) }));
  }
}

export function byStage(a: Lead, b: Lead): number {
  return CAUSES.indexOf(b.cause) - CAUSES.indexOf(a.cause) || b.progress - a.progress;
}

function byProgress(a: Sighting, b: Sighting): number {
  return byStage(a.lead, b.lead) || Number(b.isInPlan) - Number(a.isInPlan);
}
