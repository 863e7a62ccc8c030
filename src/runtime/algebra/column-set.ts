import { filter } from "../lists/methods.js";
import type { Column, Columns } from "./column.js";

/**
 * Columns in no order, as a sparse bitmap of their ids: a list of 32-bit words, the highest first. Most queries
 * need one word. A set never changes, and sets share their tails.
 */
export class ColumnSet {
  /** It ends every list. */
  static readonly EMPTY = new ColumnSet(-1, 0, undefined);

  private readonly rest: ColumnSet;

  private constructor(
    private readonly word: number,
    private readonly bits: number,
    rest: ColumnSet | undefined,
  ) {
    this.rest = rest ?? this;
  }

  static of(columns: Columns): ColumnSet {
    return ColumnSet.EMPTY.withAll(columns);
  }

  get isEmpty(): boolean {
    return this.word < 0;
  }

  /** Above the id of each of its columns. */
  get idLimit(): number {
    return (this.word + 1) << 5;
  }

  has({ id }: Column): boolean {
    const word = id >> 5;
    return (((this.word === word ? this.bits : this.bitsAt(word)) >> id) & 1) !== 0;
  }

  hasAny(columns: Columns): boolean {
    for (let at = 0; at < columns.length; at++) if (this.has(columns[at] as Column)) return true;
    return false;
  }

  private bitsAt(word: number): number {
    let link = this as ColumnSet;
    while (link.word > word) link = link.rest;
    return link.word === word ? link.bits : 0;
  }

  with({ id }: Column): ColumnSet {
    return this.withBits(id >> 5, 1 << id);
  }

  withAll(columns: Columns): ColumnSet {
    let set = this as ColumnSet;
    let word = 0;
    let bits = 0;
    for (let at = 0; at < columns.length; at++) {
      const { id } = columns[at] as Column;
      if (id >> 5 !== word) {
        set = set.withBits(word, bits);
        word = id >> 5;
        bits = 0;
      }
      bits |= 1 << id;
    }
    return set.withBits(word, bits);
  }

  private withBits(word: number, bits: number): ColumnSet {
    if (this.word === word) return this.changed(this.bits | bits, this.rest);
    if (bits === 0) return this;
    if (this.word < word) return new ColumnSet(word, bits, this);
    return this.changed(this.bits, this.rest.withBits(word, bits));
  }

  /** Itself, if that changes nothing. */
  private changed(bits: number, rest: ColumnSet): ColumnSet {
    return bits === this.bits && rest === this.rest ? this : new ColumnSet(this.word, bits, rest);
  }

  union(other: ColumnSet): ColumnSet {
    if (this === other || other.word < 0) return this;
    if (this.word < other.word) return other.union(this);
    if (this.word > other.word) return this.changed(this.bits, this.rest.union(other));
    return this.changed(this.bits | other.bits, other.rest.isEmpty ? this.rest : this.rest.union(other.rest));
  }

  /** Itself, if the other has all its columns. */
  intersection(other: ColumnSet): ColumnSet {
    return this.masked(other, 0);
  }

  difference(other: ColumnSet): ColumnSet {
    return this.masked(other, -1);
  }

  /** `flipped` has all its bits set or none. */
  private masked(other: ColumnSet, flipped: number): ColumnSet {
    if (this.word < 0) return this;
    while (other.word > this.word) other = other.rest;
    const bits = this.bits & ((other.word === this.word ? other.bits : 0) ^ flipped);
    const rest = this.rest.isEmpty ? this.rest : this.rest.masked(other, flipped);
    return bits === 0 ? rest : this.changed(bits, rest);
  }

  contains(part: ColumnSet): boolean {
    return part.intersection(this) === part;
  }

  equals(other: ColumnSet): boolean {
    if (this.word !== other.word || this.bits !== other.bits) return false;
    return this.rest === other.rest || this.rest.equals(other.rest);
  }

  /** Those of a list that it has. */
  select(columns: Columns): Columns {
    return filter(columns, (column) => this.has(column));
  }
}
