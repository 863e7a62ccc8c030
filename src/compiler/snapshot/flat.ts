// A graph of plain objects, arrays, sets and maps as rows of integers. Unlike V8's own format, it may point into other such
// graphs, so that each file of the library is stored once, and is read only by the models that import it.

/** Values that a graph refers to, and does not hold. */
export type Outside = readonly (readonly unknown[])[];

/** The keys of a record, or the kind of a collection. */
type Shape = readonly string[] | "array" | "set" | "map";

export interface Flat {
  readonly shapes: readonly Shape[];
  readonly primitives: readonly unknown[];
  /** For each object, its shape. */
  readonly objects: Uint16Array;
  /** For each object, the count of its values, and then a reference to each. */
  readonly values: Uint32Array;
}

// A reference is the number of a table and an index into it. The graph's objects and primitives come before `Outside`.
const INDEX_BITS = 22;
const INDEX_MASK = 2 ** INDEX_BITS - 1;

/** Also gives the objects, the root first, in the order in which `unflatten` will. */
export function flatten(root: object, outside: Outside): readonly [flat: Flat, objects: readonly object[]] {
  const [objects, primitives]: [object[], unknown[]] = [[], []];
  const references = new Map<unknown, number>();
  for (const [table, values] of outside.entries())
    for (const [index, value] of values.entries()) references.set(value, ((table + 2) << INDEX_BITS) + index);
  const referTo = (value: unknown): number => {
    if (!references.has(value)) {
      const isObject = Object(value) === value;
      references.set(
        value,
        isObject ? objects.push(value as object) - 1 : (1 << INDEX_BITS) + primitives.push(value) - 1,
      );
    }
    return references.get(value) as number;
  };

  const shapes = new Map<string, number>();
  const [kinds, values]: [number[], number[]] = [[], []];
  referTo(root);
  for (const object of objects) {
    const shape = JSON.stringify(shapeOf(object));
    if (!shapes.has(shape)) shapes.set(shape, shapes.size);
    kinds.push(shapes.get(shape) as number);
    const own: unknown[] =
      object instanceof Map
        ? [...object].flat()
        : object instanceof Set
          ? [...object]
          : Object.values(object);
    values.push(own.length, ...own.map(referTo));
  }
  const flat = {
    shapes: [...shapes.keys()].map((shape) => JSON.parse(shape) as Shape),
    primitives,
    objects: Uint16Array.from(kinds),
    values: Uint32Array.from(values),
  };
  return [flat, objects];
}

function shapeOf(object: object): Shape {
  if (Array.isArray(object)) return "array";
  if (object instanceof Set) return "set";
  if (object instanceof Map) return "map";
  if (Object.getPrototypeOf(object) === Object.prototype) return Object.keys(object);
  throw new Error(`a ${object.constructor.name} cannot be flattened`);
}

/** The objects, the root first. */
export function unflatten({ shapes, primitives, objects: kinds, values }: Flat, outside: Outside): object[] {
  const objects = Array.from(kinds, (kind) => emptyOf(shapes[kind]));
  const tables = [objects, primitives, ...outside];
  let at = 0;
  const next = (): unknown => {
    const reference = values[at++] as number;
    return tables[reference >>> INDEX_BITS]?.[reference & INDEX_MASK];
  };
  for (let i = 0; i < objects.length; i++) {
    const object = objects[i];
    const shape = shapes[kinds[i] as number] as Shape;
    const end = (values[at++] as number) + at;
    if (shape === "array") while (at < end) (object as unknown[]).push(next());
    else if (shape === "set") while (at < end) (object as Set<unknown>).add(next());
    else if (shape === "map") while (at < end) (object as Map<unknown, unknown>).set(next(), next());
    else for (let n = 0; at < end; n++) (object as Record<string, unknown>)[shape[n] as string] = next();
  }
  return objects;
}

function emptyOf(shape: Shape | undefined): object {
  return shape === "array" ? [] : shape === "set" ? new Set() : shape === "map" ? new Map() : {};
}
