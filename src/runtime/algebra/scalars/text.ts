import type { Value } from "../value.js";
import { numberValue, stringValue } from "./values.js";

/** `text LIKE pattern`; `undefined` for a pattern with a backslash, which engines read differently. */
export function like(text: Value, pattern: Value): boolean | undefined {
  if (text.kind !== "string" || pattern.kind !== "string" || pattern.text.includes("\\")) return undefined;
  // Only `_` can tell a letter from the two halves of one.
  const isWide = pattern.text.includes("_");
  const letters = isWide ? [...text.text] : text.text;
  const wanted = isWide ? [...pattern.text] : pattern.text;
  let next = 0;
  for (let at = 0, lastWildcard = -1, retryAt = 0; at < letters.length; next++) {
    if (wanted[next] === "%") {
      lastWildcard = next;
      retryAt = at;
    } else if (wanted[next] === "_" || wanted[next] === letters[at]) at++;
    else if (lastWildcard < 0) return false;
    else {
      at = ++retryAt;
      next = lastWildcard;
    }
  }
  while (wanted[next] === "%") next++;
  return next === wanted.length;
}

/** A function of a string and further constants. */
export function applyToText(name: string, text: string, rest: readonly Value[]): Value | undefined {
  const [second, third] = rest;
  if (name === "||") return second?.kind === "string" ? stringValue(text + second.text) : undefined;
  // Engines differ on the case and the length of other characters.
  if (!/^[ -~]*$/.test(text)) return undefined;
  if (name === "length" && !second) return numberValue(text.length);
  if (name === "lower" && !second) return stringValue(text.toLowerCase());
  if (name === "upper" && !second) return stringValue(text.toUpperCase());
  if ((name !== "substr" && name !== "substring") || rest.some(({ kind }) => kind !== "integer"))
    return undefined;
  const [start, length] = [(second?.number ?? 0) - 1, third?.number ?? Infinity];
  return start >= 0 && length >= 0 ? stringValue(text.slice(start, start + length)) : undefined;
}
