import { ref } from "../build.js";
import { contains } from "../parse/children.js";
import type { Expression, Grouping, Query, Select } from "../parse/syntax.js";
import { LIMITS, type Source, type Span } from "../source.js";
import { aggregatesHere, isAggregate, isUnknownCall } from "./calls.js";
import type { Scope } from "./context.js";
import { SelectGenerators } from "./generators.js";
import type { Steps } from "./stage.js";
import { Aggregation, type BoundKey, type Sets } from "./groups.js";
import { byOrdinal, type Output } from "./items.js";
import { fieldsNamed, implicitMeaning } from "./names.js";

/** The grouping of a SELECT; `undefined` if it has neither GROUP BY, HAVING nor an aggregate. */
export function bindGroupBy(
  rows: Scope & { readonly stage: Steps },
  select: Select,
  order: Query["order"],
  outputs: readonly Output[],
): Aggregation | undefined {
  const { binder } = rows;
  const { groupBy, having, qualify } = select;
  const aggregates = (expression: Expression): boolean =>
    contains(expression, (part) => isAggregate(binder, part) && aggregatesHere(rows, part));
  if (!groupBy && !having) {
    const windows = [...select.windows.values()];
    const expressions = [
      ...outputs.flatMap((output) => ("expression" in output ? [output.expression] : [])),
      ...[order.items, ...windows.map((window) => window.order)].flat().map((item) => item.expression),
      ...windows.flatMap((window) => window.partition),
      ...select.distinctOn,
      ...(qualify ? [qualify] : []),
    ];
    if (!expressions.some(aggregates)) return undefined;
  }

  // A key that makes rows makes them before they are grouped.
  const generators = binder.dialect.features.has("lockstep") ? new SelectGenerators(rows.stage) : undefined;
  const scope: Scope = { ...rows, clause: "GROUP BY", generators };
  const bindKey = (key: Expression): BoundKey => {
    const output = byOrdinal(scope, outputs, key) ?? byAlias(scope, outputs, key);
    if (!output) return { scalar: binder.expression(scope, key), name: "key", written: key };
    if ("field" in output) return { scalar: ref(output.field.column()), name: output.name, output };
    const { expression, before, name } = output;
    return {
      scalar: binder.expression({ ...scope, aliases: scope.aliases.slice(0, before) }, expression),
      name,
      written: expression,
      output,
    };
  };
  const sets =
    groupBy === "all"
      ? [impliedKeys(scope, outputs, aggregates)]
      : expandGrouping(binder.source, groupBy ?? []);
  const listed = groupBy === "all" ? undefined : groupBy?.[0]?.listed;
  const aggregation = new Aggregation({ ...rows, clause: "another aggregate" }, sets, bindKey, listed);
  generators?.finish(binder, false);
  return aggregation;
}

/** In GROUP BY, a column of FROM comes before an alias. */
function byAlias(scope: Scope, outputs: readonly Output[], key: Expression): Output | undefined {
  if (
    key.kind !== "name" ||
    key.parts.length > 1 ||
    fieldsNamed(scope, key.parts).length > 0 ||
    implicitMeaning(scope, key.parts)
  )
    return undefined;
  return outputs.findLast(
    (output) => "aliased" in output && output.aliased && output.name.toLowerCase() === key.parts[0]?.key,
  );
}

/** GROUP BY ALL: the ordinals of the outputs that read a column, and neither an aggregate nor a window. */
function impliedKeys(
  scope: Scope,
  outputs: readonly Output[],
  aggregates: (expression: Expression) => boolean,
): Expression[] {
  const computed = new Set<string>();
  const keys: Expression[] = [];
  outputs.forEach((output, index) => {
    if ("expression" in output) {
      const late = (part: Expression): boolean =>
        (part.kind === "call" && !!part.over) ||
        (part.kind === "name" && part.parts.length === 1 && computed.has(part.parts[0]?.key ?? ""));
      if (aggregates(output.expression) || contains(output.expression, late)) {
        const key = output.name.toLowerCase();
        if (output.aliased && !scope.from.fields.some((field) => field.key === key)) computed.add(key);
        return;
      }
      if (contains(output.expression, (part) => isUnknownCall(scope.binder, part)))
        throw scope.binder.source.unsupported(
          output.at,
          "GROUP BY ALL with a function that costc does not know",
          "list the keys",
        );
      if (!contains(output.expression, (part) => part.kind === "name" || "query" in part)) return;
    }
    keys.push({ kind: "literal", type: "integer", text: String(index + 1), at: output.at });
  });
  return keys;
}

/** The sets of keys that a GROUP BY list stands for. */
function expandGrouping(source: Source, parts: readonly Grouping[]): Sets {
  const check = (count: number, at: Span): void => {
    if (count > LIMITS.groupingSets)
      throw source.pastLimit(at, "there are too many grouping sets", "groupingSets");
  };
  const product = (a: Sets, b: Sets, at: Span): Sets => {
    check(a.length * b.length, at);
    return a.flatMap((x) => b.map((y) => [...x, ...y]));
  };
  const expand = (part: Grouping): Sets => {
    if (part.kind === "keys") return [part.keys];
    if (part.kind === "sets") return part.parts.flatMap(expand);
    const units = part.parts.map((unit) => {
      if (unit.kind !== "keys")
        throw source.error(unit.at, `${part.kind.toUpperCase()} takes expressions, not grouping sets`);
      return unit.keys;
    });
    if (part.kind === "cube")
      return units.reduce((sets: Sets, unit) => product(sets, [unit, []], part.at), [[]]);
    return [...units.map((_, dropped) => units.slice(0, units.length - dropped).flat()), []];
  };
  return parts.reduce((sets: Sets, part) => product(sets, expand(part), part.at), [[]]);
}
