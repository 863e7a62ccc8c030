import { CostcError } from "../errors.js";
import { addCosts } from "../model/costs.js";
import type { CostVector, Match, Model, PhysicalRule } from "../model/model.js";
import type { Goal } from "./goal.js";

export type Physical = PhysicalRule<Model>;

/**
 * One way to meet a goal, with the best plans for its inputs. The objective is linear, so its terms add up
 * along a plan, and the first two settle nearly every comparison. The components wait for the winner.
 */
export class Candidate {
  private knownTotal: CostVector | undefined = undefined;
  private knownObjective: readonly number[] | undefined = undefined;

  constructor(
    private readonly model: Model,
    readonly rule: Physical,
    readonly match: Match,
    readonly inputs: readonly Goal[],
    /** The first two terms of its objective. */
    public least: number,
    public second: number,
    /** The position of its member in the group: the last word in a tie. */
    readonly rank: number,
  ) {}

  get total(): CostVector {
    return (this.knownTotal ??= this.priced(this.model, this.inputs.map(totalOf)).total);
  }

  get objective(): readonly number[] {
    return (this.knownObjective ??= this.model.objective(this.total));
  }

  /** Its cost under a model, given those of its inputs. */
  priced(
    model: Model,
    inputs: readonly CostVector[],
  ): { readonly own: CostVector; readonly total: CostVector } {
    const { rule, match } = this;
    rule.cost(model, match);
    const own = model.lastCost();
    if (inputs.length === 0) return { own, total: own };
    const declared = model.costOfInputs(rule.name, match, inputs);
    if (declared?.some(Number.isNaN)) {
      throw new CostcError(
        `the \`inputs\` of ${rule.name} multiply a cost by a number that is not 1 or more`,
        {
          place: rule.place,
        },
      );
    }
    return { own, total: addCosts(own, declared ?? inputs.reduce(addCosts)) };
  }
}

function totalOf({ best }: Goal): CostVector {
  return (best as Candidate).total;
}
