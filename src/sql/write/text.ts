/** SQL being laid out. Line breaks are explicit, so indenting never reaches into a string literal. */
export type Text = string | typeof NEWLINE | { readonly indented: Text } | readonly Text[];

export const NEWLINE = { newline: true } as const;

/** Deeper text is not indented further, which keeps the output linear in the size of the plan. */
const MAX_INDENT = 40;

export function separated(items: readonly Text[], separator: Text): Text {
  return items.flatMap((item, index) => (index === 0 ? [item] : [separator, item]));
}

export function parenthesized(text: Text): Text {
  return ["(", { indented: [NEWLINE, text] }, NEWLINE, ")"];
}

/** Items on one line if they are short, else one on each. `separator` is `","` or a keyword. */
export function list(items: readonly Text[], separator: string): Text {
  const width = items.reduce((sum, item) => sum + (typeof item === "string" ? item.length : Infinity), 0);
  const gap = width <= 90 ? " " : NEWLINE;
  const text = separated(items, separator === "," ? [",", gap] : [gap, separator, " "]);
  return items.length > 1 ? { indented: text } : text;
}

export function render(text: Text): string {
  const pieces: string[] = [];
  const pending: [Text, number][] = [[text, 0]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [item, depth] = next;
    if (typeof item === "string") pieces.push(item);
    else if ("newline" in item) pieces.push("\n", "  ".repeat(Math.min(depth, MAX_INDENT)));
    else if ("indented" in item) pending.push([item.indented, depth + 1]);
    else for (const part of item.toReversed()) pending.push([part, depth]);
  }
  return pieces.join("");
}
