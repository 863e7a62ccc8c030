import * as format from "./format.js";
import type { Fields, Shape } from "./shape.js";

// What `npm run generate` makes of format.ts.

/** Editors take the last two fields to mean what costc's reader allows. */
export function jsonSchema(): object {
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "costc catalog",
    ...schemaOf(format.catalog, false),
    allowComments: true,
    allowTrailingCommas: true,
  };
}

/** Other fields are allowed, since a model may declare them. */
function schemaOf(shape: Shape, isOptional: boolean): object {
  const typed = (...types: string[]): object => ({
    type: types.length === 1 && !isOptional ? types[0] : [...types, ...(isOptional ? ["null"] : [])],
  });
  if ("items" in shape) return { ...typed("array"), items: schemaOf(shape.items, false) };
  if ("schema" in shape) {
    const { schema } = shape;
    return {
      ...schema,
      ...typed(...schema.type),
      ...(schema.enum && isOptional && { enum: [...schema.enum, null] }),
    };
  }
  const { required, fields } = shape;
  const properties = [...fields].map(([name, [inner, description]]) => [
    name,
    { description, ...schemaOf(inner, !required.includes(name)) },
  ]);
  return {
    ...typed("object"),
    ...(required.length > 0 && { required }),
    properties: Object.fromEntries(properties),
  };
}

/** docs/reference/catalog.md, with each table that is headed like "Field of a column" written anew. */
export function withFieldTables(page: string): string {
  const records = Object.values<object>(format).filter((shape): shape is Fields => "what" in shape);
  return page.replace(
    /^\| (Field of (?:an?|the) ([\w ]+?)) *\|.*\n(?:\|.*\n)+/gm,
    (_, heading: string, what: string) => {
      const { fields, required } = records.find((record) => record.what === what) as Fields;
      const rows = [...fields].map(
        ([name, [, meaning]]) =>
          `| \`${name}\`${required.includes(name) ? " (required)" : ""} | ${meaning} |\n`,
      );
      return `| ${heading} | Meaning |\n| --- | --- |\n${rows.join("")}`;
    },
  );
}
