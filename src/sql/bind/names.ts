import { suggest } from "../../catalog/names.js";
import type { Scalar } from "../../runtime/algebra/scalar.js";
import { isVolatile, scalarColumns, typeOf } from "../../runtime/algebra/scalars/index.js";
import { literal, ref } from "../build.js";
import { kindOfType, typeNamed } from "../../runtime/algebra/types.js";
import type { Name } from "../parse/syntax.js";
import type { Span } from "../source.js";
import type { Field, Scope } from "./context.js";
import { builtin } from "./functions.js";
import { isNamed } from "./tables.js";

function spelled(parts: readonly Name[]): string {
  return parts.map((part) => part.text).join(".");
}

/** What a name may mean in this scope's FROM clause. */
export function fieldsNamed({ from }: Pick<Scope, "from">, parts: readonly Name[]): Field[] {
  const [name, table] = [parts.at(-1), parts.slice(0, -1)];
  const lists =
    table.length > 0
      ? from.tables.filter((one) => isNamed(one, table)).map(({ fields }) => fields)
      : [from.fields];
  return lists.flatMap((fields) =>
    fields.filter(({ key, formerKey = key }) => key === name?.key || formerKey === name?.key),
  );
}

/** Whether a dotted name starts at a column, of this query or of one around it. */
export function beginsWithColumn(scope: Scope, parts: readonly Name[]): boolean {
  return enclosing(scope).some((each) =>
    parts.some((_, at) => fieldsNamed(each, parts.slice(0, at + 1)).length > 0),
  );
}

function soleField(scope: Scope, parts: readonly Name[], at: Span): Field | undefined {
  const found = fieldsNamed(scope, parts);
  if (found.length <= 1) return found[0];
  const holders = scope.from.tables.filter(({ fields }) => fields.some((field) => found.includes(field)));
  if (holders.length === 1 && scope.binder.dialect.features.has("firstOfTwins")) return found[0];
  // Only quoting can have given one table two names that differ in case.
  const exact = found.filter(({ name }) => name === parts.at(-1)?.text);
  if (holders.length === 1 && exact.length === 1) return exact[0];
  const choices = new Set(
    holders
      .slice(0, 6)
      .map(({ key, table }) => `\`${table?.parts?.join(".") ?? key}.${parts.at(-1)?.text}\``),
  );
  const help =
    choices.size > 1 ? `write ${[...choices].join(" or ")}` : "give the tables or columns different aliases";
  throw scope.binder.source.error(at, `the column \`${spelled(parts)}\` is ambiguous`, help);
}

export function mention(scope: Scope, field: Field, at: Span): Scalar {
  const scalar = ref(field.column());
  return scope.groups?.mention(scalar, at) ?? scalar;
}

/** An alias stands for its expression, which sees only the aliases before it. */
function expandAlias(scope: Scope, parts: readonly Name[], at: Span): Scalar | undefined {
  const { aliases, binder } = scope;
  const index = parts.length === 1 ? aliases.findLastIndex(({ alias }) => alias?.key === parts[0]?.key) : -1;
  const item = aliases[index];
  if (!item) return undefined;
  binder.spend("aliasExpansions", at);
  const scalar = binder.expression(
    {
      ...scope,
      aliases: aliases.slice(0, index),
      aliasHides: undefined,
      lambda: undefined,
      reached: undefined,
    },
    item.expression,
  );
  if (isVolatile(scalar) && isVolatile(scope.stage.restate(scalar)))
    throw binder.source.unsupported(
      at,
      `a reference to the volatile alias \`${spelled(parts)}\``,
      "compute it in a subquery; a function that has no record counts as volatile",
    );
  return scalar;
}

function resolveHere(scope: Scope, parts: readonly Name[], at: Span): Scalar | undefined {
  const { aliasHides, groups } = scope;
  const hidden =
    aliasHides === "always" ||
    (aliasHides === "ungrouped" &&
      groups &&
      !fieldsNamed(scope, parts).some((field) => groups.isKey(field.column())));
  const alias = hidden ? expandAlias(scope, parts, at) : undefined;
  const field = alias ? undefined : soleField(scope, parts, at);
  return field ? mention(scope, field, at) : alias;
}

/** A scalar of an enclosing query, as this one reads it. */
export function fromOuter(scope: Scope, outer: Scope, scalar: Scalar): Scalar {
  const restated = outer.stage.restate(scalar);
  for (const column of scalarColumns(restated)) scope.foreign.add(column);
  return restated;
}

function resolve(scope: Scope, parts: readonly Name[], at: Span): Scalar | undefined {
  const { outer, binder } = scope;
  const parameter = scope.lambda?.get(parts[0]?.key ?? "");
  if (parameter) return parts.length === 1 ? parameter : undefined;
  const inherited = (): Scalar | undefined => {
    const scalar = outer && resolve(outer, parts, at);
    return outer && scalar && fromOuter(scope, outer, scalar);
  };
  const here = resolveHere(scope, parts, at);
  if (here) return here;
  const farther = binder.dialect.features.has("aliasBeforeOuter")
    ? (expandAlias(scope, parts, at) ?? inherited())
    : (inherited() ?? expandAlias(scope, parts, at));
  const nearer = farther && (implicitMeaning(scope, parts) ?? fieldMeaning(scope, parts));
  if (!nearer) return farther;
  throw binder.source.error(
    at,
    `\`${spelled(parts)}\` is ambiguous: it may be ${nearer}`,
    "give the table or the column that you mean another alias",
  );
}

/** What an engine would find under this name in the FROM clause, though no table there lists it. */
export function implicitMeaning(
  { from, binder: { dialect } }: Scope,
  parts: readonly Name[],
): string | undefined {
  const [{ key }, table] = [parts.at(-1) as Name, parts.slice(0, -1)];
  const tables = from.tables.filter((one) => table.length === 0 || isNamed(one, table));
  if (tables.length > 0 && dialect.systemColumns.has(key)) return `the system column \`${key}\``;
  const isRow = dialect.features.has("tableAsRow") && from.tables.some((one) => isNamed(one, parts));
  return isRow ? `a whole row of \`${key}\`` : undefined;
}

/** The same for a name that begins with a column which may have fields. */
function fieldMeaning(scope: Scope, [first, second]: readonly Name[]): string | undefined {
  if (!first || !second || !scope.binder.dialect.features.has("fieldsByDot")) return undefined;
  const hasFields = (field: Field): boolean =>
    /^(struct|union|map|list|json|variant|unknown)$/.test(typeNamed(field.column().type).base);
  return fieldsNamed(scope, [first]).some(hasFields) ? `a field of the column \`${first.text}\`` : undefined;
}

export function bindName(scope: Scope, parts: readonly Name[], at: Span): Scalar {
  const found = resolve(scope, parts, at);
  if (found) return found;
  const { binder } = scope;
  const { dialect, source } = binder;
  const typed = ({ start, end }: Span): string => source.text.slice(start, end);
  for (let length = parts.length - 1; length > 0; length--) {
    const struct = resolve(scope, parts.slice(0, length), at);
    if (struct && !kindOfType(typeOf(struct)))
      return parts
        .slice(length)
        .reduce(
          (value: Scalar, part) =>
            builtin(
              dialect,
              "struct_extract",
              [value, literal("string", part.text)],
              ["(", 0, `).${typed(part.at)}`],
            ),
          struct,
        );
  }
  const word = typed(at).toLowerCase();
  if (dialect.keywordFunctions.has(word))
    return binder.expression(scope, { kind: "call", name: word, arguments: [], form: [word], at });
  throw unknownName(scope, parts, at);
}

export function unknownTable(scope: Scope, table: Name): Error {
  const known = enclosing(scope).flatMap(({ from }) => from.tables.map(({ key }) => key));
  return scope.binder.source.error(
    table.at,
    `unknown table or alias \`${table.text}\``,
    suggest(table.text, known),
  );
}

function enclosing(scope: Scope | undefined): Scope[] {
  return scope ? [scope, ...enclosing(scope.outer)] : [];
}

function unknownName(scope: Scope, parts: readonly Name[], at: Span): Error {
  const { source, dialect } = scope.binder;
  const implicit = implicitMeaning(scope, parts);
  if (implicit) return source.unsupported(at, implicit);
  const [name = "", table] = [parts.at(-1)?.text, parts.at(-2)];
  const froms = enclosing(scope).map(({ from }) => from);
  const lists = table ? froms.flatMap(({ tables }) => tables.filter(({ key }) => key === table.key)) : froms;
  if (table && lists.length === 0) return unknownTable(scope, table);
  const known = new Set(lists.flatMap(({ fields }) => fields.map((field) => field.name)));
  const quoted = !table && source.text[at.start] === '"';
  const help = quoted
    ? `double quotes make a name in the ${dialect.name} dialect; for a string, use single quotes or \`--dialect hive\``
    : suggest(name, [...known]);
  return source.error(at, `unknown column \`${spelled(parts)}\``, help);
}
