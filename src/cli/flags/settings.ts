import { readsOf } from "../../ecs/schema/field-types.ts";
import { ArrayField, type Field } from "../../ecs/schema/fields.ts";
import { flattenSettings, type SettingsSpec } from "../../ecs/schema/settings.ts";
import { RetickError, unknownName } from "../../errors.ts";
import { isObject, type JsonObject } from "../../replay/format/json.ts";
import { readJson } from "./json-file.ts";
import type { RunFlags } from "./options.ts";

/** Text that is not of the field's type stays text, for the settings' own check to refuse. */
export function parseValue(field: Field, text: string): unknown {
  if (field instanceof ArrayField) {
    const inner = text.replace(/^\[(.*)\]$/s, "$1").trim();
    return inner === ""
      ? []
      : inner.split(",").map((part) => parseValue(field.element, part.trim().replace(/^"(.*)"$/s, "$1")));
  }
  const reads = readsOf(field);
  if (reads === "boolean") return text === "true" || (text === "false" ? false : text);
  if (reads !== "number") return text;
  return text.trim() === "" || Number.isNaN(Number(text)) ? text : Number(text);
}

async function readSettings(file: string): Promise<JsonObject> {
  const settings = await readJson(file, "The settings file");
  if (isObject(settings)) return settings;
  throw new RetickError("settings", `The settings file ${file} must hold one object, such as { "mode": "rush" }.`);
}

/** The settings of `--settings`, with those of `--set` laid over them. */
export async function settingsFromFlags(spec: SettingsSpec, flags: RunFlags): Promise<JsonObject> {
  const settings = flags.settings === undefined ? {} : await readSettings(flags.settings);
  const fields = new Map(flattenSettings(spec));
  for (const [path, text] of flags.set ?? []) {
    const field = fields.get(path);
    if (!field) throw new RetickError("settings", `In --set: ${unknownName("setting", path, fields.keys())}`);
    const names = path.split(".");
    let group = settings;
    for (const name of names.slice(0, -1)) group = isObject(group[name]) ? group[name] : (group[name] = {});
    group[names[names.length - 1]] = parseValue(field, text);
  }
  return settings;
}
