import { type BuiltinRecord, type Member, method, property, record } from "./member.js";

// prettier-ignore
export const records: readonly BuiltinRecord[] = [
  record("Definition", { column: "Column", value: "Scalar" }, "A computed column."),
  record("Call", { column: "Column", name: "String", arguments: "[Scalar]", distinct: "Bool" }, "An aggregate or window call. `count(*)` is `count` with no arguments."),
  record("GeneratorCall", { columns: "[Column]", name: "String", arguments: "[Scalar]" }, "`unnest` gives a list's elements, or a map's keys and values. `range` and `generate_series` count from a start by a step, up to a stop and through it."),
  record("Merge", { column: "Column", left: "Column", right: "Column" }, "A column of a `Union`, and where each input keeps it."),
  record("Rename", { column: "Column", source: "Column" }, "A column that stands for `source`, in a `CteScan` or a copy."),
  record("SortKey", { column: "Column", descending: "Bool", nullsFirst: "Bool" }, "One key of an `Ordering`."),
  record("Frame", { byRows: "Bool", start: "Number?", end: "Number?" }, "A window's offsets from the current row; `none` is unbounded."),
  record("EquiKey", { left: "Column", right: "Column", conjunct: "Scalar" }, "A conjunct that equates a column of each input."),
  record("Split", { partial: "[Call]", final: "[Call]" }, "Calls in two steps: `final` combines the results of `partial`."),
  record("Copy", { rel: "Rel", renames: "[Rename]" }, "A relation with new columns, and the `source` that each stands for."),
  record("CteUse", { reads: "[Rename]", where: "[Scalar]" }, "One `CteScan`, with the conjuncts of the `Filter` directly above it."),
];

// prettier-ignore
const relations: readonly Member[] = [
  property("Rel", "columns", "[Column]", "$0.columns", "The columns that it produces."),
  property("Rel", "free", "[Column]", "$0.free", "The columns that it reads but does not produce: those of an enclosing `Apply`."),
  property("Rel", "notNull", "[Column]", "$0.notNull", "Its columns that are never null."),
  property("Rel", "holds", "[Scalar]", "$0.holds", "Conjuncts that are true of every row."),
  method("Rel", "holdsOn", { column: "Column" }, "[Scalar]", "rt.holdsOn($0, $1)", "Conjuncts that are true of every row, and read this column alone."),
  method("Rel", "unique", { columns: "[Column]" }, "Bool", "$0.unique($1)", "No two rows agree on these columns; nulls count as equal. For `[]`: it has at most one row."),
  property("Rel", "wholeTable", "Table?", "$0.wholeTable", "The table of which it has every row, once."),
  property("Rel", "needed", "[Column]", "$0.needed", "Its columns that anything above reads."),
  property("Rel", "inputs", "[Rel]", "$0.inputs", "Its inputs, in the order of its fields."),
  method("Rel", "produces", { column: "Column" }, "Bool", "$0.produces($1)", "The same as `columns.has(column)`, and quicker."),
  method("Rel", "determines", { columns: "[Column]", column: "Column" }, "Bool", "rt.determines($0, $1, $2)", "Rows that agree on `columns` agree on `column`."),
  method("Rel", "references", { other: "Rel", conjuncts: "[Scalar]" }, "Bool", "rt.references($0, $1, $2)", "The conjuncts are exactly a declared foreign key from this relation to the table of `other`."),
  method("Rel", "copy", { tag: "String" }, "Copy", "rt.copyRel($0, $1)", "The same relation with new columns, keyed on the matched node and the tag."),
  method("Rel", "call", { name: "String", arguments: "[Scalar]" }, "Call", "$planning.aggregate($0, $1, $2)", "An aggregate call over its rows, typed as the query's system types it. Its column is the same one each time for this relation, name and arguments."),
  property("Rel", "shared", "Rel", "rt.shared($0)", "In an `explore` rule: the one group for all relations that are built alike, which [every rule explores](language.md#rules). Elsewhere: itself."),
  property("Rel", "isVolatile", "Bool", "rt.isVolatileRel($0)", "Some scalar in it is volatile."),
  property("Rel", "isRepeatable", "Bool", "rt.isRepeatable($0)", "A copy of it gives the same rows: nothing is volatile, and no `Limit` or call chooses among ties."),
  method("Rel", "uses", { name: "String" }, "[CteUse]", "rt.cteUses($0, $1)", "Its scans of the CTE of this name."),
  property("CteScan", "definition", "Rel", "rt.cteDefinition($0)", "The relation that it reads."),
];

// prettier-ignore
const columns: readonly Member[] = [
  property("Column", "name", "String", "$0.name", "Its name, which need not be unique."),
  property("Column", "type", "String", "$0.type", "Its SQL type in lower case, such as `decimal(7,2)`; or `unknown`."),
  property("Column", "table", "Table?", "rt.tableOf($0)", "The table that it is read from, for a column of a `Scan`."),
  method("Column", "derived", { tag: "String" }, "Column", "$planning.derived($0, $1)", "A new column of its type, the same one each time for this tag."),
  method(undefined, "fresh", { tag: "String", type: "String" }, "Column", "$planning.fresh($1, $2)", "A new column, the same one each time for the matched node and this tag."),
  property("Table", "name", "String", "$0.name", "Its name in the catalog, with its schema where the name alone would not find it."),
  method(undefined, "ascending", { columns: "[Column]" }, "[SortKey]", "rt.ascending($1)", "The ordering by these columns, with nulls last."),
  property("[SortKey]", "columns", "[Column]", "rt.outputs($0)", "The columns of the keys."),
];

/** What scalars, calls, definitions and lists of them share. The runtime's names start with `stem`. */
function reading(on: string, columnsCode: string, stem: string): readonly Member[] {
  // prettier-ignore
  return [
    property(on, "columns", "[Column]", `rt.${columnsCode}($0)`, "The columns that it reads."),
    method(on, "substitute", { definitions: "[Definition]" }, on, `rt.substitute${stem}($0, $1)`, "With each defined column that it reads replaced by its value."),
    method(on, "rename", { old: "[Column]", new: "[Column]" }, on, `rt.rename${stem}($0, $1, $2)`, "Reading each column of `new` in place of the one at its position in `old`."),
  ];
}

// prettier-ignore
const scalars: readonly Member[] = [
  ...reading("Scalar", "scalarColumns", "Scalar"),
  ...reading("[Scalar]", "conjunctColumns", "Scalars"),
  ...reading("Call", "callColumns", "Call"),
  ...reading("[Call]", "callsColumns", "Calls"),
  ...reading("Definition", "definitionColumns", "Definition"),
  ...reading("[Definition]", "definitionsColumns", "Definitions"),
  method("Scalar", "rejectsNulls", { columns: "[Column]" }, "Bool", "rt.scalarRejectsNulls($0, $1)", "It is never true when all these columns are null."),
  method("[Scalar]", "rejectsNulls", { columns: "[Column]" }, "Bool", "rt.rejectsNulls($0, $1)", "They are never all true when all these columns are null."),
  method("Scalar", "propagatesNulls", { columns: "[Column]" }, "Bool", "rt.propagatesNulls($0, $1)", "It is null when all these columns are null."),
  property("Scalar", "isVolatile", "Bool", "rt.isVolatile($0)", "It may differ between evaluations, as `random()` does, so it must not be moved or copied."),
  property("Scalar", "canFail", "Bool", "rt.canFail($0)", "It may raise an error, as a cast from text or an overflow does, so it must not be shown rows that a filter kept from it."),
  property("Scalar", "evaluate", "Value?", "rt.evaluate($0)", "Its exact value, if it is constant and not null."),
  property("Scalar", "assumed", "Scalar", "rt.assumed($planning, $0)", "It with each of a script's variables at the value that `--define` gave. It is for estimates: a plan must be right for any value."),
  method("Scalar", "evaluateOn", { row: "[Definition]" }, "Value?", "rt.evaluateOn($0, $1)", "Its value where each defined column has its value. Unlike `substitute(row).evaluate`, it reads a long `In`, `Or` or `And` only once for all rows."),
  property("Scalar", "folded", "Scalar?", "rt.fold($0)", "The `Literal` or `Null` that it comes to, if its operands are constants and its type is kept."),
  property("Scalar", "operands", "[Scalar]", "rt.operandsOf($0)", "The scalars directly inside it."),
  property("Scalar", "size", "Number", "rt.scalarSize($0)", "The number of nodes in it."),
  property("Scalar", "type", "String", "rt.typeOf($0)", "Its exact SQL type, or else `unknown`."),
  method("Scalar", "reads", { rel: "Rel" }, "Bool", "rt.readsFrom($0, $1)", "It reads some column of the relation."),
  method("Scalar", "restate", { old: "[Column]", new: "[Column]" }, "Scalar?", "rt.restate($0, $1, $2)", "`rename` for a predicate, to columns of equal value; `none` if their types could change its truth."),
  property("[Scalar]", "notNull", "[Column]", "rt.notNullColumns($0)", "The columns that are not null wherever the conjuncts are true."),
  method("[Scalar]", "pinned", { rel: "Rel" }, "[Column]", "rt.pinned($0, $1)", "The relation's columns that the conjuncts hold to one value, by equality with something from outside it."),
  property("[Scalar]", "withoutImplied", "[Scalar]", "rt.withoutImplied($0)", "The conjuncts less those that the rest imply."),
  method("[Scalar]", "equiKeys", { left: "Rel", right: "Rel" }, "[EquiKey]", "rt.equiKeys($0, $1, $2)", "The conjuncts that compare a column of each input by `Eq` or `Same`."),
  method("[Scalar]", "bySide", { left: "Rel", right: "Rel" }, "{ left: [Scalar], right: [Scalar], rest: [Scalar] }", "rt.bySide($0, $1, $2)", "The conjuncts that do not read `right`, those that read it and not `left`, and the rest. A volatile one is among the rest."),
  method("[Scalar]", "implied", { columns: "[Column]" }, "[Scalar]", "rt.implied($0, $1)", "What follows from the conjuncts about these columns alone, through equalities and out of `Or`."),
  method("[Scalar]", "implies", { scalar: "Scalar" }, "Bool", "rt.implies($0, $1)", "The scalar is provably true wherever the conjuncts are."),
  property("[Scalar]", "contradictory", "Bool", "rt.contradictory($0)", "The conjuncts are provably never all true."),
  property("[Call]", "split", "Split?", "rt.splitCalls($planning, $0)", "The calls in two steps; `none` if any cannot be split. `final` keeps each call's column, and its value over no rows."),
  property("Call", "canFail", "Bool", "rt.callCanFail($0)", "It or an argument may raise an error, as a sum that overflows does."),
  property("Call", "onEmpty", "Scalar?", "rt.onEmpty($0)", "Its value over no rows; `none` for a function that costc does not know."),
  property("[Call]", "outputs", "[Column]", "rt.outputs($0)", "The columns that they define."),
  property("[Definition]", "outputs", "[Column]", "rt.outputs($0)", "The columns that they define."),
];

// prettier-ignore
const values: readonly Member[] = [
  property("Value", "asNumber", "Number?", "$0.number", "Its place on a line: a number itself, a boolean as 0 or 1, a date in days since 1970."),
  property("Value", "days", "Number?", "rt.intervalDays($0)", "The length of an interval in days, with a month as a twelfth of a year."),
  property("Value", "text", "String", "$0.text", "Its exact text, without quotes."),
  property("Value", "kind", "String", "$0.kind", "One of `boolean integer decimal double string date time timestamp interval`."),
  property("Value", "asBool", "Bool?", "rt.asBool($0)", "Its truth, if it is a boolean."),
  method("Value", "convert", { type: "String" }, "Value?", "rt.convert($0, $1)", "The same value in another SQL type; `none` if that would round it or fail."),
  method(undefined, "boolValue", { truth: "Bool" }, "Value", "rt.boolValue($1)", "TRUE or FALSE."),
  method(undefined, "numberValue", { number: "Number" }, "Value", "rt.numberValue($1)", "An integer if the number is whole, or else a double."),
  method(undefined, "stringValue", { text: "String" }, "Value", "rt.stringValue($1)", "A SQL string."),
  property("String", "isOpaque", "Bool", "rt.isOpaque($0)", "It names a SQL type that costc only carries: `unknown`, collated text, an enum, or a nested type."),
  property("String", "size", "Number", "$0.length", "Its length."),
  method("String", "startsWith", { prefix: "String" }, "Bool", "$0.startsWith($1)", "It starts with the prefix."),
  method("String", "endsWith", { suffix: "String" }, "Bool", "$0.endsWith($1)", "It ends with the suffix."),
  method("String", "contains", { part: "String" }, "Bool", "$0.includes($1)", "The part occurs in it."),
];

/** The builtins that read no statistics. */
export const members: readonly Member[] = [...relations, ...columns, ...scalars, ...values];
