import { builders, printer } from "prettier/doc";
import type { Name, Node } from "../../../grammar/syntax.js";

export type Doc = builders.Doc;
export const { breakParent, group, hardline, ifBreak, indent, indentIfBreak, line, lineSuffix, softline } =
  builders;

export const WIDTH = 110;

export function render(doc: Doc, printWidth = WIDTH): string {
  return printer.printDocToString(doc, { printWidth, tabWidth: 2, useTabs: false }).formatted;
}

/**
 * Lays out a file's parts, which must be asked for in source order. Each comment comes out at the first possible
 * line break that follows it, so none is lost, and one that was already at such a break stays there.
 */
export class Layout {
  private nextComment = 0;

  constructor(
    readonly text: string,
    private readonly comments: readonly Name[],
  ) {}

  hasCommentBefore(offset: number): boolean {
    return (this.comments[this.nextComment]?.span.start ?? Infinity) < offset;
  }

  /** The comments before an offset. A line break must follow, in the same group. */
  commentsBefore(offset: number, opensList = false): Doc[] {
    const parts: Doc[] = [];
    for (
      let comment = this.comments[this.nextComment];
      comment && comment.span.start < offset;
      comment = this.comments[++this.nextComment]
    ) {
      const space = this.spaceBefore(comment.span.start);
      // The spaces before a comment that ends a line are kept: they often align it with its neighbours.
      if (!space.includes("\n") && parts.length === 0 && space.length < comment.span.start) {
        parts.push([lineSuffix([/^ +$/.test(space) ? space : " ", comment.text]), breakParent]);
      } else {
        const isBlank = this.hasBlankBefore(comment.span.start) && !(opensList && parts.length === 0);
        parts.push([hardline, isBlank ? hardline : "", comment.text]);
      }
    }
    return parts;
  }

  /** A place where the line may break before a node. */
  breakBefore({ span }: Node, kind: Doc = line): Doc {
    return [this.commentsBefore(span.start), kind];
  }

  /** Declarations, clauses or arms, each after a break. Single blank lines between them are kept. */
  lines<Item extends Node>(
    items: readonly Item[],
    print: (item: Item) => Doc,
    end: number,
    kind: Doc = hardline,
  ): Doc {
    const parts = items.map((item, index) => {
      const comments = this.commentsBefore(item.span.start, index === 0);
      const isBlank = (index > 0 || comments.length > 0) && this.hasBlankBefore(item.span.start);
      return [comments, isBlank ? hardline : "", kind, print(item)];
    });
    return [parts, this.commentsBefore(end, items.length === 0)];
  }

  /** Items between brackets: all on one line, or each on its own with a comma after it. */
  list<Item extends Node>(
    brackets: "()" | "[]" | "{}",
    items: readonly Item[],
    print: (item: Item) => Doc,
    end: number,
  ): Doc {
    const [open = "", close = ""] = brackets;
    if (items.length === 0) return brackets;
    const edge = open === "{" ? line : softline;
    const parts = items.map((item, index) => [
      this.commentsBefore(item.span.start, index === 0),
      index === 0 ? edge : line,
      print(item),
      index < items.length - 1 ? "," : ifBreak(","),
    ]);
    return group([open, indent([parts, this.commentsBefore(end)]), edge, close]);
  }

  spaceBefore(offset: number): string {
    let start = offset;
    while (start > 0 && /\s/.test(this.text.charAt(start - 1))) start--;
    return this.text.slice(start, offset);
  }

  private hasBlankBefore(offset: number): boolean {
    return /\n\s*\n/.test(this.spaceBefore(offset));
  }
}
