import { Trie } from "../lists/trie.js";
import type { Group } from "../memo/group.js";
import { JoinGroup } from "../memo/join-group.js";
import type { Solver } from "./attempt.js";

/** The bits of order and distribution, which come first among a model's properties. */
const BOTH = 0b11;

/** Tells from the matches of a group's operators whether its rows may come ordered or distributed without an enforcer. */
export class Layouts {
  private readonly known = new Trie<number>();

  constructor(private readonly solver: Solver) {}

  /** The bits of the properties that it may have. */
  of(group: Group): number {
    const entry = this.known.at(group);
    if (entry.value === undefined) {
      // Rules can make a group an input of itself.
      entry.value = BOTH;
      entry.value = this.derive(group);
    }
    return entry.value;
  }

  private derive(group: Group): number {
    const { linked, model, matcher, goals } = this.solver;
    if (group instanceof JoinGroup || group.equivalents.length > 0) return BOTH;
    for (const { roots } of linked.chains)
      if (group.stored.some(({ node }) => roots?.includes(node.kind))) return BOTH;
    let bits = 0;
    for (const { operator, match, inputs, goal } of matcher.ofStored(goals.cheapest(group))) {
      for (const { property, value, input } of operator.outputClauses) {
        if (property.place) continue;
        const bit = linked.bitOf(property);
        if (value) bits |= property.equals(value(model, match, goal.context), property.byDefault) ? 0 : bit;
        // In another context, the input may have other operators.
        else if (linked.contextProperties.length > 0 || operator.slotsOf(match)) bits |= bit;
        else bits |= bit & this.of(inputs[operator.rule.inputs.indexOf(input as string)] as Group);
      }
    }
    return bits;
  }
}
