import { CostcError } from "../errors.js";
import { nearest } from "../suggest.js";
import type { ParamInfo, ParamUse, ParamValue, Variant } from "../planner.js";
import type { Param as Declared } from "./definition.js";
import type { LinkedModel } from "./link.js";
import { keyOf } from "./metadata.js";
import type { Model } from "./model.js";
import { parseQuantity, sameDimension, unitOf } from "../units.js";

type Source = (m: Model) => ParamValue;

/** A param with its overrides applied. */
export interface Param extends ParamInfo {
  readonly key: string;
  /** `declared` takes the place of its declaration's value. Overrides still apply. */
  readonly value: (m: Model, declared?: ParamValue) => ParamValue;
  readonly declared: Source;
  readonly range: ((m: Model) => readonly [low: number, high: number]) | undefined;
}

export function paramsOf({ params, definition }: LinkedModel): Param[] {
  const uses = Object.entries(definition.paramUses) as [ParamUse, readonly string[]][];
  return params.map((chain) => {
    const original = chain[0] as Declared<Model>;
    const valueAt = (at: number, m: Model, declared?: ParamValue): ParamValue =>
      at === 0 && declared !== undefined
        ? declared
        : (chain[at] as Declared<Model>).value(m, () => valueAt(at - 1, m, declared));
    const ranged = chain.findLastIndex(({ range }) => range);
    const range = chain[ranged]?.range;
    const { name, type, place } = original;
    const key = keyOf(original);
    return {
      name,
      key,
      type,
      place,
      readBy: uses.filter(([, keys]) => keys.includes(key)).map(([use]) => use),
      settings: Object.assign({}, ...chain.map(({ settings }) => settings)),
      value: (m, declared) => valueAt(chain.length - 1, m, declared),
      declared: (m) => valueAt(0, m),
      range: range && ((m) => range(m, () => valueAt(ranged - 1, m))),
    };
  });
}

/** Every param by its key. A setting wins over weightings, those over overrides, and those over the engine's settings. */
export function resolveParams(
  linked: LinkedModel,
  params: readonly Param[],
  variant: Variant,
): Record<string, ParamValue> {
  const sources = sourcesOf(linked, params, variant);
  const values = new Map<Param, ParamValue>();
  const pending: Param[] = [];
  const valueOf = (param: Param): ParamValue => {
    const known = values.get(param);
    if (known !== undefined) return known;
    if (pending.includes(param)) {
      const cycle = [...pending.slice(pending.indexOf(param)), param].map(({ name }) => name).join(" → ");
      throw new CostcError(`under this weighting, params depend on each other: ${cycle}`, {
        place: param.place,
      });
    }
    pending.push(param);
    const value = (sources.get(param.key) ?? param.value)(model);
    pending.pop();
    values.set(param, value);
    return value;
  };
  const onDemand = {};
  for (const param of params) Object.defineProperty(onDemand, param.key, { get: () => valueOf(param) });
  const model = linked.start(onDemand);
  for (const param of params) checkRange(param, valueOf(param), model);
  return Object.fromEntries(params.map((param) => [param.key, valueOf(param)]));
}

/** Those that the variant's weightings and settings give a value. */
export function assignedParams(linked: LinkedModel, params: readonly Param[], variant: Variant): Param[] {
  const sources = sourcesOf(linked, params, { ...variant, engineSettings: undefined });
  return params.filter(({ key }) => sources.has(key));
}

function sourcesOf(
  { weightings, definition }: LinkedModel,
  params: readonly Param[],
  variant: Variant,
): Map<string, Source> {
  const sources = new Map<string, Source>();
  const { engineSettings = {} } = variant;
  for (const param of params) {
    const name = Object.values(param.settings).find((setting) => Object.hasOwn(engineSettings, setting));
    if (name !== undefined)
      sources.set(param.key, (m) => param.value(m, readSetting(param, engineSettings[name] as ParamValue)));
  }
  for (const name of variant.weightings ?? []) {
    const { settings } = named(weightings, name, "weighting", definition.name);
    for (const [key, source] of Object.entries(settings)) sources.set(key, source);
  }
  for (const [name, setting] of Object.entries(variant.settings ?? {})) {
    const param = named(params, name, "param", definition.name);
    const value = readSetting(param, setting);
    sources.set(param.key, () => value);
  }
  return sources;
}

function named<T extends { readonly name: string }>(
  all: readonly T[],
  name: string,
  what: string,
  model: string,
): T {
  // A user's declaration comes after the standard one that it hides.
  const found = all.findLast((candidate) => candidate.name === name);
  if (found) return found;
  const names = all.map((candidate) => candidate.name);
  const close = nearest(name, names);
  const listing = names.length > 0 ? `its ${what}s are ${names.join(", ")}` : `it declares no ${what}`;
  throw new CostcError(`the model \`${model}\` has no ${what} \`${name}\``, {
    help: close ? `did you mean \`${close}\`?` : listing,
  });
}

function readSetting({ name, type, place }: Param, setting: ParamValue): ParamValue {
  const refuse = (expected: string): never => {
    throw new CostcError(`cannot set \`${name}\` to ${setting}: it takes ${expected}`, { place });
  };
  const word = String(setting).trim().toLowerCase();
  switch (type.kind) {
    case "bool":
      return /^(true|false|on|off)$/.test(word) ? word === "true" || word === "on" : refuse("true or false");
    case "enum":
      return (
        type.members.find((member) => member === setting) ??
        type.members.find((member) => member.toLowerCase() === word) ??
        refuse(`one of ${type.members.join(", ")}`)
      );
    case "number": {
      if (typeof setting === "number") return setting;
      const quantity =
        word === "0" ? { value: 0, dimension: type.dimension } : parseQuantity(String(setting));
      if (quantity && sameDimension(quantity.dimension, type.dimension)) return quantity.value;
      const unit = unitOf(type.dimension);
      return refuse(unit === "" ? "a plain number" : `a quantity such as 100${unit}`);
    }
  }
}

function checkRange(param: Param, value: ParamValue, model: Model): void {
  if (typeof value !== "number" || param.type.kind !== "number") return;
  const unit = unitOf(param.type.dimension);
  const [low, high] = param.range?.(model) ?? [-Infinity, Infinity];
  const fault = !Number.isFinite(value)
    ? "which is not finite"
    : value < low || value > high
      ? `outside its range ${low}${unit}..${high}${unit}`
      : value < 0 && param.readBy.includes("objective")
        ? "but the objective's weights may not be negative"
        : undefined;
  if (fault) throw new CostcError(`\`${param.name}\` is ${value}${unit}, ${fault}`, { place: param.place });
}
