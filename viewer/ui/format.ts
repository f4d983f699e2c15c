import { isObject, toJson } from "../../src/replay/format/json.ts";

export const count = (value: number): string => Math.round(value).toLocaleString("en-US");

export function clockTime(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

/** A float32 gets the fewest digits that tell it from its neighbours. */
export function valueText(value: unknown): string {
  if (typeof value === "string") return value;
  if (typeof value === "bigint") return String(value);
  if (Object.is(value, -0)) return "-0";
  if (typeof value !== "number") return toJson(value);
  if (Number.isInteger(value) || Math.fround(value) !== value) return String(value);
  const candidates = [6, 7, 8, 9].map((digits) => Number(value.toPrecision(digits)));
  return String(candidates.find((candidate) => Math.fround(candidate) === value));
}

/** An object as `name=value`, with spaces between. */
export function membersText(value: unknown): string {
  if (!isObject(value)) return valueText(value);
  return Object.entries(value)
    .map(([name, member]) => `${name}=${valueText(member)}`)
    .join(" ");
}
