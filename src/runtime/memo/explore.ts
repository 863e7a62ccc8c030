import { JoinGroup, mayMatchIn } from "./join-group.js";
import { END } from "../joins/pairs.js";
import { union } from "../lists/sets.js";
import type { Model } from "../model/model.js";
import type { Exploration, ExploreRule, Rule, RuleIndex } from "../model/rules.js";
import type { Node, Rel } from "../algebra/rel.js";
import { checkProduces, checkReads, type History } from "../rewrite/history.js";
import { Group, type Expression } from "./group.js";
import type { Memo } from "./memo.js";
import { Questions } from "./questions.js";

/** The alternatives that all `explore` rules together may add to one query, and the expressions that they may look at. */
const MOST_ALTERNATIVES = 5_000;
const MOST_MATCHES = 2_000_000;

/** Runs each rule on each expression of the memo, those that rules add included. */
export class Explorer implements Exploration {
  private alternatives = 0;
  private matches = 0;
  private readonly work = new Map<Rule, number>();
  private readonly questions: Questions;
  private rule!: ExploreRule<Model>;
  private group!: Group;
  /** The rules behind the nodes that the running match has taken. */
  private builtBy: readonly Rule[] = [];

  constructor(
    private readonly model: Model,
    private readonly memo: Memo,
    private readonly rules: RuleIndex<ExploreRule<Model>>,
    private readonly history: History,
  ) {
    model.planning.memo = this.questions = new Questions(model, memo);
  }

  run(): void {
    const forJoins = this.rules.for("Join");
    // Both lists grow while they are walked.
    for (const group of this.memo.groups) {
      const hasPairs = group instanceof JoinGroup && group.firstPair !== END;
      if (hasPairs && forJoins.some((rule) => mayMatchIn(group.space, rule))) {
        for (const expression of group.expressionsOf("Join")) this.explore(group, expression);
      }
      for (let i = 0; i < group.stored.length; i++) this.explore(group, group.stored[i] as Expression);
      if (this.isSpent) return this.blame();
    }
  }

  private get added(): number {
    return this.alternatives + this.questions.made.size;
  }

  private get isSpent(): boolean {
    return this.added >= MOST_ALTERNATIVES || this.matches >= MOST_MATCHES;
  }

  private blame(): void {
    const most = Math.max(...this.work.values());
    for (const [rule, work] of this.work)
      if (work * 4 >= most) this.memo.cutShortBy.push(`the rule ${rule.name}`);
  }

  private explore(group: Group, { node, builtBy }: Expression): void {
    for (const rule of this.rules.for(node.kind)) {
      if (this.isSpent || builtBy.includes(rule)) continue;
      const before = this.spent;
      this.matches++;
      [this.rule, this.group, this.builtBy] = [rule, group, builtBy];
      this.model.planning.matched = group;
      rule.apply(this.model, group, node, this);
      this.work.set(rule, (this.work.get(rule) ?? 0) + this.spent - before);
    }
  }

  private get spent(): number {
    return this.added / MOST_ALTERNATIVES + this.matches / MOST_MATCHES;
  }

  *nodesOf(rel: Rel, kind: Node["kind"]): Iterable<Node> {
    // A shared group is explored once. Matching it again under each of its users would multiply the work.
    if (this.questions.made.has(rel)) return;
    const outer = this.builtBy;
    for (const { node, builtBy } of (rel as Group).expressionsOf(kind)) {
      if (this.isSpent) break;
      if (builtBy.includes(this.rule)) continue;
      this.matches++;
      this.builtBy = union(outer, builtBy);
      yield node;
    }
    this.builtBy = outer;
  }

  add(alternative: Rel): void {
    if (this.isSpent) return;
    const { rule, group } = this;
    this.alternatives++;
    if (!(alternative instanceof Group)) checkReads(rule, group, alternative);
    checkProduces(rule, group, alternative);
    this.history.record(rule, "Explore", group, alternative);
    this.memo.addAlternative(group, alternative, [...this.builtBy, rule]);
  }
}
