import { readsOf } from "./field-types.ts";
import { RetickError, show, unknownName } from "../../errors.ts";
import { ArrayField, Field, type Size } from "./fields.ts";
import { faultOf, normalize } from "./scalars.ts";

export interface SettingsSpec {
  readonly [name: string]: Field | SettingsSpec;
}

export type SettingsOf<Spec> = {
  readonly [Name in keyof Spec]: Spec[Name] extends Field<infer Value> ? Value : SettingsOf<Spec[Name]>;
};

export type PartialSettings<Spec> = {
  readonly [Name in keyof Spec]?: Spec[Name] extends Field<infer Value> ? Value : PartialSettings<Spec[Name]>;
};

export type Settings = Readonly<Record<string, unknown>>;

/** Every setting by its dotted path, in declared order. */
export function flattenSettings(spec: SettingsSpec, prefix = ""): [path: string, field: Field][] {
  return Object.entries(spec).flatMap(([name, entry]): [string, Field][] =>
    entry instanceof Field ? [[prefix + name, entry]] : flattenSettings(entry, `${prefix}${name}.`),
  );
}

export function settingAt(settings: Settings, path: string): unknown {
  return path.split(".").reduce<unknown>((group, name) => (group as Settings | undefined)?.[name], settings);
}

/** Checks the given settings, fills in defaults and freezes the result. */
export function resolveSettings(spec: SettingsSpec, given: unknown = {}, prefix = ""): Settings {
  if (typeof given !== "object" || given === null || Array.isArray(given)) {
    const what = prefix ? `Setting "${prefix.slice(0, -1)}"` : "The settings";
    throw new RetickError("settings", `${what} must be an object, not ${show(given)}.`);
  }
  for (const name of Object.keys(given)) {
    if (Object.hasOwn(spec, name)) continue;
    const known = flattenSettings(spec, prefix).map(([path]) => path);
    throw new RetickError("settings", unknownName("setting", prefix + name, known));
  }
  const entries = Object.entries(spec).map(([name, entry]) => {
    const value = (given as Settings)[name];
    if (!(entry instanceof Field)) return [name, resolveSettings(entry, value, `${prefix}${name}.`)];
    return [name, resolveValue(entry, value === undefined ? entry.initial : value, prefix + name)];
  });
  return Object.freeze(Object.fromEntries(entries));
}

function resolveValue(field: Field, value: unknown, path: string): unknown {
  if (value === undefined) throw new RetickError("settings", `Setting "${path}" has no default. Give it a value.`);
  const refuse = (expected: string): never => {
    throw new RetickError("settings", `Setting "${path}" must be ${expected}, not ${show(value)}.`);
  };
  if (field instanceof ArrayField) {
    if (!Array.isArray(value)) return refuse("a list");
    if (typeof field.length === "number" && value.length !== field.length) {
      throw new RetickError("settings", `Setting "${path}" must list ${field.length} values, not ${value.length}.`);
    }
    return Object.freeze(value.map((element, index) => resolveValue(field.element, element, `${path}[${index}]`)));
  }
  // JSON has no 64-bit integers, so they may come as digits in a string.
  const isWide = readsOf(field) === "bigint";
  const parsed = isWide && typeof value === "string" && /^-?\d{1,20}$/.test(value) ? BigInt(value) : value;
  const fault = faultOf(field, parsed);
  if (fault) refuse(fault);
  const normal = normalize(field, parsed);
  // JSON drops the sign of zero, and a recording must give back the settings that were used.
  return normal === 0 ? 0 : normal;
}

export function settingsToJson(settings: Settings): string {
  return JSON.stringify(settings, (_name, value: unknown) => (typeof value === "bigint" ? String(value) : value));
}

/** What sizes depend on. */
export interface Sizing {
  readonly settings: Settings;
  readonly players: number;
}

export function resolveNumber(size: Size, { settings, players }: Sizing, what: string): number {
  let value: unknown = size;
  if (typeof size === "string") value = settingAt(settings, size);
  if (typeof size === "function") value = size(settings as never, players);
  if (typeof value === "number" && Number.isFinite(value)) return value;
  if (typeof size === "string" && value === undefined) {
    throw new RetickError("settings", `${what} names the setting "${size}", which is not declared.`);
  }
  const source = typeof size === "string" ? ` (from the setting "${size}")` : "";
  throw new RetickError("settings", `${what}${source} must be a finite number, not ${show(value)}.`);
}

export function resolveCount(size: Size, sizing: Sizing, what: string): number {
  const count = resolveNumber(size, sizing, what);
  if (Number.isInteger(count) && count >= 0) return count;
  throw new RetickError("settings", `${what} must be a whole number, 0 or more, not ${count}.`);
}
