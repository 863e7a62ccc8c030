import { resolve } from "node:path";
import { checkCatalog } from "../catalog/index.js";
import { loadModel } from "../compiler/load/index.js";
import type { Catalog } from "../runtime/algebra/table.js";
import { CostcError, type ErrorDetails } from "../runtime/errors.js";
import type { Planner, Variant } from "../runtime/planner.js";
import { readCounts } from "./feedback.js";
import { ruleNamed } from "./view/rules.js";

/** A model with its weightings and settings, checked. */
export interface LoadedVariant {
  /** As it was written: `hive:SlowNetwork,NEt=1500ns/B`. */
  readonly label: string;
  /** A shipped model's name, or a `.cost` path. */
  readonly model: string;
  readonly planner: Planner;
  readonly variant: Variant;
}

export interface Feedback {
  readonly onWarning?: ((text: string) => void) | undefined;
  readonly onProgress?: ((text: string) => void) | undefined;
}

/** A weighting, or a setting if it has a value. */
interface Item {
  readonly name: string;
  readonly value: string | undefined;
  readonly start: number;
  readonly length: number;
}

export const DEFAULT_MODEL = "hive";

export const isPath = (model: string): boolean =>
  /\.cost$|[\\/]/i.test(model) && !/^std\/models\/\w+$/.test(model);

/**
 * Loads `MODEL[:Weighting,param=value,...]`, whose params start from the settings that the catalog has of its engine.
 * It shares the planner of `sibling` if they name one model.
 */
export async function loadVariant(
  text: string | LoadedVariant,
  context: Feedback & { readonly catalog?: Catalog; readonly feedback?: string | undefined } = {},
  sibling?: LoadedVariant,
): Promise<LoadedVariant> {
  const loaded = typeof text === "string" ? await parseVariant(text, context, sibling) : text;
  const engineSettings = context.catalog?.settings;
  const counts = context.feedback === undefined ? undefined : readCounts(context.feedback);
  const given = { ...(engineSettings && { engineSettings }), ...(counts && { counts }) };
  return (engineSettings ?? counts) ? { ...loaded, variant: { ...given, ...loaded.variant } } : loaded;
}

/** The variant of a job that has one, checked against the job's catalog. */
export async function variantFor(
  job: Feedback & { readonly model?: string | LoadedVariant | undefined; readonly catalog: Catalog },
): Promise<LoadedVariant> {
  const loaded = await loadVariant(job.model ?? DEFAULT_MODEL, job);
  checkCatalog(job.catalog, [loaded.planner], job);
  return loaded;
}

/** The model that a variant begins with. A path may hold colons of its own. */
export function modelIn(text: string): string {
  return (/^.*?\.cost(?=:|$)/is.exec(text) ?? /^([a-z]:[\\/])?[^:]*/i.exec(text))?.[0] ?? "";
}

async function parseVariant(
  text: string,
  feedback: Feedback,
  sibling?: LoadedVariant,
): Promise<LoadedVariant> {
  const model = modelIn(text);
  if (model.trim() === "") {
    throw errorAt(
      text,
      { start: 0, length: 1 },
      "a variant begins with a model",
      `write \`${DEFAULT_MODEL}${text}\``,
    );
  }
  const items = parseItems(text, model.length + 1);
  const planner =
    sibling && resolve(sibling.model) === resolve(model)
      ? sibling.planner
      : await loadModel(model, { onWarning: (warning) => feedback.onWarning?.(warning) });

  for (const item of items) {
    if (item.value !== undefined && isSwitch(item, planner))
      ruleNamed(planner.model, item.value, placeIn(text, item));
    else if (
      item.value !== undefined &&
      items.find(({ name, value }) => name === item.name && value) !== item
    )
      throw errorAt(text, item, `\`${item.name}\` is set twice`);
  }
  const error = refusal(planner, items);
  if (error) {
    const culprit = items.find((_, i) => refusal(planner, items.slice(0, i + 1))?.message === error.message);
    throw culprit ? errorAt(text, culprit, error.message, error.help) : error;
  }
  return { label: text, model, planner, variant: toVariant(items, planner) };
}

/** The variant with further settings, which win over its own. */
export function withSettings(variant: Variant, settings: Variant["settings"]): Variant {
  return { ...variant, settings: { ...variant.settings, ...settings } };
}

/** The same as `force=` and `disable=` in the variant, which a param of that name cannot hide. */
export function switched(loaded: LoadedVariant, switches: Pick<Variant, "force" | "disable">): LoadedVariant {
  const { force = [], disable = [] } = switches;
  for (const name of [...force, ...disable]) ruleNamed(loaded.planner.model, name);
  const variant = withSwitches(loaded.variant, switches);
  loaded.planner.params(variant);
  const items = [...force.map((name) => `force=${name}`), ...disable.map((name) => `disable=${name}`)];
  return { ...loaded, label: labelWith(loaded, items.join()), variant };
}

function labelWith({ label, model }: LoadedVariant, items: string): string {
  return items === "" ? label : `${label}${label === model ? ":" : ","}${items}`;
}

/** A loaded variant with further items, written as they are after its colon. They win over its own. */
export async function withMore(loaded: LoadedVariant, items: string): Promise<LoadedVariant> {
  const { variant: own, model } = loaded;
  const { variant: more } = await loadVariant(`${model}:${items}`, {}, loaded);
  const weightings = [...(own.weightings ?? []), ...(more.weightings ?? [])];
  return {
    ...loaded,
    label: labelWith(loaded, items),
    variant: { ...withSwitches(withSettings(own, more.settings), more), weightings },
  };
}

function parseItems(text: string, from: number): Item[] {
  const items: Item[] = [];
  for (const match of text.slice(from).matchAll(/[^,\s](?:[^,]*[^,\s])?/g)) {
    const [name = "", value] = match[0].split(/\s*=\s*(.*)/s);
    const item = { name, value, start: from + match.index, length: match[0].length };
    if (name === "" || value === "") throw errorAt(text, item, "a setting is written `param=value`");
    const previous = items.at(-1);
    if (/^\d/.test(name) && previous?.value !== undefined) {
      const help = "write the number with no thousands separator, and with a decimal point";
      throw errorAt(text, item, `a comma ends the value of \`${previous.name}\``, help);
    }
    items.push(item);
  }
  return items;
}

/** `force=NAME` and `disable=NAME`, unless the model has a param of that name. */
function isSwitch({ name }: Item, { model }: Planner): boolean {
  return (name === "force" || name === "disable") && !model.params.some((param) => param.name === name);
}

function toVariant(items: readonly Item[], planner: Planner): Variant {
  const named = (key: string): string[] =>
    items.flatMap((item) => (item.name === key && isSwitch(item, planner) ? (item.value ?? []) : []));
  const settings = items.filter((item) => item.value !== undefined && !isSwitch(item, planner));
  return withSwitches(
    {
      weightings: items.filter((item) => item.value === undefined).map((item) => item.name),
      settings: Object.fromEntries(settings.map(({ name, value }) => [name, value as string])),
    },
    { force: named("force"), disable: named("disable") },
  );
}

function withSwitches(variant: Variant, more: Pick<Variant, "force" | "disable">): Variant {
  const both = (key: "force" | "disable"): Variant =>
    more[key]?.length ? { [key]: [...new Set([...(variant[key] ?? []), ...more[key]])] } : {};
  return { ...variant, ...both("force"), ...both("disable") };
}

function refusal(planner: Planner, items: readonly Item[]): CostcError | undefined {
  try {
    planner.params(toVariant(items, planner));
    return undefined;
  } catch (error) {
    if (error instanceof CostcError) return error;
    throw error;
  }
}

function placeIn(text: string, at: Pick<Item, "start" | "length">): ErrorDetails {
  return { place: { file: "<variant>", line: 1, column: at.start + 1, length: at.length }, source: text };
}

function errorAt(
  text: string,
  at: Pick<Item, "start" | "length">,
  message: string,
  help?: string,
): CostcError {
  return new CostcError(message, { ...placeIn(text, at), help });
}
