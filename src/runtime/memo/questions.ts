import type { MemoQuestions, Rel } from "../algebra/rel.js";
import { same } from "../algebra/sameness.js";
import { END, LEFT, NEXT, RIGHT } from "../joins/pairs.js";
import type { Model } from "../model/model.js";
import { Group } from "./group.js";
import { JoinGroup } from "./join-group.js";
import { JoinPair } from "./join-pair.js";
import type { Memo } from "./memo.js";

/** What the memo answers to the builtins `shared` and `joinSplits`. */
export class Questions implements MemoQuestions {
  /** The groups that `shared` has made. */
  readonly made = new Set<Rel>();
  /** By the groups that they stand on, and in the form that they were built in. */
  private readonly known = new Map<string, (readonly [Rel, Group])[]>();

  constructor(
    private readonly model: Model,
    private readonly memo: Memo,
  ) {}

  shared(rel: Rel): Rel {
    if (rel instanceof Group) return rel;
    const key = outline(rel);
    const alike = this.known.get(key) ?? [];
    let group = alike.find(([other]) => same(other, rel))?.[1];
    if (!group) {
      group = this.memo.insert(rel, rel.produced);
      this.known.set(key, [...alike, [rel, group]]);
      this.made.add(group);
    }
    return group;
  }

  splits(group: Rel, count: number): readonly Rel[] | undefined {
    if (!(group instanceof JoinGroup) || group.firstPair === END) return undefined;
    const { space, planning } = group;
    const { data } = space.pairs;
    const rowsAt = (at: number): number => this.model.estimates.rows.get(space.groupAt(data[at] as number));
    const pairs: { readonly at: number; readonly rows: number }[] = [];
    for (let at = group.firstPair; at !== END; at = data[at + NEXT] as number)
      pairs.push({ at, rows: rowsAt(at + LEFT) + rowsAt(at + RIGHT) });
    return pairs
      .sort((a, b) => a.rows - b.rows)
      .slice(0, Math.max(count, 0))
      .map(({ at }) => {
        const { kind, left, right, joinKind, on, mark } = new JoinPair(space, at);
        return planning.rel({ kind, left, right, joinKind, on, mark });
      });
  }
}

function outline(rel: Rel): string {
  return rel instanceof Group ? String(rel.id) : `(${rel.inputs.map(outline).join()})`;
}
