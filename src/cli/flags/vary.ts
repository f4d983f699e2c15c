// From `--vary KEY=V1,V2` and `--vary KEY=FROM:TO:STEP` to a sweep's axes.

import { readsOf } from "../../ecs/schema/field-types.ts";
import type { Field } from "../../ecs/schema/fields.ts";
import { flattenSettings, type SettingsSpec } from "../../ecs/schema/settings.ts";
import { RetickError, show, unknownName } from "../../errors.ts";
import { MAX_RUNS, type Axis } from "../../node/sweep/plan.ts";
import { textOf } from "../../node/tables/inferred-columns.ts";
import type { Pair } from "./options.ts";
import { parseValue } from "./settings.ts";

const DECIMAL = /^([-+]?(?=\.?\d)\d*)\.?(\d*)(?:e([-+]?\d{1,3}))?$/i;
/** A comma within brackets belongs to a list. */
const SEPARATOR = /,(?![^[]*\])/;

function refuse(key: string, message: string): never {
  throw new RetickError("settings", `In --vary ${key}: ${message}`);
}

/** Counts in decimal, so that 0.1:0.3:0.1 ends on 0.3, and each value is what `--set` would make of its digits. */
function rangeOf(key: string, text: string): string[] {
  const parts = text.split(":").map((part) => DECIMAL.exec(part.trim()));
  if (parts.length !== 3 || parts.includes(null))
    refuse(key, `a range is FROM:TO:STEP, such as 0:1:0.25, not ${show(text)}.`);
  const numbers = (parts as RegExpExecArray[]).map(([, whole, fraction, exponent = "0"]) => ({
    digits: BigInt(whole + fraction),
    places: fraction.length - Number(exponent),
  }));
  const places = Math.max(0, ...numbers.map((number) => number.places));
  const [from, to, step] = numbers.map((number) => number.digits * 10n ** BigInt(places - number.places));
  if (step === 0n || (to - from) * step < 0n)
    refuse(key, `the step of ${text} does not lead from its start to its end.`);
  const length = (to - from) / step + 1n;
  if (length > MAX_RUNS) refuse(key, `${text} has ${length} values, and a sweep has at most ${MAX_RUNS} runs.`);
  return Array.from(
    { length: Number(length) },
    (_, index) => `${from + BigInt(index) * step}${places > 0 ? `e-${places}` : ""}`,
  );
}

function valuesOf(key: string, field: Field, text: string): unknown[] {
  const reads = readsOf(field);
  const isNumeric = reads === "number" || reads === "bigint";
  const items = text.split(SEPARATOR).map((item) => item.trim());
  if (items.includes("")) refuse(key, "a value is empty. Write V1,V2 or FROM:TO:STEP.");
  const values = items
    .flatMap((item) => (isNumeric && item.includes(":") ? rangeOf(key, item) : item))
    .map((item) => (reads === "bigint" && /^-?\d+$/.test(item) ? BigInt(item) : parseValue(field, item)));
  const seen = new Set<string>();
  for (const value of values.map(textOf)) {
    if (seen.has(value)) refuse(key, `the value ${value} comes twice.`);
    seen.add(value);
  }
  return values;
}

export function axesFromFlags(spec: SettingsSpec, vary: readonly Pair[], set: readonly Pair[]): Axis[] {
  const fields = new Map(flattenSettings(spec));
  return vary.map(([key, text], index) => {
    const field = fields.get(key);
    if (!field) throw new RetickError("settings", `In --vary: ${unknownName("setting", key, fields.keys())}`);
    if (vary.findIndex(([other]) => other === key) !== index) refuse(key, "it is given twice. List its values once.");
    if (set.some(([other]) => other === key)) refuse(key, "--set gives it too. Leave out one of them.");
    return { key, field, values: valuesOf(key, field, text) };
  });
}
