import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { Context } from "../check/context.js";
import * as types from "../check/types.js";
import { members } from "../library/index.js";
import { bundleRoot } from "../package-root.js";
import type { Import, Source } from "../resolve/imports.js";
import type { Location } from "../resolve/sources.js";
import { type Flat, flatten, type Outside, unflatten } from "./flat.js";

// The bundle holds each standard file as the checker left it, so that a user's model is checked without parsing and
// checking the library again. A snapshot serves only the very text that it was made from, over imports that did too.

export interface Snapshot {
  readonly text: string;
  readonly imports: readonly Import[];
  readonly findings: Flat;
}

/** What other files, and the checks of a whole model, read of a file that has no mistakes. */
type Findings = Pick<Context, "module" | "byKind" | "disabled" | "priced" | "bindings" | "references">;

/** The checker knows these by their identity. */
const CONSTANTS = [
  ...Object.entries(types)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, value]) => value),
  ...members,
];

const snapshots = new Map<string, Snapshot | undefined>();
/** The objects of each file that was written or restored, which the snapshots of its importers point to. */
const objectsOf = new WeakMap<Context, readonly object[]>();

const pathIn = (root: string, id: string): string => join(root, "snapshots", `${id}.bin`);

function outsideOf(path: string, imports: readonly Context[]): Outside | undefined {
  const imported = new Set(imports.flatMap((context) => [...context.imported, context]));
  const tables = [...imported].map((context) => objectsOf.get(context));
  return tables.every((table) => table !== undefined) ? [[path], CONSTANTS, ...tables] : undefined;
}

/** A file's imports must be written before it. */
export function writeSnapshot(root: string, { id, path, text, imports }: Source, context: Context): void {
  if (objectsOf.has(context) || context.diagnostics.length > 0) return;
  const outside = outsideOf(path, context.imports);
  if (!outside) return;
  const { module, byKind, disabled, priced, bindings } = context;
  const references = context.references.filter(({ symbol }) => (disabled as Set<unknown>).has(symbol));
  const found: Findings = { module, byKind, disabled, priced, bindings, references };
  const [findings, objects] = flatten(found, outside);
  objectsOf.set(context, objects);
  const snapshot: Snapshot = {
    text,
    imports: imports.map(({ specifier, span }) => ({ specifier, span })),
    findings,
  };
  mkdirSync(dirname(pathIn(root, id)), { recursive: true });
  writeFileSync(pathIn(root, id), serialize(snapshot));
}

export function readSnapshot({ id, standard }: Location, text: string): Snapshot | undefined {
  if (!standard || bundleRoot === undefined) return undefined;
  try {
    if (!snapshots.has(id)) snapshots.set(id, deserialize(readFileSync(pathIn(bundleRoot, id))) as Snapshot);
  } catch {
    // The file is newer than the bundle, or this Node cannot read what a later one wrote.
    snapshots.set(id, undefined);
  }
  const snapshot = snapshots.get(id);
  return snapshot?.text === text ? snapshot : undefined;
}

/** `undefined` if one of its imports failed, or had to be checked anew. */
export function restore(
  snapshot: Snapshot,
  source: Source,
  imports: readonly Context[],
): Context | undefined {
  const outside = source.diagnostics.length === 0 && outsideOf(source.path, imports);
  if (!outside) return undefined;
  const objects = unflatten(snapshot.findings, outside);
  const findings = objects[0] as Findings;
  const context = Object.assign(new Context(findings.module, imports), findings);
  objectsOf.set(context, objects);
  return context;
}
