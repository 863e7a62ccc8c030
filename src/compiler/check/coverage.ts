import type { Pattern } from "../ir/expressions.js";
import type { Type } from "../ir/types.js";
import type { Builtins } from "./builtins.js";

// Exhaustiveness by Maranget's method: split the rows of patterns by the constructors of their first column.

/** `undefined` matches anything. */
type Row = readonly (Pattern | undefined)[];

interface Shape {
  readonly name: string;
  readonly fields: readonly Type[];
}

const PRESENT = "present";
/** Past this many steps a `case` is asked for a catch-all arm, since deciding can take exponential time. */
const BUDGET = 20_000;

/** A value that none of the patterns matches, as a pattern. */
export function findUncovered(
  patterns: readonly Pattern[],
  type: Type,
  builtins: Builtins,
): string | undefined {
  let steps = 0;

  const search = (given: readonly Row[], types: readonly Type[]): string[] | undefined => {
    if (given.some((row) => row.every((pattern) => headsOf(pattern).includes(undefined)))) return undefined;
    const [first, ...rest] = types;
    if (!first || given.length === 0 || (steps += given.length) > BUDGET) return types.map(() => "_");
    const rows = given.flatMap(([head, ...tail]) => headsOf(head).map((each): Row => [each, ...tail]));
    const shapes = shapesOf(first, builtins);
    const mentioned = new Set(rows.map(([head]) => head && nameOf(head, first)));
    const absent = shapes?.find(({ name }) => !mentioned.has(name));
    if (!shapes || absent) {
      const tail = search(
        rows.filter(([head]) => !head).map((row) => row.slice(1)),
        rest,
      );
      const isNamed = absent && rows.some(([head]) => head);
      return (
        tail && [
          isNamed
            ? show(
                absent,
                absent.fields.map(() => "_"),
              )
            : "_",
          ...tail,
        ]
      );
    }
    for (const shape of shapes) {
      const matching = rows.filter(([head]) => !head || nameOf(head, first) === shape.name);
      const opened = matching.map(([head, ...tail]): Row => [
        ...shape.fields.map((_, index) => partOf(head, shape, index)),
        ...tail,
      ]);
      const found = search(opened, [...shape.fields, ...rest]);
      if (found)
        return [show(shape, found.slice(0, shape.fields.length)), ...found.slice(shape.fields.length)];
    }
    return undefined;
  };

  return search(
    patterns.map((pattern) => [pattern]),
    [type],
  )?.[0];
}

/** Whether it matches every value. */
export function isCatchAll(pattern: Pattern): boolean {
  return headsOf(pattern).includes(undefined);
}

function headsOf(pattern: Pattern | undefined): Row {
  if (!pattern || pattern.kind === "any") return [undefined];
  if (pattern.kind === "bind") return headsOf(pattern.pattern);
  return pattern.kind === "or" ? pattern.alternatives.flatMap(headsOf) : [pattern];
}

/** Every constructor of a type. Numbers, strings and lists have no end of them, and any file may add an operator. */
function shapesOf(type: Type, builtins: Builtins): Shape[] | undefined {
  const plain = (names: readonly string[]): Shape[] => names.map((name) => ({ name, fields: [] }));
  if (type.kind === "bool") return plain(["true", "false"]);
  if (type.kind === "enum") return plain(type.declaration.members);
  if (type.kind === "optional") return [...plain(["none"]), { name: PRESENT, fields: [type.value] }];
  if (type.kind !== "opaque") return undefined;
  const own = [...builtins.constructors.values()].filter(
    (each) => each.type.kind === "opaque" && each.type.name === type.name,
  );
  return own.length > 0
    ? own.map(({ name, fields }) => ({ name, fields: fields.map((field) => field.type) }))
    : undefined;
}

function nameOf(pattern: Pattern, type: Type): string | undefined {
  const value = pattern.kind === "constant" ? pattern.value : undefined;
  if (type.kind === "optional") return value?.kind === "none" ? "none" : PRESENT;
  if (value?.kind === "bool") return String(value.value);
  return value?.kind === "enum" ? value.member : pattern.kind === "variant" ? pattern.name : undefined;
}

function partOf(pattern: Pattern | undefined, shape: Shape, index: number): Pattern | undefined {
  return shape.name === PRESENT
    ? pattern
    : pattern?.kind === "variant"
      ? pattern.fields[index]?.pattern
      : undefined;
}

function show({ name }: Shape, parts: readonly string[]): string {
  return name === PRESENT ? parts.join() : parts.length > 0 ? `${name}(${parts.join(", ")})` : name;
}
