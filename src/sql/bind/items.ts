import { fieldsNamed, unknownTable } from "./names.js";
import type { Expression, Item, Name, Star } from "../parse/syntax.js";
import type { Span } from "../source.js";
import type { Field, Scope } from "./context.js";
import { isNamed } from "./tables.js";

/** One column of a select list: a field that `*` stands for, or an item, which sees the `before` first aliases. */
export type Output = { readonly name: string; readonly at: Span } & (
  | { readonly field: Field }
  | {
      readonly expression: Expression;
      readonly before: number;
      readonly aliased: boolean;
      readonly columns?: readonly Name[] | undefined;
    }
);

export function listOutputs(scope: Scope, list: readonly (Item | Star)[]): Output[] {
  let aliases = 0;
  return list.flatMap((item): Output[] => {
    if (item.kind === "star") return expandStar(scope, item);
    const { expression, alias } = item;
    const output = {
      name: alias?.text ?? defaultName(scope, expression, list.indexOf(item)),
      at: expression.at,
      expression,
      before: aliases,
      aliased: !!alias,
      columns: item.columns,
    };
    if (alias) aliases++;
    return [output];
  });
}

/** A column keeps the spelling that its table has; anything else is named by its text. */
function defaultName(scope: Scope, expression: Expression, index: number): string {
  if (expression.kind !== "name") {
    const own = scope.binder.dialect.outputName?.(expression, index);
    if (own !== undefined) return own;
    const text = scope.binder.source.excerpt(expression.at).replaceAll("\0", "");
    scope.binder.unnamed.add(text);
    return text;
  }
  const written = expression.parts.at(-1);
  const [found, other] = fieldsNamed(scope, expression.parts);
  return (found && !other && found.key === written?.key ? found.name : written?.text) ?? "";
}

function expandStar(scope: Scope, { table: qualifier, exclude, replace, at }: Star): Output[] {
  const { source } = scope.binder;
  const tables = scope.from.tables.filter((one) => isNamed(one, qualifier));
  const table = qualifier.at(-1);
  if (table && tables.length === 0 && fieldsNamed(scope, qualifier).length > 0)
    throw source.unsupported(at, `\`*\` over the column \`${table.text}\``, "name its fields");
  if (table && tables.length === 0) throw unknownTable(scope, table);
  if (table && tables.length > 1) throw source.error(table.at, `the alias \`${table.text}\` is ambiguous`);
  const fields = tables[0]?.fields ?? scope.from.fields;
  const chosen = (parts: readonly Name[]): Field[] => {
    const found = fieldsNamed({ from: { ...scope.from, fields } }, parts);
    const name = parts.at(-1);
    if (name && found.length === 0) throw source.error(name.at, `unknown column \`${name.text}\``);
    return found;
  };
  const excluded = new Set(exclude.flatMap(chosen));
  for (const merged of fields) {
    const sides = merged.merges?.filter((side) => excluded.has(side)) ?? [];
    if (sides.length === 2) excluded.add(merged);
    else if (sides.length === 1)
      throw source.unsupported(at, `leaving out one side of the USING column \`${merged.name}\``);
  }
  const replaced = new Map(
    replace.flatMap(({ alias, expression }) => chosen([alias]).map((field) => [field, expression])),
  );
  const outputs = fields
    .filter((field) => !excluded.has(field))
    .map((field): Output => {
      const expression = replaced.get(field);
      return expression
        ? { name: field.name, at, expression, before: 0, aliased: true }
        : { name: field.name, at, field };
    });
  if (outputs.length === 0)
    throw source.error(
      at,
      fields.length === 0 ? "`*` needs a FROM clause" : "this leaves no column to select",
    );
  return outputs;
}

/** The output that an integer in GROUP BY, ORDER BY or DISTINCT ON stands for. */
export function byOrdinal<T>(scope: Scope, outputs: readonly T[], expression: Expression): T | undefined {
  if (expression.kind !== "literal" || expression.type !== "integer") return undefined;
  const output = outputs[Number(expression.text) - 1];
  if (output) return output;
  throw scope.binder.source.error(
    expression.at,
    `${scope.clause} ${expression.text} is not in the select list, which has ${outputs.length} column${outputs.length === 1 ? "" : "s"}`,
  );
}
