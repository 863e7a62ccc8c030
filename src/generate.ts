// Writes what costc's own sources derive from its declarations: the standard operators' types and traversals, the
// tables of the library's reference, the catalog's JSON Schema and tables, and the JSON Schema of costc.json.

import { readFileSync, writeFileSync } from "node:fs";
import { format, resolveConfig } from "prettier";
import { jsonSchema, withFieldTables } from "./catalog/reference.js";
import { PROJECT_SCHEMA } from "./cli/project-file.js";
import { applyChanges, changesFor } from "./compiler/build/output.js";
import { emitOperators, OPERATORS_FOLDER } from "./compiler/generate/operators.js";
import { withTables } from "./compiler/generate/reference.js";

applyChanges(OPERATORS_FOLDER, await changesFor(OPERATORS_FOLDER, emitOperators()), true);
writeFileSync(
  "docs/reference/library.md",
  await withTables(readFileSync("docs/reference/library.md", "utf8")),
);
await writeFormatted(
  "docs/reference/catalog.md",
  withFieldTables(readFileSync("docs/reference/catalog.md", "utf8")),
);
await writeFormatted("docs/catalog.schema.json", JSON.stringify(jsonSchema()));
await writeFormatted("docs/costc.schema.json", JSON.stringify(PROJECT_SCHEMA));

async function writeFormatted(filepath: string, text: string): Promise<void> {
  writeFileSync(filepath, await format(text, { ...(await resolveConfig(filepath)), filepath }));
}
