import type { Columns } from "../algebra/column.js";
import { describe, operatorOf, relationsOf } from "../algebra/describe.js";
import type { Rel } from "../algebra/rel.js";
import type { Scalar } from "../algebra/scalar.js";
import { CostcError } from "../errors.js";
import { difference } from "../lists/sets.js";
import type { Phase, Rule } from "../model/rules.js";
import type { Firing } from "../physical.js";
import { Growth } from "./growth.js";

/** How many rules may fire on one query. TPC-DS needs a few hundred, and a join of 1,000 tables some thousands. */
const BUDGET = 200_000;
/** How far back an error looks for the rules to name. */
const RECENT = 40;

/** One firing: what a rule made of a relation, or of a scalar in the relation `at`. */
export interface Change {
  readonly rule: Rule;
  readonly phase: Firing["phase"];
  readonly at: Rel;
  readonly before: Rel | Scalar;
  readonly after: Rel | Scalar;
}

export interface RuleObserver {
  /** Hears of each relation before a phase's rules are tried on it. */
  sees?(rel: Rel, phase: Phase): void;
  fired?(change: Change): void;
}

/** The rules that fired: for the trace, and for naming those that never settle. */
export class History {
  readonly fired: Rule[] = [];
  readonly trace: Firing[] = [];

  private growth: Growth | undefined = undefined;

  constructor(
    private readonly original: Rel,
    private readonly tracing: boolean,
    readonly observer?: RuleObserver,
  ) {}

  /** The standard rules guard their own growth, and are spared the measuring. */
  record(rule: Rule, phase: Firing["phase"], at: Rel, result: Rel | Scalar, before: Rel | Scalar = at): void {
    this.fired.push(rule);
    this.observer?.fired?.({ rule, phase, at, before, after: result });
    if (this.tracing)
      this.trace.push({ rule: rule.name, phase, operator: operatorOf(at.node), relations: relationsOf(at) });
    if (this.fired.length > BUDGET) throw this.endless();
    if (!isStandard(rule)) this.checkSize(result);
  }

  checkSize(form: Rel | Scalar): void {
    if (!(this.growth ??= new Growth(this.original)).isExcessive(form)) return;
    const recent = this.fired.slice(-RECENT);
    // The rules that came before the first of the user's have no part in it.
    throw this.blame(
      recent.slice(
        Math.max(
          0,
          recent.findIndex((rule) => !isStandard(rule)),
        ),
      ),
      "the plan keeps growing",
    );
  }

  /** The rules since firing number `since` brought back what was there then. */
  loop(since: number): CostcError {
    return this.blame(this.fired.slice(since), "the same tree keeps coming back");
  }

  endless(): CostcError {
    return this.blame(this.fired.slice(-RECENT), "the tree keeps changing");
  }

  private blame(firings: readonly Rule[], symptom: string): CostcError {
    const rules = [...new Set(firings)];
    const culprit = firings.findLast((rule) => !isStandard(rule)) ?? rules[0];
    const names = rules.map((rule) => rule.name).join(", ");
    return new CostcError(`rewriting never ends, as ${symptom}: ${names}`, {
      place: culprit?.place,
      help: "add a `when` that fails once the rule's work is done, or `disable` the rule that undoes it",
    });
  }
}

function isStandard(rule: Rule): boolean {
  return rule.place.file.startsWith("std/");
}

export function checkProduces(rule: Rule, matched: Rel, result: Rel): void {
  if (result.produced.contains(matched.neededSet)) return;
  const lost = names(difference(matched.needed, result.columns));
  throw new CostcError(`${rule.name} loses ${lost}, which the plan above ${describe(matched)} needs`, {
    place: rule.place,
  });
}

export function checkReads(rule: Rule, matched: Rel, result: Rel): void {
  const missing = difference(result.free, matched.free);
  if (missing.length === 0) return;
  throw new CostcError(`${rule.name} builds a plan that reads ${names(missing)} where no input supplies it`, {
    place: rule.place,
  });
}

function names(columns: Columns): string {
  return columns.map(({ name }) => `\`${name}\``).join(", ");
}
