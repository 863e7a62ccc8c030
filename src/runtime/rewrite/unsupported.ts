import { describe } from "../algebra/describe.js";
import type { Node, Rel } from "../algebra/rel.js";
import { CostcError } from "../errors.js";

/** The standard operators that a model has no physical for. */
export type Unsupported = readonly Node["kind"][];

/** An unsupported operator in a tree. It looks only at the relations whose id is `since` or more. */
function find(rel: Rel, kinds: Unsupported, since = 0): Rel | undefined {
  if (rel.id < since) return undefined;
  if (kinds.includes(rel.kind)) return rel;
  for (const input of rel.inputs) {
    const found = find(input, kinds, since);
    if (found) return found;
  }
  return undefined;
}

/** Whether a rule, which built the relations from `since` on, would make a query need one that it did not. */
export function bringsUnsupported(kinds: Unsupported, matched: Rel, result: Rel, since: number): boolean {
  return kinds.some((kind) => find(result, [kind], since) && !find(matched, [kind]));
}

export function refuseUnsupported(kinds: Unsupported, model: string, root: Rel): void {
  const found = kinds.length > 0 && find(root, kinds);
  if (!found) return;
  const { kind } = found.node;
  throw new CostcError(
    `the model \`${model}\` does not support ${kind}, and the query needs ${describe(found)}`,
    {
      help: `a model supports it with \`physical … { match ${kind} }\`, and no \`disable logical ${kind}\``,
    },
  );
}
