import { distance } from "fastest-levenshtein";

/** The candidate that `name` most likely misspells. */
export function closest(name: string, candidates: Iterable<string>): string | undefined {
  const wanted = name.toLowerCase();
  let [best, least]: [string | undefined, number] = [undefined, Math.max(1, Math.floor(name.length / 3)) + 1];
  for (const candidate of candidates) {
    if (candidate === name || Math.abs(candidate.length - name.length) >= least) continue;
    const other = candidate.toLowerCase();
    const edits = isTransposed(wanted, other) ? 1 : distance(wanted, other);
    if (edits < least && edits < name.length) [best, least] = [candidate, edits];
  }
  return best;
}

function isTransposed(a: string, b: string): boolean {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return at + 1 < a.length && b === `${a.slice(0, at)}${a[at + 1]}${a[at]}${a.slice(at + 2)}`;
}

/** "`a`, `b` and `c`", cut short if there are many. */
export function listed(names: readonly string[], conjunction: "and" | "or" = "and"): string {
  const quoted = names.slice(0, 14).map((name) => `\`${name}\``);
  const last = names.length > quoted.length ? `${names.length - quoted.length} more` : quoted.pop();
  return quoted.length > 0 ? `${quoted.join(", ")} ${conjunction} ${last}` : (last ?? "");
}
