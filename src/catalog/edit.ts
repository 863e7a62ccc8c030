import { existsSync } from "node:fs";
import { withLock } from "../io/lock.js";
import { writeText } from "../io/output.js";
import { CostcError } from "../runtime/errors.js";
import { type CatalogFile, type Contents, versionOf } from "./file.js";
import { parseCatalog } from "./index.js";
import { withoutBrokenReferences } from "./merge.js";
import { printJson, reprintJson } from "./print.js";
import { resolveCatalog } from "./resolve.js";
import { checkFormat } from "./check.js";
import { isRecord } from "./shape.js";
import { TextSource } from "./source.js";
import { readText } from "../io/files.js";

/** A catalog that is about to be changed; an empty one if there is no file yet, or an empty file. */
export function existingCatalog(path: string): Contents {
  return open(path)?.file ?? { tables: [] };
}

/**
 * Gives a catalog the contents that `change` returns, if any, and leaves the rest of its text as it is. The file is
 * replaced in one step, and only by a valid catalog; one that is not a valid catalog is never replaced.
 * Edits at the same time take turns.
 */
export async function editCatalog(
  path: string,
  change: (before: Contents) => Contents | undefined,
): Promise<Contents | undefined> {
  return withLock(path, async () => {
    const old = open(path);
    const changed = change(old?.file ?? { tables: [] });
    if (!changed) return undefined;
    const after = { ...changed, tables: withoutBrokenReferences(changed.tables) };
    const version = Math.max(versionOf(after), old?.file.version ?? 1);
    const text = old
      ? reprintJson(old.source, { ...old.file, ...after, ...(version > 1 && { version }) })
      : `${printJson({ version, ...after })}\n`;
    if (text !== old?.source.text) await save(path, text);
    return after;
  });
}

async function save(path: string, text: string): Promise<void> {
  try {
    parseCatalog(text, path);
  } catch (error) {
    throw new CostcError(
      `${path} is left as it was, since the change would make it invalid: ${(error as Error).message}`,
    );
  }
  await writeText(path, text);
}

function open(path: string): { source: TextSource; file: CatalogFile } | undefined {
  const text = existsSync(path) ? readText(path, "the catalog") : "";
  if (text.trim() === "") return undefined;
  const source = /"tables"\s*:/.test(text) ? new TextSource(text, path) : undefined;
  if (!source || !isRecord(source.json) || !("tables" in source.json)) {
    throw new CostcError(`${path} exists and is not a catalog, so it is left as it is`, {
      help: "name another file with --out",
    });
  }
  const file = checkFormat(source);
  resolveCatalog(file, source, undefined);
  return { source, file };
}
