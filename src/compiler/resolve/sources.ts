import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { crc32 } from "node:zlib";
import { decode } from "../../io/files.js";
import { CostcError } from "../../runtime/errors.js";
import { displayPath } from "../diagnostics.js";
import { packageRoot } from "../package-root.js";
import { listed, nearest } from "../../runtime/suggest.js";

const MAX_FILE_SIZE = 4_000_000;
const RULES = join(packageRoot, "rules");

/** Where a module is, and what it is called. */
export interface Location {
  readonly id: string;
  readonly path: string;
  readonly standard: boolean;
}

/** The text of an open or imaginary file; `undefined` leaves it to the disk. */
export type ReadFile = (path: string) => string | undefined;

/** What `import "specifier"` names in a file of this folder. */
export function locate(specifier: string, folder: string): Location {
  const written = resolve(specifier.startsWith("std/") ? RULES : folder, specifier);
  const named = written.endsWith(".cost") ? written : `${written}.cost`;
  return locateFile(named);
}

/** What a MODEL argument names: a path, a standard module, or a shipped model. */
export function locateModel(model: string): Location {
  const shipped = /^[\w-]+$/.test(model) ? locate(`std/models/${model}`, ".") : undefined;
  if (shipped && existsSync(shipped.path)) return shipped;
  if (existsSync(model) && !existsSync(`${model}.cost`)) return locateFile(resolve(model));
  return locate(model, ".");
}

function locateFile(written: string): Location {
  const path = existsSync(written) ? realpathSync(written) : written;
  const standard = path.startsWith(join(RULES, "std") + sep);
  const id = standard
    ? relative(RULES, path)
        .replaceAll(sep, "/")
        .replace(/\.cost$/, "")
    : path;
  return { id, path, standard };
}

/** A file's text. Throws a `CostcError` that says why there is none. */
export function readSource(path: string, readFile?: ReadFile): string {
  const name = displayPath(path);
  const tooLarge = (): CostcError =>
    new CostcError(`${name} is larger than the limit of ${MAX_FILE_SIZE / 1e6} MB`);
  const given = readFile?.(path);
  if (given !== undefined && given.length > MAX_FILE_SIZE) throw tooLarge();
  if (given !== undefined) return given;
  try {
    const status = statSync(path);
    if (!status.isFile())
      throw new CostcError(`${name} is ${status.isDirectory() ? "a folder, " : ""}not a file`);
    if (status.size > MAX_FILE_SIZE) throw tooLarge();
    return decode(readFileSync(path), name);
  } catch (error) {
    if (error instanceof CostcError) throw error;
    throw new CostcError(
      `cannot read ${name}: ${existsSync(path) ? (error as Error).message : "there is no such file"}`,
    );
  }
}

/** The names by which the standard modules are imported. */
export function standardModules(): string[] {
  return readdirSync(join(RULES, "std"), { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".cost"))
    .map((file) => `std/${file.replaceAll(sep, "/").slice(0, -".cost".length)}`)
    .sort();
}

/** A checksum of these standard files, whatever their line ends. */
export function checksumOf(ids: Iterable<string>): number {
  const textOf = (id: string): string => readSource(join(RULES, `${id}.cost`)).replaceAll("\r\n", "\n");
  return [...ids].reduce((sum, id) => crc32(textOf(id), sum), 0);
}

/** Help for a specifier that names no file. */
export function suggestModule(specifier: string, { path }: Location): string | undefined {
  const standard = standardModules();
  const stem = (name: string): string => name.replace(/^.*[/\\]|\.cost$/g, "");
  let neighbours: string[] = [];
  if (!specifier.startsWith("std/") && existsSync(dirname(path)) && statSync(dirname(path)).isDirectory()) {
    const files = readdirSync(dirname(path)).filter((file) => file.endsWith(".cost"));
    neighbours = files.map((file) => specifier.replace(/[^/\\]*$/, () => file));
  }
  const shipped = standard.filter((name) => name.startsWith("std/models/"));
  const candidates = [...neighbours, ...shipped, ...standard];
  const near = nearest(stem(specifier), candidates.map(stem));
  const best =
    candidates.find((name) => stem(name) === stem(specifier)) ??
    candidates.find((name) => stem(name) === near);
  if (best) return `did you mean \`${best}\`?`;

  return /^(std\/models\/)?[\w-]+$/.test(specifier)
    ? `the shipped models are ${listed(shipped.map(stem))}`
    : undefined;
}

/** The `.cost` files in a folder and below it, leaving out hidden folders and node_modules. */
export function* costFilesIn(folder: string): Generator<string> {
  const entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  for (const entry of entries.filter(({ name }) => !name.startsWith(".") && name !== "node_modules")) {
    if (entry.isDirectory()) yield* costFilesIn(join(folder, entry.name));
    else if (entry.name.endsWith(".cost")) yield join(folder, entry.name);
  }
}
