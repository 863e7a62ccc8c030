import type { Column } from "../algebra/column.js";
import type { Join, JoinKind } from "../algebra/operators.js";
import type { Rel } from "../algebra/rel.js";
import type { Conjuncts } from "../algebra/scalar.js";
import { INNER, type JoinGraph } from "../joins/graph.js";
import { LEFT, OPERATION, type Pairs, RIGHT } from "../joins/pairs.js";
import { type EquiKey, equiKeys } from "../library/index.js";
import type { Group } from "./group.js";

/** Where the pairs of a region lie. A set of leaves is known by its index among them. */
export interface PairSource<S> {
  readonly graph: JoinGraph<S>;
  readonly pairs: Pairs<S>;
  groupAt(index: number): Group;
  /** Whether an inner equality connects two sets. */
  areKeyed(left: number, right: number): boolean;
}

/** A pair as an expression, made for the moment that rules look at it. Its lists wait until they are read. */
export class JoinPair<S = unknown> implements Join<Rel> {
  readonly kind = "Join";
  left!: Group;
  right!: Group;
  joinKind!: JoinKind;
  mark: Column | undefined;
  leftIndex!: number;
  rightIndex!: number;
  private operation!: number;
  private isKeyed!: boolean;
  private knownOn: Conjuncts | undefined;
  private knownKeys: readonly EquiKey[] | undefined;

  constructor(
    private readonly space: PairSource<S>,
    at: number,
  ) {
    this.moveTo(at);
  }

  /** Becomes the pair at an offset, or at the next offset its mirror image. Only for a pair that nobody keeps. */
  moveTo(at: number): this {
    const { space } = this;
    const { data } = space.pairs;
    const start = at & ~1;
    const operation = data[start + OPERATION] as number;
    const written = operation === INNER ? undefined : space.graph.edges.operations[operation]?.join;
    this.leftIndex = data[start + (at === start ? LEFT : RIGHT)] as number;
    this.rightIndex = data[start + (at === start ? RIGHT : LEFT)] as number;
    this.operation = operation;
    this.left = space.groupAt(this.leftIndex);
    this.right = space.groupAt(this.rightIndex);
    this.joinKind = written?.kind ?? "Inner";
    this.mark = written?.mark;
    this.knownOn = written?.on;
    this.knownKeys = undefined;
    this.isKeyed = operation === INNER && space.areKeyed(this.leftIndex, this.rightIndex);
    return this;
  }

  /** Becomes its mirror image, more quickly than by `moveTo`. */
  flip(): this {
    const { left, leftIndex } = this;
    this.left = this.right;
    this.right = left;
    this.leftIndex = this.rightIndex;
    this.rightIndex = leftIndex;
    if (this.operation === INNER) this.knownOn = undefined;
    this.knownKeys = undefined;
    return this;
  }

  get commutes(): boolean {
    return this.operation === INNER || this.joinKind === "Full";
  }

  get on(): Conjuncts {
    const { graph, pairs } = this.space;
    return (this.knownOn ??= graph.conditions(
      pairs.sets[this.leftIndex] as S,
      pairs.sets[this.rightIndex] as S,
    ));
  }

  get keys(): readonly EquiKey[] {
    return (this.knownKeys ??= equiKeys(this.on, this.left, this.right));
  }

  get hasKeys(): boolean {
    return this.isKeyed || ((this.operation !== INNER || !this.space.graph.isSimple) && this.keys.length > 0);
  }
}

/** `on.equiKeys(left, right)` of a matched join. */
export function joinKeys(node: Join<Rel>): readonly EquiKey[] {
  return node instanceof JoinPair ? node.keys : equiKeys(node.on, node.left, node.right);
}

export function hasJoinKeys(node: Join<Rel>): boolean {
  return node instanceof JoinPair ? node.hasKeys : joinKeys(node).length > 0;
}
