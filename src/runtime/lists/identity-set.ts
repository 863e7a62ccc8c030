/** Up to this many elements, scanning a list beats hashing. */
const LONGEST_LIST = 64;

/** A set of objects that is quick to start and to fill, as most of those of a query stay small. */
export class IdentitySet<T extends object> {
  private readonly first: T[] = [];
  private others: Set<T> | undefined = undefined;

  has(element: T): boolean {
    return this.first.includes(element) || (this.others?.has(element) ?? false);
  }

  add(element: T): void {
    if (this.first.length < LONGEST_LIST) this.first.push(element);
    else (this.others ??= new Set()).add(element);
  }
}
