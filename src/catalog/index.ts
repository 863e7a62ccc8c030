import { readText } from "../io/files.js";
import type { Catalog } from "../runtime/algebra/table.js";
import type { Planner } from "../runtime/planner.js";
import { checkFormat } from "./check.js";
import type { CatalogFile, Contents } from "./file.js";
import { resolveCatalog } from "./resolve.js";
import { objectSource, type Source, TextSource } from "./source.js";
import type { Warn } from "./text.js";

export interface CatalogOptions {
  /** Told of what is ignored: a field that costc does not know, a foreign key to a table that is not there. */
  readonly onWarning?: Warn | undefined;
}

export async function readCatalog(path: string, options?: CatalogOptions): Promise<Catalog> {
  return parseCatalog(readText(path, "the catalog"), path, options);
}

/** `file` names the text in messages. */
export function parseCatalog(text: string, file: string, options?: CatalogOptions): Catalog {
  return catalogFrom(new TextSource(text.replace(/^\uFEFF/, ""), file), options);
}

/** From an object in the shape of a catalog file. */
export function toCatalog(json: unknown, options?: CatalogOptions): Catalog {
  return catalogFrom(objectSource(json), options);
}

/** Where each catalog was written, for the check that must wait for a model. */
const sources = new WeakMap<Catalog, Source>();

function catalogFrom(source: Source, { onWarning }: CatalogOptions = {}): Catalog {
  const catalog = resolveCatalog(checkFormat(source, onWarning), source, onWarning);
  sources.set(catalog, source);
  return catalog;
}

/** A catalog that was made from `original`, so that its mistakes are reported in the same file. */
export function derivedFrom(original: Catalog | undefined, catalog: Catalog): Catalog {
  const source = original && sources.get(original);
  if (source) sources.set(catalog, source);
  return catalog;
}

/** Judges the fields of tables, columns and indexes by the statistics that these planners' models declare. */
export function checkCatalog(catalog: Catalog, planners: readonly Planner[], options?: CatalogOptions): void {
  const source = sources.get(catalog);
  const statistics = planners.flatMap(({ model }) => model.statistics);
  if (source) checkFormat(source, options?.onWarning, statistics);
}

/** A catalog file both as the planner's tables and as it is written. */
export function readListed(path: string, onWarning?: Warn): { catalog: Catalog; contents: Contents } {
  const text = readText(path, "the catalog");
  const catalog = parseCatalog(text, path, { onWarning });
  return {
    catalog,
    get contents() {
      return new TextSource(text, path).json as CatalogFile;
    },
  };
}
