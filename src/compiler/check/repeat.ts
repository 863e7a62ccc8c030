import type * as syntax from "../../../grammar/syntax.js";
import type { Clause, PhysicalDeclaration } from "../ir/declarations.js";
import type { Expression } from "../ir/expressions.js";
import { subpatternsOf, unbound } from "../ir/tree.js";
import type { Draft } from "./context.js";
import { onlyOnce, keywordSpan } from "./declaring.js";
import { openScope } from "./expressions.js";
import type { Scope } from "./scope.js";
import { localSymbol } from "./symbols.js";
import { ERROR, listOf } from "./types.js";

/**
 * `repeat in big collect smalls = small`, below the clauses that describe one link. The result is the scope of the
 * clauses that follow, which see the whole chain.
 */
export function checkRepeat(
  link: Scope,
  physical: Draft<PhysicalDeclaration>,
  clauses: readonly Clause[],
  repeat: syntax.Of<syntax.Clause, "repeat">,
): Scope {
  const { context } = link;
  const { inputs } = physical;
  const keyword = keywordSpan(repeat);
  const scope = openScope(context, { ...link.setting, readsWanted: true });
  scope.add(physical.self);
  const isNew = onlyOnce(context, (name) => `\`${name}\` is collected twice`);
  const lists = repeat.lists
    .map(({ name, value }) => ({ name, value: link.infer(value) }))
    .filter(({ name }) => isNew(name))
    .map(({ name, value }) => ({ local: scope.declare(name, listOf(value.type), "optional"), value }));
  const giveUp = (): Scope => {
    context.excused.add(physical.name);
    scope.add({ name: repeat.input.text, type: ERROR, span: repeat.input.span });
    return scope;
  };

  const root = unbound(physical.pattern);
  const absorbs = subpatternsOf(root).some((field) => unbound(field).kind === "operator");
  if (context.isExcused(physical.name)) return giveUp();
  if (inputs.length !== 2 || absorbs || inputs.some(({ type }) => type.kind !== "rel")) {
    context.error(
      keyword,
      "`repeat` needs a pattern of one operator with two inputs, such as a Join or a Union",
    );
    return giveUp();
  }
  const named = inputs.filter((input) => link.find(input.name) === input);
  const chosen = context.choose(repeat.input, `an input of ${physical.name}`, named.map(localSymbol));
  const below = named.find(({ name }) => name === chosen);
  const input = inputs.find((each) => each !== below);
  if (!below || !input) return giveUp();
  const isInput = (value: Expression): boolean => value.kind === "local" && value.local === input;
  const others = lists.find(({ value }) => isInput(value))?.local;
  if (!others) {
    const help = `name it in the pattern, and write \`collect ${input.name}s = ${input.name}\``;
    context.error(keyword, `\`repeat\` must collect the other input, \`${input.name}\``, { help });
    return giveUp();
  }
  for (const { local, value } of lists) {
    if (local.name === below.name || local.name === "self")
      context.error(local.span, `\`${local.name}\` is bound already`);
    else if (local !== others && isInput(value))
      context.error(local.span, `\`${input.name}\` is collected twice`);
  }
  for (const clause of clauses)
    if (clause.kind === "for")
      context.error(clause.local.span, "a link of a chain has no choices: put this `for` below the `repeat`");
  scope.add(below);
  physical.inputs = inputs.map((each) => (each === below ? each : others));
  physical.repeat = { clauses, below, input, lists };
  return scope;
}
