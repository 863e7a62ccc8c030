import type { Column } from "../algebra/column.js";
import { relationsOf } from "../algebra/describe.js";
import { same } from "../algebra/sameness.js";
import { Trie } from "../lists/trie.js";
import type { PhysicalNode } from "../physical.js";
import type { Goal } from "./goal.js";

/** The goals that must reproduce the nodes of another plan, so that this model can price it. */
export class GuidedGoals {
  private readonly known = new Trie<Goal>();

  following(goal: Goal, guide: PhysicalNode): Goal {
    return (this.known.at(guide).at(goal).value ??= goal.like(guide));
  }

  /** The goals for a candidate's inputs, if the candidate is the guide's operator over the guide's tables. */
  inputsOf(guide: PhysicalNode, operator: string, inputs: readonly Goal[]): readonly Goal[] | undefined {
    if (operator !== guide.operator || inputs.length !== guide.inputs.length) return undefined;
    const matches = ({ group }: Goal, i: number): boolean => {
      const { relations, columns } = guide.inputs[i] as PhysicalNode;
      // Two subqueries may use the same aliases, and then only their columns tell them apart.
      const isMisplaced = (column: Column): boolean =>
        !group.produces(column) && inputs.some((other) => other.group.produces(column));
      return same(relationsOf(group), relations) && !columns.some(isMisplaced);
    };
    if (!inputs.every(matches)) return undefined;
    return inputs.map((input, i) => this.following(input, guide.inputs[i] as PhysicalNode));
  }
}
