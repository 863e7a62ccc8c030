import type { TracedModel } from "../../compiler/load/traced.js";
import type { Query } from "../../runtime/algebra/operators.js";
import type { Memo } from "../../runtime/memo/memo.js";
import type { Observer, ObservedOptions } from "../../runtime/optimizer/optimize.js";
import type { Plan } from "../../runtime/physical.js";
import type { PlanOptions } from "../../runtime/planner.js";
import type { Change } from "../../runtime/rewrite/history.js";
import type { Goal } from "../../runtime/search/goal.js";
import type { Search } from "../../runtime/search/search.js";
import { Describer } from "../view/describe.js";
import { Values } from "./values.js";
import { Workings } from "./workings.js";

/** One query, planned by a traced model, with all that its planning left behind. */
export class Inquiry {
  readonly plan: Plan;
  readonly values: Values;
  search!: Search;
  memo!: Memo;
  /** The goal that the plan won. */
  root!: Goal;

  constructor(
    readonly traced: TracedModel,
    query: Query,
    options: PlanOptions,
    /** What the rules did, in order. */
    readonly changes: Change[] = [],
    watch?: Pick<Observer, "starts" | "sees">,
  ) {
    const observer: Observer = {
      starts: (linked, model) => watch?.starts?.(linked, model),
      sees: (rel, phase) => watch?.sees?.(rel, phase),
      fired: (change) => void changes.push(change),
      searched: (search, memo, root) => void Object.assign(this, { search, memo, root }),
    };
    this.plan = traced.planner.plan(query, { ...options, why: false, observer } as ObservedOptions);
    this.values = new Values(new Describer(this.plan));
  }

  workings(): Workings {
    return new Workings(this.traced, this.search.model, this.values);
  }
}
